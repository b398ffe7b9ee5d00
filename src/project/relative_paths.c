/* relative_paths.c - where an input's relative paths start: as --root-of says, beside the input,
 * or in a module. */
#include "covfold/base/path.h"
#include "state.h"

void add_root_rule(struct project *project, const char *text)
{
    const char *equals = strrchr(text, '=');
    struct root_rule rule = { .text = text };

    path_normalise(&project->path, span_between(text, equals));
    rule.pattern = arena_copy(&project->arena, buffer_span(&project->path));
    path_normalise(&project->path, span_of(equals + 1));
    disk_resolve(&project->disk, project->working_directory, buffer_span(&project->path),
                 &project->location);
    rule.directory = arena_copy(&project->arena, buffer_span(&project->location));
    VEC_PUSH(project->rules, rule);
}

/* Whether the pattern matches whole directory or file names, as "ui" does not in "build". */
static bool matches_whole_names(const char *pattern, struct span path, unsigned flags)
{
    char *enclosed_pattern = xformat("%s%s/", pattern[0] == '/' ? "" : "/", pattern);
    char *enclosed_path = xformat("/%.*s/", SPAN_ARG(path));
    bool matches = path_matches(span_of(enclosed_pattern), span_of(enclosed_path), flags);

    free(enclosed_pattern);
    free(enclosed_path);
    return matches;
}

static struct root_rule *find_rule(struct project *project, struct span given, struct span absolute)
{
    unsigned flags = PATTERN_ANYWHERE | (project->options->any_case ? PATTERN_ANY_CASE : 0);
    struct root_rule *loose = NULL;

    for (size_t i = 0; i < project->rules.count; i++) {
        struct root_rule *rule = &project->rules.items[i];
        struct span path = rule->pattern[0] == '/' ? absolute : given;
        if (matches_whole_names(rule->pattern, path, flags))
            return rule;
        if (!loose && path_matches(span_of(rule->pattern), path, flags))
            loose = rule;
    }
    return loose;
}

/* An input that is linked into the top from elsewhere lies where its link does. */
static void place_input(struct project *project, struct input_place *input, struct span path)
{
    input->directory = disk_reach(&project->disk, project->working_directory, path);
    for (; path.size > 1 && !input->is_below_top; path = path_directory(path)) {
        struct disk_node *directory = disk_reach(&project->disk, project->working_directory, path);

        input->is_below_top = disk_node_is_within(directory, project->top);
        if (input->is_below_top)
            input->directory = directory;
    }
}

static struct input_place *find_input(struct project *project, const char *path)
{
    bool is_new;
    struct input_place *input =
        name_intern(&project->inputs, &project->arena, span_of(path), sizeof *input, &is_new);

    if (!is_new)
        return input;
    path_normalise(&project->path, span_of(path));
    path_resolve(&project->location, span_of(project->working_directory->path), span_of(path));
    input->rule = find_rule(project, buffer_span(&project->path), buffer_span(&project->location));
    place_input(project, input, buffer_span(&project->path));
    return input;
}

void input_range_add(struct input_range *range, const struct input_place *input)
{
    if (!range->first || strcmp(input->path.text, range->first->path.text) < 0)
        range->first = input;
    if (!range->last || strcmp(input->path.text, range->last->path.text) > 0)
        range->last = input;
}

/* A checkout on Windows has other line ends. */
static bool have_same_lines(struct span a, struct span b)
{
    struct span from_a, from_b;

    while (span_take_line(&a, &from_a))
        if (!span_take_line(&b, &from_b) || !span_equal(from_a, from_b))
            return false;
    return b.size == 0;
}

bool is_copy_of(struct project *project, struct disk_node *file, const struct disk_node *original)
{
    struct buffer *texts = project->texts;

    if (file->compared != original)
        file->is_same = !sources_read(project->sources, file->path, &texts[0]) &&
                        !sources_read(project->sources, original->path, &texts[1]) &&
                        have_same_lines(buffer_span(&texts[0]), buffer_span(&texts[1]));
    file->compared = original;
    return file->is_same;
}

/* Most inputs have nothing beside them, which the first name of a plain path is enough to show. */
static bool may_be_in(struct project *project, struct disk_node *directory, struct span spelling)
{
    struct span rest = spelling, first;

    span_take_field(&rest, '/', &first);
    return span_find(spelling, SPAN("..")) || span_find(first, SPAN("\\")) ||
           disk_find(&project->disk, directory, first);
}

/* The root, if a directory between the input and the top has the file; otherwise NULL. */
static const char *find_nearest(struct project *project, struct input_place *input,
                                struct span spelling)
{
    for (struct disk_node *at = input->directory; at != project->top; at = at->parent) {
        if (!may_be_in(project, at, spelling))
            continue;
        path_normalise(&project->path, spelling);
        struct disk_node *file = disk_find_file(&project->disk, at, buffer_span(&project->path));
        if (!file)
            continue;
        const struct disk_node *original =
            disk_find_file(&project->disk, project->top, buffer_span(&project->path));
        if (original && is_copy_of(project, file, original))
            return project->top->path;
        if (!input->start || disk_node_is_within(at, input->start))
            input->start = at;
        return at->path;
    }
    return NULL;
}

