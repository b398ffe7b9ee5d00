#include "trend.h"

#include "../../wording.h"
#include "covfold/base/text.h"

/* The chart's own units; the page stretches them. */
enum { WIDTH = 1000, HEIGHT = 100, MOST_LISTED_BUILDS = 30, MOST_DOTS = 60 };

/* The rates at the edges of the chart. */
struct scale {
    double bottom, top;
};

void set_change(struct page *page, struct ratio before, struct ratio now)
{
    struct phrase change = trend_phrase(before, now);
    bool has_moved = strpbrk(change.text, "123456789");

    set_text(page, V_difference, span_of(has_moved ? change.text : ""));
    set_text(page, V_direction, span_of(!has_moved ? "" : change.text[0] == '+' ? "up" : "down"));
}

void set_build_name(struct page *page, enum value_id id, const struct build *build)
{
    struct buffer name = { 0 };

    build_add_name(&name, build);
    set_text(page, id, buffer_span(&name));
    buffer_free(&name);
}

void set_build(struct page *page, const struct build *build)
{
    struct buffer *text = set_html(page, V_text);

    set_build_name(page, V_name, build);
    if (*build->label || *build->commit)
        buffer_format(text, "%.*s ", DATE_SIZE, time_text(build->time).text);
    if (*build->label)
        html_add_text(text, (struct span){ build->commit, strnlen(build->commit, 8) });
}

/* Whole percents, with some room around the rates. */
static struct scale scale_of(const struct site *site)
{
    const struct history *history = site->subject->history;
    double least = 100, most = 0;

    for (size_t i = 0; i < history->builds.count; i++)
        for (size_t k = 0; k < site->metric_count; k++) {
            struct ratio ratio = history->builds.items[i]->totals.of[site->metrics[k]];

            least = ratio.found > 0 ? MIN(least, ratio_rate(ratio)) : least;
            most = MAX(most, ratio_rate(ratio));
        }
    return (struct scale){ (int)MAX(MIN(least, most) - 1, 0), (int)MIN(most + 2, 100) };
}

/* A path with a gap where a build lacks the metric. "h0" is a dot, with round caps. */
static void add_line(struct buffer *out, const struct site *site, enum metric metric, bool as_dots)
{
    const struct history *history = site->subject->history;
    struct scale scale = scale_of(site);
    size_t count = history->builds.count;
    bool is_drawing = false;

    for (size_t i = 0; i < count; i++) {
        struct ratio ratio = history->builds.items[i]->totals.of[metric];
        bool is_shown = ratio.found > 0 && (!as_dots || count <= MOST_DOTS || i + 1 == count);

        if (is_shown)
            buffer_format(out, "%c%.1f %.1f%s", is_drawing ? 'L' : 'M',
                          count > 1 ? WIDTH * (double)i / (double)(count - 1) : WIDTH / 2.0,
                          HEIGHT * (scale.top - ratio_rate(ratio)) / (scale.top - scale.bottom),
                          as_dots ? "h0" : "");
        is_drawing = is_shown && !as_dots;
    }
}

static void fill_metric(struct page *page, const void *items, size_t index)
{
    const struct history *history = items;
    enum metric metric = page->site->metrics[index];
    struct ratio now = history->today.totals.of[metric];

    set_ratio(page, metric, now);
    set_in_doubt(page, page->node->doubted & doubted_with(metric));
    set_change(page, history->previous ? history->previous->totals.of[metric] : now, now);
    add_line(set_html(page, V_line), page->site, metric, false);
    add_line(set_html(page, V_points), page->site, metric, true);
}

static void fill_build(struct page *page, const void *items, size_t index)
{
    const struct history *history = items;
    const struct build *build = history->builds.items[history->builds.count - 1 - index];

    set_build(page, build);
    set_flag(page, V_before, build->has_dropped);
    set_totals(page, V_cells, &build->totals, build == &history->today ? page->node->doubted : 0);
}

void set_trend(struct page *page)
{
    const struct history *history = page->site->subject->history;

    if (!history)
        return;
    struct scale scale = scale_of(page->site);

    set_number(page, V_top_rate, (uint64_t)scale.top);
    set_number(page, V_bottom_rate, (uint64_t)scale.bottom);
    set_number(page, V_build_count, history->builds.count);
    set_build_name(page, V_first_build, history->builds.items[0]);
    set_build_name(page, V_last_build, history->builds.items[history->builds.count - 1]);
    if (history->previous)
        set_build_name(page, V_previous_build, history->previous);
    set_list(page, V_trend, history, page->site->metric_count, fill_metric);
    set_list(page, V_builds, history, MIN(history->builds.count, MOST_LISTED_BUILDS), fill_build);
}
