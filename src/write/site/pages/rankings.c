/* rankings.c - the site-wide function lists: the hottest, those never called, and the riskiest. */
#include "../catalogue.h"
#include "../markup/pieces.h"
#include "covfold/base/parallel.h"
#include "function_pages.h"

enum { LONGEST_RANKED_NAME = 400, MOST_RISKS = 500, RISK_UNITS = 1000 };

enum ranking { HOTTEST, UNCALLED, RISKIEST, RANKINGS };

struct rank {
    uint64_t weight; /* calls, missed lines, or risk */
    size_t order;    /* by file and line; it settles ties */
    const struct catalogued *function;
};

struct rankings {
    const struct site *site;
    const struct file_catalogue *catalogues;
    VEC(struct rank) of[RANKINGS];
    uint64_t all_calls;
    size_t uncounted, unweighed; /* that ran, nobody knows how often; of unknown complexity */
};

static int compare_ranks(const void *left, const void *right)
{
    const struct rank *a = left;
    const struct rank *b = right;

    return a->weight != b->weight ? COMPARE(b->weight, a->weight) : COMPARE(a->order, b->order);
}

/* Neighbours in rank are far apart in memory. Each step needs what the one before it fetched. */
static void prefetch_ranks(const struct rank *ranks, size_t count)
{
    if (count <= 12)
        return;
    __builtin_prefetch(ranks[12].function);
    __builtin_prefetch(ranks[8].function->label);
    __builtin_prefetch(span_end(catalogued_label(ranks[8].function)));
    __builtin_prefetch(&ranks[8].function->file->href);
    __builtin_prefetch(ranks[4].function->file->href.data);
    __builtin_prefetch(ranks[4].function->file->path.data);
}

static void set_ranked(struct page *page, const struct rankings *rankings, enum ranking ranking,
                       size_t index)
{
    const struct rank *rank = &rankings->of[ranking].items[index];
    const struct catalogued *function = rank->function;
    const struct tree_node *file = function->file;
    struct file_catalogue catalogue = rankings->catalogues[file->number];
    size_t group = (size_t)(function - catalogue.items);

    prefetch_ranks(rank, rankings->of[ranking].count - index);
    html_add_excerpt(set_html(page, V_name), catalogued_label(function), LONGEST_RANKED_NAME);
    if (page->site->options->no_source)
        set_function_row_link(page, V_href, catalogue, group);
    else
        set_line_link(page, V_href, file, function->line);
    set_instances_link(page, catalogue, group);
    set_text(page, V_file, file->path);
    set_number(page, V_line, function->line);
    set_number(page, V_calls, function->calls);
    set_nonzero(page, V_missed, function->missed_lines);
}

static void fill_hottest(struct page *page, const void *items, size_t index)
{
    const struct rankings *rankings = items;
    const struct rank *ranks = rankings->of[HOTTEST].items;
    struct ratio share = { ranks[index].weight, rankings->all_calls };

    set_ranked(page, rankings, HOTTEST, index);
    buffer_add_string(set_html(page, V_share),
                      ratio_percent(share, page->site->options->precision).text);
    set_number(page, V_bar, (uint64_t)(100 * ((double)share.hit / (double)ranks[0].weight)));
}

static void fill_uncalled(struct page *page, const void *items, size_t index)
{
    set_ranked(page, items, UNCALLED, index);
}

static void fill_risk(struct page *page, const void *items, size_t index)
{
    const struct catalogued *function =
        ((const struct rankings *)items)->of[RISKIEST].items[index].function;

    set_ranked(page, items, RISKIEST, index);
    set_ratio(
        page, METRIC_LINES,
        function_lines((struct ratio){ function->lines - function->missed_lines, function->lines },
                       function->calls));
    set_in_doubt(page, function->file->doubted & DOUBTED_COUNTS);
    buffer_format(set_html(page, V_risk), "%.1f", function->risk);
    set_number(page, V_complexity, function->complexity);
}

