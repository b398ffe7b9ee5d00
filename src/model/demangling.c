/* The readable names of a coverage's functions, made once for all the writers. */
#include "covfold/model/coverage.h"

#include "covfold/base/demangle.h"
#include "covfold/base/parallel.h"
#include "covfold/base/watchdog.h"

struct demangling {
    struct coverage *coverage;
    struct watchdog *watchdog;
};

static void demangle_file(void *context, size_t index, unsigned worker)
{
    const struct demangling *work = context;
    struct file *file = work->coverage->files.items[index];
    size_t count = file->all->functions.count;
    struct buffer names = { 0 };

    if (file->demangled)
        return;
    /* One string after another; an empty one where the symbol is to be shown as it is. */
    watchdog_enter(work->watchdog, worker, file->path.text);
    for (size_t i = 0; i < count; i++) {
        watchdog_step(work->watchdog, worker);
        demangle(&names, file->all->functions.items[i].name->text);
        buffer_add_char(&names, '\0');
    }
    watchdog_leave(work->watchdog, worker);

    arena_reserve(&file->arena, (count + 2) * sizeof(char *) + names.size);
    const char *name = arena_copy(&file->arena, buffer_span(&names));
    file->demangled = arena_alloc(&file->arena, count * sizeof(char *));
    for (size_t i = 0; i < count; i++, name += strlen(name) + 1)
        file->demangled[i] = name;
    buffer_free(&names);
}

void coverage_demangle(struct coverage *coverage, const struct runtime *rt)
{
    struct demangling work = {
        coverage, watchdog_new(rt, "one of this source's function names takes seconds to demangle, "
                                   "as no compiler's does; --exclude the source")
    };

    parallel_for(rt, "Demangling", coverage->files.count, demangle_file, &work);
    watchdog_free(work.watchdog);
}

struct span file_function_name(const struct file *file, size_t index)
{
    if (file->demangled && *file->demangled[index])
        return span_of(file->demangled[index]);
    return name_span(file->all->functions.items[index].name);
}
