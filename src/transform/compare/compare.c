/* compare.c - pairs today's files with the diff's and the baseline's.
 * The baseline is first moved to today's paths and line numbers. Filters, which read today's
 * sources, are then as right for it as for today's records. */
#include "covfold/transform/compare.h"

#include "../prune.h"
#include "covfold/base/parallel.h"
#include "covfold/base/path.h"
#include "covfold/project/project.h"
#include "covfold/source/generated.h"
#include "line_up.h"
#include "patch.h"

#define NO_FILE SIZE_MAX

/* What has become of one of the baseline's files. */
struct old_file {
    const struct diff_file *edits;
    bool paired;
};

struct work {
    const struct runtime *rt;
    const struct comparison *comparison;
    struct changes *changes;
    struct file_comparison *pairs; /* begins with today's files, in their order */
    size_t pair_count;
    struct old_file *old_files;
    const struct file **same_files; /* in the baseline, for each of today's */
    size_t *old_file_of_change;
    struct diff lined_up;
    struct coverage *moved;
};

static struct file_comparison *add_pair(struct work *work, const struct file *file)
{
    struct file_comparison *pair = &work->pairs[work->pair_count++];

    pair->changes.path = file->path.text;
    pair->changes.identity = file->identity;
    pair->has_baseline = work->changes->has_baseline;
    pair->fold_aliases = work->comparison->today->fold_aliases;
    return pair;
}

static int compare_files(const void *a, const void *b)
{
    return strcmp((*(struct file *const *)a)->path.text, (*(struct file *const *)b)->path.text);
}

/* Accepts NULL. */
static size_t index_of(const struct coverage *coverage, const struct file *file)
{
    struct file **found = file ? bsearch(&file, coverage->files.items, coverage->files.count,
                                         sizeof(struct file *), compare_files)
                               : NULL;

    return found ? (size_t)(found - coverage->files.items) : NO_FILE;
}

static void pair_with_diff(struct work *work)
{
    const struct comparison *comparison = work->comparison;
    const struct diff *diff = comparison->diff;
    struct diff_path *paths = place_diff(comparison->project, comparison->today, diff, DIFF_NEW,
                                         comparison->match_base_names);

    review_diff(work->rt->diag, work->comparison, paths, work->changes);
    for (size_t i = 0; i < diff->files.count; i++) {
        size_t index = index_of(work->comparison->today, paths[i].file);
        const struct diff_file *change = &diff->files.items[i];

        if (index != NO_FILE && (!work->pairs[index].edits || change->edits.count > 0)) {
            work->pairs[index].edits = work->pairs[index].moves = change;
            work->pairs[index].source = paths[i].source;
        }
    }
    free(paths);
}

static size_t find_predecessor(const struct work *work, const struct file_comparison *pair)
{
    const struct diff *diff = work->comparison->diff;

    if (diff && pair->edits) {
        size_t named = work->old_file_of_change[pair->edits - diff->files.items];
        if (named != NO_FILE || !pair->edits->path[DIFF_OLD])
            return named;
    }
    return index_of(work->comparison->baseline, work->same_files[pair - work->pairs]);
}

static void find_edits_of_old_files(struct work *work)
{
    const struct comparison *comparison = work->comparison;
    const struct diff *diff = comparison->diff;
    struct diff_path *paths = place_diff(comparison->project, comparison->baseline, diff, DIFF_OLD,
                                         comparison->match_base_names);

    work->old_file_of_change = xcalloc(diff->files.count + 1, sizeof *work->old_file_of_change);
    for (size_t i = 0; i < diff->files.count; i++) {
        const struct diff_file *change = &diff->files.items[i];
        size_t index = index_of(work->comparison->baseline, old_file_at(&paths[i]));

        work->old_file_of_change[i] = index;
        if (index != NO_FILE)
            work->old_files[index].edits = change;
    }
    free(paths);
}

/* A diff pairs the files that it names wherever they lie, so those prove nothing. */
static void doubt_other_directory(const struct work *work)
{
    size_t today_count = work->comparison->today->files.count;
    const char *unpaired = NULL;

    for (size_t i = 0; i < today_count; i++) {
        const struct file_comparison *pair = &work->pairs[i];

        if (work->same_files[i])
            return;
        if (!pair->old && !unpaired)
            unpaired = pair->changes.path;
    }
    if (unpaired && work->pair_count > today_count)
        doubt_file(work->comparison->doubts, work->rt->diag, FAULT_PATH, DOUBTED_PAIRING, NULL,
                   xformat("no path of the baseline (such as %s) is one of today's (such as %s); "
                           "--substitute can line the paths up",
                           work->pairs[today_count].changes.path, unpaired));
}

