#include "covfold/base/destination.h"

#include <libgen.h>
#include <limits.h>
#include <unistd.h>

#include "covfold/base/files.h"

enum { MOST_LINKS = 40 };

static bool same_status(const struct stat *a, const struct stat *b)
{
    return file_id_compare(file_id_of(a), file_id_of(b)) == 0;
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;

    return stat(a, &first) == 0 && stat(b, &second) == 0 && same_status(&first, &second);
}

enum destination destination_of(const char *path)
{
    struct span name = span_of(path);
    struct stat status, standard;

    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return DESTINATION_STANDARD_OUTPUT;
    bool exists = stat(path, &status) == 0;
    if (exists && !S_ISCHR(status.st_mode) && fstat(STDOUT_FILENO, &standard) == 0 &&
        same_status(&status, &standard))
        return DESTINATION_STANDARD_OUTPUT;
    if ((exists && !S_ISREG(status.st_mode)) || span_starts_with(name, SPAN("/dev/std")) ||
        span_starts_with(name, SPAN("/dev/fd/")) || span_starts_with(name, SPAN("/proc/self/fd/")))
        return DESTINATION_STREAM;
    return DESTINATION_FILE;
}

/* Takes over `directory`, which is resolved. */
static char *step_into(char *directory, const char *name)
{
    char *path;

    if (strcmp(name, ".") == 0)
        return directory;
    if (strcmp(name, "..") == 0)
        path = xstrdup(dirname(directory));
    else
        path = xformat("%s/%s", strcmp(directory, "/") == 0 ? "" : directory, name);
    free(directory);
    return path;
}

static char *resolve(const char *path, unsigned *links_left)
{
    char *resolved = realpath(path, NULL);

    if (resolved || strcmp(path, ".") == 0)
        return resolved ? resolved : xstrdup(path);
    char *parent = xstrdup(path), *name = xstrdup(path), *target = xcalloc(PATH_MAX + 1, 1);

    resolved = step_into(resolve(dirname(parent), links_left), basename(name));
    if (*links_left > 0 && readlink(resolved, target, PATH_MAX) > 0) {
        char *next =
            target[0] == '/' ? xstrdup(target) : xformat("%s/%s", dirname(resolved), target);

        --*links_left;
        free(resolved);
        resolved = resolve(next, links_left);
        free(next);
    }
    free(parent);
    free(name);
    free(target);
    return resolved;
}

char *destination_resolve(const char *path)
{
    return resolve(path, &(unsigned){ MOST_LINKS });
}

bool destinations_collide(const char *a, const char *b)
{
    bool a_is_standard = destination_of(a) == DESTINATION_STANDARD_OUTPUT;
    bool b_is_standard = destination_of(b) == DESTINATION_STANDARD_OUTPUT;
    struct stat status;

    if (a_is_standard || b_is_standard)
        return a_is_standard && b_is_standard;
    if (stat(a, &status) == 0)
        return !S_ISCHR(status.st_mode) && is_same_file(a, b);
    char *first = destination_resolve(a), *second = destination_resolve(b);
    bool collide = strcmp(first, second) == 0;

    free(first);
    free(second);
    return collide;
}
