/* llvm.h - captures the source-based coverage of Clang and rustc: .profraw files, and the programs
 * and shared libraries that say what their counters mean. */
#pragma once

#include "../paths.h"
#include "covfold/base/files.h"

#define RAW_PROFILE ".profraw"
#define MERGED_PROFILE ".profdata"
#define PROFILE_PLACE                                                                              \
    "a program writes its .profraw file where it runs, or where LLVM_PROFILE_FILE says; name "     \
    "that "                                                                                        \
    "directory too"

/* By their absolute paths, each once. */
struct llvm_files {
    struct strings programs, profiles;
};

/* Both go by the file's content. */
bool is_llvm_profile(const char *path);
bool is_llvm_program(const char *path);

/* All zeros is a new one. */
struct llvm_search {
    struct llvm_files files;
    struct strings merged, candidates;
};

/* Whether llvm_search_add() should be given a file that lies in a directory. */
bool may_be_llvm_file(struct span name, const struct stat *status);
void llvm_search_add(struct llvm_search *search, const char *path);
/* For a file that the user names. Returns false if it is neither a profile nor a program. */
bool llvm_search_add_operand(struct llvm_search *search, const char *path);
/* A build that `has_other_files`, of gcov's kind, is spared the search for programs unless it has
 * profiles too. No output may replace the files. */
struct llvm_files llvm_search_finish(struct llvm_search *search, bool has_other_files,
                                     struct staging *staging);

/* Whether the operand is one of them, or has any. */
bool llvm_files_are_in(const struct llvm_files *files, const char *operand);
void llvm_files_free(struct llvm_files *files);

/* Adds the records to `coverage`. With `via_tools`, llvm-cov makes them. */
void llvm_capture(const struct runtime *rt, const struct source_locator *locator,
                  struct llvm_files *files, const char *test_name, bool via_tools,
                  struct coverage *coverage);
