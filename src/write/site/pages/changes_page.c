#include "changes_page.h"

#include "../listing/change_marks.h"
#include "../markup/notices.h"
#include "../markup/pieces.h"
#include "indexes.h"

enum { COMPARED = DOUBTED_RATES | DOUBTED_CHANGES };

struct changed_file {
    const struct file_changes *changes;
    const struct tree_node *node; /* NULL if only the baseline has it */
    const struct report *report;
};

struct report {
    const struct changes *changes;
    VEC(struct changed_file) files;
    enum change categories[CHANGE_KINDS]; /* the rows of the summary */
    enum change columns[CHANGE_KINDS];    /* of the table of files */
    size_t category_count, column_count;
    bool by_gist; /* the table of files; genhtml's has every category */
};

static bool is_news(const struct changes *changes, enum change change)
{
    return change_is_news(change, changes->has_baseline);
}

/* What the table of files tells of a category as; CHANGE_KINDS if it does not. */
static enum change shown_as(const struct changed_file *file, enum metric metric, enum change change)
{
    if (!is_news(file->report->changes, change))
        return CHANGE_KINDS;
    return file->report->by_gist ? gist_of(file->changes, metric, change) : change;
}

static uint64_t count_shown(const struct changed_file *file, enum metric metric, enum change shown)
{
    uint64_t count = 0;

    for (enum change change = 0; change < CHANGE_KINDS; change++)
        if (shown_as(file, metric, change) == shown)
            count += file->changes->counts.of[metric][change];
    return count;
}

static bool is_setback(const struct changes *changes, enum change change)
{
    return change <= CHANGE_INCLUDED_MISSED && is_news(changes, change);
}

static bool has_news(const struct changes *changes, const struct change_counts *counts)
{
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        if (change_occurs(counts, change) && is_news(changes, change))
            return true;
    return false;
}

static uint64_t count_setbacks(const struct changed_file *file, enum metric metric)
{
    uint64_t count = 0;

    for (enum change change = 0; change < CHANGE_KINDS; change++)
        if (is_setback(file->report->changes, change))
            count += file->changes->counts.of[metric][change];
    return count;
}

static int compare_files(const void *left, const void *right)
{
    const struct changed_file *a = left;
    const struct changed_file *b = right;
    int order = 0;

    for (enum metric metric = 0; order == 0 && metric < LCOV_METRICS; metric++)
        order = COMPARE(count_setbacks(b, metric), count_setbacks(a, metric));
    return order ? order : file_changes_compare(a->changes, b->changes);
}

static void collect_files(struct report *report, const struct tree *tree)
{
    const struct changes *changes = report->changes;

    for (size_t i = 0; i < tree->files.count; i++) {
        const struct tree_node *node = tree->files.items[i];
        const struct file_changes *file = changes_of_file(changes, node->file);

        if (has_news(changes, &file->counts))
            VEC_PUSH(report->files, (struct changed_file){ file, node, report });
    }
    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];

        if (!file->file && has_news(changes, &file->counts))
            VEC_PUSH(report->files, (struct changed_file){ file, NULL, report });
    }
    VEC_SORT(report->files, compare_files);
}

static void choose_categories(struct report *report, bool keep_zeros)
{
    const struct change_counts *counts = &report->changes->counts;

    for (enum change change = 0; change < CHANGE_KINDS; change++) {
        bool news = is_news(report->changes, change);
        bool occurs = keep_zeros || change_occurs(counts, change);
        bool has_lines = keep_zeros && !report->by_gist;

        for (size_t i = 0; i < report->files.count; i++)
            has_lines |= count_shown(&report->files.items[i], METRIC_LINES, change) > 0;
        if (occurs && (news || report->changes->has_baseline))
            report->categories[report->category_count++] = change;
        if (news && has_lines)
            report->columns[report->column_count++] = change;
    }
}

static void set_category(struct page *page, enum change change)
{
    set_text(page, V_kind, span_of(change_code(change)));
    set_text(page, V_label, span_of(change_words(change)));
}

