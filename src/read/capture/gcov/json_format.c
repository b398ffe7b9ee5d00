/* json_format.c - gcov's JSON, from GCC 9 on. Members come in any order, and others are skipped:
 *
 *   { current_working_directory, files: [{
 *       file,
 *       functions: [{ name, start_line, end_line, execution_count }],
 *       lines: [{ line_number, count, unexecuted_block,
 *                 branches: [{ count, throw, fallthrough }],
 *                 conditions: [{ count, not_covered_true: [index], not_covered_false: [index] }] }]
 *   }] }
 *
 * A line is listed once for each template instance. Its branches are numbered from 0 each time,
 * so that those of the instances add up, as they do in lcov 1.16. */
#include "formats.h"

struct parser {
    struct json_scanner *json;
    const struct record_rules *rules;
    struct object_records *records;
    struct draft *draft;
    uint32_t expressions[MAX_CONDITIONS + 1]; /* of the line so far, by their conditions */
};

#define IS(name) span_equal(key, SPAN(name))

static uint64_t take_count(struct parser *p)
{
    return json_take_number(p->json, &p->records->negative_counts);
}

static uint32_t take_at_most(struct parser *p, uint32_t limit)
{
    bool negative = false;
    uint64_t number = json_take_number(p->json, &negative);

    if (negative || number > limit)
        return json_fail(p->json, "a line number or an index is out of range");
    return (uint32_t)number;
}

static struct span take_name(struct parser *p)
{
    struct span name = json_take_string(p->json);

    if (!fits_tracefile(name))
        json_fail(p->json, "a name is empty or holds a line break");
    return name;
}

static void take_array(struct parser *p, void (*take_element)(struct parser *p))
{
    for (json_open(p->json, '['); json_next_element(p->json);)
        take_element(p);
}

static void take_function(struct parser *p)
{
    struct function function = { 0 };
    struct span key;

    for (json_open(p->json, '{'); json_next_member(p->json, &key);) {
        if (IS("name"))
            function.name = draft_name(p->draft, span_trim(take_name(p)));
        else if (IS("start_line"))
            function.line = take_at_most(p, UINT32_MAX);
        else if (IS("end_line"))
            function.end_line = take_at_most(p, UINT32_MAX);
        else if (IS("execution_count"))
            function.calls = take_count(p);
    }
    if (function.end_line < function.line) /* as after a #line directive in the body */
        function.end_line = 0;
    if (function.name)
        VEC_PUSH(p->draft->records.functions, function);
    else
        json_fail(p->json, "a function has no name");
}

/* Its line and id are filled in later. */
static void take_branch(struct parser *p)
{
    struct branch branch = { 0 };
    struct span key;

    for (json_open(p->json, '{'); json_next_member(p->json, &key);) {
        if (IS("count"))
            branch.count = take_count(p);
        else if (IS("throw"))
            branch.flags |= json_take_boolean(p->json) ? BRANCH_EXCEPTION : 0;
        else if (IS("fallthrough"))
            branch.flags |= json_take_boolean(p->json) ? BRANCH_CAPTURED_FALLTHROUGH : 0;
    }
    VEC_PUSH(p->draft->records.branches, branch);
}

static uint64_t take_index_set(struct parser *p)
{
    uint64_t set = 0;

    for (json_open(p->json, '['); json_next_element(p->json);)
        set |= UINT64_C(1) << take_at_most(p, MAX_CONDITIONS - 1);
    return set;
}

/* The conditions of one expression; their line is filled in later. */
static void take_condition_group(struct parser *p)
{
    uint64_t missed[2] = { 0 }; /* by sense */
    uint32_t size = 0;
    struct span key;

    for (json_open(p->json, '{'); json_next_member(p->json, &key);) {
        if (IS("count"))
            size = take_at_most(p, 2 * MAX_CONDITIONS) / 2;
        else if (IS("not_covered_true"))
            missed[true] = take_index_set(p);
        else if (IS("not_covered_false"))
            missed[false] = take_index_set(p);
    }
    draft_add_conditions(p->draft, 0, size, p->expressions[size]++, missed);
}

static void number_branches(struct parser *p, size_t first, uint32_t line, bool evaluated)
{
    struct section *records = &p->draft->records;

    if (records->branches.count - first > MAX_BRANCH_ID)
        json_fail(p->json, "a line has too many branches");
    for (size_t i = first; i < records->branches.count; i++) {
        struct branch *branch = &records->branches.items[i];

        branch->line = line;
        branch->id = (unsigned)(i - first);
        if (evaluated)
            branch->flags |= BRANCH_EVALUATED;
        else
            branch->count = 0;
    }
}

static void take_line(struct parser *p)
{
    struct section *records = &p->draft->records;
    size_t first_branch = records->branches.count, first_condition = records->conditions.count;
    bool numbered = false, unexecuted_block = false;
    struct line line = { 0 };
    struct span key;

    for (json_open(p->json, '{'); json_next_member(p->json, &key);) {
        if (IS("line_number")) {
            line.number = take_at_most(p, UINT32_MAX);
            numbered = true;
        } else if (IS("count")) {
            line.count = take_count(p);
        } else if (IS("unexecuted_block")) {
            unexecuted_block = json_take_boolean(p->json);
        } else if (IS("branches")) {
            take_array(p, take_branch);
        } else if (IS("conditions") && p->rules->conditions) {
            memset(p->expressions, 0, sizeof p->expressions);
            take_array(p, take_condition_group);
        }
    }
    if (!numbered)
        json_fail(p->json, "a line has no number");

    if (p->rules->unexecuted_blocks && unexecuted_block && records->branches.count == first_branch)
        line.count = 0;
    if (!p->rules->branches)
        records->branches.count = first_branch;
    number_branches(p, first_branch, line.number, line.count > 0 || !unexecuted_block);
    for (size_t i = first_condition; i < records->conditions.count; i++)
        records->conditions.items[i].line = line.number;
    VEC_PUSH(records->lines, line);
}

static void replace_text(char **text, struct span value)
{
    free(*text);
    *text = xspandup(value);
}

static void take_file(struct parser *p)
{
    struct source_draft *source = object_records_add_source(p->records);
    struct span key;

    p->draft = &source->draft;
    for (json_open(p->json, '{'); json_next_member(p->json, &key);) {
        if (IS("file"))
            replace_text(&source->path, take_name(p));
        else if (IS("lines"))
            take_array(p, take_line);
        else if (IS("functions") && p->rules->functions)
            take_array(p, take_function);
    }
    if (!source->path)
        json_fail(p->json, "a source file has no name");
}

void gcov_json_parse(struct json_scanner *json, const struct record_rules *rules,
                     struct object_records *records)
{
    struct parser parser = { .json = json, .rules = rules, .records = records };
    bool has_files = false;
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);) {
        if (IS("files")) {
            take_array(&parser, take_file);
            has_files = true;
        } else if (IS("current_working_directory")) {
            struct span directory = json_take_string(json);

            if (fits_tracefile(directory))
                replace_text(&records->compile_directory, directory);
        }
    }
    if (!has_files)
        json_fail(json, "the JSON has no \"files\"");
}
