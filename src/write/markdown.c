/* markdown.c - a summary for a pull request or a CI job's page. */
#include <inttypes.h>

#include "covfold/base/text.h"
#include "covfold/write/outputs.h"
#include "shortfalls.h"
#include "wording.h"

/* Together these bound the size. */
enum { MAX_WORST_FILES = 10, MAX_LISTED_FILES = 25, MAX_RANGES_A_FILE = 12, MAX_PATH_BYTES = 160 };
enum { MAX_GATES = 25, MAX_SENTENCE_BYTES = 400 };

static size_t longest_run_of_backticks(struct span text)
{
    size_t longest = 0, run = 0;

    for (size_t i = 0; i < text.size; i++) {
        run = text.data[i] == '`' ? run + 1 : 0;
        longest = MAX(longest, run);
    }
    return longest;
}

/* Appends text as code, in which nothing is markup, a link or a mention. A table can hold it. */
static void add_code(struct buffer *out, const char *before, struct span text, const char *after)
{
    static const struct escapes in_cell = { .ascii['|'] = "\\|" };
    size_t fence = longest_run_of_backticks(text) + 1;
    const char *padding = fence > 1 ? " " : "";

    buffer_repeat(out, '`', fence);
    buffer_format(out, "%s%s", padding, before);
    text_append(out, text, &in_cell);
    buffer_format(out, "%s%s", after, padding);
    buffer_repeat(out, '`', fence);
}

static void start_row(struct buffer *out, const char *path)
{
    struct span shown = span_of(path);
    size_t cut = shown.size - MIN(shown.size, MAX_PATH_BYTES);

    buffer_add_string(out, "| ");
    add_code(out, cut > 0 ? "..." : "", span_after(shown, cut), "");
}

/* Appends a sentence that may hold paths or patterns: each word that is not plain is code. */
static void add_sentence(struct buffer *out, const char *sentence)
{
    size_t end = out->size + MAX_SENTENCE_BYTES;
    struct span rest = span_of(sentence), word;

    while (out->size < end && span_take_field(&rest, ' ', &word)) {
        size_t stop = word.size > 0 && strchr(".,;:", word.data[word.size - 1]);
        struct span shown = { word.data, MIN(word.size - stop, MAX_PATH_BYTES) };
        size_t letters =
            strspn(word.data, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'()");

        if (MAX(letters, strspn(word.data, "0123456789.%/()")) >= word.size - stop)
            buffer_add(out, shown);
        else
            add_code(out, "", shown, shown.size < word.size - stop ? "..." : "");
        buffer_add(out, span_after(word, word.size - stop));
        buffer_add_string(out, rest.size > 0 ? " " : "");
    }
    buffer_add_string(out, rest.size > 0 ? "..." : "");
}

static void add_notices(struct buffer *out, const struct output_subject *subject)
{
    struct strings notices = list_notices(subject->changes, subject->doubts);

    for (size_t i = 0; i < notices.count; i++) {
        buffer_add_string(out, "> ");
        add_sentence(out, notices.items[i]);
        buffer_add_string(out, "\n\n");
    }
    strings_free(&notices);
}

static void add_gates(struct buffer *out, const struct verdicts *verdicts)
{
    if (verdicts->count > 0)
        buffer_add_string(out, "\n### Gates\n\n| Result | Gate | Finding |\n|:--|:--|:--|\n");
    for (size_t i = 0; i < MIN(verdicts->count, MAX_GATES); i++) {
        const struct verdict *verdict = verdict_by_result(verdicts, i);

        buffer_add_string(out, verdict->passed ? "| passed | " : "| **failed** | ");
        add_sentence(out, verdict->demand);
        buffer_add_string(out, " | ");
        add_sentence(out, verdict->finding);
        buffer_add_string(out, " |\n");
    }
    if (verdicts->count > MAX_GATES)
        buffer_format(out, "| | and %zu more | |\n", verdicts->count - MAX_GATES);
}

static void add_totals(struct buffer *out, const struct coverage *coverage,
                       const struct totals *baseline)
{
    buffer_format(out, "| | Coverage | Covered |%s\n|:--|--:|--:|%s\n", baseline ? " Change |" : "",
                  baseline ? "--:|" : "");
    for (enum metric metric = 0; metric < METRICS; metric++) {
        struct ratio ratio = coverage->totals.of[metric];
        if (!metric_is_shown(coverage, metric))
            continue;
        buffer_format(out, "| %s | %s | %s |", metric_heading(metric).text, rate_phrase(ratio).text,
                      fraction_phrase(ratio).text);
        if (baseline)
            buffer_format(out, " %s |", trend_phrase(baseline->of[metric], ratio).text);
        buffer_add_char(out, '\n');
    }
}

/* A row for each file, under a heading that comes with the first. */
struct place_table {
    struct buffer *out;
    const char *heading;
    size_t rows;
};

/* Frees the places. */
static void add_place_row(struct place_table *table, const struct file_identity *file,
                          place_list places)
{
    struct buffer *out = table->out;

    if (table->rows == 0)
        buffer_format(out, "\n| File | %s |\n|:--|:--|\n", table->heading);
    if (table->rows++ < MAX_LISTED_FILES) {
        start_row(out, file->from_repository);
        buffer_add_string(out, " | ");
        for (size_t i = 0; i < MIN(places.count, MAX_RANGES_A_FILE); i++) {
            buffer_add_string(out, i > 0 ? ", " : "");
            change_place_append(out, places.items[i]);
        }
        buffer_add_string(out, places.count > MAX_RANGES_A_FILE ? ", ... |\n" : " |\n");
    }
    free(places.items);
}

static void end_place_table(const struct place_table *table)
{
    if (table->rows > MAX_LISTED_FILES)
        buffer_format(table->out, "| and %zu more | |\n", table->rows - MAX_LISTED_FILES);
}

static void add_missed(struct buffer *out, const struct changes *changes)
{
    struct place_table table = { out, .heading = "Changed lines that are not covered" };

    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        struct change_place place = { 0 };
        place_list places = { 0 };

        for (size_t cursor = 0; next_changed_range(file, CHANGE_NEW_MISSED, &cursor, &place.lines);)
            VEC_PUSH(places, place);
        if (places.count > 0)
            add_place_row(&table, file->identity, places);
    }
    end_place_table(&table);
}

