#include "codeowners.h"

#include <strings.h>

#include "covfold/base/path.h"
#include "covfold/project/owners.h"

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

/* How many characters at the start are of words, or among `others`. */
static size_t run_of(struct span text, const char *others)
{
    size_t size = 0;

    while (size < text.size && text.data[size] &&
           (is_word_char(text.data[size]) || strchr(others, text.data[size])))
        size++;
    return size;
}

/* Takes "[NAME]", "^[NAME]" or "[NAME][2]", whatever follows. */
static bool take_section(struct span *line, struct span *name)
{
    struct span rest = *line;

    span_take_char(&rest, '^');
    if (!span_take_char(&rest, '[') || !span_find(rest, SPAN("]")) ||
        !span_take_field(&rest, ']', name))
        return false;
    *line = rest;
    if (span_take_char(&rest, '[')) {
        while (rest.size > 0 && (is_digit(rest.data[0]) || is_space(rest.data[0])))
            rest = span_after(rest, 1);
        if (span_take_char(&rest, ']'))
            *line = rest;
    }
    return true;
}

/* "[Rr]eadme" is a section for GitLab too, but is no sign of it. */
bool codeowners_need_gitlab(struct span text)
{
    for (struct span line, name; span_take_line(&text, &line);) {
        line = span_trim(line);
        if (take_section(&line, &name) ? line.size == 0 || is_space(*line.data) || *line.data == '@'
                                       : span_starts_with(line, SPAN("!")))
            return true;
    }
    return false;
}

/* The size of the "@name" or "@group/team" at the start, or 0. A full stop after it is no part. */
static size_t name_size(struct span text)
{
    size_t size = span_take_char(&text, '@') ? run_of(text, ".-/") : 0;

    while (size > 0 && strchr("./", text.data[size - 1]))
        size--;
    return size > 0 && !strchr("-/", text.data[0]) ? 1 + size : 0;
}

/* Likewise of an e-mail address. */
static size_t address_size(struct span text)
{
    size_t user = run_of(text, ".-+'%=&"), host = name_size(span_after(text, user));

    return user > 0 && host > 0 ? user + host : 0;
}

/* GitLab's role in the singular, whichever number the word has; or NULL. */
static const char *role_of(struct span word)
{
    static const char *const roles[] = { "@@developer", "@@maintainer", "@@owner" };

    word.size -= span_ends_with(word, SPAN("s")) || span_ends_with(word, SPAN("S"));
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        if (span_is_any_case(word, roles[i]))
            return roles[i];
    return NULL;
}

const char *owner_plain_name(const char *owner)
{
    const char *role = role_of(span_of(owner));

    return role ? role : owner;
}

bool owners_are_same(const char *a, const char *b)
{
    return strcasecmp(owner_plain_name(a), owner_plain_name(b)) == 0;
}

/* GitLab searches the text, even a comment. A name may start wherever no word goes before it. */
static void find_owners(struct span rest, struct strings *owners)
{
    for (struct span word; take_word(&rest, &word);) {
        const char *comma = memchr(word.data, ',', word.size);

        if (comma) {
            rest = span_between(comma + 1, span_end(rest));
            word = span_between(word.data, comma);
        }
        size_t size = role_of(word) ? word.size : address_size(word);

        if (size > 0)
            strings_add_span(owners, (struct span){ word.data, size });
        for (size_t at = 0; at < word.size; at++) {
            bool may_start = at == 0 || run_of((struct span){ word.data + at - 1, 1 }, "@") == 0;

            if (may_start && (size = name_size(span_after(word, at))))
                strings_add_span(owners, (struct span){ word.data + at, size });
        }
    }
}

