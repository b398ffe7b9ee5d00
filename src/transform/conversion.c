#include "covfold/transform/conversion.h"

#include "covfold/base/path.h"

/* A diff's file that a path ends with. */
struct match {
    const struct diff_file *edits;
    size_t size;       /* of that end */
    unsigned stripped; /* directories of the diff's path that are not in it */
};

static struct span without_directories(struct span path, unsigned count)
{
    for (struct span name; count > 0 && memchr(path.data, '/', path.size); count--)
        span_take_field(&path, '/', &name);
    return path;
}

static bool ends_with_path(struct span path, struct span end, struct span directory)
{
    struct span below;

    if (directory.size > 0 && path_is_below(path, directory, &below) && span_equal(below, end))
        return true;
    return span_equal(path, end) || (directory.size == 0 && span_ends_with(path, end) &&
                                     path.data[path.size - end.size - 1] == '/');
}

static struct match find_match(const struct diff *diff, const struct conversion_options *options,
                               struct span directory, struct span path)
{
    struct match best = { 0 };

    for (size_t i = 0; i < diff->files.count; i++) {
        const struct diff_file *edits = &diff->files.items[i];
        unsigned most = MAX(options->strip, edits->may_have_prefix);

        for (unsigned count = 0; edits->path[DIFF_OLD] && count <= MIN(most, 64); count++) {
            struct span end = without_directories(span_of(edits->path[DIFF_OLD]), count);

            if (end.size > best.size && ends_with_path(path, end, directory))
                best = (struct match){ edits, end.size, count };
        }
    }
    return best;
}

#define MOVE_RECORDS(to, from, member, edits)                                                      \
    for (size_t at_ = 0; at_ < (from).count; at_++) {                                              \
        __typeof__(*(from).items) record_ = (from).items[at_];                                     \
        uint32_t line_ = record_.member;                                                           \
        if (diff_move_line(edits, &line_)) {                                                       \
            record_.member = line_;                                                                \
            VEC_PUSH(to, record_);                                                                 \
        }                                                                                          \
    }

static void move_section(struct draft *draft, const struct file *file,
                         const struct section *section, const struct diff_file *edits)
{
    struct section *moved = &draft->records;

    MOVE_RECORDS(moved->lines, section->lines, number, edits)
    MOVE_RECORDS(moved->functions, section->functions, line, edits)
    MOVE_RECORDS(moved->branches, section->branches, line, edits)
    MOVE_RECORDS(moved->conditions, section->conditions, line, edits)
    MOVE_RECORDS(draft->checksums, file->checksums, line, edits)
    for (size_t i = 0; i < moved->functions.count; i++)
        if (!diff_move_line(edits, &moved->functions.items[i].end_line))
            moved->functions.items[i].end_line = 0;
    for (size_t i = 0; !edits && i < file->versions.count; i++)
        VEC_PUSH(draft->versions, file->versions.items[i]);
}

static void convert_file(struct coverage *converted, const struct conversion_options *options,
                         struct project *project, const struct file *file, struct match match)
{
    struct span path = name_span(&file->path);
    const char *new_path = match.edits && options->renames ? match.edits->path[DIFF_NEW] : NULL;
    char *name = new_path ? xformat("%.*s%s", (int)(path.size - match.size), path.data,
                                    without_directories(span_of(new_path), match.stripped).data)
                          : NULL;
    const struct file_identity *identity =
        name ? project_file_at(project, span_of(name)) : file->identity;
    struct draft draft = { 0 };

    for (size_t i = 0; i < file->sections.count; i++) {
        const struct section *section = file->sections.items[i];

        move_section(&draft, file, section, match.edits);
        coverage_add(converted, &draft,
                     (struct section_origin){ identity, name_span(&section->test), options->diff });
    }
    draft_free(&draft);
    free(name);
}

struct coverage *coverage_convert(const struct runtime *rt,
                                  const struct conversion_options *options, struct project *project,
                                  const struct coverage *old)
{
    struct merge_options merge = { 0 };
    struct buffer directory = { 0 };
    struct diff diff = { 0 };
    size_t matches = 0;

    memcpy(merge.drop, old->merge.drop, sizeof merge.drop);
    struct coverage *converted = coverage_new(&merge);

    if (options->directory)
        path_normalise(&directory, span_of(options->directory));
    bool is_read = diff_read(rt->diag, options->diff, &diff);

    for (size_t i = 0; is_read && i < old->files.count; i++) {
        const struct file *file = old->files.items[i];
        struct match match =
            find_match(&diff, options, buffer_span(&directory), name_span(&file->path));

        matches += match.edits != NULL;
        convert_file(converted, options, project, file, match);
    }
    if (is_read && matches == 0 && diff.files.count > 0)
        diag_warn(rt->diag, FAULT_PATH, (struct place){ .file = options->diff },
                  "no file of this diff is in the tracefile, so nothing is converted; see --strip "
                  "and --path");
    diff_free(&diff);
    buffer_free(&directory);
    if (is_read && coverage_finish(converted, rt))
        return converted;
    coverage_free(converted);
    return NULL;
}
