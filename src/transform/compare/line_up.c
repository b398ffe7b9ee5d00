/* The texts that differ go to scratch files, old/N and new/N for the N-th pair, and one run of git
 * compares them all. */
#include "line_up.h"

#include <errno.h>
#include <fcntl.h>

#include "covfold/base/parallel.h"
#include "covfold/base/path.h"
#include "covfold/base/staging.h"
#include "covfold/project/git.h"
#include "patch.h"

enum finding { SETTLED, HAS_CHANGED, IS_GONE, IS_LACKING };

struct lining_up {
    const struct runtime *rt;
    const struct comparison *comparison;
    struct file_comparison *pairs;
    size_t count;
    enum finding *findings; /* for each pair */
    const char *scratch;
    bool has_gone_files, has_new_files; /* with both, a file may have been renamed */
};

static bool read_today(const struct lining_up *work, const struct file_comparison *pair,
                       struct buffer *text)
{
    return !sources_read(work->comparison->sources,
                         pair->source ? pair->source : pair->changes.identity->location, text);
}

/* Settles a pair whose text is the same, or whose diff starts at the measured text. */
static void examine(void *context, size_t index, unsigned worker)
{
    const struct lining_up *work = context;
    struct file_comparison *pair = &work->pairs[index];
    const char *before = pair->old ? file_fingerprint(pair->old) : NULL;
    const char *now = pair->changes.file ? file_fingerprint(pair->changes.file) : NULL;
    struct buffer text = { 0 }, old = { 0 };

    (void)worker;
    if (!before)
        return;
    if (now && strcmp(before, now) == 0) {
        pair->moves = NULL;
        return;
    }
    if (!read_today(work, pair, &text)) {
        if (!pair->moves && (pair->changes.file ? now != NULL : work->has_new_files))
            work->findings[index] = pair->changes.file ? IS_LACKING : IS_GONE;
    } else if (starts_at_measured(pair->old, NULL, buffer_span(&text), &old)) {
        pair->moves = NULL;
    } else if (!pair->moves ||
               !starts_at_measured(pair->old, pair->moves, buffer_span(&text), &old)) {
        work->findings[index] = HAS_CHANGED;
    }
    buffer_free(&text);
    buffer_free(&old);
}

static void save_text(const struct lining_up *work, const char *side, size_t index,
                      struct span text)
{
    char *path = xformat("%s/%s/%zu", work->scratch, side, index);
    struct buffer lines = { 0 };

    diff_undo(NULL, text, &lines);
    if (!write_and_close(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), buffer_span(&lines)))
        diag_fail(work->rt->diag, (struct place){ .file = path }, "cannot write: %s",
                  strerror(errno));
    buffer_free(&lines);
    free(path);
}

static void save_texts(void *context, size_t index, unsigned worker)
{
    const struct lining_up *work = context;
    const struct file_comparison *pair = &work->pairs[index];
    enum finding *finding = &work->findings[index];
    struct buffer text = { 0 };

    (void)worker;
    if (*finding == HAS_CHANGED || *finding == IS_GONE) {
        if (git_find_text(work->rt,
                          pair->old->identity->exists || !pair->source
                              ? pair->old->identity->location
                              : pair->source,
                          file_fingerprint(pair->old), &text))
            save_text(work, "old", index, buffer_span(&text));
        else
            *finding = IS_LACKING;
    }
    if ((*finding == HAS_CHANGED || (!pair->old && work->has_gone_files)) &&
        read_today(work, pair, &text))
        save_text(work, "new", index, buffer_span(&text));
    buffer_free(&text);
}

static bool make_scratch(struct lining_up *work)
{
    static const char *const sides[] = { "old", "new" };

    work->scratch = staging_scratch(work->rt->staging);
    for (size_t i = 0; work->scratch && i < COUNT_OF(sides); i++) {
        char *path = xformat("%s/%s", work->scratch, sides[i]);

        mkdir(path, 0700); /* A failure shows when the first text is saved. */
        free(path);
    }
    return work->scratch;
}

static struct file_comparison *pair_at(const struct lining_up *work, const char *path)
{
    uint64_t index;
    struct span name = path_base_name(span_of(path ? path : ""));

    return span_take_u64(&name, &index) && index < work->count ? &work->pairs[index] : NULL;
}

static void take_moves(const struct lining_up *work, const struct diff *found)
{
    for (size_t i = 0; i < work->count; i++)
        if (work->findings[i] == HAS_CHANGED)
            work->pairs[i].moves = NULL;
    for (size_t i = 0; i < found->files.count; i++) {
        const struct diff_file *moves = &found->files.items[i];
        struct file_comparison *from = pair_at(work, moves->path[DIFF_OLD]);
        struct file_comparison *to = pair_at(work, moves->path[DIFF_NEW]);

        if (from && to && from != to) {
            to->old = from->old;
            from->old = NULL;
        }
        if (from)
            (to ? to : from)->moves = moves;
    }
}

static void doubt_lacking(const struct lining_up *work, const struct file_comparison *pair)
{
    const struct file_identity *file = pair->changes.identity;

    doubt_file(
        work->comparison->doubts, work->rt->diag, FAULT_SOURCE, DOUBTED_PAIRING, file,
        xformat("%s is not as it was in the baseline, and git does not have the text that was "
                "measured (blob %.12s); fetch the baseline's commit, as `git fetch "
                "--unshallow` does, or give a --diff that starts there",
                file->from_top, file_fingerprint(pair->old)));
}

void line_up(const struct runtime *rt, const struct comparison *comparison,
             struct file_comparison *pairs, size_t count, struct diff *found)
{
    struct lining_up work = { rt, comparison, pairs, count,
                              .findings = xcalloc(count + 1, sizeof *work.findings) };
    bool needs_git = false;

    for (size_t i = 0; i < count; i++)
        work.has_new_files |= !pairs[i].old;
    parallel_for(rt, "Comparing", count, examine, &work);
    for (size_t i = 0; i < count; i++) {
        needs_git |= work.findings[i] == HAS_CHANGED || work.findings[i] == IS_GONE;
        work.has_gone_files |= work.findings[i] == IS_GONE;
    }
    if (needs_git && make_scratch(&work))
        parallel_for(rt, "Comparing", count, save_texts, &work);
    needs_git = false;
    for (size_t i = 0; i < count; i++) {
        needs_git |= work.findings[i] == HAS_CHANGED || work.findings[i] == IS_GONE;
        if (work.findings[i] == IS_LACKING)
            doubt_lacking(&work, &pairs[i]);
    }
    if (needs_git && !diag_stopped(rt->diag) &&
        diff_directories(rt, work.scratch, "old", "new", found))
        take_moves(&work, found);
    free(work.findings);
}
