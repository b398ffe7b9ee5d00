#include "line_branches.h"

#define NO_LINE SIZE_MAX

/* The branches between one line of code and the next. */
struct strays {
    size_t line; /* the index of the one before them, or of the first */
    struct ratio branches;
};

struct placing {
    const struct section *section;
    enum line_judged_by judged_by;
    struct ratio *of_line;
    VEC(struct strays) strays;
};

static void count_branches(struct placing *placing, size_t line)
{
    const struct section *section = placing->section;

    for (size_t i = 0; i < section->branches.count; i++) {
        const struct branch *branch = &section->branches.items[i];
        struct ratio one = { branch->count > 0, 1 };

        if (branch->flags & BRANCH_UNREACHABLE)
            continue;
        while (line + 1 < section->lines.count &&
               section->lines.items[line + 1].number <= branch->line)
            line++;
        if (section->lines.items[line].number == branch->line)
            ratio_add(&placing->of_line[line], one);
        else if (placing->strays.count > 0 &&
                 placing->strays.items[placing->strays.count - 1].line == line)
            ratio_add(&placing->strays.items[placing->strays.count - 1].branches, one);
        else
            VEC_PUSH(placing->strays, (struct strays){ line, one });
    }
}

static bool can_hold(const struct placing *placing, size_t line, bool any_taken)
{
    struct ratio own = placing->of_line[line];

    if (placing->judged_by == JUDGED_BY_COUNT)
        return true;
    if (own.found > 0)
        return !any_taken || own.hit > 0;
    return any_taken == (placing->section->lines.items[line].count > 0);
}

/* Places the strays of one kind. */
static void place_strays(struct placing *placing, bool any_taken)
{
    struct ratio waiting = { 0 };
    size_t host = NO_LINE, next = 0;

    for (size_t line = first_real_line(placing->section); line < placing->section->lines.count;
         line++) {
        if (next < placing->strays.count && placing->strays.items[next].line == line) {
            struct ratio strays = placing->strays.items[next++].branches;

            if ((strays.hit > 0) == any_taken)
                ratio_add(&waiting, strays);
        }
        if (can_hold(placing, line, any_taken))
            host = line;
        if (host != NO_LINE) {
            ratio_add(&placing->of_line[host], waiting);
            waiting = (struct ratio){ 0 };
        }
    }
}

struct ratio *line_branches(const struct section *section, enum line_judged_by judged_by)
{
    struct placing placing = { section, judged_by,
                               .of_line = xcalloc(section->lines.count, sizeof(struct ratio)) };
    size_t first = first_real_line(section);

    if (first < section->lines.count)
        count_branches(&placing, first);
    if (placing.strays.count > 0) {
        /* A line that has received taken branches can hold the others too. */
        place_strays(&placing, true);
        place_strays(&placing, false);
    }
    free(placing.strays.items);
    return placing.of_line;
}
