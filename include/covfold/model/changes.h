/* changes.h - how coverage relates to a diff, a baseline, or both. */
#pragma once

#include "covfold/base/text.h"
#include "covfold/model/coverage.h"
#include "covfold/model/doubts.h"

/* lcov's differential categories, whose codes follow each. */
enum change {
    CHANGE_NEW_MISSED,      /* UNC: added or changed by the diff */
    CHANGE_LOST,            /* LBC: hit in the baseline, missed now */
    CHANGE_INCLUDED_MISSED, /* UIC: the same text, which was not code before */
    CHANGE_STILL_MISSED,    /* UBC */
    CHANGE_GAINED,          /* GBC: missed in the baseline, hit now */
    CHANGE_INCLUDED_HIT,    /* GIC */
    CHANGE_NEW_HIT,         /* GNC */
    CHANGE_STILL_HIT,       /* CBC */
    CHANGE_EXCLUDED_MISSED, /* EUB: the same text, which is no longer code */
    CHANGE_EXCLUDED_HIT,    /* ECB */
    CHANGE_DELETED_MISSED,  /* DUB: deleted by the diff */
    CHANGE_DELETED_HIT,     /* DCB */
    CHANGE_KINDS
};

/* Such as "LBC", and such as "no longer covered". */
const char *change_code(enum change change);
const char *change_words(enum change change);
/* Such as "lost": the name in JSON. */
const char *change_key(enum change change);

/* Whether it is one of the two categories in which nothing has happened. */
static inline bool change_is_still(enum change change)
{
    return change == CHANGE_STILL_HIT || change == CHANGE_STILL_MISSED;
}

/* Whether records of this kind have changed, as opposed to being as they were. */
static inline bool change_is_news(enum change change, bool has_baseline)
{
    bool included = change == CHANGE_INCLUDED_HIT || change == CHANGE_INCLUDED_MISSED;

    return included ? has_baseline : !change_is_still(change);
}

/* Summaries tell of three categories, into which some others go. Their order is this. */
enum { GISTS = 3 };
static const enum change gists[GISTS] = { CHANGE_NEW_MISSED, CHANGE_LOST, CHANGE_GAINED };
/* Such as "new and missed". */
const char *gist_words(enum change gist);

struct change_counts {
    uint64_t of[METRICS][CHANGE_KINDS];
    struct ratio patch; /* the lines that the diff adds or changes */
    /* Changed comments have no category. These are the counted ones that are hit, and the missed
     * ones that are more than there were. */
    struct ratio comments;
    struct totals baseline; /* zeros without one */
};

/* Whether any kind of record is in this category. */
bool change_occurs(const struct change_counts *counts, enum change change);

struct line_change {
    uint32_t number; /* in today's file */
    enum change change;
};

/* Of a function, branch or condition. */
struct record_change {
    const void *record; /* today's branch, condition or function name; NULL if it is gone */
    uint32_t line;
    enum metric metric;
    enum change change;
};

struct file_changes {
    const char *path;
    const struct file_identity *identity;
    const struct file *file; /* NULL if only the baseline has it */
    /* All of its records of this kind have gone from the data, though its source is there. */
    bool has_dropped[METRICS];
    VEC(struct line_change) lines;     /* by number: all that are or were code, but deleted ones */
    VEC(struct record_change) records; /* by line: those that are news, but deleted ones */
    struct change_counts counts;
};

/* Changed code that nothing measures. */
struct unmeasured {
    const struct file_identity *identity;
    struct line_set lines; /* empty if the diff does not give them */
    bool is_whole;         /* no input names the file */
};

/* Without a baseline, the lines that the diff leaves alone are CHANGE_INCLUDED_*. */
struct changes {
    bool has_diff, has_baseline;
    VEC(struct file_changes) files; /* by path */
    struct change_counts counts;    /* as in genhtml, `of` sums today's files only */
    struct arena paths;
    size_t diff_files, diff_files_found; /* that the diff leaves, and of those the measured ones */
    VEC(struct unmeasured) unmeasured;   /* by the names from the top */
    bool is_patch_in_doubt;
    struct doubts guesses; /* that changed sources were edited; the site alone shows them */
};

/* Why the patch has no rate, as a clause; NULL if it has one. */
const char *changes_why_no_patch(const struct changes *changes);
/* Whether the diff or the baseline made any difference to the file's records. */
bool file_has_changes(const struct file_changes *file);

/* Finds the next run of adjacent lines of one kind. `*cursor` starts at 0. */
bool next_changed_range(const struct file_changes *file, enum change change, size_t *cursor,
                        struct line_range *range);
/* Appends "12" or "12-15". */
void line_range_append(struct buffer *out, struct line_range range);

/* Which of `gists` the file's records of a category go into, or CHANGE_KINDS for none. Gists are
 * for changes that have a baseline. */
enum change gist_of(const struct file_changes *file, enum metric metric, enum change change);
uint64_t gist_count(const struct file_changes *file, enum metric metric, enum change gist);
/* Of all files. */
uint64_t gist_total(const struct changes *changes, enum metric metric, enum change gist);

/* Some lines, or records of one kind on a line that is not among those. */
struct change_place {
    struct line_range lines; /* zeros for a file that has dropped out of the data */
    enum metric metric;
};

typedef VEC(struct change_place) place_list;

/* By line. The caller frees the items. */
place_list gist_places(const struct file_changes *file, enum change gist);
/* Appends such as "12-15", "9 (branch)" or "(no longer measured)". */
void change_place_append(struct buffer *out, struct change_place place);
/* The same after a path, as in "a.c:12-15", which terminals and editors can follow. `escapes` is as
 * for text_append(), and both it and `place` may be NULL. */
void place_append(struct buffer *out, const char *path, const struct escapes *escapes,
                  const struct change_place *place);

/* CHANGE_KINDS if it neither is nor was code. */
enum change change_of_line(const struct file_changes *file, uint32_t number);

/* The order of `records`. */
int record_change_compare(const void *a, const void *b);
/* CHANGE_KINDS if the record is as it was. `file` may be NULL. */
enum change change_of_record(const struct file_changes *file, uint32_t line, enum metric metric,
                             const void *record);

/* The order of `files`. */
int file_changes_compare(const void *a, const void *b);
/* Every file of today's coverage has an entry. */
const struct file_changes *changes_of_file(const struct changes *changes, const struct file *file);
/* Accepts NULL. */
void changes_free(struct changes *changes);
