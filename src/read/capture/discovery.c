#include "discovery.h"

#include <errno.h>
#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/base/staging.h"
#include "extent.h"
#include "paths.h"

#define NOTES ".gcno"
#define COUNTERS ".gcda"
#define PROFILE_ADVICE "`covfold capture` reads LLVM's " RAW_PROFILE " files, which lcov does not"

struct candidate {
    struct object object;
    struct file_id notes, counters; /* the latter is zeros without counters */
};

struct finder {
    struct diag *diag;
    const struct capture_options *options;
    VEC(struct candidate) found;
    struct llvm_search llvm;
};

static bool has_suffix(const char *path, const char *suffix)
{
    return span_ends_with(span_of(path), span_of(suffix));
}

static bool is_gcov_file(const char *path)
{
    return has_suffix(path, NOTES) || has_suffix(path, COUNTERS);
}

static char *with_suffix(const char *path, const char *suffix)
{
    assert(is_gcov_file(path));
    return xformat("%.*s%s", (int)(strlen(path) - strlen(NOTES)), path, suffix);
}

/* The suffixes of the files to list: up to three. */
struct kinds {
    const char *suffixes[3];
    struct llvm_search *llvm; /* gets the files that may be LLVM's, unless it is NULL */
};

static bool is_of_kinds(const void *context, struct span name)
{
    const struct kinds *kinds = context;

    for (size_t i = 0; i < COUNT_OF(kinds->suffixes) && kinds->suffixes[i]; i++)
        if (span_ends_with(name, span_of(kinds->suffixes[i])))
            return true;
    return false;
}

static bool is_any_file(const void *context, struct span name)
{
    (void)context, (void)name;
    return true;
}

static bool is_of_no_interest(const void *kinds, const char *path, const struct stat *status)
{
    struct span name = path_base_name(span_of(path));

    return S_ISDIR(status->st_mode) ? span_equal(name, SPAN(".git"))
                                    : !is_of_kinds(kinds, name) && !may_be_llvm_file(name, status);
}

