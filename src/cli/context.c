#include "context.h"

#include "covfold/base/json_text.h"
#include "covfold/base/outfile.h"
#include "covfold/cli/destinations.h"

static struct span key_of(const char *line)
{
    return (struct span){ line, strcspn(line, " \t") };
}

/* The first word of a line is its key, and the values of one key are joined. */
static void add_members(struct buffer *out, const struct strings *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        struct span key = key_of(lines->items[i]);
        size_t first = 0;

        while (!span_equal(key_of(lines->items[first]), key))
            first++;
        if (first < i)
            continue;
        json_put_key(out, key);
        struct buffer value = { 0 };

        for (size_t k = i; k < lines->count; k++)
            if (span_equal(key_of(lines->items[k]), key))
                buffer_format(&value, "%s%.*s", k > i ? "\n" : "",
                              SPAN_ARG(span_trim(span_of(lines->items[k] + key.size))));
        json_put_text(out, NULL, buffer_span(&value));
        buffer_free(&value);
    }
}

static void save_context(const struct run *run, const char *path)
{
    struct buffer json = { 0 };

    buffer_add_string(&json, "{\"context\": {");
    add_members(&json, &run->context);
    buffer_add_string(&json, "}}\n");
    if (destination_loses_nothing(run->job, path, NULL, &run->job->operands))
        outfile_save(&run->rt, path, buffer_span(&json));
    buffer_free(&json);
}

bool context_ask(struct run *run)
{
    const struct job *job = run->job;
    struct reply reply = { 0 };

    if (callback_is_set(&job->context_script) &&
        callback_ask(&run->rt, &job->context_script, FAULT_CALLBACK, ARGUMENTS(NULL), SPAN(""),
                     &reply))
        for (struct span rest = buffer_span(&reply.output), line; span_take_line(&rest, &line);)
            if (span_trim(line).size > 0)
                strings_add_span(&run->context, span_trim(line));
    if (job->context_file)
        save_context(run, job->context_file);
    reply_free(&reply);
    return !diag_stopped(run->rt.diag);
}
