/* input.h - what the reader of a format is given, and the steps that all readers share. */
#pragma once

#include "covfold/base/stream.h"
#include "covfold/project/project.h"

enum { LONGEST_PATH = 4096 };

#define NEGATIVE_COUNTS                                                                            \
    "negative counts are taken as 0; if the program has threads, compile it with "                 \
    "-fprofile-update=atomic"

struct input {
    struct diag *diag;
    struct project *project;
    struct coverage *coverage;
    struct stream *stream;
    const char *name;
    const struct sources *sources;
    struct span test_name;
    struct strings roots; /* where the input says that its relative paths start, if it does */
    struct root_index root_index;
    const struct package_origin *origin; /* see struct source_path */
    bool is_accounted_for; /* it has named a source file, or a fault in it is reported */
    uint64_t bytes_read, branches_made, lines_made;
};

/* Reads all of the input, and reports whatever is wrong with it or its stream. On any thread. */
typedef void input_reader(struct input *input);

/* Adds `draft` as records of `path`, which is as the input has it, and clears the draft. */
void input_add(struct input *input, struct draft *draft, struct span path);

/* Adds to `roots`, unless it is blank. */
void input_add_root(struct input *input, struct span directory);

/* Reports an error at a line, which may be 0. Returns whether to go on with what can be read. */
bool input_error(struct input *input, enum fault fault, uint64_t line, const char *cause);
/* Reports a stream that ended early, and returns whether it did. */
bool input_broke_off(struct input *input, uint64_t line);

/* A name for a record of `draft`, in a form that a tracefile can hold. */
const struct name *input_record_name(struct draft *draft, struct span text);

/* What a reader holds back for each path, in structs that begin with the path as a name.
 * All zeros is an empty one. */
struct waiting_sources {
    VEC(void *) in_order;
    struct name_set by_path;
    struct arena arena;
};

/* Finds the struct of `size` bytes for `path`, or adds one of zeros. */
void *waiting_source_at(struct waiting_sources *sources, struct span path, size_t size);
/* Leaves it empty and usable. What the structs point to is the caller's to free first. */
void waiting_sources_free(struct waiting_sources *sources);

/* Gives each line of a range the count. Reports ranges that pass a limit. */
void input_add_lines(struct input *input, struct draft *draft, struct line_range range,
                     uint64_t count);
/* For formats that count parts of lines: leaves each line once, with the largest of its counts. */
void input_keep_largest_counts(struct draft *draft);

/* "k of n" branches of a line were taken. */
struct fraction {
    struct ratio branches;
    uint64_t input_line;
    uint32_t line;
    bool ran;
};

/* Adds n branches, of which the first k are taken. Merged, two reports then give the larger k,
 * which is the most that both together prove. Reports a fraction that passes a limit. */
void input_add_fraction(struct input *input, struct draft *draft, const struct fraction *fraction);