static void add_shortfall(void *context, const struct file *file, uint32_t line,
                          const struct sentence *sentence)
{
    struct place_table *table = context;
    struct buffer *out = table->out;

    if (table->rows == 0)
        buffer_format(out, "\n| File | %s |\n|:--|:--|\n", table->heading);
    if (table->rows++ >= MAX_LISTED_FILES)
        return;
    start_row(out, file->identity->from_repository);
    buffer_format(out, " | %" PRIu32 ": %s", line, sentence->before);
    if (*sentence->quote)
        add_code(out, "", span_of(sentence->quote), "");
    buffer_add_string(out, sentence->after);
    if (sentence->target)
        buffer_format(out, "line %" PRIu32, sentence->target);
    buffer_add_string(out, " |\n");
}

static void add_unmeasured(struct buffer *out, const struct changes *changes)
{
    struct place_table table = { out, .heading = UNMEASURED_HEADING };

    for (size_t i = 0; i < changes->unmeasured.count; i++) {
        const struct unmeasured *file = &changes->unmeasured.items[i];
        place_list places = { 0 };

        for (size_t k = 0; k < file->lines.ranges.count; k++)
            VEC_PUSH(places, (struct change_place){ .lines = file->lines.ranges.items[k] });
        add_place_row(&table, file->identity, places);
    }
    end_place_table(&table);
}

static void add_gist_places(struct place_table table, const struct changes *changes,
                            enum change gist)
{
    for (size_t i = 0; i < changes->files.count; i++) {
        place_list places = gist_places(&changes->files.items[i], gist);

        if (places.count > 0)
            add_place_row(&table, changes->files.items[i].identity, places);
    }
    end_place_table(&table);
}

static void add_patch(struct buffer *out, const struct output_subject *subject)
{
    const struct changes *changes = subject->changes;
    struct place_table partial = { out, .heading = PARTIAL_HEADING };
    struct ratio patch = changes->counts.patch;

    buffer_add_string(out, "\n### Patch coverage\n\n");
    if (patch.found == 0)
        buffer_format(out, "None, as %s.\n", changes_why_no_patch(changes));
    else
        buffer_format(out, "**%s** of the changed lines are covered (%s).\n",
                      rate_phrase(patch).text, fraction_phrase(patch).text);
    add_missed(out, changes);
    patch_each_shortfall(subject, add_shortfall, &partial);
    end_place_table(&partial);
    add_unmeasured(out, changes);
}

