#include "covfold/write/function_list.h"

#include <inttypes.h>

#include "covfold/base/json_text.h"
#include "covfold/base/outfile.h"
#include "covfold/base/text.h"
#include "covfold/project/source_edits.h"
#include "covfold/source/function_ends.h"
#include "covfold/source/function_groups.h"
#include "covfold/write/outputs.h"
#include "wording.h"

/* A group of instances, or one of them. */
struct row {
    const struct file *file;
    const struct function_group *group;
    const struct function_instance *instance; /* NULL for the whole group */
    uint64_t calls;
    size_t order;
    double share, running_share; /* percent of all calls, listed or not */
};

struct listing {
    const struct function_list_options *options;
    struct function_groups *groups; /* of each file */
    VEC(struct row) rows;           /* most called first */
    size_t functions;               /* before any is left out */
    size_t uncounted, unweighed;    /* of those: whose data has no counts; of unknown complexity */
    long double all_calls;          /* may pass 2^64 */
    size_t making_90, making_99;    /* the fewest functions that make that percentage of calls */
    int calls_width, max_width, sum_width;
};

/* The calls that are known. */
static uint64_t counted_calls(const struct row *row)
{
    return file_has_counts(row->file) ? row->calls : 0;
}

static int compare_rows(const void *a, const void *b)
{
    const struct row *left = a, *right = b;

    int order = COMPARE(counted_calls(right), counted_calls(left));

    order = order ? order : COMPARE(right->calls > 0, left->calls > 0);
    return order ? order : COMPARE(left->order, right->order);
}

static int compare_risks(const void *a, const void *b)
{
    const struct row *left = a, *right = b;
    int order = COMPARE(function_risk(right->group), function_risk(left->group));

    return order ? order : COMPARE(left->order, right->order);
}

static void add_row(struct listing *listing, struct row row)
{
    row.calls = row.instance ? row.instance->record->calls : row.group->calls;
    row.order = listing->rows.count;
    listing->all_calls += counted_calls(&row);
    listing->uncounted += !file_has_counts(row.file);
    listing->unweighed += row.group->complexity == 0;
    VEC_PUSH(listing->rows, row);
}

static struct function_groups groups_of(const struct output_subject *subject,
                                        const struct file *file)
{
    bool weighs = subject->options.function_list->by_risk && file->functions.count > 0;
    struct buffer text = { 0 };

    if ((weighs || function_ends_want_source(file)) &&
        sources_read(subject->sources, file->identity->location, &text))
        text.size = 0;
    buffer_string(&text);
    struct function_groups groups = function_groups_of(file, buffer_span(&text));

    if (weighs &&
        source_edit_of(file, buffer_span(&text), subject->coverage->measured).sign == EDIT_NONE) {
        struct decision_scan decisions =
            decision_scan_start(language_of(name_span(&file->path)), buffer_span(&text));

        decision_scan_all(&decisions);
        function_groups_weigh(&groups, &decisions);
        free(decisions.lines.items);
    }
    buffer_free(&text);
    return groups;
}

static void rank(struct listing *listing, const struct output_subject *subject)
{
    bool by_instance = listing->options->instances || listing->options->json;

    for (size_t f = 0; f < subject->coverage->files.count; f++) {
        const struct file *file = subject->coverage->files.items[f];
        listing->groups[f] = groups_of(subject, file);
        for (size_t g = 0; g < listing->groups[f].count; g++) {
            const struct function_group *group = &listing->groups[f].items[g];
            for (size_t i = 0; i < (by_instance ? group->called.found : 1); i++)
                add_row(listing,
                        (struct row){ .file = file,
                                      .group = group,
                                      .instance = by_instance ? &group->instances[i] : NULL });
        }
    }
    VEC_SORT(listing->rows, compare_rows);
    listing->functions = listing->rows.count;

    long double running = 0;
    for (size_t i = 0; i < listing->rows.count;
         running += counted_calls(&listing->rows.items[i++])) {
        listing->making_90 += running * 100 < listing->all_calls * 90;
        listing->making_99 += running * 100 < listing->all_calls * 99;
    }
    if (listing->options->by_risk)
        VEC_SORT(listing->rows, compare_risks);
}

static bool instance_matches(const struct function_instance *instance, struct span text)
{
    return span_find(instance->name, text) || span_find(name_span(instance->record->name), text);
}

