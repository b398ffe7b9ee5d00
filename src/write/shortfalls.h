/* shortfalls.h - what the tests have not done on the lines that ran. */
#pragma once

#include "covfold/write/outputs.h"
#include "sentences.h"

enum { MOST_SHORTFALLS = 16 }; /* that are told of one line */

struct shortfalls {
    size_t count;
    struct sentence items[MOST_SHORTFALLS];
};

/* Of a partly covered line; none twice, and none that follows from another. */
void shortfalls_of_line(struct quoter *quoter, const struct annotation *line,
                        struct shortfalls *shortfalls);

typedef void shortfall_fn(void *context, const struct file *file, uint32_t line,
                          const struct sentence *sentence);

/* Calls `take` for each shortfall of the file, by line; with `patch`, only for those on its changed
 * lines. It reads the source if need be. */
void file_each_shortfall(const struct output_subject *subject, const struct file *file,
                         const struct file_changes *patch, shortfall_fn *take, void *context);

/* The same for the patch's lines in every file, with those about exceptions last. */
void patch_each_shortfall(const struct output_subject *subject, shortfall_fn *take, void *context);
