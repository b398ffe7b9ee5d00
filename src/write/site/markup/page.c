#include "page.h"

#include "notices.h"

enum { LARGEST_SHORT_TOTAL = 999 };

static void add_steps_up(struct buffer *out, struct span directories)
{
    for (size_t i = 0; i < directories.size; i++)
        if (directories.data[i] == '/')
            buffer_add(out, SPAN("../"));
}

struct buffer *set_link(struct page *page, enum value_id id, const struct tree_node *target,
                        const char *name)
{
    struct buffer *out = set_html(page, id);
    struct span from = page->base;
    struct span to = target->href;
    size_t shared = from.size;

    while (!span_starts_with(to, (struct span){ from.data, shared }))
        for (shared--; shared > 0 && from.data[shared - 1] != '/';)
            shared--;
    add_steps_up(out, span_after(from, shared));
    buffer_add(out, span_after(to, shared));
    buffer_add_string(out, name);
    buffer_add(out, buffer_span(&page->site->constants[V_ext]));
    return out;
}

void set_source_link(struct page *page, enum value_id id, const struct tree_node *file)
{
    if (page->site->options->no_source)
        set_html(page, id);
    else
        set_link(page, id, file, SOURCE_PAGE);
}

void set_line_link(struct page *page, enum value_id id, const struct tree_node *file, uint32_t line)
{
    struct buffer *link = &page->values[id].text;

    set_source_link(page, id, file);
    if (link->size > 0) {
        buffer_add(link, SPAN("#L"));
        buffer_add_number(link, line);
    }
}

void add_range_link(struct page *page, struct buffer *out, const struct tree_node *file,
                    struct line_range range)
{
    struct buffer *link = &page->values[V_href].text;

    set_line_link(page, V_href, file, range.first);
    buffer_add(out, SPAN("<a"));
    if (link->size > 0)
        buffer_format(out, " href=\"%s\"", buffer_string(link));
    buffer_add_char(out, '>');
    line_range_append(out, range);
    buffer_add(out, SPAN("</a> "));
}

/* The size of what comes before the last name in `path`, which may end with '/'. */
static size_t directory_size(struct span path)
{
    size_t size = path.size > 0 ? path.size - 1 : 0;

    while (size > 0 && path.data[size - 1] != '/')
        size--;
    return size;
}

void set_path(struct page *page, struct span path)
{
    size_t size = directory_size(path);

    set_text(page, V_directory, (struct span){ path.data, size });
    set_text(page, V_name, span_after(path, size));
}

const char *metric_label(enum metric metric)
{
    static const char *const labels[METRICS] = { "Lines", "Functions", "Branches", "MC/DC",
                                                 "Regions" };

    return labels[metric];
}

void set_metric(struct page *page, enum metric metric)
{
    buffer_add_string(set_html(page, V_kind), metric_name(metric));
    buffer_add_string(set_html(page, V_label), metric_label(metric));
    set_flag(page, V_is_lines, metric == METRIC_LINES);
}

/* Judges the rate as it is shown, so that two equal figures have one colour. */
static const char *level_of(const struct percent *percent, struct rate_limits limits)
{
    double digits = 0, scale = 0;

    for (const char *c = percent->text; *c; c++) {
        digits = *c == '.' ? digits : digits * 10 + (*c - '0');
        scale = *c == '.' ? 1 : scale * 10;
    }
    double rate = digits / MAX(scale, 1);

    if (rate >= limits.high)
        return "Hi";
    return rate >= limits.medium ? "Med" : "Lo";
}

