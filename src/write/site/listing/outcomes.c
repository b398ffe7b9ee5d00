#include "outcomes.h"

#include "../markup/blocks.h"
#include "../markup/html.h"
#include "change_marks.h"

static void add_ratio(struct buffer *out, struct outcomes ratio)
{
    char *at = put_small_number(buffer_room(out, MARKUP_ROOM), ratio.hit);

    *at++ = '/';
    keep_until(out, put_small_number(at, ratio.found));
}

/* An outcome is a <p>, which the next one ends. */
static ALWAYS_INLINE char *put_outcome_tag(char *at, bool is_missed)
{
    return is_missed ? put_span(at, SPAN("<p class=m>")) : put_span(at, SPAN("<p>"));
}

static void add_sentence(struct buffer *out, const struct sentence *sentence, bool is_missed)
{
    keep_until(out, put_outcome_tag(buffer_room(out, MARKUP_ROOM), is_missed));
    buffer_add_string(out, sentence->before);
    if (*sentence->quote) {
        buffer_add(out, SPAN("<code>"));
        html_add_text(out, span_of(sentence->quote));
        buffer_add(out, SPAN("</code>"));
    }
    buffer_add_string(out, sentence->after);
    if (sentence->target) {
        char *at = put_small_number(put_span(buffer_room(out, MARKUP_ROOM), SPAN("<a href=#L")),
                                    sentence->target);

        keep_until(out, put_span(put_small_number(put_span(at, SPAN(">line ")), sentence->target),
                                 SPAN("</a>")));
    }
}

void outcomes_add_shortfalls(struct buffer *out, const struct shortfalls *shortfalls)
{
    for (size_t i = 0; i < shortfalls->count; i++)
        if (shortfalls->items[i].worth == TELLS_MUCH)
            add_sentence(out, &shortfalls->items[i], true);
}

static void add_told_branch(struct buffer *out, const struct branch *branch,
                            const struct sentence *sentence)
{
    add_sentence(out, sentence, branch_is_missed(branch));
    if (branch->count > 0) {
        buffer_add(out, sentence->target ? SPAN(", ") : SPAN(" "));
        add_grouped_number(out, branch->count);
        buffer_add(out, SPAN("×"));
    }
    if (branch->flags & BRANCH_UNREACHABLE)
        buffer_add(out, SPAN(" (excluded)"));
}

static void add_branch(struct buffer *out, const struct branch *branch, bool name_block,
                       bool line_ran)
{
    char *at = buffer_room(out, MARKUP_ROOM);

    at = put_outcome_tag(at, branch_is_missed(branch));
    if (branch->flags & BRANCH_EXCEPTION)
        at = put_span(at, SPAN("<b>exception</b> "));
    at = put_span(at, SPAN("branch "));
    if (name_block) {
        int64_t number = branch_plain_block(branch);

        if (number < 0)
            *at++ = '-';
        at = put_number(at, number < 0 ? -(uint64_t)number : (uint64_t)number);
        *at++ = '.';
    }
    if (branch_label(branch)) {
        keep_until(out, at);
        html_add_text(out, name_span(branch_label(branch)));
        at = buffer_room(out, MARKUP_ROOM);
    } else {
        at = put_small_number(at, branch->id);
    }
    /* Some producers write "-" for every branch that was not taken, even where the line ran. */
    if (branch->count > 0)
        at = put_span(put_grouped_number(put_span(at, SPAN(" taken ")), branch->count), SPAN("×"));
    else if (line_ran || branch->flags & BRANCH_EVALUATED)
        at = put_span(at, SPAN(" not taken"));
    else
        at = put_span(at, SPAN(" never reached"));
    if (branch->flags & BRANCH_UNREACHABLE)
        at = put_span(at, SPAN(" (excluded)"));
    keep_until(out, at);
}

/* Such branches have neither names nor counts of their own. */
static void add_anonymous_branches(struct buffer *out, struct outcomes taken)
{
    keep_until(out, put_outcome_tag(buffer_room(out, MARKUP_ROOM), taken.hit < taken.found));
    buffer_add_number(out, taken.hit);
    buffer_add(out, SPAN(" of "));
    buffer_add_number(out, taken.found);
    buffer_add(out, SPAN(" taken"));
    if (taken.hit > 0 && taken.hit < taken.found)
        buffer_add(out, SPAN("; the input does not say which"));
}

static void add_branches(struct buffer *out, struct quoter *quoter, const struct annotation *a,
                         const struct file_changes *changes)
{
    int64_t first_block = a->branches[0].block;
    bool has_blocks = first_block != a->branches[a->of_branches.records - 1].block;
    bool line_ran = a->of_branches.hit > 0 || (a->line && a->line->count > 0);

    if (first_block == ANONYMOUS_BLOCK) {
        add_anonymous_branches(out, a->of_branches);
        return;
    }
    for (size_t i = 0; i < a->of_branches.records; i++) {
        struct sentence sentence;

        if (branch_packed_meaning(&a->branches[i]) && sentence_of_branch(quoter, a, i, &sentence))
            add_told_branch(out, &a->branches[i], &sentence);
        else
            add_branch(out, &a->branches[i], has_blocks, line_ran);
        if (changes)
            add_change_label(
                out, change_of_record(changes, a->number, METRIC_BRANCHES, &a->branches[i]));
    }
}

static void add_condition(struct buffer *out, const struct condition *condition)
{
    bool is_missed = condition->count == 0 && !condition->unreachable;

    keep_until(out, put_outcome_tag(buffer_room(out, MARKUP_ROOM), is_missed));
    buffer_add(out, SPAN("condition "));
    html_add_text(out, name_span(condition->text));
    buffer_add(out, condition->sense ? SPAN(" true") : SPAN(" false"));
    buffer_add(out, condition->count > 0 ? SPAN(" shown to decide") : SPAN(" not shown to decide"));
    if (condition->count > 1) {
        buffer_add_char(out, ' ');
        add_grouped_number(out, condition->count);
        buffer_add(out, SPAN("×"));
    }
    if (condition->unreachable)
        buffer_add(out, SPAN(" (excluded)"));
}

void outcomes_add(struct buffer *out, struct quoter *quoter, const struct annotation *a,
                  const struct file_changes *changes)
{
    if (a->conditions)
        buffer_add(out, SPAN("<details class=mcdc><summary>"));
    else
        buffer_add(out, SPAN("<details><summary>"));
    if (a->branches)
        add_ratio(out, a->of_branches);
    if (a->conditions) {
        buffer_add(out, a->branches ? SPAN(" · MC/DC ") : SPAN("MC/DC "));
        add_ratio(out, a->of_conditions);
    }
    buffer_add(out, SPAN("</summary>"));
    if (a->branches)
        add_branches(out, quoter, a, changes);
    for (size_t i = 0; a->conditions && i < a->of_conditions.records; i++) {
        const struct condition *condition = &a->conditions[i];
        struct sentence sentence;

        if (!condition->meaning) {
            add_condition(out, condition);
        } else if (condition->sense) { /* LLVM's other sense is the same. */
            sentence_of_condition(quoter, condition, &sentence);
            add_sentence(out, &sentence, condition->count == 0);
        } else {
            continue;
        }
        add_change_label(out, change_of_record(changes, a->number, METRIC_CONDITIONS, condition));
    }
    buffer_add(out, SPAN("</details>"));
}
