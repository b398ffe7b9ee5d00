/* symbols.h - brings together what all the programs have under each function's name. */
#pragma once

#include "profile.h"

/* The runs of all the programs that have one definition. */
struct tally {
    struct function_runs runs;
    const struct source *home; /* the file that it is in; NULL if that is not known */
    /* It is of a second function of this name in one program, and the linker kept only the first's
     * record. */
    bool is_unmapped;
    struct tally *next;
};

/* A record, which stands for those of later programs with the same hash and files too. */
struct definition {
    struct function_record record;
    const struct unit *unit;
    const struct source *home;
    uint64_t files; /* a digest of their list */
    bool is_placeholder;
    bool is_wanted; /* any of its files is */
    bool has_run;   /* any of those programs has */
    struct definition *next;
};

struct symbol {
    struct name reference;
    _Atomic(const struct name *) name; /* NULL if no program has it, or it is not wanted */
    struct tally *tallies;
    struct definition *definitions; /* in the order of the programs */
    bool is_wanted;

    /* While a program is being added. */
    const struct program *program, *counted_in;
    struct function_record record;
    const struct source *home;
};

/* All zeros is an empty one. */
struct symbols {
    struct name_set by_reference;
    VEC(struct symbol *) wanted;
    struct arena arena;
    struct arena *names; /* by worker */
};

/* Adds a program's records and runs, unless it finds that it is damaged. Its counters may then hold
 * those of later programs too. */
void symbols_add_program(struct symbols *symbols, struct program *program);
/* names.c. Names the wanted symbols. */
void symbols_find_names(struct symbols *symbols, const struct llvm_build *build);
void symbols_free(struct symbols *symbols, unsigned workers);
