#include "authors.h"

#include "covfold/base/text.h"

enum { LONGEST_NAME_IN_CELL = 20, SHORT_COMMIT = 7 };

struct dated_range {
    const struct commit *commit;
    struct line_range lines;
};

int compare_newest_first(const struct commit *a, const struct commit *b)
{
    if (!a || !b)
        return COMPARE(!a, !b);
    return a->time != b->time ? COMPARE(b->time, a->time) : strcmp(a->id, b->id);
}

void add_commit_day(struct buffer *out, const struct commit *commit)
{
    if (commit && *commit->id)
        buffer_format(out, "%.*s", DATE_SIZE, time_text(commit->time + commit->zone).text);
}

static void add_commit(struct buffer *out, const struct commit *commit)
{
    buffer_add(out, SPAN("<small class=who title=\""));
    html_add_text(out, span_of(commit->full_name));
    buffer_add(out, SPAN("\">"));
    html_add_excerpt(out, span_of(commit->author), LONGEST_NAME_IN_CELL);
    if (*commit->id) {
        struct span id = span_of(commit->id + (commit->id[0] == '^'));

        buffer_add(out, SPAN(" · "));
        add_commit_day(out, commit);
        buffer_add(out, SPAN(" · "));
        html_add_text(out, (struct span){ id.data, id.size >= 40 ? SHORT_COMMIT : id.size });
    }
    buffer_add(out, SPAN("</small>"));
}

static int compare_ranges(const void *left, const void *right)
{
    const struct dated_range *a = left, *b = right;
    int order = compare_newest_first(a->commit, b->commit);

    return order ? order : COMPARE(a->lines.first, b->lines.first);
}

void add_ranges_by_commit(struct page *page, struct buffer *out, const struct tree_node *file,
                          const struct line_range *ranges, size_t count)
{
    struct dated_range *dated = xcalloc(count + 1, sizeof *dated);

    for (size_t i = 0; i < count; i++)
        dated[i] = (struct dated_range){ commit_of_line(file->file, ranges[i].first), ranges[i] };
    sort_items(dated, count, sizeof *dated, compare_ranges);
    for (size_t i = 0; i < count;) {
        const struct commit *commit = dated[i].commit;

        buffer_add(out, SPAN("<span>"));
        for (; i < count && compare_newest_first(commit, dated[i].commit) == 0; i++)
            add_range_link(page, out, file, dated[i].lines);
        if (commit)
            add_commit(out, commit);
        buffer_add(out, SPAN("</span> "));
    }
    free(dated);
}

static void add_author_cell(struct buffer *out, const void *data, uint32_t line,
                            const struct annotation *a)
{
    const struct page *page = data;
    const struct commit *commit = commit_of_line(page->node->file, line);
    enum authored_lines shown = page->site->options->authored_lines;

    if (commit && (a ? a->state != LINE_FINE || shown != AUTHORED_GAPS : shown == AUTHORED_ALL))
        add_commit(out, commit);
}

struct line_column authors_column(const struct page *page)
{
    return (struct line_column){ add_author_cell, page };
}
