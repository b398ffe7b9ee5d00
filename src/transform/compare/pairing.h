/* pairing.h - what the files that move, pair and classify records share. */
#pragma once

#include "records.h"

/* What one side knows of a line, function, branch or condition. */
enum state { ABSENT, MISSED, HIT };

static inline enum state state_of(uint64_t count)
{
    return count > 0 ? HIT : MISSED;
}

static inline enum state branch_state(const struct branch *branch)
{
    return branch->flags & BRANCH_UNREACHABLE ? ABSENT : state_of(branch->count);
}

static inline enum state condition_state(const struct condition *condition)
{
    return condition->unreachable ? ABSENT : state_of(condition->count);
}

static inline bool has_changed(const struct file_comparison *file, uint32_t line)
{
    return line_set_has(&file->account.changed, line);
}

static inline bool has_line_within(const struct section *section, const struct function *function)
{
    size_t next = section_seek_line(section, function->line);

    return next < section->lines.count && section->lines.items[next].number <= function->end_line;
}

/* A walk over one table of both sections, which pairs the records that have the same key. */
struct walk {
    const struct table *today, *moved;
    size_t record_size;
    int (*compare)(const void *a, const void *b);
    size_t next_today, next_moved;
    const void *now, *before; /* the pair; either may be NULL */
};

static inline const void *record_at(const struct table *table, size_t index, size_t record_size)
{
    return index < table->count ? (const char *)table->items + index * record_size : NULL;
}

static inline bool walk_on(struct walk *walk)
{
    walk->now = record_at(walk->today, walk->next_today, walk->record_size);
    walk->before = record_at(walk->moved, walk->next_moved, walk->record_size);
    int order = walk->now && walk->before ? walk->compare(walk->now, walk->before) : 0;

    if (order > 0)
        walk->now = NULL;
    if (order < 0)
        walk->before = NULL;
    walk->next_today += walk->now != NULL;
    walk->next_moved += walk->before != NULL;
    return walk->now || walk->before;
}

#define WALK(now, before, member, order)                                                           \
    ((struct walk){ .today = &(now)->member.table,                                                 \
                    .moved = &(before)->member.table,                                              \
                    .record_size = sizeof *(now)->member.items,                                    \
                    .compare = (order) })

/* records.c */

/* Counts one record. Returns CHANGE_KINDS if neither side has it. */
enum change classify(struct file_comparison *file, enum metric metric, enum state now,
                     enum state before, bool is_new);
/* Lists it among the file's changes, if it is news. */
void keep_news(struct file_comparison *file, struct record_change record);

/* branches.c */

/* The label for a branch that has moved from `old_line`. */
const struct name *move_label(struct draft *moved, const struct branch *branch, uint32_t old_line);
void classify_branches(struct file_comparison *file, const struct section *today,
                       const struct section *moved);

/* functions.c */

/* The functions of a file, which may be NULL, as they are counted. The caller frees the records. */
struct section functions_in(const struct file *file);
/* Makes one function of all that start on a line. */
void fold_aliases(struct section *section);
void classify_functions(struct file_comparison *file, const struct file *moved, struct diag *diag);
