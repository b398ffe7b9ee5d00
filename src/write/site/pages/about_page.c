#include "about_page.h"

#include "../markup/page.h"
#include "covfold/base/path.h"

struct warning {
    enum fault fault;
    uint64_t count;
    char *text;
};

struct warnings {
    VEC(struct warning) all;
};

static void keep_warning(void *context, const struct diag_message *message)
{
    struct warnings *warnings = context;

    if (message->usual != SEVERITY_NOTE)
        VEC_PUSH(warnings->all,
                 (struct warning){ message->fault, message->count, xstrdup(message->text) });
}

static void fill_warning(struct page *page, const void *items, size_t index)
{
    const struct warning *warning = (const struct warning *)items + index;

    set_text(page, V_kind, span_of(fault_name(warning->fault)));
    set_text(page, V_text, span_of(warning->text));
    set_number(page, V_count, warning->count);
}

static void fill_doubt(struct page *page, const void *items, size_t index)
{
    const struct doubt *doubt = ((const struct doubt *const *)items)[index];

    set_text(page, V_kind, span_of(fault_name(doubt->fault)));
    set_text(page, V_text, span_of(doubt->text));
}

void about_page_write(const struct site *site)
{
    struct page *page = page_begin(site, 0, site->tree.top, "About");
    struct warnings warnings = { 0 };
    struct strings inputs = { 0 };

    /* The page is the same whatever order they were named in. */
    strings_add_all(&inputs, site->subject->inputs);
    strings_sort(&inputs);
    diag_each(site->rt->diag, keep_warning, &warnings);
    set_list(page, V_warnings, warnings.all.items, warnings.all.count, fill_warning);
    set_list(page, V_doubts, page->node->doubts.items, page->node->doubts.count, fill_doubt);
    set_strings(page, V_inputs, &inputs);
    set_strings(page, V_settings, site->subject->settings);
    if (site->subject->project_file)
        set_text(page, V_project_file, path_base_name(span_of(site->subject->project_file)));
    set_strings(page, V_context, site->subject->context);
    set_strings(page, V_prefixes, &site->tree.prefixes);
    set_flag(page, V_legend, false); /* the page has its own */
    page_save(page, TEMPLATE_ABOUT, "about");
    for (size_t i = 0; i < warnings.all.count; i++)
        free(warnings.all.items[i].text);
    free(warnings.all.items);
    strings_free(&inputs);
}
