/* A section is written in lcov's order:
 *   TN SF VER, functions FNF FNH, BRDA BRF BRH, MCDC MCF MCH, DA LF LH, own records, end_of_record
 * src/read/tracefile/grammar.c has the grammar. */
#include "covfold/write/tracefile.h"

#include <stdatomic.h>

#include "covfold/base/outfile.h"
#include "covfold/model/fingerprint.h"
#include "covfold/model/packing.h"
#include "covfold/write/outputs.h"
#include "line_branches.h"
#include "own_records.h"

/* Room for a record's tag, numbers and punctuation. */
enum { RECORD_ROOM = 128 };

/* What a dialect has no syntax for. */
enum loss {
    LOSS_END_LINES,
    LOSS_UNEQUAL_END_LINES,
    LOSS_FLAGS,
    LOSS_UNREACHABLE,
    LOSS_LABELS,
    LOSS_RIVALS,
    LOSS_CONDITIONS,
    LOSS_VERSIONS,
    LOSS_KINDS
};

static const char *const loss_texts[LOSS_KINDS] = {
    [LOSS_END_LINES] = "the end lines of functions are left out",
    [LOSS_UNEQUAL_END_LINES] = "functions that start on one line all get the largest end line",
    [LOSS_FLAGS] = "flags of branches are left out",
    [LOSS_UNREACHABLE] = "branches that are marked unreachable are left out",
    [LOSS_LABELS] = "branch ids that are text become numbers",
    [LOSS_RIVALS] = "of two producers' branches on a line, only those that count are kept",
    [LOSS_CONDITIONS] = "MC/DC conditions are left out",
    [LOSS_VERSIONS] = "VER records are left out",
};

struct writer {
    const struct coverage *coverage;
    enum dialect dialect;
    atomic_bool lost[LOSS_KINDS];
};

const char *dialect_name(enum dialect dialect)
{
    static const char *const names[] = { NULL, "covfold", "1.16", "2.0", "2.5" };

    return names[dialect];
}

enum dialect tracefile_dialect(const struct tracefile_options *options, const char *path)
{
    bool is_named = span_ends_with(span_of(path), SPAN(".covfold")) ||
                    span_ends_with(span_of(path), SPAN(".covfold.gz"));

    return is_named ? DIALECT_COVFOLD : options->dialect;
}

static bool is_before_2_5(const struct writer *writer)
{
    return writer->dialect == DIALECT_1_16 || writer->dialect == DIALECT_2_0;
}

/* Records are written through a cursor, with one check for room each. */
static ALWAYS_INLINE char *begin(struct buffer *out, struct span tag, size_t text_size)
{
    return put_span(buffer_room(out, RECORD_ROOM + text_size), tag);
}

static ALWAYS_INLINE char *put_field(char *at, uint64_t number)
{
    at = put_small_number(at, number);
    *at = ',';
    return at + 1;
}

static char *put_name(char *at, const struct name *name)
{
    return put_span(at, name_span(name));
}

static void end(struct buffer *out, char *at)
{
    *at = '\n';
    out->size = (size_t)(at + 1 - out->data);
}

static void write_text(struct buffer *out, struct span tag, struct span text)
{
    end(out, put_span(begin(out, tag, text.size), text));
}

static void write_totals(struct buffer *out, struct span found, struct span hit, struct ratio ratio)
{
    end(out, put_number(begin(out, found, 0), ratio.found));
    end(out, put_number(begin(out, hit, 0), ratio.hit));
}

static void write_named_functions(struct writer *writer, struct buffer *out,
                                  const struct section *section)
{
    for (size_t i = 0; i < section->functions.count; i++) {
        const struct function *function = function_in_turn(section, i);
        char *at = put_field(begin(out, SPAN("FN:"), function->name->size), function->line);
        if (function->end_line && writer->dialect == DIALECT_1_16)
            writer->lost[LOSS_END_LINES] = true;
        else if (function->end_line)
            at = put_field(at, function->end_line);
        end(out, put_name(at, function->name));
        outfile_spill(out);
    }
    for (size_t i = 0; i < section->functions.count; i++) {
        const struct function *function = function_in_turn(section, i);
        char *at = put_field(begin(out, SPAN("FNDA:"), function->name->size), function->calls);
        end(out, put_name(at, function->name));
        outfile_spill(out);
    }
}

