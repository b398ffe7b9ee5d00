/* diag.h - notes, warnings and errors, under the user's policy. Safe on any thread.
 * Messages wait for diag_flush(), so what is printed does not depend on thread timing. Repeats of
 * one text are counted, and of the texts that share a format only the first few are shown. */
#pragma once

#include "covfold/base/memory.h"

/* lcov's error classes, as --ignore-errors names them. */
enum fault {
    FAULT_ANNOTATE,
    FAULT_BRANCH,
    FAULT_CALLBACK,
    FAULT_CATEGORY,
    FAULT_CHILD,
    FAULT_CORRUPT,
    FAULT_COUNT,
    FAULT_DEPRECATED,
    FAULT_EMPTY,
    FAULT_EXCESSIVE,
    FAULT_FORK,
    FAULT_FORMAT,
    FAULT_GCOV,
    FAULT_GRAPH,
    FAULT_INCONSISTENT,
    FAULT_INTERNAL,
    FAULT_MISMATCH,
    FAULT_MISSING,
    FAULT_NEGATIVE,
    FAULT_PACKAGE,
    FAULT_PARALLEL,
    FAULT_PARENT,
    FAULT_PATH,
    FAULT_RANGE,
    FAULT_SOURCE,
    FAULT_UNMAPPED,
    FAULT_UNREACHABLE,
    FAULT_UNSUPPORTED,
    FAULT_UNUSED,
    FAULT_USAGE,
    FAULT_UTILITY,
    FAULT_VERSION,
    FAULT_CLASSES
};

const char *fault_name(enum fault fault);
bool fault_from_name(struct span name, enum fault *fault);

/* Named once in --ignore-errors, a class has its errors turned into warnings, which even --strict
 * lets pass, and its other messages silenced. Named twice, it is all silent. */
enum { IGNORE_TO_WARN = 1, IGNORE_TO_SILENCE = 2 };

/* Where a fault is. `file` may be NULL and `line` 0. */
struct place {
    const char *file;
    uint64_t line;
};

#define NOWHERE ((struct place){ 0 })

struct diag_policy {
    const char *program;             /* begins every message */
    bool lcov_wording;               /* "lcov: ERROR: (class) text" */
    bool strict;                     /* warnings are errors */
    bool keep_going;                 /* errors fail the run but do not stop it */
    bool is_mute;                    /* nothing is printed; see diag_adopt() */
    unsigned ignored[FAULT_CLASSES]; /* how often each is named */
    struct place place; /* stands in for NOWHERE, while an option from a file is applied */
    struct strings may_go_unused; /* the values that a project gives to all of its runs */
};

struct diag;

/* Borrows `policy`, which may still change while a command line is read. */
struct diag *diag_new(const struct diag_policy *policy);
void diag_free(struct diag *diag);

/* A figure may be wrong, or an option does not do its job. Fatal under --strict. */
PRINTF_LIKE(4, 5)
void diag_warn(struct diag *diag, enum fault fault, struct place place, const char *format, ...);
/* A warning that the `value` of an option has matched nothing, unless it may go unused. */
PRINTF_LIKE(3, 4) void diag_unused(struct diag *diag, const char *value, const char *format, ...);
/* A remark that even a sound build may draw. Never fatal. */
PRINTF_LIKE(4, 5)
void diag_note(struct diag *diag, enum fault fault, struct place place, const char *format, ...);
/* An error that --ignore-errors gets past. Returns whether to carry on with what can be read. */
PRINTF_LIKE(4, 5)
bool diag_error(struct diag *diag, enum fault fault, struct place place, const char *format, ...);
/* An error that nothing gets past, such as a failed write or wrong usage. Returns false. */
PRINTF_LIKE(3, 4) bool diag_fail(struct diag *diag, struct place place, const char *format, ...);
/* Stops the run without a message, as suits a closed pipe. */
void diag_stop(struct diag *diag);

/* Whether --ignore-errors names the class. */
bool diag_ignores(const struct diag *diag, enum fault fault);

/* Whether the work must end now, and replace no output. Cheap enough for loops. */
bool diag_stopped(const struct diag *diag);
/* Whether there was an error, even one that --keep-going passed. */
bool diag_failed(const struct diag *diag);

/* Prints the waiting messages on standard error. It fails the run if the policy has become strict
 * since a warning. */
void diag_flush(struct diag *diag);

/* Adds the messages of a part of the run, which has ended. Its errors stop only that part. */
void diag_adopt(struct diag *diag, struct diag *part);

/* All that has been printed. It lasts until the next diag_flush(). */
struct span diag_transcript(const struct diag *diag);

enum severity { SEVERITY_SILENCED, SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

/* How many messages there have been, shown or not. Cheap enough for loops. */
uint64_t diag_total(const struct diag *diag);
/* How many such messages there have been, shown or not. */
uint64_t diag_count(struct diag *diag, enum fault fault, enum severity severity);

/* One kind of message so far, silenced ones included. */
struct diag_message {
    enum fault fault;
    enum severity usual; /* as reported, whatever the policy made of it */
    uint64_t count;
    const char *text; /* with its place; the user's bytes, not escaped */
};

/* Visits the messages in a fixed order. `visit` must not report. */
void diag_each(struct diag *diag, void (*visit)(void *context, const struct diag_message *message),
               void *context);