/* Lists the files that a path may mean as an import path, or as a package and a file name. */
static struct module_query search_modules(struct project *project, const struct input_place *input,
                                          const struct package_origin *origin, struct span spelling)
{
    bool is_given = input->rule && input->rule->directory[0] == '/';

    path_normalise(&project->path, spelling);
    struct module_query query = {
        .path = buffer_span(&project->path),
        .origin = origin,
        .input = name_span(&input->path),
        .input_directory = input->directory,
        .start = is_given ? disk_reach(&project->disk, NULL, span_of(input->rule->directory))
                          : input->directory,
        .start_is_given = is_given,
    };

    if (span_ends_with(query.path, SPAN(".go")))
        go_modules_find(&project->modules, &query);
    else
        jvm_sources_find(&project->modules, &query);
    return query;
}

/* The answer of the one module's file that the path means. If there are several, they become
 * rivals of `plain`, which is the answer for the path as it stands. */
static struct answer *ask_modules(struct project *project, const struct input_place *input,
                                  const struct package_origin *origin, struct span spelling,
                                  struct answer *plain)
{
    struct module_query query = search_modules(project, input, origin, spelling);
    const struct module_file *files = query.found.items;
    struct answer *answer = NULL;

    /* A path that exists as it stands gives way only to what the format itself tells. */
    bool counts = !plain->identity.exists || query.is_told;

    if (counts && query.found.count == 1)
        answer = ask(project, (struct question){ spelling, files->directory->path,
                                                 query.path.size - files->rest_size });
    for (size_t i = 0; !plain->identity.exists && !answer && i < query.found.count; i++) {
        disk_node_list_add(&plain->rivals, files[i].node);
        plain->cure = "--root-of PATTERN=DIR says which module or source set an input is of";
    }
    free(query.found.items);
    return answer;
}

static struct answer *ask_relative(struct project *project, struct input_place *input,
                                   const struct source_path *source, struct span spelling)
{
    const struct package_origin *origin = source->origin;
    struct question question = { .spelling = spelling };
    struct answer *found = NULL;

    if (input->rule) {
        input->rule->used = true;
        question.root = input->rule->directory;
    } else if (input->is_below_top) {
        question.root = find_nearest(project, input, spelling);
    }
    struct answer *answer = ask(project, question);

    /* In the module "calc", calc/a.go is a.go, even if there is a directory calc. */
    if (answer->identity.exists
            ? origin &&
                  (origin->is_import_path ? span_equal(spelling, source->path) : *origin->groups)
            : origin || is_module_path(spelling))
        found = ask_modules(project, input, origin, spelling, answer);
    if (!found && !question.root)
        input_range_add(&answer->inputs, input);
    return found ? found : answer;
}

bool project_is_plain(const struct project *project, const struct file_identity *file)
{
    const struct answer *answer =
        (const void *)((const char *)file - offsetof(struct answer, identity));

    return !answer->is_rooted && !project->resolver &&
           (file->exists || !is_module_path(span_of(file->written)));
}

const void *project_place_of(struct project *project, const char *input)
{
    pthread_mutex_lock(&project->lock);
    const struct input_place *place = find_input(project, input);

    pthread_mutex_unlock(&project->lock);
    return place->rule ? NULL : place->directory;
}

void project_warn_unstageable(struct project *project, const struct coverage *coverage,
                              const char *tracefile)
{
    struct input_place place = { 0 };

    path_normalise(&project->path, span_of(tracefile));
    place_input(project, &place, buffer_span(&project->path));
    for (size_t i = 0; i < project->answers.count; i++) {
        const struct answer *answer = project->answers.items[i];
        const struct file_identity *file = &answer->identity;

        if (answer->inputs.first && answer->inputs.first->start && !file->exists &&
            !file->is_excluded && !path_is_absolute(span_of(file->written)))
            diag_warn(project->diag, FAULT_PATH, NOWHERE,
                      "%s is not found, so the tracefile cannot say that it is of %s, and a later "
                      "merge may add it to a namesake; give --root-of or --exclude",
                      file->written, answer->inputs.first->start->path);
    }
    for (size_t i = 0; i < coverage->files.count && place.is_below_top; i++) {
        const struct file *file = coverage->files.items[i];
        struct span name = name_span(&file->path);
        const char *root = path_is_absolute(name) ? NULL : find_nearest(project, &place, name);

        if (root && strcmp(ask(project, (struct question){ name, .root = root })->identity.location,
                           file->identity->location) != 0)
            diag_warn(project->diag, FAULT_PATH, (struct place){ .file = tracefile },
                      "read from here, %s will mean the one in %s; save the tracefile elsewhere",
                      name.data, root);
    }
}

struct answer *ask_from_input(struct project *project, const struct source_path *source,
                              struct span spelling)
{
    const char *input = source->input;
    bool has_place = input && !project->options->as_written;

    if (has_place && !path_is_absolute(spelling))
        return ask_relative(project, find_input(project, input), source, spelling);
    struct answer *answer = ask(project, (struct question){ .spelling = spelling });

    if (has_place && !answer->identity.exists)
        input_range_add(&answer->inputs, find_input(project, input));
    return answer;
}
