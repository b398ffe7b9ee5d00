/* text_formats.c - the two text formats of gcov. Branches are numbered as by lcov 1.16.
 *
 * Intermediate:                          Annotated:
 *   cwd:DIRECTORY                                -:    0:Source:PATH
 *   file:PATH                            function NAME called COUNT ...
 *   function:LINE,[END,]COUNT,NAME           COUNT: LINE:text
 *   lcount:LINE,COUNT[,UNEXECUTED]           COUNT: LINE-block BLOCK
 *   branch:LINE,taken|nottaken|notexec   branch ID taken COUNT [(throw)] | never executed */
#include "formats.h"

#define NO_BLOCK UINT32_MAX /* lcov's number for a branch that gcov puts in no block */

struct parser {
    const struct record_rules *rules;
    struct object_records *records;
    struct draft *draft; /* NULL until a source is named */
    uint32_t line, block, next_branch;
    size_t placed_functions; /* those after it wait for the next line, which is their first */
};

static bool start_source(struct parser *p, struct span path)
{
    struct source_draft *source = object_records_add_source(p->records);

    source->path = xspandup(path);
    p->draft = &source->draft;
    p->placed_functions = 0;
    return fits_tracefile(path);
}

static bool take_count(struct parser *p, struct span *rest, uint64_t *count)
{
    bool negative = span_take_char(rest, '-');

    if (!span_take_u64(rest, count))
        return false;
    if (negative) {
        p->records->negative_counts = true;
        *count = 0;
    }
    return true;
}

static bool add_function(struct parser *p, struct function function, struct span name)
{
    if (!fits_tracefile(name))
        return false;
    if (p->rules->functions) {
        function.name = draft_name(p->draft, span_trim(name));
        VEC_PUSH(p->draft->records.functions, function);
    }
    return true;
}

static bool add_branch(struct parser *p, struct branch branch, uint32_t id)
{
    if (id > MAX_BRANCH_ID)
        return false;
    branch.id = id;
    if (p->rules->branches)
        VEC_PUSH(p->draft->records.branches, branch);
    return true;
}

static bool read_function_record(struct parser *p, struct span rest)
{
    struct function function = { 0 };
    struct span after;
    uint64_t third;

    if (!span_take_u32(&rest, &function.line) || !span_take_char(&rest, ',') ||
        !take_count(p, &rest, &function.calls) || !span_take_char(&rest, ','))
        return false;
    after = rest;
    if (take_count(p, &after, &third) && span_take_char(&after, ',')) { /* GCC 8 */
        if (function.calls >= function.line && function.calls <= UINT32_MAX)
            function.end_line = (uint32_t)function.calls;
        function.calls = third;
        rest = after;
    }
    return add_function(p, function, rest);
}

static bool read_line_record(struct parser *p, struct span rest)
{
    uint32_t number;
    uint64_t count;

    if (!span_take_u32(&rest, &number) || !span_take_char(&rest, ',') ||
        !take_count(p, &rest, &count))
        return false;
    VEC_PUSH(p->draft->records.lines, (struct line){ .number = number, .count = count });
    p->next_branch = 0;
    return true;
}

static bool read_branch_record(struct parser *p, struct span rest)
{
    struct branch branch = { 0 };

    if (!span_take_u32(&rest, &branch.line) || !span_take_char(&rest, ','))
        return false;
    branch.count = span_equal(rest, SPAN("taken"));
    if (branch.count > 0 || span_equal(rest, SPAN("nottaken")))
        branch.flags = BRANCH_EVALUATED;
    else if (!span_equal(rest, SPAN("notexec")))
        return false;
    return add_branch(p, branch, p->next_branch++);
}

