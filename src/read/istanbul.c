/* istanbul.c - reads coverage-final.json, which jest, vitest, nyc and c8 write. For each file:
 *
 *     path
 *     statementMap   ID: RANGE                     s   ID: COUNT
 *     fnMap          ID: { name, decl, loc }       f   ID: COUNT
 *     branchMap      ID: { type, loc, locations }  b   ID: [ COUNT, ... ]
 *     l              LINE: COUNT, from Istanbul 0.x and solidity-coverage
 *     all            true if no run loaded the file
 *     inputSourceMap if the places are still those of compiled code
 *
 * Lines and functions are those of the same tools' lcov output: without `l`, a line has the largest
 * count of the statements that start on it. Each statement is a region too. */
#include "formats.h"
#include "json_input.h"

enum kind { STATEMENT, FUNCTION, BRANCH, KINDS };

struct item {
    uint32_t id;
    uint32_t line;
    struct stretch text;
    const struct name *name;
    enum meaning_kind type; /* of a branch's first arm */
    size_t first_arm, arms; /* in `arms` */
    uint32_t block;
    bool is_of_v8;
    bool is_skipped; /* by a hint in the source, which only Istanbul 0.x leaves in its data */
};

struct arm {
    struct stretch text;
    bool is_skipped;
};

struct tally {
    uint32_t id, arm;
    uint64_t count;
};

struct reader {
    struct input *input;
    struct json_scanner json;
    struct draft draft;
    struct buffer path;
    VEC(struct item) items[KINDS];
    VEC(struct tally) tallies[KINDS];
    VEC(struct arm) arms;
    bool has_map, has_line_table, is_unloaded, is_unmapped;
    bool has_told_of_mapping;
};

/* Source maps leave null where they cannot tell. */
static uint64_t take_number(struct reader *reader)
{
    if (json_peek(&reader->json) != 'n')
        return json_input_count(reader->input, &reader->json);
    json_skip_value(&reader->json);
    return 0;
}

static uint32_t take_line_number(struct reader *reader)
{
    uint64_t number = take_number(reader);

    if (number > UINT32_MAX)
        json_fail(&reader->json, "a line's number is too large");
    return (uint32_t)number;
}

/* Opens an object, or skips whatever else stands in its place, such as null. */
static bool open_object(struct json_scanner *json)
{
    bool is_object = json_peek(json) == '{';

    if (is_object)
        json_open(json, '{');
    else
        json_skip_value(json);
    return is_object;
}

static bool is_true(struct json_scanner *json)
{
    return json_peek(json) == 't' && json_take_boolean(json);
}

/* Its columns count from 0. */
static position take_position(struct reader *reader, uint64_t unknown_column)
{
    struct json_scanner *json = &reader->json;
    uint64_t column = unknown_column;
    uint32_t line = 0;
    struct span key;

    for (bool is_open = open_object(json); is_open && json_next_member(json, &key);) {
        if (span_equal(key, SPAN("line")))
            line = take_line_number(reader);
        else if (span_equal(key, SPAN("column")) && is_digit((char)json_peek(json)))
            column = add_counts(take_number(reader), 1);
    }
    return position_of(line, column);
}

static struct arm take_range(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct arm range = { 0 };
    struct span key;

    for (bool is_open = open_object(json); is_open && json_next_member(json, &key);)
        if (span_equal(key, SPAN("start")))
            range.text.start = take_position(reader, 1);
        else if (span_equal(key, SPAN("end")))
            range.text.end = take_position(reader, LINE_END);
        else if (span_equal(key, SPAN("skip")))
            range.is_skipped = is_true(json);
    return range;
}

static void set_type(struct item *branch, struct span name)
{
    branch->is_of_v8 = span_equal(name, SPAN("branch"));
    branch->type = span_equal(name, SPAN("if"))            ? MEANS_IF
                   : span_equal(name, SPAN("switch"))      ? MEANS_CASE
                   : span_equal(name, SPAN("default-arg")) ? MEANS_DEFAULT
                                                           : MEANS_PART;
}

