/* The format is in LLVM's manual, as "LLVM Code Coverage Mapping Format". */
#include "mapping.h"

/* A term has one of these in its low bits, and an index in the others. */
enum tag { TAG_ZERO, TAG_COUNTER, TAG_DIFFERENCE, TAG_SUM, TAGS };
/* A region that has no term of its own tells its kind above the tag. */
enum { IS_EXPANSION = 4, KIND_SHIFT = 3 };
#define IS_GAP (1U << 31) /* in the last column */

/* The term that refers to it says whether its operands are added or subtracted. */
struct expression {
    uint32_t operands[2];
    enum { UNSEEN, WAITING, KNOWN } state;
    uint64_t values[2];
};

static void skip_padding(struct cursor *section, size_t size)
{
    take_bytes(section, MIN(padding_after(size), section->rest.size));
}

struct file_list take_file_list(struct cursor *section)
{
    struct file_list list;

    take_word(section);
    uint32_t size = take_word(section);
    take_word(section);
    list.version = take_word(section);
    list.bytes = take_bytes(section, size);
    skip_padding(section, size);
    return list;
}

bool file_list_unpack(const struct file_list *list, struct strings *paths)
{
    struct cursor outer = cursor_over(list->bytes), inner = cursor_over(SPAN(""));
    struct buffer scratch = { 0 };
    uint64_t count = take_number(&outer);
    bool is_whole = unpack(take_packed(&outer), &scratch, &inner.rest) && !outer.overrun;

    for (; is_whole && count > 0; count--) {
        struct span path = take_bytes(&inner, take_number(&inner));

        is_whole = !inner.overrun && path.size <= LONGEST_PATH;
        strings_add_span(paths, path);
    }
    buffer_free(&scratch);
    return is_whole && paths->count > 0;
}

struct function_record take_function_record(struct cursor *section)
{
    enum { HEADER_SIZE = 3 * LONG + WORD };
    struct function_record record = { .name = take_long(section) };
    uint32_t size = take_word(section);

    record.hash = take_long(section);
    record.file_list = take_long(section);
    record.bytes = take_bytes(section, size);
    skip_padding(section, HEADER_SIZE + record.bytes.size);
    return record;
}

bool record_is_placeholder(const struct function_record *record)
{
    struct cursor cursor = cursor_over(record->bytes);

    if (take_number(&cursor) != 1)
        return false;
    take_number(&cursor); /* its file */
    uint64_t expressions = take_number(&cursor), regions = take_number(&cursor);

    return expressions == 0 && regions == 1 && take_number(&cursor) % TAGS == TAG_ZERO;
}

static ALWAYS_INLINE uint32_t take_u32(struct cursor *cursor)
{
    return take_below(cursor, UINT64_MAX);
}

/* An expansion counts what the first region of its file does. Each file has an expression for that,
 * after the record's own. */
static ALWAYS_INLINE void take_kind(struct cursor *cursor, const struct mapping *mapping,
                                    struct llvm_region *region, struct region_terms *terms)
{
    uint32_t head = take_u32(cursor), above = head >> KIND_SHIFT;

    if (head % TAGS != TAG_ZERO) {
        terms->count = head;
    } else if (head & IS_EXPANSION) {
        size_t expression = mapping->expressions.count - mapping->files.count + above;

        cursor->overrun |= above >= mapping->files.count;
        region->kind = REGION_EXPANSION;
        region->expanded_file = above;
        terms->count = (uint32_t)expression * TAGS + TAG_SUM;
    } else if (above == REGION_DECISION) {
        region->kind = above;
        terms->first_bit = take_u32(cursor);
        terms->conditions = take_below(cursor, INT16_MAX);
    } else if (above == REGION_BRANCH || above == REGION_CONDITION) {
        region->kind = above;
        terms->count = take_u32(cursor);
        terms->false_count = take_u32(cursor);
        if (above == REGION_CONDITION) {
            terms->id = take_u32(cursor);
            terms->next[true] = take_u32(cursor);
            terms->next[false] = take_u32(cursor);
        }
    } else {
        cursor->overrun |= above != REGION_CODE && above != REGION_SKIPPED;
        region->kind = above;
    }
}

static void take_regions(struct cursor *outer, struct mapping *mapping, uint32_t file)
{
    struct cursor cursor = *outer;
    uint64_t line = 0;

    for (uint32_t left = take_count(&cursor); left > 0 && !cursor.overrun; left--) {
        struct llvm_region region = { .file = file };
        struct region_terms terms = { 0 };

        take_kind(&cursor, mapping, &region, &terms);
        line += take_u32(&cursor);
        uint32_t column = take_u32(&cursor);
        uint64_t last_line = line + take_u32(&cursor);
        uint32_t last_column = take_u32(&cursor);

        if (last_column & IS_GAP)
            region.kind = REGION_GAP;
        last_column &= ~IS_GAP;
        bool has_whole_lines = column == 0 && last_column == 0;

        region.start = position_of(line, has_whole_lines ? 1 : column);
        region.end = position_of(last_line, has_whole_lines ? UINT32_MAX : last_column);
        cursor.overrun |= last_line > UINT32_MAX || region.end < region.start;
        VEC_PUSH(mapping->regions, region);
        VEC_PUSH(mapping->terms, terms);
    }
    VEC_PUSH(mapping->ends, mapping->regions.count);
    *outer = cursor;
}

