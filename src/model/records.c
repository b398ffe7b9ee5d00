#include "covfold/model/records.h"

#include "table.h"

static int name_compare(const struct name *a, const struct name *b)
{
    return a == b ? 0 : span_compare(name_span(a), name_span(b));
}

int line_compare(const void *a, const void *b)
{
    const struct line *left = a, *right = b;

    return left->number == right->number ? 0 : left->number < right->number ? -1 : 1;
}

static void line_combine(void *into, const void *from)
{
    struct line *sum = into;

    sum->count = add_counts(sum->count, ((const struct line *)from)->count);
}

int function_compare(const void *a, const void *b)
{
    const struct function *left = a, *right = b;

    if (left->line != right->line)
        return COMPARE(left->line, right->line);
    return name_compare(left->name, right->name);
}

/* The order while merging. Template instances share long prefixes, so bytes are slow to compare;
 * interned names can go by their addresses. */
static int function_compare_interned(const void *a, const void *b)
{
    const struct function *left = a, *right = b;

    if (left->line != right->line)
        return COMPARE(left->line, right->line);
    return COMPARE((uintptr_t)left->name, (uintptr_t)right->name);
}

void function_combine(void *into, const void *from)
{
    struct function *sum = into;
    const struct function *other = from;

    sum->calls = add_counts(sum->calls, other->calls);
    sum->end_line = MAX(sum->end_line, other->end_line);
}

/* Numbers come before labels. */
static inline int compare_branches(const void *a, const void *b)
{
    const struct branch *left = a, *right = b;

    if (left->line != right->line)
        return left->line < right->line ? -1 : 1;
    if (left->block != right->block)
        return left->block < right->block ? -1 : 1;
    if (LIKELY(left->about == right->about))
        return (int)left->id - (int)right->id;
    const struct name *first = branch_label(left), *second = branch_label(right);

    if (first && second)
        return name_compare(first, second);
    return first ? 1 : second ? -1 : (int)left->id - (int)right->id;
}

int branch_compare(const void *a, const void *b)
{
    return compare_branches(a, b);
}

static bool branches_alike(const void *a, const void *b)
{
    const struct branch *left = a, *right = b;

    return left->block == right->block && left->line == right->line && left->id == right->id &&
           (LIKELY(left->about == right->about) || branch_label(left) == branch_label(right));
}

void branch_combine(void *into, const void *from)
{
    struct branch *sum = into;
    const struct branch *other = from;

    sum->count = add_counts(sum->count, other->count);
    sum->flags |= other->flags;
    if (branch_packed_meaning(other) && sum->about != other->about)
        sum->about = meanings_join(sum->about, other->about);
}

int condition_compare(const void *a, const void *b)
{
    const struct condition *left = a, *right = b;

    if (left->line != right->line)
        return COMPARE(left->line, right->line);
    if (left->group_size != right->group_size)
        return COMPARE(left->group_size, right->group_size);
    if (left->index != right->index)
        return COMPARE(left->index, right->index);
    return COMPARE(right->sense, left->sense);
}

static void condition_combine(void *into, const void *from)
{
    struct condition *sum = into;
    const struct condition *other = from;

    sum->count = add_counts(sum->count, other->count);
    sum->unreachable |= other->unreachable;
    if (name_compare(other->text, sum->text) < 0)
        sum->text = other->text;
    sum->meaning = meanings_join(sum->meaning, other->meaning);
}

int region_compare(const void *a, const void *b)
{
    const struct region *left = a, *right = b;

    return left->text.start != right->text.start ? COMPARE(left->text.start, right->text.start)
                                                 : COMPARE(right->text.end, left->text.end);
}

static void region_combine(void *into, const void *from)
{
    struct region *sum = into;
    const struct region *other = from;

    sum->count = add_counts(sum->count, other->count);
    sum->weight = MAX(sum->weight, other->weight);
}

