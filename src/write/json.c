/* json.c - the summary for programs. Each file has a line of its own. */
#include "covfold/base/json_text.h"
#include "covfold/write/outputs.h"
#include "file_order.h"
#include "shortfalls.h"

enum { MEMBER_INDENT = 1, FILE_INDENT = 2 };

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

static void add_range(struct buffer *out, struct line_range range)
{
    json_put_start(out, NULL, '[');
    json_put_number(out, NULL, range.first);
    json_put_number(out, NULL, range.last);
    buffer_add_char(out, ']');
}

static void add_missed(struct buffer *out, const struct file *file)
{
    struct line_range range;

    json_put_start(out, "missed", '[');
    for (size_t cursor = 0; section_next_missed(file->all, &cursor, &range);)
        add_range(out, range);
    buffer_add_char(out, ']');
}

static void add_shortfall(void *context, const struct file *file, uint32_t line,
                          const struct sentence *sentence)
{
    struct buffer *out = context, text = { 0 };

    (void)file;
    sentence_append(&text, sentence);
    json_put_start(out, NULL, '{');
    json_put_number(out, "line", line);
    json_put_text(out, "text", buffer_span(&text));
    buffer_add_char(out, '}');
    buffer_free(&text);
}

/* `patch` may be NULL. */
static void add_partial(struct buffer *out, const struct output_subject *subject,
                        const struct file *file, const struct file_changes *patch)
{
    size_t start = out->size;

    json_put_start(out, "partial", '[');
    size_t empty = out->size;

    file_each_shortfall(subject, file, patch, add_shortfall, out);
    buffer_add_char(out, ']');
    out->size = out->size > empty + 1 ? out->size : start;
}

static void add_ranges(struct buffer *out, const char *key, const struct file_changes *file,
                       enum change change)
{
    struct line_range range;

    json_put_start(out, key, '[');
    for (size_t cursor = 0; next_changed_range(file, change, &cursor, &range);)
        add_range(out, range);
    buffer_add_char(out, ']');
}

static void add_unmeasured(struct buffer *out, const struct changes *changes)
{
    const struct unmeasured *files = changes->unmeasured.items;
    size_t count = changes->unmeasured.count, whole = 0;

    for (size_t i = 0; i < count; i++) {
        if (files[i].is_whole && whole++ == 0)
            json_put_start(out, "unmeasured", '[');
        if (files[i].is_whole)
            json_put_text(out, NULL, span_of(files[i].identity->from_top));
    }
    buffer_repeat(out, ']', whole > 0);
    json_put_start(out, "unmeasured_lines", '[');
    for (size_t i = 0; i < count; i++) {
        start_file(out, files[i].identity->from_top);
        json_put_start(out, "lines", '[');
        for (size_t k = 0; k < files[i].lines.ranges.count; k++)
            add_range(out, files[i].lines.ranges.items[k]);
        buffer_add_string(out, "]}");
    }
    buffer_add_char(out, ']');
}

static void add_patch(struct buffer *out, const struct output_subject *subject)
{
    const struct changes *changes = subject->changes;
    const struct doubts *doubts = subject->doubts;

    start_member(out, "patch", '{');
    json_put_hits(out, changes->counts.patch);
    json_put_number(out, "diff_files", changes->diff_files);
    json_put_number(out, "diff_files_found", changes->diff_files_found);
    if (changes->unmeasured.count > 0)
        add_unmeasured(out, changes);
    if (changes->is_patch_in_doubt) {
        json_put_start(out, "doubts", '[');
        for (size_t i = 0; i < doubts->count; i++)
            if (doubts->items[i].figures & DOUBTED_PATCH)
                json_put_text(out, NULL, span_of(doubts->items[i].text));
        buffer_add_char(out, ']');
    }
    json_put_start(out, "files", '[');
    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        if (file->counts.patch.found == 0)
            continue;
        start_file(out, file->path);
        json_put_hits(out, file->counts.patch);
        add_ranges(out, "missed", file, CHANGE_NEW_MISSED);
        if (file->file)
            add_partial(out, subject, file->file, file);
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "]}");
}

/* Categories that are empty are left out. */
static void add_categories(struct buffer *out, const struct change_counts *counts)
{
    json_put_start(out, "baseline", '{');
    json_put_totals(out, &counts->baseline);
    buffer_add_char(out, '}');
    for (enum metric metric = 0; metric < LCOV_METRICS; metric++) {
        json_put_start(out, metric_name(metric), '{');
        for (enum change change = 0; change < CHANGE_KINDS; change++)
            if (counts->of[metric][change] > 0)
                json_put_number(out, change_key(change), counts->of[metric][change]);
        buffer_add_char(out, '}');
    }
}

