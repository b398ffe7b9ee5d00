#include "pieces.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

enum { MOST_PIECES_LINKED_WHOLE = 12, LONGEST_NAME_IN_ADDRESS = 100 };

/* One page's part of a long list. */
struct piece {
    struct list rows;
    const char *name;
    size_t number;
    VEC(size_t) linked;
};

struct page_name piece_name(const char *name, size_t piece)
{
    struct page_name result;

    if (piece == 0)
        snprintf(result.text, sizeof result.text, "%s", name);
    else
        snprintf(result.text, sizeof result.text, "%s-%zu", name, piece + 1);
    return result;
}

struct page_name page_name_for(const char *prefix, struct span name)
{
    struct page_name page;
    bool plain = name.size > 0 && name.size <= LONGEST_NAME_IN_ADDRESS;

    for (size_t i = 0; plain && i < name.size; i++)
        plain = is_word_char(name.data[i]) && (i > 0 || !is_digit(name.data[i]));
    if (plain)
        snprintf(page.text, sizeof page.text, "%s-%.*s", prefix, SPAN_ARG(name));
    else
        snprintf(page.text, sizeof page.text, "%s-~%016" PRIx64, prefix,
                 XXH3_64bits(name.data, name.size));
    return page;
}

static void fill_row(struct page *page, const void *items, size_t index)
{
    const struct piece *piece = items;

    piece->rows.fill(page, piece->rows.items, piece->number * ROWS_PER_PAGE + index);
}

static void fill_link(struct page *page, const void *items, size_t index)
{
    const struct piece *piece = items;
    size_t target = piece->linked.items[index];

    set_link(page, V_href, page->node, piece_name(piece->name, target).text);
    set_number(page, V_number, target + 1);
    set_flag(page, V_current, target == piece->number);
    set_flag(page, V_after_skip, index > 0 && piece->linked.items[index - 1] + 1 < target);
}

/* Of many pieces: both ends, the neighbours, and steps of 10 and 100. */
static void choose_links(struct piece *piece, size_t count)
{
    for (size_t target = 0; count > 1 && target < count; target++) {
        size_t distance = MAX(target, piece->number) - MIN(target, piece->number);

        if (count <= MOST_PIECES_LINKED_WHOLE || target == 0 || target == count - 1 ||
            distance <= 2 || distance == 10 || distance == 100)
            VEC_PUSH(piece->linked, target);
    }
}

void page_save_piece(struct page *page, enum template_id template, const char *name, size_t piece)
{
    struct piece part = { page->values[V_rows].list, name, .number = piece };
    size_t rows = MIN(part.rows.count - piece * ROWS_PER_PAGE, ROWS_PER_PAGE);

    choose_links(&part, pieces_for(part.rows.count));
    set_list(page, V_rows, &part, rows, fill_row);
    set_list(page, V_pages, &part, part.linked.count, fill_link);
    page_save(page, template, piece_name(name, piece).text);
    set_list(page, V_pages, NULL, 0, NULL);
    page->values[V_rows].list = part.rows;
    free(part.linked.items);
}

void page_save_in_pieces(struct page *page, enum template_id template, const char *name)
{
    for (size_t piece = 0; piece < pieces_for(page->values[V_rows].list.count); piece++)
        page_save_piece(page, template, name, piece);
}
