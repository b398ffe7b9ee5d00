/* TN:TEST                              names the test from here on
 * SF:PATH or KF:PATH                   opens a section, and end_of_record closes it
 * VER:TEXT
 * FN:LINE[,END],NAME  FNDA:COUNT,NAME  or  FNL:INDEX,LINE[,END]  FNA:INDEX,COUNT,NAME
 * DA:LINE,COUNT[,CHECKSUM]
 * BRDA:LINE,[e|f][U]BLOCK,ID,COUNT     ID may be text with commas, and COUNT may be "-"
 * BA:LINE,0|1|2                        older Bazel: not reached, reached, or taken
 * MCDC:LINE,[U]SIZE,t|f,COUNT,INDEX,TEXT
 * LF LH FNF FNH BRF BRH MCF MCH        totals, which are never trusted
 *
 * A .covfold file adds these, which lcov takes for comments:
 * #covfold VERSION                     before the first section
 * #LACKS:PATH                          likewise: a file that could not be carried forward
 * #BLOB:FINGERPRINT|-                  the text that was measured, or "-" if that was not known
 * #ARMS:LETTERS                        the own flags of each BRDA so far; see BRANCH_LETTERS
 * #EXCL:FIRST,LAST                     lines that filters have taken out
 * #TELLS:TRAIT,...                     what the producer could tell; see TRAIT_NAMES
 * #REGION:STRETCH,COUNT,WEIGHT         a STRETCH is LINE.COLUMN-LINE.COLUMN, or only a LINE
 * #BRMEAN:MEANING,...                  of each BRDA so far: a letter of MEANINGS, and any STRETCH
 * #MCMEAN:MEANING,...                  likewise of each MCDC */
#include "grammar.h"

#include "../input.h"
#include "covfold/model/fingerprint.h"

enum { LONGEST_QUOTE = 80 };

static void skip_spaces(struct span *rest)
{
    while (rest->size > 0 && is_space(rest->data[0]))
        *rest = span_after(*rest, 1);
}

/* Takes the comma after a field, or finds the end of the record. */
static bool end_field(struct span *rest)
{
    skip_spaces(rest);
    return rest->size == 0 || span_take_char(rest, ',');
}

static bool take_number(struct span *rest, uint32_t *number)
{
    skip_spaces(rest);
    return span_take_u32(rest, number) && end_field(rest);
}

/* Whether the field that was just taken had a comma after it. */
static bool has_more(struct span rest)
{
    return rest.data[-1] == ',';
}

static bool take_line_number(struct parser *parser, struct span *rest, uint32_t *line)
{
    if (!take_number(rest, line))
        return false;
    if (*line == 0)
        diag_warn(parser->diag, FAULT_FORMAT, parser->place,
                  "a record for line 0 is kept, though lines count from 1");
    return true;
}

/* Counts that Perl or JavaScript printed as floats, such as 3.7e+19, and negative ones. One that is
 * no number is 0, as in lcov: to drop its record when the error is ignored would raise the rate. */
static uint64_t odd_count(struct parser *parser, struct span field)
{
    char *text = xspandup(span_trim(field)), *end = text;
    long double value = text[strspn(text, "0123456789+-.eE")] ? 0 : strtold(text, &end);
    bool is_number = end > text && *end == '\0';

    free(text);
    if (is_number && value < 0)
        diag_warn(parser->diag, FAULT_NEGATIVE, parser->place,
                  "a negative count is taken as 0; if the program has threads, compile it with "
                  "-fprofile-update=atomic");
    parser->has_bad_count = !is_number;
    return !is_number ? 0 : value >= 0x1p64L ? UINT64_MAX : (uint64_t)MAX(value, 0);
}

static bool take_count(struct parser *parser, struct span *rest, uint64_t *count)
{
    struct span after = *rest, field;

    if (LIKELY(span_take_u64(&after, count) && end_field(&after))) {
        *rest = after;
        return true;
    }
    if (!span_take_field(rest, ',', &field))
        return false;
    *count = odd_count(parser, field);
    return true;
}

