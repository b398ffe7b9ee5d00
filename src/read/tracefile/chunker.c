#include "chunker.h"

#include "covfold/base/memory.h"

/* A chunk stays in the processor's cache from the read to the end of the parse. */
enum { READ_SIZE = 128 << 10, LONGEST_RECORD = 16 << 20 };

void chunker_start(struct chunker *chunker, struct stream *stream, const char *input,
                   bool tracks_tests)
{
    *chunker = (struct chunker){ stream,
                                 input,
                                 tracks_tests,
                                 .next_line = 1,
                                 .carried = chunker->carried,
                                 .test = chunker->test };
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
}

struct survey {
    uint64_t line_feeds;
    uint64_t controls; /* bytes up to CR, line feeds included */
};

/* Blocks of a fixed size with counters of one byte are what compilers turn into vector code. */
static struct survey survey_of(struct span text)
{
    enum { BLOCK = 224 };
    const unsigned char *bytes = (const unsigned char *)text.data;
    struct survey survey = { 0 };
    size_t at = 0;

    for (; at + BLOCK <= text.size; at += BLOCK) {
        unsigned char line_feeds = 0, controls = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            line_feeds += bytes[at + i] == '\n';
            controls += bytes[at + i] <= '\r';
        }
        survey.line_feeds += line_feeds;
        survey.controls += controls;
    }
    for (; at < text.size; at++) {
        survey.line_feeds += bytes[at] == '\n';
        survey.controls += bytes[at] <= '\r';
    }
    return survey;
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

/* Returns false at the end of the input. */
static bool read_more(struct chunker *chunker, struct buffer *memory)
{
    char *fresh = buffer_room(memory, READ_SIZE + CHUNK_PADDING);
    size_t got = stream_read(chunker->stream, fresh, READ_SIZE), size = got;
    struct survey survey = survey_of((struct span){ fresh, size });

    if (survey.controls > survey.line_feeds || chunker->after_cr) {
        size = unify_line_ends(chunker, fresh, size);
        survey = survey_of((struct span){ fresh, size });
        chunker->seen_nul |= memchr(fresh, '\0', size) != NULL;
    }
    chunker->lines_read += survey.line_feeds;
    memory->size += size;
    memset(fresh + size, 0, CHUNK_PADDING);
    return got == READ_SIZE;
}

/* What follows the last `mark` in `text`, or NULL. */
static const char *after_last(struct span text, struct span mark)
{
    const char *at = span_find_last(text, mark);

    return at ? at + mark.size : NULL;
}

/* The next chunk must start with the test name that the parser of this one will end with. */
static void track_test(struct chunker *chunker, struct span text)
{
    struct span before = text, line;

    for (const char *tag; (tag = span_find_last(before, SPAN("TN:")));) {
        const char *start = after_last(span_between(text.data, tag), SPAN("\n"));
        before = span_between(text.data, start ? start : text.data);
        struct span rest = span_after(text, before.size);
        span_take_field(&rest, '\n', &line);
        bool is_text = !memchr(line.data, '\0', line.size);
        do
            line = skip_to_record(line);
        while (span_take_prefix(&line, END_OF_RECORD));
        if (is_text && span_take_prefix(&line, SPAN("TN:"))) {
            chunker->test.size = 0;
            buffer_add(&chunker->test, line);
            return;
        }
    }
}

/* Reads until there is a place to cut, and returns it. */
static const char *fill(struct chunker *chunker, struct chunk *chunk)
{
    for (size_t searched = 0;; searched = chunk->memory.size) {
        chunk->is_last = !read_more(chunker, &chunk->memory);
        struct span all = buffer_span(&chunk->memory);
        const char *line_end = after_last(span_after(all, searched), SPAN("\n"));
        if (chunk->is_last) {
            chunk->failure = stream_failure(chunker->stream);
            return line_end ? line_end : all.data;
        }
        if (line_end) {
            /* Searching for the rarer letter skips most lines. */
            const char *end = after_last(all, SPAN("_record\n"));
            chunk->continues =
                !end || !span_ends_with(span_between(all.data, end), SPAN("\nend_of_record\n"));
            return chunk->continues ? line_end : end;
        }
        if (all.size > LONGEST_RECORD) {
            chunk->is_last = true;
            chunk->failure = "a record is longer than 16 MiB";
            return all.data;
        }
    }
}

bool chunker_next(struct chunker *chunker, struct chunk *chunk)
{
    if (!chunker->stream)
        return false;
    *chunk = (struct chunk){ .input = chunker->input,
                             .first_line = chunker->next_line,
                             .test = chunk->test,
                             .memory = chunk->memory };
    chunk->test.size = chunk->memory.size = 0;
    buffer_add(&chunk->test, buffer_span(&chunker->test));
    buffer_add(&chunk->memory, buffer_span(&chunker->carried));

    const char *cut = fill(chunker, chunk);
    struct span rest = span_between(cut, span_end(buffer_span(&chunk->memory)));
    chunk->text = span_between(chunk->memory.data, cut);
    chunk->may_hold_nul = chunker->seen_nul;
    if (chunk->is_last) {
        chunk->stub = rest;
        stream_close(chunker->stream);
        chunker->stream = NULL;
        return true;
    }
    chunker->carried.size = 0;
    buffer_add(&chunker->carried, rest);
    chunker->next_line = 1 + chunker->lines_read - survey_of(rest).line_feeds;
    if (chunker->tracks_tests)
        track_test(chunker, chunk->text);
    return true;
}
