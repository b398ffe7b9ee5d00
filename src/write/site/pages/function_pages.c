#include "function_pages.h"

#include "../listing/change_marks.h"
#include "../markup/pieces.h"
#include "../names.h"

enum { HOT_LINES = 5 };

/* The line of each branch, condition or region that was missed; in order. */
struct misses {
    VEC(uint32_t) lines;
};

struct table_of_functions {
    const struct function_groups *groups;
    struct file_catalogue catalogue;
    const struct function_group **order;
    const struct file_changes *changes; /* may be NULL */
    struct misses branches, conditions, regions;
    bool lists_instances;
};

static bool has_instance_list(const struct page *page, uint64_t instances)
{
    return instances > 1 && !page->site->options->hide_instances;
}

void set_function_row_link(struct page *page, enum value_id id, struct file_catalogue catalogue,
                           size_t group)
{
    const struct catalogued *function = &catalogue.items[group];
    struct buffer *link =
        set_link(page, id, function->file, piece_name(FUNCTIONS_PAGE, function->piece).text);

    buffer_add(link, SPAN("#F"));
    buffer_add_number(link, group);
}

void set_instances_link(struct page *page, struct file_catalogue catalogue, size_t group)
{
    set_html(page, V_instance_count);
    set_html(page, V_instances_href);
    if (has_instance_list(page, catalogue.items[group].instances)) {
        set_function_row_link(page, V_instances_href, catalogue, group);
        set_number(page, V_instance_count, catalogue.items[group].instances);
    }
}

static void set_mangled(struct page *page, const struct function_instance *instance)
{
    struct span symbol = name_span(instance->record->name);

    set_text(page, V_mangled, span_equal(symbol, instance->name) ? SPAN("") : symbol);
}

/* Sets a label for each way in which any of the instances has changed. */
static void set_change_labels(struct page *page, const struct file_changes *changes,
                              const struct function_instance *instances, size_t count)
{
    struct buffer *labels = set_html(page, V_change_labels);
    bool occurs[CHANGE_KINDS + 1] = { 0 };

    if (!changes)
        return;
    for (size_t i = 0; i < count; i++) {
        const struct function *record = instances[i].record;

        occurs[change_of_record(changes, record->line, METRIC_FUNCTIONS, record->name)] = true;
    }
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        if (occurs[change])
            add_change_label(labels, change);
}

static void fill_instance(struct page *page, const void *items, size_t index)
{
    const struct function_instance *instance = (const struct function_instance *)items + index;

    set_text(page, V_name, instance->name);
    set_mangled(page, instance);
    set_change_labels(page, changes_of_node(page->site, page->node), instance, 1);
    set_number(page, V_count, instance->record->calls);
    set_flag(page, V_uncalled, instance->record->calls == 0);
}

static void find_misses(struct table_of_functions *table, const struct section *section)
{
    for (size_t i = 0; i < section->branches.count; i++) {
        const struct branch *branch = &section->branches.items[i];

        if (branch_is_missed(branch))
            VEC_PUSH(table->branches.lines, branch->line);
    }
    for (size_t i = 0; i < section->conditions.count; i++) {
        const struct condition *condition = &section->conditions.items[i];

        if (condition->count == 0 && !condition->unreachable)
            VEC_PUSH(table->conditions.lines, condition->line);
    }
    for (size_t i = 0; i < section->regions.count; i++)
        if (section->regions.items[i].count == 0)
            VEC_PUSH(table->regions.lines, line_of(section->regions.items[i].text.start));
}

static size_t misses_before(const struct misses *misses, uint64_t line)
{
    return seek_line(misses->lines.items, sizeof *misses->lines.items, misses->lines.count, line);
}

static size_t misses_in(const struct misses *misses, const struct function_group *group)
{
    return misses_before(misses, group->end_line + 1ULL) - misses_before(misses, group->line);
}

static bool ran_whole(const struct page *page, const struct function_group *group)
{
    uint64_t needed = page->site->subject->coverage->fold_aliases ? 1 : group->called.found;

    return group->called.hit >= needed && group->lines.hit == group->lines.found;
}

static void fill_function(struct page *page, const void *items, size_t index)
{
    const struct table_of_functions *table = items;
    const struct function_group *group = table->order[index];
    size_t number = (size_t)(group - table->groups->items);
    bool opens = table->lists_instances && has_instance_list(page, group->called.found);
    size_t branches = misses_in(&table->branches, group);
    size_t conditions = misses_in(&table->conditions, group);

    set_text(page, V_name, group->label);
    set_change_labels(page, table->changes, group->instances, group->called.found);
    set_line_link(page, V_href, page->node, group->line);
    set_number(page, V_line, group->line);
    set_number(page, V_number, number);
    set_number(page, V_calls, group->calls);
    set_flag(page, V_uncalled, group->calls == 0);
    set_instances_link(page, table->catalogue, number);
    set_number(page, V_instances_called, group->called.hit);
    set_list(page, V_instances, group->instances, opens ? group->called.found : 0, fill_instance);
    set_flag(page, V_complete,
             ran_whole(page, group) &&
                 branches + conditions + misses_in(&table->regions, group) == 0);
    set_nonzero(page, V_missed_branches, branches);
    set_nonzero(page, V_missed_conditions, conditions);
    set_nonzero(page, V_missed, group->lines.found - group->lines.hit);
    if (page->site->options->show_proportion)
        set_ratio(page, METRIC_LINES, function_lines(group->lines, group->calls));
    set_in_doubt(page, page->node->doubted & DOUBTED_COUNTS);
    if (table->lists_instances && group->called.found == 1)
        set_mangled(page, group->instances);
    else
        set_html(page, V_mangled);
}

