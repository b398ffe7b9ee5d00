/* changed.c - finds the tests that ran the functions which a diff touches. */
#include "../compare/patch.h"
#include "covfold/base/path.h"
#include "covfold/model/line_set.h"
#include "covfold/source/function_ends.h"
#include "covfold/transform/test_choice.h"

#define CANNOT_JUDGE "cannot tell which tests this change concerns: "

/* What a diff touches in one file. */
struct reach {
    VEC(struct line_range) lines;  /* a test that hit one of them is concerned */
    VEC(struct line_range) starts; /* as is one that called a function which starts there */
    uint32_t stray;                /* the first touched line that no function holds, or 0 */
};

static void touch_function(struct reach *reach, const struct function *function)
{
    VEC_PUSH(reach->starts, (struct line_range){ function->line, function->line });
    /* Inlined code has no call. The first line may run when the function is only defined. */
    if (function->end_line > function->line)
        VEC_PUSH(reach->lines, (struct line_range){ function->line + 1, function->end_line });
}

/* Touches the innermost functions that hold the lines. Returns whether any does. */
static bool touch_holders(struct reach *reach, const struct function *functions, size_t count,
                          struct line_range lines)
{
    bool is_held = false;
    uint32_t start = 0;

    for (size_t i = count; i-- > 0 && (!is_held || functions[i].line == start);) {
        if (functions[i].line > lines.first || functions[i].end_line < lines.last)
            continue;
        touch_function(reach, &functions[i]);
        /* A function's first line also belongs to the one that it is nested in. */
        is_held = functions[i].line < lines.first;
        start = functions[i].line;
    }
    return start > 0;
}

static void touch_edit(struct reach *reach, const struct file *file,
                       const struct function *functions, struct edit edit)
{
    size_t count = file->functions.count;
    uint32_t last_line = section_last_line(file->all);
    uint32_t stray = 0;

    if (edit.old_start == edit.old_end) {
        struct line_range before = { edit.old_start - 1, edit.old_start - 1 };
        struct line_range around = { before.first, edit.old_start };

        if (touch_holders(reach, functions, count, around))
            return;
        /* Without a closing brace, what follows a function's last line may be more of it. */
        if (!file->identity->is_c)
            touch_holders(reach, functions, count, before);
        if (count == 0)
            VEC_PUSH(reach->lines, around);
        stray = MAX(edit.old_start, 1);
    }
    for (size_t i = 0; i < count; i++)
        last_line = MAX(last_line, functions[i].end_line);
    for (uint32_t line = edit.old_start; line < edit.old_end; line++) {
        struct line_range one = { line, line };

        if (touch_holders(reach, functions, count, one))
            continue;
        VEC_PUSH(reach->lines, one);
        stray = stray ? stray : line;
        if (line > last_line)
            break;
    }
    reach->stray = reach->stray ? reach->stray : stray;
}

/* Frees the ranges. */
static void mark_tests(const struct footprints *footprints, struct reach *reach, bool *is_chosen)
{
    struct line_set lines = line_set_of(reach->lines.items, reach->lines.count);
    struct line_set starts = line_set_of(reach->starts.items, reach->starts.count);

    for (size_t i = 0; footprints && i < footprints->points.count; i++) {
        const struct point *point = footprints->points.items[i];

        if (point->metric == METRIC_LINES
                ? line_set_has(&lines, point->line.number)
                : point->metric == METRIC_FUNCTIONS && line_set_has(&starts, point->function.line))
            for (size_t k = 0; k < footprints->all.count; k++)
                is_chosen[footprints->all.items[k].test] |=
                    footprint_has(&footprints->all.items[k], i);
    }
    line_set_free(&lines);
    line_set_free(&starts);
}

static void judge_file(struct diag *diag, const struct diff_file *change, const struct file *file,
                       bool *is_chosen)
{
    struct function *functions = xcalloc(file->functions.count + 1, sizeof *functions);
    struct reach reach = { 0 };
    bool is_moved = !change->path[DIFF_NEW] ||
                    strcmp(path_base_name(span_of(change->path[DIFF_OLD])).data,
                           path_base_name(span_of(change->path[DIFF_NEW])).data) != 0;

    for (size_t i = 0; i < file->functions.count; i++)
        functions[i] = file->functions.items[i];
    functions_estimate_ends(functions, file->functions.count, file, SPAN(""));
    if (is_moved || change->edits.count == 0)
        VEC_PUSH(reach.lines, (struct line_range){ 0, UINT32_MAX });
    for (size_t i = 0; !is_moved && i < change->edits.count; i++)
        touch_edit(&reach, file, functions, change->edits.items[i]);
    if (reach.stray)
        diag_warn(diag, FAULT_UNMAPPED, (struct place){ file->path.text, reach.stray },
                  CANNOT_JUDGE "%s; only those that ran the changed lines are listed",
                  file->functions.count > 0 ? "it is outside every function"
                                            : "the data has no functions for this file");
    mark_tests(file->footprints, &reach, is_chosen);
    free(functions);
}

void tests_mark_changed(struct diag *diag, const struct diff *diff, struct project *project,
                        const struct coverage *coverage, bool *is_chosen)
{
    struct diff_path *paths = place_diff(project, coverage, diff, DIFF_OLD, false);

    for (size_t i = 0; i < diff->files.count; i++) {
        const struct diff_file *change = &diff->files.items[i];
        const struct file *file = old_file_at(&paths[i]);

        if (file)
            judge_file(diag, change, file, is_chosen);
        else
            diag_warn(diag, FAULT_UNMAPPED,
                      (struct place){
                          .file = change->path[change->path[DIFF_OLD] ? DIFF_OLD : DIFF_NEW] },
                      CANNOT_JUDGE "%s",
                      change->path[DIFF_OLD] ? "no input measures the file" : "the file is new");
    }
    if (diff->unexplained_line)
        diag_warn(diag, FAULT_UNMAPPED, NOWHERE,
                  CANNOT_JUDGE "the diff has a remark that is not understood");
    free(paths);
}