static void add_gists(struct buffer *out, const struct changes *changes)
{
    buffer_add_string(out, "\n### Since the baseline\n\n");
    for (size_t i = 0; i < GISTS; i++) {
        const char *joint = "";

        buffer_format(out, "- %s: ", gist_words(gists[i]));
        for (enum metric metric = 0; metric < METRICS; metric++) {
            uint64_t count = gist_total(changes, metric, gists[i]);

            if (count == 0)
                continue;
            buffer_format(out, "%s%" PRIu64 " %s", joint, count,
                          count == 1 ? metric_singular(metric) : metric_name(metric));
            joint = ", ";
        }
        buffer_add_string(out, *joint ? "\n" : "nothing\n");
    }
    if (patch_lacks_new_misses(changes))
        add_gist_places((struct place_table){ out, .heading = "New and missed" }, changes,
                        CHANGE_NEW_MISSED);
    add_gist_places((struct place_table){ out, .heading = "Lost" }, changes, CHANGE_LOST);
}

static uint64_t missed_lines(const struct file *file)
{
    return missed_lines_of(&file->totals);
}

static int compare_worst_first(const void *a, const void *b)
{
    const struct file *x = *(const struct file *const *)a, *y = *(const struct file *const *)b;
    int order = COMPARE(missed_lines(y), missed_lines(x));

    return order ? order : strcmp(x->identity->from_repository, y->identity->from_repository);
}

static void add_worst_files(struct buffer *out, const struct coverage *coverage)
{
    VEC(const struct file *) files = { 0 };

    for (size_t i = 0; i < coverage->files.count; i++)
        if (missed_lines(coverage->files.items[i]) > 0)
            VEC_PUSH(files, coverage->files.items[i]);
    VEC_SORT(files, compare_worst_first);

    if (files.count > 0)
        buffer_add_string(out, "\n### Files with the most missed lines\n\n"
                               "| File | Coverage | Missed |\n|:--|--:|--:|\n");
    for (size_t i = 0; i < MIN(files.count, MAX_WORST_FILES); i++) {
        const struct file *file = files.items[i];

        start_row(out, file->identity->from_repository);
        buffer_format(out, " | %s | %" PRIu64 " |\n",
                      rate_phrase(file->totals.of[METRIC_LINES]).text, missed_lines(file));
    }
    free(files.items);
}

static void add_owners(struct buffer *out, const struct grouping *owners)
{
    size_t count = owners->groups.count;

    buffer_add_string(out,
                      "\n### Owners\n\n| Owner | Lines | Covered | Missed |\n|:--|--:|--:|--:|\n");
    for (size_t i = 0; i < MIN(count, MAX_LISTED_FILES); i++) {
        const struct group *group = owners->groups.items[i];
        struct ratio lines = group->totals.of[METRIC_LINES];

        start_row(out, group->name.text);
        buffer_format(out, " | %s | %s | %" PRIu64 " |\n", rate_phrase(lines).text,
                      fraction_phrase(lines).text, missed_lines_of(&group->totals));
    }
    if (count > MAX_LISTED_FILES)
        buffer_format(out, "| and %zu more | | | |\n", count - MAX_LISTED_FILES);
}

static void add_totals_and_change(struct buffer *out, const struct output_subject *subject)
{
    const struct build *previous = subject->history ? subject->history->previous : NULL;
    struct buffer name = { 0 };

    if (subject->changes && subject->changes->has_baseline) {
        add_totals(out, subject->coverage, &subject->changes->counts.baseline);
        return;
    }
    add_totals(out, subject->coverage, previous ? &previous->totals : NULL);
    if (previous) {
        build_add_name(&name, previous);
        name.size = MIN(name.size, MAX_PATH_BYTES);
        buffer_add_string(out, "\nThe change is in percentage points, since build ");
        add_code(out, "", buffer_span(&name), "");
        buffer_add_string(out, ".\n");
    }
    buffer_free(&name);
}

/* Stays within the 65,536 characters of a comment on GitHub. */
static void render(struct buffer *out, const struct output_subject *subject)
{
    const struct coverage *coverage = subject->coverage;
    const struct changes *changes = subject->changes;
    bool has_baseline = changes && changes->has_baseline;

    buffer_add_string(out, "## Coverage\n\n");
    add_notices(out, subject);
    add_totals_and_change(out, subject);
    add_gates(out, subject->verdicts);
    if (changes && changes->has_diff)
        add_patch(out, subject);
    if (has_baseline)
        add_gists(out, changes);
    if (subject->groupings[BY_OWNER])
        add_owners(out, subject->groupings[BY_OWNER]);
    add_worst_files(out, coverage);
}

const struct output_format markdown_output = { .needs = NEEDS_FROM_TOP,
                                               .is_for_logs = true,
                                               .render = render };
