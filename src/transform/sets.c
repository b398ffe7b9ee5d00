#include "covfold/transform/sets.h"

#include "covfold/base/parallel.h"
#include "covfold/project/project.h"
#include "prune.h"

struct operands {
    struct coverage *coverage;
    const struct file **others; /* for each of its files */
};

static const struct name *adopted(struct file *file, const struct name *name)
{
    return file_intern(file, name_span(name));
}

/* Adds the part of another file's section that is in `common`, under its own test name. */
static void add_common(struct file *file, const struct section *from, const struct section *common)
{
    struct section part = section_copy(from);

    section_keep_common(&part, common);
    for (size_t i = 0; i < part.functions.count; i++)
        part.functions.items[i].name = adopted(file, part.functions.items[i].name);
    for (size_t i = 0; i < part.branches.count; i++)
        if (branch_label(&part.branches.items[i]))
            branch_set_label(&part.branches.items[i],
                             adopted(file, branch_label(&part.branches.items[i])));
    for (size_t i = 0; i < part.conditions.count; i++)
        part.conditions.items[i].text = adopted(file, part.conditions.items[i].text);
    section_merge(file_section(file, name_span(&from->test)), &part);
    section_free_records(&part);
}

/* Notes which of the file's lines go: those that `other` has too, or those that it lacks. Their
 * regions go with them, since `other` may have none. */
static void exclude_lines(struct file *file, const struct file *other, bool are_common)
{
    struct line_set gone = { 0 };

    for (size_t i = 0; i < file->all->lines.count; i++) {
        uint32_t number = file->all->lines.items[i].number;

        if ((other && section_find_line(other->all, number)) == are_common)
            line_set_add(&gone, number, number);
    }
    for (size_t i = 0; i < file->sections.count; i++)
        section_drop_regions(file->sections.items[i], &gone);
    line_set_join(&file->excluded, &gone);
    line_set_free(&gone);
}

static void intersect_file(void *context, size_t task, unsigned worker)
{
    const struct operands *operands = context;
    struct file *file = operands->coverage->files.items[task];
    const struct file *other = operands->others[task];
    struct section common = { 0 };

    (void)worker;
    exclude_lines(file, other, false);
    if (other) {
        struct section theirs = file_records(other);

        file->traits |= other->traits & TRAIT_ONLY_RAN;
        file->lacks_regions |= !(other->traits & TRAIT_REGIONS);
        common = file_records(file);
        section_keep_common(&common, &theirs);
        section_free_records(&theirs);
    }
    for (size_t i = 0; i < file->sections.count; i++)
        section_keep_common(file->sections.items[i], &common);
    for (size_t i = 0; other && i < other->sections.count; i++)
        add_common(file, other->sections.items[i], &common);
    section_free_records(&common);
}

static void subtract_file(void *context, size_t task, unsigned worker)
{
    const struct operands *operands = context;
    struct file *file = operands->coverage->files.items[task];
    const struct file *other = operands->others[task];
    struct section theirs = other ? file_records(other) : (struct section){ 0 };

    (void)worker;
    exclude_lines(file, other, true);
    for (size_t i = 0; other && i < file->sections.count; i++)
        section_drop_common(file->sections.items[i], &theirs);
    section_free_records(&theirs);
}

static void check_versions(struct diag *diag, const struct file *file, const struct file *other)
{
    if (!other || file->versions.count == 0 || other->versions.count == 0)
        return;
    const struct checksum_record *ours = file->versions.items, *theirs = other->versions.items;

    if (strcmp(ours->value->text, theirs->value->text) != 0)
        diag_error(diag, FAULT_VERSION, (struct place){ theirs->input->text, theirs->input_line },
                   "the version of %s is %s here but %s in %s, so the two measured different text",
                   file->path.text, theirs->value->text, ours->value->text, ours->input->text);
}

bool set_operation_apply(const struct runtime *rt, enum set_operation operation,
                         struct coverage *coverage, const struct coverage *other)
{
    struct operands operands = { coverage, project_pair_files(coverage, other) };

    for (size_t i = 0; i < coverage->files.count && !coverage->merge.keep_versions; i++)
        check_versions(rt->diag, coverage->files.items[i], operands.others[i]);
    parallel_for(rt, "Comparing", coverage->files.count,
                 operation == SET_INTERSECT ? intersect_file : subtract_file, &operands);
    free(operands.others);
    return coverage_finish(coverage, rt);
}