static bool read_line(struct parser *parser, struct span rest)
{
    uint32_t number;
    uint64_t count;
    struct span checksum;

    if (!take_line_number(parser, &rest, &number))
        return false;
    if (!take_count(parser, &rest, &count))
        count = odd_count(parser, SPAN(""));
    VEC_PUSH(parser->draft.records.lines, (struct line){ count, number });
    if (span_take_field(&rest, ',', &checksum) && span_trim(checksum).size > 0 &&
        !parser->coverage->merge.drop_checksums)
        draft_add_checksum(&parser->draft, number, span_trim(checksum), parser->place.line);
    return true;
}

static bool take_block(struct span *rest, struct branch *branch)
{
    uint32_t block;

    for (skip_spaces(rest);;) {
        if (span_take_char(rest, 'e'))
            branch->flags |= BRANCH_EXCEPTION;
        else if (span_take_char(rest, 'f'))
            branch->flags |= BRANCH_FALLTHROUGH;
        else if (span_take_char(rest, 'U'))
            branch->flags |= BRANCH_UNREACHABLE;
        else
            break;
    }
    bool negative = span_take_char(rest, '-');
    if (!span_take_u32(rest, &block))
        return false;
    branch->block = negative ? -(int64_t)block : (int64_t)block;
    return end_field(rest);
}

static void set_branch_id(struct parser *parser, struct branch *branch, struct span text)
{
    struct span digits = span_trim(text), rest = digits;
    uint32_t id;

    if (span_take_u32(&rest, &id) && rest.size == 0 && id <= MAX_BRANCH_ID &&
        (digits.data[0] != '0' || digits.size == 1))
        branch->id = id;
    else
        branch_set_label(branch, draft_name(&parser->draft, text));
}

static bool read_branch(struct parser *parser, struct span rest)
{
    struct branch branch = { 0 };
    uint32_t line;

    if (!take_line_number(parser, &rest, &line) || !take_block(&rest, &branch))
        return false;
    branch.line = line;
    const char *comma = span_find_last(rest, SPAN(","));
    struct span count = span_trim(comma ? span_between(comma + 1, span_end(rest)) : SPAN(""));
    bool has_count = true;
    if (!span_equal(count, SPAN("-"))) {
        uint64_t taken = 0;
        has_count = take_count(parser, &count, &taken);
        branch.count = taken;
        branch.flags |= BRANCH_EVALUATED;
    }
    set_branch_id(parser, &branch, comma ? span_between(rest.data, comma) : rest);
    VEC_PUSH(parser->draft.records.branches, branch);
    return has_count;
}

static bool read_bazel_branch(struct parser *parser, struct span rest)
{
    uint32_t line, state;

    if (!take_line_number(parser, &rest, &line) || !take_number(&rest, &state) || rest.size > 0 ||
        state > 2 || parser->bazel_branches.count > MAX_BRANCH_ID)
        return false;
    VEC_PUSH(parser->bazel_branches, (struct branch){ .count = state == 2,
                                                      .line = line,
                                                      .id = parser->bazel_branches.count,
                                                      .flags = state > 0 ? BRANCH_EVALUATED : 0 });
    return true;
}

/* The k-th BA record of a line is its k-th branch. */
static void add_bazel_branches(struct parser *parser)
{
    struct branch *branches = parser->bazel_branches.items;

    VEC_SORT(parser->bazel_branches, branch_compare);
    for (size_t i = 0; i < parser->bazel_branches.count; i++) {
        branches[i].id =
            i > 0 && branches[i].line == branches[i - 1].line ? branches[i - 1].id + 1 : 0;
        VEC_PUSH(parser->draft.records.branches, branches[i]);
    }
    parser->bazel_branches.count = 0;
}

static bool read_condition(struct parser *parser, struct span rest)
{
    struct condition condition = { 0 };

    if (!take_line_number(parser, &rest, &condition.line))
        return false;
    condition.unreachable = span_take_char(&rest, 'U');
    if (!take_number(&rest, &condition.group_size))
        return false;
    condition.sense = span_take_prefix(&rest, SPAN("t,"));
    if (!(condition.sense || span_take_prefix(&rest, SPAN("f,"))) ||
        !take_count(parser, &rest, &condition.count) || !take_number(&rest, &condition.index))
        return false;
    condition.text = draft_name(&parser->draft, rest);
    VEC_PUSH(parser->draft.records.conditions, condition);
    return true;
}