static bool read_intermediate_line(struct parser *p, struct span line)
{
    if (span_take_prefix(&line, SPAN("file:")))
        return start_source(p, line);
    if (span_take_prefix(&line, SPAN("cwd:"))) {
        free(p->records->compile_directory);
        p->records->compile_directory = fits_tracefile(line) ? xspandup(line) : NULL;
        return true;
    }
    if (span_take_prefix(&line, SPAN("function:")))
        return p->draft && read_function_record(p, line);
    if (span_take_prefix(&line, SPAN("lcount:")))
        return p->draft && read_line_record(p, line);
    if (span_take_prefix(&line, SPAN("branch:")))
        return p->draft && read_branch_record(p, line);
    return span_starts_with(line, SPAN("version:"));
}

/* Takes `word` and the blanks around it. */
static bool take_word(struct span *rest, struct span word)
{
    struct span after = span_trim(*rest);

    if (!span_take_prefix(&after, word))
        return false;
    *rest = span_trim(after);
    return true;
}

static bool read_function_note(struct parser *p, struct span rest)
{
    struct function function = { 0 };
    struct span name;

    return span_take_field(&rest, ' ', &name) && take_word(&rest, SPAN("called")) &&
           take_count(p, &rest, &function.calls) && add_function(p, function, name);
}

static bool read_branch_note(struct parser *p, struct span rest)
{
    struct branch branch = { .line = p->line, .block = p->block };
    uint64_t count = 0;
    uint32_t id;

    if (!span_take_u32(&rest, &id))
        return false;
    if (take_word(&rest, SPAN("taken")) && take_count(p, &rest, &count))
        branch.flags = BRANCH_EVALUATED;
    else if (!take_word(&rest, SPAN("never executed")))
        return false;
    branch.count = count;
    if (take_word(&rest, SPAN("(throw)")))
        branch.flags |= BRANCH_EXCEPTION;
    if (take_word(&rest, SPAN("(fallthrough)")))
        branch.flags |= BRANCH_CAPTURED_FALLTHROUGH;
    return add_branch(p, branch, id);
}

static bool read_source_line(struct parser *p, struct span margin, uint32_t number)
{
    struct section *records = &p->draft->records;
    uint64_t count = 0;

    p->line = number;
    p->block = NO_BLOCK;
    for (; p->placed_functions < records->functions.count; p->placed_functions++)
        records->functions.items[p->placed_functions].line = number;
    if (span_equal(margin, SPAN("-")))
        return true;
    if (!span_equal(margin, SPAN("#####")) && !span_equal(margin, SPAN("=====")) &&
        !take_count(p, &margin, &count))
        return false;
    VEC_PUSH(records->lines, (struct line){ .number = number, .count = count });
    return true;
}

static bool read_annotated_line(struct parser *p, struct span line)
{
    struct span margin;
    uint32_t number;

    if (take_word(&line, SPAN("function ")))
        return p->draft && read_function_note(p, line);
    if (take_word(&line, SPAN("branch ")))
        return p->draft && read_branch_note(p, line);
    if (take_word(&line, SPAN("call ")))
        return true;

    span_take_field(&line, ':', &margin);
    line = span_trim(line);
    if (!span_take_u32(&line, &number))
        return false;
    if (take_word(&line, SPAN("-block")))
        return span_take_u32(&line, &p->block);
    if (number == 0)
        return !span_take_prefix(&line, SPAN(":Source:")) || start_source(p, line);
    return p->draft && read_source_line(p, span_trim(margin), number);
}

const char *gcov_text_parse(struct span text, enum gcov_format format,
                            const struct record_rules *rules, struct object_records *records)
{
    struct parser parser = { .rules = rules, .records = records };
    struct span line;

    assert(format != GCOV_JSON);
    if (text.size > 0 && !span_ends_with(text, SPAN("\n")))
        return "the text is cut short";
    /* A lone CR may be part of a source line. */
    while (span_take_field(&text, '\n', &line)) {
        line.size -= span_ends_with(line, SPAN("\r"));
        if (line.size > 0 && !(format == GCOV_INTERMEDIATE ? read_intermediate_line(&parser, line)
                                                           : read_annotated_line(&parser, line)))
            return "the text is not in gcov's format";
    }
    return NULL;
}
