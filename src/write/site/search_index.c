/* search_index.c - every path and function, as a script: a page that was opened from a disk may
 * load scripts but not data.
 *
 *   covfoldIndex = [["path", "its page", ["function", line, ...]], ...] */
#include <inttypes.h>
#include <xxhash.h>

#include "catalogue.h"
#include "covfold/base/text.h"
#include "page.h"

#define INDEX_NAME ASSET_PREFIX "search.js"

enum { FLUSH_SIZE = 1 << 18 };

static uint64_t mix(uint64_t hash, struct span text)
{
    return XXH3_64bits_withSeed(text.data, text.size, hash);
}

void search_index_address(struct buffer *out, const struct site *site)
{
    uint64_t hash = mix(site->options->no_source, SPAN(PACKAGE_VERSION));

    for (size_t i = 0; i < site->tree.files.count; i++) {
        const struct entry *entry = site->tree.files.items[i];
        const struct section *all = entry->file->all;

        hash = mix(hash, entry->href);
        for (size_t k = 0; k < all->functions.count; k++)
            hash = hash * 31 + ((uint64_t)all->functions.items[k].name->hash << 20) +
                   all->functions.items[k].line;
    }
    buffer_format(out, INDEX_NAME "?%08" PRIx32, (uint32_t)(hash ^ hash >> 32));
}

static void add_string(struct buffer *out, struct span text)
{
    static const struct escapes escapes = { { ['"'] = "\\\"", ['\\'] = "\\\\" } };

    buffer_add_char(out, '"');
    text_append(out, text, &escapes);
    buffer_add(out, SPAN("\","));
}

static void add_file(struct buffer *out, const struct site *site, const struct entry *entry,
                     struct file_catalogue catalogue)
{
    buffer_add_char(out, '[');
    add_string(out, entry->path);
    buffer_add_char(out, '"');
    if (site->options->no_source && catalogue.count == 0) {
        buffer_add(out, entry->parent->href);
        buffer_add(out, SPAN("index"));
    } else {
        buffer_add(out, entry->href);
        buffer_add_string(out, site->options->no_source ? FUNCTIONS_PAGE : SOURCE_PAGE);
    }
    buffer_add(out, buffer_span(&site->constants[V_ext]));
    buffer_add(out, SPAN("\",["));
    for (size_t i = 0; i < catalogue.count; i++) {
        add_string(out, catalogued_label(&catalogue.items[i]));
        buffer_add_number(out, catalogue.items[i].line);
        buffer_add_char(out, ',');
    }
    buffer_add(out, SPAN("]],\n"));
}

void search_index_write(const struct site *site, const struct file_catalogue *catalogues)
{
    int descriptor = site_create(site, INDEX_NAME);
    struct buffer text = { 0 };
    bool ok = true;

    if (descriptor < 0)
        return;
    buffer_add(&text, SPAN("var covfoldIndex = [\n"));
    for (size_t i = 0; ok && i < site->tree.files.count; i++) {
        add_file(&text, site, site->tree.files.items[i], catalogues[i]);
        if (text.size > FLUSH_SIZE) {
            ok = site_append(site, INDEX_NAME, descriptor, buffer_span(&text));
            text.size = 0;
        }
    }
    buffer_add(&text, SPAN("];\n"));
    if (ok)
        site_append(site, INDEX_NAME, descriptor, buffer_span(&text));
    site_close(site, INDEX_NAME, descriptor);
    buffer_free(&text);
}