static void take_arms(struct reader *reader, struct item *item)
{
    item->first_arm = reader->arms.count;
    for (json_open(&reader->json, '['); json_next_element(&reader->json);) {
        struct arm arm = take_range(reader);

        VEC_PUSH(reader->arms, arm);
    }
    item->arms = reader->arms.count - item->first_arm;
}

/* A function or a branch. Old releases have no `decl`, or only a `line`. */
static void take_description(struct reader *reader, struct item *item)
{
    struct json_scanner *json = &reader->json;
    uint32_t declared = 0;
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("name")))
            item->name = input_record_name(&reader->draft, json_take_string(json));
        else if (span_equal(key, SPAN("decl")))
            declared = line_of(take_range(reader).text.start);
        else if (span_equal(key, SPAN("loc")))
            item->text = take_range(reader).text;
        else if (span_equal(key, SPAN("skip")))
            item->is_skipped = is_true(json);
        else if (span_equal(key, SPAN("line")))
            item->line = take_line_number(reader);
        else if (span_equal(key, SPAN("type")) && json_peek(json) == '"')
            set_type(item, json_take_string(json));
        else if (span_equal(key, SPAN("locations")) && json_peek(json) == '[')
            take_arms(reader, item);
    if (declared || line_of(item->text.start))
        item->line = declared ? declared : line_of(item->text.start);
}

static uint32_t id_of(struct json_scanner *json, struct span key)
{
    uint32_t id = 0;

    if (!span_take_u32(&key, &id) || key.size > 0)
        json_fail(json, "the key of a line, statement, function or branch is not a number");
    return id;
}

static void take_map(struct reader *reader, enum kind kind)
{
    struct span key;

    reader->has_map = true;
    for (json_open(&reader->json, '{'); json_next_member(&reader->json, &key);) {
        struct item item = { .id = id_of(&reader->json, key) };

        if (kind == STATEMENT) {
            struct arm range = take_range(reader);

            item.text = range.text;
            item.is_skipped = range.is_skipped;
            item.line = line_of(item.text.start);
        } else {
            take_description(reader, &item);
        }
        VEC_PUSH(reader->items[kind], item);
    }
}

static void take_counts(struct reader *reader, enum kind kind)
{
    struct json_scanner *json = &reader->json;
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);) {
        uint32_t id = id_of(json, key), arm = 0;

        if (kind != BRANCH)
            VEC_PUSH(reader->tallies[kind], (struct tally){ id, 0, take_number(reader) });
        else
            for (json_open(json, '['); json_next_element(json) && arm <= MAX_BRANCH_ID;)
                VEC_PUSH(reader->tallies[kind], (struct tally){ id, arm++, take_number(reader) });
    }
}

static void take_line_table(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct span key;

    for (bool is_open = open_object(json); is_open && json_next_member(json, &key);) {
        uint32_t line = id_of(json, key);
        uint64_t count = take_number(reader);

        reader->has_line_table = true;
        if (line > 0)
            VEC_PUSH(reader->draft.records.lines, (struct line){ count, line });
    }
}

/* Istanbul drops a map that it has applied. One that maps nothing it cannot apply. */
static void take_source_map(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct span key;

    for (bool is_open = open_object(json); is_open && json_next_member(json, &key);)
        if (span_equal(key, SPAN("sections")) ||
            (span_equal(key, SPAN("mappings")) && json_peek(json) == '"' &&
             json_take_string(json).size > 0))
            reader->is_unmapped = true;
}

/* A key does not outlast the taking of its value. */
static void take_member(struct reader *reader, struct span key)
{
    static const char *const maps[KINDS] = { "statementMap", "fnMap", "branchMap" };
    static const char *const counts[KINDS] = { "s", "f", "b" };

    for (enum kind kind = 0; kind < KINDS; kind++) {
        bool is_map = span_equal(key, span_of(maps[kind]));

        if (is_map || span_equal(key, span_of(counts[kind]))) {
            (is_map ? take_map : take_counts)(reader, kind);
            return;
        }
    }
    if (span_equal(key, SPAN("path")))
        buffer_set(&reader->path, json_take_string(&reader->json));
    else if (span_equal(key, SPAN("l")))
        take_line_table(reader);
    else if (span_equal(key, SPAN("all")))
        reader->is_unloaded = is_true(&reader->json);
    else if (span_equal(key, SPAN("inputSourceMap")))
        take_source_map(reader);
}

