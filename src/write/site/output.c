/* output.c - puts the site's files in the staging directory. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "context.h"
#include "covfold/base/files.h"
#include "covfold/base/staging.h"
#include "manifest.h"

static bool fail_to_write(const struct site *site, const char *path)
{
    const char *cause = strerror(errno);

    /* A full disk fails every worker; one message is enough. */
    return !diag_stopped(site->rt->diag) &&
           diag_fail(site->rt->diag, NOWHERE, "cannot write %s/%s: %s", site->destination, path,
                     cause);
}

int site_create(const struct site *site, const char *path)
{
    if (!manifest_allows(site, path))
        return -1;
    int descriptor = openat(site->directory, path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

    if (descriptor < 0)
        fail_to_write(site, path);
    return descriptor;
}

bool site_append(const struct site *site, const char *path, int descriptor, struct span bytes)
{
    return write_all(descriptor, bytes) || fail_to_write(site, path);
}

bool site_close(const struct site *site, const char *path, int descriptor)
{
    manifest_add(site->manifest, path, (uint64_t)lseek(descriptor, 0, SEEK_CUR));
    return close(descriptor) == 0 || fail_to_write(site, path);
}

bool site_save(const struct site *site, const char *path, struct span bytes)
{
    int descriptor = site_create(site, path);

    if (descriptor < 0)
        return false;
    bool is_written = site_append(site, path, descriptor, bytes);

    return site_close(site, path, descriptor) && is_written;
}

/* Publishing would stop there, half done. */
static bool is_blocked(const struct site *site, struct span directory)
{
    char *path = xformat("%s/%.*s", site->destination, (int)directory.size - 1, directory.data);
    struct stat status;
    bool is_other = lstat(path, &status) == 0 && !S_ISDIR(status.st_mode);

    if (is_other)
        diag_fail(site->rt->diag, (struct place){ .file = path },
                  "the site needs a directory here, and cannot replace a file or a link with one");
    free(path);
    return is_other;
}

bool site_make_directories(struct site *site)
{
    const char *staged = staging_directory(site->rt->staging, site->destination);

    site->manifest = staged ? manifest_open(site) : NULL;
    if (!site->manifest)
        return false;
    site->directory = open(staged, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (site->directory < 0)
        return fail_to_write(site, "");
    for (size_t i = 1; i < site->tree.directories.count; i++) {
        const char *path = site->tree.directories.items[i]->stem.data;

        if (is_blocked(site, span_of(path)))
            return false;
        /* Where letter case is ignored, two directories may be one. */
        if (mkdirat(site->directory, path, 0777) != 0 && errno != EEXIST)
            return fail_to_write(site, path);
    }
    return true;
}
