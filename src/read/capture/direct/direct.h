/* direct.h - reads an object's .gcno and .gcda in this process. */
#pragma once

#include "line_counts.h"

/* Memory that serves object after object. All zeros is ready for use. One thread at a time. */
struct direct_reader {
    struct buffer notes_bytes, counters_bytes;
    struct notes notes;
    struct graph graph;
    struct line_counts counts;
};

/* What came of an object. All zeros: it is sound, and was read. */
struct finding {
    bool unknown_format; /* nothing was read, and little could be checked */
    bool unterminated;   /* the counters have no end mark */
    bool by_clang;
    struct format_version version;
    char *damage;  /* NULL, or a message with the cure, which the caller frees */
    bool in_notes; /* the damage is; otherwise it is in the counters */
};

/* Fills the empty `records`, which borrow from `reader` until its next use and mean nothing after
 * damage. Without them, it only checks that the files are whole and belong together. */
struct finding direct_read(struct direct_reader *reader, const struct object *object,
                           const struct record_rules *rules, struct object_records *records);
/* The same for what the reader's two buffers hold. */
struct finding direct_read_bytes(struct direct_reader *reader, const struct object *object,
                                 const struct record_rules *rules, struct object_records *records);
void direct_reader_free(struct direct_reader *reader);

/* Reports damage and doubts. Returns whether the object is fit to be read. */
bool finding_report(const struct finding *finding, struct diag *diag, const struct object *object);
