/* running_blocks.h - notices inputs that give a file's branches different numbers.
 * Some producers number blocks through a whole file, and V8 numbers only those that the run met.
 * Such branches cannot be paired, but a block that ends up on two lines shows it. */
#pragma once

#include "covfold/model/coverage.h"

/* For each section that is added. */
void file_note_blocks(struct file *file, const struct section *added);
