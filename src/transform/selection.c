#include "covfold/transform/selection.h"

#include <pthread.h>
#include <stdatomic.h>

#include "covfold/base/name.h"
#include "covfold/base/path.h"
#include "covfold/base/regex.h"
#include "covfold/project/root_index.h"

/* Up to so many roots of an input are each tried for each file. */
enum { FEW_ROOTS = 16 };

/* A pattern or a substitution. */
struct rule {
    const char *text; /* as given */
    struct buffer pattern;
    struct regex *regex;
    atomic_bool used;
};

struct rules {
    struct rule *items;
    size_t count;
};

/* What was decided for a normalised path, which every shard names again. */
struct verdict {
    struct name path;
    enum outcome { KEPT, NOT_INCLUDED, EXCLUDED } outcome;
};

struct indexed_input {
    struct name path;
    struct root_index index;
};

struct selection {
    const struct selection_options *options;
    struct project *project;
    struct resolver *resolver;
    struct diag *diag;
    unsigned flags; /* for path_matches() */
    struct rules substitutions, include, exclude;

    pthread_mutex_t lock; /* guards the rest */
    struct name_set verdicts, indexed_inputs;
    struct arena arena;
    struct buffer path;
};

static struct rules rules_new(const struct strings *texts)
{
    struct rules rules = { xcalloc(texts->count, sizeof *rules.items), texts->count };

    for (size_t i = 0; i < rules.count; i++)
        rules.items[i].text = texts->items[i];
    return rules;
}

static struct rules patterns_new(const struct selection_options *options,
                                 const struct strings *texts)
{
    struct rules rules = rules_new(texts);

    for (size_t i = 0; i < rules.count; i++) {
        struct span text = span_of(rules.items[i].text);
        struct buffer *pattern = &rules.items[i].pattern;
        if (text.size == 0)
            continue;
        path_normalise(pattern, text);
        /* Where a part of a path is enough, "test/" must not turn into "test". */
        bool ends_directory = span_ends_with(text, SPAN("/")) || span_ends_with(text, SPAN("\\"));
        if (ends_directory && !options->whole_path &&
            !span_ends_with(buffer_span(pattern), SPAN("/")))
            buffer_add_char(pattern, '/');
    }
    return rules;
}

static void rules_free(struct rules *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        buffer_free(&rules->items[i].pattern);
        regex_free(rules->items[i].regex);
    }
    free(rules->items);
}

struct selection *selection_new(const struct selection_options *options, struct project *project,
                                struct resolver *resolver, struct diag *diag)
{
    struct selection *selection = xcalloc(1, sizeof *selection);

    selection->options = options;
    selection->project = project;
    selection->resolver = resolver;
    selection->diag = diag;
    selection->flags = project_options(project)->any_case ? PATTERN_ANY_CASE : 0;
    selection->substitutions = rules_new(&options->substitutions);
    selection->include = patterns_new(options, &options->include);
    selection->exclude = patterns_new(options, &options->exclude);
    pthread_mutex_init(&selection->lock, NULL);
    for (size_t i = 0; i < selection->substitutions.count; i++) {
        struct rule *rule = &selection->substitutions.items[i];
        rule->regex = regex_compile_substitution(diag, "--substitute", span_of(rule->text));
        if (!rule->regex) {
            selection_free(selection);
            return NULL;
        }
    }
    return selection;
}

void selection_free(struct selection *selection)
{
    if (!selection)
        return;
    rules_free(&selection->substitutions);
    rules_free(&selection->include);
    rules_free(&selection->exclude);
    name_set_free(&selection->verdicts);
    for (uint32_t i = 0; i < selection->indexed_inputs.capacity; i++)
        if (selection->indexed_inputs.slots[i])
            root_index_free(&((struct indexed_input *)selection->indexed_inputs.slots[i])->index);
    name_set_free(&selection->indexed_inputs);
    arena_free(&selection->arena);
    buffer_free(&selection->path);
    pthread_mutex_destroy(&selection->lock);
    free(selection);
}

struct match {
    bool found;
    const struct rule *surprising; /* it has a wildcard, and matched only a part of the path */
};

static bool rule_matches(const struct selection *selection, const struct rule *rule,
                         struct span path)
{
    bool anywhere = !selection->options->whole_path && rule->pattern.size > 0;

    return path_matches(buffer_span(&rule->pattern), path,
                        selection->flags | (anywhere ? PATTERN_ANYWHERE : 0));
}

/* Leaves the patterns unused. */
static bool any_matches(const struct selection *selection, const struct rules *patterns,
                        const char *path)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (rule_matches(selection, &patterns->items[i], span_of(path)))
            return true;
    return false;
}

/* Tries every pattern, so that none is called unused because another came first. */
static struct match match_patterns(const struct selection *selection, struct rules *patterns,
                                   struct span path)
{
    struct match match = { 0 };
    bool as_meant = false;