/* Some releases of jest wrap a file's members in "data". */
static void take_file(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("data")))
            for (json_open(json, '{'); json_next_member(json, &key);)
                take_member(reader, key);
        else
            take_member(reader, key);
}

static int compare_items(const void *a, const void *b)
{
    return COMPARE(((const struct item *)a)->id, ((const struct item *)b)->id);
}

static struct arm arm_of(const struct reader *reader, const struct item *item, size_t arm)
{
    return arm < item->arms ? reader->arms.items[item->first_arm + arm] : (struct arm){ 0 };
}

/* IDs differ between compilers, so a branch goes by the place of its first arm, as in Istanbul's
 * own merger. The block has that arm's column in its upper digits. Only V8's needs its end too,
 * which source maps often lose. */
static uint32_t block_of(const struct reader *reader, const struct item *item)
{
    enum { COLUMNS = 9000, LOWER_DIGITS = 10000 };
    struct stretch text = arm_of(reader, item, 0).text;

    text = line_of(text.start) ? text : item->text;
    uint32_t lower = item->is_of_v8 ? (line_of(text.end) - item->line) * 100 + column_of(text.end)
                                    : (line_of(text.start) - item->line) * 100 + item->type * 5;

    return column_of(text.start) % COLUMNS * LOWER_DIGITS + lower % LOWER_DIGITS;
}

static int compare_places(const void *left, const void *right)
{
    const struct item *a = left, *b = right;

    if (a->line != b->line || a->block != b->block)
        return a->line != b->line ? COMPARE(a->line, b->line) : COMPARE(a->block, b->block);
    return a->text.end != b->text.end ? COMPARE(b->text.end, a->text.end) : COMPARE(a->id, b->id);
}

/* Branches at one place stay apart, the outermost first. */
static void number_branches(struct reader *reader)
{
    struct item *all = reader->items[BRANCH].items;

    for (size_t i = 0; i < reader->items[BRANCH].count; i++) {
        all[i].line = all[i].line ? all[i].line : line_of(arm_of(reader, &all[i], 0).text.start);
        all[i].block = block_of(reader, &all[i]);
    }
    VEC_SORT(reader->items[BRANCH], compare_places);
    for (size_t i = 1; i < reader->items[BRANCH].count; i++)
        if (all[i].line == all[i - 1].line)
            all[i].block = MIN(MAX(all[i].block, all[i - 1].block + 1), BLOCKS_OF_A_PRODUCER - 1);
}

/* An `if` without an `else` has no place for its second arm. */
static packed_meaning meaning_of_arm(const struct reader *reader, const struct item *item,
                                     uint32_t arm)
{
    struct meaning meaning = { item->type, item->text };
    size_t place = item->type == MEANS_IF ? 0 : arm;

    if (item->type == MEANS_IF && arm > 0)
        meaning.kind = MEANS_ELSE;
    if (item->type != MEANS_IF || !line_of(meaning.text.start))
        meaning.text = arm_of(reader, item, place).text;
    return line_of(meaning.text.start) ? meaning_pack(meaning) : 0;
}

static void add_record(struct reader *reader, enum kind kind, const struct item *item,
                       const struct tally *tally)
{
    struct section *records = &reader->draft.records;
    struct stretch text = item->text;

    if (tally->count == 0 && (item->is_skipped || arm_of(reader, item, tally->arm).is_skipped))
        return;
    if (kind == STATEMENT) {
        if (!reader->has_line_table)
            VEC_PUSH(records->lines, (struct line){ tally->count, item->line });
        VEC_PUSH(records->regions,
                 (struct region){ { text.start, MAX(text.start, text.end) }, tally->count, 1 });
    } else if (kind == FUNCTION) {
        VEC_PUSH(records->functions,
                 (struct function){
                     .calls = tally->count,
                     .name = item->name ? item->name : input_record_name(&reader->draft, SPAN("")),
                     .line = item->line,
                     .end_line = line_of(text.end) < item->line ? 0 : line_of(text.end) });
    } else {
        VEC_PUSH(
            records->branches,
            (struct branch){ .count = tally->count,
                             .about = meaning_of_arm(reader, item, tally->arm),
                             .line = item->line,
                             .block = (item->is_of_v8 ? FIRST_V8_BLOCK : FIRST_ISTANBUL_BLOCK) +
                                      item->block,
                             .id = tally->arm,
                             .flags = BRANCH_EVALUATED });
    }
}

