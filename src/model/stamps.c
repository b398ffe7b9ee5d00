#include "stamps.h"

#include <inttypes.h>

#include "table.h"

static int stamp_compare(const void *a, const void *b)
{
    const struct stamp *left = a, *right = b;

    if (left->line != right->line)
        return COMPARE(left->line, right->line);
    return left->value == right->value ? 0 : strcmp(left->value->text, right->value->text);
}

static void stamp_combine(void *into, const void *from)
{
    struct stamp *kept = into;
    const struct stamp *other = from;
    int order = other->input == kept->input ? COMPARE(other->input_line, kept->input_line)
                                            : strcmp(other->input->text, kept->input->text);
    if (order < 0)
        *kept = *other;
}

#define STAMPS                                                                                     \
    ((struct record_kind){ sizeof(struct stamp), stamp_compare, .combine = stamp_combine })

void draft_compact_stamps(struct draft *draft)
{
    table_settle(&draft->checksums.table, STAMPS);
    table_settle(&draft->versions.table, STAMPS);
}

static void merge(struct file *file, struct table *into, struct table *from, const char *input)
{
    struct stamp *stamps = from->items;

    if (from->count == 0)
        return;
    /* Only a new stamp keeps its input's name, or the file would hold one for every input. */
    const struct name *origin = NULL;
    struct name key = name_key(span_of(input));
    size_t kept = 0;
    for (size_t i = 0, next = 0; i < from->count; i++) {
        struct stamp stamp = stamps[i];
        stamp.value = file_intern(file, name_span(stamp.value));
        stamp.input = &key;
        next = table_seek(into, &stamp, next, STAMPS);
        if (table_has_at(into, next, &stamp, STAMPS)) {
            const struct stamp *known = record_at(into->items, next, STAMPS);
            if (strcmp(input, known->input->text) > 0)
                continue;
        }
        stamp.input = origin = origin ? origin : file_intern(file, name_span(&key));
        stamps[kept++] = stamp;
    }
    from->count = kept;
    table_merge(into, from, STAMPS);
}

void file_merge_stamps(struct file *file, struct draft *draft, const char *input)
{
    merge(file, &file->checksums.table, &draft->checksums.table, input);
    merge(file, &file->versions.table, &draft->versions.table, input);
}

static void report_conflict(const struct file *file, enum fault fault, const struct stamp *kept,
                            const struct stamp *other, struct diag *diag)
{
    char *what = fault == FAULT_VERSION ? xstrdup("the version")
                                        : xformat("the checksum of line %" PRIu32, kept->line);

    diag_error(diag, fault, (struct place){ other->input->text, other->input_line },
               "%s of %s is %s here but %s in %s:%" PRIu64 ", so the two measured different text",
               what, file->path.text, other->value->text, kept->value->text, kept->input->text,
               kept->input_line);
    free(what);
}

static void finish(const struct file *file, struct table *table, enum fault fault,
                   struct diag *diag)
{
    size_t kept = 0;
    bool reported = false;

    table_settle(table, STAMPS);
    struct stamp *stamps = table->items;
    for (size_t i = 0; i < table->count; i++) {
        if (kept == 0 || stamps[kept - 1].line != stamps[i].line) {
            stamps[kept++] = stamps[i];
        } else if (!reported) { /* One edit moves every line after it. */
            report_conflict(file, fault, &stamps[kept - 1], &stamps[i], diag);
            reported = true;
        }
    }
    table_shrink(table, kept);
}

void file_finish_stamps(struct file *file, struct diag *diag)
{
    finish(file, &file->checksums.table, FAULT_MISMATCH, diag);
    if (file->keeps_versions)
        table_settle(&file->versions.table, STAMPS);
    else
        finish(file, &file->versions.table, FAULT_VERSION, diag);
}