/* A file as an operand stands for its object, whichever of the two it is. */
static bool list_files(struct diag *diag, const struct capture_options *options,
                       const char *operand, struct kinds kinds, struct strings *files)
{
    const struct search search = { .wanted = kinds.llvm ? is_any_file : is_of_kinds,
                                   .passes_over = kinds.llvm ? is_of_no_interest : NULL,
                                   .context = &kinds,
                                   .shallow = options->no_recursion,
                                   .follow_links = options->follow_links };
    const struct place place = { .file = operand };
    bool is_of_gcov = is_gcov_file(operand);
    struct stat status;

    if (stat(operand, &status) != 0)
        return diag_error(diag, FAULT_MISSING, place, "cannot read: %s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return find_files(diag, operand, &search, files);
    if (!is_of_gcov && kinds.llvm)
        return llvm_search_add_operand(kinds.llvm, operand) ||
               diag_error(diag, FAULT_USAGE, place,
                          "expected a build directory; a " COUNTERS ", " NOTES " or " RAW_PROFILE
                          " file; or a program with LLVM's coverage mapping");
    if (!is_of_gcov && is_of_kinds(&kinds, span_of(operand))) {
        strings_add(files, operand);
        return true;
    }
    if (!is_of_gcov)
        return diag_error(diag, FAULT_USAGE, place, "%s",
                          options->knows_project ? "expected a build directory, or a " COUNTERS
                                                   ", " NOTES " or " RAW_PROFILE " file"
                          : is_llvm_profile(operand) ? PROFILE_ADVICE
                                                     : "expected a build directory, a " COUNTERS
                                                       " file or a " NOTES " file");
    for (size_t i = 0; i < COUNT_OF(kinds.suffixes) && kinds.suffixes[i]; i++) {
        char *path = with_suffix(operand, kinds.suffixes[i]);

        if (access(path, F_OK) == 0)
            strings_add(files, path);
        free(path);
    }
    return true;
}

/* One may be for optimisation, which no test would write again. */
static void spare_merged_profiles(struct diag *diag, struct strings *files)
{
    size_t kept = 0;

    for (size_t i = 0; i < files->count; i++) {
        if (!has_suffix(files->items[i], MERGED_PROFILE)) {
            files->items[kept++] = files->items[i];
            continue;
        }
        diag_note(diag, FAULT_UNUSED, (struct place){ .file = files->items[i] },
                  "this merged profile is not deleted, and a capture reads it while there is "
                  "no " RAW_PROFILE " file");
        free(files->items[i]);
    }
    files->count = kept;
}

bool counter_files_find(struct diag *diag, const struct capture_options *options,
                        struct strings *files)
{
    for (size_t i = 0; i < options->directories.count; i++) {
        const char *operand = options->directories.items[i];
        struct kinds kinds = { .suffixes = { COUNTERS } };

        if (options->knows_project && is_directory(operand))
            kinds = (struct kinds){ .suffixes = { COUNTERS, RAW_PROFILE, MERGED_PROFILE } };
        else if (options->knows_project && !is_gcov_file(operand))
            kinds = (struct kinds){ .suffixes = { RAW_PROFILE } };
        if (access(operand, F_OK) != 0 && errno == ENOENT)
            diag_warn(diag, FAULT_MISSING, (struct place){ .file = operand },
                      "there is no such directory, so it has no counters");
        else if (!list_files(diag, options, operand, kinds, files))
            return false;
    }
    spare_merged_profiles(diag, files);
    return !diag_stopped(diag);
}

/* Returns false unless the notes exist. */
static bool add_object(struct finder *finder, const char *notes, const char *counters)
{
    struct candidate candidate = { 0 };
    struct stat status;

    if (!is_regular_file(notes, &status))
        return false;
    candidate.notes = file_id_of(&status);
    candidate.object.size = (uint64_t)status.st_size;
    if (counters && !is_regular_file(counters, &status)) {
        diag_error(finder->diag, FAULT_GCOV, (struct place){ .file = counters },
                   "the counters are not a regular file; delete it and run the tests again");
        return true;
    }
    if (counters) {
        candidate.counters = file_id_of(&status);
        candidate.object.counters_size = (uint64_t)status.st_size;
        candidate.object.counters = absolute_file(counters);
    }
    candidate.object.time = file_time(&status);
    candidate.object.notes = absolute_file(notes);
    VEC_PUSH(finder->found, candidate);
    return true;
}

/* Tries the notes that lie beside `sibling`, and frees it. Accepts NULL. */
static bool pair_beside(struct finder *finder, char *sibling, const char *counters)
{
    bool paired = false;

    if (sibling && has_suffix(sibling, COUNTERS)) {
        char *notes = with_suffix(sibling, NOTES);

        paired = add_object(finder, notes, counters);
        free(notes);
    }
    free(sibling);
    return paired;
}

/* GCOV_PREFIX puts counters below directories that the build does not have, so ever shorter tails
 * of `relative` are tried. */
static bool pair_below(struct finder *finder, const struct strings *directories,
                       const char *relative, const char *counters)
{
    for (const char *tail = relative; tail; tail = strchr(tail + 1, '/'))
        for (size_t i = 0; i < directories->count; i++)
            if (pair_beside(finder, xformat("%s/%s", directories->items[i], tail), counters))
                return true;
    return false;
}

/* With -fprofile-dir, GCC names counters after their object's path, with '#' for '/' and '^' for
 * "..". */
static bool pair_by_mangled_name(struct finder *finder, const char *counters)
{
    struct span name = path_base_name(span_of(counters));
    struct buffer path = { 0 };

    for (size_t i = 0; i < name.size; i++)
        buffer_add(&path, name.data[i] == '#'   ? SPAN("/")
                          : name.data[i] == '^' ? SPAN("..")
                                                : (struct span){ name.data + i, 1 });
    bool paired =
        memchr(name.data, '#', name.size) &&
        (pair_below(finder, &finder->options->build_directories, buffer_string(&path), counters) ||
         pair_beside(finder, xstrdup(buffer_string(&path)), counters));
    buffer_free(&path);
    return paired;
}

static bool pair_by_script(struct finder *finder, const char *counters)
{
    char *expected = with_suffix(counters, NOTES);
    const char *notes = resolver_find(finder->options->resolver, span_of(expected));

    free(expected);
    return notes && has_suffix(notes, NOTES) && add_object(finder, notes, counters);
}

static void add_counters(struct finder *finder, const char *operand, const char *counters)
{
    struct span relative = span_of(counters);

    if (is_directory(operand))
        span_take_prefix(&relative, span_of(operand));
    if (!pair_beside(finder, xstrdup(counters), counters) &&
        !pair_beside(finder, realpath(counters, NULL), counters) &&
        !pair_below(finder, &finder->options->build_directories, relative.data, counters) &&
        !pair_by_mangled_name(finder, counters) && !pair_by_script(finder, counters))
        diag_error(finder->diag, FAULT_GRAPH, (struct place){ .file = counters },
                   "these counters have no " NOTES " file; name the directory that has it with "
                   "--build-directory, or delete them if the object is gone");
}

/* Whether notes alone are a result. */
static bool takes_notes(const struct capture_options *options)
{
    return options->initial || (options->all && !options->needs_counters);
}

/* Returns the number of files found that keep the capture from being empty. */
static size_t add_operand(struct finder *finder, const char *operand, struct kinds kinds)
{
    struct strings files = { 0 };
    bool skips_probes = finder->options->knows_project && is_directory(operand);
    size_t count = 0;

    list_files(finder->diag, finder->options, operand, kinds, &files);
    for (size_t i = 0; i < files.count; i++) {
        bool ran = has_suffix(files.items[i], COUNTERS);

        if (skips_probes && is_compiler_probe(files.items[i], strlen(operand)))
            continue;
        if (!is_of_kinds(&kinds, span_of(files.items[i]))) {
            llvm_search_add(kinds.llvm, files.items[i]);
            continue;
        }
        count += ran || takes_notes(finder->options);
        if (ran)
            add_counters(finder, operand, files.items[i]);
        else if (!add_object(finder, files.items[i], NULL))
            diag_error(finder->diag, FAULT_GRAPH, (struct place){ .file = files.items[i] },
                       "the notes are not a regular file; compile the object again");
    }
    strings_free(&files);
    return count;
}

/* Below the run's directory, counters have the path that they would have had without it. Those of
 * another build than the resolved `builds` are left out. */
static void add_counters_of_run(struct finder *finder, const struct strings *builds,
                                const char *counters)
{
    const struct capture_options *options = finder->options;
    const char *usual = counters + strlen(options->run_directory);
    char *expected = with_suffix(usual, NOTES), *notes = realpath(expected, NULL);

    if (notes && path_is_below_any(notes, builds))
        add_object(finder, notes, counters);
    else if (!notes && !pair_below(finder, &options->directories, usual, counters))
        add_counters(finder, options->run_directory, counters);
    free(expected);
    free(notes);
}

/* Returns the number of objects that have run. The build's own profiles are of other runs. */
static size_t add_run(struct finder *finder)
{
    const struct capture_options *options = finder->options;
    const struct kinds of_the_run = { .suffixes = { COUNTERS, RAW_PROFILE } },
                       of_the_build = { { options->all ? NOTES : NULL }, &finder->llvm };
    struct strings files = { 0 }, profiles = { 0 }, builds = { 0 };

    for (size_t i = 0; i < options->directories.count; i++)
        VEC_PUSH(builds, destination_resolve(options->directories.items[i]));
    if (is_directory(options->run_directory))
        list_files(finder->diag, &(struct capture_options){ 0 }, options->run_directory, of_the_run,
                   &files);
    for (size_t i = 0; i < files.count; i++)
        if (has_suffix(files.items[i], COUNTERS))
            add_counters_of_run(finder, &builds, files.items[i]);
        else
            strings_add(&profiles, files.items[i]);
    size_t count = finder->found.count;

    for (size_t i = 0; (options->all || profiles.count > 0) && i < options->directories.count; i++)
        count += add_operand(finder, options->directories.items[i], of_the_build);
    strings_free(&finder->llvm.merged);
    strings_free(&finder->llvm.files.profiles);
    finder->llvm.files.profiles = profiles;
    strings_free(&builds);
    strings_free(&files);
    return count;
}

static int compare_paths(const struct object *a, const struct object *b)
{
    return strcmp(object_place(a).file, object_place(b).file);
}

/* Brings the candidates that share notes together, those with counters first. */
static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    int order = file_id_compare(a->notes, b->notes);

    if (order == 0)
        order = file_id_compare(b->counters, a->counters);
    return order ? order : compare_paths(&a->object, &b->object);
}

