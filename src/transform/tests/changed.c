/* changed.c - finds the tests that ran the functions which a diff touches. */
#include "../compare/patch.h"
#include "covfold/base/path.h"
#include "covfold/model/line_set.h"
#include "covfold/project/git.h"
#include "covfold/project/source_edits.h"
#include "covfold/source/function_ends.h"
#include "covfold/source/roles.h"
#include "covfold/transform/test_choice.h"

/* The functions that start on one line, taken as one. */
struct extent {
    struct line_range lines;
    size_t outer; /* from 1, the nearest earlier one that ends later; or 0 */
    bool is_touched;
};

typedef VEC(struct extent) extents;

static extents extents_of(const struct file *file, struct span source)
{
    size_t count = file->functions.count;
    struct function *functions = xcalloc(count + 1, sizeof *functions);
    extents all = { 0 };

    for (size_t i = 0; i < count; i++)
        functions[i] = file->functions.items[i];
    functions_estimate_ends(functions, count, file, source);
    for (size_t i = 0; i < count;) {
        struct extent extent = { { functions[i].line, 0 }, .outer = all.count };

        for (; i < count && functions[i].line == extent.lines.first; i++)
            extent.lines.last = MAX(extent.lines.last, functions[i].end_line);
        while (extent.outer > 0 && all.items[extent.outer - 1].lines.last <= extent.lines.last)
            extent.outer = all.items[extent.outer - 1].outer;
        VEC_PUSH(all, extent);
    }
    free(functions);
    return all;
}

/* Of the first `count`, touches the last that reaches `line`. Returns its number from 1, or 0. */
static size_t touch_last(extents *all, size_t count, uint32_t line)
{
    while (count > 0 && all->items[count - 1].lines.last < line)
        count = all->items[count - 1].outer;
    if (count > 0)
        all->items[count - 1].is_touched = true;
    return count;
}

/* Touches the innermost functions that hold the lines. Returns whether any does. */
static bool touch_holders(extents *all, struct line_range lines)
{
    size_t holder =
        touch_last(all, SEEK_LINE(*all, lines.first, lines.first + UINT64_C(1)), lines.last);

    /* A function's first line also belongs to the one that it is nested in. */
    if (holder > 0 && all->items[holder - 1].lines.first == lines.first)
        touch_last(all, holder - 1, lines.last);
    return holder > 0 && all->items[holder - 1].lines.first > 0;
}

/* Returns the first of its lines that no function holds, or 0. */
static uint32_t touch_edit(extents *all, struct edit edit)
{
    struct line_range around = { edit.old_start - 1, edit.old_start };

    if (edit.old_start == edit.old_end)
        return touch_holders(all, around) ? 0 : edit.old_start;
    for (uint32_t line = edit.old_start; line < edit.old_end; line++)
        if (!touch_holders(all, (struct line_range){ line, line }))
            return line;
    return 0;
}

/* Marks the tests that called a touched function or hit its lines; with `is_whole`, any. */
static void mark_tests(const struct footprints *footprints, const extents *all, bool is_whole,
                       bool *is_chosen)
{
    struct line_set lines = { 0 }, starts = { 0 };
    uint64_t *concerned = xcalloc(footprints->marked.count, sizeof *concerned);

    for (size_t i = 0; i < all->count; i++) {
        struct line_range range = all->items[i].lines;

        if (!all->items[i].is_touched)
            continue;
        line_set_add(&starts, range.first, range.first);
        /* Inlined code has no call. The first line may run when the function is only defined. */
        if (range.last > range.first)
            line_set_add(&lines, range.first + 1, range.last);
    }
    for (size_t i = 0; i < footprints->points.count; i++) {
        const struct point *point = footprints->points.items[i];

        if (point->metric == METRIC_LINES
                ? is_whole || line_set_has(&lines, point->line.number)
                : point->metric == METRIC_FUNCTIONS && line_set_has(&starts, point->function.line))
            concerned[i / WORD_BITS] |= UINT64_C(1) << i % WORD_BITS;
    }
    for (size_t i = 0; i < footprints->all.count; i++)
        is_chosen[footprints->all.items[i].test] |=
            footprint_count(&footprints->all.items[i], concerned) > 0;
    free(concerned);
    line_set_free(&lines);
    line_set_free(&starts);
}

