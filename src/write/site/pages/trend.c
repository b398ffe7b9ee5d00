#include "trend.h"

#include "../../wording.h"
#include "covfold/base/text.h"

/* The chart's own units; the page stretches them. */
enum { WIDTH = 1000, HEIGHT = 100, MOST_LISTED_BUILDS = 30, MOST_DOTS = 60 };

static void set_change(struct page *page, struct ratio before, struct ratio now)
{
    struct phrase change = trend_phrase(before, now);
    bool has_moved = strpbrk(change.text, "123456789");

    set_text(page, V_difference, span_of(has_moved ? change.text : ""));
    set_text(page, V_direction, span_of(!has_moved ? "" : change.text[0] == '+' ? "up" : "down"));
}

static void set_build_name(struct page *page, enum value_id id, const struct build *build)
{
    struct buffer name = { 0 };

    build_add_name(&name, build);
    set_text(page, id, buffer_span(&name));
    buffer_free(&name);
}

/* A path with a gap where a build lacks the metric. "h0" is a dot, with round caps. */
static void add_line(struct buffer *out, const struct trend *trend, enum metric metric,
                     bool as_dots)
{
    size_t count = trend->builds.count;
    bool is_drawing = false;

    for (size_t i = 0; i < count; i++) {
        struct ratio ratio = trend->builds.items[i]->totals.of[metric];
        bool is_shown = ratio.found > 0 && (!as_dots || count <= MOST_DOTS || i + 1 == count);

        if (is_shown)
            buffer_format(out, "%c%.1f %.1f%s", is_drawing ? 'L' : 'M',
                          count > 1 ? WIDTH * (double)i / (double)(count - 1) : WIDTH / 2.0,
                          HEIGHT * (trend->top - ratio_rate(ratio)) / (trend->top - trend->bottom),
                          as_dots ? "h0" : "");
        is_drawing = is_shown && !as_dots;
    }
}

static void fill_metric(struct page *page, const void *items, size_t index)
{
    const struct history *history = page->site->subject->history;
    enum metric metric = page->site->metrics[index];
    struct ratio now = history->today.totals.of[metric];

    set_ratio(page, metric, now);
    set_change(page, history->previous ? history->previous->totals.of[metric] : now, now);
    add_line(set_html(page, V_line), items, metric, false);
    add_line(set_html(page, V_points), items, metric, true);
}

static void fill_build(struct page *page, const void *items, size_t index)
{
    const struct trend *trend = items;
    const struct build *build = trend->builds.items[trend->builds.count - 1 - index];

    set_build_name(page, V_name, build);
    buffer_format(set_html(page, V_text), "%.*s ", DATE_SIZE, time_text(build->time).text);
    html_add_text(&page->values[V_text].text,
                  (struct span){ build->commit, strnlen(build->commit, 8) });
    set_flag(page, V_before, build->has_dropped);
    set_totals(page, V_cells, &build->totals);
}

/* Whole percents, with some room around the rates. */
static void choose_scale(struct trend *trend, const struct site *site)
{
    double least = 100, most = 0;

    for (size_t i = 0; i < trend->builds.count; i++)
        for (size_t k = 0; k < site->metric_count; k++) {
            struct ratio ratio = trend->builds.items[i]->totals.of[site->metrics[k]];

            least = ratio.found > 0 ? MIN(least, ratio_rate(ratio)) : least;
            most = MAX(most, ratio_rate(ratio));
        }
    trend->bottom = (int)MAX(MIN(least, most) - 1, 0);
    trend->top = (int)MIN(most + 2, 100);
}

void set_trend(struct page *page, struct trend *trend)
{
    const struct history *history = page->site->subject->history;

    if (!history)
        return;
    for (size_t i = 0; i <= history->lines.count; i++)
        if (i == history->place)
            VEC_PUSH(trend->builds, &history->today);
        else if (i < history->lines.count && history->lines.items[i].is_known)
            VEC_PUSH(trend->builds, &history->lines.items[i].build);
    choose_scale(trend, page->site);
    set_number(page, V_top_rate, (uint64_t)trend->top);
    set_number(page, V_bottom_rate, (uint64_t)trend->bottom);
    set_number(page, V_build_count, trend->builds.count);
    set_build_name(page, V_first_build, trend->builds.items[0]);
    set_build_name(page, V_last_build, trend->builds.items[trend->builds.count - 1]);
    if (history->previous)
        set_build_name(page, V_previous_build, history->previous);
    set_list(page, V_trend, trend, page->site->metric_count, fill_metric);
    set_list(page, V_builds, trend, MIN(trend->builds.count, MOST_LISTED_BUILDS), fill_build);
}

/* The history names directories from the top, and the site may have left out more or less. */
static bool find_name_from_top(const struct tree_node *directory, struct span *name)
{
    const struct tree_node *file = directory;

    while (!file->file && file->children.count > 0)
        file = file->children.items[0];
    struct span below = span_after(file->path, directory->path.size);

    *name = span_of(file->file ? file->file->identity->from_top : "");
    if (!file->file || !span_ends_with(*name, below))
        return false;
    name->size -= below.size;
    return true;
}

void set_directory_change(struct page *page, const struct tree_node *node)
{
    const struct history *history = page->site->subject->history;
    struct span name;

    if (!history || !history->previous)
        return;
    struct ratio now = node->totals.of[METRIC_LINES], before = now;

    if (!node->file && find_name_from_top(node, &name))
        before = history_lines_in(history, name, page->site->options->layout == LAYOUT_TREE);
    set_change(page, before, now);
    if (before.found == 0 && now.found > 0)
        set_text(page, V_difference, SPAN("new"));
}
