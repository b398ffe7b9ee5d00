/* moved.c - finds the directory of another machine whose place the top has taken. */
#include "covfold/base/path.h"
#include "covfold/project/prefix.h"
#include "state.h"

struct span find_former_top(struct project *project, const struct coverage *coverage, size_t *files)
{
    struct prefix_search search = { 0 };

    for (size_t i = 0; i < coverage->files.count && !project->options->as_written; i++) {
        const struct file_identity *file = coverage->files.items[i]->identity;
        struct span path = span_of(file->from_top), end = path, name;

        if (file->exists || !path_is_absolute(path))
            continue;
        while (span_take_field(&end, '/', &name) && end.size > 0)
            if (disk_find_file(&project->disk, project->top, end))
                prefix_search_vote(&search, span_between(path.data, end.data), 1);
    }
    struct span best = search.best ? name_span(&search.best->directory) : SPAN("");

    best = span_of(arena_copy(&project->arena, best));
    *files = search.best ? search.best->votes : 0;
    prefix_search_free(&search);
    return best;
}

/* A pattern for the directory as `spelling` has it, which a shell's single quotes can hold. */
static void add_pattern(struct buffer *out, struct span directory, const char *spelling)
{
    bool has_backslashes = strchr(spelling, '\\');

    for (size_t i = 0; i < directory.size; i++) {
        char c = directory.data[i];
        if (c == '/' && has_backslashes)
            buffer_add_string(out, "[\\\\/]");
        else if (c == '\'' || c == '#')
            buffer_format(out, "\\x%02x", (unsigned)c);
        else
            buffer_format(out, "%s%c", strchr(".^$*+?()[]{}|@", c) ? "\\" : "", c);
    }
}

void project_warn_moved(struct project *project, const struct coverage *coverage)
{
    struct buffer pattern = { 0 };
    size_t count = 0;
    struct span directory =
        project->options->as_lcov ? SPAN("") : find_former_top(project, coverage, &count);

    for (size_t i = 0; count > 0 && i < coverage->files.count; i++) {
        const struct file_identity *file = coverage->files.items[i]->identity;
        if (!span_starts_with(span_of(file->from_top), directory))
            continue;
        add_pattern(&pattern, directory, file->spelling);
        diag_warn(project->diag, FAULT_SOURCE, NOWHERE,
                  "%zu file%s measured in %.*s %s not there but below the top; find %s with "
                  "--substitute 's#^%s##'",
                  count, count == 1 ? "" : "s", SPAN_ARG(directory), count == 1 ? "is" : "are",
                  count == 1 ? "it" : "them", buffer_string(&pattern));
        break;
    }
    buffer_free(&pattern);
}
