#include "notices.h"

#include "../../wording.h"

void set_notices(struct page *page, unsigned figures)
{
    const struct tree_node *node = page->node, *top = page->site->tree.top;
    bool tells_of_diff = node == top && figures & DOUBTED_DIFF;
    struct doubts doubts = { 0 }; /* borrowed */

    for (size_t i = 0; node != top && i < page->site->tree.general.count; i++)
        if (page->site->tree.general.items[i]->figures & figures)
            VEC_PUSH(doubts, *page->site->tree.general.items[i]);
    for (size_t i = 0; i < node->doubts.count; i++)
        if (node->doubts.items[i]->figures & figures)
            VEC_PUSH(doubts, *node->doubts.items[i]);
    strings_free(&page->notices);
    page->notices = list_notices(tells_of_diff ? page->site->subject->changes : NULL, &doubts);
    set_strings(page, V_notices, &page->notices);
    set_flag(page, V_more_notices, doubts.count > MOST_LISTED_DOUBTS);
    free(doubts.items);
}

static void fill_gate(struct page *page, const void *items, size_t index)
{
    const struct verdict *verdict = verdict_by_result(items, index);

    set_flag(page, V_passed, verdict->passed);
    set_text(page, V_demand, span_of(verdict->demand));
    set_text(page, V_finding, span_of(verdict->finding));
}

void set_gates(struct page *page)
{
    const struct verdicts *verdicts = page->site->subject->verdicts;

    set_list(page, V_gates, verdicts, verdicts->count, fill_gate);
}
