#include "covfold/base/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"

#define TEMPORARY_NAME ".covfold-XXXXXX"

/* Released before cleaning up, which needs a little memory even when none is left. */
enum { RESERVE_SIZE = 1 << 20 };

struct staged {
    char *temporary;
    /* Resolved, so that a link stays and what it names is replaced. NULL for scratch. */
    char *target;
    bool is_directory;
};

struct lock {
    char *path; /* resolved */
    int descriptor;
    bool is_made, is_synced;
};

struct staging {
    struct diag *diag;
    const char *scratch_parent;
    struct staging *outer;
    mode_t umask;
    sigset_t signals;
    pthread_t watcher;
    bool watching;
    void *reserve;

    pthread_mutex_t lock; /* guards the rest; an interrupted run never releases it */
    bool closing;
    struct staging *inner;
    VEC(struct staged) staged;
    struct strings made_directories; /* parents first */
    struct strings outdated;
    VEC(struct lock) locks;
    VEC(struct file_id) spared;
    VEC(pid_t) children;
};

/* Whether the file has not been replaced or removed since it was opened. */
static bool is_current(const struct lock *lock)
{
    struct stat opened, named;

    return fstat(lock->descriptor, &opened) == 0 && stat(lock->path, &named) == 0 &&
           file_id_compare(file_id_of(&opened), file_id_of(&named)) == 0;
}

/* One in the foreground leads no group. */
static void signal_child(pid_t child, int signal)
{
    if (kill(-child, signal) != 0)
        kill(child, signal);
}

/* Passes the signal on, and gives the children a moment to clean up, as tests may have to. */
static void interrupt_children(const struct staging *staging, int signal)
{
    enum { STEPS = 200, STEP_NS = 10000000 };

    for (size_t i = 0; i < staging->children.count; i++)
        signal_child(staging->children.items[i], signal);
    for (size_t i = 0, steps = 0; i < staging->children.count && steps < STEPS;) {
        siginfo_t ended = { 0 };
        int result =
            waitid(P_PID, (id_t)staging->children.items[i], &ended, WEXITED | WNOHANG | WNOWAIT);

        if (result != 0 || ended.si_pid != 0) {
            i++;
        } else {
            nanosleep(&(struct timespec){ .tv_nsec = STEP_NS }, NULL);
            steps++;
        }
    }
}

static void clean_up(struct staging *staging)
{
    if (staging->inner) {
        pthread_mutex_lock(&staging->inner->lock);
        clean_up(staging->inner);
    }
    for (size_t i = 0; i < staging->children.count; i++) {
        signal_child(staging->children.items[i], SIGKILL);
        waitpid(staging->children.items[i], NULL, 0);
    }
    for (size_t i = staging->staged.count; i-- > 0;) {
        const struct staged *item = &staging->staged.items[i];
        /* Other threads may still be adding files. */
        while (!remove_tree(item->temporary) && errno == ENOTEMPTY)
            continue;
    }
    for (size_t i = 0; i < staging->locks.count; i++) {
        const struct lock *lock = &staging->locks.items[i];

        if (lock->is_made && is_current(lock) && lseek(lock->descriptor, 0, SEEK_END) == 0)
            unlink(lock->path);
    }
    /* Those that hold a published output are not empty, and stay. */
    for (size_t i = staging->made_directories.count; i-- > 0;)
        rmdir(staging->made_directories.items[i]);
}

static void *watch_signals(void *argument)
{
    struct staging *staging = argument;
    int received = 0;

    sigwait(&staging->signals, &received);
    pthread_mutex_lock(&staging->lock);
    if (staging->closing && received == ABANDON_SIGNAL) {
        pthread_mutex_unlock(&staging->lock);
        return NULL;
    }
    free(staging->reserve);
    if (received != ABANDON_SIGNAL)
        interrupt_children(staging, received);
    clean_up(staging);
    if (received != ABANDON_SIGNAL) {
        sigset_t only; /* staging_free() may have sent its own signal meanwhile */

        sigemptyset(&only);
        sigaddset(&only, received);
        pthread_sigmask(SIG_UNBLOCK, &only, NULL);
        raise(received);
    }
    _exit(EXIT_FAILURE);
}

struct staging *staging_new(struct diag *diag, const char *scratch_parent)
{
    static const int interruptions[] = { SIGINT, SIGTERM, SIGHUP };
    struct staging *staging = xcalloc(1, sizeof *staging);

    staging->diag = diag;
    staging->scratch_parent = scratch_parent;
    staging->umask = umask(0);
    umask(staging->umask);
    staging->reserve = xmalloc(RESERVE_SIZE);
    pthread_mutex_init(&staging->lock, NULL);

