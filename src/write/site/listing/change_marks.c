#include "change_marks.h"

#include "../markup/blocks.h"

const struct file_changes *changes_of_node(const struct site *site, const struct tree_node *file)
{
    return site->subject->changes ? changes_of_file(site->subject->changes, file->file) : NULL;
}

void add_change_label(struct buffer *out, enum change change)
{
    if (change != CHANGE_KINDS)
        buffer_format(out, " <mark class=%s>%s</mark>", change_code(change), change_words(change));
}

void add_count_of(struct buffer *out, uint64_t count, enum metric metric)
{
    static const char *const nouns[LCOV_METRICS][2] = {
        [METRIC_LINES] = { " line", " lines" },
        [METRIC_FUNCTIONS] = { " function", " functions" },
        [METRIC_BRANCHES] = { " branch", " branches" },
        [METRIC_CONDITIONS] = { " condition", " conditions" },
    };

    add_grouped_number(out, count);
    buffer_add_string(out, nouns[metric][count != 1]);
}

/* Only code that is measured today is sure to have a row. */
static bool is_worth_a_stop(enum change change, bool has_baseline)
{
    return change < CHANGE_EXCLUDED_MISSED && change_is_news(change, has_baseline);
}

static int compare_numbers(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/* CHANGE_KINDS if the line has not changed. */
static enum change news_of_line(const struct change_marks *marks, uint32_t number)
{
    enum change change = change_of_line(marks->file, number);

    return change_is_news(change, marks->has_baseline) ? change : CHANGE_KINDS;
}

/* A run of lines that changed alike has one stop, as has a record that changed unlike its line. */
static void find_stops(struct change_marks *marks, const struct site *site,
                       const struct tree_node *node)
{
    const struct file_changes *file = marks->file = changes_of_node(site, node);
    size_t kept = 0;

    marks->has_baseline = site->subject->changes->has_baseline;
    marks->stops.count = 0;
    for (size_t i = 0; i < file->lines.count; i++) {
        struct line_change line = file->lines.items[i];

        if (is_worth_a_stop(line.change, marks->has_baseline) &&
            (i == 0 || file->lines.items[i - 1].change != line.change))
            VEC_PUSH(marks->stops, line.number);
    }
    for (size_t i = 0; i < file->records.count; i++) {
        struct record_change record = file->records.items[i];

        if (is_worth_a_stop(record.change, marks->has_baseline) &&
            record.change != news_of_line(marks, record.line))
            VEC_PUSH(marks->stops, record.line);
    }
    VEC_SORT(marks->stops, compare_numbers);
    for (size_t i = 0; i < marks->stops.count; i++)
        if (kept == 0 || marks->stops.items[kept - 1] != marks->stops.items[i])
            marks->stops.items[kept++] = marks->stops.items[i];
    marks->stops.count = kept;
}

/* Links to the first stop from file number `start` on. After the last file comes the first. */
static void set_stop_link(struct page *page, enum value_id id, size_t start)
{
    const struct tree *tree = &page->site->tree;
    struct change_marks next = { 0 };

    for (size_t i = 0; i < tree->files.count && next.stops.count == 0; i++) {
        const struct tree_node *node = tree->files.items[(start + i) % tree->files.count];

        find_stops(&next, page->site, node);
        if (next.stops.count > 0)
            set_line_link(page, id, node, next.stops.items[0]);
    }
    change_marks_free(&next);
}

void set_first_change_link(struct page *page)
{
    set_stop_link(page, V_start_href, 0);
}

void change_marks_build(struct change_marks *marks, struct page *page)
{
    find_stops(marks, page->site, page->node);
    if (marks->stops.count == 0)
        return;
    set_number(page, V_first_change, marks->stops.items[0]);
    set_number(page, V_change_count, marks->stops.count);
    set_stop_link(page, V_href, page->node->number + 1);
    buffer_set(&marks->onward, buffer_span(&page->values[V_href].text));
}

void change_marks_free(struct change_marks *marks)
{
    free(marks->stops.items);
    buffer_free(&marks->onward);
}

/* The first label of a stop links to the next stop. `*stop` is then used up. */
static void add_mark(struct buffer *out, const struct change_marks *marks, const uint32_t **stop,
                     enum change change, enum metric metric, uint64_t count)
{
    buffer_format(out, "<mark class=%s>", change_code(change));
    if (*stop && *stop + 1 < marks->stops.items + marks->stops.count)
        buffer_format(out, "<a href=#L%u>", (unsigned)(*stop)[1]);
    else if (*stop)
        buffer_format(out, "<a href=\"%.*s\">", SPAN_ARG(buffer_span(&marks->onward)));
    if (metric != METRIC_LINES) {
        add_count_of(out, count, metric);
        buffer_add(out, SPAN(": "));
    }
    buffer_format(out, "%s%s</mark>", change_words(change), *stop ? "</a>" : "");
    *stop = NULL;
}

static size_t first_record_from(const struct file_changes *file, uint32_t line)
{
    size_t low = 0, high = file->records.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (file->records.items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_change_cell(struct buffer *out, const void *data, uint32_t line,
                            const struct annotation *a)
{
    const struct change_marks *marks = data;
    const struct file_changes *file = marks->file;
    enum change of_line = news_of_line(marks, line);
    size_t record = first_record_from(file, line);
    const uint32_t *stop = NULL;

    (void)a;
    if (marks->stops.count > 0)
        stop = bsearch(&line, marks->stops.items, marks->stops.count, sizeof line, compare_numbers);
    if (of_line != CHANGE_KINDS)
        add_mark(out, marks, &stop, of_line, METRIC_LINES, 1);
    while (record < file->records.count && file->records.items[record].line == line) {
        enum metric metric = file->records.items[record].metric;
        uint64_t counts[CHANGE_KINDS] = { 0 };

        for (; record < file->records.count && file->records.items[record].line == line &&
               file->records.items[record].metric == metric;
             record++)
            counts[file->records.items[record].change]++;
        for (enum change change = 0; change < CHANGE_KINDS; change++)
            if (counts[change] > 0 && (change != of_line || metric == METRIC_FUNCTIONS))
                add_mark(out, marks, &stop, change, metric, counts[change]);
    }
}

struct line_column changes_column(const struct change_marks *marks)
{
    return (struct line_column){ add_change_cell, marks };
}
