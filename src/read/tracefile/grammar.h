/* grammar.h - reads any one record of a tracefile, and reports what is wrong with it. */
#pragma once

#include "functions.h"
#include "parser.h"

enum { INDEX_STEP = 2048 };

struct parser {
    struct diag *diag;
    struct project *project;
    struct coverage *coverage;
    const struct scanner *scanner;
    struct repeats *repeats;
    struct comparer comparer;
    struct place place;
    struct buffer test, path;
    bool in_section, began_section, may_hold_nul;
    bool has_bad_count; /* in the record at hand */
    struct draft draft;
    struct function_records functions;
    VEC(struct branch) bazel_branches;                 /* of the section, numbered as they came */
    uint32_t starts[1 + INDEX_STEP + SCANNER_PADDING]; /* of the lines at hand */
};

/* Takes a line without its LF. */
void read_record(struct parser *parser, struct span record);
/* Returns the record on a line, after any end_of_record that `cat` has joined to it. */
struct span pass_section_ends(struct parser *parser, struct span line);
/* Adds the open section, if there is one, to the model. */
void close_section(struct parser *parser);
