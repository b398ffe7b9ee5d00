#include "llvm_inference.h"

enum {
    MOST_STEPS = 100000000, /* for one function */
    MOST_LISTED = 64,       /* conditions of a decision */
};

void source_lines_free(struct source_lines *lines)
{
    buffer_free(&lines->text);
    free(lines->all.items);
}

static void read_lines(struct input *input, struct source_lines *lines)
{
    struct source_path path = { lines->path, .input = input->name };

    lines->is_read = true;
    if (path.path.size == 0 || path.path.size > LONGEST_PATH ||
        memchr(path.path.data, '\0', path.path.size) ||
        sources_read(input->sources, project_identify(input->project, &path)->location,
                     &lines->text))
        return;
    for (struct span rest = buffer_span(&lines->text), line; span_take_line(&rest, &line);)
        VEC_PUSH(lines->all, line);
}

/* Takes `sizeof` and its operand in parentheses. */
static bool take_sizeof(struct span *text)
{
    size_t depth = 1;

    if (!span_take_prefix(text, SPAN("sizeof(")) && !span_take_prefix(text, SPAN("sizeof (")))
        return false;
    for (; depth > 0 && text->size > 0; *text = span_after(*text, 1))
        depth += *text->data == '(' ? 1 : *text->data == ')' ? SIZE_MAX : 0;
    return true;
}

/* Whether it has only numbers, `true`, `false`, sizes and operators. */
static bool is_constant(struct span text)
{
    bool has_operand = false;

    while (text.size > 0) {
        struct span word = first_word(text);

        has_operand |= word.size > 0;
        if (take_sizeof(&text))
            continue;
        if (word.size > 0 && !is_digit(*word.data) && !span_equal(word, SPAN("true")) &&
            !span_equal(word, SPAN("false")))
            return false;
        text = span_after(text, MAX(word.size, 1));
    }
    return has_operand;
}

/* Of a constant that never ran. It is exact for a literal. */
static bool seems_true(struct span text)
{
    bool is_negated = false;

    for (bool is_not; (is_not = span_take_char(&text, '!')) || span_take_char(&text, '(');)
        is_negated ^= is_not;
    return is_negated ==
           (span_starts_with(text, SPAN("0")) || span_starts_with(text, SPAN("false")));
}

/* Empty unless it lies within one line of the source. */
static struct span text_in(const struct source_lines *lines, position start, uint64_t width)
{
    size_t row = (size_t)line_of(start) - 1, column = (size_t)column_of(start) - 1;
    struct span line = row < lines->all.count ? lines->all.items[row] : SPAN("");

    return column < line.size && width <= line.size - column
               ? (struct span){ line.data + column, width }
               : SPAN("");
}

void infer_liveness(struct input *input, struct llvm_region *branch, struct source_lines *lines)
{
    uint64_t width = branch->end - branch->start;
    bool has_run = branch->count > 0 || branch->false_count > 0;

    branch->arms[0] = branch->count > 0 ? ARM_LIVE : ARM_UNTOLD;
    branch->arms[1] = branch->false_count > 0 ? ARM_LIVE : ARM_UNTOLD;
    if (branch->count > 0 && branch->false_count > 0)
        return;
    if (!lines->is_read)
        read_lines(input, lines);
    struct span text = text_in(lines, branch->start, width);

    if (is_constant(text)) {
        bool value = has_run ? branch->count > 0 : seems_true(text);

        branch->arms[value] = ARM_DEAD;
        branch->arms[!value] = ARM_LIVE;
    } else if (lines->all.count == 0 && width == 1 && branch->file > 0 && branch->count == 0) {
        branch->arms[0] = ARM_SUSPECT; /* a macro's `while (0)` */
    }
}

/* The branches that have been found for a decision, in the order of their regions. */
struct members {
    size_t count, leading; /* the last is the index of the first in the text */
    position earliest;
    uint64_t literal_bits;
};

/* Gives a condition to the first decision that has room for it, and holds it or a use that it is
 * in. `chain` leads from the condition out to the function's own text. */
static void claim(struct decision_list *decisions, struct members *members,
                  const struct llvm_region *const *chain, size_t depth)
{
    bool is_literal = chain[0]->arms[0] == ARM_DEAD || chain[0]->arms[1] == ARM_DEAD;

    while (depth-- > 0)
        for (size_t i = 0; i < decisions->all.count; i++) {
            const struct llvm_region *region = chain[depth];
            struct llvm_decision *decision = &decisions->all.items[i];
            struct members *its = &members[i];

            if (its->count == decision->size ||
                (decision->file != region->file && decision->file != UNKNOWN_FILE) ||
                !stretch_holds(decision->text, (struct stretch){ region->start, region->end }))
                continue;
            decision->file = region->file;
            if (its->count == 0 || region->start < its->earliest) {
                its->earliest = region->start;
                its->leading = its->count;
            }
            its->literal_bits |= (uint64_t)is_literal << its->count++ % MOST_LISTED;
            return;
        }
}

/* llvm-cov lists the first condition, and then the others in the order of their regions. Before
 * LLVM 20 a constant has no branch, so its place is known only once all the others are shown. */
static void mark_constants(uint8_t *conditions, size_t size, const struct members *members)
{
    size_t missed = 0;

    for (size_t i = 0; members->count == size && size <= MOST_LISTED && i < size; i++) {
        size_t place = i == members->leading ? 0 : i + (i < members->leading);

        if (members->literal_bits >> i & 1 && conditions[place] == CONDITION_MISSED)
            conditions[place] = CONDITION_CONSTANT;
    }
    for (size_t i = 0; i < size; i++)
        missed += conditions[i] == CONDITION_MISSED;
    for (size_t i = 0; missed == size - members->count && i < size; i++)
        if (conditions[i] == CONDITION_MISSED)
            conditions[i] = CONDITION_CONSTANT;
}

void infer_decisions(struct decision_list *decisions, const region_list *regions)
{
    if (decisions->all.count == 0)
        return;
    struct members *members = xcalloc(decisions->all.count, sizeof *members);
    struct macro_use *uses = llvm_macro_uses(regions);
    uint64_t steps = 0;

    for (size_t i = 0; i < regions->count && steps < MOST_STEPS; i++) {
        const struct llvm_region *chain[DEEPEST_MACRO], *region = &regions->items[i];
        size_t depth = 0;

        if (region->kind != REGION_CONDITION)
            continue;
        while (region && depth < DEEPEST_MACRO) {
            chain[depth++] = region;
            region = uses && region->file > 0 && region->file <= regions->count
                         ? uses[region->file].direct
                         : NULL;
        }
        claim(decisions, members, chain, depth);
        steps += depth * decisions->all.count;
    }
    for (size_t i = 0; i < decisions->all.count; i++) {
        struct llvm_decision *decision = &decisions->all.items[i];

        if (steps < MOST_STEPS && decision->size > 0)
            mark_constants(&decisions->conditions.items[decision->first], decision->size,
                           &members[i]);
        if (decision->file == UNKNOWN_FILE)
            decision->file = 0;
    }
    free(uses);
    free(members);
}
