#include "skimmer.h"

enum { READ_SIZE = 128 << 10, LONGEST_HEAD = 8 << 10 };

/* Offsets into the chunk's memory. */
struct window {
    struct stream *stream;
    struct chunk *chunk;
    size_t taken, compared, lines_end;
};

static void forget_taken(struct window *window)
{
    struct buffer *text = &window->chunk->memory;

    if (window->taken == 0)
        return;
    text->size -= window->taken;
    memmove(text->data, text->data + window->taken, text->size);
    window->compared -= window->taken;
    window->lines_end -= window->taken;
    window->taken = 0;
}

static void find_lines_end(struct window *window, size_t from)
{
    chunk_pad(window->chunk);
    const char *last = span_find_last(span_after(window->chunk->text, from), SPAN("\n"));

    if (last)
        window->lines_end = (size_t)(last + 1 - window->chunk->text.data);
}

/* The whole lines that have not been compared. If there are none, it reads once more. */
static struct span lines_ahead(struct window *window)
{
    struct buffer *text = &window->chunk->memory;

    if (window->compared == window->lines_end) {
        forget_taken(window);
        size_t known = text->size;

        text->size +=
            stream_read(window->stream, buffer_room(text, READ_SIZE + SCANNER_PADDING), READ_SIZE);
        find_lines_end(window, known);
    }
    return (struct span){ text->data + window->compared, window->lines_end - window->compared };
}

/* Returns how many lines it has taken. */
static size_t take_section(struct skimmer *skimmer, struct window *window,
                           const struct section_head *head)
{
    struct repeat repeat = repeats_expect(skimmer->repeats, head, &skimmer->comparer);

    if (!repeat.sum)
        return 0;
    while (!repeat_is_whole(&repeat)) {
        struct span rest = lines_ahead(window);

        if (rest.size == 0 || !repeat_compare(&repeat, &rest))
            return 0;
        window->compared = window->lines_end - rest.size;
    }
    return repeat_add(&repeat, head->input);
}

/* Whether the grammar would take it as it stands. */
static bool is_plain(struct span line)
{
    return line.size > 0 && line.size < LONGEST_HEAD && !is_space(span_end(line)[-1]) &&
           !memchr(line.data, '\r', line.size) && !memchr(line.data, '\0', line.size);
}

void skim(struct skimmer *skimmer, struct chunker *chunker, struct chunk *chunk)
{
    struct window window = { .stream = chunker->stream, .chunk = chunk };

    find_lines_end(&window, 0);
    while (*skimmer->helpers == 0) {
        struct span rest = lines_ahead(&window), line;
        size_t lines = 0;

        if (!span_take_field(&rest, '\n', &line) || !is_plain(line))
            break;
        if (span_take_prefix(&line, SPAN("TN:"))) {
            buffer_set(&chunker->test, line);
            window.compared = window.lines_end - rest.size;
            lines = 1;
        } else if (span_take_prefix(&line, SPAN("SF:"))) {
            lines = take_section(
                skimmer, &window,
                &(struct section_head){ line, buffer_span(&chunker->test), chunker->input });
            skimmer->has_taken |= lines > 0;
        }
        if (lines == 0)
            break;
        chunker->next_line += lines;
        window.taken = window.compared;
    }
    forget_taken(&window);
}
