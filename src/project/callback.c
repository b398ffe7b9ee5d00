#include "covfold/project/callback.h"

#include <stdio.h>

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
                  const char *const arguments[], struct span input, struct reply *reply)
{
    VEC(char *) argv = { 0 };

    for (size_t i = 0; i < callback->words.count; i++)
        VEC_PUSH(argv, callback->words.items[i]);
    for (; *arguments; arguments++)
        VEC_PUSH(argv, (char *)*arguments);
    VEC_PUSH(argv, NULL);
    process_run(rt, &(struct launch){ .argv = argv.items }, input, reply);
    free(argv.items);
    if (reply->status == 0)
        fwrite(buffer_string(&reply->errors), 1, reply->errors.size, stderr);
    if (reply->status < 0)
        callback_report(rt, callback, FAULT_CALLBACK, NULL, reply);
    return reply->status >= 0;
}

bool callback_ask(const struct runtime *rt, const struct callback *callback, enum fault fault,
                  const char *const arguments[], struct span input, struct reply *reply)
{
    if (callback_run(rt, callback, arguments, input, reply) && reply->status > 0)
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
                          const struct builtin_option *options, struct strings *operands)
{
    const struct strings *words = &callback->words;

    for (size_t i = 1; i < words->count; i++) {
        struct span value = span_of(words->items[i]), name = value;
        const struct builtin_option *option = options;

        if (operands && words->items[i][0] != '-') {
            strings_add(operands, words->items[i]);
            continue;
        }
        span_take_field(&value, '=', &name);
        while (option->name && !span_equal(name, span_of(option->name)))
            option++;
        bool takes_next = (option->values || option->has_value) && value.size == 0;

        if (!option->name || (takes_next && i + 1 == words->count))
            return diag_fail(diag, NOWHERE, "--%s: covfold's %s %s '%s'", callback->option,
                             callback->builtin,
                             option->name ? "needs a value for" : "has no option", words->items[i]);
        if (takes_next)
            value = span_of(words->items[++i]);
        if (option->values)
            strings_add_span(option->values, value);
        if (option->flag)
            *option->flag = true;
    }
    return true;
}
