/* moved.c - finds the directory of another machine whose place the top has taken. */
#include "covfold/base/path.h"
#include "state.h"

struct candidate {
    struct name directory; /* with its last '/' */
    size_t files;
};

/* What is before the longest end of `path` that is a file below the top; empty if none is. */
static struct span directory_before_match(struct project *project, struct span path)
{
    for (struct span rest = path, name; span_take_field(&rest, '/', &name) && rest.size > 0;)
        if (disk_find_file(&project->disk, project->top, rest))
            return span_between(path.data, rest.data);
    return SPAN("");
}

static bool is_better(const struct candidate *a, const struct candidate *b)
{
    return a->files != b->files
               ? a->files > b->files
               : span_compare(name_span(&a->directory), name_span(&b->directory)) < 0;
}

size_t find_former_top(struct project *project, const struct coverage *coverage,
                       struct span *directory)
{
    struct candidate *candidates = xcalloc(coverage->files.count + 1, sizeof *candidates);
    struct candidate best = { .directory.text = "" };
    struct name_set known = { 0 };

    for (size_t i = 0; i < coverage->files.count && !project->options->as_written; i++) {
        const struct file *file = coverage->files.items[i];
        if (file->identity->exists || !path_is_absolute(span_of(file->from_top)))
            continue;
        struct name key = name_key(directory_before_match(project, span_of(file->from_top)));
        if (key.size == 0)
            continue;
        struct candidate *candidate = name_set_find(&known, &key);
        if (!candidate) {
            candidate = &candidates[i];
            candidate->directory = key;
            name_set_add(&known, &candidate->directory);
        }
        candidate->files++;
        if (is_better(candidate, &best))
            best = *candidate;
    }
    name_set_free(&known);
    free(candidates);
    *directory = name_span(&best.directory);
    return best.files;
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
    struct span directory;

    if (project->options->as_lcov)
        return;
    pthread_mutex_lock(&project->lock);
    size_t count = find_former_top(project, coverage, &directory);
    pthread_mutex_unlock(&project->lock);
    for (size_t i = 0; count > 0 && i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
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
