/* The markers of gcovr. Unlike lcov's, their regions nest, and some go by the records. */
#include <inttypes.h>

#include "filtered_file.h"

#define FLAG "_EXCL_"

/* What one kind of marker, for all records or for branches, has found so far. */
struct exclusion {
    const char *stem; /* as it follows the prefix */
    enum filter filter;
    enum reach reach;
    VEC(struct line_range) ranges;
    VEC(uint32_t) open; /* the starts of the regions that have not stopped */
};

struct mark {
    struct span word; /* up to FLAG and with it, for messages */
    struct span rest; /* of the line */
    bool is_lcov;     /* then the forms that lcov has too are left to markers.c */
    uint32_t line;
};

static struct place place_of(const struct filtered_file *target, uint32_t line)
{
    return (struct place){ target->file->path.text, line };
}

static void exclude(struct exclusion *exclusion, uint32_t first, uint32_t last)
{
    VEC_PUSH(exclusion->ranges, (struct line_range){ first, last });
}

/* The functions that start on the line go, but not those that are defined inside them. */
static void exclude_function(const struct filtered_file *target, struct exclusion *exclusion,
                             const struct mark *mark)
{
    const struct function *next = target->file->all->functions.items;
    size_t left = target->file->all->functions.count;
    uint32_t last = 0;
    uint64_t from = mark->line;

    for (; left > 0 && next->line <= mark->line; left--, next++)
        if (next->line == mark->line)
            last = MAX(last, next->end_line);
    if (last < mark->line) {
        diag_warn(target->diag, FAULT_MISMATCH, place_of(target, mark->line),
                  "%.*s%sFUNCTION excludes nothing, as no function with a known end starts on "
                  "this line; use a START and a STOP marker",
                  SPAN_ARG(mark->word), exclusion->stem);
        return;
    }
    for (; left > 0 && next->line < last; left--, next++) {
        if (next->end_line < from || next->end_line >= last)
            continue;
        exclude(exclusion, (uint32_t)from, next->line - 1);
        from = next->end_line + UINT64_C(1);
    }
    exclude(exclusion, (uint32_t)from, last);
}

/* "WITHOUT_HIT: 2/6" drops the line's branches if just two of just six were never taken. */
static void exclude_if_expected(const struct filtered_file *target, struct exclusion *exclusion,
                                const struct mark *mark, struct span figures)
{
    const struct section *all = target->file->all;
    uint64_t missed = 0, found = 0, expected_missed, expected_found;

    for (size_t i = 0; i < all->branches.count; i++) {
        const struct branch *branch = &all->branches.items[i];

        if (branch->line == mark->line && !(branch->flags & BRANCH_UNREACHABLE)) {
            found++;
            missed += branch->count == 0;
        }
    }
    if (span_take_u64(&figures, &expected_missed) && span_take_char(&figures, '/') &&
        span_take_u64(&figures, &expected_found) && expected_missed == missed &&
        expected_found == found)
        exclude(exclusion, mark->line, mark->line);
    else if (all->branches.count > 0)
        diag_warn(target->diag, FAULT_MISMATCH, place_of(target, mark->line),
                  "%.*sBR_WITHOUT_HIT excludes nothing, as the figures of this line are %" PRIu64
                  "/%" PRIu64,
                  SPAN_ARG(mark->word), missed, found);
}

static bool leads_to(const struct branch *branch, uint32_t line)
{
    struct meaning meaning = branch_meaning(branch);

    return meaning_is_jump(meaning.kind) && line_of(meaning.text.start) == line;
}

static void exclude_branches_to(struct filtered_file *target, const struct mark *mark)
{
    const struct section *all = target->file->all;
    bool has_jumps = false, is_target = false;

    for (size_t i = 0; i < all->branches.count && !is_target; i++) {
        has_jumps |= meaning_is_jump(branch_meaning(&all->branches.items[i]).kind);
        is_target = leads_to(&all->branches.items[i], mark->line);
    }
    TABLE_DROP_IF(target->kept.branches, branch, leads_to(branch, mark->line));
    if (has_jumps && !is_target && section_find_line(all, mark->line))
        diag_warn(target->diag, FAULT_MISMATCH, place_of(target, mark->line),
                  "%.*sBR_SOURCE excludes nothing, as no branch leads to this line; put it on the "
                  "first line of its block",
                  SPAN_ARG(mark->word));
    if (!has_jumps && all->branches.count > 0)
        diag_warn(target->diag, FAULT_UNSUPPORTED, place_of(target, mark->line),
                  "%.*sBR_SOURCE excludes nothing, as this data does not say where a branch leads; "
                  "covfold's own reading of .gcno files does",
                  SPAN_ARG(mark->word));
}