static bool is_mangled(const struct function_group *group)
{
    return span_starts_with(group->label, SPAN("_Z"));
}

/* Names that the demangler refused go last, where they hide nothing readable. */
static int compare_labels(const void *left, const void *right)
{
    const struct function_group *a = *(const struct function_group *const *)left;
    const struct function_group *b = *(const struct function_group *const *)right;
    int order = COMPARE(is_mangled(a), is_mangled(b));

    if (order == 0)
        order = compare_names(a->label, b->label);
    return order ? order : COMPARE(a, b);
}

static int compare_calls(const void *left, const void *right)
{
    const struct function_group *a = *(const struct function_group *const *)left;
    const struct function_group *b = *(const struct function_group *const *)right;

    return a->calls != b->calls ? COMPARE(b->calls, a->calls) : COMPARE(a, b);
}

/* Returns how many it found. `hottest` has a spare place at its end. */
static size_t find_hot_lines(const struct section *section, struct line hottest[HOT_LINES + 1])
{
    size_t count = 0;

    for (size_t i = 0; i < section->lines.count; i++) {
        struct line line = section->lines.items[i];
        size_t place = count;

        if (line.count == 0)
            continue;
        for (; place > 0 && hottest[place - 1].count < line.count; place--)
            hottest[place] = hottest[place - 1];
        hottest[place] = line;
        count += count < HOT_LINES;
    }
    return count;
}

static void fill_hot_line(struct page *page, const void *items, size_t index)
{
    const struct line *line = (const struct line *)items + index;

    set_line_link(page, V_href, page->node, line->number);
    set_number(page, V_line, line->number);
    set_number(page, V_count, line->count);
}

static void save_table(struct page *page, const char *name)
{
    if (page_shows(page, TEMPLATE_FILE_FUNCTIONS, V_pages))
        page_save_in_pieces(page, TEMPLATE_FILE_FUNCTIONS, name);
    else
        page_save(page, TEMPLATE_FILE_FUNCTIONS, name);
}

static void save_by_name(struct page *page, struct table_of_functions *table)
{
    size_t count = table->groups->count;

    sort_items(table->order, count, sizeof *table->order, compare_labels);
    if (page_shows(page, TEMPLATE_FILE_FUNCTIONS, V_pages))
        for (size_t row = ROWS_PER_PAGE; row < count; row++)
            table->catalogue.items[table->order[row] - table->groups->items].piece =
                (uint32_t)(row / ROWS_PER_PAGE);
    table->lists_instances = true;
    if (!page->site->options->no_sort)
        set_link(page, V_calls_order_href, page->node, CALLS_PAGE);
    save_table(page, FUNCTIONS_PAGE);
}

static void save_by_calls(struct page *page, struct table_of_functions *table)
{
    sort_items(table->order, table->groups->count, sizeof *table->order, compare_calls);
    table->lists_instances = false;
    set_flag(page, V_by_calls, true);
    set_html(page, V_calls_order_href);
    set_link(page, V_name_order_href, page->node, FUNCTIONS_PAGE);
    save_table(page, CALLS_PAGE);
}

void function_pages_write(struct page *page, const struct function_groups *functions,
                          struct file_catalogue catalogue)
{
    const struct tree_node *node = page->node;
    struct table_of_functions table = { functions, .catalogue = catalogue,
                                        .changes = changes_of_node(page->site, node) };
    struct line hottest[HOT_LINES + 1];
    bool has_counts = file_has_counts(node->file);

    table.order = xcalloc(functions->count, sizeof *table.order);
    for (size_t i = 0; i < functions->count; i++)
        table.order[i] = &functions->items[i];
    find_misses(&table, node->file->all);
    set_list(page, V_rows, &table, functions->count, fill_function);
    set_list(page, V_hot_lines, hottest, has_counts ? find_hot_lines(node->file->all, hottest) : 0,
             fill_hot_line);
    set_flag(page, V_only_ran, !has_counts);
    set_source_link(page, V_source_href, node);
    set_flag(page, V_proportions, page->site->options->show_proportion);
    set_flag(page, V_has_missed_branches, table.branches.lines.count > 0);
    set_flag(page, V_has_missed_conditions, table.conditions.lines.count > 0);
    save_by_name(page, &table);
    if (!page->site->options->no_sort)
        save_by_calls(page, &table);
    free(table.order);
    free(table.branches.lines.items);
    free(table.conditions.lines.items);
    free(table.regions.lines.items);
}