bool mapping_decode(struct mapping *mapping, const struct function_record *record,
                    size_t listed_files)
{
    struct cursor cursor = cursor_over(record->bytes);

    mapping->files.count = mapping->ends.count = mapping->expressions.count = 0;
    mapping->regions.count = mapping->terms.count = 0;
    for (uint32_t left = take_count(&cursor); left > 0; left--)
        VEC_PUSH(mapping->files, take_below(&cursor, listed_files));
    for (uint32_t left = take_count(&cursor); left > 0 && !cursor.overrun; left--) {
        uint32_t first = take_u32(&cursor);

        VEC_PUSH(mapping->expressions,
                 (struct expression){ .operands = { first, take_u32(&cursor) } });
    }
    size_t own = mapping->expressions.count;

    for (size_t file = 0; file < mapping->files.count; file++)
        VEC_PUSH(mapping->expressions, (struct expression){ 0 });
    for (uint32_t file = 0; file < mapping->files.count; file++) {
        size_t first = mapping->regions.count;

        take_regions(&cursor, mapping, file);
        if (mapping->regions.count > first)
            mapping->expressions.items[own + file].operands[0] = mapping->terms.items[first].count;
    }
    return !cursor.overrun;
}

struct counting {
    struct mapping *mapping;
    const uint64_t *counters;
    size_t counter_count;
    bool has_failed;
};

/* NULL if the term is no expression, or a known one. */
static ALWAYS_INLINE struct expression *unknown_in(struct counting *counting, uint32_t term)
{
    if (term % TAGS < TAG_DIFFERENCE || term / TAGS >= counting->mapping->expressions.count)
        return NULL;
    struct expression *expression = &counting->mapping->expressions.items[term / TAGS];

    return expression->state == KNOWN ? NULL : expression;
}

static ALWAYS_INLINE uint64_t known_value(struct counting *counting, uint32_t term)
{
    size_t index = term / TAGS;

    if (term % TAGS == TAG_COUNTER && index < counting->counter_count)
        return counting->counters[index];
    if (term % TAGS >= TAG_DIFFERENCE && index < counting->mapping->expressions.count) {
        const uint64_t *values = counting->mapping->expressions.items[index].values;

        return term % TAGS == TAG_SUM ? values[0] + values[1] : values[0] - values[1];
    }
    counting->has_failed |= term % TAGS != TAG_ZERO;
    return 0;
}

/* Without recursion, since a long function's expressions are as deep as it is long. */
static void work_out(struct counting *counting, uint32_t term)
{
    struct mapping *mapping = counting->mapping;

    mapping->pending.count = 0;
    VEC_PUSH(mapping->pending, term);
    while (mapping->pending.count > 0 && !counting->has_failed) {
        struct expression *top =
            &mapping->expressions.items[mapping->pending.items[mapping->pending.count - 1] / TAGS];
        uint32_t operand = top->operands[!unknown_in(counting, top->operands[0])];
        const struct expression *needed = unknown_in(counting, operand);

        top->state = WAITING;
        if (needed) {
            counting->has_failed |= needed->state == WAITING; /* It needs itself. */
            VEC_PUSH(mapping->pending, operand);
        } else {
            top->values[0] = known_value(counting, top->operands[0]);
            top->values[1] = known_value(counting, top->operands[1]);
            top->state = KNOWN;
            mapping->pending.count--;
        }
    }
}

static ALWAYS_INLINE uint64_t value_of(struct counting *counting, uint32_t term)
{
    if (unknown_in(counting, term))
        work_out(counting, term);
    return known_value(counting, term);
}

bool mapping_count(struct mapping *mapping, const uint64_t *counters, size_t count)
{
    struct counting counting = { mapping, counters, count, false };

    for (size_t i = 0; i < mapping->expressions.count; i++)
        mapping->expressions.items[i].state = UNSEEN;
    for (size_t i = 0; i < mapping->regions.count; i++) {
        mapping->regions.items[i].count = value_of(&counting, mapping->terms.items[i].count);
        mapping->regions.items[i].false_count =
            value_of(&counting, mapping->terms.items[i].false_count);
    }
    return !counting.has_failed;
}

void mapping_free(struct mapping *mapping)
{
    free(mapping->files.items);
    free(mapping->ends.items);
    free(mapping->regions.items);
    free(mapping->terms.items);
    free(mapping->expressions.items);
    free(mapping->pending.items);
}
