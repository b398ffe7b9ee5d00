#include "rewrite.h"

#include "covfold/base/parallel.h"
#include "covfold/model/footprints.h"
#include "covfold/transform/naming.h"

struct rewrite {
    const struct filter_options *options;
    struct coverage *coverage;
};

/* Lets the tests' footprints follow each record: to its new name, or with NULL to its function. */
static void move_footprints(struct file *file, const struct name *const *names)
{
    const struct function *records = file->all->functions.items;

    for (size_t i = 0; file->footprints && i < file->footprints->points.count; i++) {
        struct point *point = file->footprints->points.items[i];
        const struct function *record =
            point->metric == METRIC_FUNCTIONS ? point_record(point, file->all) : NULL;

        if (record && names)
            point->function.name = names[record - records];
        else if (record)
            point->function =
                file->functions
                    .items[functions_index(&file->functions, (size_t)(record - records))];
    }
}

/* `names` has an entry for each function of `all`, which may be `section` itself. */
static void rename_functions(struct section *section, const struct section *all,
                             const struct name *const *names)
{
    for (size_t i = 0, at = 0; i < section->functions.count; i++, at++) {
        struct function *function = &section->functions.items[i];

        while (all->functions.items[at].name != function->name ||
               all->functions.items[at].line != function->line)
            at++;
        function->name = names[at];
    }
}

static void demangle_functions(struct file *file)
{
    const struct section *all = file->all;
    const struct name **names = xcalloc(all->functions.count, sizeof(struct name *));

    for (size_t i = 0; i < all->functions.count; i++)
        names[i] =
            file_intern(file, file_function_name(file, functions_index(&file->functions, i)));
    move_footprints(file, names);
    for (size_t i = 0; i < file->sections.count; i++)
        rename_functions(file->sections.items[i], all, names);
    free(names);
}

static void join_functions(struct file *file)
{
    move_footprints(file, NULL);
    for (size_t i = 0; file->functions.of_record && i < file->sections.count; i++) {
        struct section *section = file->sections.items[i];
        struct table joined = functions_of_part(&file->functions, file->all, section);

        free(section->functions.items);
        section->functions.table = joined;
    }
}

static bool leave_one_record_per_function(const struct runtime *rt, struct coverage *coverage)
{
    bool has_changed = false;

    for (size_t i = 0; i < coverage->files.count; i++) {
        has_changed |= coverage->files.items[i]->functions.of_record != NULL;
        join_functions(coverage->files.items[i]);
    }
    return !has_changed || coverage_finish(coverage, rt);
}

static void clear_unreachable_flags(struct section *section)
{
    for (size_t i = 0; i < section->branches.count; i++)
        section->branches.items[i].flags &= ~(unsigned)BRANCH_UNREACHABLE;
    for (size_t i = 0; i < section->conditions.count; i++)
        section->conditions.items[i].unreachable = false;
}

static void rewrite_file(void *context, size_t task, unsigned worker)
{
    const struct rewrite *rewrite = context;
    struct file *file = rewrite->coverage->files.items[task];

    (void)worker;
    if (rewrite->options->demangle)
        demangle_functions(file);
    if (rewrite->options->settings.ignore_unreachable_flag)
        for (size_t i = 0; i < file->sections.count; i++)
            clear_unreachable_flags(file->sections.items[i]);
}

bool rewrite_records(const struct runtime *rt, const struct filter_options *options,
                     struct coverage *coverage)
{
    struct rewrite rewrite = { options, coverage };

    if (options->one_record_per_function && !leave_one_record_per_function(rt, coverage))
        return false;
    if (!options->demangle && !options->settings.ignore_unreachable_flag)
        return true;
    if (options->demangle && callback_is_set(&options->demangler) &&
        !names_demangle_by(rt, &options->demangler, coverage))
        return false;
    if (options->demangle)
        coverage_demangle(coverage, rt);
    parallel_for(rt, "Rewriting", coverage->files.count, rewrite_file, &rewrite);
    return coverage_finish(coverage, rt);
}
