#include "covfold/transform/line_selection.h"

#include <inttypes.h>

#include "../prune.h"
#include "covfold/base/json_text.h"
#include "covfold/base/parallel.h"
#include "covfold/base/regex.h"
#include "covfold/base/text.h"
#include "covfold/model/authorship.h"
#include "covfold/model/grouping.h"

struct age_range {
    uint64_t least, most;
};

struct selecting {
    const struct runtime *rt;
    const struct line_selection *selection;
    const struct changes *changes;
    int64_t now;
    struct coverage *coverage;

    /* The built-in `select` wants a line that any of these fits. */
    bool categories[CHANGE_KINDS];
    struct strings commits;
    VEC(struct age_range) ages;
    VEC(struct regex *) authors;
};

typedef VEC(struct counted_record) record_list;

/* The records of one line. */
struct line_records {
    const struct file *file;
    const struct counted_record *items;
    size_t count;
};

static bool builtin_wants(const struct selecting *work, struct line_records line)
{
    const struct commit *commit = commit_of_line(line.file, line.items->line);
    bool wanted = false;

    for (size_t i = 0; i < line.count; i++)
        wanted |= work->categories[line.items[i].change];
    for (size_t i = 0; commit && i < work->commits.count; i++)
        wanted |= span_starts_with(span_of(commit->id + (commit->id[0] == '^')),
                                   span_of(work->commits.items[i]));
    for (size_t i = 0; commit && i < work->ages.count; i++)
        wanted |= commit_age(commit, work->now) >= work->ages.items[i].least &&
                  commit_age(commit, work->now) <= work->ages.items[i].most;
    for (size_t i = 0; commit && i < work->authors.count; i++)
        wanted |= regex_matches(work->authors.items[i], span_of(commit->author));
    return wanted;
}

static void add_outcome(struct buffer *out, enum change change, uint64_t count)
{
    json_put_start(out, NULL, '[');
    json_put_text(out, NULL, span_of(change_code(change)));
    json_put_number(out, NULL, count);
    json_put_word(out, NULL, "null");
    buffer_add_char(out, ']');
}

/* As genhtml passes it: [1, [CATEGORY, count, null], [[[CATEGORY, taken, null], ...]] or null]. */
static void add_line_data(struct buffer *out, struct line_records line)
{
    const struct section *all = line.file->all;
    bool is_code = line.items->metric == METRIC_LINES, has_branches = false;

    buffer_add_string(out, "[1");
    add_outcome(out, line.items->change,
                is_code ? all->lines.items[section_seek_line(all, line.items->line)].count
                        : line.items->is_hit);
    for (size_t i = 0; i < line.count; i++) {
        if (line.items[i].metric != METRIC_BRANCHES)
            continue;
        buffer_add_string(out, has_branches ? "" : ",[[");
        add_outcome(out, line.items[i].change, line.items[i].is_hit);
        has_branches = true;
    }
    buffer_add_string(out, has_branches ? "]]]" : ",null]");
}

static void add_commit_data(struct buffer *out, const struct commit *commit)
{
    if (!commit) {
        buffer_add_string(out, "null");
        return;
    }
    json_put_start(out, NULL, '[');
    json_put_text(out, NULL, span_of(commit->author));
    json_put_text(out, NULL, span_of(commit->full_name));
    json_put_text(out, NULL, span_of(time_text(commit->time).text));
    json_put_text(out, NULL, span_of(*commit->id ? commit->id : "NONE"));
    buffer_add_char(out, ']');
}

/* genhtml goes by the exit status, where its manual may be read to mean the output. Both work. */
static bool script_wants(const struct selecting *work, struct line_records line)
{
    const struct callback *script = &work->selection->script;
    struct buffer data = { 0 }, commit = { 0 };
    struct reply reply = { 0 };
    char number[MAX_DIGITS + 1];

    *put_number(number, line.items->line) = '\0';
    add_line_data(&data, line);
    add_commit_data(&commit, commit_of_line(line.file, line.items->line));
    bool ran = callback_run(work->rt, script,
                            ARGUMENTS(buffer_string(&data), buffer_string(&commit),
                                      line.file->identity->location, number),
                            SPAN(""), &reply);
    struct span answer = reply_line(&reply);
    bool says_yes = span_equal(answer, SPAN("1")), says_no = span_equal(answer, SPAN("0"));
    /* Status 1 may be an answer, but it is also how Python and others crash. */
    bool has_crashed = reply.status > 0 && answer.size == 0 && reply.errors.size > 0;
    bool is_clear = reply.status <= 1 && !has_crashed && (says_yes || says_no || answer.size == 0);

    if (has_crashed)
        callback_report(work->rt, script, FAULT_CALLBACK, line.file->path.text, &reply);
    else if (ran && !is_clear)
        diag_error(work->rt->diag, FAULT_CALLBACK, NOWHERE,
                   "--select-script: %s must print 1 or 0, or exit so, but printed '%.*s' and "
                   "exited with %d",
                   script->words.items[0], SPAN_ARG(answer), reply.status);
    bool wanted = !ran || !is_clear || says_yes || (!says_no && reply.status == 1);

    reply_free(&reply);
    buffer_free(&data);
    buffer_free(&commit);
    return wanted;
}

