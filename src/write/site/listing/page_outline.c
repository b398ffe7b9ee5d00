#include "page_outline.h"

void page_outline_build(struct page_outline *outline, struct annotator annotator,
                        size_t source_lines)
{
    enum line_state previous = LINE_FINE;
    size_t rows_before_source = 0;

    outline->gaps.count = outline->last_line = 0;
    memset(outline->lines_of_log2, 0, sizeof outline->lines_of_log2);
    outline->rows = outline->source_lines = source_lines;
    for (struct annotation a; next_annotation(&annotator, &a);) {
        rows_before_source += a.number == 0;
        outline->rows += a.number == 0 || a.number > source_lines;
        size_t row = (a.number > source_lines ? outline->rows : rows_before_source + a.number) - 1;

        if (a.state != LINE_FINE && a.state != previous)
            VEC_PUSH(outline->gaps, (struct gap){ a.number, a.state, row, row });
        else if (a.state != LINE_FINE)
            outline->gaps.items[outline->gaps.count - 1].last_row = row;
        if (a.line || a.state != LINE_FINE)
            previous = a.state;
        if (a.line)
            outline->lines_of_log2[log2_of(a.line->count)] += a.line->count > 0;
        outline->last_line = a.number;
    }
}
