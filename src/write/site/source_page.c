#include "source_page.h"

#include <inttypes.h>

#include "covfold/base/stream.h"
#include "covfold/model/checksum.h"
#include "gap_map.h"
#include "test_pages.h"

enum { LARGEST_NARROW_NUMBER = 99999 };

void source_scratch_free(struct source_scratch *scratch)
{
    buffer_free(&scratch->raw);
    buffer_free(&scratch->escaped);
    free(scratch->outline.gaps.items);
    change_marks_free(&scratch->change_marks);
}

static struct place place_of(const struct page *page, uint64_t line)
{
    return (struct place){ page->entry->file->path.text, line };
}

/* Leaves `text` empty if the source cannot be shown. */
static bool read_source(struct page *page, struct buffer *text)
{
    const struct site *site = page->site;
    const char *failure = sources_read(site->subject->sources, page->entry->file->source, text);

    if (!failure)
        failure = text_encoding_fault(buffer_span(text));
    if (!failure)
        return true;
    text->size = 0;
    diag_warn(site->rt->diag, FAULT_SOURCE, place_of(page, 0),
              "cannot read the source (%s), so its page shows only counts", failure);
    struct buffer *banner = set_html(page, V_banner);

    buffer_add(banner, SPAN("The source could not be read ("));
    html_add_text(banner, span_of(failure));
    buffer_add(banner, SPAN("). Only the lines that have counts are listed."));
    return false;
}

/* Producers differ on whether the CR of a CR LF is part of the line. */
static bool matches_checksum(struct span line, const char *source_end, const struct name *claim)
{
    struct checksum wanted;

    if (!checksum_parse(name_span(claim), &wanted) ||
        strcmp(checksum_of(line).text, wanted.text) == 0)
        return true;
    if (span_end(line) == source_end || *span_end(line) != '\r')
        return false;
    line.size++;
    return strcmp(checksum_of(line).text, wanted.text) == 0;
}

/* Returns the first line that is not what was measured, or 0. */
static uint32_t first_changed_line(const struct file *file, struct span source)
{
    struct span rest = source;
    struct span line = { source.data, 0 };
    uint32_t number = 0;

    for (size_t i = 0; i < file->checksums.count; i++) {
        const struct stamp *stamp = &file->checksums.items[i];

        for (; number < stamp->line; number++)
            if (!span_take_line(&rest, &line))
                return 0;
        if (number > 0 && !matches_checksum(line, span_end(source), stamp->value))
            return number;
    }
    return 0;
}

static void check_source(struct page *page, const struct source_scratch *scratch)
{
    struct diag *diag = page->site->rt->diag;
    size_t lines = scratch->outline.source_lines;
    uint32_t last = scratch->outline.last_line;
    uint32_t changed = first_changed_line(page->entry->file, buffer_span(&scratch->raw));

    if (last > lines) {
        diag_warn(diag, FAULT_RANGE, place_of(page, 0),
                  "there is coverage for line %" PRIu32 ", but the source ends at line %zu", last,
                  lines);
        buffer_format(
            set_html(page, V_banner),
            "The source ends at line %zu, but there are counts up to line %" PRIu32
            ". If it has changed since it was measured, counts may be on the wrong lines.",
            lines, last);
    } else if (changed > 0) {
        diag_warn(diag, FAULT_SOURCE, place_of(page, changed),
                  "the source has changed since it was measured: this line's checksum differs");
        buffer_format(set_html(page, V_banner),
                      "The source has changed since it was measured, first at line %" PRIu32
                      ". Counts may be on the wrong lines.",
                      changed);
    }
}

static void set_navigation(struct page *page, const struct outline *outline)
{
    const struct entry *entry = page->entry;
    const struct tree *tree = &page->site->tree;

    if (entry->number > 0)
        set_source_link(page, V_previous_href, tree->files.items[entry->number - 1]);
    if (entry->number + 1 < tree->files.count)
        set_source_link(page, V_next_href, tree->files.items[entry->number + 1]);
    if (entry->file->all->functions.count > 0)
        set_link(page, V_functions_href, entry, FUNCTIONS_PAGE);
    set_nonzero(page, V_gap_count, outline->gaps.count);
    if (outline->gaps.count > 0)
        set_number(page, V_first_gap, outline->gaps.items[0].line);
    gap_map_add_marks(set_html(page, V_gap_marks), outline);
}

struct code {
    const struct listing *listing;
    struct listing_cursor *cursor;
};

static void add_code_block(struct page *page, const void *items, size_t index)
{
    const struct code *code = items;

    if (index == 0)
        listing_start(code->cursor, code->listing);
    listing_add_block(&page->html, code->cursor);
}

void source_page_write(struct page *page, struct source_scratch *scratch,
                       const struct syntax *syntax, const struct function_groups *functions,
                       const struct test_sets *tests)
{
    const struct file *file = page->entry->file;
    struct outline *outline = &scratch->outline;
    bool has_source = read_source(page, &scratch->raw);
    struct listing listing = {
        .annotator = { file->all, .functions = functions },
        .outline = outline,
        .changes = changes_of_entry(page->site, page->entry),
        .lexer = lexer_for(syntax, name_span(&file->path)),
        .source = buffer_span(&scratch->raw),
        .escaped = &scratch->escaped,
    };
    struct listing_cursor cursor;
    struct code code = { &listing, &cursor };

    outline_build(outline, listing.annotator, html_count_source_lines(listing.source));
    if (has_source)
        check_source(page, scratch);
    set_flag(page, V_wide_numbers,
             MAX(outline->source_lines, outline->last_line) > LARGEST_NARROW_NUMBER);
    set_navigation(page, outline);
    if (tests) {
        set_file_tests(page, tests);
        listing.columns[listing.column_count++] = tests_column(tests);
    }
    if (listing.changes) {
        change_marks_build(&scratch->change_marks, page);
        listing.columns[listing.column_count++] = changes_column(&scratch->change_marks);
    }
    set_list(page, V_code, &code, listing_blocks(&listing), add_code_block);
    page_save(page, TEMPLATE_SOURCE, SOURCE_PAGE);
}
