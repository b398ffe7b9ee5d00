/* history.c - writes the history again, with today's build in its place. */
#include "covfold/base/json_text.h"
#include "covfold/base/outfile.h"
#include "covfold/write/outputs.h"

/* With its '/', and empty at the top. */
static struct span parent_of(const struct directory_lines *directory)
{
    struct span name = span_of(directory->name);

    name.size -= name.size > 0;
    const char *slash = span_find_last(name, SPAN("/"));

    return span_between(name.data, slash ? slash + 1 : name.data);
}

static int compare_by_parent(const void *left, const void *right)
{
    const struct directory_lines *a = left, *b = right;
    int order = span_compare(parent_of(a), parent_of(b));

    return order ? order : strcmp(a->name, b->name);
}

/* Grouped by parent, which halves a large project's history. */
static void add_directories(struct buffer *out, const struct history *history)
{
    directory_list all = { 0 };
    bool any_outside = false;

    for (size_t i = 0; i < history->today.directories.count; i++) {
        struct directory_lines directory = history->today.directories.items[i];

        directory.name = history_directory_name(history, directory.name).data;
        any_outside |= path_is_absolute(span_of(directory.name));
        VEC_PUSH(all, directory);
    }
    if (any_outside)
        json_put_text(out, "top", span_of(history->today.top));
    VEC_SORT(all, compare_by_parent);
    json_put_start(out, "directories", '{');
    for (size_t i = 0; i < all.count;) {
        struct span parent = parent_of(&all.items[i]);

        json_put_key(out, parent);
        buffer_add_char(out, '{');
        for (; i < all.count && span_equal(parent, parent_of(&all.items[i])); i++) {
            json_put_key(out, span_of(all.items[i].name + parent.size));
            buffer_add_char(out, '[');
            json_put_number(out, NULL, all.items[i].lines.hit);
            json_put_number(out, NULL, all.items[i].lines.found);
            buffer_add_char(out, ']');
        }
        buffer_add_char(out, '}');
    }
    buffer_add_char(out, '}');
    free(all.items);
}

static void add_totals(struct buffer *out, const char *key, const struct totals *totals)
{
    json_put_start(out, key, '{');
    json_put_totals(out, totals);
    buffer_add_char(out, '}');
}

static void add_today(struct buffer *out, const struct output_subject *subject)
{
    const struct build *today = &subject->history->today;
    const struct grouping *owners = subject->groupings[BY_OWNER];

    buffer_add_char(out, '{');
    json_put_number(out, "schema", HISTORY_SCHEMA);
    json_put_number(out, "time", (uint64_t)today->time);
    json_put_text(out, "commit", span_of(today->commit));
    json_put_text(out, "label", span_of(today->label));
    add_totals(out, "totals", &today->totals);
    if (today->has_dropped || memcmp(&today->mark, &today->totals, sizeof today->mark) != 0)
        add_totals(out, today->has_dropped ? "must_reach" : "mark", &today->mark);
    json_put_start(out, "owners", '{');
    for (size_t i = 0; owners && i < owners->groups.count; i++) {
        json_put_key(out, name_span(&owners->groups.items[i]->name));
        add_totals(out, NULL, &owners->groups.items[i]->totals);
    }
    buffer_add_char(out, '}');
    add_directories(out, subject->history);
    buffer_add_string(out, "}\n");
}

static void render_line(void *context, size_t index, unsigned worker, struct buffer *out)
{
    const struct output_subject *subject = context;

    (void)worker;
    if (index == subject->history->place) {
        add_today(out, subject);
    } else {
        buffer_add(out, subject->history->lines.items[index].text);
        buffer_add_char(out, '\n');
    }
}

static bool write_history(const struct runtime *rt, const char *path,
                          const struct output_subject *subject)
{
    const struct history *history = subject->history;

    if (subject->options.summary->keeps_history)
        return true;
    struct outfile *out = outfile_open(rt, path);

    if (!out)
        return false;
    outfile_write_parts(out, MAX(history->lines.count, history->place + 1), render_line,
                        (void *)subject);
    return outfile_close(out);
}

const struct output_format history_output = { .write = write_history };
