#include "prune.h"

/* Whether it never ran, and each missed line of it after the first is among `lines`. */
static bool is_excused(const struct section *section, const struct line_set *lines,
                       const struct region *region)
{
    size_t at = section_seek_line(section, line_of(region->text.start) + 1);
    bool has_any = false;

    for (; region->count == 0 && at < section->lines.count && section->lines.items[at].count == 0 &&
           section->lines.items[at].number <= line_of(region->text.end);
         at++) {
        if (!line_set_has(lines, section->lines.items[at].number))
            return false;
        has_any = true;
    }
    return has_any;
}

void section_drop_regions(struct section *section, const struct line_set *lines)
{
    TABLE_DROP_IF(section->regions, region,
                  line_set_has(lines, line_of(region->text.start)) ||
                      is_excused(section, lines, region));
}

void section_drop(struct section *section, const struct line_set *lines, enum reach reach)
{
    if (lines->ranges.count == 0)
        return;
    TABLE_DROP_IF(section->branches, branch, line_set_has(lines, branch->line));
    TABLE_DROP_IF(section->conditions, condition, line_set_has(lines, condition->line));
    if (reach >= DROP_LINES) {
        section_drop_regions(section, lines);
        TABLE_DROP_IF(section->lines, line, line_set_has(lines, line->number));
    }
    if (reach >= DROP_FUNCTIONS)
        TABLE_DROP_IF(section->functions, function, line_set_has(lines, function->line));
}

/* A walk through a table, for keys that are asked for in order. */
struct walk {
    const struct table *table;
    size_t record_size;
    int (*compare)(const void *a, const void *b);
    size_t at;
};

#define WALK(records, compare)                                                                     \
    {                                                                                              \
        &(records).table, sizeof *(records).items, compare, 0                                      \
    }

static bool walk_finds(struct walk *walk, const void *key)
{
    for (; walk->at < walk->table->count; walk->at++) {
        const char *record = (const char *)walk->table->items + walk->at * walk->record_size;
        int order = walk->compare(record, key);

        if (order >= 0)
            return order == 0;
    }
    return false;
}

static void drop_where(struct section *section, const struct section *other, bool found)
{
    struct walk lines = WALK(other->lines, line_compare);
    struct walk functions = WALK(other->functions, function_compare);
    struct walk branches = WALK(other->branches, branch_compare);
    struct walk conditions = WALK(other->conditions, condition_compare);
    struct walk regions = WALK(other->regions, region_compare);

    TABLE_DROP_IF(section->lines, line, walk_finds(&lines, line) == found);
    TABLE_DROP_IF(section->functions, function, walk_finds(&functions, function) == found);
    TABLE_DROP_IF(section->branches, branch, walk_finds(&branches, branch) == found);
    TABLE_DROP_IF(section->conditions, condition, walk_finds(&conditions, condition) == found);
    TABLE_DROP_IF(section->regions, region, walk_finds(&regions, region) == found);
}

void section_keep_common(struct section *section, const struct section *other)
{
    drop_where(section, other, false);
}

void section_drop_common(struct section *section, const struct section *other)
{
    drop_where(section, other, true);
}
