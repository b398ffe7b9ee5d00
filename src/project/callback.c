#include "covfold/project/callback.h"

#include <stdio.h>

#include "covfold/base/path.h"

void callback_report(const struct runtime *rt, const struct callback *callback, enum fault fault,
                     const char *subject, const struct reply *reply)
{
    char *failure = reply_failure(reply);

    if (reply->unstarted)
        diag_fail(rt->diag, NOWHERE, "--%s: %s %s", callback->option, callback->words.items[0],
                  failure);
    else
        diag_error(rt->diag, fault, (struct place){ .file = subject }, "--%s: %s %s",
                   callback->option, callback->words.items[0], failure);
    free(failure);
}

bool callback_run(const struct runtime *rt, const struct callback *callback,
                  const char *const arguments[], struct span to_read, struct reply *reply)
{
    VEC(char *) argv = { 0 };

    assert(callback_is_set(callback) && !callback->builtin);
    for (size_t i = 0; i < callback->words.count; i++)
        VEC_PUSH(argv, callback->words.items[i]);
    for (; *arguments; arguments++)
        VEC_PUSH(argv, (char *)*arguments);
    VEC_PUSH(argv, NULL);
    process_run(rt, &(struct launch){ .argv = argv.items }, to_read, reply);
    free(argv.items);
    if (reply->status == 0)
        fwrite(buffer_string(&reply->errors), 1, reply->errors.size, stderr);
    if (reply->status < 0)
        callback_report(rt, callback, FAULT_CALLBACK, NULL, reply);
    return reply->status >= 0;
}

bool callback_ask(const struct runtime *rt, const struct callback *callback, enum fault fault,
                  const char *const arguments[], struct span to_read, struct reply *reply)
{
    if (callback_run(rt, callback, arguments, to_read, reply) && reply->status > 0)
        callback_report(rt, callback, fault, arguments[0], reply);
    return reply->status == 0;
}

struct span reply_line(const struct reply *reply)
{
    struct span rest = buffer_span(&reply->output), line = rest;

    span_take_line(&rest, &line);
    return span_trim(line);
}

bool builtin_read_options(const struct callback *callback, struct diag *diag,
                          const struct builtin_option *options, const char **operand)
{
    const struct strings *words = &callback->words;

    for (size_t i = 1; i < words->count; i++) {
        struct span value = span_of(words->items[i]), name = value;
        const struct builtin_option *option = options;

        if (operand && words->items[i][0] != '-') {
            *operand = words->items[i];
            continue;
        }
        span_take_field(&value, '=', &name);
        while (option->name && !span_equal(name, span_of(option->name)))
            option++;
        bool takes_next = (option->value || option->values) && value.size == 0;

        if (!option->name || (takes_next && i + 1 == words->count))
            return diag_fail(diag, NOWHERE, "--%s: covfold's %s %s '%s'", callback->option,
                             callback->builtin,
                             option->name ? "needs a value for" : "has no option", words->items[i]);
        if (takes_next)
            value = span_of(words->items[++i]);
        if (option->value)
            *option->value = value.data;
        if (option->values)
            strings_add_span(option->values, value);
        if (option->flag)
            *option->flag = true;
    }
    return true;
}

char *builtin_source_path(const char *prefix, const struct file_identity *source)
{
    if (prefix && !path_is_absolute(span_of(source->written)))
        return xformat("%s/%s", prefix, source->written);
    return xstrdup(source->location);
}