static bool is_wanted(const struct row *row, const struct function_list_options *options)
{
    if (row->calls < options->min_calls ||
        row->calls > (options->uncalled ? 0 : options->max_calls))
        return false;
    if (!options->match)
        return true;
    struct span text = span_of(options->match);
    if (row->instance)
        return instance_matches(row->instance, text);
    for (size_t i = 0; i < row->group->called.found; i++)
        if (instance_matches(&row->group->instances[i], text))
            return true;
    return span_find(row->group->label, text) != NULL;
}

static void widen(int *width, uint64_t number)
{
    char digits[MAX_DIGITS];
    int needed = (int)(put_number(digits, number) - digits);

    *width = MAX(*width, needed);
}

static void select_rows(struct listing *listing)
{
    uint64_t top = listing->options->top ? listing->options->top : UINT64_MAX;
    long double running = 0, all = MAX(listing->all_calls, 1);
    size_t kept = 0;

    for (size_t i = 0; i < listing->rows.count && kept < top; i++) {
        struct row row = listing->rows.items[i];
        if (!is_wanted(&row, listing->options))
            continue;
        running += counted_calls(&row);
        row.share = (double)(counted_calls(&row) / all * 100);
        row.running_share = (double)(running / all * 100);
        widen(&listing->calls_width, row.calls);
        widen(&listing->max_width, row.group->max_line_count);
        widen(&listing->sum_width, row.group->line_count_sum);
        listing->rows.items[kept++] = row;
    }
    listing->rows.count = kept;
}

static uint32_t start_of(const struct row *row)
{
    return row->instance ? row->instance->record->line : row->group->line;
}

static void add_calls(struct buffer *out, const struct listing *listing, const struct row *row)
{
    if (row->calls > 0 && !file_has_counts(row->file))
        buffer_format(out, "%*s", listing->calls_width, "ran");
    else
        buffer_format(out, "%*" PRIu64, listing->calls_width, row->calls);
}

static void add_risk(struct buffer *out, const struct listing *listing, const struct row *row)
{
    if (row->group->complexity == 0)
        buffer_format(out, "%9s  %10s", "unknown", "unknown");
    else
        buffer_format(out, "%9.1f  %10" PRIu32, function_risk(row->group), row->group->complexity);
    buffer_format(out, "  %6s  ",
                  rate_phrase(function_lines(row->group->lines, row->group->calls)).text);
    add_calls(out, listing, row);
}

static void add_shares(struct buffer *out, const struct listing *listing, const struct row *row)
{
    add_calls(out, listing, row);
    if (file_has_counts(row->file))
        buffer_format(out, " %6.2f%% %7.2f%%  %*" PRIu64 "  %*" PRIu64, row->share,
                      row->running_share, listing->max_width, row->group->max_line_count,
                      listing->sum_width, row->group->line_count_sum);
    else
        buffer_format(out, " %7s %8s  %*s  %*s", "-", "-", listing->max_width, "-",
                      listing->sum_width, "-");
}

static void render_text(void *context, size_t index, unsigned worker, struct buffer *out)
{
    const struct listing *listing = context;
    const struct row *row = &listing->rows.items[index];
    struct ratio called = row->group->called;
    size_t start = out->size;

    (void)worker;
    (listing->options->by_risk ? add_risk : add_shares)(out, listing, row);
    buffer_add(out, SPAN("  "));
    text_append(out, row->instance ? row->instance->name : row->group->label, NULL);
    if (!row->instance && called.found > 1)
        buffer_format(out, " [%" PRIu64 " of %" PRIu64 " instances called]", called.hit,
                      called.found);
    buffer_add(out, SPAN("  "));
    text_append(out, span_of(row->file->identity->from_top), NULL);
    buffer_format(out, ":%" PRIu32 "\n", start_of(row));
    text_disarm(out, start);
}

static void add_closing_line(struct buffer *out, const struct listing *listing)
{
    const char *plural = listing->functions == 1 ? "" : "s";

    if (listing->functions == 0)
        buffer_add_string(out, "The coverage data has no functions.\n");
    else if (listing->rows.count == 0)
        buffer_format(out, "Of %zu function%s, none fits the options.\n", listing->functions,
                      plural);
    else if (listing->options->by_risk)
        buffer_add_string(out, "Risk is complexity^2 * (1 - line rate)^3 + complexity.\n");
    else if (listing->all_calls == 0 && listing->uncounted > 0)
        buffer_add_string(out, "The data tells whether a function ran, but not how often.\n");
    else if (listing->all_calls == 0)
        buffer_format(out, "Of %zu function%s, none was called.\n", listing->functions, plural);
    else
        buffer_format(
            out, "%zu of %zu function%s make%s 90%% of all %.0Lf calls, and %zu make%s 99%%.\n",
            listing->making_90, listing->functions - listing->uncounted, plural,
            listing->making_90 == 1 ? "s" : "", listing->all_calls, listing->making_99,
            listing->making_99 == 1 ? "s" : "");
}

