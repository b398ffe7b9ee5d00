/* integrity.h - finds stale and damaged files before gcov sees them.
 * gcov itself takes a .gcda that is cut short for one with zero counts, and says nothing. */
#pragma once

#include "object.h"

/* The GCC release whose file format is used. Clang claims 4.8 or 11.1. */
struct format_version {
    unsigned major, minor;
};

/* What notes and counters both begin with. */
struct file_header {
    bool big_endian;
    struct format_version version;
    uint32_t stamp; /* tells one compilation from another */
};

enum counters_state {
    COUNTERS_WHOLE,
    COUNTERS_UNTERMINATED, /* as the Linux kernel writes them, but perhaps cut short */
    COUNTERS_CUT_SHORT,
    COUNTERS_FOREIGN,
};

/* Walks the records of a .gcda. Fills `header` unless the file is foreign. */
enum counters_state counters_inspect(struct span bytes, struct file_header *header);

/* Reports and removes the objects that are not fit to be read. Returns whether the run goes on. */
MUST_CHECK bool objects_drop_damaged(struct diag *diag, struct objects *objects);
/* 0.0 if the notes cannot be read. */
struct format_version object_version(const struct object *object);
