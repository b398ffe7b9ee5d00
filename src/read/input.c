#include "input.h"

enum {
    MAX_BRANCHES_A_LINE = 100000,
    /* A few bytes can claim many records. Beyond a first allowance, each must have its byte. */
    FREE_RECORDS = 1000000,
};

/* A tracefile has no way to write a line break or NUL in a path or name. */
static struct span on_one_line(struct buffer *scratch, struct span text)
{
    buffer_add(scratch, text);
    for (size_t i = 0; i < scratch->size; i++)
        if (scratch->data[i] == '\n' || scratch->data[i] == '\r' || scratch->data[i] == '\0')
            scratch->data[i] = ' ';
    return span_trim(buffer_span(scratch));
}

void input_add(struct input *input, struct draft *draft, struct span path)
{
    struct buffer scratch = { 0 };

    input->is_accounted_for = true;
    path = on_one_line(&scratch, path);
    struct source_path source = { path, input->name, &input->roots, &input->root_index,
                                  input->origin };

    if (path.size > 0 && path.size <= LONGEST_PATH)
        coverage_add(input->coverage, draft,
                     (struct section_origin){ project_identify(input->project, &source),
                                              input->test_name, input->name });
    else
        input_error(input, FAULT_FORMAT, 0, "a source's path is empty, or longer than 4096 bytes");
    draft_clear(draft);
    buffer_free(&scratch);
}

void input_add_root(struct input *input, struct span directory)
{
    struct buffer scratch = { 0 };

    directory = on_one_line(&scratch, directory);
    if (directory.size > 0)
        strings_add_span(&input->roots, directory);
    buffer_free(&scratch);
}

bool input_error(struct input *input, enum fault fault, uint64_t line, const char *cause)
{
    input->is_accounted_for = true;
    return diag_error(input->diag, fault, (struct place){ input->name, line }, "%s", cause);
}

bool input_broke_off(struct input *input, uint64_t line)
{
    const char *failure = stream_failure(input->stream);

    if (failure)
        input_error(input, FAULT_CORRUPT, line, failure);
    return failure;
}

const struct name *input_record_name(struct draft *draft, struct span text)
{
    struct buffer scratch = { 0 };

    text = on_one_line(&scratch, text);
    const struct name *name = draft_name(draft, text.size > 0 ? text : SPAN("(unnamed)"));
    buffer_free(&scratch);
    return name;
}

void *waiting_source_at(struct waiting_sources *sources, struct span path, size_t size)
{
    bool is_new;
    void *source = name_intern(&sources->by_path, &sources->arena, path, size, &is_new);

    if (is_new)
        VEC_PUSH(sources->in_order, source);
    return source;
}

void waiting_sources_free(struct waiting_sources *sources)
{
    free(sources->in_order.items);
    name_set_free(&sources->by_path);
    arena_free(&sources->arena);
    *sources = (struct waiting_sources){ 0 };
}

void input_add_lines(struct input *input, struct draft *draft, struct line_range range,
                     uint64_t count)
{
    uint64_t lines = (uint64_t)range.last - range.first + 1;

    assert(range.first <= range.last);
    if (input->lines_made + lines > FREE_RECORDS + input->bytes_read) {
        input_error(input, FAULT_FORMAT, 0, "more lines than a report of this size may span");
        return;
    }
    input->lines_made += lines;
    for (uint32_t i = 0; i < lines; i++)
        VEC_PUSH(draft->records.lines, (struct line){ count, range.first + i });
}

void input_keep_largest_counts(struct draft *draft)
{
    struct line *lines = draft->records.lines.items;
    size_t count = draft->records.lines.count, kept = 0, ordered = 1;

    while (ordered < count && lines[ordered - 1].number <= lines[ordered].number)
        ordered++;
    if (ordered < count)
        VEC_SORT(draft->records.lines, line_compare);
    for (size_t i = 0; i < count; i++)
        if (kept > 0 && lines[kept - 1].number == lines[i].number)
            lines[kept - 1].count = MAX(lines[kept - 1].count, lines[i].count);
        else
            lines[kept++] = lines[i];
    draft->records.lines.count = kept;
}

void input_add_fraction(struct input *input, struct draft *draft, const struct fraction *fraction)
{
    struct ratio branches = fraction->branches;

    assert(branches.hit <= branches.found);
    if (branches.found > MAX_BRANCHES_A_LINE ||
        input->branches_made + branches.found > FREE_RECORDS + input->bytes_read) {
        input_error(input, FAULT_FORMAT, fraction->input_line,
                    "more branches than a line, or a report of this size, may have");
        return;
    }
    input->branches_made += branches.found;
    for (unsigned id = 0; id < branches.found; id++)
        VEC_PUSH(draft->records.branches,
                 (struct branch){ .count = id < branches.hit,
                                  .block = ANONYMOUS_BLOCK,
                                  .line = fraction->line,
                                  .id = id,
                                  .flags = fraction->ran || branches.hit ? BRANCH_EVALUATED : 0 });
}
