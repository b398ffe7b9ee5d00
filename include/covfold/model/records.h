/* records.h - what is measured, and the merge rule of each kind. */
#pragma once

#include "covfold/base/name.h"
#include "covfold/model/meaning.h"

/* Key: number. Packed, since lines are most of the model. */
struct __attribute__((packed, aligned(4))) line {
    uint64_t count;
    uint32_t number;
};

struct line_range {
    uint32_t first, last;
};

/* Key: line, name. */
struct function {
    uint64_t calls;
    const struct name *name;
    uint32_t line;
    uint32_t end_line; /* 0 if unknown */
};

enum branch_flag {
    BRANCH_EVALUATED = 1, /* its condition ran; otherwise the count is written "-" */
    BRANCH_EXCEPTION = 2,
    BRANCH_FALLTHROUGH = 4, /* means nothing beside BRANCH_EXCEPTION */
    BRANCH_UNREACHABLE = 8, /* kept, but not counted */
    /* A fall-through that a capture saw. Only lcov 2.5's dialect writes it, as older readers fail
       on it. */
    BRANCH_CAPTURED_FALLTHROUGH = 16,
    BRANCH_AFTER_THROW = 32, /* only an exception leads to it; only a .covfold file can say so */
};

/* How a .covfold file writes the last two flags: the letter at `flags / BRANCH_FIRST_OWN_FLAG`. */
#define BRANCH_LETTERS ".ftb"
#define BRANCH_FIRST_OWN_FLAG BRANCH_CAPTURED_FALLTHROUGH

enum { MAX_BRANCH_ID = 9999999 };

/* Producers that number a line's branches each in their own way get block numbers of their own, so
 * that even a plain tracefile holds them apart. No producer writes these, and every dialect can. */
enum {
    BLOCKS_OF_A_PRODUCER = 100000000,
    FIRST_CLANG_BLOCK = 1000000000,                                 /* of its .gcno files */
    FIRST_LLVM_BLOCK = FIRST_CLANG_BLOCK + BLOCKS_OF_A_PRODUCER,    /* of source-based coverage */
    FIRST_ISTANBUL_BLOCK = FIRST_LLVM_BLOCK + BLOCKS_OF_A_PRODUCER, /* each stands for a place */
    FIRST_V8_BLOCK = FIRST_ISTANBUL_BLOCK + BLOCKS_OF_A_PRODUCER, /* likewise, in Istanbul's JSON */
    ANONYMOUS_BLOCK = 2000000000, /* "k of n taken", which does not tell which */
};

/* Key: line, block, and id or label. Packed, as lines are. */
struct __attribute__((packed, aligned(4))) branch {
    uint64_t count;
    uint64_t about; /* its label's address, its packed meaning, or 0; so that neither costs room */
    uint32_t line;
    uint64_t flags : 6, id : 24;
    int64_t block : 34; /* from -UINT32_MAX to UINT32_MAX */
};

/* Its id if that is not a plain number, with `id` 0; else NULL. */
static inline const struct name *branch_label(const struct branch *branch)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it was one */
    return branch->about & 1 ? NULL : (const struct name *)(uintptr_t)branch->about;
}

static inline void branch_set_label(struct branch *branch, const struct name *label)
{
    branch->about = (uintptr_t)label;
}

static inline packed_meaning branch_packed_meaning(const struct branch *branch)
{
    return branch->about & 1 ? branch->about : 0;
}

static inline struct meaning branch_meaning(const struct branch *branch)
{
    return meaning_unpack(branch_packed_meaning(branch));
}

static inline bool branch_is_missed(const struct branch *branch)
{
    return branch->count == 0 && !(branch->flags & BRANCH_UNREACHABLE);
}

/* Branches that are numbered in different ways cannot be paired. */
enum numbering { BY_NUMBER, BY_TEXT, OF_CLANG, OF_LLVM, OF_ISTANBUL, OF_V8, ANONYMOUS, NUMBERINGS };

static inline enum numbering branch_numbering(const struct branch *branch)
{
    if (branch->block >= FIRST_CLANG_BLOCK && branch->block < FIRST_V8_BLOCK + BLOCKS_OF_A_PRODUCER)
        return OF_CLANG +
               (enum numbering)((branch->block - FIRST_CLANG_BLOCK) / BLOCKS_OF_A_PRODUCER);
    return branch->block == ANONYMOUS_BLOCK ? ANONYMOUS
           : branch_label(branch)           ? BY_TEXT
                                            : BY_NUMBER;
}

/* The number that its producer gave to its block. */
static inline int64_t branch_plain_block(const struct branch *branch)
{
    enum numbering numbering = branch_numbering(branch);

    return numbering >= OF_CLANG && numbering < ANONYMOUS ? branch->block % BLOCKS_OF_A_PRODUCER
                                                          : branch->block;
}

/* One sense of one MC/DC condition. Key: line, group_size, index, sense (true first). */
struct condition {
    uint64_t count;
    const struct name *text;
    packed_meaning meaning;
    uint32_t line, group_size, index;
    bool sense;
    bool unreachable; /* kept, but not counted */
};

/* Code that is counted as one: a region of LLVM, a statement of Istanbul or a block of Go. They may
 * nest. Key: text, the outer first. */
struct region {
    struct stretch text;
    uint64_t count;
    uint32_t weight; /* in the totals: the statements of Go's, and otherwise 1 */
};

