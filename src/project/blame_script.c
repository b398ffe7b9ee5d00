/* blame_script.c - reads what an --annotate-script prints for each line of a source:
 *
 *     COMMIT|AUTHOR[;FULL NAME]|2020-01-02T03:04:05+00:00|TEXT */
#include <inttypes.h>
#include <time.h>

#include "blaming.h"

/* W3CDTF lets the seconds, their fraction or the whole time be left out. */
static bool parse_time(struct span text, int64_t *time, int64_t *zone)
{
    char *copy = xspandup(span_trim(text));
    struct tm parts = { 0 };
    const char *rest = strptime(copy, "%Y-%m-%d", &parts), *after;

    if (rest && (*rest == 'T' || *rest == ' '))
        rest = strptime(rest + 1, "%R", &parts);
    if (rest && (after = strptime(rest, ":%S", &parts)))
        rest = after + strspn(after, ".0123456789");
    bool is_time = rest && (!*rest || parse_zone(span_trim(span_of(rest)), zone));

    *time = timegm(&parts) - *zone;
    free(copy);
    return is_time;
}

/* Sets `commit` to NULL for a line that has no author. Returns false if it is malformed. */
static bool read_line(struct blaming *blaming, struct file *file, struct span id, struct span names,
                      struct span date, const struct commit **commit)
{
    bool is_committed = !span_equal(id, SPAN("NONE"));
    struct span author = names;
    int64_t time = blaming->now, zone = 0;

    if (id.size == 0 || !(span_equal(date, SPAN("NONE")) || parse_time(date, &time, &zone)))
        return false;
    span_take_field(&names, ';', &author);
    if (is_committed)
        blaming->has_commits = true;
    *commit = span_equal(author, SPAN("NONE"))
                  ? NULL
                  : file_keep_commit(file, is_committed ? id : SPAN(""), author,
                                     names.size > 0 ? names : author, time, zone);
    return true;
}

/* Returns the first line that is malformed, or an empty span without data. */
static struct span read_lines(struct blaming *blaming, struct file *file, struct span rest)
{
    const struct commit *commit = NULL;
    struct span previous = SPAN("");

    for (struct span line; span_take_field(&rest, '\n', &line);) {
        struct span text = line, id, names, date;

        if (!span_take_field(&text, '|', &id) || !span_take_field(&text, '|', &names) ||
            !span_take_field(&text, '|', &date))
            return line;
        struct span facts = span_between(line.data, span_end(date));

        if (!span_equal(facts, previous) && !read_line(blaming, file, id, names, date, &commit))
            return line;
        previous = facts;
        VEC_PUSH(file->commits, commit);
    }
    return (struct span){ 0 };
}

void blame_by_script(struct blaming *blaming, struct file *file, const uint64_t *lines)
{
    enum { LONGEST_QUOTE = 80 };
    struct diag *diag = blaming->rt->diag;
    struct place place = { .file = file->path.text };
    struct reply reply = { 0 };

    if (callback_ask(blaming->rt, &blaming->options->script, FAULT_ANNOTATE,
                     ARGUMENTS(file->identity->location), SPAN(""), &reply)) {
        struct span bad = read_lines(blaming, file, buffer_span(&reply.output));
        bool is_whole = !lines || *lines == file->commits.count;

        if (bad.data)
            diag_error(diag, FAULT_ANNOTATE, place,
                       "--annotate-script printed '%.*s', not COMMIT|AUTHOR|DATE|TEXT",
                       (int)MIN(bad.size, LONGEST_QUOTE), bad.data);
        else if (!is_whole)
            diag_error(diag, FAULT_ANNOTATE, place,
                       "--annotate-script printed %zu lines, but the source has %" PRIu64,
                       file->commits.count, *lines);
        if (bad.data || !is_whole)
            file->commits.count = 0;
    }
    reply_free(&reply);
}