static void write_text(struct outfile *out, struct listing *listing)
{
    struct buffer text = { 0 };

    if (listing->rows.count > 0) {
        if (listing->options->by_risk)
            buffer_format(&text, "     risk  complexity   lines  %*s  function\n",
                          listing->calls_width, "calls");
        else
            buffer_format(&text, "%*s   share  running  %*s  %*s  function\n", listing->calls_width,
                          "calls", listing->max_width, "max line", listing->sum_width, "all lines");
        outfile_write(out, buffer_span(&text));
        outfile_write_parts(out, listing->rows.count, render_text, listing);
        text.size = 0;
    }
    add_closing_line(&text, listing);
    outfile_write(out, buffer_span(&text));
    buffer_free(&text);
}

static void put_if_known(struct buffer *out, const char *key, double figure, bool is_known)
{
    if (is_known)
        json_put_fraction(out, key, figure);
    else
        json_put_word(out, key, "null");
}

static void render_json(void *context, size_t index, unsigned worker, struct buffer *out)
{
    const struct listing *listing = context;
    const struct row *row = &listing->rows.items[index];

    (void)worker;
    buffer_add_string(out, index > 0 ? ",\n  {" : "\n  {");
    json_put_text(out, "name", name_span(row->instance->record->name));
    json_put_text(out, "demangled", row->instance->name);
    json_put_text(out, "path", name_span(&row->file->path));
    json_put_number(out, "line", start_of(row));
    json_put_number(out, "calls", row->calls);
    put_if_known(out, "share", row->share, file_has_counts(row->file));
    put_if_known(out, "running_share", row->running_share, file_has_counts(row->file));
    if (!file_has_counts(row->file))
        json_put_word(out, "only_ran", "true");
    json_put_number(out, "max_line_count", row->group->max_line_count);
    json_put_number(out, "line_count_sum", row->group->line_count_sum);
    json_put_ratio(out, "lines", function_lines(row->group->lines, row->group->calls));
    if (listing->options->by_risk) {
        if (row->group->complexity > 0)
            json_put_number(out, "complexity", row->group->complexity);
        else
            json_put_word(out, "complexity", "null");
        put_if_known(out, "risk", function_risk(row->group), row->group->complexity > 0);
    }
    buffer_add_char(out, '}');
}

static void write_json(struct outfile *out, struct listing *listing)
{
    outfile_write(out, SPAN("{\"schema\": 1, \"functions\": ["));
    outfile_write_parts(out, listing->rows.count, render_json, listing);
    outfile_write(out, SPAN("\n]}\n"));
}

static bool write_list(const struct runtime *rt, const char *path,
                       const struct output_subject *subject)
{
    const struct function_list_options *options = subject->options.function_list;
    const struct coverage *coverage = subject->coverage;
    struct outfile *out = outfile_open(rt, path);

    if (!out)
        return false;
    struct listing listing = {
        .options = options,
        .groups = xcalloc(coverage->files.count, sizeof *listing.groups),
        .calls_width = sizeof "calls" - 1,
        .max_width = sizeof "max line" - 1,
        .sum_width = sizeof "all lines" - 1,
    };
    rank(&listing, subject);
    if (options->by_risk && listing.unweighed > 0)
        diag_note(rt->diag, FAULT_SOURCE, NOWHERE,
                  "the complexity of %zu of the functions is unknown, as the source that was "
                  "measured is not here, or its language is not known",
                  listing.unweighed);
    select_rows(&listing);
    (options->json ? write_json : write_text)(out, &listing);
    for (size_t i = 0; i < coverage->files.count; i++)
        function_groups_free(&listing.groups[i]);
    free(listing.groups);
    free(listing.rows.items);
    return outfile_close(out);
}

const struct output_format function_list_output = { .needs = NEEDS_DEMANGLING,
                                                    .write = write_list };
