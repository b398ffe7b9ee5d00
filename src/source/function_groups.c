#include "covfold/source/function_groups.h"

#include "covfold/model/function_names.h"
#include "covfold/source/function_ends.h"

/* An instance, and the group that it joins. */
struct member {
    struct function_instance instance;
    size_t group; /* the index of a function on the group's line */
};

/* A definition on the line at hand. */
struct definition {
    struct name name; /* name_add_definition() */
    size_t group;
};

static size_t common_prefix(const struct member *a, const struct member *b)
{
    const char *left = a->instance.record->name->text, *right = b->instance.record->name->text;
    size_t size = 0;

    while (left[size] && left[size] == right[size])
        size++;
    return size;
}

/* A name that cannot be read, such as one that the demangler refused, goes with the readable
 * neighbour whose symbol is more like it. If there is none, they all go together. */
static void join_unreadable(struct member *members, size_t first, size_t end)
{
    for (size_t i = first, next = first; i < end; i++) {
        if (members[i].group != SIZE_MAX)
            continue;
        for (next = MAX(next, i); next < end && members[next].group == SIZE_MAX;)
            next++;
        if (next < end && (i == first || common_prefix(&members[i], &members[next]) >
                                             common_prefix(&members[i], &members[i - 1])))
            members[i].group = members[next].group;
        else
            members[i].group = i > first ? members[i - 1].group : first;
    }
}

/* Groups the members from `first` up to `end`, which start on one line. */
static void join_instances(struct member *members, size_t first, size_t end)
{
    struct name_set definitions = { 0 };
    struct arena arena = { 0 };
    struct buffer text = { 0 };

    for (size_t i = first; i < end; i++) {
        struct span name = members[i].instance.name;

        text.size = 0;
        members[i].group = SIZE_MAX;
        if (symbol_is_mangled(name) || !name_add_definition(&text, name))
            continue;
        bool is_new;
        struct definition *definition =
            name_intern(&definitions, &arena, buffer_span(&text), sizeof *definition, &is_new);

        if (is_new)
            definition->group = i;
        members[i].group = definition->group;
    }
    join_unreadable(members, first, end);
    buffer_free(&text);
    arena_free(&arena);
    name_set_free(&definitions);
}

static struct span origin_of(const struct member *member)
{
    return symbol_without_clone(name_span(member->instance.record->name));
}

static bool is_clone(const struct member *member)
{
    return origin_of(member).size < member->instance.record->name->size;
}

static int compare_origins(const void *a, const void *b)
{
    const struct member *left = a, *right = b;
    int order = span_compare(origin_of(left), origin_of(right));

    if (order == 0)
        order = COMPARE(is_clone(left), is_clone(right));
    return order ? order : COMPARE(left->instance.record, right->instance.record);
}

/* A clone may start on another line than its origin, as a split-off part does. */
static void join_clones(struct member *members, size_t count)
{
    bool has_clones = false;

    for (size_t i = 0; i < count && !has_clones; i++)
        has_clones = is_clone(&members[i]);
    if (!has_clones)
        return;
    sort_items(members, count, sizeof *members, compare_origins);
    for (size_t i = 1; i < count; i++)
        if (is_clone(&members[i]) && span_equal(origin_of(&members[i]), origin_of(&members[i - 1])))
            members[i].group = members[i - 1].group;
}

static int compare_members(const void *a, const void *b)
{
    const struct member *left = a, *right = b;

    if (left->group != right->group)
        return COMPARE(left->group, right->group);
    if (left->instance.record->calls != right->instance.record->calls)
        return COMPARE(right->instance.record->calls, left->instance.record->calls);
    return COMPARE(left->instance.record, right->instance.record);
}

/* One function of Rust already stands for all its instances. */
static struct span label_of(const struct function_group *group, bool is_rust, struct arena *arena)
{
    enum { CANDIDATES = 16 };
    size_t chosen = 0;
    struct buffer label = { 0 };

    if (group->called.found == 1 && !is_rust)
        return symbol_without_unit(group->instances[0].name);
    /* The most called, unless the demangler refused it. */
    for (size_t i = MIN(group->called.found, CANDIDATES); i-- > 0;)
        if (group->instances[i].name.data != group->instances[i].record->name->text)
            chosen = i;
    name_add_label(&label, group->instances[chosen].name);
    struct span copy = { arena_copy(arena, buffer_span(&label)), label.size };
    buffer_free(&label);
    return copy;
}

/* What some lines come to. */
struct digest {
    uint64_t hit, max, sum;
};

/* A segment tree over a section's lines, so that functions that overlap share the work. Node i
 * joins nodes 2i and 2i + 1, and the nodes from `count` on are the lines themselves. */
struct line_tree {
    const struct line *lines;
    size_t count;
    struct digest *inner;
};

static struct digest join(struct digest a, struct digest b)
{
    return (struct digest){ a.hit + b.hit, MAX(a.max, b.max), add_counts(a.sum, b.sum) };
}