static void take_mark(struct filtered_file *target, struct exclusion *exclusion,
                      const struct mark *mark)
{
    bool of_branches = exclusion->reach == DROP_BRANCHES;
    struct span form = mark->rest;

    if (!span_take_prefix(&form, span_of(exclusion->stem)))
        return;
    if (span_starts_with(form, SPAN("FUNCTION"))) {
        exclude_function(target, exclusion, mark);
    } else if (of_branches && span_take_prefix(&form, SPAN("WITHOUT_HIT:"))) {
        exclude_if_expected(target, exclusion, mark, span_trim(form));
    } else if (of_branches && span_starts_with(form, SPAN("SOURCE"))) {
        exclude_branches_to(target, mark);
    } else if (mark->is_lcov) {
        return;
    } else if (span_starts_with(form, SPAN("LINE"))) {
        exclude(exclusion, mark->line, mark->line);
    } else if (span_starts_with(form, SPAN("START"))) {
        VEC_PUSH(exclusion->open, mark->line);
    } else if (span_starts_with(form, SPAN("STOP")) && exclusion->open.count > 0) {
        exclude(exclusion, exclusion->open.items[--exclusion->open.count], mark->line - 1);
    } else if (span_starts_with(form, SPAN("STOP"))) {
        diag_warn(target->diag, FAULT_MISMATCH, place_of(target, mark->line),
                  "%.*s%sSTOP has no START before it", SPAN_ARG(mark->word), exclusion->stem);
    }
}

/* Finds the next marker in mark->rest. */
static bool find_mark(struct mark *mark)
{
    static const char *const prefixes[] = { "GCOVR", "GCOV", "LCOV" };

    for (const char *flag; (flag = span_find(mark->rest, SPAN(FLAG)));) {
        struct span before = span_between(mark->rest.data, flag);

        mark->rest = span_after(mark->rest, before.size + strlen(FLAG));
        for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
            if (span_ends_with(before, span_of(prefixes[i]))) {
                mark->word = span_between(flag - strlen(prefixes[i]), mark->rest.data);
                mark->is_lcov = prefixes[i][0] == 'L';
                return true;
            }
        }
    }
    return false;
}

static void drop_excluded(struct filtered_file *target, struct exclusion *exclusion)
{
    for (size_t i = 0; i < exclusion->open.count; i++)
        diag_warn(target->diag, FAULT_MISMATCH, place_of(target, exclusion->open.items[i]),
                  "GCOVR" FLAG "%sSTART has no STOP after it, so it excludes nothing",
                  exclusion->stem);
    struct line_set lines = line_set_of(exclusion->ranges.items, exclusion->ranges.count);

    filter_exclude(target, &lines, exclusion->reach);
    line_set_free(&lines);
    free(exclusion->open.items);
}

void filter_gcovr_marked(struct filtered_file *target, struct span source)
{
    struct exclusion exclusions[] = {
        { "", FILTER_REGION, .reach = DROP_FUNCTIONS },
        { "BR_", FILTER_BRANCH_REGION, .reach = DROP_BRANCHES },
    };

    if (!span_find(source, SPAN(FLAG)))
        return;
    for (struct mark mark = { .line = 1 }; span_take_line(&source, &mark.rest); mark.line++)
        while (find_mark(&mark))
            for (size_t i = 0; i < COUNT_OF(exclusions); i++)
                if (target->options->on[exclusions[i].filter])
                    take_mark(target, &exclusions[i], &mark);
    for (size_t i = 0; i < COUNT_OF(exclusions); i++)
        drop_excluded(target, &exclusions[i]);
}
