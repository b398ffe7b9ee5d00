/* go_profile.c - reads what `go test -coverprofile` writes:
 *
 *     mode: set|count|atomic
 *     IMPORT-PATH:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT
 *
 * With -coverpkg, each test binary repeats every block, and the repeats add up. A line has the
 * largest count of the blocks that span it, and each block is a region. Each "mode:" begins a
 * profile of its own, so that joined files give what they give apart. */
#include "formats.h"

enum { STEP = 64 << 10, LONGEST_LINE = 2 * LONGEST_PATH };

struct block {
    uint32_t first, last, columns[2];
    uint64_t count;
    uint32_t statements;
};

struct source {
    struct name path;
    VEC(struct block) blocks;
    size_t next; /* the block that a repeat will name next, if it keeps the order */
};

struct reader {
    struct input *input;
    uint64_t line;
    bool is_set;
    struct waiting_sources sources;
    struct source *current;
    struct draft draft;
};

static int compare_blocks(const void *a, const void *b)
{
    const struct block *x = a, *y = b;

    return x->first != y->first ? COMPARE(x->first, y->first)
                                : memcmp(x, y, offsetof(struct block, count));
}

static void fold_repeats(struct source *source)
{
    struct block *blocks = source->blocks.items;
    size_t kept = 0;

    VEC_SORT(source->blocks, compare_blocks);
    for (size_t i = 0; i < source->blocks.count; i++)
        if (kept > 0 && compare_blocks(&blocks[kept - 1], &blocks[i]) == 0)
            blocks[kept - 1].count = add_counts(blocks[kept - 1].count, blocks[i].count);
        else
            blocks[kept++] = blocks[i];
    source->blocks.count = kept;
}

static void add_block(struct source *source, const struct block *block)
{
    struct block *blocks = source->blocks.items;
    size_t next = source->next < source->blocks.count ? source->next : 0;

    if (source->blocks.count > 0 && compare_blocks(&blocks[next], block) == 0) {
        blocks[next].count = add_counts(blocks[next].count, block->count);
        source->next = next + 1;
        return;
    }
    VEC_PUSH(source->blocks, *block);
    /* Repeats in another order are folded whenever the blocks have doubled. */
    if (source->blocks.count == source->blocks.capacity && source->blocks.count >= 4096) {
        fold_repeats(source);
        if (source->blocks.count > source->blocks.capacity / 2)
            source->blocks.items = vec_grow(blocks, &source->blocks.capacity, sizeof *blocks);
    }
}

static void add_source(struct reader *reader, struct source *source)
{
    fold_repeats(source);
    for (size_t i = 0; i < source->blocks.count; i++) {
        const struct block *block = &source->blocks.items[i];
        uint64_t count = reader->is_set ? block->count > 0 : block->count;
        position start = position_of(block->first, block->columns[0]);
        /* The end is exclusive, so a block that ends at column 1 has nothing of that line. */
        uint32_t last = block->last - (block->columns[1] == 1 && block->last > block->first);

        input_add_lines(reader->input, &reader->draft, (struct line_range){ block->first, last },
                        count);
        VEC_PUSH(
            reader->draft.records.regions,
            (struct region){ { start, MAX(start, position_of(block->last, block->columns[1])) },
                             count,
                             block->statements });
    }
    reader->draft.traits = TRAIT_REGIONS | (reader->is_set ? TRAIT_ONLY_RAN : 0);
    input_keep_largest_counts(&reader->draft);
    input_add(reader->input, &reader->draft, name_span(&source->path));
    free(source->blocks.items);
}

static void end_profile(struct reader *reader)
{
    for (size_t i = 0; i < reader->sources.in_order.count; i++)
        add_source(reader, reader->sources.in_order.items[i]);
    waiting_sources_free(&reader->sources);
    reader->current = NULL;
}

static bool take_number(struct span *rest, uint32_t *number, char separator)
{
    return span_take_u32(rest, number) && span_take_char(rest, separator);
}

static bool read_block(struct reader *reader, struct span line)
{
    const char *colon = span_find_last(line, SPAN(":"));
    struct span rest = span_between(colon ? colon + 1 : span_end(line), span_end(line));
    struct block block;

    if (!take_number(&rest, &block.first, '.') || !take_number(&rest, &block.columns[0], ',') ||
        !take_number(&rest, &block.last, '.') || !take_number(&rest, &block.columns[1], ' ') ||
        !take_number(&rest, &block.statements, ' ') || !span_take_u64(&rest, &block.count) ||
        rest.size > 0 || block.first == 0)
        return false;
    struct span path = span_between(line.data, colon);

    if (!reader->current || !span_equal(path, name_span(&reader->current->path)))
        reader->current = waiting_source_at(&reader->sources, path, sizeof(struct source));
    /* A //line directive within a block can put its end before its start. */
    block.last = MAX(block.last, block.first);
    if (block.statements > 0)
        add_block(reader->current, &block);
    return true;
}

static bool read_mode(struct reader *reader, struct span mode)
{
    end_profile(reader);
    reader->is_set = span_equal(mode, SPAN("set"));
    return reader->is_set || span_equal(mode, SPAN("count")) || span_equal(mode, SPAN("atomic"));
}

static void read_lines(struct reader *reader, struct span text)
{
    for (struct span line; span_take_line(&text, &line);) {
        bool lacks_end = span_end(line) == span_end(text);

        reader->line++;
        span_take_prefix(&line, BYTE_ORDER_MARK);
        line = span_trim(line);
        if (line.size == 0)
            continue;
        bool is_read = span_take_prefix(&line, SPAN("mode: ")) ? read_mode(reader, line)
                                                               : read_block(reader, line);

        /* Nothing else marks the end of a profile, and a count that is cut short still reads. */
        if (is_read && lacks_end)
            input_error(
                reader->input, FAULT_CORRUPT, reader->line,
                "the input is cut off in the middle of a line: Go ends every line of a profile");
        else if (!is_read)
            input_error(
                reader->input, FAULT_FORMAT, reader->line,
                "this line of a Go profile is cut off or malformed: expected "
                "'FILE:LINE.COLUMN,LINE.COLUMN STATEMENTS COUNT' or 'mode: set|count|atomic'");
    }
}

/* What is left for the next round: a line without its end, or with a CR that an LF may follow. */
static size_t unfinished_size(struct span text)
{
    size_t size = span_ends_with(text, SPAN("\r"));

    while (size < MIN(text.size, LONGEST_LINE) && text.data[text.size - size - 1] != '\n' &&
           text.data[text.size - size - 1] != '\r')
        size++;
    return size;
}

void go_profile_read(struct input *input)
{
    static const struct package_origin origin = { true, "", "", .label = "" };
    struct reader reader = { .input = input };
    struct buffer text = { 0 };

    input->origin = &origin;
    /* The profile of a package without statements has only its mode. */
    input->is_accounted_for = true;
    for (size_t got = STEP; got == STEP && !diag_stopped(input->diag);) {
        got = stream_read(input->stream, buffer_room(&text, STEP), STEP);
        text.size += got;
        input->bytes_read += got;
        bool is_whole = got < STEP && !stream_failure(input->stream);
        size_t left = is_whole ? 0 : unfinished_size(buffer_span(&text));

        read_lines(&reader, (struct span){ text.data, text.size - left });
        memmove(text.data, text.data + text.size - left, left);
        text.size = left;
    }
    input_broke_off(input, reader.line);
    end_profile(&reader);

    buffer_free(&text);
    draft_free(&reader.draft);
}
