#include "covfold/model/draft.h"

#include "checksum_records.h"
#include "covfold/model/checksum.h"

enum { MANY_RECORDS = 1 << 16, MANY_BYTES = 4 << 20 };

struct name *draft_name(struct draft *draft, struct span text)
{
    draft->name_bytes += sizeof(struct name) + text.size;
    if (LIKELY(draft->name_bytes < MANY_BYTES))
        return name_copy(&draft->names,
                         &(struct name){ .text = text.data, .size = (uint32_t)text.size });
    return name_intern(&draft->shared_names, &draft->names, text, sizeof(struct name), NULL);
}

void draft_add_checksum(struct draft *draft, uint32_t line, struct span value, uint64_t input_line)
{
    struct checksum md5;

    if (checksum_parse(value, &md5))
        value = span_of(md5.text);
    VEC_PUSH(draft->checksums, (struct checksum_record){ draft_name(draft, value),
                                                         .input_line = input_line, .line = line });
}

void draft_add_version(struct draft *draft, struct span value, uint64_t input_line)
{
    VEC_PUSH(draft->versions,
             (struct checksum_record){ draft_name(draft, value), .input_line = input_line });
}

static size_t draft_size(const struct draft *draft)
{
    return section_size(&draft->records) + draft->checksums.count + draft->versions.count;
}

void draft_compact(struct draft *draft)
{
    if (draft_size(draft) > 2 * draft->compacted_size + MANY_RECORDS) {
        section_finish(&draft->records);
        draft_compact_checksums(draft);
        draft->compacted_size = draft_size(draft);
    }
}

static void empty(struct table *table)
{
    table->count = table->sorted = 0;
}

void draft_clear(struct draft *draft)
{
    empty(&draft->records.lines.table);
    empty(&draft->records.functions.table);
    empty(&draft->records.branches.table);
    empty(&draft->records.conditions.table);
    empty(&draft->records.regions.table);
    empty(&draft->checksums.table);
    empty(&draft->versions.table);
    empty(&draft->fingerprints.table);
    draft->excluded.ranges.count = 0;
    draft->has_unknown_text = false;
    draft->traits = 0;
    draft->compacted_size = draft->name_bytes = 0;
    name_set_free(&draft->shared_names);
    arena_clear(&draft->names);
}

void draft_free(struct draft *draft)
{
    section_free_records(&draft->records);
    free(draft->checksums.items);
    free(draft->versions.items);
    free(draft->fingerprints.items);
    line_set_free(&draft->excluded);
    arena_free(&draft->names);
    name_set_free(&draft->shared_names);
    buffer_free(&draft->test);
    *draft = (struct draft){ 0 };
}
