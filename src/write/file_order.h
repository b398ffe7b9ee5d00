/* file_order.h - the order in which summaries list files. */
#pragma once

#include "covfold/write/outputs.h"

/* The subject's files, the worst first unless they go by name. The caller frees the array. */
const struct file **files_in_order(const struct output_subject *subject);
