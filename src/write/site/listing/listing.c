#include "listing.h"

#include "../markup/blocks.h"
#include "../markup/html.h"
#include "../names.h"
#include "outcomes.h"

enum {
    ROWS_PER_BLOCK = 256, /* style/source.css knows this too */
    LARGEST_EXACT_COUNT = 99999,
    LONGEST_FUNCTION_NAME = 96,
    HEAT_LEVELS = 5,
};

static const char heat_classes[HEAT_LEVELS + 1] = "oabcd"; /* from cool to hot */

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

/* If the line starts a gap, returns the one to go to next. */
static const struct gap *take_gap(struct listing_cursor *w, uint32_t line)
{
    const struct page_outline *outline = w->rest.outline;

    if (w->gaps_done == outline->gaps.count || line != outline->gaps.items[w->gaps_done].line)
        return NULL;
    return &outline->gaps.items[++w->gaps_done % outline->gaps.count];
}

static char *put_count(char *at, struct listing_cursor *w, const struct annotation *a)
{
    bool has_counts = file_has_counts(w->rest.quoter->file);
    uint64_t count = !a->line ? 0 : has_counts ? a->line->count : a->line->count > 0;
    unsigned heat = w->heat_of_log2[log2_of(count)];
    const struct gap *next_gap = take_gap(w, a->number);

    at = put_span(at, SPAN("<var"));
    if (heat != w->usual_heat && (!a->line || count > 0)) {
        at = put_span(at, SPAN(" class="));
        *at++ = heat_classes[heat];
    }
    if (count > LARGEST_EXACT_COUNT)
        at = put_grouped_number(put_span(at, SPAN(" title=")), count);
    *at++ = '>';
    if (next_gap) {
        at = put_small_number(put_span(at, SPAN("<a href=#L")), next_gap->line);
        *at++ = '>';
    }
    if (count > 0 && !has_counts)
        at = put_span(at, SPAN("ran"));
    else if (count > LARGEST_EXACT_COUNT)
        at = put_short_count(at, count);
    else if (a->line)
        at = put_number(at, count);
    else
        *at++ = '-';
    if (next_gap)
        at = put_span(at, SPAN("</a>"));
    return put_span(at, SPAN("</var>"));
}

/* `data-in` holds until the next one, as most functions have the scope of the one before. */
static void add_function_attributes(struct buffer *out, struct listing_cursor *w,
                                    const struct function_group *function)
{
    struct span name = without_parameters(function->label), scope = scope_of(name);

    if (!span_equal(scope, w->scope)) {
        buffer_add(out, SPAN(" data-in=\""));
        html_add_excerpt(out, scope, LONGEST_FUNCTION_NAME);
        buffer_add_char(out, '"');
    }
    w->scope = scope;
    buffer_add(out, SPAN(" data-end="));
    buffer_add_number(out, function->end_line);
    buffer_add(out, SPAN(" data-fn=\""));
    html_add_excerpt(out, span_after(name, scope.size), LONGEST_FUNCTION_NAME);
    buffer_add_char(out, '"');
}

/* Opens the row, and appends its number and count. */
static void add_gutter(struct buffer *out, struct listing_cursor *w, uint64_t number,
                       const struct annotation *a, bool is_blank)
{
    char *at = buffer_room(out, MARKUP_ROOM);

    at = put_small_number(put_span(at, SPAN("<li id=L")), number);
    if (a && a->state != LINE_FINE) {
        at = put_span(at, SPAN(" class="));
        *at++ = a->state == LINE_MISSED ? 'm' : 'p';
    }
    if (a && a->function) {
        keep_until(out, at);
        add_function_attributes(out, w, a->function);
        at = buffer_room(out, MARKUP_ROOM);
    }
    at = put_span(at, SPAN("><a"));
    if (a || !is_blank)
        at = put_small_number(put_span(at, SPAN(" href=#L")), number);
    *at++ = '>';
    at = put_span(put_small_number(at, number), SPAN("</a>"));
    if (a && (a->line || a->state != LINE_FINE))
        at = put_count(at, w, a);
    keep_until(out, at);
}

static void add_row(struct buffer *out, struct listing_cursor *w, uint64_t number, struct span text)
{
    const struct annotation *a = w->has_next && w->next.number == number ? &w->next : NULL;
    struct shortfalls shortfalls;

    shortfalls.count = 0;
    if (w->rest.tells_much && a && a->state == LINE_PARTIAL)
        shortfalls_of_line(w->rest.quoter, a, &shortfalls);
    for (size_t i = 0; i < shortfalls.count; i++)
        marks_add_subject(w->rest.marks, w->rest.quoter, &shortfalls.items[i]);
    add_gutter(out, w, number, a, text.size == 0);
    w->rest.highlighter.decisions->line = (uint32_t)number;
    if (w->rest.marks->of_byte && text.size > 0)
        marks_add_line(w->rest.marks, w->rest.quoter, &w->rest.highlighter, out, text);
    else
        highlighter_add_line(&w->rest.highlighter, out, text);
    for (size_t i = 0; i < w->rest.column_count; i++)
        w->rest.columns[i].add_cell(out, w->rest.columns[i].data, (uint32_t)number, a);
    buffer_add_char(out, '\n');
    if (shortfalls.count > 0)
        outcomes_add_shortfalls(out, &shortfalls);
    if (a && (a->branches || a->conditions))
        outcomes_add(out, w->rest.quoter, a, w->rest.changes);
    if (a)
        w->has_next = next_annotation(&w->rest.annotator, &w->next);
}

size_t listing_blocks(const struct listing *listing)
{
    return MAX(howmany(listing->outline->rows, ROWS_PER_BLOCK), 1);
}

static void choose_heats(struct listing_cursor *cursor, const struct page_outline *outline)
{
    /* The floor keeps a count of 2 from being the hottest colour. */
    unsigned hottest = HEAT_LEVELS - 1;
    size_t lines[HEAT_LEVELS] = { 0 };

    for (unsigned log2 = hottest; log2 < COUNT_OF(outline->lines_of_log2); log2++)
        hottest = outline->lines_of_log2[log2] > 0 ? log2 : hottest;
    for (unsigned log2 = 0; log2 <= hottest; log2++) {
        unsigned heat = log2 * HEAT_LEVELS / (hottest + 1);

        cursor->heat_of_log2[log2] = (unsigned char)heat;
        lines[heat] += outline->lines_of_log2[log2];
        if (lines[heat] > lines[cursor->usual_heat])
            cursor->usual_heat = heat;
    }
}

void listing_start(struct listing_cursor *cursor, const struct listing *listing)
{
    *cursor = (struct listing_cursor){ .rest = *listing, .scope = SPAN("") };
    listing->highlighter.decisions->lines.count = 0;
    choose_heats(cursor, listing->outline);
    cursor->has_next = next_annotation(&cursor->rest.annotator, &cursor->next);
}

void listing_add_block(struct buffer *out, struct listing_cursor *cursor)
{
    size_t end = MIN(cursor->rows_done + ROWS_PER_BLOCK, cursor->rest.outline->rows);

    buffer_format(out, "<ol class=%c>", heat_classes[cursor->usual_heat]);
    for (; cursor->rows_done < end; cursor->rows_done++) {
        bool is_line_0 = cursor->has_next && cursor->next.number == 0;
        struct span text = SPAN("");
        bool in_source = !is_line_0 && span_take_line(&cursor->rest.source, &text);

        add_row(out, cursor, in_source ? ++cursor->lines_done : cursor->next.number, text);
    }
    buffer_add(out, SPAN("</ol>"));
}
