/* image.h - the sections that LLVM's instrumentation leaves in a program or shared library. */
#pragma once

#include "covfold/base/files.h"

enum { NEWEST_RELEASE = 22 }; /* that tests/compilers/compare_llvm.py has been run on */

struct image {
    struct span bytes; /* the whole file, mapped */
    struct Elf *elf;
    struct file_id id;
    int64_t time;
    bool has_links; /* other names of the file */

    bool is_foreign;      /* only LLVM's tools can read it, and nothing below may be known */
    struct span build_id; /* may be empty */
    struct span file_lists, functions, names;
    struct span layout; /* where each function's counters are; see profile.c */
    struct image_area { /* in the running program */
        uint64_t address, size;
    } layout_area, counters, bits;
    unsigned release; /* of the Clang that made it, or 0 */
};

/* Returns false, with nothing to close, unless the file has a coverage mapping. One thread at a
 * time. */
bool image_open(struct image *image, const char *path);
void image_close(struct image *image);
