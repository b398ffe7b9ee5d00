#include "covfold/base/watchdog.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

enum { STEP_SECONDS = 2, CACHE_LINE = 64 };

struct watched {
    atomic_size_t steps;
    const char *subject; /* NULL while the worker is elsewhere */
    clockid_t clock;
    size_t steps_seen;
    time_t seen_at;         /* on `clock` */
    char apart[CACHE_LINE]; /* from the next worker's `steps` */
};

struct watchdog {
    const struct runtime *rt;
    const char *complaint;
    pthread_t thread;
    pthread_mutex_t lock; /* guards all but the steps */
    pthread_cond_t dismissal;
    bool started, dismissed;
    struct watched *workers;
};

static time_t seconds_on(clockid_t clock)
{
    struct timespec now = { 0 };

    clock_gettime(clock, &now);
    return now.tv_sec;
}

static void inspect(const struct watchdog *watchdog, struct watched *worker)
{
    size_t steps = worker->steps;

    if (steps != worker->steps_seen) {
        worker->steps_seen = steps;
        worker->seen_at = seconds_on(worker->clock);
    } else if (seconds_on(worker->clock) - worker->seen_at > STEP_SECONDS) {
        diag_fail(watchdog->rt->diag, (struct place){ .file = worker->subject }, "%s",
                  watchdog->complaint);
        diag_flush(watchdog->rt->diag);
        abandon_run();
    }
}

static void *keep_watch(void *argument)
{
    struct watchdog *watchdog = argument;

    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->dismissed) {
        for (unsigned i = 0; i < watchdog->rt->threads; i++)
            if (watchdog->workers[i].subject)
                inspect(watchdog, &watchdog->workers[i]);
        struct timespec next_round = { .tv_sec = seconds_on(CLOCK_REALTIME) + 1 };
        pthread_cond_timedwait(&watchdog->dismissal, &watchdog->lock, &next_round);
    }
    pthread_mutex_unlock(&watchdog->lock);
    return NULL;
}

struct watchdog *watchdog_new(const struct runtime *rt, const char *complaint)
{
    struct watchdog *watchdog = xcalloc(1, sizeof *watchdog);

    watchdog->rt = rt;
    watchdog->complaint = complaint;
    watchdog->workers = xcalloc(rt->threads, sizeof *watchdog->workers);
    pthread_mutex_init(&watchdog->lock, NULL);
    pthread_cond_init(&watchdog->dismissal, NULL);
    watchdog->started = pthread_create(&watchdog->thread, NULL, keep_watch, watchdog) == 0;
    return watchdog;
}

void watchdog_free(struct watchdog *watchdog)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->dismissed = true;
    pthread_cond_signal(&watchdog->dismissal);
    pthread_mutex_unlock(&watchdog->lock);
    if (watchdog->started)
        pthread_join(watchdog->thread, NULL);
    pthread_cond_destroy(&watchdog->dismissal);
    pthread_mutex_destroy(&watchdog->lock);
    free(watchdog->workers);
    free(watchdog);
}

void watchdog_enter(struct watchdog *watchdog, unsigned worker, const char *subject)
{
    pthread_mutex_lock(&watchdog->lock);
    watchdog->workers[worker].subject = subject;
    pthread_getcpuclockid(pthread_self(), &watchdog->workers[worker].clock);
    watchdog_step(watchdog, worker);
    pthread_mutex_unlock(&watchdog->lock);
}

void watchdog_step(struct watchdog *watchdog, unsigned worker)
{
    watchdog->workers[worker].steps++;
}

void watchdog_leave(struct watchdog *watchdog, unsigned worker)
{
    watchdog_enter(watchdog, worker, NULL);
}