static void write_indexed_functions(struct writer *writer, struct buffer *out,
                                    const struct section *section)
{
    const struct function *functions = section->functions.items;
    size_t count = section->functions.count;

    for (size_t first = 0, last = 0, index = 0; first < count; index++) {
        uint32_t line = functions[first].line, end_line = 0;
        for (; last < count && functions[last].line == line; last++)
            end_line = MAX(end_line, functions[last].end_line);
        char *at = put_field(begin(out, SPAN("FNL:"), 0), index);
        end(out, end_line ? put_number(put_field(at, line), end_line) : put_number(at, line));
        for (; first < last; first++) {
            const struct function *alias = function_in_turn(section, first);
            if (alias->end_line && alias->end_line != end_line)
                writer->lost[LOSS_UNEQUAL_END_LINES] = true;
            at = put_field(begin(out, SPAN("FNA:"), alias->name->size), index);
            end(out, put_name(put_field(at, alias->calls), alias->name));
            outfile_spill(out);
        }
    }
}

static char *put_block(struct writer *writer, char *at, const struct branch *branch)
{
    if (branch->flags & (BRANCH_EXCEPTION | BRANCH_FALLTHROUGH)) {
        bool is_exception = branch->flags & BRANCH_EXCEPTION;
        if (is_exception ? writer->dialect == DIALECT_1_16 : is_before_2_5(writer))
            writer->lost[LOSS_FLAGS] = true;
        else
            *at++ = is_exception ? 'e' : 'f';
    } else if (branch->flags & BRANCH_CAPTURED_FALLTHROUGH && writer->dialect == DIALECT_2_5) {
        *at++ = 'f';
    }
    if (branch->flags & BRANCH_UNREACHABLE)
        *at++ = 'U';
    if (branch->block >= 0)
        return put_field(at, (uint64_t)branch->block);
    if (dialect_is_of_lcov(writer->dialect)) /* lcov reads no sign, and writes -1 in this way */
        return put_field(at, (uint32_t)branch->block);
    *at++ = '-';
    return put_field(at, (uint64_t)-branch->block);
}

/* Whether another producer's blocks count on its line. lcov would add the two up. */
static bool is_outranked(const struct file *file, const struct branch *branch)
{
    const struct branch *counted =
        &file->all->branches.items[SEEK_LINE(file->all->branches, line, branch->line)];

    return MAX(branch_numbering(branch), BY_TEXT) != MAX(branch_numbering(counted), BY_TEXT);
}

static void write_branches(struct writer *writer, struct buffer *out, const struct file *file,
                           const struct section *section)
{
    uint64_t id = 0;

    for (size_t i = 0; i < section->branches.count; i++) {
        const struct branch *branch = &section->branches.items[i];
        const struct name *label = branch_label(branch);

        id = branch_plain_id(section, i, id);
        if (file->has_rival_branches && dialect_is_of_lcov(writer->dialect) &&
            is_outranked(file, branch)) {
            writer->lost[LOSS_RIVALS] = true;
            continue;
        }
        if (label && writer->dialect == DIALECT_1_16) {
            label = NULL;
            writer->lost[LOSS_LABELS] = true;
        }
        if (branch->flags & BRANCH_UNREACHABLE && is_before_2_5(writer)) {
            writer->lost[LOSS_UNREACHABLE] = true;
            continue;
        }
        char *at = put_field(begin(out, SPAN("BRDA:"), label ? label->size : 0), branch->line);
        at = put_block(writer, at, branch);
        at = label ? put_name(at, label) : put_small_number(at, id);
        *at++ = ',';
        if (branch->flags & BRANCH_EVALUATED)
            at = put_number(at, branch->count);
        else
            *at++ = '-';
        end(out, at);
    }
}

static void write_conditions(struct buffer *out, const struct section *section)
{
    for (size_t i = 0; i < section->conditions.count; i++) {
        const struct condition *condition = &section->conditions.items[i];
        char *at = put_field(begin(out, SPAN("MCDC:"), condition->text->size), condition->line);
        if (condition->unreachable)
            *at++ = 'U';
        at = put_span(put_field(at, condition->group_size),
                      condition->sense ? SPAN("t,") : SPAN("f,"));
        at = put_field(put_field(at, condition->count), condition->index);
        end(out, put_name(at, condition->text));
    }
}

/* Most of a tracefile, so the room is checked once for many. */
static void write_plain_lines(struct buffer *out, const struct line *lines, size_t count)
{
    enum { MANY = 256 };

    for (size_t i = 0; i < count;) {
        char *at = buffer_room(out, (size_t)MANY * RECORD_ROOM);

        for (size_t last = MIN(i + MANY, count); i < last; i++) {
            at = put_number(put_field(put_span(at, SPAN("DA:")), lines[i].number), lines[i].count);
            *at++ = '\n';
        }
        out->size = (size_t)(at - out->data);
    }
}

static void write_lines(struct buffer *out, const struct file *file, const struct section *section)
{
    const struct checksum_record *checksums = file->checksums.items;

    if (file->checksums.count == 0) {
        write_plain_lines(out, section->lines.items, section->lines.count);
        return;
    }
    for (size_t i = 0, next = 0; i < section->lines.count; i++) {
        struct line line = section->lines.items[i];
        while (next < file->checksums.count && checksums[next].line < line.number)
            next++;
        bool has_checksum = next < file->checksums.count && checksums[next].line == line.number;
        char *at = begin(out, SPAN("DA:"), has_checksum ? checksums[next].value->size : 0);
        at = put_field(at, line.number);
        end(out, has_checksum ? put_name(put_field(at, line.count), checksums[next].value)
                              : put_number(at, line.count));
    }
}

