#include "covfold/model/history.h"

#include "covfold/base/text.h"

#define LEAST_STEP 0.005 /* what is smaller shows as 0.00 */

void build_add_name(struct buffer *out, const struct build *build)
{
    if (*build->label)
        buffer_add_string(out, build->label);
    else if (*build->commit)
        buffer_format(out, "%.8s", build->commit);
    else
        buffer_format(out, "%.*s", DATE_SIZE, time_text(build->time).text);
}

struct ratio build_lines_in(const struct build *build, struct span directory, bool with_nested)
{
    const struct directory_lines *items = build->directories.items;
    size_t low = 0, high = build->directories.count;
    struct ratio sum = { 0 };

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (span_compare(span_of(items[middle].name), directory) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < build->directories.count; low++) {
        struct span name = span_of(items[low].name);

        if (!(with_nested ? span_starts_with : span_equal)(name, directory))
            break;
        ratio_add(&sum, items[low].lines);
    }
    return sum;
}

static bool is_as_large(struct history_step a, struct history_step b)
{
    return a.points > 0 ? a.points >= b.points : a.points <= b.points;
}

/* Of equal steps, the latest are kept. */
static void keep_largest(step_list *steps, struct history_step step)
{
    VEC_PUSH(*steps, step);
    for (size_t i = steps->count - 1; i > 0 && is_as_large(step, steps->items[i - 1]); i--) {
        steps->items[i] = steps->items[i - 1];
        steps->items[i - 1] = step;
    }
    steps->count = MIN(steps->count, MOST_HISTORY_STEPS);
}

static void add_build(struct history *history, const struct build *build)
{
    size_t count = history->builds.count;
    const struct build *before = count > 0 ? history->builds.items[count - 1] : build;
    struct ratio old = before->totals.of[METRIC_LINES], now = build->totals.of[METRIC_LINES];
    struct history_step step = { before, build, ratio_rate(now) - ratio_rate(old) };

    if (build == &history->today && count > 0)
        history->previous = before;
    if (old.found > 0 && now.found > 0 && (step.points >= LEAST_STEP || step.points <= -LEAST_STEP))
        keep_largest(step.points < 0 ? &history->falls : &history->rises, step);
    VEC_PUSH(history->builds, build);
}

void history_arrange(struct history *history)
{
    const struct history_line *lines = history->lines.items;
    const char *label = history->today.label;

    while (history->place < history->lines.count &&
           !(*label && lines[history->place].is_known &&
             strcmp(lines[history->place].build.label, label) == 0))
        history->place++;
    for (size_t i = 0; i <= history->lines.count; i++)
        if (i == history->place)
            add_build(history, &history->today);
        else if (i < history->lines.count && lines[i].is_known)
            add_build(history, &lines[i].build);
}

static bool is_in_step(const step_list *steps, const struct build *build)
{
    for (size_t i = 0; i < steps->count; i++)
        if (steps->items[i].before == build || steps->items[i].after == build)
            return true;
    return false;
}

bool history_compares(const struct history *history, const struct build *build)
{
    return build == history->previous || is_in_step(&history->falls, build) ||
           is_in_step(&history->rises, build);
}

/* Replaces `out` by a directory's absolute name. */
static void resolve(struct buffer *out, const char *top, struct span directory)
{
    path_resolve(out, span_of(top), directory);
    if (!span_ends_with(buffer_span(out), SPAN("/")))
        buffer_add_char(out, '/');
}

/* As path_is_below(), but `directory` ends with '/' and may be `top` itself. */
static bool lies_in(struct span directory, struct span top, struct span *rest)
{
    top.size -= span_ends_with(top, SPAN("/"));
    *rest = directory;
    return span_take_prefix(rest, top) && span_take_char(rest, '/');
}

/* Replaces a directory by what lies from `top` as it does from `old_top`. */
static void move_with_top(struct buffer *directory, const char *old_top, const char *top)
{
    struct span shared = span_of(old_top), rest;
    struct buffer way = { 0 };

    for (; shared.size > 1; shared = path_directory(shared)) {
        if (lies_in(buffer_span(directory), shared, &rest)) {
            buffer_add(&way, rest);
            resolve(directory, top, buffer_span(&way));
            break;
        }
        buffer_add(&way, SPAN("../"));
    }
    buffer_free(&way);
}

void history_add_directory(struct history *history, struct build *build, struct span name,
                           struct ratio lines)
{
    struct buffer whole = { 0 };

    resolve(&whole, history->today.top, name);
    if (path_is_absolute(name) && build != &history->today &&
        build_lines_in(&history->today, buffer_span(&whole), false).found == 0)
        move_with_top(&whole, build->top, history->today.top);
    VEC_PUSH(build->directories,
             (struct directory_lines){ arena_copy(&history->arena, buffer_span(&whole)), lines });
    buffer_free(&whole);
}

static int compare_directories(const void *a, const void *b)
{
    return strcmp(((const struct directory_lines *)a)->name,
                  ((const struct directory_lines *)b)->name);
}

void build_sort_directories(struct build *build)
{
    struct directory_lines *items = build->directories.items;
    size_t kept = 0;

    VEC_SORT(build->directories, compare_directories);
    for (size_t i = 0; i < build->directories.count; i++)
        if (kept > 0 && strcmp(items[kept - 1].name, items[i].name) == 0)
            ratio_add(&items[kept - 1].lines, items[i].lines);
        else
            items[kept++] = items[i];
    build->directories.count = kept;
}

void history_add_todays_directories(struct history *history, const struct coverage *coverage)
{
    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];

        history_add_directory(history, &history->today,
                              path_directory(span_of(file->identity->from_top)),
                              file->totals.of[METRIC_LINES]);
    }
    build_sort_directories(&history->today);
}

struct span history_directory_name(const struct history *history, const char *directory)
{
    struct span whole = span_of(directory), rest;

    return lies_in(whole, span_of(history->today.top), &rest) ? rest : whole;
}

void history_free(struct history *history)
{
    if (!history)
        return;
    for (size_t i = 0; i < history->lines.count; i++)
        free(history->lines.items[i].build.directories.items);
    free(history->lines.items);
    free(history->today.directories.items);
    free(history->builds.items);
    free(history->falls.items);
    free(history->rises.items);
    buffer_free(&history->text);
    arena_free(&history->arena);
    free(history);
}
