#include "assets.h"

#include <inttypes.h>
#include <xxhash.h>

#include "covfold/base/files.h"
#include "covfold/base/stream.h"
#include "embedded.h"

static bool read_users_file(const struct site *site, const char *path, struct buffer *text)
{
    const char *failure = path ? read_text_file(path, SETTINGS_LIMIT, text) : NULL;

    return !failure ||
           diag_fail(site->rt->diag, (struct place){ path, 0 }, "cannot read: %s", failure);
}

bool assets_load(struct site *site)
{
#define VALUE_NAME(name) #name,
    static const char *const names[] = { TEMPLATE_VALUES(VALUE_NAME) NULL };
    static const char *const files[TEMPLATE_COUNT] = {
        [TEMPLATE_INDEX] = "index.html",
        [TEMPLATE_SOURCE] = "source.html",
        [TEMPLATE_FILE_FUNCTIONS] = "file-functions.html",
        [TEMPLATE_FUNCTIONS] = "functions.html",
        [TEMPLATE_TESTS] = "tests.html",
        [TEMPLATE_TEST_ONLY] = "test-only.html",
        [TEMPLATE_DESCRIPTIONS] = "descriptions.html",
        [TEMPLATE_CHANGES] = "changes.html",
        [TEMPLATE_ABOUT] = "about.html",
        [TEMPLATE_RISK] = "risk.html",
        [TEMPLATE_GROUPS] = "groups.html",
        [TEMPLATE_GROUP] = "group.html",
    };
    const char *directory = site->options->template_directory;

    site->template_files =
        (struct template_files){ site->rt->diag, site->rt->staging, .directory = directory };
    if (directory && !is_directory(directory))
        return diag_fail(site->rt->diag, (struct place){ directory, 0 },
                         "--template-dir needs a directory");
    for (size_t i = 0; i < TEMPLATE_COUNT; i++) {
        struct span text;

        if (!template_file_read(&site->template_files, span_of(files[i]), &text) ||
            !template_compile(&site->templates[i], &site->template_files, names, files[i], text))
            return false;
        template_mark_values(&site->templates[i], site->shows[i]);
    }
    return template_file_read(&site->template_files, SPAN("search-index.js"),
                              &site->index_unpacker) &&
           read_users_file(site, site->options->prolog_file, &site->prolog) &&
           read_users_file(site, site->options->epilog_file, &site->epilog);
}

/* The name carries a hash, so that no cache pairs a new page with an old asset. */
static bool save_asset(struct site *site, enum value_id id, const char *extension, struct span text)
{
    struct buffer *name = &site->constants[id];

    buffer_format(name, ASSET_PREFIX "%0*" PRIx32 ".%s", ASSET_HASH_DIGITS,
                  (uint32_t)XXH3_64bits(text.data, text.size), extension);
    return site_save(site, buffer_string(name), text);
}

static bool copy_asset(struct site *site, enum value_id id, const char *file)
{
    struct span text;

    return template_file_read(&site->template_files, span_of(file), &text) &&
           save_asset(site, id, strrchr(file, '.') + 1, text);
}

static bool add_template_file(struct site *site, struct span name, struct buffer *out)
{
    struct span text;

    if (!template_file_read(&site->template_files, name, &text))
        return false;
    buffer_add(out, text);
    return true;
}

/* Appends the files of `folder`, unless the user has one file, `whole`, in place of them all. */
static bool join_parts(struct site *site, struct span folder, struct span whole, struct buffer *out)
{
    if (template_file_is_replaced(&site->template_files, whole))
        return add_template_file(site, whole, out);
    for (const struct embedded_file *part = embedded_files; part->name; part++)
        if (span_starts_with(span_of(part->name), folder) &&
            !add_template_file(site, span_of(part->name), out))
            return false;
    return true;
}

/* Options that only affect style go here, since a prolog may replace the <html> tag. */
static bool write_stylesheet(struct site *site, struct buffer *text)
{
    if (!join_parts(site, SPAN("style/"), SPAN("site.css"), text))
        return false;
    buffer_format(text, ".code { tab-size: %u; }\n", site->options->tab_size);
    if (site->options->dark)
        buffer_add(text, SPAN(":root { color-scheme: dark; }\n"));
    return save_asset(site, V_stylesheet, "css", buffer_span(text));
}

/* The parts share one scope, which is not the page's. */
static bool write_script(struct site *site, struct buffer *text)
{
    text->size = 0;
    buffer_add_string(text, "\"use strict\";{\n");
    if (!join_parts(site, SPAN("script/"), SPAN("site.js"), text))
        return false;
    buffer_add_string(text, "}\n");
    return save_asset(site, V_script, "js", buffer_span(text));
}

static bool write_users_stylesheet(struct site *site, struct buffer *text)
{
    return read_users_file(site, site->options->css_file, text) &&
           save_asset(site, V_user_stylesheet, "css", buffer_span(text));
}

static bool write_gzip_notice(const struct site *site, struct buffer *text)
{
    text->size = 0;
    buffer_format(text, GZIP_NOTICE "%s\n", site->options->extension);
    return site_save(site, ".htaccess", buffer_span(text));
}

bool assets_write(struct site *site)
{
    const struct site_options *options = site->options;
    struct buffer text = { 0 };
    bool ok = write_stylesheet(site, &text) && write_script(site, &text) &&
              copy_asset(site, V_icon, "icon.svg") &&
              (!options->css_file || write_users_stylesheet(site, &text)) &&
              (!options->gzip || write_gzip_notice(site, &text));

    buffer_free(&text);
    if (ok && options->template_directory && site->template_files.replaced == 0)
        diag_warn(site->rt->diag, FAULT_UNUSED, (struct place){ options->template_directory, 0 },
                  "no file here has the name of a template, such as site.css or header.html");
    return ok;
}
