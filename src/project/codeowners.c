#include "codeowners.h"

#include <fnmatch.h>
#include <strings.h>

#include "covfold/base/path.h"

/* Takes up to a space that no backslash escapes. */
static bool take_word(struct span *rest, struct span *word)
{
    size_t size = 0;

    *rest = span_trim(*rest);
    while (size < rest->size && !is_space(rest->data[size]))
        size += rest->data[size] == '\\' && size + 1 < rest->size ? 2 : 1;
    *word = (struct span){ rest->data, size };
    *rest = span_after(*rest, size);
    return size > 0;
}

/* Takes "[NAME]", "^[NAME]" or "[NAME][2]". "[Rr]eadme" is a pattern. */
static bool take_section(struct span *line, struct span *name)
{
    struct span rest = *line, approvals;

    span_take_char(&rest, '^');
    if (!span_take_char(&rest, '[') || !span_find(rest, SPAN("]")) ||
        !span_take_field(&rest, ']', name))
        return false;
    if (span_take_char(&rest, '['))
        span_take_field(&rest, ']', &approvals);
    if (rest.size > 0 && !is_space(rest.data[0]))
        return false;
    *line = rest;
    return true;
}

bool codeowners_need_gitlab(struct span text)
{
    for (struct span line, name; span_take_line(&text, &line);) {
        line = span_trim(line);
        if (take_section(&line, &name) || span_starts_with(line, SPAN("!")))
            return true;
    }
    return false;
}

/* Returns whether all words are owners. GitLab takes those in a comment too. */
static bool read_owners(struct span rest, bool is_gitlab, struct strings *owners)
{
    for (struct span word; take_word(&rest, &word);) {
        bool is_owner =
            word.size > 1 && memchr(word.data, '@', word.size - 1) && word.data[0] != '#';

        if (!is_gitlab && !is_owner)
            return word.data[0] == '#';
        if (is_owner)
            strings_add_span(owners, word);
    }
    return true;
}

/* GitHub has no classes of characters. */
static void add_segment(struct strings *segments, struct span segment, bool is_gitlab)
{
    struct buffer text = { 0 };

    for (size_t i = 0; i < segment.size; i++) {
        if (segment.data[i] == '[' && !is_gitlab && (i == 0 || segment.data[i - 1] != '\\'))
            buffer_add_char(&text, '\\');
        buffer_add_char(&text, segment.data[i]);
    }
    strings_add(segments, buffer_string(&text));
    buffer_free(&text);
}

/* For GitHub, as for .gitignore, a '/' within a pattern ties it to the top, and a directory's name
 * takes in all below it. For GitLab only a first '/' ties, and only a last one takes in. */
static void read_pattern(struct span pattern, bool is_gitlab, struct strings *segments)
{
    bool is_directory = span_ends_with(pattern, SPAN("/"));
    const char *slash = memchr(pattern.data, '/', pattern.size - is_directory);
    struct span segment = SPAN("");

    if (pattern.data[0] != '/' && (is_gitlab || !slash))
        strings_add(segments, "**");
    while (span_take_field(&pattern, '/', &segment))
        if (segment.size > 0)
            add_segment(segments, segment, is_gitlab);
    bool ends_deep = span_equal(segment, SPAN("**")) && !is_directory;

    if (ends_deep && is_gitlab) /* whose fnmatch takes a last "**" for "*" */
        segments->items[segments->count - 1][1] = '\0';
    if (is_directory || (ends_deep && !is_gitlab))
        strings_add(segments, "*");
    if (is_directory || (!is_gitlab && !span_equal(segment, SPAN("*"))))
        strings_add(segments, "**");
}

static size_t section_called(struct codeowners *codeowners, struct span name)
{
    struct buffer key = { 0 };
    size_t index = 0;

    path_add_key(&key, span_trim(name), true);
    while (index < codeowners->sections.count &&
           strcmp(codeowners->sections.items[index], buffer_string(&key)) != 0)
        index++;
    if (index == codeowners->sections.count)
        strings_add(&codeowners->sections, buffer_string(&key));
    buffer_free(&key);
    return index;
}