static void write_piece(void *context, size_t piece, unsigned worker)
{
    const struct rankings *rankings = context;
    size_t hottest = rankings->of[HOTTEST].count;
    size_t uncalled = rankings->of[UNCALLED].count;
    struct page *page = page_begin(rankings->site, worker, rankings->site->tree.top, "Functions");

    set_flag(page, V_in_functions, true);
    set_number(page, V_hottest_count, hottest);
    set_number(page, V_uncalled_count, uncalled);
    if (piece < pieces_for(hottest)) {
        set_flag(page, V_hottest, true);
        set_nonzero(page, V_uncounted_count, rankings->uncounted);
        set_list(page, V_rows, rankings, hottest, fill_hottest);
        page_save_piece(page, TEMPLATE_FUNCTIONS, "functions", piece);
    } else if (piece == pieces_for(hottest) + pieces_for(uncalled)) {
        size_t weighed = hottest + uncalled + rankings->uncounted - rankings->unweighed;

        set_number(page, V_count, rankings->of[RISKIEST].count);
        set_nonzero(page, V_more, weighed - rankings->of[RISKIEST].count);
        set_nonzero(page, V_unknown_count, rankings->unweighed);
        set_nonzero(page, V_has_branches, page->node->totals.of[METRIC_BRANCHES].found);
        set_list(page, V_rows, rankings, rankings->of[RISKIEST].count, fill_risk);
        page_save(page, TEMPLATE_RISK, "functions-risk");
    } else {
        struct ratio instances = page->node->totals.of[METRIC_FUNCTIONS];

        set_nonzero(page, V_uncalled_instances, instances.found - instances.hit);
        set_list(page, V_rows, rankings, uncalled, fill_uncalled);
        page_save_piece(page, TEMPLATE_FUNCTIONS, "functions-uncalled",
                        piece - pieces_for(hottest));
    }
}

static void keep_riskiest(struct rankings *rankings)
{
    VEC_SORT(rankings->of[RISKIEST], compare_ranks);
    rankings->of[RISKIEST].count = MIN(rankings->of[RISKIEST].count, MOST_RISKS);
}

/* Between two sorts, the last one kept is a floor. */
static void rank_risk(struct rankings *rankings, struct rank rank)
{
    size_t count = rankings->of[RISKIEST].count;

    if (count < MOST_RISKS || rank.weight > rankings->of[RISKIEST].items[MOST_RISKS - 1].weight)
        VEC_PUSH(rankings->of[RISKIEST], rank);
    if (rankings->of[RISKIEST].count > count && (count + 1) % MOST_RISKS == 0)
        keep_riskiest(rankings);
}

struct rankings *rankings_new(const struct site *site, const struct file_catalogue *catalogues)
{
    struct rankings *rankings = xcalloc(1, sizeof *rankings);
    size_t order = 0;

    rankings->site = site;
    rankings->catalogues = catalogues;
    for (size_t file = 0; file < site->tree.files.count; file++) {
        bool has_counts = file_has_counts(site->tree.files.items[file]->file);

        for (size_t i = 0; i < catalogues[file].count; i++, order++) {
            const struct catalogued *function = &catalogues[file].items[i];

            if (function->calls > 0 && !has_counts)
                rankings->uncounted++;
            else if (function->calls > 0)
                VEC_PUSH(rankings->of[HOTTEST], (struct rank){ function->calls, order, function });
            else
                VEC_PUSH(rankings->of[UNCALLED],
                         (struct rank){ function->missed_lines, order, function });
            if (function->complexity == 0)
                rankings->unweighed++;
            else
                rank_risk(rankings, (struct rank){ (uint64_t)(function->risk * RISK_UNITS), order,
                                                   function });
            rankings->all_calls = add_counts(rankings->all_calls, has_counts ? function->calls : 0);
        }
    }
    VEC_SORT(rankings->of[HOTTEST], compare_ranks);
    VEC_SORT(rankings->of[UNCALLED], compare_ranks);
    keep_riskiest(rankings);
    return rankings;
}

void rankings_write(const struct rankings *rankings)
{
    parallel_for(rankings->site->rt, "writing function lists",
                 pieces_for(rankings->of[HOTTEST].count) +
                     pieces_for(rankings->of[UNCALLED].count) + 1,
                 write_piece, (void *)rankings);
}

void rankings_free(struct rankings *rankings)
{
    if (!rankings)
        return;
    for (enum ranking ranking = 0; ranking < RANKINGS; ranking++)
        free(rankings->of[ranking].items);
    free(rankings);
}