/* What the producer of some records could tell. A file has those of all its inputs. */
enum trait {
    TRAIT_ONLY_RAN = 1,     /* whether code ran, and not how often */
    TRAIT_REGIONS = 2,      /* it tells them, even where it has none */
    TRAIT_UTF16 = 4,        /* its columns count UTF-16 units, and not bytes */
    TRAIT_LOST_REGIONS = 8, /* some counts came with regions and some without, so it has none */
    /* No run loaded the file, and its records only stand in. They give way to any others. */
    TRAIT_UNLOADED = 16,
    TRAIT_UNEVEN_RANGES = 32, /* its inputs list different branches of V8 */
};

/* How a .covfold file writes them, from the lowest bit up. */
#define TRAIT_NAMES "ran", "regions", "utf16", "lost-regions", "unloaded", "uneven-ranges"

/* A claim about a source's text: a line's checksum, or with line 0 the file's version or
 * fingerprint. */
struct checksum_record {
    const struct name *value;
    const struct name *input; /* the first, by name, that made the claim */
    uint64_t input_line;
    uint32_t line;
};

/* An array of records. The first `sorted` are unique and in the order that merging searches (see
 * src/model/table.h); 0 is always a safe value, and the one for whoever changes keys. */
struct table {
    void *items;
    size_t count, capacity, sorted;
};

/* Ends a pass that moved the records to keep to the front, in their order. */
static inline void table_shrink(struct table *table, size_t kept)
{
    table->sorted = table->sorted == table->count ? kept : 0;
    table->count = kept;
}

/* A table that is also a VEC of its type. */
#define TABLE(type)                                                                                \
    union {                                                                                        \
        struct table table;                                                                        \
        VEC(type);                                                                                 \
    }

/* One test's records for one source file. In a finished coverage each table is ordered by its
 * key, names by their bytes, and no key repeats. */
struct section {
    struct name test;
    TABLE(struct line) lines;
    TABLE(struct function) functions;
    TABLE(struct branch) branches;
    TABLE(struct condition) conditions;
    TABLE(struct region) regions;
    char *packed; /* see packing.h */
};

static inline uint64_t add_counts(uint64_t a, uint64_t b)
{
    return a + b < a ? UINT64_MAX : a + b;
}

/* The orders of a finished section; 0 means the same key, whichever files the records are in. */
int line_compare(const void *a, const void *b);
int function_compare(const void *a, const void *b);
void function_combine(void *into, const void *from);
int branch_compare(const void *a, const void *b);
void branch_combine(void *into, const void *from);
int condition_compare(const void *a, const void *b);
int region_compare(const void *a, const void *b);

/* Adds the records of `from`, whose names must be interned in the file of `into`. */
void section_merge(struct section *into, const struct section *from);
/* Combines the functions that share a key; their names must be interned. */
void section_join_functions(struct section *section);
/* Orders the tables and combines records that share a key. */
void section_finish(struct section *section);
/* The same for the lines and branches alone. */
void section_sort_lines(struct section *section);
/* A finished copy, which shares the names. section_free_records() ends it. */
struct section section_copy(const struct section *section);
/* How many records it has. */
size_t section_size(const struct section *section);
/* Regions alone make no section. */
bool section_is_empty(const struct section *section);
void section_free_records(struct section *section);

/* For a pass that reads each function's name. Those lie anywhere, so a later one's is fetched. */
static inline const struct function *function_in_turn(const struct section *section, size_t index)
{
    enum { AHEAD = 8 };

    prefetch(section->functions.items[MIN(index + AHEAD, section->functions.count - 1)].name,
             3 * (size_t)CACHE_LINE);
    return &section->functions.items[index];
}

/* Of a finished section; 0 if it has no lines. */
static inline uint32_t section_last_line(const struct section *section)
{
    return section->lines.count > 0 ? section->lines.items[section->lines.count - 1].number : 0;
}

/* In a finished section, the index of the first line with at least this number. */
size_t section_seek_line(const struct section *section, uint32_t number);

/* NULL if it has no such line. */
static inline const struct line *section_find_line(const struct section *section, uint32_t number)
{
    size_t at = section_seek_line(section, number);

    return at < section->lines.count && section->lines.items[at].number == number
               ? &section->lines.items[at]
               : NULL;
}

/* As section_seek_line(), for any `count` ascending line numbers that lie `stride` bytes apart. It
 * has no conditional jump to mispredict. */
static inline size_t seek_line(const uint32_t *first, size_t stride, size_t count, uint64_t line)
{
    size_t low = 0;

    for (; count > 0; count /= 2) {
        uint32_t middle = *(const uint32_t *)((const char *)first + (low + count / 2) * stride);

        low += (count - count / 2) * (middle < line);
    }
    return low;
}

#define SEEK_LINE(vec, member, line)                                                               \
    ((vec).count > 0 ? seek_line(&(vec).items->member, sizeof *(vec).items, (vec).count, line) : 0)

/* Finds the next run of missed lines, which only a hit one ends. `*cursor` starts at 0. */
bool section_next_missed(const struct section *section, size_t *cursor, struct line_range *range);

/* Whether any branch says that it falls through, as lcov 2.5's do. */
bool section_marks_fallthrough(const struct section *section);
/* A call that may throw has two arms: it returns, which falls through, or it throws. Neither is a
 * decision, nor is what only a throw leads to. Unless `marks_fallthrough`, the arm before one that
 * throws is taken for the first. */
bool branch_is_of_exception(const struct section *section, size_t index, bool marks_fallthrough);
