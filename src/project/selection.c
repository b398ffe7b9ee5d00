#include "selection.h"

#include <stdatomic.h>

#include "covfold/base/path.h"
#include "covfold/base/regex.h"

/* A pattern or a substitution. */
struct rule {
    const char *text; /* as given */
    struct buffer pattern;
    struct regex *regex;
    bool is_portable;
    atomic_bool used;
};

struct rules {
    struct rule *items;
    size_t count;
};

struct selection {
    const struct path_options *options;
    struct diag *diag;
    unsigned flags; /* for path_matches() */
    struct rules substitutions, include, exclude;
};

static struct rules rules_new(const struct strings *texts)
{
    struct rules rules = { xcalloc(texts->count, sizeof *rules.items), texts->count };

    for (size_t i = 0; i < rules.count; i++)
        rules.items[i].text = texts->items[i];
    return rules;
}

static struct rules patterns_new(const struct path_options *options, const struct strings *texts)
{
    struct rules rules = rules_new(texts);

    for (size_t i = 0; i < rules.count; i++) {
        struct span text = span_of(rules.items[i].text);
        struct buffer *pattern = &rules.items[i].pattern;
        if (text.size == 0)
            continue;
        path_normalise(pattern, text);
        rules.items[i].is_portable = strings_have(&options->portable, text) &&
                                     *pattern->data != '*' &&
                                     !path_is_absolute(buffer_span(pattern));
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

struct selection *selection_new(const struct path_options *options, struct diag *diag)
{
    struct selection *selection = xmalloc(sizeof *selection);

    *selection = (struct selection){ options,
                                     diag,
                                     options->any_case ? PATTERN_ANY_CASE : 0,
                                     rules_new(&options->substitutions),
                                     patterns_new(options, &options->include),
                                     patterns_new(options, &options->exclude) };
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
    free(selection);
}

void selection_substitute(struct selection *selection, struct buffer *path)
{
    for (size_t i = 0; i < selection->substitutions.count; i++)
        if (regex_substitute(selection->substitutions.items[i].regex, path))
            selection->substitutions.items[i].used = true;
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

/* Tries every pattern, so that none is called unused because another came first. */
static struct match match_patterns(const struct selection *selection, struct rules *patterns,
                                   const char *written, const char *name)
{
    struct match match = { 0 };
    bool as_meant = false;

    for (size_t i = 0; i < patterns->count; i++) {
        struct rule *rule = &patterns->items[i];
        struct span pattern = buffer_span(&rule->pattern);
        bool sees_spelling = !rule->is_portable || !path_is_absolute(span_of(written));

        if (!(sees_spelling && rule_matches(selection, rule, span_of(written))) &&
            !rule_matches(selection, rule, span_of(name)))
            continue;
        rule->used = match.found = true;
        if (!strpbrk(rule->text, "*?") ||
            path_matches(pattern, span_of(written), selection->flags) ||
            path_matches(pattern, span_of(name), selection->flags))
            as_meant = true;
        else if (!match.surprising)
            match.surprising = rule;
    }
    if (as_meant)
        match.surprising = NULL;
    return match;
}

bool selection_keeps(struct selection *selection, const char *written, const char *name)
{
    struct match included = match_patterns(selection, &selection->include, written, name);
    struct match excluded = match_patterns(selection, &selection->exclude, written, name);

    if (selection->include.count > 0 && !included.found)
        return false;
    const struct rule *surprising = excluded.found ? excluded.surprising : included.surprising;
    if (surprising)
        diag_warn(selection->diag, FAULT_PATH, NOWHERE,
                  "the pattern '%s' %s %s only because, as in lcov 2, a pattern may match any "
                  "part of a path",
                  surprising->text, excluded.found ? "removes" : "keeps",
                  rule_matches(selection, surprising, span_of(name)) ? name : written);
    return !excluded.found;
}

/* How an input would spell the file is not known. So that none is dropped by accident, a relative
 * pattern does not exclude it by the top's own name, and an absolute one always includes it. */
bool selection_excludes(struct selection *selection, const struct file_identity *file)
{
    char *rooted = xformat("/%s", file->from_top);
    bool excluded = false;

    for (size_t i = 0; i < selection->exclude.count; i++) {
        struct rule *rule = &selection->exclude.items[i];
        bool is_absolute = path_is_absolute(buffer_span(&rule->pattern));
        if (rule_matches(selection, rule, span_of(rooted)) ||
            rule_matches(selection, rule, span_of(is_absolute ? file->location : file->from_top)))
            rule->used = excluded = true;
    }
    free(rooted);
    return excluded;
}

bool selection_would_keep(struct selection *selection, const struct file_identity *file)
{
    bool included = selection->include.count == 0;

    for (size_t i = 0; i < selection->include.count; i++) {
        const struct rule *rule = &selection->include.items[i];
        included |=
            path_is_absolute(buffer_span(&rule->pattern)) ||
            (!rule->is_portable && rule_matches(selection, rule, span_of(file->location))) ||
            rule_matches(selection, rule, span_of(file->from_top));
    }
    return !selection_excludes(selection, file) && included;
}

static void warn_unused(struct diag *diag, const struct rules *rules, const char *kind)
{
    for (size_t i = 0; i < rules->count; i++)
        if (!rules->items[i].used)
            diag_unused(diag, rules->items[i].text, "the %s '%s' is unused: it matches no path",
                        kind, rules->items[i].text);
}

void selection_warn_unused(const struct selection *selection)
{
    warn_unused(selection->diag, &selection->substitutions, "substitution");
    warn_unused(selection->diag, &selection->include, "include pattern");
    warn_unused(selection->diag, &selection->exclude, "exclude pattern");
}
