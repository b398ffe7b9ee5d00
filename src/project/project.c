/* project.c - from a path in an input to the file that it means. */
#include "covfold/base/parallel.h"
#include "covfold/base/path.h"
#include "state.h"

/* Up to so many roots of an input are each tried for each file. */
enum { FEW_ROOTS = 16 };

struct project *project_new(const struct path_options *options, const struct sources *sources,
                            struct resolver *resolver, struct diag *diag)
{
    struct selection *selection = selection_new(options, diag);

    if (!selection)
        return NULL;
    struct project *project = xmalloc(sizeof *project);
    const struct strings *roots = sources_roots(sources);
    char *here = realpath(".", NULL);

    *project = (struct project){ options,   sources, resolver,
                                 selection, diag,    .lock = PTHREAD_MUTEX_INITIALIZER };
    project->disk.any_case = options->any_case;
    for (size_t i = 0; i < roots->count; i++)
        VEC_PUSH(project->roots, disk_reach(&project->disk, NULL, span_of(roots->items[i])));
    project->top = disk_reach(&project->disk, NULL, span_of(sources_root(sources)));
    project->repository = disk_reach(&project->disk, NULL, span_of(sources_repository(sources)));
    project->working_directory =
        here ? disk_reach(&project->disk, NULL, span_of(here)) : project->top;
    free(here);
    VEC_PUSH(project->roots, project->working_directory);
    project->modules = (struct modules){ &project->disk, sources, .top = project->top };
    for (size_t i = 0; i < options->root_of.count; i++)
        add_root_rule(project, options->root_of.items[i]);
    return project;
}

void project_free(struct project *project)
{
    if (!project)
        return;
    for (size_t i = 0; i < project->answers.count; i++)
        free(project->answers.items[i]->rivals.items);
    free(project->answers.items);
    selection_free(project->selection);
    modules_free(&project->modules);
    disk_free(&project->disk);
    free(project->roots.items);
    free(project->rules.items);
    name_set_free(&project->inputs);
    name_set_free(&project->questions);
    arena_free(&project->arena);
    buffer_free(&project->question);
    buffer_free(&project->path);
    buffer_free(&project->location);
    buffer_free(&project->by_spelling);
    buffer_free(&project->texts[0]);
    buffer_free(&project->texts[1]);
    pthread_mutex_destroy(&project->lock);
    free(project);
}

/* Replaces `spelling` by the rewritten path, which is below `root` unless that is NULL. */
static void spell(struct project *project, const char *root, struct span path,
                  struct buffer *spelling)
{
    spelling->size = 0;
    if (root && !path_is_uri(path)) {
        struct buffer base = { 0 };

        buffer_add_string(&base, root);
        path_decode_uri(&base);
        path_resolve(spelling, buffer_span(&base), path);
        buffer_free(&base);
    } else {
        buffer_add(spelling, path);
    }
    selection_substitute(project->selection, spelling);
    if (!merges_by_spelling(project))
        path_decode_uri(spelling);
    path_make_writable(spelling);
}

static struct answer *ask_below(struct project *project, const struct source_path *source,
                                const char *root, struct buffer *spelling)
{
    spell(project, root, source->path, spelling);
    return ask_from_input(project, source, buffer_span(spelling));
}

/* The roots that may have the file, taking it that substitutions rewrite only the roots. */
static root_list likely_roots(struct project *project, const struct source_path *source,
                              struct buffer *scratch)
{
    struct source_path any_file = { SPAN("file"), .input = source->input };
    struct strings *directories = &source->index->directories;

    while (directories->count < source->roots->count) {
        const struct answer *answer =
            ask_below(project, &any_file, source->roots->items[directories->count], scratch);

        strings_add_span(directories, path_directory(span_of(answer->identity.location)));
    }
    const root_list *found = root_index_find(source->index, source->path);

    return found ? *found : (root_list){ 0 };
}

/* Only the disk can tell which of the input's roots has a file. The first that has is taken, or
 * else the first of all, whose path is then left in `spelling`. */