/* The line of each, for each kind that has any. */
static void add_lost_records(struct buffer *out, const struct file_changes *file)
{
    for (enum metric metric = METRIC_FUNCTIONS; metric < LCOV_METRICS; metric++) {
        if (file->counts.of[metric][CHANGE_LOST] == 0)
            continue;
        char *key = xformat("lost_%s", metric_name(metric));

        json_put_start(out, key, '[');
        for (size_t i = 0; i < file->records.count; i++)
            if (file->records.items[i].metric == metric &&
                file->records.items[i].change == CHANGE_LOST)
                json_put_number(out, NULL, file->records.items[i].line);
        buffer_add_char(out, ']');
        free(key);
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
        add_lost_records(out, file);
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "]}");
}

static void add_grouping(struct buffer *out, enum grouping_kind kind,
                         const struct grouping *grouping)
{
    start_member(out, grouping_name(kind), '[');
    for (size_t i = 0; i < grouping->groups.count; i++) {
        const struct group *group = grouping->groups.items[i];

        json_put_break(out, FILE_INDENT);
        json_put_start(out, NULL, '{');
        json_put_text(out, "name", name_span(&group->name));
        json_put_number(out, "files", group->shares.count);
        json_put_totals(out, &group->totals);
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

static void add_previous_build(struct buffer *out, const struct build *build)
{
    start_member(out, "previous_build", '{');
    json_put_number(out, "time", (uint64_t)build->time);
    json_put_text(out, "commit", span_of(build->commit));
    json_put_text(out, "label", span_of(build->label));
    json_put_totals(out, &build->totals);
    buffer_add_char(out, '}');
}

static void add_doubts(struct buffer *out, const struct doubts *doubts)
{
    start_member(out, "doubts", '[');
    for (size_t i = 0; i < doubts->count; i++) {
        json_put_break(out, FILE_INDENT);
        json_put_start(out, NULL, '{');
        json_put_text(out, "class", span_of(fault_name(doubts->items[i].fault)));
        json_put_text(out, "text", span_of(doubts->items[i].text));
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

static void add_gates(struct buffer *out, const struct verdicts *verdicts)
{
    start_member(out, "gates", '[');
    for (size_t i = 0; i < verdicts->count; i++) {
        json_put_break(out, FILE_INDENT);
        json_put_start(out, NULL, '{');
        json_put_word(out, "passed", verdicts->items[i].passed ? "true" : "false");
        json_put_text(out, "demand", span_of(verdicts->items[i].demand));
        json_put_text(out, "finding", span_of(verdicts->items[i].finding));
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, ']');
}

static void render(struct buffer *out, const struct output_subject *subject)
{
    const struct coverage *coverage = subject->coverage;
    const struct changes *changes = subject->changes;
    const struct file **files = files_in_order(subject);

    json_put_start(out, NULL, '{');
    json_put_number(out, "schema", 1);
    start_member(out, "totals", '{');
    json_put_totals(out, &coverage->totals);
    buffer_add_char(out, '}');
    start_member(out, "files", '[');
    for (size_t i = 0; i < coverage->files.count; i++) {
        start_file(out, files[i]->path.text);
        json_put_totals(out, &files[i]->totals);
        if (subject->options.summary->shows_missed) {
            add_missed(out, files[i]);
            add_partial(out, subject, files[i], NULL);
        }
        buffer_add_char(out, '}');
    }
    free(files);
    buffer_add_char(out, ']');
    if (changes && changes->has_diff)
        add_patch(out, subject);
    if (changes && changes->has_baseline)
        add_changes(out, changes);
    for (enum grouping_kind kind = 0; kind < GROUPINGS; kind++)
        if (subject->groupings[kind])
            add_grouping(out, kind, subject->groupings[kind]);
    if (subject->history && subject->history->previous)
        add_previous_build(out, subject->history->previous);
    if (subject->doubts->count > 0)
        add_doubts(out, subject->doubts);
    if (subject->verdicts->count > 0)
        add_gates(out, subject->verdicts);
    buffer_add_string(out, "}\n");
}

const struct output_format json_output = { .render = render };