static void rule_free(struct owner_rule *rule)
{
    strings_free(&rule->segments);
    strings_free(&rule->owners);
}

void codeowners_parse(struct codeowners *codeowners, struct span text, const char *name,
                      struct diag *diag)
{
    bool is_gitlab = codeowners->is_gitlab;
    size_t section = section_called(codeowners, SPAN(""));
    struct span defaults = SPAN("");
    struct place place = { .file = name };

    for (struct span line, word; span_take_line(&text, &line);) {
        place.line++;
        line = span_trim(line);
        if (line.size == 0 || line.data[0] == '#')
            continue;
        if (is_gitlab && take_section(&line, &word)) {
            section = section_called(codeowners, word);
            defaults = line;
            continue;
        }
        struct owner_rule rule = { .section = section, .excludes = span_take_char(&line, '!') };

        if (take_word(&line, &word) && (is_gitlab || !rule.excludes) &&
            read_owners(is_gitlab && line.size == 0 ? defaults : line, is_gitlab, &rule.owners)) {
            read_pattern(word, is_gitlab, &rule.segments);
            VEC_PUSH(codeowners->rules, rule);
            continue;
        }
        rule_free(&rule);
        if (diag)
            diag_warn(diag, FAULT_FORMAT, place,
                      "this line is not a pattern and its owners, so it is skipped, as %s does",
                      is_gitlab ? "GitLab" : "GitHub");
    }
}

static bool segment_matches(const char *pattern, const char *name)
{
    return strchr("*?[\\", pattern[0]) || pattern[0] == name[0] ? fnmatch(pattern, name, 0) == 0
                                                                : false;
}

/* As a wildcard match of characters, in which only the last "**" is ever tried again. */
static bool segments_match(const struct strings *pattern, const struct strings *path)
{
    size_t at = 0, name = 0, after_star = 0, star_took = 0;

    while (name < path->count || at < pattern->count) {
        if (at < pattern->count && strcmp(pattern->items[at], "**") == 0) {
            after_star = ++at;
            star_took = name;
        } else if (at < pattern->count && name < path->count &&
                   segment_matches(pattern->items[at], path->items[name])) {
            at++, name++;
        } else if (after_star > 0 && star_took < path->count) {
            at = after_star;
            name = ++star_took;
        } else {
            return false;
        }
    }
    return true;
}

static void add_once(struct strings *owners, const char *owner)
{
    for (size_t i = 0; i < owners->count; i++)
        if (strcasecmp(owners->items[i], owner) == 0)
            return;
    strings_add(owners, owner);
}

void codeowners_find(const struct codeowners *codeowners, const char *path, struct strings *owners)
{
    const struct owner_rule **deciding = xcalloc(codeowners->sections.count, sizeof(void *));
    struct strings names = { 0 };

    for (struct span rest = span_of(path), name; span_take_field(&rest, '/', &name);)
        strings_add_span(&names, name);
    for (size_t i = codeowners->rules.count; i-- > 0;) {
        const struct owner_rule *rule = &codeowners->rules.items[i];

        if ((!deciding[rule->section] || rule->excludes) && segments_match(&rule->segments, &names))
            deciding[rule->section] = rule;
    }
    strings_free(owners);
    for (size_t i = 0; i < codeowners->sections.count; i++)
        for (size_t k = 0; deciding[i] && !deciding[i]->excludes && k < deciding[i]->owners.count;
             k++)
            add_once(owners, deciding[i]->owners.items[k]);
    strings_sort(owners);
    strings_free(&names);
    free(deciding);
}

void codeowners_free(struct codeowners *codeowners)
{
    for (size_t i = 0; i < codeowners->rules.count; i++)
        rule_free(&codeowners->rules.items[i]);
    free(codeowners->rules.items);
    strings_free(&codeowners->sections);
}
