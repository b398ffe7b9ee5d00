/* gcov.h - reads objects by running gcov on them. Nothing else in a capture knows of the program:
 * objects go in, and records come out. */
#pragma once

#include "../object.h"
#include "covfold/base/runtime.h"

/* Whether `tool` merely names a compiler's gcov, and so asks for nothing but gcov's results. */
bool gcov_is_plain(const struct strings *tool);

/* Borrows the records of an object. They are empty if it could not be read. */
typedef void records_fn(void *context, const struct object *object, struct object_records *records);

/* Calls `take` for each object, on any thread, and reports those that cannot be read. `tool` is
 * the program and its arguments, or empty for "gcov". */
void gcov_read(const struct runtime *rt, const struct strings *tool,
               const struct record_rules *rules, const struct objects *objects, records_fn *take,
               void *context);
