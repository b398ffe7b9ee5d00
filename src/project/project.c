/* project.c - from a path in an input to the file that it means. */
#include "covfold/base/parallel.h"
#include "covfold/base/path.h"
#include "state.h"

/* A path as it was written, and the directory that it starts from. */
struct question {
    struct span spelling;
    const char *root; /* NULL to try the source roots */
    size_t prefix;    /* the bytes of the normalised path that stand for `root` */
    bool is_copied;
};

struct known_question {
    struct name key;
    struct answer answer;
};

static void add_rule(struct project *project, const char *text)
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

/* The deepest part of an absolute path that can be reached. */
static struct disk_node *reach(struct project *project, const char *path)
{
    struct span rest = span_of(path);

    return disk_follow(&project->disk, NULL, &rest);
}

struct project *project_new(const struct path_options *options, const struct sources *sources,
                            struct diag *diag)
{
    struct project *project = xcalloc(1, sizeof *project);
    const struct strings *roots = sources_roots(sources);
    char *here = realpath(".", NULL);

    project->options = options;
    project->sources = sources;
    project->diag = diag;
    pthread_mutex_init(&project->lock, NULL);
    project->top = reach(project, sources_root(sources));
    project->working_directory = here ? reach(project, here) : project->top;
    free(here);
    for (size_t i = 0; i < roots->count; i++)
        VEC_PUSH(project->roots, reach(project, roots->items[i]));
    VEC_PUSH(project->roots, project->working_directory);
    for (size_t i = 0; i < options->root_of.count; i++)
        add_rule(project, options->root_of.items[i]);
    return project;
}