/* Returns false. */
static bool cannot_judge(const struct measured_change *work, struct place place, const char *reason)
{
    diag_warn(work->rt->diag, FAULT_UNMAPPED, place,
              "cannot tell which tests this change concerns, so all are listed: %s", reason);
    return false;
}

/* A file before and after its change. Either is empty if it is not known. */
struct texts {
    struct buffer of[DIFF_SIDES];
};

static bool fits(const struct diff_file *change, enum diff_side side, const struct buffer *text)
{
    return shown_lines_first_misfit(change->lines[side], buffer_span(text), MATCH_LOOSE) == 0;
}

/* Returns false if there is proof that the diff does not start at the measured text. The tree may
 * be as the diff leaves it, or as it finds it, or neither. */
static bool find_texts(const struct measured_change *work, const struct diff_file *change,
                       const struct file *file, const char *source, struct texts *texts)
{
    struct buffer *old = &texts->of[DIFF_OLD], *new = &texts->of[DIFF_NEW];
    bool is_here = source && !sources_read(work->sources, source, new);
    bool is_applied = is_here && fits(change, DIFF_NEW, new);

    if (is_applied && starts_at_measured(file, change, buffer_span(new), old))
        return true;
    is_applied &= shown_lines_with_text(change->lines[DIFF_NEW]) > 0;
    bool is_measured = is_here && starts_at_measured(file, NULL, buffer_span(new), old);

    new->size = 0;
    if (!is_measured && file_fingerprint(file))
        is_measured = !is_applied && git_find_text(work->rt, file->identity->location,
                                                   file_fingerprint(file), old);
    else if (!is_here)
        return true;
    return is_measured && fits(change, DIFF_OLD, old);
}

static bool has_code(const struct roles *roles, uint32_t first, uint32_t end)
{
    for (uint32_t line = first; line < end; line++)
        if (!outline_has_line(&roles->outline, line) || roles->lines[line].role != ROLE_NONE)
            return true;
    return false;
}

/* Returns the first changed line of code that no function holds, or 0. */
static uint32_t touch_edits(extents *all, const struct diff_file *change, const struct file *file,
                            const struct texts *texts)
{
    const struct language *language = language_of(name_span(&file->path));
    struct roles old = roles_of(language, buffer_span(&texts->of[DIFF_OLD]));
    struct roles new = roles_of(language, buffer_span(&texts->of[DIFF_NEW]));
    uint32_t stray = 0;

    *all = extents_of(file, buffer_span(&texts->of[DIFF_OLD]));
    for (size_t i = 0; stray == 0 && i < change->edits.count; i++) {
        struct edit edit = change->edits.items[i];

        stray = touch_edit(all, edit);
        if (!has_code(&old, edit.old_start, edit.old_end) &&
            !has_code(&new, edit.new_start, edit.new_end))
            stray = 0;
    }
    /* An edit may put other lines into a comment, or take them out. */
    for (uint32_t line = 1; stray == 0 && outline_has_line(&old.outline, line); line++) {
        uint32_t moved = line;

        if (diff_move_line(change, &moved) && outline_has_line(&new.outline, moved) &&
            has_code(&old, line, line + 1) != has_code(&new, moved, moved + 1))
            stray = touch_edit(all, (struct edit){ line, .old_end = line + 1 });
    }
    roles_free(&old);
    roles_free(&new);
    return stray;
}

