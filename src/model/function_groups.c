#include "covfold/model/function_groups.h"

/* An instance, with the line of the group that it joins. */
struct member {
    struct function_instance instance;
    uint32_t line;
};

/* The symbol that a compiler's clone was made from: "f" for "f.isra.0.cold". Else all of it. */
static struct span clone_origin(struct span symbol)
{
    static const char *const suffixes[] = { ".isra.", ".part.",     ".constprop.", ".cold",
                                            ".llvm.", ".lto_priv.", ".localalias", "._omp_fn." };

    if (!memchr(symbol.data, '.', symbol.size))
        return symbol;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const char *at = span_find(symbol, span_of(suffixes[i]));
        const char *after = at ? at + strlen(suffixes[i]) : NULL;
        if (at && (after == span_end(symbol) || is_digit(*after) || *after == '.'))
            symbol = span_between(symbol.data, at);
    }
    return symbol;
}

static struct span origin_of(const struct member *member)
{
    return clone_origin(name_span(member->instance.record->name));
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
    qsort(members, count, sizeof *members, compare_origins);
    for (size_t i = 1; i < count; i++)
        if (is_clone(&members[i]) && span_equal(origin_of(&members[i]), origin_of(&members[i - 1])))
            members[i].line = members[i - 1].line;
}

static int compare_members(const void *a, const void *b)
{
    const struct member *left = a, *right = b;

    if (left->line != right->line)
        return COMPARE(left->line, right->line);
    if (left->instance.record->calls != right->instance.record->calls)
        return COMPARE(right->instance.record->calls, left->instance.record->calls);
    return COMPARE(left->instance.record, right->instance.record);
}

/* How many bytes at the start of `rest` name an operator that has '<' or '>' in it. */
static size_t angled_operator_size(struct span rest)
{
    static const char *const operators[] = { "<=>", "<<=", ">>=", "->*", "<<", ">>",
                                             "<=",  ">=",  "->",  "<",   ">" };

    if (span_take_prefix(&rest, SPAN("operator")))
        for (size_t i = 0; i < COUNT_OF(operators); i++)
            if (span_starts_with(rest, span_of(operators[i])))
                return strlen("operator") + strlen(operators[i]);
    return 0;
}

/* Appends `name` with an ellipsis for each list of template arguments, and no clone's suffix. */
static void add_without_arguments(struct buffer *out, struct span name)
{
    const char *clone = span_find(name, SPAN(" [clone "));
    struct span whole = clone ? span_between(name.data, clone) : clone_origin(name);
    size_t depth = 0, parentheses = 0, start = out->size;

    for (struct span rest = whole; rest.size > 0;) {
        size_t size = rest.data[0] == 'o' ? angled_operator_size(rest) : 0;
        char c = rest.data[0];
        size = MAX(size, 1);
        if (depth == 0)
            buffer_add(out, (struct span){ rest.data, size });
        /* Within arguments, parentheses guard comparisons. */
        if (depth > 0 && (c == '(' || (c == ')' && parentheses > 0)))
            parentheses = c == '(' ? parentheses + 1 : parentheses - 1;
        else if (c == '<' && parentheses == 0 && (depth > 0 || out->size > start + 1))
            depth++;
        else if (c == '>' && parentheses == 0 && depth > 0 && --depth == 0)
            buffer_add(out, SPAN("\u2026>"));
        rest = span_after(rest, size);
    }
    if (depth > 0) {
        out->size = start;
        buffer_add(out, whole);
    }
}

static struct span label_of(const struct function_group *group, struct arena *arena)
{
    enum { CANDIDATES = 16 };
    size_t chosen = 0;
    struct buffer label = { 0 };

    if (group->called.found == 1)
        return group->instances[0].name;
    /* The most called, unless the demangler refused it. */
    for (size_t i = MIN(group->called.found, CANDIDATES); i-- > 0;)
        if (group->instances[i].name.data != group->instances[i].record->name->text)
            chosen = i;
    add_without_arguments(&label, group->instances[chosen].name);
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

static struct digest node_at(const struct line_tree *tree, size_t node)
{
    if (node < tree->count)
        return tree->inner[node];
    uint64_t count = tree->lines[node - tree->count].count;
    return (struct digest){ count > 0, count, count };
}

static struct line_tree line_tree_of(const struct section *section)
{
    struct line_tree tree = { section->lines.items, section->lines.count,
                              xreallocarray(NULL, section->lines.count, sizeof *tree.inner) };

    for (size_t node = tree.count; node-- > 1;)
        tree.inner[node] = join(node_at(&tree, 2 * node), node_at(&tree, 2 * node + 1));
    return tree;
}

/* Of the lines from index `first` up to `end`. */
static struct digest digest_of(const struct line_tree *tree, size_t first, size_t end)
{
    struct digest digest = { 0 };

    for (first += tree->count, end += tree->count; first < end; first /= 2, end /= 2) {
        if (first % 2)
            digest = join(digest, node_at(tree, first++));
        if (end % 2)
            digest = join(digest, node_at(tree, --end));
    }
    return digest;
}

/* `limit` is the last line that a group without a recorded end may reach. */
static void measure_lines(struct function_group *group, uint32_t limit,
                          const struct section *section, const struct line_tree *tree)
{
    if (group->end_line >= group->line && group->end_line > 0)
        limit = group->end_line;
    else
        group->end_line = group->line;
    size_t first = section_seek_line(section, group->line);
    size_t end = limit < UINT32_MAX ? section_seek_line(section, limit + 1) : tree->count;
    struct digest digest = digest_of(tree, first, end);

    group->lines = (struct ratio){ digest.hit, end - first };
    group->max_line_count = digest.max;
    group->line_count_sum = digest.sum;
    if (end > first)
        group->end_line = MAX(group->end_line, tree->lines[end - 1].number);
}

struct function_groups function_groups_of(const struct file *file)
{
    size_t count = file->all->functions.count, distinct = 0;
    struct member *members = xcalloc(count, sizeof *members);
    struct line_tree tree = line_tree_of(file->all);
    struct function_groups groups = { 0 };

    for (size_t i = 0; i < count; i++) {
        const struct function *record = &file->all->functions.items[i];
        members[i] = (struct member){ { record, file_function_name(file, i) }, record->line };
    }
    join_clones(members, count);
    qsort(members, count, sizeof *members, compare_members);
    for (size_t i = 0; i < count; i++)
        distinct += i == 0 || members[i].line != members[i - 1].line;

    struct function_instance *instances = arena_alloc(&groups.arena, count * sizeof *instances);
    groups.items = arena_alloc(&groups.arena, distinct * sizeof *groups.items);
    for (size_t i = 0; i < count;) {
        struct function_group group = { .instances = &instances[i], .line = members[i].line };
        for (; i < count && members[i].line == group.line; i++) {
            const struct function *record = members[i].instance.record;
            instances[i] = members[i].instance;
            group.called.found++;
            group.called.hit += record->calls > 0;
            group.calls = add_counts(group.calls, record->calls);
            group.end_line = MAX(group.end_line, record->end_line);
        }
        group.label = label_of(&group, &groups.arena);
        measure_lines(&group, i < count ? members[i].line - 1 : UINT32_MAX, file->all, &tree);
        groups.items[groups.count++] = group;
    }
    free(tree.inner);
    free(members);
    return groups;
}

void function_groups_free(struct function_groups *groups)
{
    arena_free(&groups->arena);
    *groups = (struct function_groups){ 0 };
}
