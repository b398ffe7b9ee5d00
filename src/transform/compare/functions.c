/* functions.c - pairs a file's functions with those that it had in the baseline. */
#include "covfold/model/function_names.h"
#include "covfold/source/function_ends.h"
#include "pairing.h"

struct section functions_in(const struct file *file)
{
    struct section result = { 0 };

    for (size_t i = 0; file && i < file->functions.count; i++)
        VEC_PUSH(result.functions, file->functions.items[i]);
    return result;
}

void fold_aliases(struct section *section)
{
    struct function *functions = section->functions.items;
    size_t kept = 0;

    for (size_t i = 0; i < section->functions.count; i++) {
        struct function *last = &functions[kept - (kept > 0)];

        if (kept > 0 && last->line == functions[i].line) {
            last->calls = add_counts(last->calls, functions[i].calls);
            last->end_line = MAX(last->end_line, functions[i].end_line);
        } else {
            functions[kept++] = functions[i];
        }
    }
    table_shrink(&section->functions.table, kept);
}

static int compare_start_lines(const void *a, const void *b)
{
    return COMPARE(((const struct function *)a)->line, ((const struct function *)b)->line);
}

/* As in genhtml, a function whose code has changed counts as new, unless that would hide a loss. */
static bool is_new_function(const struct file_comparison *file, const struct function *now,
                            const struct function *before)
{
    if (!before)
        return has_changed(file, now->line);
    return (now->calls > 0 || before->calls == 0) && has_line_within(&file->reshaped, now);
}

static int compare_called_first(const void *a, const void *b)
{
    const struct function *one = *(const struct function *const *)a;
    const struct function *other = *(const struct function *const *)b;

    return one->line != other->line       ? COMPARE(one->line, other->line)
           : !one->calls != !other->calls ? COMPARE(!one->calls, !other->calls)
                                          : COMPARE(one, other);
}

/* One is a symbol and the other a name that fits several, as "A::~A()" does; or both are lambdas,
 * which are numbered anew when one is added above. */
static bool may_be_renamed(struct span one, struct span other)
{
    return symbol_is_mangled(one) != symbol_is_mangled(other) ||
           (name_is_local(one) && name_is_local(other));
}

/* Then only the line tells. Those that ran pair first, so one is lost only if fewer ran there. */
static void pair_renamed(struct section *theirs, const struct section *ours)
{
    VEC(const struct function *) now = { 0 }, before = { 0 };

    for (struct walk walk = WALK(ours, theirs, functions, function_compare); walk_on(&walk);)
        if (!walk.before)
            VEC_PUSH(now, walk.now);
        else if (!walk.now)
            VEC_PUSH(before, walk.before);
    VEC_SORT(now, compare_called_first);
    VEC_SORT(before, compare_called_first);
    for (size_t i = 0, k = 0; i < now.count && k < before.count;) {
        const struct function *own = now.items[i];
        struct function *old = &theirs->functions.items[before.items[k] - theirs->functions.items];

        if (own->line == old->line && may_be_renamed(name_span(own->name), name_span(old->name)))
            old->name = own->name;
        i += own->line <= old->line;
        k += own->line >= old->line;
    }
    if (before.count > 0)
        VEC_SORT(theirs->functions, function_compare);
    free(now.items);
    free(before.items);
}

static int compare_numbered(const void *a, const void *b)
{
    const struct function *one = *(struct function *const *)a,
                          *other = *(struct function *const *)b;

    return one->line == other->line && one->name->size != other->name->size
               ? COMPARE(one->name->size, other->name->size)
               : function_compare(one, other);
}

/* Those of one line pair in the order of their numbers. */
static void pair_anonymous(struct section *theirs, struct section *ours)
{
    struct section *sides[] = { ours, theirs };
    VEC(struct function *) found[2] = { 0 };

    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        for (size_t i = 0; i < sides[side]->functions.count; i++)
            if (name_is_anonymous(name_span(sides[side]->functions.items[i].name)))
                VEC_PUSH(found[side], &sides[side]->functions.items[i]);
        VEC_SORT(found[side], compare_numbered);
    }
    for (size_t i = 0, k = 0; i < found[0].count && k < found[1].count;) {
        struct function *own = found[0].items[i], *old = found[1].items[k];

        if (own->line == old->line)
            old->name = own->name;
        i += own->line <= old->line;
        k += own->line >= old->line;
    }
    if (found[1].count > 0)
        VEC_SORT(theirs->functions, function_compare);
    free(found[0].items);
    free(found[1].items);
}

void classify_functions(struct file_comparison *file, const struct file *moved, struct diag *diag)
{
    const struct file *today = file->changes.file;
    struct section ours = functions_in(today), theirs = functions_in(moved);

    if (today) {
        struct section with_lines = ours;

        with_lines.lines.table = today->all->lines.table;
        functions_align(&theirs, &with_lines, today->identity, diag);
        pair_anonymous(&theirs, &ours);
        pair_renamed(&theirs, &ours);
        functions_estimate_ends(ours.functions.items, ours.functions.count, today, SPAN(""));
    }
    if (file->fold_aliases) {
        fold_aliases(&ours);
        fold_aliases(&theirs);
    }
    struct walk walk = WALK(&ours, &theirs, functions,
                            file->fold_aliases ? compare_start_lines : function_compare);

    while (walk_on(&walk)) {
        const struct function *now = walk.now, *before = walk.before;
        enum change change = classify(file, METRIC_FUNCTIONS, now ? state_of(now->calls) : ABSENT,
                                      before ? state_of(before->calls) : ABSENT,
                                      now && is_new_function(file, now, before));

        keep_news(file, (struct record_change){ now ? now->name : NULL, (now ? now : before)->line,
                                                METRIC_FUNCTIONS, change });
    }
    section_free_records(&ours);
    section_free_records(&theirs);
}
