/* Picks the profiles and programs out of the files that a search has found. */
#include "covfold/base/path.h"
#include "covfold/base/staging.h"
#include "llvm.h"

bool may_be_llvm_file(struct span name, const struct stat *status)
{
    /* A CI artifact loses the permission to run. */
    static const char *const names[] = { "*" RAW_PROFILE,
                                         "*" MERGED_PROFILE,
                                         "*.so",
                                         "*.so.*",
                                         "*.out",
                                         "*.dylib",
                                         "*.exe",
                                         "*.dll",
                                         NULL };

    return status->st_mode & S_IXUSR || !memchr(name.data, '.', name.size) ||
           name_fits_any(name, names);
}

void llvm_search_add(struct llvm_search *search, const char *path)
{
    struct span name = span_of(path);

    strings_add(span_ends_with(name, SPAN(RAW_PROFILE))      ? &search->files.profiles
                : span_ends_with(name, SPAN(MERGED_PROFILE)) ? &search->merged
                                                             : &search->candidates,
                path);
}

bool llvm_search_add_operand(struct llvm_search *search, const char *path)
{
    bool is_profile = span_ends_with(span_of(path), SPAN(RAW_PROFILE)) || is_llvm_profile(path);

    if (!is_profile && !is_llvm_program(path))
        return false;
    strings_add(is_profile ? &search->files.profiles : &search->files.programs, path);
    return true;
}

/* Sorts them, and keeps the first path to each file. */
static void keep_distinct(struct strings *paths, struct staging *staging)
{
    struct name_set seen = { 0 };
    struct arena arena = { 0 };
    struct strings found = *paths;
    struct stat status;

    *paths = (struct strings){ 0 };
    for (size_t i = 0; i < found.count; i++) {
        char *given = found.items[i];

        found.items[i] = absolute_file(given);
        free(given);
    }
    strings_sort(&found);
    for (size_t i = 0; i < found.count; i++) {
        bool exists = stat(found.items[i], &status) == 0;
        struct file_id id = exists ? file_id_of(&status) : (struct file_id){ 0 };

        if (!exists || name_set_claim(&seen, &arena, file_id_bytes(&id)))
            strings_add(paths, found.items[i]);
        staging_spare(staging, id);
    }
    strings_free(&found);
    name_set_free(&seen);
    arena_free(&arena);
}

struct llvm_files llvm_search_finish(struct llvm_search *search, bool has_other_files,
                                     struct staging *staging)
{
    struct llvm_files files = search->files;
    bool wants_programs = files.profiles.count > 0 || !has_other_files;

    for (size_t i = 0; wants_programs && i < search->candidates.count; i++)
        if (is_llvm_program(search->candidates.items[i]))
            strings_add(&files.programs, search->candidates.items[i]);
    /* Beside raw profiles, a merged one has their counts again. */
    if (files.profiles.count == 0 && files.programs.count > 0)
        strings_move(&files.profiles, &search->merged);
    strings_free(&search->merged);
    strings_free(&search->candidates);
    keep_distinct(&files.programs, staging);
    keep_distinct(&files.profiles, staging);
    return files;
}

static bool has_below(const struct strings *paths, struct span operand)
{
    struct span rest;

    for (size_t i = 0; i < paths->count; i++)
        if (span_equal(span_of(paths->items[i]), operand) ||
            path_is_below(span_of(paths->items[i]), operand, &rest))
            return true;
    return false;
}

bool llvm_files_are_in(const struct llvm_files *files, const char *operand)
{
    char *path = absolute_file(operand);
    bool are_in =
        has_below(&files->programs, span_of(path)) || has_below(&files->profiles, span_of(path));

    free(path);
    return are_in;
}

void llvm_files_free(struct llvm_files *files)
{
    strings_free(&files->programs);
    strings_free(&files->profiles);
}
