/* A --substitute expression on the first line, and paths on the others. */
#include "covfold/base/path.h"
#include "covfold/base/regex.h"
#include "fuzz.h"

static void try_path(const struct regex *regex, struct span written)
{
    struct buffer path = { 0 }, once = { 0 }, twice = { 0 };

    buffer_add(&path, written);
    assert(regex_substitute(regex, &path) || span_equal(buffer_span(&path), written));
    path_normalise(&once, buffer_span(&path));
    path_normalise(&twice, buffer_span(&once));
    assert(span_equal(buffer_span(&once), buffer_span(&twice)));
    buffer_free(&path);
    buffer_free(&once);
    buffer_free(&twice);
}

static void fuzz(struct span input, const struct runtime *rt)
{
    struct span expression, path;

    if (!span_take_line(&input, &expression))
        return;

    struct regex *regex = regex_compile_substitution(rt->diag, "--substitute", expression);

    while (!diag_stopped(rt->diag) && span_take_line(&input, &path))
        try_path(regex, path);
    regex_free(regex);
}
