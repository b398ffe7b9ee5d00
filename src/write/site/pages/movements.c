#include "movements.h"

#include "../../wording.h"
#include "../listing/change_marks.h"
#include "trend.h"

enum { MOST_GONE_DIRECTORIES = 10 };

/* As the site shows it, or else as the history has it. Returns its node, if that has a page. */
static const struct tree_node *add_directory(struct buffer *out, const struct site *site,
                                             const char *directory)
{
    const struct tree_node *node = name_set_get(&site->tree.by_key, span_of(directory));
    struct span name =
        node ? node->path : history_directory_name(site->subject->history, directory);

    html_add_text(out, name.size > 0 ? name : SPAN("./"));
    return node && node->parent ? node : NULL;
}

/* The rate moves by the lines that a directory has gained, less those that it would have gained at
 * the old rate. */
static struct mover mover_of(const struct history_step *step, const char *name)
{
    struct ratio before = build_lines_in(step->before, span_of(name), false);
    struct ratio after = build_lines_in(step->after, span_of(name), false);
    double old_rate = ratio_rate(step->before->totals.of[METRIC_LINES]) / 100;
    double gain = (double)after.hit - (double)before.hit -
                  old_rate * ((double)after.found - (double)before.found);

    return (struct mover){ name, before, after, step->points > 0 ? gain : -gain };
}

static struct explained_step explain(const struct history_step *step)
{
    const directory_list *before = &step->before->directories, *after = &step->after->directories;
    struct explained_step result = { .step = step };
    struct mover *largest = result.largest;

    for (size_t i = 0; before->count > 0 && after->count > 0 && i < before->count + after->count;
         i++) {
        bool is_old = i < before->count;
        struct mover mover =
            mover_of(step, is_old ? before->items[i].name : after->items[i - before->count].name);
        size_t place = MIN(result.movers, DIRECTORIES_A_STEP);

        if (mover.weight <= 0 || is_old != (mover.before.found > 0))
            continue;
        for (; place > 0 && largest[place - 1].weight < mover.weight; place--)
            largest[place] = largest[place - 1];
        largest[place] = mover;
        result.movers++;
    }
    return result;
}

static void fill_mover(struct page *page, const void *items, size_t index)
{
    struct mover mover = ((const struct mover *)items)[index];
    const struct tree_node *node = add_directory(set_html(page, V_name), page->site, mover.name);
    struct buffer *text = set_html(page, V_text);

    if (node)
        set_link(page, V_href, node, "index");
    else
        set_html(page, V_href);
    if (mover.after.found == 0)
        buffer_format(text, "gone, was %s", rate_phrase(mover.before).text);
    else if (mover.before.found == 0)
        buffer_format(text, "new, at %s", rate_phrase(mover.after).text);
    else if (strcmp(rate_phrase(mover.before).text, rate_phrase(mover.after).text) == 0)
        buffer_format(text, "%s → %s", fraction_phrase(mover.before).text,
                      fraction_phrase(mover.after).text);
    else
        buffer_format(text, "%s → %s", rate_phrase(mover.before).text,
                      rate_phrase(mover.after).text);
}

static void add_comma(struct buffer *out)
{
    buffer_add_string(out, out->size > 0 ? ", " : "");
}

static void add_gone_metrics(struct buffer *out, const struct build *before,
                             const struct build *after)
{
    for (enum metric metric = 0; metric < METRICS; metric++) {
        if (before->totals.of[metric].found > 0 && after->totals.of[metric].found == 0) {
            add_comma(out);
            buffer_format(out, "all %s", metric_name(metric));
        }
    }
}

static void fill_step(struct page *page, const void *items, size_t index)
{
    const struct explained_step *explained = (const struct explained_step *)items + index;
    const struct history_step *step = explained->step;
    size_t shown = MIN(explained->movers, DIRECTORIES_A_STEP);

    set_build(page, step->after);
    set_flag(page, V_has_dropped, step->after->has_dropped);
    set_change(page, step->before->totals.of[METRIC_LINES], step->after->totals.of[METRIC_LINES]);
    set_list(page, V_directories, explained->largest, shown, fill_mover);
    set_nonzero(page, V_more, explained->movers - shown);
    add_gone_metrics(set_html(page, V_gone), step->before, step->after);
}

/* A directory that has gone whole stands for those below it. */
static void add_gone_directories(struct buffer *out, const struct site *site)
{
    const struct history *history = site->subject->history;
    const char *whole = NULL;
    size_t count = 0;

    for (size_t i = 0; i < history->previous->directories.count; i++) {
        const char *directory = history->previous->directories.items[i].name;
        struct span name = span_of(directory);
        bool is_whole = build_lines_in(&history->today, name, true).found == 0;
        struct ratio lines = build_lines_in(history->previous, name, is_whole);

        if (build_lines_in(&history->today, name, false).found > 0 || lines.found == 0 ||
            (whole && span_starts_with(name, span_of(whole))))
            continue;
        whole = is_whole ? directory : NULL;
        if (++count > MOST_GONE_DIRECTORIES)
            continue;
        add_comma(out);
        buffer_add_string(out, is_whole ? "" : "the files directly in ");
        add_directory(out, site, directory);
        buffer_add(out, SPAN(" ("));
        add_count_of(out, lines.found, METRIC_LINES);
        buffer_add_char(out, ')');
    }
    if (count > MOST_GONE_DIRECTORIES)
        buffer_format(out, " and %zu more", count - MOST_GONE_DIRECTORIES);
}

static void set_steps(struct page *page, enum value_id id, const step_list *steps,
                      struct explained_step *explained)
{
    for (size_t i = 0; i < steps->count; i++)
        explained[i] = explain(&steps->items[i]);
    set_list(page, id, explained, steps->count, fill_step);
}

void set_movements(struct page *page, struct movements *movements)
{
    const struct history *history = page->site->subject->history;

    if (!history)
        return;
    set_steps(page, V_falls, &history->falls, movements->falls);
    set_steps(page, V_rises, &history->rises, movements->rises);
    if (history->previous) {
        struct buffer *gone = set_html(page, V_gone);

        add_gone_metrics(gone, history->previous, &history->today);
        add_gone_directories(gone, page->site);
    }
}

/* A history knows no files, so where there are no directories each file stands for its own. */
void set_row_movement(struct page *page, const struct tree_node *node)
{
    const struct history *history = page->site->subject->history;
    enum site_layout layout = page->site->options->layout;
    struct ratio before = { 0 }, now = { 0 };

    if (!history || !history->previous)
        return;
    if (node->file && layout == LAYOUT_FLAT)
        node = node->directory;
    if (!node->file && node->key.text && history->previous->directories.count > 0) {
        before = build_lines_in(history->previous, name_span(&node->key), layout == LAYOUT_TREE);
        now = build_lines_in(&history->today, name_span(&node->key), layout == LAYOUT_TREE);
    }
    set_change(page, before, now);
    if (before.found == 0 && now.found > 0)
        set_text(page, V_difference, SPAN("new"));
}
