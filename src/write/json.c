/* json.c - the summary for programs. Each file is built and dumped alone, on a line of its own, so
 * that no tree of all the files is ever held. */
#include <jansson.h>

#include "covfold/base/text.h"
#include "covfold/write/summaries.h"

/* Jansson's only way to fail here is to run out of memory. */
static void check(int status)
{
    if (status != 0)
        out_of_memory();
}

static void set(json_t *object, const char *key, json_t *value)
{
    check(json_object_set_new(object, key, value));
}

static int append_dumped(const char *bytes, size_t size, void *out)
{
    buffer_add(out, (struct span){ bytes, size });
    return 0;
}

/* Appends `before` and `value`, which it frees. */
static void dump(struct buffer *out, const char *before, json_t *value)
{
    buffer_add_string(out, before);
    check(json_dump_callback(value, append_dumped, out, 0));
    json_decref(value);
}

static json_t *new_ratio(struct ratio ratio)
{
    return json_pack("{sIsI}", "hit", (json_int_t)ratio.hit, "found", (json_int_t)ratio.found);
}

static json_t *with_totals(json_t *object, const struct totals *totals)
{
    for (enum metric metric = 0; metric < METRICS; metric++)
        if (metric != METRIC_CONDITIONS || totals->of[metric].found > 0)
            set(object, metric_name(metric), new_ratio(totals->of[metric]));
    return object;
}

static json_t *new_file(const char *path)
{
    static const struct escapes keep_tabs = { .ascii['\t'] = "\t" };
    struct buffer text = { 0 };

    text_append(&text, span_of(path), &keep_tabs);
    json_t *file = json_pack("{ss}", "path", buffer_string(&text));
    buffer_free(&text);
    return file;
}

static json_t *new_ranges(const struct file_changes *file, enum change change)
{
    json_t *ranges = must_allocate(json_array());
    struct line_range range;

    for (size_t cursor = 0; next_changed_range(file, change, &cursor, &range);)
        check(json_array_append_new(
            ranges, json_pack("[II]", (json_int_t)range.first, (json_int_t)range.last)));
    return ranges;
}

static json_t *new_patch(const struct changes *changes)
{
    json_t *patch = new_ratio(changes->counts.patch), *files = json_array();

    set(patch, "diff_files", json_integer((json_int_t)changes->diff_files));
    set(patch, "diff_files_found", json_integer((json_int_t)changes->diff_files_found));
    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        if (file->counts.patch.found == 0)
            continue;
        json_t *entry = new_file(file->path);
        check(json_object_update_new(entry, new_ratio(file->counts.patch)));
        set(entry, "missed", new_ranges(file, CHANGE_NEW_MISSED));
        check(json_array_append_new(files, entry));
    }
    set(patch, "files", files);
    return patch;
}

/* Categories that are empty are left out. */
static json_t *with_categories(json_t *object, const struct change_counts *counts)
{
    set(object, "baseline", with_totals(json_object(), &counts->baseline));
    for (enum metric metric = 0; metric < METRICS; metric++) {
        json_t *categories = json_object();

        for (enum change change = 0; change < CHANGE_KINDS; change++)
            if (counts->of[metric][change] > 0)
                set(categories, change_key(change),
                    json_integer((json_int_t)counts->of[metric][change]));
        set(object, metric_name(metric), categories);
    }
    return object;
}

static json_t *new_changes(const struct changes *changes)
{
    json_t *all = with_categories(json_object(), &changes->counts), *files = json_array();

    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        if (!file_has_changes(file))
            continue;
        json_t *entry = with_categories(new_file(file->path), &file->counts);
        set(entry, "gained", new_ranges(file, CHANGE_GAINED));
        set(entry, "lost", new_ranges(file, CHANGE_LOST));
        check(json_array_append_new(files, entry));
    }
    set(all, "files", files);
    return all;
}

void json_summary(struct buffer *out, const struct coverage *coverage,
                  const struct changes *changes)
{
    dump(out, "{\"schema\": 1,\n \"totals\": ", with_totals(json_object(), &coverage->totals));
    buffer_add_string(out, ",\n \"files\": [");
    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        dump(out, i == 0 ? "\n  " : ",\n  ", with_totals(new_file(file->path.text), &file->totals));
    }
    buffer_add_char(out, ']');
    if (changes && changes->has_diff)
        dump(out, ",\n \"patch\": ", new_patch(changes));
    if (changes && changes->has_baseline)
        dump(out, ",\n \"changes\": ", new_changes(changes));
    buffer_add_string(out, "}\n");
}