static void keep_record(void *context, struct counted_record record)
{
    VEC_PUSH(*(record_list *)context, record);
}

static int compare_records(const void *left, const void *right)
{
    const struct counted_record *a = left, *b = right;

    return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->metric, b->metric);
}

static void select_in_file(void *context, size_t index, unsigned worker)
{
    const struct selecting *work = context;
    struct file *file = work->coverage->files.items[index];
    uint64_t around = work->selection->context, next = 0;
    struct line_set dropped = { 0 };
    record_list records = { 0 };

    (void)worker;
    file_each_record(work->coverage, work->changes, file, keep_record, &records);
    VEC_SORT(records, compare_records);
    for (size_t i = 0; i < records.count && !diag_stopped(work->rt->diag);) {
        struct line_records line = { file, &records.items[i], 0 };
        uint32_t number = line.items->line;

        for (; i < records.count && records.items[i].line == number; i++)
            line.count++;
        if (!(work->selection->script.builtin ? builtin_wants : script_wants)(work, line))
            continue;
        if (number > next + around)
            line_set_add(&dropped, (uint32_t)next, (uint32_t)(number - around - 1));
        next = number + around + 1;
    }
    if (next <= UINT32_MAX)
        line_set_add(&dropped, (uint32_t)next, UINT32_MAX);
    for (size_t i = 0; i < file->sections.count; i++)
        section_drop(file->sections.items[i], &dropped, DROP_FUNCTIONS);
    line_set_free(&dropped);
    free(records.items);
}

/* Parts each of `lists` at the separators. */
static void split_lists(struct strings *lists, const char *separators)
{
    struct strings items = { 0 };

    for (size_t i = 0; i < lists->count; i++)
        for (char *rest = lists->items[i], *item; (item = strsep(&rest, separators));)
            if (*item)
                strings_add(&items, item);
    strings_free(lists);
    *lists = items;
}

static bool take_category(struct selecting *work, const char *code)
{
    for (enum change change = 0; change < CHANGE_EXCLUDED_MISSED; change++)
        if (strcmp(code, change_code(change)) == 0)
            return work->categories[change] = true;
    return diag_fail(work->rt->diag, NOWHERE,
                     "--select-script: '%s' is no category of today's code, such as UNC", code);
}

static bool take_ages(struct selecting *work, const char *text)
{
    struct span rest = span_of(text);
    struct age_range range = { 0 };

    if (!span_take_u64(&rest, &range.least) || !span_take_char(&rest, ':') ||
        !span_take_u64(&rest, &range.most) || rest.size > 0 || range.least > range.most)
        return diag_fail(work->rt->diag, NOWHERE,
                         "--select-script: --range takes days as MIN:MAX, not '%s'", text);
    VEC_PUSH(work->ages, range);
    return true;
}

static bool read_builtin_options(struct selecting *work)
{
    struct diag *diag = work->rt->diag;
    struct strings codes = { 0 }, ranges = { 0 }, authors = { 0 };
    const char *separators = ",;";
    const struct builtin_option options[] = {
        { "--tla", .values = &codes },
        { "--sha", .values = &work->commits },
        { "--cl", .values = &work->commits },
        { "--range", .values = &ranges },
        { "--owner", .values = &authors },
        { "--separator", .value = &separators },
        { 0 },
    };
    bool ok = builtin_read_options(&work->selection->script, diag, options, NULL);
    struct strings *lists[] = { &codes, &ranges, &work->commits };
    bool has_commits = false;

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        split_lists(lists[i], separators);
    for (size_t i = 0; ok && i < codes.count; i++)
        ok = take_category(work, codes.items[i]);
    for (size_t i = 0; ok && i < ranges.count; i++)
        ok = take_ages(work, ranges.items[i]);
    for (size_t i = 0; ok && i < authors.count; i++)
        VEC_PUSH(work->authors, regex_compile(diag, "--owner", span_of(authors.items[i])));
    for (size_t i = 0; i < work->coverage->files.count; i++)
        has_commits |= work->coverage->files.items[i]->commits.count > 0;
    if (!has_commits && ranges.count + authors.count + work->commits.count > 0)
        diag_fail(diag, NOWHERE,
                  "--select-script: authors, ages and commits need --annotate-script");
    strings_free(&codes);
    strings_free(&ranges);
    strings_free(&authors);
    return !diag_stopped(diag);
}

bool lines_select(const struct runtime *rt, const struct line_selection *selection,
                  const struct changes *changes, int64_t now, struct coverage *coverage)
{
    struct selecting work = { rt, selection, changes, now, .coverage = coverage };

    if (!selection->script.builtin || read_builtin_options(&work))
        parallel_for(rt, "Selecting", coverage->files.count, select_in_file, &work);
    for (size_t i = 0; i < work.authors.count; i++)
        regex_free(work.authors.items[i]);
    free(work.authors.items);
    free(work.ages.items);
    strings_free(&work.commits);
    return !diag_stopped(rt->diag) && coverage_finish(coverage, rt);
}
