/* annotations.c - GitHub's workflow commands, which mark a pull request's missed lines. */
#include <inttypes.h>

#include "covfold/base/text.h"
#include "shortfalls.h"
#include "wording.h"

/* GitHub drops a step's further warnings without a word, and cuts longer messages. */
enum { MOST_WARNINGS = 10, LONGEST_MESSAGE = 4096, SENTENCE_ROOM = 200 };

static const struct escapes in_message = {
    .ascii = { ['%'] = "%25", ['\r'] = "%0D", ['\n'] = "%0A", ['\t'] = "\t" },
};
static const struct escapes in_property = {
    .ascii = { ['%'] = "%25",
               ['\r'] = "%0D",
               ['\n'] = "%0A",
               ['\t'] = "\t",
               [':'] = "%3A",
               [','] = "%2C" },
};

static void start_warning(struct buffer *out, const char *path, struct line_range range,
                          const char *title)
{
    buffer_add_string(out, "::warning file=");
    text_append(out, span_of(path), &in_property);
    buffer_format(out, ",line=%" PRIu32 ",endLine=%" PRIu32 ",title=%s::", range.first, range.last,
                  title);
}

static void add_warning(struct buffer *out, const char *path, struct line_range range)
{
    bool is_one = range.first == range.last;

    start_warning(out, path, range, "Not covered");
    buffer_add_string(out, is_one ? "Line " : "Lines ");
    line_range_append(out, range);
    buffer_format(out, " changed, and no test runs %s.\n", is_one ? "it" : "them");
}

/* Adds a line to a message's list, or else an ellipsis if the list is full. */
static void list_place(struct buffer *list, const char *path, const struct line_range *range)
{
    size_t before = list->size;

    if (span_ends_with(buffer_span(list), SPAN("%0A...")))
        return;
    buffer_add_string(list, "%0A");
    place_append(list, path, &in_message, range ? &(struct change_place){ .lines = *range } : NULL);
    if (list->size > LONGEST_MESSAGE - SENTENCE_ROOM) {
        list->size = before;
        buffer_add_string(list, "%0A...");
    }
}

/* The marks of partly covered lines, one for each, which get the room that missed ones leave. */
struct partial_marks {
    struct buffer *out, others;
    size_t room, lines;
    const struct file *file; /* of the last */
    uint32_t line;
};

static void add_shortfall(void *context, const struct file *file, uint32_t line,
                          const struct sentence *sentence)
{
    struct partial_marks *marks = context;
    bool is_new = file != marks->file || line != marks->line;
    struct buffer text = { 0 };

    marks->lines += is_new;
    marks->file = file;
    marks->line = line;
    if (marks->lines > marks->room) {
        if (is_new)
            list_place(&marks->others, file->identity->from_repository,
                       &(struct line_range){ line, line });
        return;
    }
    if (is_new)
        start_warning(marks->out, file->identity->from_repository,
                      (struct line_range){ line, line }, "Partly covered");
    else
        marks->out->size--; /* the end of its line */
    buffer_add_string(&text, is_new ? "" : "\n");
    sentence_append(&text, sentence);
    text_append(marks->out, buffer_span(&text), &in_message);
    buffer_add_char(marks->out, '\n');
    buffer_free(&text);
}

static void add_partial_marks(struct buffer *out, const struct output_subject *subject, size_t room)
{
    struct partial_marks marks = { out, .room = room };

    patch_each_shortfall(subject, add_shortfall, &marks);
    if (marks.lines > room)
        buffer_format(out,
                      "::notice title=Partly covered::GitHub marks %d places at most. These are "
                      "partly covered:%s\n",
                      MOST_WARNINGS, buffer_string(&marks.others));
    buffer_free(&marks.others);
}

/* What a reader must know before taking a lack of marks for good news. */
static void add_notices(struct buffer *out, const struct output_subject *subject)
{
    const struct changes *changes = subject->changes;
    struct strings notices = list_notices(subject->changes, subject->doubts);
    struct buffer files = { 0 };

    for (size_t i = 0; i < subject->verdicts->count; i++) {
        const struct verdict *verdict = &subject->verdicts->items[i];

        if (!verdict->passed)
            VEC_PUSH(notices, xformat("Failed: %s, but %s.", verdict->demand, verdict->finding));
    }
    for (size_t i = 0; i < notices.count; i++) {
        buffer_add_string(out, "::notice title=Coverage::");
        text_append(out, span_of(notices.items[i]), &in_message);
        buffer_add_char(out, '\n');
    }
    for (size_t i = 0; i < changes->unmeasured.count; i++) {
        const struct unmeasured *file = &changes->unmeasured.items[i];

        for (size_t k = 0; k < MAX(file->lines.ranges.count, 1); k++)
            list_place(&files, file->identity->from_repository,
                       k < file->lines.ranges.count ? &file->lines.ranges.items[k] : NULL);
    }
    if (files.size > 0)
        buffer_format(out, "::notice title=Not measured::" UNMEASURED_HEADING ":%s\n",
                      buffer_string(&files));
    strings_free(&notices);
    buffer_free(&files);
}

static void render(struct buffer *out, const struct output_subject *subject)
{
    const struct changes *changes = subject->changes;
    struct buffer others = { 0 };
    size_t places = 0;

    assert(changes); /* NEEDS_DIFF */
    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        struct line_range range;

        for (size_t cursor = 0; next_changed_range(file, CHANGE_NEW_MISSED, &cursor, &range);) {
            if (places++ < MOST_WARNINGS)
                add_warning(out, file->identity->from_repository, range);
            else
                list_place(&others, file->identity->from_repository, &range);
        }
    }
    if (places > MOST_WARNINGS)
        buffer_format(out,
                      "::notice title=Not covered::GitHub marks %d places at most. No test runs "
                      "%zu more:%s\n",
                      MOST_WARNINGS, places - MOST_WARNINGS, buffer_string(&others));
    add_partial_marks(out, subject, MOST_WARNINGS - MIN(places, MOST_WARNINGS));
    add_notices(out, subject);
    buffer_free(&others);
}

const struct output_format annotations_output = { .needs = NEEDS_DIFF | NEEDS_FROM_TOP,
                                                  .render = render };
