#include "search_index.h"

#include <inttypes.h>
#include <xxhash.h>

#include "covfold/base/text.h"
#include "names.h"
#include "pages/indexes.h"

enum { FLUSH_SIZE = 1 << 18 };

/* A part of functions' names that has been written, and is from then on given by its number. */
struct part {
    struct name text;
    size_t number;
};

struct index_writer {
    const struct site *site;
    const struct file_catalogue *catalogues;
    struct buffer text;
    struct name_set parts;
    struct arena arena;
};

static uint64_t mix(uint64_t hash, struct span text)
{
    return XXH3_64bits_withSeed(text.data, text.size, hash);
}

void search_index_address(struct buffer *out, const struct site *site)
{
    uint64_t hash = mix(site->options->no_source, SPAN(PACKAGE_VERSION));

    for (size_t i = 0; i < site->tree.files.count; i++) {
        const struct tree_node *node = site->tree.files.items[i];
        const struct section *all = node->file->all;

        hash = mix(hash, node->href) + node->doubted;
        for (size_t k = 0; k < METRICS; k++)
            hash = (hash * 31 + node->totals.of[k].hit) * 31 + node->totals.of[k].found;
        for (size_t k = 0; k < all->functions.count; k++)
            hash = hash * 31 + ((uint64_t)all->functions.items[k].name->hash << 20) +
                   all->functions.items[k].line;
    }
    buffer_format(out, SEARCH_INDEX_NAME "?%08" PRIx32, (uint32_t)(hash ^ hash >> 32));
}

static void add_string(struct buffer *out, struct span text)
{
    static const struct escapes escapes = { { ['"'] = "\\\"", ['\\'] = "\\\\" } };

    buffer_add_char(out, '"');
    text_append(out, text, &escapes);
    buffer_add(out, SPAN("\","));
}

static void add_number(struct buffer *out, uint64_t number)
{
    buffer_add_number(out, number);
    buffer_add_char(out, ',');
}

static void begin_file(struct index_writer *w, const struct tree_node *node)
{
    buffer_add_char(&w->text, '[');
    add_string(&w->text, node->path);
    buffer_add_char(&w->text, '"');
    add_file_address(&w->text, w->site, node);
    buffer_add(&w->text, SPAN("\","));
}

/* A bit for each of the site's metrics. */
static unsigned doubted_columns(const struct site *site, const struct tree_node *node)
{
    unsigned columns = 0;

    for (size_t i = 0; i < site->metric_count; i++)
        if (node->doubted & doubted_with(site->metrics[i]))
            columns |= 1U << i;
    return columns;
}

static void add_figures(struct index_writer *w, const struct tree_node *node)
{
    begin_file(w, node);
    add_number(&w->text, doubted_columns(w->site, node));
    for (size_t i = 0; i < w->site->metric_count; i++) {
        add_number(&w->text, node->totals.of[w->site->metrics[i]].hit);
        add_number(&w->text, node->totals.of[w->site->metrics[i]].found);
    }
    buffer_add(&w->text, SPAN("],\n"));
}

static void add_part(struct index_writer *w, struct span text)
{
    bool is_new;
    struct part *part = name_intern(&w->parts, &w->arena, text, sizeof *part, &is_new);

    if (is_new) {
        part->number = w->parts.count - 1;
        add_string(&w->text, text);
    } else {
        add_number(&w->text, part->number);
    }
}

static void add_functions(struct index_writer *w, const struct tree_node *node)
{
    struct file_catalogue catalogue = w->catalogues[node->number];

    begin_file(w, node);
    buffer_add_char(&w->text, '[');
    for (size_t i = 0; i < catalogue.count; i++) {
        struct span label = catalogued_label(&catalogue.items[i]);
        struct span name = without_parameters(label), scope = scope_of(name);

        add_part(w, scope);
        add_part(w, span_after(name, scope.size));
        add_part(w, span_after(label, name.size));
        add_number(&w->text, catalogue.items[i].line);
    }
    if (w->site->options->no_source) {
        buffer_add(&w->text, SPAN("],["));
        for (size_t i = 0; i < catalogue.count; i++)
            add_number(&w->text, catalogue.items[i].piece);
    }
    buffer_add(&w->text, SPAN("]],\n"));
}

static void add_symbols(struct index_writer *w, const struct tree_node *node)
{
    struct file_catalogue catalogue = w->catalogues[node->number];

    buffer_add_char(&w->text, '[');
    for (size_t i = 0; i < catalogue.count; i++) {
        const struct catalogued *function = &catalogue.items[i];
        size_t count = function->symbols ? function->instances : 0;

        buffer_add_string(&w->text, count > 1 ? "[" : "");
        for (size_t k = 0; k < count; k++)
            add_number(&w->text, function->symbols[k]);
        buffer_add_string(&w->text, count > 1 ? "]," : count == 0 ? "," : "");
    }
    buffer_add(&w->text, SPAN("],\n"));
}

static void write_index(struct index_writer *w, const char *name, const char *variable,
                        void (*add_file)(struct index_writer *, const struct tree_node *),
                        struct span ending)
{
    const struct site *site = w->site;
    int descriptor = site_create(site, name);

    if (descriptor < 0)
        return;
    buffer_format(&w->text, "var %s = [\n", variable);
    for (size_t i = 0; i < site->tree.files.count; i++) {
        add_file(w, site->tree.files.items[i]);
        if (w->text.size > FLUSH_SIZE) {
            site_append(site, name, descriptor, buffer_span(&w->text));
            w->text.size = 0;
        }
    }
    buffer_add(&w->text, SPAN("];\n"));
    buffer_add(&w->text, ending);
    site_append(site, name, descriptor, buffer_span(&w->text));
    site_close(site, name, descriptor);
    w->text.size = 0;
}

void search_index_write(const struct site *site, const struct file_catalogue *catalogues)
{
    struct index_writer w = { site, .catalogues = catalogues };

    write_index(&w, ASSET_PREFIX "files.js", "covfoldFiles", add_figures, SPAN(""));
    write_index(&w, SEARCH_INDEX_NAME, "covfoldIndex", add_functions, site->index_unpacker);
    write_index(&w, ASSET_PREFIX "symbols.js", "covfoldSymbols", add_symbols, SPAN(""));
    buffer_free(&w.text);
    name_set_free(&w.parts);
    arena_free(&w.arena);
}
