#include "listing.h"

#include "blocks.h"
#include "html.h"

enum {
    ROWS_PER_BLOCK = 256, /* a browser lays out only the blocks in view; so says source.css */
    LARGEST_EXACT_COUNT = 99999,
    LONGEST_FUNCTION_NAME = 96,
    FEWEST_ROWS_TO_MAP = 40,
    MAP_HEIGHT = 1000,
    MAX_MARKS = 200,
    MARKUP_ROOM = 256, /* enough for any one stretch of tags and numbers below */
};

struct writer {
    struct buffer *out;
    const struct listing *listing;
    struct lexer lexer;
    size_t rows, next_annotation, next_gap;
};

/* Such as "340k" and "1.2M". Rounds down, so a count is never overstated. */
static char *put_short_count(char *at, uint64_t count)
{
    const char *unit = "kMGTPE";
    uint64_t tenths = count / 100;

    for (; tenths >= 10000; unit++)
        tenths /= 1000;
    at = put_small_number(at, tenths / 10);
    if (tenths < 100) {
        *at++ = '.';
        *at++ = (char)('0' + tenths % 10);
    }
    *at++ = *unit;
    return at;
}

/* If the annotation starts a gap, returns the start of the one to go to next. */
static const struct annotation *take_gap(struct writer *w, const struct annotation *a)
{
    const struct annotations *all = w->listing->annotations;

    if (w->next_gap == all->gaps.count ||
        a != &all->lines.items[all->gaps.items[w->next_gap].first])
        return NULL;
    w->next_gap++;
    return &all->lines.items[all->gaps.items[w->next_gap % all->gaps.count].first];
}

static char *put_count(char *at, const struct annotation *a, const struct annotation *next_gap)
{
    uint64_t count = a->line ? a->line->count : 0;

    at = put_span(at, SPAN("<var"));
    if (a->heat > 0) {
        at = put_span(at, SPAN(" class="));
        *at++ = (char)('a' + a->heat - 1);
    }
    if (count > LARGEST_EXACT_COUNT)
        at = put_number(put_span(at, SPAN(" title=")), count);
    *at++ = '>';
    if (next_gap) {
        at = put_small_number(put_span(at, SPAN("<a href=#L")), next_gap->number);
        *at++ = '>';
    }
    if (count > LARGEST_EXACT_COUNT)
        at = put_short_count(at, count);
    else if (a->line)
        at = put_number(at, count);
    else
        *at++ = '-';
    if (next_gap)
        at = put_span(at, SPAN("</a>"));
    return put_span(at, SPAN("</var>"));
}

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

static void add_branch(struct buffer *out, const struct branch *branch, bool name_block)
{
    char *at = buffer_room(out, MARKUP_ROOM);

    at = put_outcome_tag(at, branch->count == 0 && !(branch->flags & BRANCH_UNREACHABLE));
    if (name_block) {
        if (branch->block < 0)
            *at++ = '-';
        at = put_number(at, branch->block < 0 ? -(uint64_t)branch->block : (uint64_t)branch->block);
        *at++ = '.';
    }
    if (branch->label) {
        keep_until(out, at);
        html_add_text(out, name_span(branch->label));
        at = buffer_room(out, MARKUP_ROOM);
    } else {
        at = put_small_number(at, branch->id);
    }
    at = put_span(at, SPAN(": "));
    if (branch->count > 0)
        at = put_number(at, branch->count);
    else if (branch->flags & BRANCH_EVALUATED)
        at = put_span(at, SPAN("not taken"));
    else
        at = put_span(at, SPAN("never reached"));
    if (branch->flags & BRANCH_EXCEPTION)
        at = put_span(at, SPAN(" (exception)"));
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

static void add_branches(struct buffer *out, const struct annotation *a)
{
    int64_t first_block = a->branches[0].block;
    bool has_blocks = first_block != a->branches[a->of_branches.records - 1].block;

    if (first_block == ANONYMOUS_BLOCK && !has_blocks) {
        add_anonymous_branches(out, a->of_branches);
        return;
    }
    for (size_t i = 0; i < a->of_branches.records; i++)
        add_branch(out, &a->branches[i], has_blocks);
}

static void add_condition(struct buffer *out, const struct condition *condition)
{
    bool is_missed = condition->count == 0 && !condition->unreachable;

    keep_until(out, put_outcome_tag(buffer_room(out, MARKUP_ROOM), is_missed));
    buffer_add(out, SPAN("condition "));
    html_add_text(out, name_span(condition->text));
    buffer_add(out, condition->sense ? SPAN(" true: ") : SPAN(" false: "));
    if (condition->count > 0)
        buffer_add_number(out, condition->count);
    else
        buffer_add(out, SPAN("not shown to decide"));
    if (condition->unreachable)
        buffer_add(out, SPAN(" (excluded)"));
}

static void add_outcomes(struct buffer *out, const struct annotation *a)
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
        add_branches(out, a);
    for (size_t i = 0; a->conditions && i < a->of_conditions.records; i++)
        add_condition(out, &a->conditions[i]);
    buffer_add(out, SPAN("</details>"));
}