static void set_shown(struct page *page, const struct report *report, enum change shown)
{
    set_category(page, shown);
    if (report->by_gist)
        set_text(page, V_label, span_of(gist_words(shown)));
}

static void fill_category_cell(struct page *page, const void *items, size_t index)
{
    const struct change_counts *counts = &page->site->subject->changes->counts;

    set_nonzero(page, V_count, counts->of[page->site->metrics[index]][*(const enum change *)items]);
}

static void fill_category(struct page *page, const void *items, size_t index)
{
    const struct report *report = items;
    enum change change = report->categories[index];

    set_category(page, change);
    set_list(page, V_cells, &report->categories[index], page->site->metric_count,
             fill_category_cell);
}

static void fill_column(struct page *page, const void *items, size_t index)
{
    const struct report *report = items;

    set_shown(page, report, report->columns[index]);
}

static void fill_file_cell(struct page *page, const void *items, size_t index)
{
    const struct changed_file *file = items;
    enum change change = file->report->columns[index];

    set_shown(page, file->report, change);
    set_nonzero(page, V_count, count_shown(file, METRIC_LINES, change));
}

/* Appends the runs of lines that are shown as one of those from `first` to `last`. */
static void add_line_links(struct page *page, struct buffer *out, const struct changed_file *file,
                           enum change first, enum change last)
{
    const struct line_change *lines = file->changes->lines.items;
    size_t count = file->changes->lines.count;

    for (size_t start = 0, end = 0; start < count; start = ++end) {
        while (end < count && shown_as(file, METRIC_LINES, lines[end].change) >= first &&
               shown_as(file, METRIC_LINES, lines[end].change) <= last)
            end++;
        if (end > start)
            add_range_link(page, out, file->node,
                           (struct line_range){ lines[start].number, lines[end - 1].number });
    }
}

static void add_record_links(struct page *page, struct buffer *out, const struct changed_file *file,
                             enum metric metric, enum change change)
{
    uint64_t last = UINT64_MAX;

    for (size_t i = 0; i < file->changes->records.count; i++) {
        struct record_change record = file->changes->records.items[i];

        if (record.metric == metric && shown_as(file, metric, record.change) == change &&
            record.line != last) {
            add_range_link(page, out, file->node, (struct line_range){ record.line, record.line });
            last = record.line;
        }
    }
}

/* A file has a list for each kind of news and each metric. They are numbered in that order. */
static bool has_list(const struct changed_file *file, size_t list)
{
    return count_shown(file, (enum metric)(list % LCOV_METRICS),
                       (enum change)(list / LCOV_METRICS)) > 0;
}

static size_t count_lists(const struct changed_file *file)
{
    size_t count = 0;

    for (size_t list = 0; list < (size_t)CHANGE_KINDS * LCOV_METRICS; list++)
        count += has_list(file, list);
    return count;
}

static void fill_list(struct page *page, const void *items, size_t index)
{
    const struct changed_file *file = items;
    struct buffer *places = set_html(page, V_places);
    size_t list = 0;

    while (!has_list(file, list) || index-- > 0)
        list++;
    enum change change = (enum change)(list / LCOV_METRICS);
    enum metric metric = (enum metric)(list % LCOV_METRICS);

    set_shown(page, file->report, change);
    add_count_of(set_html(page, V_text), count_shown(file, metric, change), metric);
    if (file->node && metric == METRIC_LINES)
        add_line_links(page, places, file, change, change);
    else if (file->node)
        add_record_links(page, places, file, metric, change);
}

static void fill_file(struct page *page, const void *items, size_t index)
{
    const struct changed_file *file = (const struct changed_file *)items + index;
    struct buffer *ranges = set_html(page, V_ranges);

    /* For templates that give one list of all that is now missed. */
    if (file->node && page_shows(page, TEMPLATE_CHANGES, V_ranges))
        add_line_links(page, ranges, file, CHANGE_NEW_MISSED,
                       file->report->changes->has_baseline ? CHANGE_INCLUDED_MISSED : CHANGE_LOST);
    set_list(page, V_change_lists, file, count_lists(file), fill_list);
    set_path(page, file->node ? file->node->path : span_of(file->changes->path));
    if (file->node)
        set_file_link(page, V_href, file->node, 0);
    else
        set_html(page, V_href);
    set_flag(page, V_in_doubt, (file->node ? file->node : page->node)->doubted & COMPARED);
    set_list(page, V_cells, file, file->report->column_count, fill_file_cell);
}

