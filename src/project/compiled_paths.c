#include "covfold/project/compiled_paths.h"

#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/path.h"

/* Follows the links up to the last "..", so that the rest keeps its spelling. */
static void resolve_physically(struct buffer *out, struct span base, const char *source,
                               const char *last_step)
{
    char *start = xformat("%.*s/%.*s", source[0] == '/' ? 0 : (int)base.size, base.data,
                          (int)(last_step + strlen("..") - source), source);
    char *real = realpath(start, NULL);

    if (real)
        path_resolve(out, span_of(real), span_of(last_step + strlen("../")));
    free(real);
    free(start);
}

bool compiled_path_from(struct buffer *out, struct span base, const char *source)
{
    const char *last_step = span_find_last(span_of(source), SPAN("../"));
    struct buffer physical = { 0 };

    path_resolve(out, base, span_of(source));
    if (last_step && (last_step == source || last_step[-1] == '/'))
        resolve_physically(&physical, base, source, last_step);
    if (physical.size > 0 && access(buffer_string(&physical), F_OK) == 0 &&
        !is_same_file(buffer_string(&physical), buffer_string(out))) {
        out->size = 0;
        buffer_add(out, buffer_span(&physical));
    }
    buffer_free(&physical);
    return access(buffer_string(out), F_OK) == 0;
}

bool compiled_path_search(struct buffer *out, const struct strings *near, const char *source)
{
    struct buffer path = { 0 };
    bool found = false;

    for (size_t i = 0; i < near->count && !found; i++)
        found = compiled_path_from(&path, span_of(near->items[i]), source);
    for (size_t i = 0; i < near->count && !found; i++)
        for (struct span at = span_of(near->items[i]); at.size > 1 && !found;)
            found = compiled_path_from(&path, at = path_directory(at), source);
    if (found) {
        out->size = 0;
        buffer_add(out, buffer_span(&path));
    }
    buffer_free(&path);
    return found;
}
