#include "covfold/base/progress.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "covfold/base/memory.h"

enum { FIRST_DRAW_MS = 400, REDRAW_MS = 100 };

struct progress {
    pthread_mutex_t lock;
    int64_t next_draw_ms;
    int width; /* of what is on the line */
};

static int64_t now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct progress *progress_new(void)
{
    if (!isatty(STDERR_FILENO))
        return NULL;
    struct progress *progress = xcalloc(1, sizeof *progress);
    pthread_mutex_init(&progress->lock, NULL);
    progress->next_draw_ms = now_ms() + FIRST_DRAW_MS;
    return progress;
}

void progress_free(struct progress *progress)
{
    if (!progress)
        return;
    progress_erase(progress);
    pthread_mutex_destroy(&progress->lock);
    free(progress);
}

void progress_show(struct progress *progress, const char *activity, size_t done, size_t total)
{
    if (!progress || pthread_mutex_trylock(&progress->lock) != 0)
        return;
    int64_t now = now_ms();
    if (now >= progress->next_draw_ms) {
        static const char bar[] = "====================";
        int width = fprintf(stderr, "\r[%-*.*s] %s: %zu of %zu", (int)strlen(bar),
                            (int)(strlen(bar) * done / MAX(total, 1)), bar, activity, done, total);
        progress->width = MAX(progress->width, width);
        progress->next_draw_ms = now + REDRAW_MS;
    }
    pthread_mutex_unlock(&progress->lock);
}

void progress_erase(struct progress *progress)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    if (progress->width > 0)
        fprintf(stderr, "\r%*s\r", progress->width, "");
    progress->width = 0;
    pthread_mutex_unlock(&progress->lock);
}
