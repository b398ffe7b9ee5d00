#include "chunker.h"

#include "covfold/base/memory.h"
#include "skimmer.h"

/* Most chunks stay in the processor's cache from the read to the end of the parse. One grows to
 * hold a long section whole, which is quicker to parse. */
enum { READ_SIZE = 256 << 10, MOST_BYTES = 4 << 20, MOST_LINES = 1 << 16 };
enum { LONGEST_RECORD = 16 << 20 };

void chunker_start(struct chunker *chunker, struct stream *stream, const char *input)
{
    chunker->stream = stream;
    chunker->input = input;
    chunker->after_cr = chunker->seen_nul = chunker->continues = false;
    chunker->next_line = 1;
    chunker->carried.size = chunker->test.size = 0;
}

void chunker_free(struct chunker *chunker)
{
    stream_close(chunker->stream);
    buffer_free(&chunker->carried);
    buffer_free(&chunker->test);
}

void chunk_start(struct chunk *chunk, const char *input, struct span test)
{
    *chunk = (struct chunk){
        .input = input, .first_line = 1, .test = chunk->test, .memory = chunk->memory
    };
    chunk->test.size = chunk->memory.size = 0;
    buffer_add(&chunk->test, test);
}

void chunk_reserve(struct chunk *chunk)
{
    buffer_room(&chunk->memory, MOST_BYTES + READ_SIZE + SCANNER_PADDING);
}

void chunk_pad(struct chunk *chunk)
{
    memset(buffer_room(&chunk->memory, SCANNER_PADDING), ' ', SCANNER_PADDING);
    chunk->text = buffer_span(&chunk->memory);
}

void chunk_free(struct chunk *chunk)
{
    buffer_free(&chunk->memory);
    buffer_free(&chunk->test);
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

/* Unifies the line ends of the chunk's memory, and counts them, from an offset on. */
static void survey(struct chunker *chunker, struct chunk *chunk, size_t from)
{
    struct buffer *memory = &chunk->memory;
    size_t size = memory->size - from;
    bool is_odd;

    chunk_pad(chunk);
    size_t lines = chunker->scanner->count_lines(span_after(chunk->text, from), &is_odd);
    if (is_odd || chunker->after_cr) {
        chunker->seen_nul |= memchr(memory->data + from, '\0', size) != NULL;
        memory->size = from + unify_line_ends(chunker, memory->data + from, size);
        chunk_pad(chunk);
        lines = chunker->scanner->count_lines(span_after(chunk->text, from), &is_odd);
    }
    chunker->lines += lines;
}

/* Returns false at the end of the input. */
static bool read_more(struct chunker *chunker, struct chunk *chunk)
{
    struct buffer *memory = &chunk->memory;
    size_t got =
        stream_read(chunker->stream, buffer_room(memory, READ_SIZE + SCANNER_PADDING), READ_SIZE);

    memory->size += got;
    survey(chunker, chunk, memory->size - got);
    return got == READ_SIZE;
}

/* Starts the chunk with what the last one and the skimmer have left. */
static void resume(struct chunker *chunker, struct chunk *chunk, struct skimmer *skimmer)
{
    bool after_cr = chunker->after_cr; /* is about the next read, not about this text */

    chunk_start(chunk, chunker->input, SPAN(""));
    buffer_add(&chunk->memory, buffer_span(&chunker->carried));
    if (skimmer && !chunker->continues && !after_cr)
        skim(skimmer, chunker, chunk);
    buffer_set(&chunk->test, buffer_span(&chunker->test));
    chunk->first_line = chunker->next_line;
    chunker->lines = 0;
    chunker->after_cr = false;
    survey(chunker, chunk, 0);
    chunker->after_cr |= after_cr;
}

/* Keeps the text up to the last `ending` that is not all before `from`, if there is one. */
static bool cut_after(const struct scanner *scanner, struct chunk *chunk, struct span ending,
                      size_t from)
{
    const char *found =
        scanner->find_last(span_after(chunk->text, from - MIN(from, ending.size - 1)), ending);

    if (found)
        chunk->text = span_between(chunk->text.data, found + ending.size);
    return found;
}

/* Reads until the chunk has a whole section, or much of one, or is the last. */
static void fill(struct chunker *chunker, struct chunk *chunk)
{
    const struct scanner *scanner = chunker->scanner;

    for (;;) {
        size_t known = chunk->memory.size;

        chunk->is_last = !read_more(chunker, chunk);
        chunk->failure = stream_failure(chunker->stream);
        uint64_t lines = chunker->lines;
        if (lines == 0 && chunk->memory.size > LONGEST_RECORD) {
            chunk->is_last = true;
            chunk->failure = "a record is longer than 16 MiB";
        }
        if (!chunk->is_last && cut_after(scanner, chunk, SPAN("\nend_of_record\n"), known))
            return;
        if (chunk->is_last || lines >= MOST_LINES ||
            (lines > 0 && chunk->memory.size >= MOST_BYTES))
            break;
    }
    chunk->continues = !chunk->is_last;
    if (!cut_after(scanner, chunk, SPAN("\n"), 0))
        chunk->text.size = 0;
}

/* The next chunk must start with the test name that the parser of this one will end with. */
static void track_test(struct chunker *chunker, struct span text)
{
    for (const char *found; (found = chunker->scanner->find_last(text, SPAN("TN:")));) {
        const char *before = span_find_last(span_between(text.data, found), SPAN("\n"));
        const char *end = memchr(found, '\n', (size_t)(span_end(text) - found));
        struct span whole = span_between(before ? before + 1 : text.data, end), line = whole;

        do
            line = skip_to_record(line);
        while (span_take_prefix(&line, END_OF_RECORD));
        if (span_take_prefix(&line, SPAN("TN:")) && !memchr(whole.data, '\0', whole.size)) {
            buffer_set(&chunker->test, line);
            return;
        }
        text = span_between(text.data, whole.data);
    }
}

bool chunker_next(struct chunker *chunker, struct chunk *chunk, struct skimmer *skimmer)
{
    if (!chunker->stream)
        return false;
    resume(chunker, chunk, skimmer);
    fill(chunker, chunk);
    chunker->continues = chunk->continues;
    chunk->may_hold_nul = chunker->seen_nul;

    struct span rest = span_after(buffer_span(&chunk->memory), chunk->text.size);
    bool is_odd;

    if (chunk->is_last) {
        chunk->stub = rest;
        stream_close(chunker->stream);
        chunker->stream = NULL;
        return true;
    }
    buffer_set(&chunker->carried, rest);
    chunker->next_line += chunker->lines - chunker->scanner->count_lines(rest, &is_odd);
    if (chunker->tracks_tests)
        track_test(chunker, chunk->text);
    return true;
}