#define KIND(type, ...)                                                                            \
    ((struct record_kind){ sizeof(struct type), .combine = type##_combine, __VA_ARGS__ })
#define LINES KIND(line, .compare = line_compare)
#define FUNCTIONS KIND(function, .compare = function_compare)
#define INTERNED_FUNCTIONS KIND(function, .compare = function_compare_interned)
#define BRANCHES KIND(branch, .compare = compare_branches, .alike = branches_alike)
#define CONDITIONS KIND(condition, .compare = condition_compare)
#define REGIONS KIND(region, .compare = region_compare)

void section_merge(struct section *into, const struct section *from)
{
    table_merge(&into->lines.table, &from->lines.table, LINES);
    table_merge(&into->functions.table, &from->functions.table, INTERNED_FUNCTIONS);
    table_merge(&into->branches.table, &from->branches.table, BRANCHES);
    table_merge(&into->conditions.table, &from->conditions.table, CONDITIONS);
    table_merge(&into->regions.table, &from->regions.table, REGIONS);
}

void section_join_functions(struct section *section)
{
    table_settle(&section->functions.table, INTERNED_FUNCTIONS);
}

void section_sort_lines(struct section *section)
{
    table_settle(&section->lines.table, LINES);
    table_settle(&section->branches.table, BRANCHES);
}

/* Names are slow to fetch, so it sorts by line, and then each line's while they are cached. */
static void sort_functions(struct section *section)
{
    struct table *table = &section->functions.table;
    size_t kept = 0;

    if (run_end(table, MIN(1, table->count), FUNCTIONS) < table->count) {
        table->sorted = 0;
        table_settle(table, INTERNED_FUNCTIONS);
        struct function *functions = table->items;

        for (size_t first = 0, end = 0; first < table->count; first = end) {
            while (end < table->count && functions[end].line == functions[first].line)
                function_in_turn(section, end++);
            sort_items(functions + first, end - first, sizeof *functions, function_compare);
            for (size_t i = first; i < end; i++)
                if (i > first && function_compare(&functions[kept - 1], &functions[i]) == 0)
                    function_combine(&functions[kept - 1], &functions[i]);
                else
                    functions[kept++] = functions[i];
        }
        table->count = kept;
    }
    table->sorted = 0; /* This is not the order for merging. */
}

void section_finish(struct section *section)
{
    section_sort_lines(section);
    sort_functions(section);
    table_settle(&section->conditions.table, CONDITIONS);
    table_settle(&section->regions.table, REGIONS);
}

struct section section_copy(const struct section *section)
{
    struct section copy = { .test = section->test };

    section_merge(&copy, section);
    section_finish(&copy);
    return copy;
}

size_t section_size(const struct section *section)
{
    return section->lines.count + section->functions.count + section->branches.count +
           section->conditions.count + section->regions.count;
}

bool section_is_empty(const struct section *section)
{
    return section_size(section) == section->regions.count;
}

void section_free_records(struct section *section)
{
    free(section->lines.items);
    free(section->functions.items);
    free(section->branches.items);
    free(section->conditions.items);
    free(section->regions.items);
    free(section->packed);
    *section = (struct section){ .test = section->test };
}

size_t section_seek_line(const struct section *section, uint32_t number)
{
    return SEEK_LINE(section->lines, number, number);
}

bool section_next_missed(const struct section *section, size_t *cursor, struct line_range *range)
{
    const struct line *lines = section->lines.items;

    while (*cursor < section->lines.count && lines[*cursor].count > 0)
        ++*cursor;
    if (*cursor == section->lines.count)
        return false;
    for (range->first = lines[*cursor].number;
         *cursor < section->lines.count && lines[*cursor].count == 0; ++*cursor)
        range->last = lines[*cursor].number;
    return true;
}

bool section_marks_fallthrough(const struct section *section)
{
    for (size_t i = 0; i < section->branches.count; i++)
        if (section->branches.items[i].flags & BRANCH_FALLTHROUGH)
            return true;
    return false;
}

bool branch_is_of_exception(const struct section *section, size_t index, bool marks_fallthrough)
{
    const struct branch *branch = &section->branches.items[index], *next = branch + 1;

    return branch->flags & (BRANCH_EXCEPTION | BRANCH_AFTER_THROW) ||
           (index + 1 < section->branches.count && next->flags & BRANCH_EXCEPTION &&
            next->line == branch->line && next->block == branch->block &&
            (!marks_fallthrough || branch->flags & BRANCH_FALLTHROUGH));
}
