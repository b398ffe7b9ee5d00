#include "chunker.h"

#include "covfold/base/memory.h"

/* A chunk stays in the processor's cache from the read to the end of the parse. */
enum { READ_SIZE = 256 << 10, LONGEST_RECORD = 16 << 20 };

void chunker_start(struct chunker *chunker, struct stream *stream, const char *input)
{
    chunker->stream = stream;
    chunker->input = input;
    chunker->after_cr = chunker->seen_nul = false;
    chunker->next_line = 1;
    chunker->carried.size = chunker->test.size = 0;
}

void chunker_free(struct chunker *chunker)
{
    stream_close(chunker->stream);
    buffer_free(&chunker->carried);
    buffer_free(&chunker->test);
}

void chunk_free(struct chunk *chunk)
{
    buffer_free(&chunk->memory);
    buffer_free(&chunk->test);
    free(chunk->starts.items);
}

/* Turns CR LF and CR into LF, and returns the new size. */
static size_t unify_line_ends(struct chunker *chunker, char *text, size_t size)
{
    bool after_cr = chunker->after_cr;
    size_t kept = 0;

    for (size_t i = 0; i < size; i++) {
        char c = text[i];
        text[kept] = (char)(c == '\r' ? '\n' : c);
        kept += !(after_cr && c == '\n');
        after_cr = c == '\r';
    }
    chunker->after_cr = after_cr;
    return kept;
}

/* Indexes the chunk's memory from `from` on. Returns whether that may have a CR or NUL. */
static bool index_lines(const struct scanner *scanner, struct chunk *chunk, size_t from)
{
    size_t room = chunk->starts.count + chunk->memory.size - from + SCANNER_PADDING;
    bool is_odd;

    if (chunk->starts.capacity < room) {
        chunk->starts.capacity = room + room / 2;
        chunk->starts.items =
            xreallocarray(chunk->starts.items, chunk->starts.capacity, sizeof(uint32_t));
    }
    memset(buffer_room(&chunk->memory, SCANNER_PADDING), ' ', SCANNER_PADDING);
    chunk->starts.count += scanner->index(chunk->memory.data, from, chunk->memory.size,
                                          chunk->starts.items + chunk->starts.count, &is_odd);
    chunk->lines =
        (struct lines){ chunk->memory.data, chunk->starts.items, chunk->starts.count - 1 };
    return is_odd;
}

/* Returns false at the end of the input. */
static bool read_more(struct chunker *chunker, struct chunk *chunk)
{
    struct buffer *memory = &chunk->memory;
    size_t from = memory->size, known_lines = chunk->starts.count;
    size_t got =
        stream_read(chunker->stream, buffer_room(memory, READ_SIZE + SCANNER_PADDING), READ_SIZE);

    memory->size += got;
    if (index_lines(chunker->scanner, chunk, from) || chunker->after_cr) {
        chunker->seen_nul |= memchr(memory->data + from, '\0', got) != NULL;
        memory->size = from + unify_line_ends(chunker, memory->data + from, got);
        chunk->starts.count = known_lines;
        index_lines(chunker->scanner, chunk, from);
    }
    return got == READ_SIZE;
}

/* Keeps the lines up to the last end of a section, if there is one. */
static void cut_after_section(struct chunk *chunk)
{
    size_t count = chunk->lines.count;

    while (count > 0 && !span_equal(line_at(chunk->lines, count - 1), END_OF_RECORD))
        count--;
    chunk->continues = count == 0;
    if (count > 0)
        chunk->lines.count = count;
}

/* The next chunk must start with the test name that the parser of this one will end with. */
static void track_test(struct chunker *chunker, struct lines lines)
{
    for (size_t i = lines.count; i-- > 0;) {
        struct span whole = line_at(lines, i), line = whole;
        if (LIKELY(whole.data[0] >= 'A' && whole.data[0] < 'T'))
            continue;
        do
            line = skip_to_record(line);
        while (span_take_prefix(&line, END_OF_RECORD));
        if (span_take_prefix(&line, SPAN("TN:")) && !memchr(whole.data, '\0', whole.size)) {
            chunker->test.size = 0;
            buffer_add(&chunker->test, line);
            return;
        }
    }
}

/* Reads until the chunk has a whole line, or is the last. */
static void fill(struct chunker *chunker, struct chunk *chunk)
{
    buffer_add(&chunk->memory, buffer_span(&chunker->carried));
    VEC_PUSH(chunk->starts, 0);
    index_lines(chunker->scanner, chunk, 0);
    do {
        chunk->is_last = !read_more(chunker, chunk);
        chunk->failure = stream_failure(chunker->stream);
        if (chunk->lines.count == 0 && chunk->memory.size > LONGEST_RECORD) {
            chunk->is_last = true;
            chunk->failure = "a record is longer than 16 MiB";
        }
    } while (chunk->lines.count == 0 && !chunk->is_last);
}

bool chunker_next(struct chunker *chunker, struct chunk *chunk)
{
    if (!chunker->stream)
        return false;
    chunk->input = chunker->input;
    chunk->first_line = chunker->next_line;
    chunk->test.size = chunk->memory.size = chunk->starts.count = 0;
    buffer_add(&chunk->test, buffer_span(&chunker->test));
    fill(chunker, chunk);
    chunk->may_hold_nul = chunker->seen_nul;
    chunk->continues = false;
    if (!chunk->is_last)
        cut_after_section(chunk);

    struct span rest =
        span_after(buffer_span(&chunk->memory), chunk->starts.items[chunk->lines.count]);
    if (chunk->is_last) {
        chunk->stub = rest;
        stream_close(chunker->stream);
        chunker->stream = NULL;
        return true;
    }
    chunker->carried.size = 0;
    buffer_add(&chunker->carried, rest);
    chunker->next_line += chunk->lines.count;
    if (chunker->tracks_tests)
        track_test(chunker, chunk->lines);
    return true;
}
