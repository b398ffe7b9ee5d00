/* --filter tests. */
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/source/rust_tests.h"
#include "filtered_file.h"

static void find_tests(struct span source, struct rust_tests *tests)
{
    struct outline outline = { 0 };

    outline_build(&outline, language_of(SPAN(".rs")), source);
    rust_tests_find(&outline, tests);
    outline_free(&outline);
}

static struct span without_extension(struct span path)
{
    path.size -= span_ends_with(path, SPAN(".rs")) ? strlen(".rs") : 0;
    return path;
}

/* Whether the file `parent` has a module for tests that is, or holds, the one at `module`. `below`
 * is the end of that path, from the parent's own directory of modules. */
static bool declares(const struct sources *sources, const char *parent, struct span module,
                     struct span below)
{
    struct buffer text = { 0 }, file = { 0 };
    struct rust_tests tests = { 0 };

    if (!sources_read(sources, parent, &text))
        find_tests(buffer_span(&text), &tests);
    bool is_declared = tests.is_all_tests;

    for (size_t i = 0; i < tests.modules.count; i++) {
        struct span name = span_of(tests.modules.items[i]), rest;

        is_declared |= span_equal(below, name) || path_is_below(below, name, &rest);
    }
    for (size_t i = 0; i < tests.files.count; i++) {
        path_resolve(&file, path_directory(span_of(parent)), span_of(tests.files.items[i]));
        is_declared |= span_equal(without_extension(buffer_span(&file)), module);
    }
    rust_tests_free(&tests);
    buffer_free(&text);
    buffer_free(&file);
    return is_declared;
}

/* Whether it lies in a module for tests, or among a package's integration tests or benchmarks. */
static bool is_file_of_tests(const struct sources *sources, const char *location)
{
    static const char *const of_cargo[] = { "tests", "benches", NULL };
    static const char *const parents[] = { ".rs", "/mod.rs", "/lib.rs", "/main.rs" };
    struct span module = without_extension(span_of(location));
    bool is_declared = false;

    for (struct span part = module; part.size > 1 && !is_declared; part = path_directory(part)) {
        struct span above = path_directory(part);

        if (directory_has(above, "Cargo.toml"))
            return name_fits_any(path_base_name(part), of_cargo);
        for (size_t i = 0; i < COUNT_OF(parents) && !is_declared; i++) {
            char *parent = xformat("%.*s%s", SPAN_ARG(above), parents[i]);

            is_declared = declares(sources, parent, module,
                                   span_between(path_base_name(part).data, span_end(module)));
            free(parent);
        }
    }
    return is_declared;
}

void filter_tests(struct filtered_file *target, const struct sources *sources, struct span source)
{
    struct rust_tests tests = { 0 };

    find_tests(source, &tests);
    if (tests.is_all_tests || is_file_of_tests(sources, target->file->identity->location))
        line_set_add(&tests.lines, 1, UINT32_MAX);
    filter_exclude(target, &tests.lines, DROP_FUNCTIONS);
    rust_tests_free(&tests);
}
