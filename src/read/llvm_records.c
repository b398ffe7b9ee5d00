#include "llvm_records.h"

/* Until llvm_finish(), a condition's index has its decision's column in the upper bits. */
enum { INDEX_BITS = 20, LAST_COLUMN = (1 << (32 - INDEX_BITS)) - 1 };

/* Until then too, an arm's liveness is a run of flags, so that template instances merge to the
 * greatest. */
static unsigned flags_of(enum liveness liveness)
{
    return ((1U << liveness) - 1) * BRANCH_EXCEPTION;
}

static bool has_liveness(const struct branch *arm, enum liveness liveness)
{
    return (arm->flags & flags_of(ARM_LIVE)) == flags_of(liveness);
}

/* LLVM works most counts out by subtraction. Its JSON has INT64_MAX for one that fell below 0. */
static uint64_t not_negative(struct input *input, uint64_t count)
{
    if (LIKELY(count < INT64_MAX))
        return count;
    diag_warn(input->diag, FAULT_NEGATIVE, (struct place){ .file = input->name }, NEGATIVE_COUNTS);
    return 0;
}

/* A line has the largest count of the region that reaches into it and those that begin on it.
 * It has none if it begins with skipped text, unless, since LLVM 18, a region begins after that. */
void llvm_add_lines(struct input *input, struct draft *draft, const segment_list *segments,
                    bool is_since_18)
{
    const struct segment *next = segments->items, *before = &(struct segment){ 0 };

    for (size_t left = segments->count; left > 0; before = next - 1) {
        uint32_t line = line_of(next->start), earlier = line_of(before->start);
        uint64_t count = not_negative(input, before->count);
        bool is_skipped = next->begins_region && !next->has_count;
        bool is_code = before->has_count, begins_any = false;

        if (is_code && earlier + 1ULL < line)
            input_add_lines(input, draft, (struct line_range){ earlier + 1, line - 1 }, count);
        for (; left > 0 && line_of(next->start) == line; next++, left--) {
            bool begins = next->begins_region && next->has_count;

            begins_any |= begins;
            if (begins && !next->is_gap) {
                uint64_t its_count = not_negative(input, next->count);

                is_code = true;
                count = MAX(count, its_count);
            }
        }
        if ((is_code && !is_skipped) || (begins_any && is_since_18))
            VEC_PUSH(draft->records.lines, (struct line){ count, line });
    }
}

static struct stretch text_of(const struct llvm_region *region)
{
    return (struct stretch){ region->start, MAX(region->start, region->end) };
}

struct macro_use *llvm_macro_uses(const region_list *regions)
{
    size_t files = regions->count + 1;
    struct macro_use *uses = NULL;

    for (size_t i = 0; i < regions->count; i++) {
        const struct llvm_region *region = &regions->items[i];

        if (region->kind == REGION_EXPANSION && MAX(region->file, region->expanded_file) < files) {
            uses = uses ? uses : xcalloc(files, sizeof *uses);
            uses[region->expanded_file].direct = region;
        }
    }
    for (size_t file = 1; uses && file < files; file++) {
        const struct llvm_region *use = uses[file].direct;

        for (unsigned depth = 0; use && use->file != 0 && !uses[use->file].outermost; depth++)
            use = depth < DEEPEST_MACRO ? uses[use->file].direct : NULL;
        uses[file].outermost = use && use->file != 0 ? uses[use->file].outermost : use;
    }
    for (size_t i = 0; uses && i < regions->count; i++) {
        const struct llvm_region *region = &regions->items[i];
        const struct llvm_region *use = region->file < files ? uses[region->file].outermost : NULL;

        if (use && region->kind == REGION_CODE && region->count < INT64_MAX)
            uses[use->expanded_file].largest_count =
                MAX(uses[use->expanded_file].largest_count, region->count);
    }
    return uses;
}

/* Where the function's own text uses the macro that is `file`, or NULL. */
static const struct llvm_region *use_of(const region_list *regions, const struct macro_use *uses,
                                        uint32_t file)
{
    return uses && file <= regions->count ? uses[file].outermost : NULL;
}

/* Numbers the branches from `first` on from 0 at each place. */
static void number_by_place(struct section *records, size_t first)
{
    struct branch *all = records->branches.items;
    size_t end = records->branches.count;

    if (end > first)
        qsort(all + first, end - first, sizeof *all, branch_compare);
    for (size_t i = first; i < end; i++)
        all[i].id = i > first && all[i].line == all[i - 1].line && all[i].block == all[i - 1].block
                        ? all[i - 1].id + 1
                        : 0;
}

