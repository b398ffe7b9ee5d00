/* namesakes.c - doubts the paths by which inputs may mean different files.
 *
 * Shards name every file again, so that alone is no sign. It also takes two files that the path
 * may mean: reports of packages/a and packages/b that are collected in one directory both name
 * src/index.ts, which the top does not have, and both packages do. */
#include <dirent.h>

#include "covfold/base/path.h"
#include "covfold/project/prefix.h"
#include "state.h"

/* How far an input outside the top may lie below its sources. */
enum { LEVELS_ABOVE_INPUT = 3 };

/* A file that several inputs name, or that has rivals already. */
struct suspect {
    struct name key;
    const struct file *file;
    struct input_range inputs;
    VEC(const struct file_identity *) rivals;
    struct span end;  /* of its path, by which they were found */
    const char *cure; /* NULL for --root-of */
    bool wants_search;
};

struct review {
    struct project *project;
    struct name_set suspects;
    struct prefix_search search;
    struct arena arena;
    struct buffer path;
};

static struct span written(const struct suspect *suspect)
{
    return span_of(suspect->file->identity->written);
}

/* Steps through the ends of its path that may lead to the file, longest first. An absolute path is
 * of another machine, and too many files share a base name. `end` starts as zeros. */
static bool next_end(const struct suspect *suspect, struct span *end)
{
    bool is_first = !end->data;
    struct span name;

    if (is_first)
        *end = written(suspect);
    if (!path_is_absolute(written(suspect)))
        return is_first;
    return span_take_field(end, '/', &name) && span_find(*end, SPAN("/"));
}

/* Sets `end` to the longest that the directory has. */
static struct disk_node *find_in(struct project *project, struct disk_node *directory,
                                 const struct suspect *suspect, struct span *end)
{
    struct disk_node *file = NULL;

    for (*end = (struct span){ 0 }; !file && next_end(suspect, end);)
        file = disk_find_file(&project->disk, directory, *end);
    return file;
}

/* Only those that the longest end finds count. Nor does a copy of the file that is meant, or of
 * one from another machine: shards often arrive with their sources. */
static void add_rival(struct project *project, struct suspect *suspect, const char *path,
                      struct span end)
{
    if (end.size < suspect->end.size)
        return;
    const struct file_identity *rival = project_file_at(project, span_of(path));
    bool copies_are_one =
        !suspect->cure && (suspect->file->identity->exists || path_is_absolute(written(suspect)));

    if (end.size > suspect->end.size)
        suspect->rivals.count = 0;
    suspect->end = end;
    for (size_t i = 0; i < suspect->rivals.count; i++)
        if (suspect->rivals.items[i] == rival)
            return;
    if (!copies_are_one || suspect->rivals.count == 0 ||
        !is_copy_of(project, node_of(project, rival), node_of(project, suspect->rivals.items[0])))
        VEC_PUSH(suspect->rivals, rival);
}

static void look_beside(struct review *review, struct suspect *suspect,
                        const struct input_place *input)
{
    struct project *project = review->project;
    struct disk_node *at = input->directory, *file = NULL;
    struct span end;

    for (int level = 0; !file && level < LEVELS_ABOVE_INPUT && at != project->top; level++) {
        file = find_in(project, at, suspect, &end);
        at = at->parent;
    }
    if (file) {
        add_rival(project, suspect, file->path, end);
    } else if (input->start && !suspect->file->identity->exists &&
               !path_is_absolute(written(suspect))) {
        /* A generated file is often gone, but the input's other files tell where it was. */
        path_resolve(&review->path, span_of(input->start->path), written(suspect));
        add_rival(project, suspect, buffer_string(&review->path), written(suspect));
    }
}

bool has_lines_beyond(const struct project *project, const struct file *file, const char *source)
{
    uint64_t lines;

    return sources_count_lines(project->sources, source, &lines) &&
           section_last_line(file->all) > lines;
}

/* Looks where that costs little. Searching the tree is for a path that no root has, or that
 * outruns the root's file. A build matrix of another machine is spared it, if its shards agree. */
static void look_nearby(struct review *review, struct suspect *suspect)
{
    struct project *project = review->project;
    const struct file *file = suspect->file;
    const struct disk_node *in_root = NULL;
    struct span end;

    for (size_t i = 0; i < sources_roots(project->sources)->count; i++) {
        const struct disk_node *found = find_in(project, project->roots.items[i], suspect, &end);

        if (found)
            add_rival(project, suspect, found->path, end);
        in_root = in_root ? in_root : found;
    }
    if (!in_root && (in_root = node_of(project, file->identity)))
        add_rival(project, suspect, in_root->path, written(suspect));
    if (!in_root || !suspect->inputs.first->is_below_top) {
        look_beside(review, suspect, suspect->inputs.first);
        look_beside(review, suspect, suspect->inputs.last);
    }
    suspect->wants_search =
        in_root ? file->lines_differ && has_lines_beyond(project, file, in_root->path)
                : file->lines_differ || !path_is_absolute(written(suspect));
    for (end = (struct span){ 0 }; suspect->wants_search && next_end(suspect, &end);)
        prefix_search_add(&review->search, end);
}

static bool offer_files(void *context, struct disk_node *directory)
{
    struct review *review = context;
    DIR *listing = opendir(directory->path);

    for (const struct dirent *item; listing && (item = readdir(listing));) {
        path_resolve(&review->path, span_of(directory->path), span_of(item->d_name));
        if (item->d_type != DT_DIR)
            prefix_search_offer(&review->search, buffer_span(&review->path), NULL);
    }
    if (listing)
        closedir(listing);
    return true;
}

