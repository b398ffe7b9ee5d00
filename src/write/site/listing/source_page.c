#include "source_page.h"

#include "../markup/blocks.h"
#include "../markup/notices.h"
#include "../pages/test_pages.h"
#include "authors.h"
#include "covfold/base/stream.h"
#include "covfold/base/text.h"
#include "covfold/project/source_edits.h"
#include "gap_map.h"

enum { LARGEST_NARROW_NUMBER = 99999 };

void source_scratch_free(struct source_scratch *scratch)
{
    buffer_free(&scratch->raw);
    free(scratch->outline.gaps.items);
    change_marks_free(&scratch->change_marks);
}

static struct place place_of(const struct page *page, uint64_t line)
{
    return (struct place){ page->node->file->path.text, line };
}

void source_scratch_read(struct source_scratch *scratch, const struct site *site,
                         const struct file *file)
{
    scratch->failure =
        sources_read_to_publish(site->subject->sources, file->identity, false, &scratch->raw);
    if (!scratch->failure)
        scratch->failure = text_encoding_fault(buffer_span(&scratch->raw));
    if (scratch->failure)
        scratch->raw.size = 0;
}

static void report_unreadable(struct page *page, const char *failure)
{
    struct buffer *banner = set_html(page, V_banner);

    diag_warn(page->site->rt->diag, FAULT_SOURCE, place_of(page, 0),
              "cannot read the source (%s), so its page shows only counts", failure);
    buffer_add(banner, SPAN("The source could not be read ("));
    html_add_text(banner, span_of(failure));
    buffer_add(banner, SPAN("). Only the lines that have counts are listed."));
}

/* Returns whether the counts may be on the wrong lines. */
static bool check_source(struct page *page, const struct source_scratch *scratch)
{
    const struct file *file = page->node->file;

    if (scratch->failure) {
        report_unreadable(page, scratch->failure);
        return false;
    }
    struct source_edit edit =
        source_edit_of(file, buffer_span(&scratch->raw), page->site->subject->coverage->measured);

    if (edit.sign == EDIT_NONE)
        return false;
    char *clause = source_edit_clause(edit);

    source_edit_report(file, edit, page->site->rt->diag, NULL, 0);
    buffer_format(set_html(page, V_banner), "The source %s. Counts may be on the wrong lines.",
                  clause);
    free(clause);
    return true;
}

/* After the check, since checksums are of the bytes. Returns whether any byte became several. */
static bool convert_source(struct page *page, struct buffer *text)
{
    const char *charset = page->site->options->source_charset;
    size_t size = text->size;

    if (charset && text->size > 0 && !text_convert(text, charset))
        diag_warn(page->site->rt->diag, FAULT_SOURCE, place_of(page, 0),
                  "the source is not in %s, and is shown as UTF-8", charset);
    return text->size != size;
}

static void set_navigation(struct page *page, const struct page_outline *outline)
{
    const struct tree_node *node = page->node;
    const struct tree *tree = &page->site->tree;

    if (node->number > 0)
        set_source_link(page, V_previous_href, tree->files.items[node->number - 1]);
    if (node->number + 1 < tree->files.count)
        set_source_link(page, V_next_href, tree->files.items[node->number + 1]);
    if (node->file->all->functions.count > 0)
        set_link(page, V_functions_href, node, FUNCTIONS_PAGE);
    set_nonzero(page, V_gap_count, outline->gaps.count);
    if (outline->gaps.count > 0)
        set_number(page, V_first_gap, outline->gaps.items[0].line);
    gap_map_add_marks(set_html(page, V_gap_marks), outline);
}

/* What the page's branches can be relied on for. */
struct branch_facts {
    bool are_told, mark_exceptions, miss_any;
};

static struct branch_facts facts_of(const struct section *section)
{
    struct branch_facts facts = { 0 };

    for (size_t i = 0; i < section->branches.count; i++) {
        const struct branch *branch = &section->branches.items[i];

        facts.are_told |= branch->about != 0;
        facts.miss_any |= branch->count == 0;
        facts.mark_exceptions |=
            branch->flags & (BRANCH_EXCEPTION | BRANCH_CAPTURED_FALLTHROUGH | BRANCH_FALLTHROUGH) ||
            branch_numbering(branch) == OF_LLVM;
    }
    return facts;
}

static bool is_cpp(const struct file *file)
{
    for (size_t i = 0; file->identity->is_c && i < file->functions.count; i++)
        if (span_starts_with(name_span(file->functions.items[i].name), SPAN("_Z")))
            return true;
    return false;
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
                       const struct syntax *syntax, struct function_groups *functions,
                       const struct test_sets *tests)
{
    const struct file *file = page->node->file;
    struct page_outline *outline = &scratch->outline;
    struct branch_facts branches = facts_of(file->all);
    struct quoter quoter = { page->site->subject->sources, .file = file };
    struct marks marks = { 0 };
    struct listing listing = {
        .annotator = { file->all, .functions = functions },
        .outline = outline,
        .changes = changes_of_node(page->site, page->node),
        .source = buffer_span(&scratch->raw),
        .quoter = &quoter,
        .marks = &marks,
        .tells_much = branches.are_told || file->all->regions.count > 0,
    };
    struct listing_cursor cursor;
    struct code code = { &listing, &cursor };

    page_outline_build(outline, listing.annotator, span_count_lines(listing.source));
    if (check_source(page, scratch)) {
        listing.annotator.is_unsure = true;
        outline->gaps.count = 0;
        set_flag(page, V_unsure, true);
        set_notices(page, 0); /* the banner says it */
    } else if (listing.changes && file_has_changes(listing.changes)) {
        set_notices(page, DOUBTED_RATES | DOUBTED_CHANGES);
    }
    quoter.is_converted = convert_source(page, &scratch->raw);
    listing.source = padded_span(&scratch->raw);
    quoter.source =
        (struct span){ listing.source.data, listing.annotator.is_unsure ? 0 : listing.source.size };
    marks_add_missed(&marks, &quoter);
    set_flag(page, V_only_ran, !file_has_counts(file));
    set_flag(page, V_unmarked_exceptions,
             branches.miss_any && !branches.mark_exceptions && is_cpp(file));
    struct decision_scan decisions;

    listing.highlighter =
        highlighter_start(syntax, name_span(&file->path), listing.source, &decisions);
    set_flag(page, V_wide_numbers,
             MAX(outline->source_lines, outline->last_line) > LARGEST_NARROW_NUMBER);
    set_navigation(page, outline);
    if (tests) {
        set_file_tests(page, tests);
        listing.columns[listing.column_count++] = tests_column(tests);
    }
    if (file->commits.count > 0)
        listing.columns[listing.column_count++] = authors_column(page);
    if (listing.changes) {
        change_marks_build(&scratch->change_marks, page);
        listing.columns[listing.column_count++] = changes_column(&scratch->change_marks);
    }
    set_list(page, V_code, &code, listing_blocks(&listing), add_code_block);
    page_save(page, TEMPLATE_SOURCE, SOURCE_PAGE);
    marks_free(&marks);
    quoter_free(&quoter);
    if (decisions.line < outline->source_lines) /* a template that shows no code */
        decision_scan_all(&decisions);
    if (!listing.annotator.is_unsure)
        function_groups_weigh(functions, &decisions);
    free(decisions.lines.items);
}