/* A condition that is listed in one sense only has missed the other, as in lcov. */
static void add_other_senses(struct section *records)
{
    if (records->conditions.count > 0)
        section_finish(records);
    for (size_t i = 0, count = records->conditions.count; i < count; i++) {
        struct condition other = records->conditions.items[i];

        other.sense = !other.sense;
        other.count = 0;
        other.unreachable = false;
        if (i + 1 < count && condition_compare(&other, &records->conditions.items[i + 1]) == 0)
            i++;
        else
            VEC_PUSH(records->conditions, other);
    }
}

static bool read_declaration(struct parser *parser, struct span rest)
{
    uint32_t line;

    if (!take_line_number(parser, &rest, &line) || !has_more(rest))
        return false;
    functions_declare(&parser->functions, &parser->draft, line, rest);
    return true;
}

static bool read_tally(struct parser *parser, struct span rest)
{
    uint64_t calls;

    if (!take_count(parser, &rest, &calls) || !has_more(rest))
        return false;
    functions_tally(&parser->functions, &parser->draft, calls, rest, parser->place.line);
    return true;
}

static bool read_leader(struct parser *parser, struct span rest)
{
    uint32_t index, line, end_line = 0;

    if (!take_number(&rest, &index) || !take_line_number(parser, &rest, &line) ||
        (rest.size > 0 && !take_number(&rest, &end_line)) || rest.size > 0)
        return false;
    functions_lead(&parser->functions, index, line, end_line);
    return true;
}

static bool read_alias(struct parser *parser, struct span rest)
{
    uint32_t index;
    uint64_t calls;

    if (!take_number(&rest, &index) || !take_count(parser, &rest, &calls) || !has_more(rest))
        return false;
    functions_alias(&parser->functions, &parser->draft, index, calls, rest, parser->place.line);
    return true;
}

static bool read_version(struct parser *parser, struct span rest)
{
    if (rest.size > 0)
        draft_add_version(&parser->draft, rest, parser->place.line);
    return true;
}

static bool read_fingerprint(struct parser *parser, struct span rest)
{
    bool is_known = is_fingerprint(rest);

    if (is_known)
        VEC_PUSH(parser->draft.fingerprints,
                 (struct checksum_record){ .value = draft_name(&parser->draft, rest) });
    parser->draft.has_unknown_text |= !is_known;
    return is_known || span_equal(rest, SPAN("-"));
}

static bool read_arms(struct parser *parser, struct span rest)
{
    static const char letters[] = BRANCH_LETTERS;

    if (rest.size != parser->draft.records.branches.count)
        return false;
    for (size_t i = 0; i < rest.size; i++) {
        const char *letter = memchr(letters, rest.data[i], sizeof letters - 1);

        if (!letter)
            return false;
        parser->draft.records.branches.items[i].flags |=
            (unsigned)(letter - letters) * BRANCH_FIRST_OWN_FLAG;
    }
    return true;
}

static bool read_exclusion(struct parser *parser, struct span rest)
{
    struct line_range range;

    if (!take_number(&rest, &range.first) || !take_number(&rest, &range.last) || rest.size > 0)
        return false;
    VEC_PUSH(parser->draft.excluded.ranges, range);
    return true;
}

static bool read_traits(struct parser *parser, struct span rest)
{
    static const char *const names[] = { TRAIT_NAMES };

    for (struct span name; span_take_field(&rest, ',', &name);) {
        size_t bit = 0;

        while (bit < COUNT_OF(names) && !span_equal(name, span_of(names[bit])))
            bit++;
        if (bit == COUNT_OF(names))
            return false;
        parser->draft.traits |= 1U << bit;
    }
    return true;
}

static bool take_stretch(struct span *rest, struct stretch *text)
{
    uint32_t line = 0, column = 0, last_line = 0, last_column = 0;
    bool is_taken = span_take_u32(rest, &line);

    if (span_take_char(rest, '.'))
        is_taken &= span_take_u32(rest, &column) && span_take_char(rest, '-') &&
                    span_take_u32(rest, &last_line) && span_take_char(rest, '.') &&
                    span_take_u32(rest, &last_column);
    else
        last_line = line;
    *text = (struct stretch){ position_of(line, column), position_of(last_line, last_column) };
    return is_taken && text->start <= text->end && end_field(rest);
}

