/* The readable names of a coverage's functions, made once for all the writers.
 *
 * libiberty spins on some crafted symbols and cannot be interrupted, so a watchdog thread ends the
 * run then. It goes by each worker's CPU time, so a busy machine does not set it off. */
#include "covfold/model/demangling.h"

#include <stdatomic.h>
#include <time.h>

#include "covfold/base/demangle.h"
#include "covfold/base/parallel.h"
#include "covfold/model/coverage.h"

enum { SECONDS_PER_SYMBOL = 2 };

struct worker {
    atomic_size_t symbols; /* how many it has begun */
    const char *path;      /* NULL between files */
    clockid_t clock;
    size_t symbols_seen;    /* by the watchdog */
    time_t seen_at;         /* on `clock` */
    char apart[CACHE_LINE]; /* from the next worker's `symbols` */
};

struct watchdog {
    struct diag *diag;
    unsigned worker_count;
    pthread_t thread;
    bool has_started;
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
        diag_fail(diag, (struct place){ .file = worker->path },
                  "one of this source's function names takes seconds to demangle, "
                  "as no compiler's does; --exclude the source");
        diag_flush(diag);
        abandon_run();
    }
}

static void *watch_workers(void *argument)
{
    struct watchdog *watchdog = argument;

    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->has_ended) {
        for (unsigned i = 0; i < watchdog->worker_count; i++)
            if (watchdog->workers[i].path)
                end_run_if_stuck(&watchdog->workers[i], watchdog->diag);
        struct timespec next_round = { .tv_sec = seconds_on(CLOCK_REALTIME) + 1 };
        pthread_cond_timedwait(&watchdog->ending, &watchdog->lock, &next_round);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

static void watchdog_start(struct watchdog *watchdog, struct diag *diag, unsigned workers)
{
    *watchdog = (struct watchdog){
        .diag = diag,
        .worker_count = workers,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .ending = PTHREAD_COND_INITIALIZER,
        .workers = xcalloc(workers, sizeof *watchdog->workers),
    };
    watchdog->has_started = pthread_create(&watchdog->thread, NULL, watch_workers, watchdog) == 0;
}

static void watchdog_stop(struct watchdog *watchdog)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->has_ended = true;
    pthread_cond_signal(&watchdog->ending);
    pthread_mutex_unlock(&watchdog->lock);
    if (watchdog->has_started)
        pthread_join(watchdog->thread, NULL);
    free(watchdog->workers);
}

static void announce_file(struct watchdog *watchdog, struct worker *worker, const char *path)
{
    pthread_mutex_lock(&watchdog->lock);
    worker->path = path;
    worker->clock = thread_clock();
    worker->symbols++;
    pthread_mutex_unlock(&watchdog->lock);
}

static const char **demangle_watched(struct watchdog *watchdog, struct worker *worker,
                                     const struct function *functions, size_t count,
                                     const char *path, struct arena *arena)
{
    struct buffer texts = { 0 };

    /* One string after another; an empty one where the symbol is to be shown as it is. */
    announce_file(watchdog, worker, path);
    for (size_t i = 0; i < count; i++) {
        worker->symbols++;
        prefetch(functions[MIN(i + 1, count - 1)].name, 3 * (size_t)CACHE_LINE);
        demangle(&texts, functions[i].name->text);
        buffer_add_char(&texts, '\0');
    }
    announce_file(watchdog, worker, NULL);

    arena_reserve(arena, (count + 2) * sizeof(char *) + texts.size);
    const char *text = arena_copy(arena, buffer_span(&texts));
    const char **names = arena_alloc(arena, count * sizeof(char *));
    for (size_t i = 0; i < count; i++, text += strlen(text) + 1)
        names[i] = text;
    buffer_free(&texts);
    return names;
}

const char **section_demangle(const struct section *section, const char *path, struct diag *diag,
                              struct arena *arena)
{
    struct watchdog watchdog;

    watchdog_start(&watchdog, diag, 1);
    const char **names = demangle_watched(&watchdog, watchdog.workers, section->functions.items,
                                          section->functions.count, path, arena);
    watchdog_stop(&watchdog);
    return names;
}

struct demangling {
    struct coverage *coverage;
    struct watchdog watchdog;
};

static void demangle_file(void *context, size_t index, unsigned worker)
{
    struct demangling *work = context;
    struct file *file = work->coverage->files.items[index];

    if (!file->demangled)
        file->demangled = demangle_watched(&work->watchdog, &work->watchdog.workers[worker],
                                           file->functions.items, file->functions.count,
                                           file->path.text, &file->arena);
}

void coverage_demangle(struct coverage *coverage, const struct runtime *rt)
{
    struct demangling work = { .coverage = coverage };

    watchdog_start(&work.watchdog, rt->diag, rt->threads);
    parallel_for(rt, "Demangling", coverage->files.count, demangle_file, &work);
    watchdog_stop(&work.watchdog);
}

struct span file_function_name(const struct file *file, size_t index)
{
    return file->demangled && *file->demangled[index]
               ? span_of(file->demangled[index])
               : name_span(file->functions.items[index].name);
}

bool file_set_function_names(struct file *file, struct span names)
{
    const char **texts = arena_alloc(&file->arena, file->functions.count * sizeof *texts);
    struct span line;

    for (size_t i = 0; i < file->functions.count; i++) {
        if (!span_take_line(&names, &line) || span_trim(line).size == 0)
            return false;
        texts[i] = arena_copy(&file->arena, span_trim(line));
    }
    if (names.size == 0)
        file->demangled = texts;
    return names.size == 0;
}
