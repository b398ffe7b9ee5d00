/* own_records.h - the records that a .covfold file adds to a section of a tracefile. */
#pragma once

#include "covfold/model/coverage.h"

/* They follow the section's branches and conditions. */
void own_records_write(struct buffer *out, const struct file *file, const struct section *section);
