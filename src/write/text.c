/* text.c - summaries for the console. */
#include "covfold/write/text.h"

#include <inttypes.h>

#include "covfold/base/text.h"
#include "covfold/write/outputs.h"
#include "file_order.h"
#include "shortfalls.h"
#include "wording.h"

enum {
    MAX_NAME_WIDTH = 100, /* a longer path pushes its own row out, not the whole table */
    RATE_WIDTH = sizeof "100.0%" - 1,
    CATEGORY_WIDTH = 28,
    COUNT_WIDTH = 11,
    FEW_PLACES = 20,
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

/* Rows of "path:line", under a heading that comes with the first. */
struct listing {
    struct buffer *out;
    const char *heading;
    size_t most, count;
};

/* `place` may be NULL. */
static void list_place(struct listing *list, const struct file_identity *file,
                       const struct change_place *place)
{
    if (list->count == 0)
        buffer_format(list->out, "\n%s:\n", list->heading);
    if (list->count++ >= list->most)
        return;
    buffer_add_string(list->out, "  ");
    place_append(list->out, file->from_top, NULL, place);
    buffer_add_char(list->out, '\n');
}

static void end_listing(const struct listing *list)
{
    if (list->count > list->most)
        buffer_format(list->out, "  and %zu more\n", list->count - list->most);
}

/* From the start of a line, as a compiler's messages are, so that editors can follow it. */
static void list_shortfall(void *context, const struct file *file, uint32_t line,
                           const struct sentence *sentence)
{
    struct listing *list = context;
    struct buffer text = { 0 };

    if (list->count++ == 0)
        buffer_format(list->out, "\n%s:\n", list->heading);
    buffer_format(&text, "%s:%" PRIu32 ": ", file->identity->from_top, line);
    sentence_append(&text, sentence);
    add_name(list->out, buffer_string(&text));
    buffer_add_char(list->out, '\n');
    buffer_free(&text);
}

static void list_gist(struct listing list, const struct changes *changes, enum change gist)
{
    for (size_t i = 0; i < changes->files.count; i++) {
        place_list places = gist_places(&changes->files.items[i], gist);

        for (size_t k = 0; k < places.count; k++)
            list_place(&list, changes->files.items[i].identity, &places.items[k]);
        free(places.items);
    }
    end_listing(&list);
}

static void list_missed(struct listing list, const struct changes *changes)
{
    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        struct change_place place = { 0 };

        for (size_t cursor = 0; next_changed_range(file, CHANGE_NEW_MISSED, &cursor, &place.lines);)
            list_place(&list, file->identity, &place);
    }
    end_listing(&list);
}

static void list_unmeasured(struct listing list, const struct changes *changes)
{
    for (size_t i = 0; i < changes->unmeasured.count; i++) {
        const struct unmeasured *file = &changes->unmeasured.items[i];

        if (file->lines.ranges.count == 0)
            list_place(&list, file->identity, NULL);
        for (size_t k = 0; k < file->lines.ranges.count; k++)
            list_place(&list, file->identity,
                       &(struct change_place){ .lines = file->lines.ranges.items[k] });
    }
    end_listing(&list);
}

static void add_gists(struct buffer *out, const struct coverage *coverage,
                      const struct changes *changes)
{
    const struct totals *baseline = &changes->counts.baseline;
    enum metric metrics[METRICS];
    size_t shown = 0;

    for (enum metric metric = 0; metric < METRICS; metric++)
        if (metric_is_compared(coverage, baseline, metric))
            metrics[shown++] = metric;

    buffer_format(out, "\n%-*s", 2 + CATEGORY_WIDTH, "Since the baseline");
    for (size_t i = 0; i < shown; i++)
        buffer_format(out, "%*s", COUNT_WIDTH, metric_heading(metrics[i]).text);
    buffer_format(out, "\n  %-*s", CATEGORY_WIDTH, "rate, in percentage points");
    for (size_t i = 0; i < shown; i++)
        buffer_format(out, "%*s", COUNT_WIDTH,
                      trend_phrase(baseline->of[metrics[i]], coverage->totals.of[metrics[i]]).text);
    for (size_t k = 0; k < GISTS; k++) {
        buffer_format(out, "\n  %-*s", CATEGORY_WIDTH, gist_words(gists[k]));
        for (size_t i = 0; i < shown; i++)
            if (metrics[i] < LCOV_METRICS)
                buffer_format(out, "%*" PRIu64, COUNT_WIDTH,
                              gist_total(changes, metrics[i], gists[k]));
    }
    buffer_add_char(out, '\n');
}

/* Unless it is `whole`, only the first few of the places that may fail a gate are listed. */
static void add_changes(struct buffer *out, const struct output_subject *subject, bool whole)
{
    const struct changes *changes = subject->changes;
    size_t most = whole ? SIZE_MAX : FEW_PLACES;
    struct ratio patch = changes->counts.patch;

    if (changes->has_baseline) {
        add_gists(out, subject->coverage, changes);
        if (whole && patch_lacks_new_misses(changes))
            list_gist((struct listing){ out, "New and missed", .most = most }, changes,
                      CHANGE_NEW_MISSED);
        list_gist((struct listing){ out, "Lost", .most = most }, changes, CHANGE_LOST);
        if (whole)
            list_gist((struct listing){ out, "Gained", .most = most }, changes, CHANGE_GAINED);
    }
    if (!changes->has_diff)
        return;
    if (patch.found == 0)
        buffer_format(out, "\nPatch coverage: none, as %s\n", changes_why_no_patch(changes));
    else
        buffer_format(out, "\nPatch coverage: %s (%s changed lines)\n", rate_phrase(patch).text,
                      fraction_phrase(patch).text);
    if (whole)
        list_missed((struct listing){ out, "Changed lines that are not covered", .most = most },
                    changes);
    if (whole)
        patch_each_shortfall(subject, list_shortfall,
                             &(struct listing){ out, .heading = PARTIAL_HEADING });
    list_unmeasured((struct listing){ out, UNMEASURED_HEADING, .most = most }, changes);
}

static void add_findings(struct buffer *out, const struct output_subject *subject, bool places)
{
    add_trend(out, subject);
    add_groupings(out, subject);
    if (subject->changes)
        add_changes(out, subject, places);
}

void text_totals(struct buffer *out, const struct output_subject *subject)
{
    add_totals(out, subject->coverage);
    add_findings(out, subject, false);
}

static void render_file_table(struct buffer *out, const struct output_subject *subject)
{
    struct listing partial = { out, .heading = "Partly covered lines" };

    add_file_table(out, subject);
    for (size_t i = 0; subject->options.summary->shows_missed && i < subject->coverage->files.count;
         i++)
        file_each_shortfall(subject, subject->coverage->files.items[i], NULL, list_shortfall,
                            &partial);
    add_findings(out, subject, true);
}

const struct output_format file_table_output = { .is_for_logs = true, .render = render_file_table };