/* For GitHub. Returns whether each word before a comment is one owner. */
static bool read_owners(struct span rest, struct strings *owners)
{
    struct span list = rest;

    span_take_field(&rest, '#', &list);
    for (struct span word; take_word(&list, &word);) {
        if (name_size(word) != word.size && address_size(word) != word.size)
            return false;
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

struct numbered {
    struct name key;
    size_t number;
};

/* Numbers the keys from 0, as they first come. */
static size_t number_of(struct name_set *known, struct arena *arena, struct span key)
{
    bool is_new;
    struct numbered *found = name_intern(known, arena, key, sizeof *found, &is_new);

    if (is_new)
        found->number = known->count - 1;
    return found->number;
}

static size_t section_called(struct codeowners *codeowners, struct span name)
{
    struct buffer key = { 0 };

    path_add_key(&key, span_trim(name), true);
    size_t section = number_of(&codeowners->sections, &codeowners->arena, buffer_span(&key));

    buffer_free(&key);
    return section;
}

/* Of a section's rules for one pattern the last counts; for GitLab, in the place of the first. */
static void add_rule(struct codeowners *codeowners, struct span pattern, struct owner_rule rule)
{
    struct strings segments = { 0 };
    struct buffer key = { 0 };

    read_pattern(pattern, codeowners->is_gitlab, &segments);
    buffer_add_number(&key, rule.section);
    for (size_t i = 0; i < segments.count; i++)
        buffer_format(&key, "/%s", segments.items[i]);
    size_t number = number_of(&codeowners->patterns, &codeowners->arena, buffer_span(&key));

    buffer_free(&key);
    if (number == codeowners->rules.count) {
        glob_set_add(&codeowners->globs, segments);
        VEC_PUSH(codeowners->rules, rule);
        return;
    }
    struct owner_rule *earlier = &codeowners->rules.items[number];

    rule.line = codeowners->is_gitlab ? earlier->line : rule.line;
    strings_free(&earlier->owners);
    strings_free(&segments);
    *earlier = rule;
}

void codeowners_parse(struct codeowners *codeowners, struct span text, const char *name,
                      struct diag *diag)
{
    bool is_gitlab = codeowners->is_gitlab;
    size_t section = section_called(codeowners, SPAN("codeowners"));
    struct span defaults = SPAN("");
    struct place place = { .file = name };

    for (struct span line, word; span_take_line(&text, &line);) {
        place.line++;
        line = span_trim(line);
        if (line.size == 0 || line.data[0] == '#')
            continue;
        if (is_gitlab && take_section(&line, &word)) {
            section = section_called(codeowners, word);
            defaults = (struct span){ line.data, run_of(line, "@.-/ \t") };
            continue;
        }
        struct owner_rule rule = { .section = section,
                                   .line = place.line,
                                   .excludes = span_take_char(&line, '!') };

        if (take_word(&line, &word) &&
            (is_gitlab || (!rule.excludes && read_owners(line, &rule.owners)))) {
            if (is_gitlab)
                find_owners(line.size == 0 ? defaults : line, &rule.owners);
            add_rule(codeowners, word, rule);
            continue;
        }
        strings_free(&rule.owners);
        if (diag)
            diag_warn(diag, FAULT_FORMAT, place,
                      "this line is not a pattern and its owners, so it is skipped, as %s does",
                      is_gitlab ? "GitLab" : "GitHub");
    }
}

static void add_once(struct strings *owners, const char *owner)
{
    for (size_t i = 0; i < owners->count; i++)
        if (owners_are_same(owners->items[i], owner))
            return;
    strings_add(owners, owner);
}

/* By section, and within one the rule that decides comes first. */
static int compare_rules(const void *a, const void *b)
{
    const struct owner_rule *left = a, *right = b;

    if (left->section != right->section)
        return COMPARE(left->section, right->section);
    return left->excludes != right->excludes ? COMPARE(right->excludes, left->excludes)
                                             : COMPARE(right->line, left->line);
}

void codeowners_find(const struct codeowners *codeowners, const char *path, struct strings *owners)
{
    glob_numbers numbers = glob_set_match(&codeowners->globs, path);
    VEC(struct owner_rule) rules = { 0 };

    for (size_t i = 0; i < numbers.count; i++)
        VEC_PUSH(rules, codeowners->rules.items[numbers.items[i]]);
    VEC_SORT(rules, compare_rules);
    strings_free(owners);
    for (size_t i = 0; i < rules.count; i++) {
        const struct owner_rule *rule = &rules.items[i];
        bool decides = i == 0 || rule[-1].section != rule->section;

        for (size_t k = 0; decides && !rule->excludes && k < rule->owners.count; k++)
            add_once(owners, rule->owners.items[k]);
    }
    strings_sort(owners);
    free(rules.items);
    free(numbers.items);
}

void codeowners_free(struct codeowners *codeowners)
{
    for (size_t i = 0; i < codeowners->rules.count; i++)
        strings_free(&codeowners->rules.items[i].owners);
    free(codeowners->rules.items);
    glob_set_free(&codeowners->globs);
    name_set_free(&codeowners->patterns);
    name_set_free(&codeowners->sections);
    arena_free(&codeowners->arena);
}
