/* answers.c - the identity of a path whose start is known, worked out once. */
#include "covfold/base/path.h"
#include "covfold/source/languages.h"
#include "state.h"

/* Returns `known`, or its end, if that is equal: most of an identity's strings are. */
static const char *keep(struct project *project, struct span text, const char *known)
{
    struct span whole = span_of(known);

    return span_ends_with(whole, text) ? span_end(whole) - text.size
                                       : arena_copy(&project->arena, text);
}

/* Sets `root`, if one has the file. */
static const struct disk_node *find_in_roots(struct project *project, struct span path,
                                             const char **root)
{
    for (size_t i = 0; i < project->roots.count; i++) {
        const struct disk_node *file =
            disk_find_file(&project->disk, project->roots.items[i], path);

        if (file) {
            *root = project->roots.items[i]->path;
            return file;
        }
    }
    return NULL;
}

/* Where a link leads out of the top, the link's own name is the one that the repository knows. */
static struct span name_from(const struct project *project, const struct disk_node *directory,
                             struct span location, struct span by_spelling)
{
    struct span start = span_of(directory->path), below;

    return (!project->options->as_written && path_is_below(location, start, &below)) ||
                   path_is_below(by_spelling, start, &below)
               ? below
               : by_spelling;
}

/* A name must lead to the same file when it is read again from the top, as in a staged merge. */
static bool is_named_from_top(const struct project *project, const struct file_identity *identity,
                              const char *root)
{
    if (merges_by_spelling(project) || path_is_absolute(span_of(identity->written)))
        return project->options->from_top;
    return project->options->from_top || strcmp(root, project->top->path) != 0 ||
           (identity->exists && !project->options->keeps_spelling &&
            !path_is_absolute(span_of(identity->from_top)));
}

static struct file_identity identity_of(struct project *project, const struct question *question)
{
    struct buffer *by_spelling = &project->by_spelling, *scratch = &project->location;
    const char *root = question->root ? question->root : project->top->path;
    const struct disk_node *file = NULL;

    path_normalise(&project->path, question->spelling);
    struct span path = buffer_span(&project->path);

    if (!question->root && !path_is_absolute(path))
        file = find_in_roots(project, path, &root);
    path_resolve(by_spelling, span_of(project->options->as_written ? project->top->path : root),
                 span_after(path, question->prefix));
    if (!file && by_spelling->data[0] == '/')
        file = disk_find_file(&project->disk, NULL, buffer_span(by_spelling));
    if (!file)
        disk_resolve(&project->disk, NULL, buffer_span(by_spelling), scratch);

    const char *location = file ? file->path : arena_copy(&project->arena, buffer_span(scratch));
    struct span from_top =
        name_from(project, project->top, span_of(location), buffer_span(by_spelling));
    struct span from_repository =
        name_from(project, project->repository, span_of(location), buffer_span(by_spelling));
    const struct language *language = language_of(path);
    struct file_identity identity = { .written = keep(project, path, location),
                                      .location = location,
                                      .from_top = keep(project, from_top, location),
                                      .from_repository = keep(project, from_repository, location),
                                      .exists = file,
                                      .is_c = language_has(language, LANGUAGE_C_FAMILY),
                                      .is_rust = language_has(language, LANGUAGE_RUST) };

    buffer_set(scratch,
               is_named_from_top(project, &identity, root) ? from_top : question->spelling);
    path_make_writable(scratch);
    identity.spelling = keep(project, buffer_span(scratch), location);
    /* Files are one if a tracefile could not tell their names apart. */
    path_normalise(by_spelling, merges_by_spelling(project) ? path : span_of(location));
    path_make_writable(by_spelling);
    scratch->size = 0;
    path_add_key(scratch, buffer_span(by_spelling), project->options->any_case);
    identity.key = name_key(span_of(keep(project, buffer_span(scratch), location)));
    return identity;
}

struct answer *ask(struct project *project, struct question question)
{
    uintptr_t start[] = { (uintptr_t)question.root, question.prefix };
    bool is_new;

    buffer_set(&project->question, (struct span){ (const char *)start, sizeof start });
    buffer_add(&project->question, question.spelling);
    struct answer *answer = name_intern(&project->questions, &project->arena,
                                        buffer_span(&project->question), sizeof *answer, &is_new);

    if (is_new) {
        answer->identity = identity_of(project, &question);
        answer->is_rooted = question.root;
        VEC_PUSH(project->answers, answer);
    }
    return answer;
}
