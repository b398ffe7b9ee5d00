#include "covfold/base/parallel.h"
#include "covfold/project/source_edits.h"
#include "covfold/transform/gaps.h"

struct carrying {
    const struct gaps *gaps;
    file_list files;
    const char **faults; /* for each of them: why it is not carried, or NULL */
};

#define COPY_TABLE(to, from)                                                                       \
    for (size_t at_ = 0; at_ < (from).count; at_++)                                                \
    VEC_PUSH(to, (from).items[at_])

static void carry(struct coverage *coverage, const struct file *file)
{
    struct draft draft = { 0 };

    for (size_t i = 0; i < file->sections.count; i++) {
        const struct section *section = file->sections.items[i];

        COPY_TABLE(draft.records.lines, section->lines);
        COPY_TABLE(draft.records.functions, section->functions);
        COPY_TABLE(draft.records.branches, section->branches);
        COPY_TABLE(draft.records.conditions, section->conditions);
        COPY_TABLE(draft.records.regions, section->regions);
        COPY_TABLE(draft.checksums, file->checksums);
        COPY_TABLE(draft.versions, file->versions);
        COPY_TABLE(draft.fingerprints, file->fingerprints);
        draft.traits = file->traits;
        line_set_join(&draft.excluded, &file->excluded);
        coverage_add(coverage, &draft,
                     (struct section_origin){ file->identity, name_span(&section->test),
                                              file->fingerprints.items->input->text });
    }
    draft_free(&draft);
}

static void carry_if_unchanged(void *context, size_t index, unsigned worker)
{
    const struct carrying *work = context;
    const struct file *file = work->files.items[index];
    struct buffer text = { 0 };

    (void)worker;
    if (sources_read(work->gaps->sources, file->identity->location, &text))
        work->faults[index] = "cannot be read here; --source-root or --substitute can lead to it";
    else if (!file_fingerprint(file) || file->has_unknown_text)
        work->faults[index] = "has no fingerprint to show that it is unchanged; save the earlier "
                              "counts as a .covfold file, while its sources are there";
    else if (source_edit_proven(file, buffer_span(&text)).sign != EDIT_NONE)
        work->faults[index] = "has changed since it was measured";
    else
        carry(work->gaps->coverage, file);
    buffer_free(&text);
}

bool gaps_carry_forward(const struct gaps *gaps, const struct coverage *earlier)
{
    const struct file **todays = project_pair_files(earlier, gaps->coverage);
    const identity_list *left_out = &gaps->coverage->left_out;
    struct carrying work = { gaps, .faults = xcalloc(earlier->files.count + 1, sizeof(char *)) };
    struct name_set named = { 0 };
    struct arena arena = { 0 };

    for (size_t i = 0; i < left_out->count; i++)
        name_set_claim(&named, &arena, name_span(&left_out->items[i]->key));
    for (size_t i = 0; i < earlier->files.count; i++) {
        const struct file *file = earlier->files.items[i];

        if (todays[i] || name_set_find(&named, &file->key))
            continue;
        if (identity_is_deleted(file->identity))
            diag_note(gaps->rt->diag, FAULT_SOURCE, NOWHERE,
                      "%s is gone, so it is not carried forward", file->identity->from_top);
        else
            VEC_PUSH(work.files, file);
    }
    parallel_for(gaps->rt, "Carrying", work.files.count, carry_if_unchanged, &work);
    for (size_t i = 0; i < work.files.count; i++) {
        if (!work.faults[i])
            continue;
        diag_note(gaps->rt->diag, FAULT_SOURCE, NOWHERE, "%s is not carried forward: it %s",
                  work.files.items[i]->identity->from_top, work.faults[i]);
        coverage_add_lacking(gaps->coverage, work.files.items[i]->identity);
    }
    for (size_t i = 0; i < earlier->lacking.count; i++)
        if (!name_set_find(&named, &earlier->lacking.items[i]->key))
            coverage_add_lacking(gaps->coverage, earlier->lacking.items[i]);
    name_set_free(&named);
    arena_free(&arena);
    free(work.files.items);
    free(work.faults);
    free(todays);
    return coverage_finish(gaps->coverage, gaps->rt);
}

void gaps_doubt_lacking(const struct gaps *gaps)
{
    const identity_list *files = &gaps->coverage->lacking;

    for (size_t i = 0; i < files->count; i++)
        doubt_file(gaps->doubts, gaps->rt->diag, FAULT_SOURCE, DOUBTED_COUNTS, files->items[i],
                   xformat("the totals lack %s, whose counts could not be carried forward; run its "
                           "tests, or --exclude it",
                           files->items[i]->from_top));
}
