/* pieces.h - a long table goes on over several pages: NAME, NAME-2 and so on. */
#pragma once

#include "page.h"

enum {
    ROWS_PER_PAGE = 2000,
    MAX_PAGE_NAME = 160, /* of what follows a node's stem, with its NUL */
};

struct page_name {
    char text[MAX_PAGE_NAME];
};

/* An empty list has one piece too. */
static inline size_t pieces_for(size_t rows)
{
    return rows == 0 ? 1 : howmany(rows, ROWS_PER_PAGE);
}

/* Pieces are numbered from 0. */
struct page_name piece_name(const char *name, size_t piece);

/* PREFIX-NAME, with a hash for a name that is not one plain word. */
struct page_name page_name_for(const char *prefix, struct span name);

/* These save the list `V_rows`: all of it, and one piece. */
void page_save_in_pieces(struct page *page, enum template_id template, const char *name);
void page_save_piece(struct page *page, enum template_id template, const char *name, size_t piece);