static void add_change(struct buffer *out, enum change change, bool has_baseline)
{
    bool included = change == CHANGE_INCLUDED_HIT || change == CHANGE_INCLUDED_MISSED;

    if (change_is_still(change) || (included && !has_baseline))
        return;
    buffer_add(out, SPAN("<mark class="));
    buffer_add_string(out, change_code(change));
    buffer_add_char(out, '>');
    buffer_add_string(out, change_words(change));
    buffer_add(out, SPAN("</mark>"));
}

static void add_tests(struct buffer *out, const struct listing *listing, const struct line *line)
{
    size_t index = (size_t)(line - listing->section->lines.items);
    const struct test_set *set = &listing->tests->sets.items[listing->tests->of_line.items[index]];

    if (set->size == 0)
        return;
    buffer_add(out, SPAN("<button popovertarget=T"));
    buffer_add_number(out, set->number);
    buffer_add_char(out, '>');
    buffer_add_number(out, set->size);
    buffer_add(out, set->size == 1 ? SPAN(" test</button>") : SPAN(" tests</button>"));
}

/* Cuts a name at the parenthesis that pairs with its last one. */
static struct span without_parameters(struct span name)
{
    size_t depth = 0;

    for (size_t size = name.size; size > 1; size--) {
        char c = name.data[size - 1];

        if (depth == 0 && (c == '}' || c == ':'))
            break;
        depth += c == ')';
        if (c == '(' && depth > 0 && --depth == 0)
            return (struct span){ name.data, size - 1 };
    }
    return name;
}

static void add_function_attributes(struct buffer *out, const struct function_group *function)
{
    buffer_add(out, SPAN(" data-end="));
    buffer_add_number(out, function->end_line);
    buffer_add(out, SPAN(" data-fn=\""));
    html_add_excerpt(out, without_parameters(function->label), LONGEST_FUNCTION_NAME);
    buffer_add_char(out, '"');
}

/* Opens the row, and appends its number and count. */
static void add_gutter(struct writer *w, uint64_t number, const struct annotation *a, bool is_blank)
{
    char *at = buffer_room(w->out, MARKUP_ROOM);

    at = put_small_number(put_span(at, SPAN("<li id=L")), number);
    if (a && a->state != LINE_FINE) {
        at = put_span(at, SPAN(" class="));
        *at++ = a->state == LINE_MISSED ? 'm' : 'p';
    }
    if (a && a->function) {
        keep_until(w->out, at);
        add_function_attributes(w->out, a->function);
        at = buffer_room(w->out, MARKUP_ROOM);
    }
    at = put_span(at, SPAN("><a"));
    if (a || !is_blank)
        at = put_small_number(put_span(at, SPAN(" href=#L")), number);
    *at++ = '>';
    at = put_span(put_small_number(at, number), SPAN("</a>"));
    if (a && (a->line || a->state != LINE_FINE))
        at = put_count(at, a, take_gap(w, a));
    keep_until(w->out, at);
}