static bool read_region(struct parser *parser, struct span rest)
{
    struct region region;

    if (!take_stretch(&rest, &region.text) || !take_count(parser, &rest, &region.count) ||
        !take_number(&rest, &region.weight) || rest.size > 0)
        return false;
    VEC_PUSH(parser->draft.records.regions, region);
    return true;
}

static bool take_meaning(struct span *rest, packed_meaning *packed)
{
    struct meaning meaning = { .kind = rest->size > 0 ? meaning_of_letter(*rest->data)
                                                      : MEANING_KINDS };

    if (meaning.kind == MEANING_KINDS)
        return false;
    *rest = span_after(*rest, 1);
    bool is_taken =
        meaning.kind <= MEANS_DISPUTED ? end_field(rest) : take_stretch(rest, &meaning.text);

    *packed = meaning_pack(meaning);
    return is_taken;
}

static bool read_branch_meanings(struct parser *parser, struct span rest)
{
    for (size_t i = 0; i < parser->draft.records.branches.count; i++) {
        struct branch *branch = &parser->draft.records.branches.items[i];
        packed_meaning meaning;

        if (!take_meaning(&rest, &meaning))
            return false;
        if (!branch_label(branch))
            branch->about = meaning;
    }
    return rest.size == 0;
}

static bool read_condition_meanings(struct parser *parser, struct span rest)
{
    for (size_t i = 0; i < parser->draft.records.conditions.count; i++)
        if (!take_meaning(&rest, &parser->draft.records.conditions.items[i].meaning))
            return false;
    return rest.size == 0;
}

static bool read_test(struct parser *parser, struct span rest)
{
    buffer_set(&parser->test, rest);
    return true;
}

/* The value does not matter, but another record in it means that this one was cut off. */
static bool read_total(struct parser *parser, struct span rest)
{
    (void)parser;
    return !span_find(rest, SPAN(":"));
}

void close_section(struct parser *parser)
{
    if (!parser->in_section)
        return;
    struct source_path source = { buffer_span(&parser->path), .input = parser->place.file };
    struct section_origin origin = { project_identify(parser->project, &source),
                                     buffer_span(&parser->test), parser->place.file };

    functions_resolve(&parser->functions, &parser->draft, parser->diag, parser->place.file);
    add_bazel_branches(parser);
    add_other_senses(&parser->draft.records);
    coverage_add(parser->coverage, &parser->draft, origin);
    parser->in_section = false;
}

static bool read_path(struct parser *parser, struct span rest)
{
    if (parser->in_section)
        diag_error(parser->diag, FAULT_CORRUPT, parser->place,
                   "the section of %s is cut off: another begins before its end_of_record",
                   buffer_string(&parser->path));
    close_section(parser);
    parser->began_section = true;
    if (rest.size == 0 || rest.size > LONGEST_PATH)
        return false;
    buffer_set(&parser->path, rest);
    parser->in_section = true;
    return true;
}

#define TAG(text)                                                                                  \
    {                                                                                              \
        text ":", sizeof(text)                                                                     \
    }

