/* parallel.h - runs numbered tasks on worker threads. */
#pragma once

#include <pthread.h>

#include "covfold/base/runtime.h"

/* `worker` is below rt->threads and runs one task at a time, so it can index scratch space. */
typedef void task_fn(void *context, size_t task, unsigned worker);

/* Starts the tasks in order and returns when they have ended. Once the run has stopped
 * (diag_stopped), no more are started. `activity`, unless NULL, labels the progress line. */
void parallel_for(const struct runtime *rt, const char *activity, size_t tasks, task_fn *run,
                  void *context);

/* The CPUs that this process may use. */
unsigned usable_cpus(void);

/* Takes a lock that is only ever held for microseconds, which is less than sleeping would cost. */
static inline void lock_briefly(pthread_mutex_t *lock)
{
    enum { TRIES = 1000, PAUSE = 128 };

    for (int i = 0; i < TRIES; i++) {
        if (pthread_mutex_trylock(lock) == 0)
            return;
        for (int k = 0; k < PAUSE; k++) /* Each try takes the lock's memory from its holder. */
            __asm__ volatile("");
    }
    pthread_mutex_lock(lock);
}

/* The clock of this thread's CPU time, for any thread to read; where there is none, the process's.
 */
clockid_t thread_clock(void);