/* Returns whether it could. */
static bool judge_file(const struct measured_change *work, const struct diff_file *change,
                       const struct file *file, const char *source, bool *is_chosen)
{
    struct texts texts = { 0 };
    extents functions = { 0 };
    struct place place = { .file = file->path.text };
    bool is_moved = !change->path[DIFF_NEW] ||
                    strcmp(path_base_name(span_of(change->path[DIFF_OLD])).data,
                           path_base_name(span_of(change->path[DIFF_NEW])).data) != 0;
    bool has_edits = change->path[DIFF_NEW] && change->edits.count > 0, is_judged = true;

    if (has_edits && !find_texts(work, change, file, source, &texts))
        is_judged = cannot_judge(work, place,
                                 "the diff does not start at the text that was measured; make it "
                                 "from the commit that was");
    else if (has_edits && (place.line = touch_edits(&functions, change, file, &texts)))
        is_judged =
            cannot_judge(work, place,
                         file->functions.count > 0 ? "it is outside every function"
                                                   : "the data has no functions for this file");
    if (file->footprints)
        mark_tests(file->footprints, &functions, is_moved || !has_edits, is_chosen);
    free(functions.items);
    buffer_free(&texts.of[DIFF_OLD]);
    buffer_free(&texts.of[DIFF_NEW]);
    return is_judged;
}

/* A file that the diff leaves alone must still be as it was measured. */
static bool check_other_files(const struct measured_change *work, const struct name_set *changed)
{
    struct buffer text = { 0 };
    bool are_same = true;

    for (size_t i = 0; i < work->coverage->files.count; i++) {
        const struct file *file = work->coverage->files.items[i];

        if ((file_fingerprint(file) || file->checksums.count > 0) &&
            !name_set_find(changed, &file->key) &&
            !sources_read(work->sources, file->identity->location, &text) &&
            source_edit_proven(file, buffer_span(&text)).sign != EDIT_NONE)
            are_same = cannot_judge(work, (struct place){ .file = file->path.text },
                                    "the file has changed since it was measured, but not in the "
                                    "diff; make that from the commit that was measured");
    }
    buffer_free(&text);
    return are_same;
}

bool tests_mark_changed(const struct measured_change *work, bool *is_chosen)
{
    const struct diff *diff = work->diff;
    struct diff_path *old = place_diff(work->project, work->coverage, diff, DIFF_OLD, false);
    struct diff_path *new = place_diff(work->project, work->coverage, diff, DIFF_NEW, false);
    struct name_set changed = { 0 };
    struct arena arena = { 0 };
    bool is_judged = !diff->unexplained_line ||
                     cannot_judge(work, NOWHERE, "the diff has a remark that is not understood");

    for (size_t i = 0; i < diff->files.count; i++) {
        const struct diff_file *change = &diff->files.items[i];
        const struct file *file = old_file_at(&old[i]);
        const char *path = change->path[change->path[DIFF_OLD] ? DIFF_OLD : DIFF_NEW];
        const struct file_identity *place = old[i].place ? old[i].place : new[i].place;

        /* A pipeline leaves its own files about, such as this command's input and output. */
        if (change->is_untracked && !language_of(span_of(path)))
            continue;
        if (file && change->path[DIFF_OLD]) {
            name_set_claim(&changed, &arena, name_span(&file->key));
            is_judged &= judge_file(work, change, file,
                                    new[i].source ? new[i].source : old[i].source, is_chosen);
        } else if (!project_excludes(work->project,
                                     place ? place
                                           : project_file_at(work->project, span_of(path)))) {
            is_judged = cannot_judge(
                work, (struct place){ .file = path },
                change->path[DIFF_OLD]
                    ? "no input measures the file; --exclude it if no test depends on it"
                    : "the file is new; --exclude it if no test depends on it");
        }
    }
    is_judged &= check_other_files(work, &changed);
    for (size_t i = 0; !is_judged && i < work->coverage->tests.count; i++)
        is_chosen[i] = true;
    name_set_free(&changed);
    arena_free(&arena);
    free(old);
    free(new);
    return is_judged;
}
