/* options.h - tables that drive both the parsing of options and --help. */
#pragma once

#include <stdio.h>

#include "covfold/cli/job.h"

enum option_kind {
    OPTION_FLAG,    /* sets a bool */
    OPTION_UNFLAG,  /* clears a bool */
    OPTION_TEXT,    /* const char * */
    OPTION_LIST,    /* struct strings; may be repeated */
    OPTION_NUMBER,  /* unsigned */
    OPTION_COUNT,   /* uint64_t */
    OPTION_PERCENT, /* double, from 0 to 100 */
    OPTION_GATE,    /* adds `gate`, with the percentage and any pattern of the value */
    OPTION_OUTPUT,  /* asks for an output at that path; without a value, on standard output */
    OPTION_CALL,
};

/* What an option of covfold's own commands asks of the rest of the command line. */
struct option_rule {
    const char *others; /* such as "--html or --badge"; NULL if it asks nothing */
    bool forbids;       /* none of them is to be given; otherwise, one is */
    bool is_usage;      /* breaking it is wrong usage; otherwise it draws a warning */
};

#define NEEDS(options) .rule = { (options), .is_usage = true }
#define EXCLUDES(options) .rule = { (options), .forbids = true, .is_usage = true }
#define IDLE_WITHOUT(options) .rule = { (options), .forbids = false }
#define IDLE_WITH(options) .rule = { (options), .forbids = true }

struct option_spec {
    const char *name; /* NULL ends a table */
    char letter;
    bool adds_up;   /* it is a list, though no OPTION_LIST */
    bool is_no_key; /* in a project file it could run programs, delete, or name any file */
    enum option_kind kind;
    size_t offset; /* in struct job */
    /* Reports a bad value and returns false. */
    bool (*call)(struct job *job, const char *value);
    /* What --help calls the value, and so whether a project file takes it for a path; or NULL. */
    const char *argument;
    const char *help;
    const struct output_format *format;
    struct gate gate;
    struct option_rule rule; /* in place of its group's */
};

/* _Generic turns a field of the wrong type into a compile error. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and member names cannot have them */
#define JOB_FIELD(type, field)                                                                     \
    .offset = _Generic(((struct job *)0)->field, type : offsetof(struct job, field))
/* NOLINTEND(bugprone-macro-parentheses) */
#define FLAG(field) .kind = OPTION_FLAG, JOB_FIELD(bool, field)
#define UNFLAG(field) .kind = OPTION_UNFLAG, JOB_FIELD(bool, field)
#define TEXT(field, what) .kind = OPTION_TEXT, JOB_FIELD(const char *, field), .argument = (what)
#define LIST(field, what) .kind = OPTION_LIST, JOB_FIELD(struct strings, field), .argument = (what)
#define NUMBER(field) .kind = OPTION_NUMBER, JOB_FIELD(unsigned, field), .argument = "N"
#define COUNT(field) .kind = OPTION_COUNT, JOB_FIELD(uint64_t, field), .argument = "N"
#define PERCENT(field) .kind = OPTION_PERCENT, JOB_FIELD(double, field), .argument = "PERCENT"
#define GATE(what, where)                                                                          \
    .kind = OPTION_GATE, .gate = { .metric = (what), .scope = (where) }, .argument = "[PATTERN=]N"
#define OUTPUT(which, what) .kind = OPTION_OUTPUT, .format = &(which), .argument = (what)
#define CALL(function, what) .kind = OPTION_CALL, .call = (function), .argument = (what)

/* Borrows `value`, which is NULL for an option without one. Reports a bad value. */
bool option_apply(const struct option_spec *option, struct job *job, const char *value);
/* Prints a line for each option of a table. */
void options_print_help(FILE *out, const struct option_spec *table);

/* Reads a percentage, with or without '%'. */
bool parse_percent(const char *text, double *percent);
/* A normalised copy of a pattern for paths, which lasts as long as the job. */
const char *option_pattern(struct job *job, struct span text);
/* Calls that more than one front end has. */
bool option_ignore_errors(struct job *job, const char *classes);
bool option_filter(struct job *job, const char *kinds);
