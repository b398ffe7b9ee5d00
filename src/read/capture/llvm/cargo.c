#include "cargo.h"

#include <fnmatch.h>
#include <glob.h>

#include "covfold/base/path.h"

#define ANY_HASH "-????????????????"

enum { HASH_SIZE = sizeof ANY_HASH - 1 };

/* It is build/PACKAGE-HASH/build_script_NAME-HASH, or a link beside that. */
bool is_build_script(const char *program)
{
    return fnmatch("*/build/*" ANY_HASH "/build[-_]script[-_]*", program, 0) == 0;
}

/* Either of Rust's schemes spells build_script_NAME::main with the size before each part. */
bool names_build_script(struct span names)
{
    for (const char *at; (at = span_find(names, SPAN("build_script_")));) {
        struct span crate = span_between(at, span_end(names));
        uint32_t size = 0;

        if (at - names.data >= 2 && span_take_u32(&(struct span){ at - 2, 2 }, &size) &&
            size < crate.size && span_starts_with(span_after(crate, size), SPAN("4main")))
            return true;
        names = span_after(crate, 1);
    }
    return false;
}

/* Appends the paths that begin with `start` and go on as `pattern` says. */
static void find_paths(struct span start, const char *pattern, struct strings *paths)
{
    struct buffer whole = { 0 };
    glob_t found;

    for (size_t i = 0; i < start.size; i++) {
        if (strchr("*?[\\", start.data[i]))
            buffer_add_char(&whole, '\\');
        buffer_add_char(&whole, start.data[i]);
    }
    buffer_add_string(&whole, pattern);
    if (glob(buffer_string(&whole), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            strings_add(paths, found.gl_pathv[i]);
    globfree(&found);
    buffer_free(&whole);
}

/* A library's tests, a program and its tests may all be deps/NAME-HASH. Only a file such as
 * .fingerprint/PACKAGE-HASH/test-bin-NAME.json tells which. Returns its name without the hash, or
 * "" if there is none; the caller frees it. */
static char *target_of(const char *program)
{
    struct span path = span_of(program);
    char *pattern = xformat("/../.fingerprint/*%s/*.json", span_end(path) - HASH_SIZE);
    struct strings found = { 0 };

    find_paths(path_directory(path), pattern, &found);
    char *target = xstrdup(found.count == 1 ? found.items[0] : "");

    if (*target)
        memset(strrchr(target, '/') - HASH_SIZE, '-', HASH_SIZE);
    strings_free(&found);
    free(pattern);
    return target;
}

void cargo_list_variants(const char *program, struct strings *variants)
{
    struct span path = span_of(program), name = path_base_name(path);
    bool has_hash = name.size > HASH_SIZE && span_end(name)[-HASH_SIZE] == '-' &&
                    strspn(span_end(name) - HASH_SIZE + 1, "0123456789abcdef") == HASH_SIZE - 1;
    char *target = has_hash ? target_of(program) : NULL;
    struct strings namesakes = { 0 };

    if (target)
        find_paths((struct span){ program, path.size - HASH_SIZE }, ANY_HASH, &namesakes);
    for (size_t i = 0; i < namesakes.count; i++) {
        char *other = target_of(namesakes.items[i]);

        if (strcmp(other, target) == 0)
            strings_add(variants, namesakes.items[i]);
        free(other);
    }
    strings_free(&namesakes);
    free(target);
}
