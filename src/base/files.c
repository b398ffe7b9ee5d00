#include "covfold/base/files.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <poll.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The directories that a search is inside, so that it notices a link that leads back up. */
struct ancestry {
    dev_t device;
    ino_t inode;
    const struct ancestry *parent;
};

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

static bool search_directory(struct diag *diag, const char *directory, const struct search *search,
                             const struct ancestry *parent, struct strings *found)
{
    struct strings names = { 0 };
    struct stat status = { 0 };
    bool goes_on = true;

    if (stat(directory, &status) != 0 || !list_directory(directory, &names))
        goes_on = diag_error(diag, FAULT_MISSING, (struct place){ .file = directory },
                             "cannot search this directory: %s", strerror(errno));
    struct ancestry here = { status.st_dev, status.st_ino, parent };
    for (; parent; parent = parent->parent)
        if (parent->device == here.device && parent->inode == here.inode)
            strings_free(&names);

    for (size_t i = 0; goes_on && i < names.count; i++) {
        char *path = join(directory, names.items[i]);
        bool is_plain = lstat(path, &status) == 0 && !S_ISLNK(status.st_mode);
        if (is_plain ? !S_ISDIR(status.st_mode) : !is_directory(path)) {
            if (search->wanted(search->context, span_of(names.items[i])))
                strings_add(found, path);
        } else if (!search->shallow && (is_plain || search->follow_links)) {
            goes_on = search_directory(diag, path, search, &here, found);
        }
        free(path);
    }
    strings_free(&names);
    return goes_on;
}

bool find_files(struct diag *diag, const char *directory, const struct search *search,
                struct strings *found)
{
    return search_directory(diag, directory, search, NULL, found);
}

bool is_directory(const char *path)
{
    struct stat status;

    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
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