    /* These become failed writes, which clean up like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    sigemptyset(&staging->signals);
    sigaddset(&staging->signals, ABANDON_SIGNAL);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&staging->signals, interruptions[i]);
    }
    pthread_sigmask(SIG_BLOCK, &staging->signals, NULL);
    int failure = pthread_create(&staging->watcher, NULL, watch_signals, staging);
    staging->watching = failure == 0;
    if (failure)
        diag_fail(diag, NOWHERE, "cannot start a thread: %s", strerror(failure));
    return staging;
}

static void set_inner(struct staging *outer, struct staging *inner)
{
    pthread_mutex_lock(&outer->lock);
    outer->inner = inner;
    pthread_mutex_unlock(&outer->lock);
}

struct staging *staging_nest(struct staging *outer, struct diag *diag)
{
    struct staging *staging = xmalloc(sizeof *staging);

    *staging = (struct staging){ diag, outer->scratch_parent, outer, .umask = outer->umask };
    sigemptyset(&staging->signals);
    pthread_mutex_init(&staging->lock, NULL);
    set_inner(outer, staging);
    return staging;
}

void staging_free(struct staging *staging)
{
    pthread_mutex_lock(&staging->lock);
    clean_up(staging);
    while (staging->staged.count > 0) {
        struct staged *item = &staging->staged.items[--staging->staged.count];
        free(item->temporary);
        free(item->target);
    }
    while (staging->locks.count > 0) {
        struct lock *lock = &staging->locks.items[--staging->locks.count];
        close(lock->descriptor);
        free(lock->path);
    }
    strings_free(&staging->made_directories);
    strings_free(&staging->outdated);
    staging->closing = true;
    pthread_mutex_unlock(&staging->lock);
    if (staging->outer)
        set_inner(staging->outer, NULL);
    if (staging->watching) {
        pthread_kill(staging->watcher, ABANDON_SIGNAL);
        pthread_join(staging->watcher, NULL);
    }
    pthread_sigmask(SIG_UNBLOCK, &staging->signals, NULL);
    pthread_mutex_destroy(&staging->lock);
    free(staging->staged.items);
    free(staging->locks.items);
    free(staging->spared.items);
    free(staging->children.items);
    free(staging->reserve);
    free(staging);
}

/* Makes a resolved path with its parents, and notes what was new. Returns false with errno. */
static bool make_directory(struct staging *staging, const char *path)
{
    if (access(path, F_OK) == 0 || errno != ENOENT)
        return true; /* If it is of no use, that shows when it is used. */
    char *parent = xstrdup(path);
    bool has_parent = make_directory(staging, dirname(parent));

    free(parent);
    if (!has_parent || mkdir(path, 0777) != 0)
        return errno == EEXIST;
    strings_add(&staging->made_directories, path);
    return true;
}

/* Creates and registers a temporary in `directory`, leaving no moment for a signal between the
 * two. Takes over item->target. Returns a descriptor (0 for a directory), or -1 with errno. */
static int create(struct staging *staging, const char *directory, struct staged *item)
{
    int result = -1;

    item->temporary = xformat("%s/" TEMPORARY_NAME, directory);
    pthread_mutex_lock(&staging->lock);
    VEC_PUSH(staging->staged, *item);
    if (make_directory(staging, directory))
        result = item->is_directory ? (mkdtemp(item->temporary) ? 0 : -1)
                                    : mkostemp(item->temporary, O_CLOEXEC);
    int failure = errno;
    if (result < 0) {
        staging->staged.count--;
        free(item->temporary);
        free(item->target);
    }
    pthread_mutex_unlock(&staging->lock);
    errno = failure;
    return result;
}

int staging_file(struct staging *staging, const char *path)
{
    if (!*path || span_ends_with(span_of(path), SPAN("/"))) {
        diag_fail(staging->diag, (struct place){ .file = path },
                  "the name of an output file is empty");
        return -1;
    }
    struct staged item = { .target = destination_resolve(path) };
    char *directory = xstrdup(item.target);
    struct stat old;
    mode_t mode = stat(path, &old) == 0 ? old.st_mode & 0777 : 0666 & ~staging->umask;

    int descriptor = create(staging, dirname(directory), &item);
    if (descriptor < 0)
        diag_fail(staging->diag, (struct place){ .file = path }, "cannot write: %s",
                  strerror(errno));
    else
        fchmod(descriptor, mode);
    free(directory);
    return descriptor;
}

const char *staging_directory(struct staging *staging, const char *path)
{
    if (!*path) {
        diag_fail(staging->diag, NOWHERE, "the name of an output directory is empty");
        return NULL;
    }
    struct staged item = { .target = destination_resolve(path), .is_directory = true };

    if (create(staging, item.target, &item) == 0)
        return item.temporary;
    diag_fail(staging->diag, (struct place){ .file = path }, "cannot write to this directory: %s",
              strerror(errno));
    return NULL;
}

void staging_remove(struct staging *staging, const char *path)
{
    pthread_mutex_lock(&staging->lock);
    strings_add(&staging->outdated, path);
    pthread_mutex_unlock(&staging->lock);
}

const char *staging_scratch(struct staging *staging)
{
    const char *chosen = staging->scratch_parent ? staging->scratch_parent : getenv("TMPDIR");
    const char *parent = chosen && *chosen ? chosen : "/tmp";
    char *absolute = realpath(parent, NULL);
    struct staged item = { .is_directory = true };

    bool made = absolute && create(staging, absolute, &item) == 0;
    if (!made)
        diag_fail(staging->diag, (struct place){ .file = parent },
                  "cannot make a temporary directory (set %s to another place): %s",
                  staging->scratch_parent ? "--tempdir" : "TMPDIR", strerror(errno));
    free(absolute);
    return made ? item.temporary : NULL;
}

/* Returns false with errno. */
static bool open_to_lock(struct staging *staging, struct lock *lock)
{
    char *directory = xstrdup(lock->path);

    pthread_mutex_lock(&staging->lock);
    bool has_directory = make_directory(staging, dirname(directory));

    pthread_mutex_unlock(&staging->lock);
    free(directory);
    lock->is_made = access(lock->path, F_OK) != 0;
    lock->descriptor = has_directory ? open(lock->path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (lock->descriptor < 0 && !lock->is_made) /* It can still be replaced. */
        lock->descriptor = open(lock->path, O_RDONLY | O_CLOEXEC);
    return lock->descriptor >= 0;
}

/* flock() would wait for a flock(1) that runs covfold, so it is only for what cannot be written,
 * and for systems without the other kind. F_SETLKW would end when the file is read and closed. */
static bool wait_for_lock(int descriptor)
{
#ifdef F_OFD_SETLKW
    if (fcntl(descriptor, F_OFD_SETLKW, &(struct flock){ .l_type = F_WRLCK }) == 0)
        return true;
    if (errno != EBADF)
        return false;
#endif
    return flock(descriptor, LOCK_EX) == 0;
}

static const struct lock *lock_on(const struct staging *staging, const char *target)
{
    for (size_t i = 0; i < staging->locks.count; i++)
        if (is_same_file(staging->locks.items[i].path, target))
            return &staging->locks.items[i];
    return NULL;
}

bool staging_lock(struct staging *staging, const char *path, bool is_synced)
{
    if (lock_on(staging, path))
        return true;
    struct lock lock = { destination_resolve(path), .is_synced = is_synced };

    /* Whoever held it has renamed another file to its name, and that one is next. */
    while (open_to_lock(staging, &lock)) {
        bool is_held = wait_for_lock(lock.descriptor);

        if (is_held && is_current(&lock)) {
            pthread_mutex_lock(&staging->lock);
            VEC_PUSH(staging->locks, lock);
            pthread_mutex_unlock(&staging->lock);
            return true;
        }
        int failure = errno;

        close(lock.descriptor);
        errno = failure;
        if (!is_held)
            break;
    }
    free(lock.path);
    return false;
}

void staging_spare(struct staging *staging, struct file_id file)
{
    pthread_mutex_lock(&staging->lock);
    VEC_PUSH(staging->spared, file);
    pthread_mutex_unlock(&staging->lock);
}

void staging_spare_path(struct staging *staging, const char *path)
{
    struct stat status;

    if (stat(path, &status) == 0)
        staging_spare(staging, file_id_of(&status));
}

static bool targets_are_not_spared(const struct staging *staging)
{
    for (size_t i = 0; i < staging->staged.count; i++) {
        const char *target = staging->staged.items[i].target;
        struct stat status;
        size_t count = target && is_regular_file(target, &status) ? staging->spared.count : 0;

        for (size_t k = 0; k < count; k++)
            if (file_id_compare(staging->spared.items[k], file_id_of(&status)) == 0)
                return diag_fail(staging->diag, (struct place){ .file = target },
                                 REPLACES_AN_INPUT);
    }
    return true;
}

/* Whether `path` is also among the files that are to be moved into a directory. */
static bool is_staged_within(const struct staged *directory, const char *path)
{
    struct span rest;

    return path_is_below(span_of(path), span_of(directory->target), &rest) &&
           directory_has(span_of(directory->temporary), rest.data);
}

/* Writers make up names too: a site's pages, and the parts of a split document. */
static bool targets_differ(const struct staging *staging)
{
    struct strings files = { 0 };
    const char *repeated = NULL;

    for (size_t i = 0; i < staging->staged.count; i++)
        if (!staging->staged.items[i].is_directory)
            strings_add(&files, staging->staged.items[i].target);
    strings_sort(&files);
    for (size_t i = 0; i < files.count; i++)
        if ((i > 0 && strcmp(files.items[i - 1], files.items[i]) == 0) ||
            is_directory(files.items[i]))
            repeated = files.items[i];
    for (size_t i = 0; i < staging->staged.count; i++) {
        const struct staged *item = &staging->staged.items[i];

        for (size_t k = 0; item->is_directory && item->target && k < files.count; k++)
            if (is_staged_within(item, files.items[k]))
                repeated = files.items[k];
    }
    bool differ = !repeated || diag_fail(staging->diag, NOWHERE, TWO_OUTPUTS_COLLIDE, repeated);

    strings_free(&files);
    return differ;
}

static bool publish(const struct staging *staging, const struct staged *item)
{
    const struct lock *lock = lock_on(staging, item->target);

    if (!lock || !lock->is_synced)
        return move_into_place(staging->diag, item->temporary, item->target);
    if (!sync_file(item->temporary))
        return diag_fail(staging->diag, (struct place){ .file = item->target }, "cannot write: %s",
                         strerror(errno));
    char *directory = xstrdup(item->target);
    bool is_moved = move_into_place(staging->diag, item->temporary, item->target);

    sync_file(dirname(directory)); /* Not every file system can, and the data is safe either way. */
    free(directory);
    return is_moved;
}

static bool publish_all(struct staging *staging, bool directories)
{
    for (size_t i = 0; i < staging->staged.count; i++) {
        struct staged *item = &staging->staged.items[i];
        if (!item->target || item->is_directory != directories)
            continue;
        if (!publish(staging, item))
            return false;
    }
    return true;
}

static bool remove_outdated(const struct staging *staging)
{
    for (size_t i = 0; i < staging->outdated.count; i++) {
        const char *path = staging->outdated.items[i];

        if (remove(path) != 0 && errno != ENOENT && errno != ENOTEMPTY)
            return diag_fail(staging->diag, (struct place){ .file = path },
                             "is out of date, but cannot be removed: %s", strerror(errno));
    }
    return true;
}

bool staging_publish(struct staging *staging)
{
    pthread_mutex_lock(&staging->lock);
    /* Directories go first: their many renames are the likelier to fail. */
    bool published = targets_differ(staging) && targets_are_not_spared(staging) &&
                     publish_all(staging, true) && remove_outdated(staging) &&
                     publish_all(staging, false);
    pthread_mutex_unlock(&staging->lock);
    return published;
}

bool staging_pipe(struct staging *staging, int ends[2])
{
    pthread_mutex_lock(&staging->lock);
    bool is_open = pipe(ends) == 0;
    int failure = errno;

    for (int i = 0; is_open && i < 2; i++)
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
    pthread_mutex_unlock(&staging->lock);
    errno = failure;
    return is_open;
}

int staging_spawn(struct staging *staging, pid_t *child, const posix_spawn_file_actions_t *actions,
                  char *const argv[], char *const environment[], bool is_in_foreground)
{
    posix_spawnattr_t attributes;
    sigset_t signals;

    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, (short)((is_in_foreground ? 0 : POSIX_SPAWN_SETPGROUP) |
                                                  POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);

    pthread_mutex_lock(&staging->lock);
    VEC_PUSH(staging->children, 0);
    int failure = posix_spawnp(child, argv[0], actions, &attributes, argv, environment);
    if (failure)
        staging->children.count--;
    else
        staging->children.items[staging->children.count - 1] = *child;
    pthread_mutex_unlock(&staging->lock);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

int staging_wait(struct staging *staging, pid_t child)
{
    siginfo_t ended;
    int status = 0;

    /* The child is reaped under the lock, so that clean_up() never kills a reused id. */
    while (waitid(P_PID, (id_t)child, &ended, WEXITED | WNOWAIT) < 0 && errno == EINTR)
        continue;
    pthread_mutex_lock(&staging->lock);
    waitpid(child, &status, 0);
    for (size_t i = 0; i < staging->children.count; i++)
        if (staging->children.items[i] == child)
            staging->children.items[i] = staging->children.items[--staging->children.count];
    pthread_mutex_unlock(&staging->lock);
    return status;
}