static struct digest digest_of_line(struct line line)
{
    return (struct digest){ line.count > 0, line.count, line.count };
}

static struct digest node_at(const struct line_tree *tree, size_t node)
{
    return node < tree->count ? tree->inner[node] : digest_of_line(tree->lines[node - tree->count]);
}

static void grow_tree(struct line_tree *tree)
{
    tree->inner = xreallocarray(NULL, tree->count, sizeof *tree->inner);
    for (size_t node = tree->count; node-- > 1;)
        tree->inner[node] = join(node_at(tree, 2 * node), node_at(tree, 2 * node + 1));
}

/* Of the lines from index `first` up to `end`. Most files have no function that needs the tree. */
static struct digest digest_of(struct line_tree *tree, size_t first, size_t end)
{
    enum { FEW_LINES = 128 };
    struct digest digest = { 0 };

    if (end <= first + FEW_LINES) {
        for (; first < end; first++)
            digest = join(digest, digest_of_line(tree->lines[first]));
        return digest;
    }
    if (!tree->inner)
        grow_tree(tree);
    for (first += tree->count, end += tree->count; first < end; first /= 2, end /= 2) {
        if (first % 2)
            digest = join(digest, node_at(tree, first++));
        if (end % 2)
            digest = join(digest, node_at(tree, --end));
    }
    return digest;
}

static void measure_lines(struct function_group *group, const struct section *section,
                          struct line_tree *tree)
{
    size_t first = section_seek_line(section, group->line);
    size_t end = group->end_line < UINT32_MAX ? section_seek_line(section, group->end_line + 1)
                                              : tree->count;
    struct digest digest = digest_of(tree, first, end);

    group->lines = (struct ratio){ digest.hit, end - first };
    group->max_line_count = digest.max;
    group->line_count_sum = digest.sum;
}

/* `wholes` has a function for each group. */
static void measure_groups(struct function_groups *groups, struct function *wholes,
                           const struct file *file, struct span source)
{
    struct line_tree tree = { file->all->lines.items, file->all->lines.count, NULL };

    functions_estimate_ends(wholes, groups->count, file, source);
    for (size_t i = 0; i < groups->count; i++) {
        groups->items[i].end_line = wholes[i].end_line;
        measure_lines(&groups->items[i], file->all, &tree);
    }
    free(tree.inner);
}

/* By group, and the most called first. */
static struct member *members_of(const struct file *file)
{
    const struct function *functions = file->functions.items;
    size_t count = file->functions.count;
    struct member *members = xcalloc(count, sizeof *members);

    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && functions[end].line == functions[first].line; end++)
            members[end] =
                (struct member){ { &functions[end], file_function_name(file, end) }, end };
        if (end - first > 1)
            join_instances(members, first, end);
    }
    join_clones(members, count);
    sort_items(members, count, sizeof *members, compare_members);
    return members;
}

struct function_groups function_groups_of(const struct file *file, struct span source)
{
    size_t count = file->functions.count, distinct = 0;
    struct member *members = members_of(file);
    struct function_groups groups = { 0 };

    for (size_t i = 0; i < count; i++)
        distinct += i == 0 || members[i].group != members[i - 1].group;

    struct function *wholes = xcalloc(distinct, sizeof *wholes);
    struct function_instance *instances = arena_alloc(&groups.arena, count * sizeof *instances);

    groups.items = arena_alloc(&groups.arena, distinct * sizeof *groups.items);
    for (size_t i = 0; i < count; groups.count++) {
        size_t number = members[i].group;
        struct function whole = file->functions.items[number];
        struct function_group group = { .instances = &instances[i], .line = whole.line };

        for (; i < count && members[i].group == number; i++) {
            const struct function *record = members[i].instance.record;
            instances[i] = members[i].instance;
            group.called.found++;
            group.called.hit += record->calls > 0;
            whole.calls = group.calls = add_counts(group.calls, record->calls);
            whole.end_line = MAX(whole.end_line, record->end_line);
        }
        group.label = label_of(&group, file->identity->is_rust, &groups.arena);
        groups.items[groups.count] = group;
        wholes[groups.count] = whole;
    }
    measure_groups(&groups, wholes, file, source);
    free(wholes);
    free(members);
    return groups;
}

void function_groups_weigh(struct function_groups *groups, const struct decision_scan *decisions)
{
    const uint32_t *lines = decisions->lines.items;
    size_t count = decisions->lines.count;
    bool are_known = decisions->word_count > 0 && decisions->source.size > 0;

    for (size_t i = 0; are_known && i < groups->count; i++) {
        struct function_group *group = &groups->items[i];
        uint64_t end = MAX(group->end_line, group->line) + UINT64_C(1);

        group->complexity = (uint32_t)(1 + seek_line(lines, sizeof *lines, count, end) -
                                       seek_line(lines, sizeof *lines, count, group->line));
    }
}

void function_groups_free(struct function_groups *groups)
{
    arena_free(&groups->arena);
    *groups = (struct function_groups){ 0 };
}