static const struct annotation *peek_annotation(const struct writer *w)
{
    const struct annotations *all = w->listing->annotations;

    return w->next_annotation < all->lines.count ? &all->lines.items[w->next_annotation] : NULL;
}

static void add_row(struct writer *w, uint64_t number, struct span text)
{
    struct buffer *out = w->out;
    const struct annotation *a = peek_annotation(w);

    if (a && a->number == number)
        w->next_annotation++;
    else
        a = NULL;
    if (w->rows > 0 && w->rows % ROWS_PER_BLOCK == 0)
        buffer_add(out, SPAN("</ol><ol>"));
    w->rows++;
    add_gutter(w, number, a, text.size == 0);
    if (a && a->line && w->listing->tests)
        add_tests(out, w->listing, a->line);
    if (a && a->change)
        add_change(out, a->change->change, w->listing->has_baseline);
    if (text.size > 0)
        lexer_add_line(&w->lexer, out, text);
    buffer_add_char(out, '\n');
    if (a && (a->branches || a->conditions))
        add_outcomes(out, a);
}

size_t listing_add_rows(struct buffer *out, const struct listing *listing)
{
    struct writer w = { out, listing, .lexer = listing->lexer };
    const struct annotation *a = peek_annotation(&w);
    struct span rest = listing->source;
    size_t lines = 0;

    buffer_add(out, SPAN("<ol>"));
    if (a && a->number == 0)
        add_row(&w, 0, SPAN(""));
    for (struct span text; span_take_field(&rest, '\n', &text);)
        add_row(&w, ++lines, text);
    while ((a = peek_annotation(&w)))
        add_row(&w, a->number, SPAN(""));
    buffer_add(out, SPAN("</ol>"));
    return lines;
}

struct mark {
    const struct annotation *target;
    size_t top, bottom;
};

static void add_mark(struct buffer *out, struct mark mark)
{
    char *at = buffer_room(out, MARKUP_ROOM);

    at = put_small_number(put_span(at, SPAN("<a href=#L")), mark.target->number);
    if (mark.target->state == LINE_MISSED)
        at = put_span(at, SPAN(" class=m"));
    at = put_small_number(put_span(at, SPAN(" tabindex=-1><path d=\"M0 ")), mark.top);
    *at++ = 'v';
    at = put_small_number(at, MAX(mark.bottom - mark.top, 3));
    keep_until(out, put_span(at, SPAN("\"/></a>")));
}

/* The row of an annotation, from 1. Past the source's end, only annotated lines have rows. */
static size_t row_of(const struct annotations *annotations, size_t index, size_t in_source,
                     size_t source_lines)
{
    if (index < in_source)
        return MAX(annotations->lines.items[index].number, 1);
    return source_lines + 1 + index - in_source;
}

void listing_add_gap_marks(struct buffer *out, const struct annotations *annotations,
                           size_t source_lines)
{
    enum { MARK_HEIGHT = MAP_HEIGHT / MAX_MARKS };
    size_t in_source = annotations->lines.count;
    struct mark mark = { 0 };

    while (in_source > 0 && annotations->lines.items[in_source - 1].number > source_lines)
        in_source--;
    size_t rows = source_lines + annotations->lines.count - in_source;

    for (size_t i = 0; rows >= FEWEST_ROWS_TO_MAP && i < annotations->gaps.count; i++) {
        struct gap gap = annotations->gaps.items[i];
        struct mark next = {
            &annotations->lines.items[gap.first],
            (row_of(annotations, gap.first, in_source, source_lines) - 1) * MAP_HEIGHT / rows,
            row_of(annotations, gap.last, in_source, source_lines) * MAP_HEIGHT / rows,
        };

        if (mark.target && mark.top / MARK_HEIGHT == next.top / MARK_HEIGHT) {
            mark.bottom = next.bottom;
            if (next.target->state > mark.target->state)
                mark.target = next.target;
            continue;
        }
        if (mark.target)
            add_mark(out, mark);
        mark = next;
    }
    if (mark.target)
        add_mark(out, mark);
}
