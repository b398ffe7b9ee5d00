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

/* Appends `before` and all of `object` but its end, and starts its member "files". */
static void open_files(struct buffer *out, const char *before, json_t *object)
{
    dump(out, before, object);
    out->size--;
    buffer_add_string(out, ", \"files\": [");
}

static void add_file(struct buffer *out, json_t *file)
{
    dump(out, span_ends_with(buffer_span(out), SPAN("[")) ? "\n  " : ",\n  ", file);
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

static void add_patch(struct buffer *out, const struct changes *changes)
{
    json_t *patch = new_ratio(changes->counts.patch);

    set(patch, "diff_files", json_integer((json_int_t)changes->diff_files));
    set(patch, "diff_files_found", json_integer((json_int_t)changes->diff_files_found));
    open_files(out, ",\n \"patch\": ", patch);
    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        if (file->counts.patch.found == 0)
            continue;
        json_t *entry = new_file(file->path);
        check(json_object_update_new(entry, new_ratio(file->counts.patch)));
        set(entry, "missed", new_ranges(file, CHANGE_NEW_MISSED));
        add_file(out, entry);
    }
    buffer_add_string(out, "]}");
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

static void add_changes(struct buffer *out, const struct changes *changes)
{
    open_files(out, ",\n \"changes\": ", with_categories(json_object(), &changes->counts));
    for (size_t i = 0; i < changes->files.count; i++) {
        const struct file_changes *file = &changes->files.items[i];
        if (!file_has_changes(file))
            continue;
        json_t *entry = with_categories(new_file(file->path), &file->counts);
        set(entry, "gained", new_ranges(file, CHANGE_GAINED));
        set(entry, "lost", new_ranges(file, CHANGE_LOST));
        add_file(out, entry);
    }
    buffer_add_string(out, "]}");
}

void json_summary(struct buffer *out, const struct coverage *coverage,
                  const struct changes *changes)
{
    dump(out, "{\"schema\": 1,\n \"totals\": ", with_totals(json_object(), &coverage->totals));
    buffer_add_string(out, ",\n \"files\": [");
    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file *file = coverage->files.items[i];
        add_file(out, with_totals(new_file(file->path.text), &file->totals));
    }
    buffer_add_char(out, ']');
    if (changes && changes->has_diff)
        add_patch(out, changes);
    if (changes && changes->has_baseline)
        add_changes(out, changes);
    buffer_add_string(out, "}\n");
}