    for (size_t i = 0; i < patterns->count; i++) {
        struct rule *rule = &patterns->items[i];
        if (!rule_matches(selection, rule, path))
            continue;
        rule->used = match.found = true;
        if (!strpbrk(rule->text, "*?") ||
            path_matches(buffer_span(&rule->pattern), path, selection->flags))
            as_meant = true;
        else if (!match.surprising)
            match.surprising = rule;
    }
    if (as_meant)
        match.surprising = NULL;
    return match;
}

static enum outcome judge(struct selection *selection, struct span path)
{
    struct match included = match_patterns(selection, &selection->include, path);
    struct match excluded = match_patterns(selection, &selection->exclude, path);

    if (selection->include.count > 0 && !included.found)
        return excluded.found ? EXCLUDED : NOT_INCLUDED;
    const struct rule *surprising = excluded.found ? excluded.surprising : included.surprising;
    if (surprising)
        diag_warn(selection->diag, FAULT_PATH, NOWHERE,
                  "the pattern '%s' %s %.*s only because, as in lcov 2, a pattern may match any "
                  "part of a path",
                  surprising->text, excluded.found ? "removes" : "keeps", SPAN_ARG(path));
    return excluded.found ? EXCLUDED : KEPT;
}

static enum outcome outcome_of(struct selection *selection, struct span path)
{
    if (selection->include.count == 0 && selection->exclude.count == 0)
        return KEPT;

    pthread_mutex_lock(&selection->lock);
    path_normalise(&selection->path, path);
    struct name key = name_key(buffer_span(&selection->path));
    struct verdict *verdict = name_set_find(&selection->verdicts, &key);
    if (!verdict) {
        verdict = arena_alloc(&selection->arena, sizeof *verdict);
        *verdict = (struct verdict){ key, judge(selection, name_span(&key)) };
        verdict->path.text = arena_copy(&selection->arena, name_span(&key));
        name_set_add(&selection->verdicts, &verdict->path);
    }
    pthread_mutex_unlock(&selection->lock);
    return verdict->outcome;
}

static void rewrite(struct selection *selection, struct buffer *path)
{
    for (size_t i = 0; i < selection->substitutions.count; i++)
        if (regex_substitute(selection->substitutions.items[i].regex, path))
            selection->substitutions.items[i].used = true;
    project_decode(selection->project, path);
    path_make_writable(path);
}

/* Replaces a path that leads nowhere by the resolver's, if it has one. */
static bool resolve(struct selection *selection, const struct file_identity *identity,
                    struct buffer *path)
{
    const char *found =
        identity->exists ? NULL : resolver_find(selection->resolver, buffer_span(path));

    if (found) {
        path->size = 0;
        buffer_add_string(path, found);
    }
    return found;
}

static bool admit(void *context, struct buffer *path)
{
    struct selection *selection = context;

    rewrite(selection, path);
    if (selection->resolver)
        resolve(selection, project_identify(selection->project, NULL, buffer_span(path)), path);
    return outcome_of(context, buffer_span(path)) == KEPT;
}

static const struct file_identity *identify_below(struct selection *selection,
                                                  const struct section_origin *origin, size_t root,
                                                  struct buffer *spelling)
{
    origin_spell(origin, root, spelling);
    rewrite(selection, spelling);
    struct span path = buffer_span(spelling);

    return origin->module
               ? project_identify_in_module(selection->project, origin->input, origin->module, path)
               : project_identify(selection->project, origin->input, path);
}

/* The roots that may have the file, taking it that substitutions rewrite only the roots. */
static root_list likely_roots(struct selection *selection, const struct section_origin *origin,
                              struct buffer *scratch)
{
    struct name key = name_key(span_of(origin->input));

    pthread_mutex_lock(&selection->lock);
    struct indexed_input *input = name_set_find(&selection->indexed_inputs, &key);
    if (!input) {
        key.text = arena_copy(&selection->arena, name_span(&key));
        input = arena_alloc(&selection->arena, sizeof *input);
        *input = (struct indexed_input){ .path = key };
        name_set_add(&selection->indexed_inputs, &input->path);
    }
    struct section_origin any_file = *origin;
    any_file.path = SPAN("file");
    for (size_t i = input->index.directories.count; i < origin->roots->count; i++) {
        const char *location = identify_below(selection, &any_file, i, scratch)->location;
        strings_add_span(&input->index.directories, path_directory(span_of(location)));
    }
    const root_list *found = root_index_find(&input->index, origin->path);
    pthread_mutex_unlock(&selection->lock);
    return found ? *found : (root_list){ 0 };
}

/* Only the disk can tell which of several roots has a file. If none has, the first is taken. */
static size_t choose_root(struct selection *selection, const struct section_origin *origin,
                          bool has_records, struct buffer *scratch)
{
    const struct file_identity *chosen = NULL;
    size_t root = 0, count = origin->roots ? origin->roots->count : 0;
    root_list tried = { .count = count > 1 ? count : 0 };

    if (count > FEW_ROOTS)
        tried = likely_roots(selection, origin, scratch);
    for (size_t k = 0; k < tried.count; k++) {
        size_t i = tried.items ? tried.items[k] : k;
        const struct file_identity *identity = identify_below(selection, origin, i, scratch);
        if (identity->exists && !chosen) {
            chosen = identity;
            root = i;
        } else if (identity->exists && has_records &&
                   strcmp(identity->location, chosen->location) != 0) {
            diag_warn(selection->diag, FAULT_PATH, (struct place){ .file = origin->input },
                      "%.*s may be %s or %s, and is taken for the first; measure with one source "
                      "directory above both",
                      SPAN_ARG(origin->path), chosen->from_top, identity->from_top);
        }
    }
    return root;
}