static void take_search_results(struct review *review, struct suspect *suspect)
{
    for (struct span end = { 0 }; next_end(suspect, &end);) {
        const struct path_end *found = prefix_search_add(&review->search, end);

        for (size_t i = 0; i < found->fits.count; i++) {
            path_resolve(&review->path, name_span(&found->fits.items[i].prefix->directory), end);
            const struct disk_node *file =
                disk_find_file(&review->project->disk, NULL, buffer_span(&review->path));

            if (file)
                add_rival(review->project, suspect, file->path, end);
        }
    }
}

static struct doubt doubt_of(struct suspect *suspect, unsigned figures)
{
    struct doubt doubt = { FAULT_PATH, .figures = figures };
    struct span former_root = span_between(written(suspect).data, suspect->end.data);
    struct buffer text = { 0 };

    VEC_SORT(suspect->rivals, identity_compare);
    VEC_PUSH(doubt.files, suspect->file->identity);
    for (size_t i = 0; i < suspect->rivals.count; i++)
        VEC_PUSH(doubt.files, suspect->rivals.items[i]);
    const char *one = doubt.files.items[1]->from_top, *other = doubt.files.items[2]->from_top;

    if (suspect->cure) {
        buffer_format(&text, "an input's %s may be %s or %s, and is counted as %s; %s",
                      path_base_name(written(suspect)).data, one, other, suspect->file->path.text,
                      suspect->cure);
    } else {
        buffer_format(
            &text, "several inputs name %s, which may be %s or %s, and their counts are added up; ",
            written(suspect).data, one, other);
        if (former_root.size > 0)
            buffer_format(&text, "--substitute can take %.*s off, and ", SPAN_ARG(former_root));
        buffer_add_string(&text, ROOT_OF_CURE);
    }
    doubt.text = buffer_string(&text);
    return doubt;
}

/* Takes what has been noted of an answer to its file, which other spellings may lead to as well. */
static void note_suspect(struct review *review, struct answer *answer, const struct file *file)
{
    struct suspect *suspect = name_intern(&review->suspects, &review->arena, name_span(&file->key),
                                          sizeof *suspect, NULL);

    suspect->file = file;
    if (answer->inputs.first) {
        input_range_add(&suspect->inputs, answer->inputs.first);
        input_range_add(&suspect->inputs, answer->inputs.last);
    }
    suspect->cure = answer->rivals.count > 1 ? answer->cure : suspect->cure;
    for (size_t i = 0; answer->rivals.count > 1 && i < answer->rivals.count; i++)
        add_rival(review->project, suspect, answer->rivals.items[i]->path, written(suspect));
}

static void collect_suspects(struct review *review, const struct coverage *coverage)
{
    struct project *project = review->project;

    for (size_t i = 0, count = project->answers.count; i < count; i++) {
        struct answer *answer = project->answers.items[i];
        const struct file_identity *identity = &answer->identity;
        bool is_noted =
            answer->rivals.count > 1 ||
            (answer->inputs.first && project->inputs.count > 1 && !project->options->as_lcov);
        const struct file *file =
            answer->is_named && !identity->is_excluded && (is_noted || project->options->as_lcov)
                ? coverage_find(coverage, identity->key)
                : NULL;

        if (file && is_noted)
            note_suspect(review, answer, file);
        /* lcov adds up whatever has one path. */
        if (file && project->options->as_lcov && identity->exists &&
            strcmp(identity->location, file->identity->location) != 0)
            diag_warn(project->diag, FAULT_PATH, NOWHERE,
                      "%s means both %s and %s, whose counts are added up; `covfold merge` keeps "
                      "them apart",
                      identity->written, file->identity->from_top, identity->from_top);
        answer->inputs = (struct input_range){ 0 };
        answer->rivals.count = 0;
    }
}

/* Its counts are kept apart, which is right if it is a generated file of another package. */
static void warn_if_not_found(const struct review *review, const struct file *found)
{
    const struct file_identity *identity = found->identity;
    struct project *project = review->project;
    const struct suspect *lost = NULL;

    if (identity->exists && strcmp(identity->written, identity->from_top) != 0 &&
        !path_is_absolute(span_of(identity->written)) && review->suspects.count > 0)
        lost = name_set_find(&review->suspects,
                             &project_file_at(project, span_of(identity->written))->key);
    if (lost && !lost->file->identity->exists)
        diag_warn(project->diag, FAULT_PATH, NOWHERE,
                  "%s is %s in one input, but is not found from another, and is kept "
                  "apart; " ROOT_OF_CURE,
                  identity->written, identity->from_top);
}

void project_doubt_namesakes(struct project *project, const struct coverage *coverage,
                             unsigned figures, struct doubts *doubts)
{
    struct review review = { .project = project };
    VEC(struct suspect *) suspects = { 0 };

    collect_suspects(&review, coverage);
    for (size_t i = 0; i < coverage->files.count && review.suspects.count > 0; i++) {
        struct suspect *suspect = name_set_find(&review.suspects, &coverage->files.items[i]->key);

        warn_if_not_found(&review, coverage->files.items[i]);
        if (suspect)
            VEC_PUSH(suspects, suspect);
        if (suspect && !suspect->cure && suspect->inputs.first != suspect->inputs.last)
            look_nearby(&review, suspect);
    }
    if (review.search.ends.count > 0)
        disk_walk(&project->disk, project->top, offer_files, &review);
    for (size_t i = 0; i < suspects.count; i++) {
        struct suspect *suspect = suspects.items[i];

        if (suspect->wants_search)
            take_search_results(&review, suspect);
        if (suspect->rivals.count > 1)
            doubts_add(doubts, project->diag, doubt_of(suspect, figures));
        free(suspect->rivals.items);
    }
    free(suspects.items);
    name_set_free(&review.suspects);
    prefix_search_free(&review.search);
    arena_free(&review.arena);
    buffer_free(&review.path);
}
