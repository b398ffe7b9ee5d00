/* mapping.h - a program's coverage mapping: for each function, the regions of the source, and how
 * the count of each follows from the function's counters. */
#pragma once

#include "../../llvm_records.h"
#include "encoding.h"

enum { MAPPING_OF_13 = 5, MAPPING_OF_18 = 6 }; /* the versions, by the first release of each */

/* The sources of one translation unit. */
struct file_list {
    uint32_t version;
    struct span bytes;
};

struct file_list take_file_list(struct cursor *section);
/* The first is the directory that the others start from. Returns false if the list is damaged. */
bool file_list_unpack(const struct file_list *list, struct strings *paths);

struct function_record {
    uint64_t name, file_list; /* see reference_to() */
    uint64_t hash;            /* of its control flow */
    struct span bytes;        /* they begin with the count of its files, and the index of each */
};

struct function_record take_function_record(struct cursor *section);
/* Whether it has one region, that never counts. Clang writes such a record of an inline function
 * in each translation unit that does not use it. */
bool record_is_placeholder(const struct function_record *record);

/* What a region has besides its place. */
struct region_terms {
    uint32_t count, false_count; /* each 0, or a counter or an expression, with a tag */
    union {
        struct {
            uint32_t first_bit, conditions; /* of a decision; see decisions.c */
        };
        struct {
            uint32_t id, next[2]; /* of a condition, from 1; by outcome, and 0 for the end */
        };
    };
};

/* One function, decoded. All zeros is an empty one, and one may be used again. */
struct mapping {
    VEC(uint32_t) files;            /* indexes into the file list */
    VEC(size_t) ends;               /* by file, of its regions */
    region_list regions;            /* by file, and then by their start */
    VEC(struct region_terms) terms; /* by region */
    VEC(struct expression) expressions;
    VEC(uint32_t) pending;
};

/* Leaves the counts 0. Returns false if the record is damaged. */
bool mapping_decode(struct mapping *mapping, const struct function_record *record,
                    size_t listed_files);
/* Gives the regions their counts, in linear time. Returns false if they need other counters. */
bool mapping_count(struct mapping *mapping, const uint64_t *counters, size_t count);
void mapping_free(struct mapping *mapping);

static inline size_t mapping_start_of(const struct mapping *mapping, size_t file)
{
    return file > 0 ? mapping->ends.items[file - 1] : 0;
}
