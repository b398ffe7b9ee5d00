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

/* `module` is the path of a module's file or directory, without ".rs". */
static bool is_declared_for_tests(const struct sources *sources, struct span module)
{
    static const char *const parents[] = { ".rs", "/mod.rs", "/lib.rs", "/main.rs" };
    struct buffer text = { 0 };
    bool is_declared = false;

    for (size_t i = 0; i < COUNT_OF(parents); i++) {
        char *parent = xformat("%.*s%s", SPAN_ARG(path_directory(module)), parents[i]);
        struct rust_tests tests = { 0 };

        if (!sources_read(sources, parent, &text))
            find_tests(buffer_span(&text), &tests);
        is_declared |= tests.is_all_tests;
        for (size_t k = 0; k < tests.modules.count; k++)
            is_declared |= span_equal(span_of(tests.modules.items[k]), path_base_name(module));
        rust_tests_free(&tests);
        free(parent);
    }
    buffer_free(&text);
    return is_declared;
}

/* Whether it lies in a module for tests, or among a package's integration tests or benchmarks. */
static bool is_file_of_tests(const struct sources *sources, const char *location)
{
    static const char *const of_cargo[] = { "tests", "benches", NULL };
    struct span module = span_of(location);

    module.size -= span_ends_with(module, SPAN(".rs")) ? strlen(".rs") : 0;
    for (; module.size > 1; module = path_directory(module)) {
        if (directory_has(path_directory(module), "Cargo.toml"))
            return name_fits_any(path_base_name(module), of_cargo);
        if (is_declared_for_tests(sources, module))
            return true;
    }
    return false;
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
