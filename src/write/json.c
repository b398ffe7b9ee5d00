/* json.c - the summary for programs. Each file has a line of its own. */
#include "covfold/write/outputs.h"
#include "json_text.h"

enum { MEMBER_INDENT = 1, FILE_INDENT = 2 };

static void add_totals(struct buffer *out, const struct totals *totals)
{
    for (enum metric metric = 0; metric < METRICS; metric++)
        if (metric != METRIC_CONDITIONS || totals->of[metric].found > 0)
            json_put_ratio(out, metric_name(metric), totals->of[metric]);
}

static void start_member(struct buffer *out, const char *key, char bracket)
{
    json_put_break(out, MEMBER_INDENT);
    json_put_start(out, key, bracket);
}

static void start_file(struct buffer *out, const char *path)
{
    json_put_break(out, FILE_INDENT);
    json_put_start(out, NULL, '{');
    json_put_text(out, "path", span_of(path));
}

static void add_ranges(struct buffer *out, const char *key, const struct file_changes *file,
                       enum change change)
{
    struct line_range range;

    json_put_start(out, key, '[');
    for (size_t cursor = 0; next_changed_range(file, change, &cursor, &range);) {
        json_put_start(out, NULL, '[');
        json_put_number(out, NULL, range.first);
        json_put_number(out, NULL, range.last);
        buffer_add_char(out, ']');
    }
    buffer_add_char(out, ']');
}

/* An empty list is left out. */
static void add_texts(struct buffer *out, const char *key, const struct strings *texts)
{
    if (texts->count == 0)
        return;
    json_put_start(out, key, '[');
    for (size_t i = 0; i < texts->count; i++)
        json_put_text(out, NULL, span_of(texts->items[i]));
    buffer_add_char(out, ']');
}

static void add_patch(struct buffer *out, const struct changes *changes)
{
    start_member(out, "patch", '{');
    json_put_hits(out, changes->counts.patch);
    json_put_number(out, "diff_files", changes->diff_files);
    json_put_number(out, "diff_files_found", changes->diff_files_found);
    add_texts(out, "unmeasured", &changes->unmeasured);
    add_texts(out, "doubts", &changes->doubts);
    json_put_start(out, "files", '[');
    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        if (file->counts.patch.found == 0)
            continue;
        start_file(out, file->path);
        json_put_hits(out, file->counts.patch);
        add_ranges(out, "missed", file, CHANGE_NEW_MISSED);
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "]}");
}

/* Categories that are empty are left out. */
static void add_categories(struct buffer *out, const struct change_counts *counts)
{
    json_put_start(out, "baseline", '{');
    add_totals(out, &counts->baseline);
    buffer_add_char(out, '}');
    for (enum metric metric = 0; metric < METRICS; metric++) {
        json_put_start(out, metric_name(metric), '{');
        for (enum change change = 0; change < CHANGE_KINDS; change++)
            if (counts->of[metric][change] > 0)
                json_put_number(out, change_key(change), counts->of[metric][change]);
        buffer_add_char(out, '}');
    }
}

static void add_changes(struct buffer *out, const struct changes *changes)
{
    start_member(out, "changes", '{');
    add_categories(out, &changes->counts);
    json_put_start(out, "files", '[');
    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        if (!file_has_changes(file))
            continue;
        start_file(out, file->path);
        add_categories(out, &file->counts);
        add_ranges(out, "gained", file, CHANGE_GAINED);
        add_ranges(out, "lost", file, CHANGE_LOST);
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "]}");
}

static void render(struct buffer *out, const struct output_subject *subject)
{
    const struct coverage *coverage = subject->coverage;
    const struct changes *changes = subject->changes;

    json_put_start(out, NULL, '{');
    json_put_number(out, "schema", 1);
    start_member(out, "totals", '{');
    add_totals(out, &coverage->totals);
    buffer_add_char(out, '}');
    start_member(out, "files", '[');
    for (size_t i = 0; i < coverage->files.count; i++) {
        start_file(out, coverage->files.items[i]->path.text);
        add_totals(out, &coverage->files.items[i]->totals);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
    if (changes && changes->has_diff)
        add_patch(out, changes);
    if (changes && changes->has_baseline)
        add_changes(out, changes);
    buffer_add_string(out, "}\n");
}

const struct output_format json_output = { .render = render };