static struct answer *ask_roots(struct project *project, const struct source_path *source,
                                struct buffer *spelling)
{
    struct answer *chosen = NULL;
    root_list tried = { .count = source->roots->count };

    if (tried.count > FEW_ROOTS)
        tried = likely_roots(project, source, spelling);
    for (size_t i = 0; i < tried.count; i++) {
        const char *root = source->roots->items[tried.items ? tried.items[i] : i];
        struct answer *answer = ask_below(project, source, root, spelling);

        if (!answer->identity.exists)
            continue;
        chosen = chosen ? chosen : answer;
        if (answer != chosen) {
            disk_node_list_add(&chosen->rivals, node_of(project, &chosen->identity));
            disk_node_list_add(&chosen->rivals, node_of(project, &answer->identity));
            chosen->cure = "measure with one source directory above both";
        }
    }
    /* Converters of Go's profiles list GOROOT as the root of import paths. */
    if (!chosen && span_ends_with(source->path, SPAN(".go")) && !merges_by_spelling(project))
        chosen = ask_below(project, source, NULL, spelling);
    return chosen && chosen->identity.exists
               ? chosen
               : ask_below(project, source, source->roots->items[0], spelling);
}

const struct file_identity *project_identify(struct project *project,
                                             const struct source_path *source)
{
    bool has_roots = source->roots && source->roots->count > 0;
    struct buffer spelling = { 0 };

    /* The common case keeps its substitutions out of the lock. */
    if (!has_roots)
        spell(project, NULL, source->path, &spelling);
    lock_briefly(&project->lock);
    struct answer *answer = has_roots ? ask_roots(project, source, &spelling)
                                      : ask_from_input(project, source, buffer_span(&spelling));

    if (project->resolver && !answer->identity.exists) {
        pthread_mutex_unlock(&project->lock);
        const char *found = resolver_find(project->resolver, buffer_span(&spelling));

        pthread_mutex_lock(&project->lock);
        answer = found ? ask(project, (struct question){ .spelling = span_of(found) }) : answer;
    }
    struct file_identity *identity = &answer->identity;

    if (!answer->is_named) {
        bool is_renamed =
            !merges_by_spelling(project) && (!project->options->keeps_spelling ||
                                             strcmp(identity->spelling, identity->from_top) == 0);

        identity->is_excluded =
            !selection_keeps(project->selection, identity->written,
                             is_renamed ? identity->from_top : identity->written);
        answer->is_named = true;
    }
    pthread_mutex_unlock(&project->lock);
    buffer_free(&spelling);
    return identity;
}

const struct file_identity *project_file_at(struct project *project, struct span path)
{
    pthread_mutex_lock(&project->lock);
    const struct answer *answer =
        ask(project, (struct question){ path, .root = project->top->path });

    pthread_mutex_unlock(&project->lock);
    return &answer->identity;
}

bool project_would_keep(struct project *project, const struct file_identity *file)
{
    return selection_would_keep(project->selection, file);
}

bool project_excludes(struct project *project, const struct file_identity *file)
{
    return selection_excludes(project->selection, file);
}

void project_warn_unused(const struct project *project)
{
    selection_warn_unused(project->selection);
    for (size_t i = 0; i < project->rules.count; i++)
        if (!project->rules.items[i].used)
            diag_unused(project->diag, project->rules.items[i].text,
                        "--root-of '%s' is unused: it matches no input that has a relative path",
                        project->rules.items[i].text);
}

void project_list_excluded(const struct project *project, struct strings *paths)
{
    struct name_set listed = { 0 };
    struct arena arena = { 0 };

    for (size_t i = 0; i < project->answers.count; i++) {
        const struct file_identity *identity = &project->answers.items[i]->identity;

        if (identity->is_excluded && name_set_claim(&listed, &arena, span_of(identity->written)))
            strings_add(paths, identity->written);
    }
    strings_sort(paths);
    name_set_free(&listed);
    arena_free(&arena);
}