static void write_records(struct writer *writer, struct buffer *out, const struct file *file,
                          const struct section *section, struct totals totals)
{
    write_text(out, SPAN("TN:"), name_span(&section->test));
    write_text(out, SPAN("SF:"), span_of(file->identity->spelling));
    if (file->versions.count > 0 && writer->dialect == DIALECT_1_16)
        writer->lost[LOSS_VERSIONS] = true;
    else if (file->versions.count > 0)
        write_text(out, SPAN("VER:"), name_span(file->versions.items[0].value));

    if (writer->dialect == DIALECT_2_5)
        write_indexed_functions(writer, out, section);
    else
        write_named_functions(writer, out, section);
    if (!writer->coverage->merge.drop[METRIC_FUNCTIONS])
        write_totals(out, SPAN("FNF:"), SPAN("FNH:"), totals.of[METRIC_FUNCTIONS]);

    write_branches(writer, out, file, section);
    if (section->branches.count > 0)
        write_totals(out, SPAN("BRF:"), SPAN("BRH:"), totals.of[METRIC_BRANCHES]);

    if (section->conditions.count > 0 && is_before_2_5(writer)) {
        writer->lost[LOSS_CONDITIONS] = true;
    } else if (section->conditions.count > 0) {
        write_conditions(out, section);
        write_totals(out, SPAN("MCF:"), SPAN("MCH:"), totals.of[METRIC_CONDITIONS]);
    }

    write_lines(out, file, section);
    write_totals(out, SPAN("LF:"), SPAN("LH:"), totals.of[METRIC_LINES]);
}

static void write_file(void *context, size_t index, unsigned worker, struct buffer *out)
{
    struct writer *writer = context;
    const struct file *file = writer->coverage->files.items[index];

    (void)worker;
    for (size_t i = 0; i < file->sections.count; i++) {
        const struct section *section = file->sections.items[i];
        struct section records = section_unpacked(section);

        write_records(writer, out, file, &records,
                      section == file->all
                          ? file->totals
                          : file_section_totals(file, &records, writer->coverage->fold_aliases));
        section_drop_unpacked(&records);
        if (writer->dialect == DIALECT_COVFOLD)
            own_records_write(out, file, section);
        buffer_add(out, SPAN("end_of_record\n"));
        outfile_spill(out);
    }
}

static void write_comments(struct outfile *out, const struct writer *writer,
                           const struct strings *comments)
{
    const identity_list *lacking = &writer->coverage->lacking;
    struct buffer text = { 0 };

    if (writer->dialect == DIALECT_COVFOLD) {
        buffer_format(&text, COVFOLD_HEADER "%d\n", COVFOLD_VERSION);
        for (size_t i = 0; i < lacking->count; i++)
            write_text(&text, SPAN("#LACKS:"), span_of(lacking->items[i]->spelling));
    }
    for (size_t i = 0; i < comments->count; i++)
        for (struct span rest = span_of(comments->items[i]), line; span_take_line(&rest, &line);)
            write_text(&text, SPAN("#"), line);
    outfile_write(out, buffer_span(&text));
    buffer_free(&text);
}

/* Warns of what the dialect cannot hold. */
static bool write_tracefile(const struct runtime *rt, const char *path,
                            const struct output_subject *subject)
{
    const struct tracefile_options *options = subject->options.tracefile;
    const struct coverage *coverage = subject->coverage;
    enum dialect dialect = tracefile_dialect(options, path);
    struct writer writer = { .coverage = coverage, .dialect = dialect };
    struct outfile *out = outfile_open_in_members(rt, path);

    if (!out)
        return false;
    if (dialect != DIALECT_2_0) /* It takes a comment for a broken record. */
        write_comments(out, &writer, &options->comments);
    outfile_write_parts(out, coverage->files.count, write_file, &writer);
    if (options->of_capture)
        writer.lost[LOSS_END_LINES] = writer.lost[LOSS_FLAGS] = false;
    for (enum loss loss = 0; loss < LOSS_KINDS; loss++)
        if (writer.lost[loss])
            diag_warn(rt->diag, FAULT_UNSUPPORTED, NOWHERE, "for the sake of lcov %s, %s",
                      dialect_name(dialect), loss_texts[loss]);
    return outfile_close(out);
}

const struct output_format lcov_output = {
    .needs = NEEDS_TEST_NAMES,
    .input_format = "a tracefile",
    .write = write_tracefile,
};