static const struct file_identity *identify(void *context, const struct section_origin *origin,
                                            struct buffer *spelling, bool *wanted)
{
    struct selection *selection = context;
    const struct file_identity *identity = identify_below(
        selection, origin, choose_root(selection, origin, *wanted, spelling), spelling);

    if (resolve(selection, identity, spelling))
        identity = project_identify(selection->project, NULL, buffer_span(spelling));
    enum outcome outcome = outcome_of(selection, buffer_span(spelling));

    /* Converters of Go's profiles list GOROOT as the root of import paths. */
    if (!identity->exists && origin->roots && span_ends_with(origin->path, SPAN(".go")) &&
        !project_options(selection->project)->as_lcov) {
        const struct file_identity *imported =
            project_identify(selection->project, origin->input, origin->path);
        identity = imported->exists ? imported : identity;
    }
    /* Whether the name from the top counts is not known until all is read. */
    *wanted &= outcome == KEPT || (outcome == NOT_INCLUDED && identity->root &&
                                   any_matches(selection, &selection->include, identity->from_top));
    return identity;
}

static bool is_included_as_written(const struct selection *selection, const struct file *file)
{
    for (size_t i = 0; i < file->identities.count; i++)
        if (!file->identities.items[i]->root)
            return true;
    return any_matches(selection, &selection->include, file->written);
}

/* Where files are named from the top, the patterns see those names too. */
static bool stays(struct selection *selection, const struct coverage *coverage,
                  const struct file *file)
{
    bool included = selection->include.count == 0 || is_included_as_written(selection, file);

    if (!coverage->is_named_from_top)
        return included;
    included |= match_patterns(selection, &selection->include, name_span(&file->path)).found;
    return !match_patterns(selection, &selection->exclude, name_span(&file->path)).found &&
           included;
}

static void settle(void *context, struct coverage *coverage)
{
    struct selection *selection = context;

    project_name_files(selection->project, coverage);
    for (size_t i = 0; i < coverage->files.count; i++) {
        struct file *file = coverage->files.items[i];
        if (file->sections.count == 0 || stays(selection, coverage, file))
            continue;
        for (size_t k = 0; k < file->sections.count; k++)
            section_free_records(file->sections.items[k]);
        file->checksums.count = file->checksums.table.sorted = 0;
        file->versions.count = file->versions.table.sorted = 0;
    }
}

void selection_install(struct selection *selection, struct merge_options *merge)
{
    merge->any_case = project_options(selection->project)->any_case;
    merge->admit_context = selection;
    merge->admit = admit;
    merge->identify = identify;
    merge->settle = settle;
}

/* How an input would spell the file is not known. So that none is dropped by accident, a relative
 * pattern does not exclude it by the top's own name, and an absolute one always includes it. */
bool selection_would_keep(const struct selection *selection, const struct file_identity *file)
{
    char *rooted = xformat("/%s", file->from_top);
    bool included = selection->include.count == 0, excluded = false;

    for (size_t i = 0; i < selection->include.count; i++) {
        const struct rule *rule = &selection->include.items[i];
        included |= path_is_absolute(buffer_span(&rule->pattern)) ||
                    rule_matches(selection, rule, span_of(file->location)) ||
                    rule_matches(selection, rule, span_of(file->from_top));
    }
    for (size_t i = 0; i < selection->exclude.count; i++) {
        struct rule *rule = &selection->exclude.items[i];
        bool is_absolute = path_is_absolute(buffer_span(&rule->pattern));
        if (rule_matches(selection, rule, span_of(rooted)) ||
            rule_matches(selection, rule, span_of(is_absolute ? file->location : file->from_top)))
            rule->used = excluded = true;
    }
    free(rooted);
    return included && !excluded;
}

static void warn_unused(struct diag *diag, const struct rules *rules, const char *kind)
{
    for (size_t i = 0; i < rules->count; i++)
        if (!rules->items[i].used)
            diag_warn(diag, FAULT_UNUSED, NOWHERE, "the %s '%s' is unused: it matches no path",
                      kind, rules->items[i].text);
}

void selection_warn_unused(const struct selection *selection)
{
    warn_unused(selection->diag, &selection->substitutions, "substitution");
    warn_unused(selection->diag, &selection->include, "include pattern");
    warn_unused(selection->diag, &selection->exclude, "exclude pattern");
}

void selection_list_refused(const struct selection *selection, struct strings *paths)
{
    for (uint32_t i = 0; i < selection->verdicts.capacity; i++) {
        const struct verdict *verdict = (const struct verdict *)selection->verdicts.slots[i];
        if (verdict && verdict->outcome != KEPT)
            strings_add(paths, verdict->path.text);
    }
    strings_sort(paths);
}
