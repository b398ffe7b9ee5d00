/* text.c - summaries for the console. */
#include "covfold/write/text.h"

#include <inttypes.h>

#include "covfold/base/text.h"
#include "covfold/write/outputs.h"
#include "file_order.h"
#include "wording.h"

enum {
    MAX_NAME_WIDTH = 100, /* a longer path pushes its own row out, not the whole table */
    RATE_WIDTH = sizeof "100.0%" - 1,
    CATEGORY_WIDTH = 36,
    COUNT_WIDTH = 11,
    FEW_FILES = 20,
};

struct columns {
    size_t name;
    int fraction[METRICS]; /* 0 for a kind that is left out */
};

/* Returns how many characters the name took. */
static size_t add_name(struct buffer *out, const char *name)
{
    size_t start = out->size;

    text_append(out, span_of(name), NULL);
    return text_length(span_after(buffer_span(out), start));
}

static void add_padded_name(struct buffer *out, const char *name, size_t width)
{
    size_t used = add_name(out, name);

    buffer_repeat(out, ' ', width - MIN(used, width));
}

/* A table has a row for each file, or for each group. */
struct row {
    const char *name;
    const struct totals *totals;
    const struct file *missed_of; /* whose missed lines follow; may be NULL */
};

typedef VEC(struct row) row_list;

static struct columns measure_columns(const struct coverage *coverage, const row_list *rows,
                                      const char *heading)
{
    struct columns columns = { .name = strlen(heading) };
    struct buffer scratch = { 0 };

    for (size_t i = 0; i < rows->count; i++) {
        size_t width = add_name(&scratch, rows->items[i].name);
        columns.name = MAX(columns.name, MIN(width, MAX_NAME_WIDTH));
        scratch.size = 0;
    }
    for (enum metric metric = 0; metric < METRICS; metric++)
        if (metric_is_shown(coverage, metric))
            columns.fraction[metric] =
                (int)strlen(fraction_phrase(coverage->totals.of[metric]).text);
    buffer_free(&scratch);
    return columns;
}

static void add_row(struct buffer *out, const struct columns *columns, const struct row *row)
{
    const char *joint = "   ";
    struct line_range range;

    add_padded_name(out, row->name, columns->name);
    for (enum metric metric = 0; metric < METRICS; metric++)
        if (columns->fraction[metric] > 0)
            buffer_format(out, "   %*s %*s", RATE_WIDTH, rate_phrase(row->totals->of[metric]).text,
                          columns->fraction[metric], fraction_phrase(row->totals->of[metric]).text);
    for (size_t cursor = 0;
         row->missed_of && section_next_missed(row->missed_of->all, &cursor, &range);
         joint = ", ") {
        buffer_add_string(out, joint);
        line_range_append(out, range);
    }
    buffer_add_char(out, '\n');
}

static void add_rule(struct buffer *out, size_t width)
{
    buffer_repeat(out, '-', width);
    buffer_add_char(out, '\n');
}

/* With `has_total`, the last row is set apart. Frees the rows. */
static void add_table(struct buffer *out, const struct coverage *coverage, const char *heading,
                      row_list rows, bool has_total)
{
    struct columns columns = measure_columns(coverage, &rows, heading);
    size_t start = out->size;

    add_padded_name(out, heading, columns.name);
    for (enum metric metric = 0; metric < METRICS; metric++)
        if (columns.fraction[metric] > 0)
            buffer_format(out, "   %*s", RATE_WIDTH + 1 + columns.fraction[metric],
                          metric_heading(metric).text);
    if (rows.count > 0 && rows.items[0].missed_of)
        buffer_add_string(out, "   Missed lines");
    size_t width = out->size - start;
    buffer_add_char(out, '\n');

    add_rule(out, width);
    for (size_t i = 0; i < rows.count; i++) {
        if (has_total && i + 1 == rows.count)
            add_rule(out, width);
        add_row(out, &columns, &rows.items[i]);
    }
    free(rows.items);
}