/* The commonest come first. */
static const struct record_type {
    struct span tag;
    bool (*read)(struct parser *parser, struct span rest); /* false if it is malformed */
    const char *form;
    bool stands_alone; /* may be outside a section */
} record_types[] = {
    { TAG("FN"), read_declaration, .form = "LINE[,END],NAME" },
    { TAG("FNDA"), read_tally, .form = "COUNT,NAME" },
    { TAG("DA"), read_line, .form = "LINE,COUNT[,CHECKSUM]" },
    { TAG("BRDA"), read_branch, .form = "LINE,BLOCK,ID,COUNT" },
    { TAG("FNA"), read_alias, .form = "INDEX,COUNT,NAME" },
    { TAG("FNL"), read_leader, .form = "INDEX,LINE[,END]" },
    { TAG("MCDC"), read_condition, .form = "LINE,SIZE,t|f,COUNT,INDEX,TEXT" },
    { TAG("SF"), read_path, "PATH, of at most 4096 bytes", .stands_alone = true },
    { TAG("TN"), read_test, .stands_alone = true },
    { TAG("LF"), read_total, "COUNT", .stands_alone = true },
    { TAG("LH"), read_total, "COUNT", .stands_alone = true },
    { TAG("FNF"), read_total, "COUNT", .stands_alone = true },
    { TAG("FNH"), read_total, "COUNT", .stands_alone = true },
    { TAG("BRF"), read_total, "COUNT", .stands_alone = true },
    { TAG("BRH"), read_total, "COUNT", .stands_alone = true },
    { TAG("MCF"), read_total, "COUNT", .stands_alone = true },
    { TAG("MCH"), read_total, "COUNT", .stands_alone = true },
    { TAG("BA"), read_bazel_branch, .form = "LINE,0|1|2" },
    { TAG("VER"), read_version, .form = "TEXT" },
    { TAG("#BLOB"), read_fingerprint, .form = "a blob id of 40 hex digits, or -" },
    { TAG("#ARMS"), read_arms, .form = "one of '" BRANCH_LETTERS "' for each BRDA before it" },
    { TAG("#EXCL"), read_exclusion, .form = "FIRST,LAST" },
    { TAG("#REGION"), read_region, .form = "LINE.COLUMN-LINE.COLUMN,COUNT,WEIGHT" },
    { TAG("#TELLS"), read_traits, .form = "TRAIT,..." },
    { TAG("#BRMEAN"), read_branch_meanings, .form = "a meaning for each BRDA before it" },
    { TAG("#MCMEAN"), read_condition_meanings, .form = "a meaning for each MCDC before it" },
    { TAG("KF"), read_path, "PATH, of at most 4096 bytes", .stands_alone = true },
};

static ALWAYS_INLINE const struct record_type *type_of(struct span record)
{
#pragma GCC unroll 32 /* Each tag becomes a constant to compare with. */
    for (size_t i = 0; i < COUNT_OF(record_types); i++)
        if (span_starts_with(record, record_types[i].tag))
            return &record_types[i];
    return NULL;
}

struct span pass_section_ends(struct parser *parser, struct span line)
{
    for (line = skip_to_record(line); span_take_prefix(&line, END_OF_RECORD);
         line = skip_to_record(line))
        close_section(parser);
    return line;
}

/* Any line that starts with '#' is one, but for the records that a .covfold file has in its
 * sections. */
static void read_comment(struct parser *parser, struct span comment)
{
    uint32_t version;

    if (span_take_prefix(&comment, SPAN("#LACKS:")) && comment.size > 0 &&
        comment.size <= LONGEST_PATH)
        coverage_add_lacking(
            parser->coverage,
            project_identify(parser->project,
                             &(struct source_path){ comment, .input = parser->place.file }));
    if (span_take_prefix(&comment, SPAN(COVFOLD_HEADER)) && span_take_u32(&comment, &version) &&
        comment.size == 0 && version > COVFOLD_VERSION)
        diag_error(parser->diag, FAULT_UNSUPPORTED, parser->place,
                   "a newer covfold wrote this file, and it may hold what this one would lose; "
                   "upgrade covfold");
}

void read_record(struct parser *parser, struct span record)
{
    if (parser->may_hold_nul && memchr(record.data, '\0', record.size)) {
        diag_error(parser->diag, FAULT_FORMAT, parser->place,
                   "a NUL byte: the file is damaged, or is not text");
        return;
    }
    const struct record_type *type = type_of(record);
    if (!type || is_space(record.data[record.size - 1])) {
        record = pass_section_ends(parser, record);
        type = type_of(record);
    }
    struct span quote = { record.data, MIN(record.size, LONGEST_QUOTE) };
    if ((!type || !parser->in_section) && span_starts_with(record, SPAN("#"))) {
        read_comment(parser, record);
    } else if (!type) {
        if (span_take_field(&quote, ':', &quote))
            diag_warn(parser->diag, FAULT_FORMAT, parser->place,
                      "a record of unknown type '%.*s' is skipped", SPAN_ARG(quote));
    } else if (!parser->in_section && !type->stands_alone) {
        diag_error(parser->diag, FAULT_FORMAT, parser->place,
                   "a %.*s record is outside any section: an SF record must come first",
                   (int)type->tag.size - 1, type->tag.data);
    } else if (!type->read(parser, span_after(record, type->tag.size)) || parser->has_bad_count) {
        parser->has_bad_count = false;
        diag_error(parser->diag, FAULT_FORMAT, parser->place, "'%.*s' is malformed: expected %s%s",
                   SPAN_ARG(quote), type->tag.data, type->form);
    }
}