/* Until llvm_finish(), a branch's block is its column, so that template instances add up. */
static void add_branches(struct input *input, struct section *records, const region_list *regions,
                         const struct macro_use *uses)
{
    size_t first = records->branches.count, id = 0;

    for (size_t i = 0; i < regions->count && id < MAX_BRANCH_ID - 1; i++) {
        const struct llvm_region *pair = &regions->items[i];
        const struct llvm_region *place =
            pair->file == 0 ? pair : use_of(regions, uses, pair->file);

        if (!region_is_branch(pair->kind) || !place)
            continue;
        struct stretch text = text_of(place);
        /* Clang puts those of a system header's macro at its name, with no text. */
        bool is_of_macro = place != pair || text.start == text.end;
        uint64_t counts[] = { not_negative(input, pair->count),
                              not_negative(input, pair->false_count) };

        for (unsigned sense = 0; text.start && sense < 2; sense++)
            VEC_PUSH(
                records->branches,
                (struct branch){ .count = counts[sense],
                                 .about = meaning_pack((struct meaning){
                                     (is_of_macro ? MEANS_MACRO_TRUE : MEANS_TRUE) + sense, text }),
                                 .line = line_of(text.start),
                                 .block = column_of(text.start),
                                 .id = id++,
                                 .flags = flags_of(pair->arms[sense]) |
                                          (counts[0] || counts[1] ? BRANCH_EVALUATED : 0) });
    }
    number_by_place(records, first);
}

/* A macro is one region, where it is used. Clang may give that 0 although a part of it ran. */
static void add_regions(struct input *input, struct section *records, const region_list *regions,
                        const struct macro_use *uses)
{
    for (size_t i = 0; i < regions->count; i++) {
        const struct llvm_region *region = &regions->items[i];

        if (region->file != 0 || region->kind > REGION_EXPANSION)
            continue;
        uint64_t count = not_negative(input, region->count);

        if (count == 0 && uses && region->kind == REGION_EXPANSION &&
            region->expanded_file <= regions->count)
            count = uses[region->expanded_file].largest_count;
        VEC_PUSH(records->regions, (struct region){ text_of(region), count, 1 });
    }
}

struct placed_decision {
    const struct llvm_decision *decision;
    struct stretch text; /* in file 0 */
    position start;      /* with a column that fits an index */
};

static int compare_placed(const void *left, const void *right)
{
    const struct placed_decision *a = left, *b = right;

    if (a->start != b->start)
        return COMPARE(a->start, b->start);
    if (a->decision->size != b->decision->size)
        return COMPARE(a->decision->size, b->decision->size);
    if (a->decision->file != b->decision->file)
        return COMPARE(a->decision->file, b->decision->file);
    return a->decision->text.start != b->decision->text.start
               ? COMPARE(a->decision->text.start, b->decision->text.start)
               : COMPARE(a->decision->order, b->decision->order);
}

/* A condition that is shown is so in both senses. A constant keeps its place, so that exports pair
 * whatever each could tell. Until llvm_finish(), `unreachable` says the opposite, so that a
 * condition is a constant only if it is so in every template instance. */
static void add_conditions(struct draft *draft, const struct placed_decision *placed,
                           const uint8_t *conditions, uint32_t index)
{
    struct condition record = {
        .text = draft_borrow_name(draft, SPAN("")),
        .meaning = meaning_pack((struct meaning){ MEANS_DECISION, placed->text }),
        .line = line_of(placed->start),
        .group_size = (uint32_t)placed->decision->size,
        .index = column_of(placed->start) << INDEX_BITS | index,
    };

    for (size_t i = 0; i < 2 * placed->decision->size; i++) {
        record.count = conditions[i / 2] == CONDITION_SHOWN;
        record.unreachable = conditions[i / 2] != CONDITION_CONSTANT;
        record.sense = i % 2;
        VEC_PUSH(draft->records.conditions, record);
        record.index += i % 2;
    }
}

/* Each use of a macro has decisions of its own, which go by their order at that place. */
static void add_decisions(struct draft *draft, const struct decision_list *decisions,
                          const region_list *regions, const struct macro_use *uses)
{
    VEC(struct placed_decision) all = { 0 };

    for (size_t i = 0; i < decisions->all.count; i++) {
        const struct llvm_decision *decision = &decisions->all.items[i];
        const struct llvm_region *use = use_of(regions, uses, decision->file);
        struct placed_decision it = { decision, .text = decision->file && use ? text_of(use)
                                                                              : decision->text };

        it.start = position_of(line_of(it.text.start), MIN(column_of(it.text.start), LAST_COLUMN));
        if ((use || decision->file == 0) && decision->size > 0)
            VEC_PUSH(all, it);
    }
    VEC_SORT(all, compare_placed);
    for (size_t i = 0, index = 0; i < all.count; i++) {
        const struct placed_decision *it = &all.items[i];
        size_t size = it->decision->size;

        index =
            i > 0 && it->start == it[-1].start && size == it[-1].decision->size ? index + size : 0;
        if (index + size <= 1U << INDEX_BITS)
            add_conditions(draft, it, &decisions->conditions.items[it->decision->first],
                           (uint32_t)index);
    }
    free(all.items);
}

void llvm_add_decisions(struct draft *draft, const struct decision_list *decisions)
{
    add_decisions(draft, decisions, &(region_list){ 0 }, NULL);
}