void project_free(struct project *project)
{
    if (!project)
        return;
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

const struct path_options *project_options(const struct project *project)
{
    return project->options;
}

static bool merges_by_spelling(const struct project *project)
{
    return project->options->as_written || project->options->as_lcov;
}

void project_decode(const struct project *project, struct buffer *path)
{
    if (!merges_by_spelling(project))
        path_decode_uri(path);
}

/* Inputs. */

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

static struct disk_node *directory_at(struct project *project, struct span path)
{
    struct disk_node *entry = disk_follow(&project->disk, project->working_directory, &path);

    return entry->is_directory ? entry : entry->parent;
}

/* An input that is linked into the top from elsewhere lies where its link does. */
static void place_input(struct project *project, struct input *input, struct span path)
{
    input->directory = directory_at(project, path);
    for (; path.size > 1; path = path_directory(path)) {
        struct disk_node *directory = directory_at(project, path);
        input->is_below_top = disk_node_is_within(directory, project->top);
        if (input->is_below_top) {
            input->directory = directory;
            return;
        }
    }
}

static struct input *find_input(struct project *project, const char *path)
{
    struct name key = name_key(span_of(path));
    struct input *input = name_set_find(&project->inputs, &key);

    if (input)
        return input;
    key.text = arena_copy(&project->arena, name_span(&key));
    input = arena_alloc(&project->arena, sizeof *input);
    *input = (struct input){ .path = key };
    name_set_add(&project->inputs, &input->path);

    path_normalise(&project->path, span_of(path));
    path_resolve(&project->location, span_of(project->working_directory->path), span_of(path));
    input->rule = find_rule(project, buffer_span(&project->path), buffer_span(&project->location));
    place_input(project, input, buffer_span(&project->path));
    return input;
}

void project_warn_unused(const struct project *project)
{
    for (size_t i = 0; i < project->rules.count; i++)
        if (!project->rules.items[i].used)
            diag_warn(project->diag, FAULT_UNUSED, NOWHERE,
                      "--root-of '%s' is unused: it matches no input that has a relative path",
                      project->rules.items[i].text);
}

/* Answers. */

/* Returns `known`, or its end, if that is equal: most of an identity's strings are. */
static const char *keep(struct project *project, struct span text, const char *known)
{
    struct span whole = span_of(known);

    return span_ends_with(whole, text) ? span_end(whole) - text.size
                                       : arena_copy(&project->arena, text);
}

/* Where a link leads out of the top, the link's own name is the one that the repository knows. */
static struct span name_from_top(const struct project *project, struct span location,
                                 struct span by_spelling)
{
    struct span top = span_of(project->top->path), below;

    return path_is_below(location, top, &below) || path_is_below(by_spelling, top, &below)
               ? below
               : by_spelling;
}

/* Sets the identity's root, if one has the file. */
static const struct disk_node *find_in_roots(struct project *project, struct span path,
                                             struct file_identity *identity)
{
    for (size_t i = 0; i < project->roots.count; i++) {
        const struct disk_node *file =
            disk_find_file(&project->disk, project->roots.items[i], path);

        if (file) {
            identity->root = project->roots.items[i]->path;
            return file;
        }
    }
    /* Beside inputs that are told their roots, the others start at the top, found or not. */
    identity->root = project->rules.count > 0 ? project->top->path : NULL;
    return NULL;
}

static struct file_identity new_identity(struct project *project, const struct question *question)
{
    struct buffer *path = &project->path, *location = &project->location;
    struct buffer *by_spelling = &project->by_spelling;
    struct span top = span_of(project->top->path);
    const struct disk_node *file = NULL;

    path_normalise(path, question->spelling);
    struct file_identity identity = { .root = question->root,
                                      .is_relative = !path_is_absolute(buffer_span(path)),
                                      .is_copied = question->is_copied };
    bool looks = !project->options->as_written;
    if (looks && identity.is_relative && !identity.root)
        file = find_in_roots(project, buffer_span(path), &identity);
    path_resolve(by_spelling, identity.root ? span_of(identity.root) : top,
                 span_after(buffer_span(path), question->prefix));
    struct span absolute = buffer_span(by_spelling);
    if (!file && looks && absolute.data[0] == '/') {
        file = disk_find_file(&project->disk, NULL, absolute);
        if (!file) {
            disk_resolve(&project->disk, NULL, absolute, location);
            absolute = buffer_span(location);
        }
    }
    identity.exists = file;
    identity.location = file ? file->path : arena_copy(&project->arena, absolute);
    identity.from_top =
        keep(project, name_from_top(project, span_of(identity.location), buffer_span(by_spelling)),
             identity.location);
    identity.source = merges_by_spelling(project)
                          ? keep(project, buffer_span(path), identity.location)
                          : identity.location;
    location->size = 0;
    path_add_key(location, span_of(identity.source), project->options->any_case);
    identity.key = name_key(span_of(keep(project, buffer_span(location), identity.source)));
    return identity;
}

static struct answer *ask(struct project *project, struct question question)
{
    uintptr_t context[] = { (uintptr_t)question.root, question.prefix * 2 + question.is_copied };

    project->question.size = 0;
    buffer_add(&project->question, (struct span){ (const char *)context, sizeof context });
    buffer_add(&project->question, question.spelling);
    struct name key = name_key(buffer_span(&project->question));
    struct known_question *known = name_set_find(&project->questions, &key);
    if (!known) {
        key.text = arena_copy(&project->arena, name_span(&key));
        known = arena_alloc(&project->arena, sizeof *known);
        *known = (struct known_question){ key, { .identity = new_identity(project, &question) } };
        name_set_add(&project->questions, &known->key);
    }
    return &known->answer;
}

const struct file_identity *identify_absolute(struct project *project, struct span path)
{
    return &ask(project, (struct question){ .spelling = path })->identity;
}

/* Relative paths. */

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

/* Sets the question's root, if a directory between the input and the top has the file. */
static void find_nearest(struct project *project, struct input *input, struct question *question)
{
    for (struct disk_node *at = input->directory; at != project->top; at = at->parent) {
        if (!may_be_in(project, at, question->spelling))
            continue;
        path_normalise(&project->path, question->spelling);
        struct disk_node *file = disk_find_file(&project->disk, at, buffer_span(&project->path));
        if (!file)
            continue;
        const struct disk_node *original =
            disk_find_file(&project->disk, project->top, buffer_span(&project->path));
        question->is_copied = original && is_copy_of(project, file, original);
        question->root = question->is_copied ? project->top->path : at->path;
        if (question->is_copied) {
            project->has_more_copies |= project->copies && project->copies != at;
            project->copies = at;
        } else if (!input->start || disk_node_is_within(at, input->start)) {
            input->start = at;
        }
        return;
    }
}

/* Returns NULL if no module has the file. */
static struct answer *ask_modules(struct project *project, struct input *input,
                                  struct span spelling)
{
    if (!input->has_modules) {
        bool is_told = input->rule && input->rule->directory[0] == '/';
        struct disk_node *start =
            is_told ? reach(project, input->rule->directory) : input->directory;
        input->modules[0] = modules_above(&project->disk, project->sources, start);
        if (!disk_node_is_within(start, project->top))
            input->modules[1] = modules_above(&project->disk, project->sources, project->top);
        input->has_modules = true;
    }
    path_normalise(&project->path, spelling);
    for (size_t i = 0; i < COUNT_OF(input->modules); i++) {
        struct span rest = buffer_span(&project->path);
        const struct module *module = modules_find(&project->disk, input->modules[i], &rest);
        if (module)
            return ask(project, (struct question){ .spelling = spelling,
                                                   .root = module->directory->path,
                                                   .prefix = project->path.size - rest.size });
    }
    return NULL;
}

static void note_guess(struct answer *answer, const struct input *input)
{
    const struct input **inputs = answer->inputs;

    if (!inputs[0] || strcmp(input->path.text, inputs[0]->path.text) < 0)
        inputs[0] = input;
    if (!inputs[1] || strcmp(input->path.text, inputs[1]->path.text) > 0)
        inputs[1] = input;
}

static struct answer *ask_relative(struct project *project, struct input *input,
                                   struct span spelling)
{
    struct question question = { .spelling = spelling };

    if (input->rule) {
        input->rule->used = true;
        question.root = input->rule->directory;
    } else if (input->is_below_top) {
        find_nearest(project, input, &question);
    }
    struct answer *answer = ask(project, question);
    struct answer *in_module = !answer->identity.exists && is_module_path(spelling)
                                   ? ask_modules(project, input, spelling)
                                   : NULL;
    if (in_module)
        return in_module;
    if (!question.root)
        note_guess(answer, input);
    return answer;
}

const struct file_identity *project_identify(struct project *project, const char *input,
                                             struct span path)
{
    bool has_input = input && !project->options->as_written;

    lock_briefly(&project->lock);
    struct answer *answer = has_input && !path_is_absolute(path)
                                ? ask_relative(project, find_input(project, input), path)
                                : ask(project, (struct question){ .spelling = path });
    if (has_input && !answer->identity.is_relative && !answer->identity.exists)
        note_guess(answer, find_input(project, input));
    pthread_mutex_unlock(&project->lock);
    return &answer->identity;
}

/* The one module below the top that has the file, and with `by_name` is called so. */
static struct answer *ask_modules_below(struct project *project, const char *module_name,
                                        bool by_name, struct span spelling)
{
    struct question found = { .spelling = spelling };
    const struct module *first = NULL;

    if (!project->has_modules)
        project->modules = modules_below(&project->disk, project->top);
    project->has_modules = true;
    path_normalise(&project->path, spelling);
    struct span whole = buffer_span(&project->path), plain;
    if (!*module_name || !path_is_below(whole, span_of(module_name), &plain))
        plain = whole;
    for (const struct module *module = project->modules; module; module = module->next) {
        struct span rest = whole;

        if ((by_name && !module_is_called(module, module_name)) ||
            (first && first->home == module->home) ||
            !(module_has_file(&project->disk, module, &rest) ||
              (rest = plain, module_has_file(&project->disk, module, &rest))))
            continue;
        if (first) {
            if (!by_name)
                diag_warn(project->diag, FAULT_PATH, NOWHERE,
                          "%.*s is in both %s and %s, and is taken for neither; --root-of "
                          "PATTERN=DIR says which module an input is of",
                          SPAN_ARG(spelling), first->home->path, module->home->path);
            return NULL;
        }
        first = module;
        found.root = module->directory->path;
        found.prefix = whole.size - rest.size;
    }
    return first ? ask(project, found) : NULL;
}

const struct file_identity *project_identify_in_module(struct project *project, const char *input,
                                                       const char *module, struct span path)
{
    if (path_is_absolute(path) || project->options->as_written)
        return project_identify(project, input, path);
    lock_briefly(&project->lock);
    struct answer *answer = *module ? ask_modules_below(project, module, true, path) : NULL;

    if (!answer)
        answer = ask_relative(project, find_input(project, input), path);
    if (!answer->identity.exists) {
        struct answer *elsewhere = ask_modules_below(project, module, false, path);

        answer = elsewhere ? elsewhere : answer;
    }
    pthread_mutex_unlock(&project->lock);
    return &answer->identity;
}