static void add_file_table(struct buffer *out, const struct output_subject *subject)
{
    const struct coverage *coverage = subject->coverage;
    const struct file **files = files_in_order(subject);
    size_t count = coverage->files.count;
    char *total = xformat("Total (%zu file%s)", count, count == 1 ? "" : "s");
    row_list rows = { 0 };

    for (size_t i = 0; i < count; i++)
        VEC_PUSH(rows, (struct row){ files[i]->identity->from_top, &files[i]->totals,
                                     subject->options.summary->shows_missed ? files[i] : NULL });
    VEC_PUSH(rows, (struct row){ total, &coverage->totals, NULL });
    add_table(out, coverage, "File", rows, true);
    free(total);
    free(files);
}

static void add_groupings(struct buffer *out, const struct output_subject *subject)
{
    for (enum grouping_kind kind = 0; kind < GROUPINGS; kind++) {
        const struct grouping *grouping = subject->groupings[kind];
        row_list rows = { 0 };

        if (!grouping)
            continue;
        for (size_t i = 0; i < grouping->groups.count; i++)
            VEC_PUSH(rows, (struct row){ grouping->groups.items[i]->name.text,
                                         &grouping->groups.items[i]->totals, NULL });
        buffer_add_char(out, '\n');
        add_table(out, subject->coverage, grouping_heading(kind), rows, false);
    }
}

static void add_trend(struct buffer *out, const struct output_subject *subject)
{
    const struct build *previous = subject->history ? subject->history->previous : NULL;
    struct buffer name = { 0 };
    const char *joint = ":";

    if (!previous)
        return;
    build_add_name(&name, previous);
    buffer_add_string(out, "\nSince build ");
    add_name(out, buffer_string(&name));
    buffer_add_string(out, ", in percentage points");
    for (enum metric metric = 0; metric < METRICS; metric++, joint = ",")
        if (metric_is_compared(subject->coverage, &previous->totals, metric))
            buffer_format(
                out, "%s %s %s", joint, metric_name(metric),
                trend_phrase(previous->totals.of[metric], subject->coverage->totals.of[metric])
                    .text);
    buffer_add_char(out, '\n');
    buffer_free(&name);
}

static void add_totals(struct buffer *out, const struct coverage *coverage)
{
    buffer_format(out, "%-11s %*zu\n", "files", RATE_WIDTH, coverage->files.count);
    for (enum metric metric = 0; metric < METRICS; metric++) {
        struct ratio ratio = coverage->totals.of[metric];
        if (metric_is_shown(coverage, metric))
            buffer_format(out, "%-11s %*s  %s\n", metric_name(metric), RATE_WIDTH,
                          rate_phrase(ratio).text, fraction_phrase(ratio).text);
    }
}

/* One "path:line" a row, which terminals and editors can follow. */
static void add_places(struct buffer *out, const struct changes *changes, enum change change,
                       const char *heading)
{
    if (changes->counts.of[METRIC_LINES][change] == 0)
        return;
    buffer_format(out, "\n%s:\n", heading);
    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        struct line_range range;

        for (size_t cursor = 0; next_changed_range(file, change, &cursor, &range);) {
            buffer_add_string(out, "  ");
            add_name(out, file->identity->from_top);
            buffer_add_char(out, ':');
            line_range_append(out, range);
            buffer_add_char(out, '\n');
        }
    }
}

static void add_unmeasured(struct buffer *out, const identity_list *files, size_t most)
{
    if (files->count > 0)
        buffer_add_string(out, "\nChanged sources that no input measures:\n");
    for (size_t i = 0; i < MIN(files->count, most); i++) {
        buffer_add_string(out, "  ");
        add_name(out, files->items[i]->from_top);
        buffer_add_char(out, '\n');
    }
    if (files->count > most)
        buffer_format(out, "  and %zu more\n", files->count - most);
}