void llvm_add_function(struct input *input, struct draft *draft, struct function function,
                       const region_list *regions, const struct decision_list *decisions)
{
    bool has_body = false;

    /* The first region is not always the whole: of Rust it is the signature. */
    for (size_t i = 0; i < regions->count; i++) {
        const struct llvm_region *region = &regions->items[i];

        if (region->kind >= REGION_BRANCH)
            continue;
        if (!has_body)
            function.line = function.end_line = line_of(region->start);
        if (!has_body || (region->file == 0 && region->kind == REGION_CODE))
            function.end_line = MAX(function.end_line, line_of(region->end));
        has_body = true;
    }
    if (!has_body)
        return;
    function.calls = not_negative(input, function.calls);
    VEC_PUSH(draft->records.functions, function);
    struct macro_use *uses = llvm_macro_uses(regions);

    add_branches(input, &draft->records, regions, uses);
    add_decisions(draft, decisions, regions, uses);
    if (!input->coverage->merge.drop[METRIC_REGIONS])
        add_regions(input, &draft->records, regions, uses);
    free(uses);
    draft_compact(draft);
}

/* Gives each condition of a decision its own text, if those are the outermost branches within it.
 * llvm-cov lists those of macros out of order, and a constant may have no branch. */
static void place_conditions(const struct section *records, struct condition *senses)
{
    struct meaning decision = meaning_unpack(senses->meaning);
    VEC(struct stretch) found = { 0 };
    bool is_plain = decision.kind == MEANS_DECISION;

    for (size_t i = SEEK_LINE(records->branches, line, senses->line);
         is_plain && i < records->branches.count &&
         records->branches.items[i].line <= line_of(decision.text.end);
         i++) {
        struct meaning arm = branch_meaning(&records->branches.items[i]);

        if (!stretch_holds(decision.text, arm.text) || arm.text.start == 0 ||
            (arm.text.start == decision.text.start && arm.text.end == decision.text.end) ||
            (found.count > 0 && stretch_holds(found.items[found.count - 1], arm.text)))
            continue;
        is_plain = (arm.kind == MEANS_TRUE || arm.text.start == arm.text.end) &&
                   found.count < senses->group_size;
        VEC_PUSH(found, arm.text);
    }
    for (size_t i = 0; is_plain && found.count == senses->group_size && i < 2 * found.count; i++)
        senses[i].meaning = meaning_pack((struct meaning){ MEANS_TRUE, found.items[i / 2] });
    free(found.items);
}

/* Counts the branches that have an arm of this liveness. With `marks`, one arm of each becomes
 * unreachable. */
static size_t find_arms(struct section *records, enum liveness liveness, bool marks)
{
    size_t found = 0;

    for (size_t i = 0; i + 1 < records->branches.count; i += 2) {
        struct branch *arm = &records->branches.items[i];

        arm += !has_liveness(arm, liveness);
        found += has_liveness(arm, liveness);
        if (marks && has_liveness(arm, liveness))
            arm->flags = BRANCH_UNREACHABLE;
    }
    return found;
}

/* The other arms keep their numbers, so that exports pair whatever each could tell. It never picks
 * among arms that look alike: all of them go, if the total has room for that, or none. */
static size_t drop_dead_arms(struct section *records, struct dead_arms dead)
{
    size_t certain = find_arms(records, ARM_DEAD, dead.most > 0);
    size_t left = dead.most - MIN(dead.most, certain), kept = 0;

    if (find_arms(records, ARM_SUSPECT, false) <= left)
        left -= find_arms(records, ARM_SUSPECT, true);
    if (dead.is_exact && left > 0 && find_arms(records, ARM_SUSPECT, false) == 0 &&
        find_arms(records, ARM_UNTOLD, false) == left)
        left -= find_arms(records, ARM_UNTOLD, true);
    for (size_t i = 0; i < records->branches.count; i++) {
        struct branch arm = records->branches.items[i];

        if (arm.flags == BRANCH_UNREACHABLE)
            continue;
        arm.flags &= BRANCH_EVALUATED;
        records->branches.items[kept++] = arm;
    }
    records->branches.count = kept;
    return left;
}

/* Replaces columns by running numbers; for branches, those of llvm-cov's own tracefiles. */
size_t llvm_finish(struct draft *draft, struct dead_arms dead)
{
    struct section *records = &draft->records;

    draft->traits = TRAIT_REGIONS;
    section_finish(records);
    for (size_t i = 0; i < records->conditions.count;
         i += 2 * (size_t)records->conditions.items[i].group_size)
        place_conditions(records, &records->conditions.items[i]);
    for (size_t i = 0, id = 0; i < records->branches.count; i++) {
        struct branch *branch = &records->branches.items[i];

        id = i > 0 && branch->line == branch[-1].line ? MIN(id + 1, MAX_BRANCH_ID) : 0;
        branch->id = id;
        branch->block = FIRST_LLVM_BLOCK + (int64_t)id / 2;
    }
    for (size_t i = 0, senses = 0; i < records->conditions.count; i++) {
        struct condition *it = &records->conditions.items[i];
        bool follows = i > 0 && it->line == it[-1].line && it->group_size == it[-1].group_size;

        senses = follows ? senses + 1 : 0;
        it->index = (uint32_t)(senses / 2);
        it->unreachable = !it->unreachable;
    }
    records->branches.table.sorted = records->conditions.table.sorted = 0;
    return drop_dead_arms(records, dead);
}
