#include "covfold/transform/naming.h"

#include "covfold/base/parallel.h"

struct naming {
    const struct runtime *rt;
    const struct callback *callback;
    struct coverage *coverage;
};

static void set_names(const struct naming *naming, struct file *file, const struct buffer *names)
{
    if (!file_set_function_names(file, buffer_span(names)))
        diag_error(naming->rt->diag, FAULT_CALLBACK, (struct place){ .file = file->path.text },
                   "--%s: %s did not print one name for each function", naming->callback->option,
                   naming->callback->words.items[0]);
}

static void demangle_file(void *context, size_t index, unsigned worker)
{
    const struct naming *naming = context;
    struct file *file = naming->coverage->files.items[index];
    struct buffer symbols = { 0 };
    struct reply reply = { 0 };

    (void)worker;
    for (size_t i = 0; i < file->functions.count; i++)
        buffer_format(&symbols, "%s\n", file->functions.items[i].name->text);
    if (symbols.size > 0 && callback_ask(naming->rt, naming->callback, FAULT_CALLBACK,
                                         ARGUMENTS(NULL), buffer_span(&symbols), &reply))
        set_names(naming, file, &reply.output);
    reply_free(&reply);
    buffer_free(&symbols);
}

bool names_demangle_by(const struct runtime *rt, const struct callback *demangler,
                       struct coverage *coverage)
{
    parallel_for(rt, "Demangling", coverage->files.count, demangle_file,
                 &(struct naming){ rt, demangler, coverage });
    return !diag_stopped(rt->diag);
}

static void simplify_file(void *context, size_t index, unsigned worker)
{
    const struct naming *naming = context;
    struct file *file = naming->coverage->files.items[index];
    struct buffer names = { 0 };
    struct reply reply = { 0 };
    bool answers = true;

    (void)worker;
    for (size_t i = 0; answers && i < file->functions.count; i++) {
        answers = callback_ask(naming->rt, naming->callback, FAULT_CALLBACK,
                               ARGUMENTS(file_function_name(file, i).data), SPAN(""), &reply);
        buffer_format(&names, "%.*s\n", SPAN_ARG(reply_line(&reply)));
    }
    if (answers)
        set_names(naming, file, &names);
    reply_free(&reply);
    buffer_free(&names);
}

bool names_simplify_by(const struct runtime *rt, const struct callback *script,
                       struct coverage *coverage)
{
    parallel_for(rt, "Simplifying", coverage->files.count, simplify_file,
                 &(struct naming){ rt, script, coverage });
    return !diag_stopped(rt->diag);
}
