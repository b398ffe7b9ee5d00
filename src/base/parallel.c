#include "covfold/base/parallel.h"

#include <inttypes.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

#include "covfold/base/progress.h"
#include "covfold/base/stream.h"

/* The demangler keeps its work on the stack, and some C libraries give a thread very little. */
enum { STACK_SIZE = 8 << 20 };

/* What the threads of one parallel_for() share. */
struct task_queue {
    const struct runtime *rt;
    const char *activity;
    size_t tasks;
    task_fn *run;
    void *context;
    atomic_size_t next_task;
    atomic_uint next_worker;
};

static void *work(void *argument)
{
    struct task_queue *queue = argument;
    unsigned worker = queue->next_worker++;

    while (!diag_stopped(queue->rt->diag)) {
        size_t task = queue->next_task++;
        if (task >= queue->tasks)
            break;
        if (queue->activity)
            progress_show(queue->rt->progress, queue->activity, task, queue->tasks);
        queue->run(queue->context, task, worker);
    }
    return NULL;
}

void parallel_for(const struct runtime *rt, const char *activity, size_t tasks, task_fn *run,
                  void *context)
{
    struct task_queue queue = { rt, activity, tasks, run, .context = context };
    size_t wanted = MIN(rt->threads, tasks), started = 0;
    pthread_t *helpers = xcalloc(wanted, sizeof *helpers);
    pthread_attr_t attributes;

    assert(rt->threads > 0);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    /* If a thread cannot start, the others do its share. */
    while (started + 1 < wanted &&
           pthread_create(&helpers[started], &attributes, work, &queue) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    work(&queue);
    while (started > 0)
        pthread_join(helpers[--started], NULL);
    free(helpers);
    progress_erase(rt->progress);
}

clockid_t thread_clock(void)
{
    clockid_t clock = CLOCK_PROCESS_CPUTIME_ID;

#ifdef HAVE_PTHREAD_GETCPUCLOCKID
    pthread_getcpuclockid(pthread_self(), &clock);
#endif
    return clock;
}

/* A container's share of CPU time, in whole CPUs. */
static uint64_t cpu_quota(void)
{
    struct buffer text = { 0 };
    uint64_t cpus = UINT64_MAX, quota, period;

    if (!read_text_file("/sys/fs/cgroup/cpu.max", SETTINGS_LIMIT, &text)) {
        struct span rest = buffer_span(&text);
        if (span_take_u64(&rest, &quota) && span_take_char(&rest, ' ') &&
            span_take_u64(&rest, &period) && period > 0)
            cpus = howmany(quota, period);
    }
    buffer_free(&text);
    return cpus;
}

unsigned usable_cpus(void)
{
    long cpus = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cpus = CPU_COUNT(&allowed);
#endif
    uint64_t quota = cpu_quota();
    return cpus < 1 || quota < 1 ? 1 : (unsigned)MIN((uint64_t)cpus, quota);
}