static void fill_unmeasured(struct page *page, const void *items, size_t index)
{
    const struct unmeasured *file = (const struct unmeasured *)items + index;
    const struct tree_node *node = tree_find(&page->site->tree, file->identity);
    struct buffer *places = set_html(page, V_places);

    for (size_t i = 0; i < file->lines.ranges.count; i++) {
        if (node) {
            add_range_link(page, places, node, file->lines.ranges.items[i]);
        } else {
            line_range_append(places, file->lines.ranges.items[i]);
            buffer_add_char(places, ' ');
        }
    }
    set_path(page, node ? node->path : span_of(file->identity->from_top));
}

static void fill_patch(struct page *page, const void *items, size_t index)
{
    const struct changes *changes = (const struct changes *)items + index;
    const char *no_rate = changes_why_no_patch(changes);

    set_ratio(page, METRIC_LINES, changes->counts.patch);
    set_text(page, V_text, span_of(no_rate ? no_rate : ""));
    if (changes->unmeasured.count > 0 && ratio_is_high(page, METRIC_LINES, changes->counts.patch))
        set_html(page, V_tone); /* the rate is not of all that has changed */
    set_in_doubt(page, page->node->doubted & DOUBTED_PATCH);
}

/* The difference is that of the rates as they are shown, so that the three figures agree. */
static void fill_comparison(struct page *page, const void *items, size_t index)
{
    enum metric metric = page->site->metrics[index];
    unsigned precision = page->site->options->precision;
    struct ratio before = ((const struct totals *)items)->of[metric];
    struct ratio now = page->node->totals.of[metric];
    struct buffer *difference = set_html(page, V_difference);

    set_ratio(page, metric, now);
    set_in_doubt(page,
                 page->node->doubted & (doubted_with(metric) | DOUBTED_BASELINE | DOUBTED_PAIRING));
    if (before.found > 0 && now.found > 0) {
        struct percent old_rate = ratio_percent(before, precision);
        struct percent new_rate = ratio_percent(now, precision);

        set_text(page, V_before, span_of(old_rate.text));
        buffer_format(difference, "%+.*f", (int)precision,
                      strtod(new_rate.text, NULL) - strtod(old_rate.text, NULL));
    }
}

void changes_page_write(const struct site *site)
{
    const struct site_options *options = site->options;
    const struct changes *changes = site->subject->changes;
    struct report report = { .changes = changes, .by_gist = !options->genhtml_titles };
    struct page *page = page_begin(site, 0, site->tree.top, "Changes");

    collect_files(&report, &site->tree);
    choose_categories(&report, options->show_zero_columns);
    set_flag(page, V_in_changes, true);
    set_first_change_link(page);
    set_notices(page, COMPARED);
    set_flag(page, V_in_doubt, page->node->doubted & DOUBTED_CHANGES);
    set_gates(page);
    if (options->baseline_title)
        set_text(page, V_baseline_title, span_of(options->baseline_title));
    if (options->baseline_date)
        set_text(page, V_baseline_date, span_of(options->baseline_date));
    set_list(page, V_patch, changes, changes->has_diff, fill_patch);
    set_list(page, V_comparisons, &changes->counts.baseline,
             changes->has_baseline ? site->metric_count : 0, fill_comparison);
    set_list(page, V_unmeasured, changes->unmeasured.items, changes->unmeasured.count,
             fill_unmeasured);
    set_number(page, V_unmeasured_count, changes->unmeasured.count);
    set_flag(page, V_detailed, !report.by_gist);
    set_list(page, V_categories, &report, report.category_count, fill_category);
    set_list(page, V_columns, &report, report.column_count, fill_column);
    set_list(page, V_rows, report.files.items, report.files.count, fill_file);
    page_save_in_pieces(page, TEMPLATE_CHANGES, "changes");
    free(report.files.items);
}
