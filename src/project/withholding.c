#include "withholding.h"

#include "covfold/base/path.h"
#include "covfold/source/languages.h"

static bool is_in_git(struct span path)
{
    for (struct span name; span_take_field(&path, '/', &name);)
        if (span_is_any_case(name, ".git"))
            return true;
    return false;
}

/* A bare repository, "name.git", is as good as hidden. */
static bool has_hidden_name(struct span path)
{
    return span_starts_with(path, SPAN(".")) || span_find(path, SPAN("/.")) ||
           span_find(path, SPAN(".git/"));
}

static bool is_of_a_language(struct span path, struct span text)
{
    const char *include = span_find_last(path, SPAN("/include/"));

    /* The headers of C++'s library have no extension. */
    return language_of(path_base_name(path)) || span_starts_with(text, SPAN("#!")) ||
           (include && !has_hidden_name(span_between(include, span_end(path))));
}

const char *why_withheld(struct span path, const struct strings *project, struct span text)
{
    const char *reason = "withheld: it is in no known language, and outside the project";

    if (is_in_git(path))
        return "withheld: it is in .git";
    if (is_of_a_language(path, text))
        return NULL;
    for (size_t i = 0; i < project->count; i++) {
        struct span directory = span_of(project->items[i]), below;

        /* A container may well start in "/", which is no project. */
        if (directory.size == 1 || !path_is_below(path, directory, &below))
            continue;
        if (!has_hidden_name(below))
            return NULL;
        reason = "withheld: it is in no known language, and has a hidden name in its path";
    }
    return reason;
}