static void add_categories(struct buffer *out, const struct coverage *coverage,
                           const struct change_counts *counts)
{
    enum metric metrics[METRICS];
    size_t shown = 0;

    for (enum metric metric = 0; metric < METRICS; metric++)
        if (metric_is_compared(coverage, &counts->baseline, metric))
            metrics[shown++] = metric;

    buffer_format(out, "\n%-*s", 2 + CATEGORY_WIDTH, "Since the baseline");
    for (size_t i = 0; i < shown; i++)
        buffer_format(out, "%*s", COUNT_WIDTH, metric_heading(metrics[i]).text);
    buffer_format(out, "\n  %-*s", CATEGORY_WIDTH, "rate, in percentage points");
    for (size_t i = 0; i < shown; i++)
        buffer_format(
            out, "%*s", COUNT_WIDTH,
            trend_phrase(counts->baseline.of[metrics[i]], coverage->totals.of[metrics[i]]).text);
    buffer_add_char(out, '\n');

    for (enum change change = 0; change < CHANGE_KINDS; change++) {
        if (!change_occurs(counts, change))
            continue;
        buffer_format(out, "  %-*s", CATEGORY_WIDTH, change_words(change));
        for (size_t i = 0; i < shown; i++)
            buffer_format(out, "%*" PRIu64, COUNT_WIDTH, counts->of[metrics[i]][change]);
        buffer_add_char(out, '\n');
    }
}

/* Such as "  a.c: 2 no longer covered; 1 new, covered". */
static void add_changed_files(struct buffer *out, const struct changes *changes)
{
    const char *heading = "\nLines by file:\n";

    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        bool named = false;

        for (enum change change = 0; change < CHANGE_KINDS; change++) {
            uint64_t count = file->counts.of[METRIC_LINES][change];
            if (count == 0 || change_is_still(change))
                continue;
            if (!named) {
                buffer_format(out, "%s  ", heading);
                add_name(out, file->identity->from_top);
            }
            buffer_format(out, "%s %" PRIu64 " %s", named ? ";" : ":", count, change_words(change));
            named = true;
            heading = "";
        }
        if (named)
            buffer_add_char(out, '\n');
    }
}

static void add_changes(struct buffer *out, const struct coverage *coverage,
                        const struct changes *changes, bool places)
{
    if (changes->has_baseline) {
        add_categories(out, coverage, &changes->counts);
        if (places) {
            add_changed_files(out, changes);
            add_places(out, changes, CHANGE_GAINED, "Newly covered");
            add_places(out, changes, CHANGE_LOST, "No longer covered");
        }
    }
    if (changes->has_diff) {
        struct ratio patch = changes->counts.patch;

        if (patch.found == 0)
            buffer_format(out, "\nPatch coverage: none, as %s\n", changes_why_no_patch(changes));
        else
            buffer_format(out, "\nPatch coverage: %s (%s changed lines)\n", rate_phrase(patch).text,
                          fraction_phrase(patch).text);
        if (places)
            add_places(out, changes, CHANGE_NEW_MISSED, "Changed lines that are not covered");
        add_unmeasured(out, &changes->unmeasured, places ? SIZE_MAX : FEW_FILES);
    }
}

static void add_findings(struct buffer *out, const struct output_subject *subject, bool places)
{
    add_trend(out, subject);
    add_groupings(out, subject);
    if (subject->changes)
        add_changes(out, subject->coverage, subject->changes, places);
}

void text_totals(struct buffer *out, const struct output_subject *subject)
{
    add_totals(out, subject->coverage);
    add_findings(out, subject, false);
}

static void render_file_table(struct buffer *out, const struct output_subject *subject)
{
    add_file_table(out, subject);
    add_findings(out, subject, true);
}

const struct output_format file_table_output = { .is_for_logs = true, .render = render_file_table };