static void add_records(struct reader *reader, enum kind kind)
{
    const struct item *items = reader->items[kind].items;
    size_t count = reader->items[kind].count;
    bool is_sorted = false;

    for (size_t i = 0; count > 0 && i < reader->tallies[kind].count; i++) {
        const struct tally *tally = &reader->tallies[kind].items[i];
        const struct item *item = &items[MIN(tally->id, count - 1)];

        if (item->id != tally->id) {
            if (!is_sorted)
                VEC_SORT(reader->items[kind], compare_items);
            is_sorted = true;
            item = bsearch(&(struct item){ .id = tally->id }, items, count, sizeof *items,
                           compare_items);
        }
        if (item && item->line > 0)
            add_record(reader, kind, item, tally);
    }
}

static void refuse_unmapped(struct reader *reader)
{
    if (!reader->has_told_of_mapping)
        input_error(
            reader->input, FAULT_FORMAT, 0,
            "this counts the lines of compiled code, since its source maps are not applied; "
            "run `nyc report --temp-dir DIR --reporter=json` on its directory, and give the "
            "coverage-final.json that it writes");
    reader->has_told_of_mapping = true;
}

static void add_file(struct reader *reader)
{
    number_branches(reader);
    for (enum kind kind = 0; kind < KINDS; kind++) {
        if (reader->items[kind].count > reader->tallies[kind].count && kind != BRANCH)
            json_fail(&reader->json, "a file has statements or functions without counts");
        add_records(reader, kind);
        reader->items[kind].count = reader->tallies[kind].count = 0;
    }
    reader->arms.count = 0;
    reader->draft.traits = TRAIT_REGIONS | TRAIT_UTF16 | (reader->is_unloaded ? TRAIT_UNLOADED : 0);
    if (!reader->has_map)
        json_fail(&reader->json, "a file has no statementMap");
    input_keep_largest_counts(&reader->draft);
    if (!reader->json.fault && reader->is_unmapped)
        refuse_unmapped(reader);
    if (!reader->json.fault)
        input_add(reader->input, &reader->draft, buffer_span(&reader->path));
}

static void take_files(struct reader *reader)
{
    struct span key;

    for (json_open(&reader->json, '{'); json_next_member(&reader->json, &key);) {
        reader->has_map = reader->has_line_table = reader->is_unloaded = reader->is_unmapped =
            false;
        buffer_set(&reader->path, key);
        take_file(reader);
        add_file(reader);
    }
}

static void take_test_report(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    bool has_coverage = false;
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("coverageMap")) && json_peek(json) == '{') {
            take_files(reader);
            has_coverage = true;
        }
    if (!has_coverage && !json->fault)
        input_error(reader->input, FAULT_EMPTY, 0,
                    "this report has test results, but no coverage; run the tests with --coverage, "
                    "and give this report or coverage-final.json");
}

static void read_documents(struct input *input, void take_document(struct reader *))
{
    struct reader reader = { .input = input, .json.more = input->stream };

    do
        take_document(&reader);
    while (json_input_goes_on(input, &reader.json));

    for (enum kind kind = 0; kind < KINDS; kind++) {
        free(reader.items[kind].items);
        free(reader.tallies[kind].items);
    }
    free(reader.arms.items);
    json_scanner_free(&reader.json);
    draft_free(&reader.draft);
    buffer_free(&reader.path);
}

void istanbul_read(struct input *input)
{
    read_documents(input, take_files);
}

/* What `jest --json` and `vitest --reporter=json` write has the same under "coverageMap". */
void jest_read(struct input *input)
{
    read_documents(input, take_test_report);
}
