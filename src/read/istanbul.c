/* istanbul.c - reads coverage-final.json, which jest, vitest, nyc and c8 write. For each file:
 *
 *     path
 *     statementMap   ID: RANGE                     s   ID: COUNT
 *     fnMap          ID: { name, decl, loc }       f   ID: COUNT
 *     branchMap      ID: { type, loc, locations }  b   ID: [ COUNT, ... ]
 *
 * The records are those of the same tools' lcov output: a line has the largest count of the
 * statements that start on it, and a branch's block is its ID. Each statement is a region too. */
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
    VEC(struct stretch) arms;
    bool has_map;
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

/* Its columns count from 0. */
static position take_position(struct reader *reader, uint64_t unknown_column)
{
    struct json_scanner *json = &reader->json;
    uint64_t column = unknown_column;
    uint32_t line = 0;
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);) {
        if (span_equal(key, SPAN("line")))
            line = take_line_number(reader);
        else if (span_equal(key, SPAN("column")) && is_digit((char)json_peek(json)))
            column = add_counts(take_number(reader), 1);
    }
    return position_of(line, column);
}

static struct stretch take_range(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct stretch range = { 0 };
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("start")))
            range.start = take_position(reader, 1);
        else if (span_equal(key, SPAN("end")))
            range.end = take_position(reader, LINE_END);
    return range;
}

static enum meaning_kind type_called(struct span name)
{
    return span_equal(name, SPAN("if"))            ? MEANS_IF
           : span_equal(name, SPAN("switch"))      ? MEANS_CASE
           : span_equal(name, SPAN("default-arg")) ? MEANS_DEFAULT
                                                   : MEANS_PART;
}

static void take_arms(struct reader *reader, struct item *item)
{
    item->first_arm = reader->arms.count;
    for (json_open(&reader->json, '['); json_next_element(&reader->json);) {
        struct stretch arm = take_range(reader);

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
            declared = line_of(take_range(reader).start);
        else if (span_equal(key, SPAN("loc")))
            item->text = take_range(reader);
        else if (span_equal(key, SPAN("line")))
            item->line = take_line_number(reader);
        else if (span_equal(key, SPAN("type")) && json_peek(json) == '"')
            item->type = type_called(json_take_string(json));
        else if (span_equal(key, SPAN("locations")) && json_peek(json) == '[')
            take_arms(reader, item);
    if (declared || line_of(item->text.start))
        item->line = declared ? declared : line_of(item->text.start);
}

static uint32_t id_of(struct json_scanner *json, struct span key)
{
    uint32_t id = 0;

    if (!span_take_u32(&key, &id) || key.size > 0)
        json_fail(json, "the key of a statement, function or branch is not a number");
    return id;
}

static void take_map(struct reader *reader, enum kind kind)
{
    struct span key;

    reader->has_map = true;
    for (json_open(&reader->json, '{'); json_next_member(&reader->json, &key);) {
        struct item item = { .id = id_of(&reader->json, key) };

        if (kind == STATEMENT) {
            item.text = take_range(reader);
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

/* An `if` without an `else` has no place for its second arm. */
static packed_meaning meaning_of_arm(const struct reader *reader, const struct item *item,
                                     uint32_t arm)
{
    struct meaning meaning = { item->type, item->text };
    size_t place = item->type == MEANS_IF ? 0 : arm;

    if (item->type == MEANS_IF && arm > 0)
        meaning.kind = MEANS_ELSE;
    if (item->type != MEANS_IF || !line_of(meaning.text.start))
        meaning.text = place < item->arms ? reader->arms.items[item->first_arm + place]
                                          : (struct stretch){ 0 };
    return line_of(meaning.text.start) ? meaning_pack(meaning) : 0;
}

static void add_record(struct reader *reader, enum kind kind, const struct item *item,
                       const struct tally *tally)
{
    struct section *records = &reader->draft.records;
    struct stretch text = item->text;

    if (kind == STATEMENT) {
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
        VEC_PUSH(records->branches,
                 (struct branch){ .count = tally->count,
                                  .about = meaning_of_arm(reader, item, tally->arm),
                                  .line = item->line,
                                  .block = item->id,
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

static void add_file(struct reader *reader)
{
    for (enum kind kind = 0; kind < KINDS; kind++) {
        if (reader->items[kind].count > reader->tallies[kind].count && kind != BRANCH)
            json_fail(&reader->json, "a file has statements or functions without counts");
        add_records(reader, kind);
        reader->items[kind].count = reader->tallies[kind].count = 0;
    }
    reader->arms.count = 0;
    reader->draft.traits = TRAIT_REGIONS | TRAIT_UTF16;
    if (!reader->has_map)
        json_fail(&reader->json, "a file has no statementMap");
    input_keep_largest_counts(&reader->draft);
    if (!reader->json.fault)
        input_add(reader->input, &reader->draft, buffer_span(&reader->path));
}

void istanbul_read(struct input *input)
{
    struct reader reader = { .input = input, .json.more = input->stream };
    struct span key;

    do
        for (json_open(&reader.json, '{'); json_next_member(&reader.json, &key);) {
            reader.has_map = false;
            buffer_set(&reader.path, key);
            take_file(&reader);
            add_file(&reader);
        }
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
