#include "checks.h"

#include <inttypes.h>

#include "covfold/model/checksum.h"

/* A checksum that is no MD5 is that of no line. */
static bool contradicts(const struct checksum_record *record, struct span line)
{
    struct checksum claimed;

    return !checksum_parse(name_span(record->value), &claimed) ||
           !checksum_fits(&claimed, line, record->line);
}

void check_checksums(const struct filtered_file *target)
{
    struct file *file = target->file;
    size_t known = file->checksums.count, at = 0;
    bool reported = false;

    for (size_t i = 0; i < target->kept.lines.count; i++) {
        uint32_t number = target->kept.lines.items[i].number;
        struct span line = line_text(target->text, number);
        bool exists = outline_has_line(target->text, number);

        while (at < known && file->checksums.items[at].line < number)
            at++;
        if (at == known || file->checksums.items[at].line != number) {
            if (!exists)
                continue;
            struct checksum checksum = checksum_of(line);
            const struct name *value = file_intern(file, span_of(checksum.text));

            VEC_PUSH(file->checksums,
                     (struct checksum_record){ value, &file->path, number, number });
        } else if (!reported && (!exists || contradicts(&file->checksums.items[at], line))) {
            reported = true;
            diag_error(target->diag, FAULT_VERSION, (struct place){ file->path.text, number },
                       "this line does not match its checksum in %s: the source has changed",
                       file->checksums.items[at].input->text);
        }
    }
}

struct peak {
    uint64_t count;
    uint32_t line;
};

static void raise_peak(struct peak *peak, uint32_t line, uint64_t count)
{
    if (count > peak->count)
        *peak = (struct peak){ count, line };
}

void check_counts(const struct filtered_file *target, uint64_t limit)
{
    const struct section *kept = &target->kept;
    struct peak peak = { 0 };

    for (size_t i = 0; i < kept->lines.count; i++)
        raise_peak(&peak, kept->lines.items[i].number, kept->lines.items[i].count);
    for (size_t i = 0; i < kept->functions.count; i++)
        raise_peak(&peak, kept->functions.items[i].line, kept->functions.items[i].calls);
    for (size_t i = 0; i < kept->branches.count; i++)
        raise_peak(&peak, kept->branches.items[i].line, kept->branches.items[i].count);
    for (size_t i = 0; i < kept->conditions.count; i++)
        raise_peak(&peak, kept->conditions.items[i].line, kept->conditions.items[i].count);
    if (peak.count > limit)
        diag_error(target->diag, FAULT_EXCESSIVE,
                   (struct place){ target->file->path.text, peak.line },
                   "the count %" PRIu64 " is above excessive_count_threshold (%" PRIu64 ")",
                   peak.count, limit);
}