static bool repeats(const struct candidate *candidate, const struct candidate *before)
{
    return file_id_compare(candidate->notes, before->notes) == 0 &&
           (!candidate->object.counters ||
            file_id_compare(candidate->counters, before->counters) == 0);
}

static int compare_objects(const void *left, const void *right)
{
    const struct object *a = left, *b = right;

    return a->size != b->size ? COMPARE(b->size, a->size) : compare_paths(a, b);
}

static void keep_distinct(struct finder *finder, struct staging *staging, struct objects *objects)
{
    VEC_SORT(finder->found, compare_candidates);
    for (size_t i = 0; i < finder->found.count; i++) {
        struct candidate *candidate = &finder->found.items[i];

        staging_spare(staging, candidate->notes);
        staging_spare(staging, candidate->counters);
        if (i > 0 && repeats(candidate, candidate - 1))
            object_free(&candidate->object);
        else
            VEC_PUSH(*objects, candidate->object);
    }
    free(finder->found.items);
    VEC_SORT(*objects, compare_objects);
    for (size_t i = 0; i < objects->count; i++)
        objects->items[i].number = i;
}

static void report_empty(const struct finder *finder, const char *operand, bool has_programs,
                         bool fatal)
{
    const struct place place = { .file = operand };
    const struct kinds profile = { .suffixes = { RAW_PROFILE } };
    const char *text = takes_notes(finder->options)
                           ? "no " NOTES " files found; compile with --coverage"
                           : "no " COUNTERS " files found; compile and link with --coverage, "
                             "then run the program";
    struct strings profiles = { 0 };

    if (has_programs)
        text = "no " RAW_PROFILE " files found; " PROFILE_PLACE;
    else if (!finder->options->knows_project && is_directory(operand) &&
             list_files(finder->diag, finder->options, operand, profile, &profiles) &&
             profiles.count)
        text = "no " COUNTERS " files found; " PROFILE_ADVICE;
    strings_free(&profiles);
    if (fatal)
        diag_error(finder->diag, FAULT_EMPTY, place, "%s", text);
    else
        diag_warn(finder->diag, FAULT_EMPTY, place, "%s", text);
}