/* The filter would drop its lines once they are moved, but not those that were deleted. */
static bool is_filtered_out(const struct work *work, const struct file *old)
{
    struct buffer text = { 0 };
    bool is_out =
        work->comparison->filters->on[FILTER_GENERATED] &&
        !sources_read(work->comparison->sources, old->identity->location, &text) &&
        source_is_generated(language_of(name_span(&old->path)), buffer_span(&text), work->rt->diag);

    buffer_free(&text);
    return is_out;
}

static void pair_with_baseline(struct work *work)
{
    const struct coverage *baseline = work->comparison->baseline, *today = work->comparison->today;

    work->old_files = xcalloc(baseline->files.count + 1, sizeof *work->old_files);
    work->same_files = project_pair_files(today, baseline);
    if (work->comparison->diff)
        find_edits_of_old_files(work);
    for (size_t i = 0; i < today->files.count; i++) {
        size_t index = find_predecessor(work, &work->pairs[i]);
        if (index == NO_FILE)
            continue;
        work->pairs[i].old = baseline->files.items[index];
        work->old_files[index].paired = true;
    }
    for (size_t i = 0; i < baseline->files.count; i++) {
        const struct file *old = baseline->files.items[i];

        /* Where another file has taken its path, there is no place to list it. */
        if (work->old_files[i].paired || coverage_find(today, old->key) ||
            is_filtered_out(work, old))
            continue;
        struct file_comparison *pair = add_pair(work, old);
        pair->changes.path = arena_copy(&work->changes->paths, name_span(&old->path));
        pair->old = old;
        pair->edits = pair->moves = work->old_files[i].edits;
    }
    line_up(work->rt, work->comparison, work->pairs, work->pair_count, &work->lined_up);
    doubt_other_directory(work);
}

/* Leaves the baseline only what is on today's lines of code. */
static void keep_excerpt(struct file_comparison *pair, struct section *moved)
{
    const struct file *today = pair->changes.file;
    struct line_set others = { 0 };
    uint64_t next = 0;

    for (size_t i = 0; today && i < today->all->lines.count; i++) {
        uint32_t number = today->all->lines.items[i].number;

        if (number > next)
            line_set_add(&others, (uint32_t)next, number - 1);
        next = number + UINT64_C(1);
    }
    if (next <= UINT32_MAX)
        line_set_add(&others, (uint32_t)next, UINT32_MAX);
    section_drop(moved, &others, DROP_FUNCTIONS);
    pair->changes.counts = (struct change_counts){ 0 };
    line_set_free(&others);
}

static void move_file(void *context, size_t index, unsigned worker)
{
    struct work *work = context;
    struct file_comparison *pair = &work->pairs[index];
    struct draft draft = { 0 };

    (void)worker;
    if (!pair->old)
        return;
    move_records(pair, &draft);
    if (work->comparison->is_excerpt)
        keep_excerpt(pair, &draft.records);
    coverage_add(work->moved, &draft,
                 (struct section_origin){ pair->changes.identity, .input = "the baseline" });
    draft_free(&draft);
}

/* What the filters have to say of the sources and the patterns, they have said of today's data. */
static bool filter_silently(const struct work *work)
{
    struct filter_options filters = *work->comparison->filters;
    struct diag_policy silent = { .program = "" };
    struct runtime rt = *work->rt;

    filters.checksums = false;
    for (enum fault fault = 0; fault < FAULT_CLASSES; fault++)
        silent.ignored[fault] = IGNORE_TO_SILENCE;
    rt.diag = diag_new(&silent);
    bool filtered = filters_apply(&rt, &filters, work->comparison->sources, work->moved);
    diag_free(rt.diag);
    return filtered || diag_fail(work->rt->diag, NOWHERE, "the filters failed on the baseline");
}

static bool move_baseline(struct work *work)
{
    work->moved = coverage_new(&(struct merge_options){ 0 });
    work->moved->fold_aliases = work->comparison->today->fold_aliases;
    parallel_for(work->rt, "Comparing", work->pair_count, move_file, work);
    for (size_t i = 0; i < work->pair_count; i++) {
        const struct file_comparison *pair = &work->pairs[i];
        struct file *file = coverage_find(work->moved, pair->changes.identity->key);

        for (size_t k = 0; file && k < pair->after_deleted.count; k++)
            VEC_PUSH(file->after_deleted, pair->after_deleted.items[k]);
        free(pair->after_deleted.items);
    }
    return coverage_finish(work->moved, work->rt) && filter_silently(work);
}

