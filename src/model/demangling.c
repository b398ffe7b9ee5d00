/* The readable names of a coverage's functions, made once for all the writers.
 *
 * libiberty spins on some crafted symbols and cannot be interrupted, so a watchdog thread ends the
 * run then. It goes by each worker's CPU time, so a busy machine does not set it off. */
#include "covfold/model/coverage.h"

#include <stdatomic.h>
#include <time.h>

#include "covfold/base/demangle.h"
#include "covfold/base/parallel.h"

enum { SECONDS_PER_SYMBOL = 2, CACHE_LINE = 64 };

struct worker {
    atomic_size_t symbols;   /* how many it has begun */
    const struct file *file; /* NULL between files */
    clockid_t clock;
    size_t symbols_seen;    /* by the watchdog */
    time_t seen_at;         /* on `clock` */
    char apart[CACHE_LINE]; /* from the next worker's `symbols` */
};

struct demangling {
    const struct runtime *rt;
    struct coverage *coverage;
    pthread_mutex_t lock; /* guards what follows, but for the workers' `symbols` */
    pthread_cond_t ending;
    bool has_ended;
    struct worker *workers;
};

static time_t seconds_on(clockid_t clock)
{
    struct timespec now = { 0 };

    clock_gettime(clock, &now);
    return now.tv_sec;
}

static void end_run_if_stuck(struct worker *worker, struct diag *diag)
{
    size_t symbols = worker->symbols;

    if (symbols != worker->symbols_seen) {
        worker->symbols_seen = symbols;
        worker->seen_at = seconds_on(worker->clock);
    } else if (seconds_on(worker->clock) - worker->seen_at > SECONDS_PER_SYMBOL) {
        diag_fail(diag, (struct place){ .file = worker->file->path.text },
                  "one of this source's function names takes seconds to demangle, "
                  "as no compiler's does; --exclude the source");
        diag_flush(diag);
        abandon_run();
    }
}

static void *watch_workers(void *argument)
{
    struct demangling *work = argument;

    pthread_mutex_lock(&work->lock);
    while (!work->has_ended) {
        for (unsigned i = 0; i < work->rt->threads; i++)
            if (work->workers[i].file)
                end_run_if_stuck(&work->workers[i], work->rt->diag);
        struct timespec next_round = { .tv_sec = seconds_on(CLOCK_REALTIME) + 1 };
        pthread_cond_timedwait(&work->ending, &work->lock, &next_round);
    }
    pthread_mutex_unlock(&work->lock);
    return NULL;
}

static void announce_file(struct demangling *work, struct worker *worker, const struct file *file)
{
    pthread_mutex_lock(&work->lock);
    worker->file = file;
    pthread_getcpuclockid(pthread_self(), &worker->clock);
    worker->symbols++;
    pthread_mutex_unlock(&work->lock);
}

static void demangle_file(void *context, size_t index, unsigned worker)
{
    struct demangling *work = context;
    struct file *file = work->coverage->files.items[index];
    size_t count = file->all->functions.count;
    struct buffer names = { 0 };

    if (file->demangled)
        return;
    /* One string after another; an empty one where the symbol is to be shown as it is. */
    announce_file(work, &work->workers[worker], file);
    for (size_t i = 0; i < count; i++) {
        work->workers[worker].symbols++;
        demangle(&names, file->all->functions.items[i].name->text);
        buffer_add_char(&names, '\0');
    }
    announce_file(work, &work->workers[worker], NULL);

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
        .rt = rt,
        .coverage = coverage,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .ending = PTHREAD_COND_INITIALIZER,
        .workers = xcalloc(rt->threads, sizeof *work.workers),
    };
    pthread_t watchdog;
    bool is_watched = pthread_create(&watchdog, NULL, watch_workers, &work) == 0;

    parallel_for(rt, "Demangling", coverage->files.count, demangle_file, &work);
    pthread_mutex_lock(&work.lock);
    work.has_ended = true;
    pthread_cond_signal(&work.ending);
    pthread_mutex_unlock(&work.lock);
    if (is_watched)
        pthread_join(watchdog, NULL);
    free(work.workers);
}

struct span file_function_name(const struct file *file, size_t index)
{
    if (file->demangled && *file->demangled[index])
        return span_of(file->demangled[index]);
    return name_span(file->all->functions.items[index].name);
}