void set_ratio(struct page *page, enum metric metric, struct ratio ratio)
{
    const struct site_options *options = page->site->options;
    uint64_t missed = ratio.found - ratio.hit;
    struct buffer *percent = set_html(page, V_percent);
    struct buffer *level = set_html(page, V_level);
    struct buffer *shown_hit = set_html(page, V_shown_hit);

    set_metric(page, metric);
    set_number(page, V_hit, ratio.hit);
    set_number(page, V_found, ratio.found);
    set_nonzero(page, V_missed, missed);
    if (options->show_missed)
        buffer_add_char(shown_hit, '-');
    buffer_add_number(shown_hit, options->show_missed ? missed : ratio.hit);
    if (ratio.found > 0) {
        struct percent rate = ratio_percent(ratio, options->precision);

        buffer_add_string(percent, rate.text);
        buffer_add_string(level, level_of(&rate, options->limits[metric]));
    }
    buffer_add(set_html(page, V_tone), buffer_span(level));
    set_flag(page, V_in_doubt, false);
    set_flag(page, V_is_long, ratio.found > LARGEST_SHORT_TOTAL);
}

bool ratio_is_high(const struct page *page, enum metric metric, struct ratio ratio)
{
    struct percent rate = ratio_percent(ratio, page->site->options->precision);

    return ratio.found > 0 &&
           strcmp(level_of(&rate, page->site->options->limits[metric]), "Hi") == 0;
}

void set_in_doubt(struct page *page, bool is_doubted)
{
    if (is_doubted)
        buffer_add(set_html(page, V_tone), SPAN("doubted"));
    set_flag(page, V_in_doubt, is_doubted);
}

static void fill_total(struct page *page, const void *items, size_t index)
{
    const struct shown_totals *shown = items;
    enum metric metric = page->site->metrics[index];

    set_ratio(page, metric, shown->totals->of[metric]);
    set_in_doubt(page, shown->doubted & doubted_with(metric));
    set_flag(page, V_counts_instances, metric == METRIC_FUNCTIONS && page->node->counts_instances);
}

static void fill_string(struct page *page, const void *items, size_t index)
{
    set_text(page, V_text, span_of(((char *const *)items)[index]));
}

void set_strings(struct page *page, enum value_id id, const struct strings *strings)
{
    if (strings)
        set_list(page, id, strings->items, strings->count, fill_string);
}

void set_totals(struct page *page, enum value_id id, const struct totals *totals, unsigned doubted)
{
    page->totals[id] = (struct shown_totals){ totals, doubted };
    set_list(page, id, &page->totals[id], page->site->metric_count, fill_total);
}

static void fill_limit(struct page *page, const void *items, size_t index)
{
    enum metric metric = page->site->metrics[index];
    const struct rate_limits *limits = items;

    set_metric(page, metric);
    buffer_format(set_html(page, V_medium), "%g", limits[metric].medium);
    buffer_format(set_html(page, V_high), "%g", limits[metric].high);
}

/* The way up stops where the way down did. */
static const struct tree_node *stop_above(const struct tree_node *node)
{
    do
        node = node->parent;
    while (node && node->parent && node_is_passed_over(node));
    return node;
}

static size_t count_ancestors(const struct tree_node *node)
{
    size_t count = 0;

    while ((node = stop_above(node)))
        count++;
    return count;
}

static struct span without_slash(struct span path)
{
    path.size -= span_ends_with(path, SPAN("/"));
    return path;
}

static void set_node_name(struct page *page, enum value_id id, const struct tree_node *node)
{
    if (node->parent)
        set_text(page, id, without_slash(span_after(node->path, stop_above(node)->path.size)));
    else
        buffer_add(set_html(page, id), buffer_span(&page->site->constants[V_title]));
}

/* The top page lists what is at the end of its own chain. */
static const struct tree_node *listed_by(const struct site *site, const struct tree_node *directory)
{
    bool is_tree = site->options->layout == LAYOUT_TREE;

    return is_tree && directory == end_of_chain(site->tree.top) ? site->tree.top : directory;
}

static void fill_crumb(struct page *page, const void *items, size_t index)
{
    const struct tree_node *node = items;

    for (size_t steps = count_ancestors(node) - index; steps > 0; steps--)
        node = stop_above(node);
    set_node_name(page, V_name, node);
    set_link(page, V_href, listed_by(page->site, node), "index");
}

