/* Turns operands into the names of files. */
#include "covfold/read/inputs.h"

#include <fnmatch.h>
#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "formats.h"

/* Whether one of the patterns, which end with NULL, fits `name` less any ".gz". */
static bool fits_any(const char *const *patterns, struct span name)
{
    name.size -= span_ends_with(name, SPAN(".gz")) ? strlen(".gz") : 0;
    char *plain = xspandup(name);

    while (*patterns && fnmatch(*patterns, plain, 0) != 0)
        patterns++;
    free(plain);
    return *patterns;
}

/* A NUL follows `name`. */
static bool is_tracefile_name(const char *pattern, struct span name)
{
    static const char *const usual[] = { "*.info", "*.lcov", "coverage.dat", NULL };

    if (!pattern)
        return fits_any(usual, name);
    return fnmatch(pattern, name.data, 0) == 0 || fits_any((const char *[]){ pattern, NULL }, name);
}

static bool is_worth_a_look(const void *pattern, struct span name)
{
    /* What tools call their other forms. Only such files are opened to see what they hold. */
    static const char *const others[] = { "*[cC]over*.xml",
                                          "*[cC]over*.json",
                                          "*cobertura*.xml",
                                          "jacoco*",
                                          "clover.xml",
                                          "*.out",
                                          "*cover*.txt",
                                          "*.cov",
                                          "*.coverprofile",
                                          ".coverage",
                                          "*.profraw",
                                          "*.profdata",
                                          NULL };

    return is_tracefile_name(pattern, name) || (!pattern && fits_any(others, name));
}

/* A tool writes one run in several forms, so a search takes only tracefiles. This names a file
 * in each folder that has none. */
static void note_other_forms(struct diag *diag, const struct strings *others, char *const *taken,
                             size_t taken_count)
{
    struct name_set folders = { 0 };
    struct arena arena = { 0 };

    for (size_t i = 0; others->count > 0 && i < taken_count; i++)
        name_set_claim(&folders, &arena, path_directory(span_of(taken[i])));
    for (size_t i = 0; i < others->count; i++) {
        const char *path = others->items[i];
        struct span folder = path_directory(span_of(path));
        bool is_settled = name_set_get(&folders, folder) || strstr(path, "/node_modules/");
        const char *format = is_settled ? NULL : coverage_format_of_file(path);

        if (format && name_set_claim(&folders, &arena, folder))
            diag_note(diag, FAULT_UNUSED, (struct place){ .file = path },
                      "this is %s, but a directory is searched only for tracefiles; to include "
                      "it, name it as an input",
                      format);
    }
    name_set_free(&folders);
    arena_free(&arena);
}

static bool is_named(const char *path, const struct strings *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        if (is_same_file(path, operands->items[i]))
            return true;
    return false;
}

static void add_path(struct diag *diag, const char *path, const char *pattern,
                     const struct strings *operands, struct strings *inputs)
{
    struct search search = { .wanted = is_worth_a_look, .context = pattern, .follow_links = true };
    struct strings found = { 0 }, others = { 0 };
    size_t before = inputs->count;

    if (strcmp(path, "-") == 0 || !is_directory(path)) {
        strings_add(inputs, path);
        return;
    }
    bool goes_on = find_files(diag, path, &search, &found);

    for (size_t i = 0; i < found.count; i++)
        if (is_tracefile_name(pattern, path_base_name(span_of(found.items[i]))))
            strings_add(inputs, found.items[i]);
        else if (!is_named(found.items[i], operands))
            strings_add(&others, found.items[i]);
    note_other_forms(diag, &others, inputs->count ? inputs->items + before : NULL,
                     inputs->count - before);
    if (goes_on && inputs->count == before)
        diag_error(diag, FAULT_EMPTY, (struct place){ .file = path },
                   "no file in this directory is called %s, with or without .gz%s",
                   pattern ? pattern : "*.info, *.lcov or coverage.dat",
                   pattern ? "" : "; if it is a build, give it to --capture");
    strings_free(&found);
    strings_free(&others);
}

/* A list written on Windows has its separators. */
static char *listed_path(struct span line)
{
    char *path = xspandup(line);

    if (access(path, F_OK) != 0)
        for (char *at = path; (at = strchr(at, '\\'));)
            *at = '/';
    return path;
}

/* Names are on lines, or end with NUL as `find -print0` writes them, and are then exact. */
static void take_names(struct span rest, struct strings *names)
{
    bool has_nul = memchr(rest.data, '\0', rest.size);

    for (struct span name; has_nul && span_take_field(&rest, '\0', &name);)
        if (span_trim(name).size > 0)
            strings_add_span(names, name);
    for (struct span line; span_take_line(&rest, &line);) {
        span_take_prefix(&line, BYTE_ORDER_MARK);
        line = span_trim(line);
        if (line.size > 0 && line.data[0] != '#')
            VEC_PUSH(*names, listed_path(line));
    }
}

static void add_list(struct diag *diag, const char *list, const char *pattern,
                     struct strings *inputs)
{
    struct place place = { .file = input_name(list) };
    struct buffer text = { 0 };
    struct strings names = { 0 };
    const char *failure = read_text_file(list, &text);

    if (!failure)
        take_names(buffer_span(&text), &names);
    for (size_t i = 0; i < names.count; i++)
        add_path(diag, names.items[i], pattern, &names, inputs);
    if (failure)
        diag_error(diag, FAULT_MISSING, place, "cannot read this list: %s", failure);
    else if (names.count == 0)
        diag_error(diag, FAULT_EMPTY, place, "this list names no file");
    strings_free(&names);
    buffer_free(&text);
}

bool inputs_find(struct diag *diag, const struct strings *operands, const char *pattern,
                 struct strings *inputs)
{
    for (size_t i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i];
        /* Scoped npm packages live in directories such as @scope. */
        if (operand[0] == '@' && access(operand, F_OK) != 0)
            add_list(diag, operand + 1, pattern, inputs);
        else
            add_path(diag, operand, pattern, operands, inputs);
    }
    return !diag_stopped(diag);
}

uint64_t inputs_size(const struct strings *inputs, uint64_t unknown)
{
    uint64_t size = 0;

    for (size_t i = 0; i < inputs->count; i++) {
        struct stat status;
        bool is_file = is_regular_file(inputs->items[i], &status);
        size = add_counts(size, is_file ? (uint64_t)status.st_size : unknown);
    }
    return size;
}
