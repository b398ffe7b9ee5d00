/* fuzz.h - what the libFuzzer targets share. scripts/fuzz builds and runs them. */
#pragma once

#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "covfold/base/files.h"
#include "covfold/base/runtime.h"

/* Each target defines this. */
static void fuzz(struct span input, const struct runtime *rt);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Every error that can be ignored is, so that parsers go on into their recovery. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct diag_policy policy = { .program = "fuzz" };

    for (enum fault fault = 0; fault < FAULT_CLASSES; fault++)
        policy.ignored[fault] = 1;

    struct runtime rt = { .diag = diag_new(&policy), .threads = 1 };

    fuzz((struct span){ size > 0 ? (const char *)data : "", size }, &rt);
    diag_free(rt.diag);
    return 0;
}

/* For code that takes a path. The caller closes the descriptor. */
struct memory_file {
    int descriptor;
    char path[32];
};

static inline struct memory_file memory_file_of(struct span bytes)
{
    struct memory_file file = { .descriptor = memfd_create("fuzz", 0) };

    assert(file.descriptor >= 0 && write_all(file.descriptor, bytes));
    assert(lseek(file.descriptor, 0, SEEK_SET) == 0);
    snprintf(file.path, sizeof file.path, "/dev/fd/%d", file.descriptor);
    return file;
}
