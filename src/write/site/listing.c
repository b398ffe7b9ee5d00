#include "listing.h"

#include "html.h"

enum {
    ROWS_PER_BLOCK = 256, /* a browser lays out only the blocks in view; site.css knows this too */
    LARGEST_EXACT_COUNT = 99999,
    LONGEST_FUNCTION_NAME = 96,
    FEWEST_ROWS_TO_MAP = 40,
    MAP_HEIGHT = 1000,
    MAX_MARKS = 200,
};

struct writer {
    struct buffer *out;
    const struct listing *listing;
    struct lexer lexer;
    size_t rows, next_annotation, next_gap;
};

/* Such as "340k" and "1.2M". Rounds down, so a count is never overstated. */
static void add_short_count(struct buffer *out, uint64_t count)
{
    const char *unit = "kMGTPE";
    uint64_t tenths = count / 100;

    for (; tenths >= 10000; unit++)
        tenths /= 1000;
    buffer_add_number(out, tenths / 10);
    if (tenths < 100) {
        buffer_add_char(out, '.');
        buffer_add_number(out, tenths % 10);
    }
    buffer_add_char(out, *unit);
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

static void add_count(struct writer *w, const struct annotation *a)
{
    struct buffer *out = w->out;
    const struct annotation *next_gap = take_gap(w, a);
    uint64_t count = a->line ? a->line->count : 0;

    buffer_add(out, SPAN("<var"));
    if (a->heat > 0) {
        buffer_add(out, SPAN(" class="));
        buffer_add_char(out, (char)('a' + a->heat - 1));
    }
    if (count > LARGEST_EXACT_COUNT) {
        buffer_add(out, SPAN(" title="));
        buffer_add_number(out, count);
    }
    buffer_add_char(out, '>');
    if (next_gap) {
        buffer_add(out, SPAN("<a href=#L"));
        buffer_add_number(out, next_gap->number);
        buffer_add_char(out, '>');
    }
    if (count > LARGEST_EXACT_COUNT)
        add_short_count(out, count);
    else if (a->line)
        buffer_add_number(out, count);
    else
        buffer_add_char(out, '-');
    if (next_gap)
        buffer_add(out, SPAN("</a>"));
    buffer_add(out, SPAN("</var>"));
}

static void add_ratio(struct buffer *out, struct ratio ratio)
{
    buffer_add_number(out, ratio.hit);
    buffer_add_char(out, '/');
    buffer_add_number(out, ratio.found);
}

/* An outcome is a <p>, which the next one ends. */
static void start_outcome(struct buffer *out, uint64_t count, bool excluded)
{
    buffer_add(out, count == 0 && !excluded ? SPAN("<p class=m>") : SPAN("<p>"));
}

static void add_branch(struct buffer *out, const struct branch *branch, bool name_block)
{
    start_outcome(out, branch->count, branch->flags & BRANCH_UNREACHABLE);
    if (name_block) {
        if (branch->block < 0)
            buffer_add_char(out, '-');
        buffer_add_number(out,
                          branch->block < 0 ? -(uint64_t)branch->block : (uint64_t)branch->block);
        buffer_add_char(out, '.');
    }
    if (branch->label)
        html_add_text(out, name_span(branch->label));
    else
        buffer_add_number(out, branch->id);
    buffer_add(out, SPAN(": "));
    if (branch->count > 0)
        buffer_add_number(out, branch->count);
    else
        buffer_add(out,
                   branch->flags & BRANCH_EVALUATED ? SPAN("not taken") : SPAN("never reached"));
    if (branch->flags & BRANCH_EXCEPTION)
        buffer_add(out, SPAN(" (exception)"));
    if (branch->flags & BRANCH_UNREACHABLE)
        buffer_add(out, SPAN(" (excluded)"));
}

static void add_condition(struct buffer *out, const struct condition *condition)
{
    start_outcome(out, condition->count, condition->unreachable);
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
    buffer_add(out,
               a->conditions ? SPAN("<details class=mcdc><summary>") : SPAN("<details><summary>"));
    if (a->branches)
        add_ratio(out, a->branches_taken);
    if (a->conditions) {
        buffer_add(out, a->branches ? SPAN(" · MC/DC ") : SPAN("MC/DC "));
        add_ratio(out, a->conditions_met);
    }
    buffer_add(out, SPAN("</summary>"));
    for (size_t i = 0; a->branches && i < a->branch_count; i++)
        add_branch(out, &a->branches[i],
                   a->branches[0].block != a->branches[a->branch_count - 1].block);
    for (size_t i = 0; a->conditions && i < a->condition_count; i++)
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

static void add_attributes(struct buffer *out, const struct annotation *a)
{
    if (a->state != LINE_FINE)
        buffer_add(out, a->state == LINE_MISSED ? SPAN(" class=m") : SPAN(" class=p"));
    if (a->function) {
        buffer_add(out, SPAN(" data-end="));
        buffer_add_number(out, a->function->end_line);
        buffer_add(out, SPAN(" data-fn=\""));
        html_add_excerpt(out, without_parameters(a->function->label), LONGEST_FUNCTION_NAME);
        buffer_add_char(out, '"');
    }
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
    char digits[MAX_DIGITS];
    struct span label = span_between(digits, put_number(digits, number));

    if (a && a->number == number)
        w->next_annotation++;
    else
        a = NULL;
    if (w->rows > 0 && w->rows % ROWS_PER_BLOCK == 0)
        buffer_add(out, SPAN("</ol><ol>"));
    w->rows++;
    buffer_add(out, SPAN("<li id=L"));
    buffer_add(out, label);
    if (a)
        add_attributes(out, a);
    buffer_add(out, SPAN("><a"));
    if (a || text.size > 0) {
        buffer_add(out, SPAN(" href=#L"));
        buffer_add(out, label);
    }
    buffer_add_char(out, '>');
    buffer_add(out, label);
    buffer_add(out, SPAN("</a>"));
    if (a && (a->line || a->state != LINE_FINE))
        add_count(w, a);
    if (a && a->line && w->listing->tests)
        add_tests(out, w->listing, a->line);
    if (a && a->change)
        add_change(out, a->change->change, w->listing->has_baseline);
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
    for (struct span text; span_take_line(&rest, &text);)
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
    buffer_add(out, SPAN("<a href=#L"));
    buffer_add_number(out, mark.target->number);
    if (mark.target->state == LINE_MISSED)
        buffer_add(out, SPAN(" class=m"));
    buffer_add(out, SPAN(" tabindex=-1><path d=\"M0 "));
    buffer_add_number(out, mark.top);
    buffer_add_char(out, 'v');
    buffer_add_number(out, MAX(mark.bottom - mark.top, 3));
    buffer_add(out, SPAN("\"/></a>"));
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
