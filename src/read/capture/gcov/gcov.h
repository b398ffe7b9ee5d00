/* gcov.h - reads objects by running gcov on them. Nothing else in a capture knows of the program:
 * objects go in, and records come out. */
#pragma once

#include "../object.h"
#include "covfold/base/runtime.h"

struct gcov;

/* Whether `tool` merely names a compiler's gcov, and so asks for nothing but gcov's results. */
bool gcov_is_plain(const struct strings *tool);

/* Borrows `rt`. `tool` is the program and its arguments, or empty for "gcov". Reports a failure
 * and returns NULL. */
struct gcov *gcov_open(const struct runtime *rt, const struct strings *tool,
                       const struct record_rules *rules);
/* Accepts NULL. */
void gcov_close(struct gcov *gcov);

/* Fills empty records for each object. One that cannot be read is reported, and its records
 * stay empty. Safe on any thread, for different objects. */
void gcov_read(const struct gcov *gcov, const struct object *objects, size_t count,
               struct object_records *records);
