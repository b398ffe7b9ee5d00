/* src/read/tracefile/grammar.c has the grammar. */
#include "own_records.h"

#include <inttypes.h>

enum { STRETCH_ROOM = 4 * (MAX_DIGITS + 1) };

static void write_source_facts(struct buffer *out, const struct file *file,
                               const struct section *section)
{
    const char *fingerprint = file_fingerprint(file);

    if (fingerprint)
        buffer_format(out, "#BLOB:%s\n", fingerprint);
    if (!fingerprint || file->has_unknown_text)
        buffer_add(out, SPAN("#BLOB:-\n"));
    for (size_t i = 0; section == file->sections.items[0] && i < file->excluded.ranges.count; i++)
        buffer_format(out, "#EXCL:%" PRIu32 ",%" PRIu32 "\n", file->excluded.ranges.items[i].first,
                      file->excluded.ranges.items[i].last);
}

static void write_traits(struct buffer *out, unsigned traits)
{
    static const char *const names[] = { TRAIT_NAMES };
    const char *joint = "#TELLS:";

    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (traits >> bit & 1) {
            buffer_format(out, "%s%s", joint, names[bit]);
            joint = ",";
        }
    buffer_repeat(out, '\n', traits != 0);
}

static void write_flags(struct buffer *out, const struct section *section)
{
    size_t start = out->size;
    unsigned seen = 0;

    buffer_add(out, SPAN("#ARMS:"));
    for (size_t i = 0; i < section->branches.count; i++) {
        unsigned flags = section->branches.items[i].flags / BRANCH_FIRST_OWN_FLAG;

        buffer_add_char(out, BRANCH_LETTERS[flags]);
        seen |= flags;
    }
    buffer_add_char(out, '\n');
    out->size = seen ? out->size : start;
}

static void add_stretch(struct buffer *out, struct stretch text)
{
    char *at = put_small_number(buffer_room(out, STRETCH_ROOM), line_of(text.start));

    if (column_of(text.start) > 0 || text.end != text.start) {
        at = put_small_number(put_span(at, SPAN(".")), column_of(text.start));
        at = put_small_number(put_span(at, SPAN("-")), line_of(text.end));
        at = put_small_number(put_span(at, SPAN(".")), column_of(text.end));
    }
    out->size = (size_t)(at - out->data);
}

static packed_meaning meaning_of_branch(const struct section *section, size_t index)
{
    return branch_packed_meaning(&section->branches.items[index]);
}

static packed_meaning meaning_of_condition(const struct section *section, size_t index)
{
    return section->conditions.items[index].meaning;
}

static void write_meanings(struct buffer *out, struct span tag, const struct section *section,
                           size_t count, packed_meaning meaning_of(const struct section *, size_t))
{
    size_t untold = 0;

    while (untold < count && !meaning_of(section, untold))
        untold++;
    for (size_t i = 0; untold < count && i < count; i++) {
        struct meaning meaning = meaning_unpack(meaning_of(section, i));

        if (i == 0)
            buffer_add(out, tag);
        buffer_add_char(out, meaning_letter(meaning.kind));
        if (meaning.kind > MEANS_DISPUTED)
            add_stretch(out, meaning.text);
        buffer_add_char(out, i + 1 < count ? ',' : '\n');
    }
}

static void write_region(struct buffer *out, const struct region *region)
{
    buffer_add(out, SPAN("#REGION:"));
    add_stretch(out, region->text);
    buffer_add_char(out, ',');
    buffer_add_number(out, region->count);
    buffer_add_char(out, ',');
    buffer_add_number(out, region->weight);
    buffer_add_char(out, '\n');
}

void own_records_write(struct buffer *out, const struct file *file, const struct section *section)
{
    write_source_facts(out, file, section);
    write_traits(out, file->traits);
    write_flags(out, section);
    write_meanings(out, SPAN("#BRMEAN:"), section, section->branches.count, meaning_of_branch);
    write_meanings(out, SPAN("#MCMEAN:"), section, section->conditions.count, meaning_of_condition);
    for (size_t i = 0; i < section->regions.count; i++)
        write_region(out, &section->regions.items[i]);
}
