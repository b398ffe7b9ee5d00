#include "covfold/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "covfold/base/name.h"

/* The names in a directory, sorted. Returns false with errno set. */
static bool list_directory(const char *path, struct strings *names)
{
    DIR *directory = opendir(path);
    struct dirent *entry;

    if (!directory)
        return false;
    while (errno = 0, (entry = readdir(directory)))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            strings_add(names, entry->d_name);
    int failure = errno;
    closedir(directory);
    strings_sort(names);
    errno = failure;
    return failure == 0;
}

static char *join(const char *directory, const char *name)
{
    bool has_slash = span_ends_with(span_of(directory), SPAN("/"));
    return xformat("%s%s%s", directory, has_slash ? "" : "/", name);
}

struct walk {
    struct diag *diag;
    const struct search *search;
    struct strings *found;
    struct strings links; /* These wait, so that a file is found by its own name if it can be. */
    struct name_set seen; /* each the bytes of a file_id */
    struct arena arena;
};

static bool is_new(struct walk *walk, const struct stat *status)
{
    struct file_id id = file_id_of(status);

    return name_set_claim(&walk->seen, &walk->arena, file_id_bytes(&id));
}

static bool is_taken(struct walk *walk, const char *path, const struct stat *status)
{
    const struct search *search = walk->search;

    return is_new(walk, status) &&
           !(search->passes_over && search->passes_over(search->context, path, status));
}

/* macOS keeps the attributes of NAME in ._NAME, and Emacs locks it with a broken link .#NAME. */
static bool is_litter(const char *path, struct span name)
{
    char magic[4];

    if (span_starts_with(name, SPAN(".#")))
        return access(path, F_OK) != 0;
    int descriptor =
        span_starts_with(name, SPAN("._")) ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    if (descriptor < 0)
        return false;
    ssize_t got = pread(descriptor, magic, sizeof magic, 0);
    close(descriptor);
    return got == 0 || (got == sizeof magic && memcmp(magic, "\0\5\26\7", sizeof magic) == 0);
}

static bool search_directory(struct walk *walk, const char *directory);

/* `status` is NULL for a broken link, which is found so that its reader reports it. */
static bool visit(struct walk *walk, const char *path, const struct stat *status, bool descends)
{
    const struct search *search = walk->search;
    struct span name = span_of(strrchr(path, '/') + 1);

    if (status && S_ISDIR(status->st_mode))
        return !descends || !is_taken(walk, path, status) || search_directory(walk, path);
    bool is_wanted = search->suffix ? span_ends_with(name, span_of(search->suffix))
                                    : search->wanted(search->context, name);

    if (is_wanted && !is_litter(path, name) && (!status || is_taken(walk, path, status)))
        strings_add(walk->found, path);
    return true;
}

static bool report_unsearchable(struct diag *diag, const char *directory)
{
    return diag_error(diag, FAULT_MISSING, (struct place){ .file = directory },
                      "cannot search this directory: %s", strerror(errno));
}

static bool search_directory(struct walk *walk, const char *directory)
{
    struct strings names = { 0 };
    bool goes_on = list_directory(directory, &names) || report_unsearchable(walk->diag, directory);

    for (size_t i = 0; goes_on && i < names.count; i++) {
        char *path = join(directory, names.items[i]);
        struct stat status;

        if (lstat(path, &status) == 0 && !S_ISLNK(status.st_mode))
            goes_on = visit(walk, path, &status, !walk->search->shallow);
        else
            strings_add(&walk->links, path);
        free(path);
    }
    strings_free(&names);
    return goes_on;
}

bool find_files(struct diag *diag, const char *directory, const struct search *search,
                struct strings *found)
{
    struct walk walk = { .diag = diag, .search = search, .found = found };
    struct stat status;

    if (stat(directory, &status) != 0)
        return report_unsearchable(diag, directory);
    is_new(&walk, &status);
    bool goes_on = search_directory(&walk, directory);
    for (size_t i = 0; goes_on && i < walk.links.count; i++) {
        const char *link = walk.links.items[i];

        goes_on = visit(&walk, link, stat(link, &status) == 0 ? &status : NULL,
                        search->follow_links && !search->shallow);
    }
    name_set_free(&walk.seen);
    arena_free(&walk.arena);
    strings_free(&walk.links);
    return goes_on;
}

bool is_directory(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool directory_has(struct span directory, const char *name)
{
    char *path = xformat("%.*s/%s", SPAN_ARG(directory), name);
    bool is_there = access(path, F_OK) == 0;

    free(path);
    return is_there;
}

bool is_regular_file(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISREG(status->st_mode);
}

bool write_all(int descriptor, struct span bytes)
{
    while (bytes.size > 0) {
        ssize_t written = write(descriptor, bytes.data, bytes.size);
        if (written >= 0)
            bytes = span_after(bytes, (size_t)written);
        else if (errno == EAGAIN) /* Node.js, for one, hands its children non-blocking pipes. */
            poll(&(struct pollfd){ .fd = descriptor, .events = POLLOUT }, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool write_and_close(int descriptor, struct span bytes)
{
    bool written = descriptor >= 0 && write_all(descriptor, bytes);

    return descriptor >= 0 && close(descriptor) == 0 && written;
}

bool copy_file(const char *path, int descriptor)
{
    char bytes[1 << 16];
    FILE *from = fopen(path, "re");
    bool copied = from;

    while (copied && !feof(from)) {
        size_t size = fread(bytes, 1, sizeof bytes, from);
        copied = !ferror(from) && write_all(descriptor, (struct span){ bytes, size });
    }
    int failure = errno;
    if (from)
        fclose(from);
    if (close(descriptor) != 0)
        return false;
    errno = failure;
    return copied;
}

bool sync_file(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    bool is_synced = descriptor >= 0 && fsync(descriptor) == 0;

    return descriptor >= 0 && close(descriptor) == 0 && is_synced;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path) == 0 || errno == ENOENT ? 0 : -1;
}

bool remove_tree(const char *path)
{
    enum { OPEN_DIRECTORIES = 8 };

    return nftw(path, remove_entry, OPEN_DIRECTORIES, FTW_DEPTH | FTW_PHYS) == 0;
}

static bool report_unmoved(struct diag *diag, const char *to)
{
    return diag_fail(diag, (struct place){ .file = to }, "cannot replace: %s", strerror(errno));
}

static bool move_entries(struct diag *diag, const char *from, const char *to)
{
    struct strings names = { 0 };
    bool moved = list_directory(from, &names) || report_unmoved(diag, to);

    for (size_t i = 0; moved && i < names.count; i++) {
        char *source = join(from, names.items[i]), *target = join(to, names.items[i]);
        if (rename(source, target) != 0)
            moved = errno == ENOTEMPTY || errno == EEXIST ? move_entries(diag, source, target)
                                                          : report_unmoved(diag, target);
        free(source);
        free(target);
    }
    strings_free(&names);
    return moved;
}

bool move_into_place(struct diag *diag, const char *from, const char *to)
{
    if (is_directory(from))
        return move_entries(diag, from, to);
    return rename(from, to) == 0 || report_unmoved(diag, to);
}
