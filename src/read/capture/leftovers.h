/* leftovers.h - tells an object that never ran from one that is no longer built. A build directory
 * keeps the notes of deleted sources and of renamed targets. */
#pragma once

#include <pthread.h>

#include "object.h"

/* What the objects that ran have shown. Start with zeros, but for the lock. */
struct leftovers {
    pthread_mutex_t lock;
    struct name_set main_sources; /* by their keys */
    struct arena arena;
    size_t present, missing; /* of those */
    bool is_of_fresh_run;    /* so the sources are taken to be here, even if no object ran */
};

void leftovers_free(struct leftovers *leftovers);

/* Both are safe on any thread, and take records whose sources are identified. All the objects that
 * ran must be noted before any other is asked about. */
void leftovers_note_run(struct leftovers *leftovers, const struct object_records *records);
/* Says in a note why, if it is one. */
bool is_left_over(const struct leftovers *leftovers, const struct object *object,
                  const struct object_records *records, struct diag *diag);
