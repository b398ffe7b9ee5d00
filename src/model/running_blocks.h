/* running_blocks.h - notices inputs that give a file's branches different numbers.
 * Some producers number blocks through a whole file, and V8 numbers only those that the run met.
 * Such branches cannot be paired, but a block that ends up on two lines shows it.
 * In Istanbul's JSON, V8's branches pair by place. But it leaves out one that ran as often as the
 * code around it, so a branch that only some inputs list may seem missed although it ran. */
#pragma once

#include "covfold/model/coverage.h"

/* For each section that is added. */
void file_note_blocks(struct file *file, const struct draft *draft);
