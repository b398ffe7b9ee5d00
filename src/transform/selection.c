#include "covfold/transform/selection.h"

#include <pthread.h>
#include <stdatomic.h>

#include "covfold/base/regex.h"
#include "covfold/model/name.h"
#include "covfold/model/path.h"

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
    bool admitted;
};

struct selection {
    const struct selection_options *options;
    struct diag *diag;
    struct rules substitutions, include, exclude;

    pthread_mutex_t lock; /* guards the rest */
    struct name_set verdicts;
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

struct selection *selection_new(const struct selection_options *options, struct diag *diag)
{
    struct selection *selection = xcalloc(1, sizeof *selection);

    selection->options = options;
    selection->diag = diag;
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
    arena_free(&selection->arena);
    buffer_free(&selection->path);
    pthread_mutex_destroy(&selection->lock);
    free(selection);
}

struct match {
    bool found;
    const struct rule *surprising; /* it has a wildcard, and matched only a part of the path */
};

/* Tries every pattern, so that none is called unused because another came first. */
static struct match match_patterns(const struct selection_options *options, struct rules *patterns,
                                   struct span path)
{
    unsigned flags = options->any_case ? PATTERN_ANY_CASE : 0;
    struct match match = { 0 };
    bool as_meant = false;

    for (size_t i = 0; i < patterns->count; i++) {
        struct rule *rule = &patterns->items[i];
        struct span pattern = buffer_span(&rule->pattern);
        bool whole = path_matches(pattern, path, flags);
        if (!whole && (options->whole_path || pattern.size == 0 ||
                       !path_matches(pattern, path, flags | PATTERN_ANYWHERE)))
            continue;
        rule->used = match.found = true;
        if (whole || !strpbrk(rule->text, "*?"))
            as_meant = true;
        else if (!match.surprising)
            match.surprising = rule;
    }
    if (as_meant)
        match.surprising = NULL;
    return match;
}

static bool judge(struct selection *selection, struct span path)
{
    struct match included = match_patterns(selection->options, &selection->include, path);
    struct match excluded = match_patterns(selection->options, &selection->exclude, path);

    if (selection->include.count > 0 && !included.found)
        return false;
    const struct rule *surprising = excluded.found ? excluded.surprising : included.surprising;
    if (surprising)
        diag_warn(selection->diag, FAULT_PATH, NOWHERE,
                  "the pattern '%s' %s %.*s only because, as in lcov 2, a pattern may match any "
                  "part of a path",
                  surprising->text, excluded.found ? "removes" : "keeps", SPAN_ARG(path));
    return !excluded.found;
}

bool selection_admit(void *context, struct buffer *path)
{
    struct selection *selection = context;

    for (size_t i = 0; i < selection->substitutions.count; i++)
        if (regex_substitute(selection->substitutions.items[i].regex, path))
            selection->substitutions.items[i].used = true;
    if (selection->include.count == 0 && selection->exclude.count == 0)
        return true;

    pthread_mutex_lock(&selection->lock);
    path_normalise(&selection->path, buffer_span(path));
    struct name key = name_key(buffer_span(&selection->path));
    struct verdict *verdict = (struct verdict *)name_set_find(&selection->verdicts, &key);
    if (!verdict) {
        verdict = arena_alloc(&selection->arena, sizeof *verdict);
        *verdict = (struct verdict){ key, judge(selection, name_span(&key)) };
        verdict->path.text = arena_copy(&selection->arena, name_span(&key));
        name_set_add(&selection->verdicts, &verdict->path);
    }
    pthread_mutex_unlock(&selection->lock);
    return verdict->admitted;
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
        if (verdict && !verdict->admitted)
            strings_add(paths, verdict->path.text);
    }
    strings_sort(paths);
}