/* Such a line may be of an inline function that nothing uses any more. */
static bool has_hit_line_gone(const struct file *today, const struct file *before)
{
    for (size_t i = 0; before && today->identity->is_c && i < before->all->lines.count; i++)
        if (before->all->lines.items[i].count > 0 &&
            !section_find_line(today->all, before->all->lines.items[i].number))
            return true;
    return false;
}

/* Without a diff, what has changed is what the baseline's text lacks. */
static void account_for_lines(const struct work *work, struct file_comparison *pair,
                              const struct file *before)
{
    const struct file *today = pair->changes.file;
    const struct diff_file *edits = work->changes->has_diff ? pair->edits : pair->moves;
    const char *source = pair->edits ? pair->source : pair->changes.identity->location;
    struct buffer text = { 0 };

    if (today && source && !work->comparison->by_numbers &&
        ((edits && edits->edits.count > 0) || has_hit_line_gone(today, before)) &&
        !sources_read(work->comparison->sources, source, &text))
        pair->account = account_of_measured(today, edits, buffer_span(&text));
    else
        pair->account = account_by_numbers(edits);
    buffer_free(&text);
}

static void note_dropped_data(const struct work *work, struct file_changes *file)
{
    bool is_here = file->identity->exists && !path_is_absolute(span_of(file->identity->from_top));

    for (enum metric metric = 0; metric < METRICS; metric++)
        file->has_dropped[metric] =
            file->file ? work->comparison->today->totals.of[metric].found == 0 : is_here;
}

static void classify_file(void *context, size_t index, unsigned worker)
{
    const struct work *work = context;
    struct file_comparison *pair = &work->pairs[index];
    const struct file *today = pair->changes.file;
    const struct file *before =
        work->moved ? coverage_find(work->moved, pair->changes.identity->key) : NULL;

    (void)worker;
    if (before)
        totals_add(&pair->changes.counts.baseline, &before->totals);
    else if (work->moved && !pair->old && work->comparison->new_file_as_baseline)
        before = today;
    account_for_lines(work, pair, before);
    note_dropped_data(work, &pair->changes);
    classify_records(pair, before, work->rt->diag);
}

static void add_to_sum(struct change_counts *sum, const struct file_changes *file)
{
    totals_add(&sum->baseline, &file->counts.baseline);
    if (!file->file)
        return;
    ratio_add(&sum->patch, file->counts.patch);
    ratio_add(&sum->comments, file->counts.comments);
    for (enum metric metric = 0; metric < METRICS; metric++)
        for (enum change change = 0; change < CHANGE_KINDS; change++)
            sum->of[metric][change] += file->counts.of[metric][change];
}

static void collect_files(const struct work *work)
{
    struct changes *changes = work->changes;

    for (size_t i = 0; i < work->pair_count; i++) {
        const struct file_changes *file = &work->pairs[i].changes;
        struct account *account = &work->pairs[i].account;

        if (file->file || file_has_changes(file))
            VEC_PUSH(changes->files, *file);
        add_to_sum(&changes->counts, file);
        if (changes->has_diff && account->unmeasured.ranges.count > 0) {
            VEC_PUSH(changes->unmeasured,
                     (struct unmeasured){ file->identity, account->unmeasured, false });
            account->unmeasured = (struct line_set){ 0 };
        }
        account_free(account);
        section_free_records(&work->pairs[i].reshaped);
    }
    VEC_SORT(changes->unmeasured, identity_compare); /* which is their first member */
    VEC_SORT(changes->files, file_changes_compare);
}

struct changes *compare(const struct runtime *rt, const struct comparison *comparison)
{
    struct changes *changes = xcalloc(1, sizeof *changes);
    struct work work = { .rt = rt, .comparison = comparison, .changes = changes };
    size_t most_pairs = comparison->today->files.count +
                        (comparison->baseline ? comparison->baseline->files.count : 0);

    changes->has_diff = comparison->diff;
    changes->has_baseline = comparison->baseline;
    work.pairs = xcalloc(most_pairs + 1, sizeof *work.pairs);
    for (size_t i = 0; i < comparison->today->files.count; i++) {
        const struct file *file = comparison->today->files.items[i];
        add_pair(&work, file)->changes.file = file;
    }
    if (changes->has_diff)
        pair_with_diff(&work);
    if (comparison->baseline)
        pair_with_baseline(&work);
    if (!changes->has_baseline || move_baseline(&work))
        parallel_for(rt, "Comparing", work.pair_count, classify_file, &work);
    collect_files(&work);

    coverage_free(work.moved);
    diff_free(&work.lined_up);
    free(work.old_files);
    free(work.same_files);
    free(work.old_file_of_change);
    free(work.pairs);
    if (!diag_stopped(rt->diag))
        return changes;
    changes_free(changes);
    return NULL;
}
