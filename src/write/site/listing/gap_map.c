#include "gap_map.h"

#include "../markup/blocks.h"

enum { FEWEST_ROWS = 40, MAP_HEIGHT = 1000, MAX_MARKS = 200, MARK_HEIGHT = MAP_HEIGHT / MAX_MARKS };

struct mark {
    const struct gap *target;
    size_t top, bottom;
};

static void add_mark(struct buffer *out, struct mark mark)
{
    char *at = buffer_room(out, MARKUP_ROOM);

    at = put_small_number(put_span(at, SPAN("<a href=#L")), mark.target->line);
    if (mark.target->state == LINE_MISSED)
        at = put_span(at, SPAN(" class=m"));
    at = put_small_number(put_span(at, SPAN(" tabindex=-1><path d=\"M0 ")), mark.top);
    *at++ = 'v';
    at = put_small_number(at, MAX(mark.bottom - mark.top, 3));
    keep_until(out, put_span(at, SPAN("\"/></a>")));
}

void gap_map_add_marks(struct buffer *out, const struct page_outline *outline)
{
    struct mark mark = { 0 };

    for (size_t i = 0; outline->rows >= FEWEST_ROWS && i < outline->gaps.count; i++) {
        const struct gap *gap = &outline->gaps.items[i];
        struct mark next = { gap, gap->first_row * MAP_HEIGHT / outline->rows,
                             (gap->last_row + 1) * MAP_HEIGHT / outline->rows };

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