bool objects_find(const struct runtime *rt, const struct capture_options *options,
                  struct objects *objects, struct llvm_files *llvm)
{
    struct diag *diag = rt->diag;
    struct finder finder = { .diag = diag, .options = options };
    struct strings empty = { 0 };
    struct llvm_search *search = options->knows_project ? &finder.llvm : NULL;
    const struct kinds notes = { { NOTES }, search },
                       of_a_run = { { COUNTERS, options->all ? NOTES : NULL }, search };
    bool wants_notes = options->initial || options->all;
    size_t total = 0;

    for (size_t i = 0; wants_notes && i < options->build_directories.count; i++)
        total += add_operand(&finder, options->build_directories.items[i], notes);
    if (options->run_directory && (total += add_run(&finder)) == 0)
        strings_add(&empty, options->directories.items[0]);
    for (size_t i = 0; !options->run_directory && i < options->directories.count; i++) {
        const char *operand = options->directories.items[i];
        size_t count = add_operand(&finder, operand, options->initial ? notes : of_a_run);

        if (count == 0 && access(operand, F_OK) == 0)
            strings_add(&empty, operand);
        total += count;
    }
    *llvm = llvm_search_finish(&finder.llvm, total > 0, rt->staging);
    if (options->initial)
        strings_free(&llvm->profiles);
    total += llvm->profiles.count + (takes_notes(options) ? llvm->programs.count : 0);
    for (size_t i = 0; i < empty.count && !diag_stopped(diag); i++) {
        bool has_llvm = llvm_files_are_in(llvm, empty.items[i]);

        if (!has_llvm || total == 0)
            report_empty(&finder, empty.items[i], has_llvm, total == 0 && !options->may_be_empty);
    }
    if (total == 0)
        llvm_files_free(llvm);
    strings_free(&empty);
    keep_distinct(&finder, rt->staging, objects);
    return !diag_stopped(diag);
}
