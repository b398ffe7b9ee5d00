/* page.h - a page in the making: begin it, set its values, save it.
 * Each worker reuses one, so that writing a page seldom allocates. */
#pragma once

#include "../context.h"
#include "covfold/base/gzip.h"
#include "html.h"

/* What follows a file's stem in the names of its pages. */
#define SOURCE_PAGE ".gcov"
#define FUNCTIONS_PAGE ".func"
#define CALLS_PAGE ".func-c"

struct shown_totals {
    const struct totals *totals;
    unsigned doubted;
};

struct page {
    const struct site *site;
    const struct tree_node *node;     /* what it is about */
    struct span base;                 /* the address of its directory */
    struct value values[VALUE_COUNT]; /* changed only through set_html() and set_list() */
    struct scopes scopes;
    struct shown_totals totals[VALUE_COUNT]; /* the items of set_totals() */
    struct strings notices;
    /* While it is being saved: */
    struct buffer path;
    struct buffer html, packed; /* what has not yet gone to the file */
    int descriptor;
    struct gzip_sum sum;
};

/* Forgets all values and sets those that every page has. `view` names a page about the whole
 * site, such as "Files"; it is NULL for a node's own pages. */
struct page *page_begin(const struct site *site, unsigned worker, const struct tree_node *node,
                        const char *view);
/* Renders the page to the node's stem + `name` + the extension. Reports a failure. */
void page_save(struct page *page, enum template_id template, const char *name);
void page_free(struct page *page);

/* Whether the page's template, which may be a user's, has a place for the value. */
static inline bool page_shows(const struct page *page, enum template_id template, enum value_id id)
{
    return page->site->shows[template][id];
}

/* Empties a value, and returns its buffer for the caller to fill with HTML. */
static inline struct buffer *set_html(struct page *page, enum value_id id)
{
    struct buffer *text = &scope_claim(&page->scopes, &page->values[id])->text;

    text->size = 0;
    return text;
}

static inline void set_text(struct page *page, enum value_id id, struct span text)
{
    html_add_text(set_html(page, id), text);
}

static inline void set_number(struct page *page, enum value_id id, uint64_t number)
{
    buffer_add_number(set_html(page, id), number);
}

/* Leaves the value empty for 0, so that a template can test it. */
static inline void set_nonzero(struct page *page, enum value_id id, uint64_t number)
{
    struct buffer *text = set_html(page, id);

    if (number > 0)
        buffer_add_number(text, number);
}

static inline void set_flag(struct page *page, enum value_id id, bool flag)
{
    set_nonzero(page, id, flag);
}

/* `items` must last until the page is saved. */
static inline void set_list(struct page *page, enum value_id id, const void *items, size_t count,
                            fill_fn *fill)
{
    scope_claim(&page->scopes, &page->values[id])->list = (struct list){ items, count, fill };
}

/* Each item has a `text`. Accepts NULL. */
void set_strings(struct page *page, enum value_id id, const struct strings *strings);

/* Sets the address of the page that page_save() calls `name`, and returns its buffer. */
struct buffer *set_link(struct page *page, enum value_id id, const struct tree_node *target,
                        const char *name);
/* Sets the address of a file's source page, unless the site has none; and of a line on it. */
void set_source_link(struct page *page, enum value_id id, const struct tree_node *file);
void set_line_link(struct page *page, enum value_id id, const struct tree_node *file,
                   uint32_t line);
/* Appends "12-15", linked to the first of those lines, and a space. It uses `href` on the way. */
void add_range_link(struct page *page, struct buffer *out, const struct tree_node *file,
                    struct line_range range);

/* Sets `directory` and `name` to the two halves of a path. */
void set_path(struct page *page, struct span path);
const char *metric_label(enum metric metric);
/* Sets `kind`, `label` and `is_lines`. */
void set_metric(struct page *page, enum metric metric);
/* Sets those, and `percent`, `level`, `hit`, `shown_hit`, `found`, `missed` and `is_long`. Its
 * `tone` is the level. */
void set_ratio(struct page *page, enum metric metric, struct ratio ratio);
bool ratio_is_high(const struct page *page, enum metric metric, struct ratio ratio);
/* After set_ratio(): sets `in_doubt`, and takes the colour out of the tone, if `is_doubted`. */
void set_in_doubt(struct page *page, bool is_doubted);
/* Sets a list with an item, as those two make it, for each metric that is shown. */
void set_totals(struct page *page, enum value_id id, const struct totals *totals, unsigned doubted);
