/* gcov.h - reads objects by running gcov on them. Nothing else in a capture knows of the program:
 * objects go in, and readouts come out. */
#pragma once

#include "covfold/base/runtime.h"
#include "object.h"

struct gcov;

/* Borrows `rt`. `tool` is the program and its arguments, or empty for "gcov". Reports a failure
 * and returns NULL. */
struct gcov *gcov_open(const struct runtime *rt, const struct strings *tool,
                       const struct record_rules *rules);
/* Accepts NULL. */
void gcov_close(struct gcov *gcov);

/* Fills an empty readout for each object. One that cannot be read is reported, and its readout
 * stays empty. Safe on any thread, for different objects. */
void gcov_read(const struct gcov *gcov, const struct object *objects, size_t count,
               struct readout *readouts);
