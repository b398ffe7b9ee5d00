#include "checksum_records.h"

#include <inttypes.h>

#include "table.h"

static int checksum_record_compare(const void *a, const void *b)
{
    const struct checksum_record *left = a, *right = b;

    if (left->line != right->line)
        return COMPARE(left->line, right->line);
    return left->value == right->value ? 0 : strcmp(left->value->text, right->value->text);
}

static void checksum_record_combine(void *into, const void *from)
{
    struct checksum_record *kept = into;
    const struct checksum_record *other = from;
    int order = other->input == kept->input ? COMPARE(other->input_line, kept->input_line)
                                            : strcmp(other->input->text, kept->input->text);
    if (order < 0)
        *kept = *other;
}

#define CHECKSUMS                                                                                  \
    ((struct record_kind){ sizeof(struct checksum_record), checksum_record_compare,                \
                           .combine = checksum_record_combine })

void draft_compact_checksums(struct draft *draft)
{
    table_settle(&draft->checksums.table, CHECKSUMS);
    table_settle(&draft->versions.table, CHECKSUMS);
}

static void merge(struct file *file, struct table *into, struct table *from, const char *input)
{
    struct checksum_record *records = from->items;

    if (from->count == 0)
        return;
    /* Only a new record keeps its input's name, or the file would hold one for every input. */
    const struct name *origin = NULL;
    struct name key = name_key(span_of(input));
    size_t kept = 0;
    for (size_t i = 0, next = 0; i < from->count; i++) {
        struct checksum_record record = records[i];
        record.value = file_intern(file, name_span(record.value));
        record.input = &key;
        next = table_seek(into, &record, next, CHECKSUMS);
        if (table_has_at(into, next, &record, CHECKSUMS)) {
            const struct checksum_record *known = record_at(into->items, next, CHECKSUMS);
            if (strcmp(input, known->input->text) > 0)
                continue;
        }
        record.input = origin = origin ? origin : file_intern(file, name_span(&key));
        records[kept++] = record;
    }
    from->count = kept;
    table_merge(into, from, CHECKSUMS);
}

void file_merge_checksums(struct file *file, struct draft *draft, const char *input)
{
    merge(file, &file->checksums.table, &draft->checksums.table, input);
    merge(file, &file->versions.table, &draft->versions.table, input);
    merge(file, &file->fingerprints.table, &draft->fingerprints.table, input);
}

/* What a table holds. */
struct claim {
    const char *name;
    enum fault fault; /* of a conflict */
    bool is_of_line;
};

static void report_conflict(const struct file *file, struct claim claim,
                            const struct checksum_record *kept, const struct checksum_record *other,
                            struct diag *diag)
{
    struct buffer what = { 0 }, where = { 0 };

    buffer_add_string(&what, claim.name);
    if (claim.is_of_line)
        buffer_format(&what, " of line %" PRIu32, kept->line);
    buffer_add(&where, name_span(kept->input));
    if (kept->input_line > 0)
        buffer_format(&where, ":%" PRIu64, kept->input_line);
    diag_error(diag, claim.fault, (struct place){ other->input->text, other->input_line },
               "the %s of %s is %s here but %s in %s, so the two measured different text",
               buffer_string(&what), file->path.text, other->value->text, kept->value->text,
               buffer_string(&where));
    buffer_free(&what);
    buffer_free(&where);
}

static void finish(const struct file *file, struct table *table, struct claim claim,
                   struct diag *diag)
{
    size_t kept = 0;
    bool reported = false;

    table_settle(table, CHECKSUMS);
    struct checksum_record *records = table->items;
    for (size_t i = 0; i < table->count; i++) {
        if (kept == 0 || records[kept - 1].line != records[i].line) {
            records[kept++] = records[i];
        } else if (!reported) { /* One edit moves every line after it. */
            report_conflict(file, claim, &records[kept - 1], &records[i], diag);
            reported = true;
        }
    }
    table_shrink(table, kept);
}

void file_finish_checksums(struct file *file, bool keeps_versions, struct diag *diag)
{
    finish(file, &file->checksums.table, (struct claim){ "checksum", FAULT_MISMATCH, true }, diag);
    finish(file, &file->fingerprints.table, (struct claim){ "fingerprint", FAULT_MISMATCH, false },
           diag);
    if (keeps_versions)
        table_settle(&file->versions.table, CHECKSUMS);
    else
        finish(file, &file->versions.table, (struct claim){ "version", FAULT_VERSION, false },
               diag);
}