static void set_page_title(struct page *page, struct span subject)
{
    struct buffer *out = set_html(page, V_page_title);
    struct span title = buffer_span(&page->site->constants[V_title]);

    if (page->site->options->genhtml_titles) {
        buffer_add(out, SPAN("LCOV - "));
        buffer_add(out, title);
        buffer_add_string(out, subject.size > 0 ? " - " : "");
        html_add_text(out, subject);
    } else {
        html_add_text(out, subject);
        buffer_add_string(out, subject.size > 0 ? " – " : "");
        buffer_add(out, title);
    }
}

/* Sets a prolog or epilog, with genhtml's two placeholders filled in. */
static void set_frame(struct page *page, enum value_id id, struct span rest)
{
    struct buffer *out = set_html(page, id);

    while (rest.size > 0) {
        if (span_take_prefix(&rest, SPAN("@pagetitle@"))) {
            buffer_add(out, buffer_span(&page->values[V_page_title].text));
        } else if (span_take_prefix(&rest, SPAN("@basedir@"))) {
            buffer_add(out, buffer_span(&page->values[V_root].text));
        } else {
            buffer_add_char(out, rest.data[0]);
            rest = span_after(rest, 1);
        }
    }
}

struct page *page_begin(const struct site *site, unsigned worker, const struct tree_node *node,
                        const char *view)
{
    struct page *page = &site->pages[worker];

    page->site = site;
    page->node = node;
    page->base = node->href;
    if (node->file)
        page->base.size = directory_size(node->href);
    for (enum value_id id = 0; id < VALUE_COUNT; id++) {
        buffer_add(set_html(page, id), buffer_span(&site->constants[id]));
        page->values[id].list.count = 0;
    }
    add_steps_up(set_html(page, V_root), page->base);
    set_page_title(page, view ? span_of(view) : without_slash(node->path));
    set_frame(page, V_prolog, buffer_span(&site->prolog));
    set_frame(page, V_epilog, buffer_span(&site->epilog));
    if (view)
        set_text(page, V_heading, span_of(view));
    else
        set_node_name(page, V_heading, node);
    if (node->file) {
        set_text(page, V_path, name_span(&node->file->path));
        set_link(page, V_up_href, listed_by(site, stop_above(node)), "index");
    }
    set_list(page, V_crumbs, node, view ? 1 : count_ancestors(node), fill_crumb);
    set_totals(page, V_rates, &node->totals, node->doubted);
    set_notices(page, DOUBTED_RATES);
    set_list(page, V_limits, site->options->limits, site->metric_count, fill_limit);
    return page;
}

static void drain(struct page *page)
{
    struct buffer *content = &page->html;

    if (page->site->options->gzip) {
        content = &page->packed;
        page->sum = gzip_sum_join(page->sum, gzip_add_piece(content, buffer_span(&page->html)));
    }
    site_append(page->site, page->path.data, page->descriptor, buffer_span(content));
    page->html.size = page->packed.size = 0;
}

void page_save(struct page *page, enum template_id template, const char *name)
{
    const struct site *site = page->site;

    page->path.size = page->packed.size = 0;
    buffer_add(&page->path, page->node->stem);
    buffer_add_string(&page->path, name);
    buffer_add(&page->path, buffer_span(&site->constants[V_ext]));
    page->descriptor = site_create(site, buffer_string(&page->path));
    if (page->descriptor < 0)
        return;
    page->sum = (struct gzip_sum){ 0 };
    if (site->options->gzip)
        gzip_add_header(&page->packed);
    template_render(&site->templates[template],
                    &(struct rendering){ page->values, &page->scopes, &page->html, page, drain });
    drain(page);
    if (site->options->gzip) {
        gzip_add_trailer(&page->packed, page->sum);
        site_append(site, page->path.data, page->descriptor, buffer_span(&page->packed));
    }
    site_close(site, page->path.data, page->descriptor);
}

void page_free(struct page *page)
{
    for (size_t id = 0; id < VALUE_COUNT; id++)
        buffer_free(&page->values[id].text);
    strings_free(&page->notices);
    scopes_free(&page->scopes);
    buffer_free(&page->html);
    buffer_free(&page->packed);
    buffer_free(&page->path);
}
