/* Turns operands into the names of files. */
#include "covfold/read/inputs.h"

#include <fnmatch.h>
#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "formats.h"

struct finder {
    struct diag *diag;
    const struct input_search *how;
    struct strings *inputs;
    struct name_set found, passed_over; /* each of file_id_bytes() */
    struct arena arena;
};

/* Returns whether the set lacked the file, or it does not exist. */
static bool claim(struct finder *finder, struct name_set *files, const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return true;
    struct file_id id = file_id_of(&status);

    return name_set_claim(files, &finder->arena, file_id_bytes(&id));
}

/* Whether one of the patterns, which end with NULL, fits `name` less any ".gz". */
static bool fits_any(const char *const *patterns, struct span name)
{
    name.size -= span_ends_with(name, SPAN(".gz")) ? strlen(".gz") : 0;
    return name_fits_any(name, patterns);
}

/* A NUL follows `name`. */
static bool is_tracefile_name(const char *pattern, struct span name)
{
    static const char *const usual[] = { "*.info", "*.lcov", "*.covfold", "coverage.dat", NULL };

    if (!pattern)
        return fits_any(usual, name);
    return fnmatch(pattern, name.data, 0) == 0 || fits_any((const char *[]){ pattern, NULL }, name);
}

static bool is_worth_a_look(const void *finder, struct span name)
{
    const char *pattern = ((const struct finder *)finder)->how->pattern;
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
static void note_other_forms(struct diag *diag, const struct strings *others,
                             const struct strings *taken)
{
    struct name_set folders = { 0 };
    struct arena arena = { 0 };

    for (size_t i = 0; others->count > 0 && i < taken->count; i++)
        name_set_claim(&folders, &arena, path_directory(span_of(taken->items[i])));
    for (size_t i = 0; i < others->count; i++) {
        const char *path = others->items[i];
        struct span folder = path_directory(span_of(path));
        bool is_settled = name_set_get(&folders, folder) || strstr(path, "/node_modules/");
        const char *advice, *format = is_settled ? NULL : coverage_format_of_file(path, &advice);

        if (format && name_set_claim(&folders, &arena, folder))
            diag_note(diag, FAULT_UNUSED, (struct place){ .file = path },
                      "this is %s, but a directory is searched only for tracefiles; to include "
                      "it, %s",
                      format, advice ? advice : "name it as an input");
    }
    name_set_free(&folders);
    arena_free(&arena);
}

static bool is_passed_over(const void *context, const char *path, const struct stat *status)
{
    const struct finder *finder = context;
    struct file_id id = file_id_of(status);

    if (!name_set_get(&finder->passed_over, file_id_bytes(&id)))
        return false;
    if (S_ISDIR(status->st_mode) ||
        is_tracefile_name(finder->how->pattern, path_base_name(span_of(path))))
        diag_note(finder->diag, FAULT_UNUSED, (struct place){ .file = path },
                  "the search passes this over, since it has another part in the run, such as "
                  "output or baseline; to count it too, name it");
    return true;
}

static void search_directory(struct finder *finder, const char *path)
{
    const char *pattern = finder->how->pattern;
    struct search search = { .wanted = is_worth_a_look,
                             .passes_over = is_passed_over,
                             .context = finder,
                             .follow_links = true };
    struct strings found = { 0 }, tracefiles = { 0 }, others = { 0 };
    bool goes_on = find_files(finder->diag, path, &search, &found);

    for (size_t i = 0; i < found.count; i++) {
        bool is_tracefile = is_tracefile_name(pattern, path_base_name(span_of(found.items[i])));
        bool is_new = claim(finder, &finder->found, found.items[i]);

        if (is_tracefile || is_new)
            strings_add(is_tracefile ? &tracefiles : &others, found.items[i]);
        if (is_tracefile && (is_new || !finder->how->finds_once))
            strings_add(finder->inputs, found.items[i]);
    }
    note_other_forms(finder->diag, &others, &tracefiles);
    if (goes_on && tracefiles.count == 0)
        diag_error(finder->diag, FAULT_EMPTY, (struct place){ .file = path },
                   "no file in this directory is called %s, with or without .gz%s",
                   pattern ? pattern : "*.info, *.lcov, *.covfold or coverage.dat",
                   pattern ? "" : "; if it is a build, give it to --capture");
    strings_free(&found);
    strings_free(&tracefiles);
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

static void add_list(struct diag *diag, const char *list, struct strings *names)
{
    struct place place = { .file = input_name(list) };
    struct buffer text = { 0 };
    size_t before = names->count;
    const char *failure = read_text_file(list, DATA_LIMIT, &text);

    if (!failure)
        take_names(buffer_span(&text), names);
    if (failure)
        diag_error(diag, FAULT_MISSING, place, "cannot read this list: %s", failure);
    else if (names->count == before)
        diag_error(diag, FAULT_EMPTY, place, "this list names no file");
    buffer_free(&text);
}

bool inputs_expand_lists(struct diag *diag, const struct strings *operands, struct strings *names)
{
    for (size_t i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i];
        /* Scoped npm packages live in directories such as @scope. */
        if (operand[0] == '@' && access(operand, F_OK) != 0)
            add_list(diag, operand + 1, names);
        else
            strings_add(names, operand);
    }
    return !diag_stopped(diag);
}

static void claim_all(struct finder *finder, struct name_set *files, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        claim(finder, files, paths->items[i]);
}

bool inputs_find(struct diag *diag, const struct strings *names, const struct input_search *how,
                 struct strings *inputs)
{
    struct finder finder = { diag, how, .inputs = inputs };

    for (size_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];

        if (strcmp(name, "-") == 0 || !is_directory(name)) {
            strings_add(inputs, name);
            continue;
        }
        if (finder.found.count == 0) {
            claim_all(&finder, &finder.found, names);
            claim_all(&finder, &finder.passed_over, &how->passed_over);
        }
        search_directory(&finder, name);
    }
    name_set_free(&finder.found);
    name_set_free(&finder.passed_over);
    arena_free(&finder.arena);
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
