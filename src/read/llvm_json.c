/* llvm_json.c - reads what `llvm-cov export` writes. Each member of "data" has:
 *
 *     files        filename
 *       segments       [line, column, count, has a count, begins a region, is a gap]
 *       mcdc_records   [line, column, ..., [whether each condition is covered], ...]
 *     functions    name, count, filenames
 *       regions        [line, column, end line, end column, count, file, expanded file, kind]
 *       branches       [line, column, end line, end column, true, false, file, ...]
 *
 * A "file" is an index into `filenames`: 0 is the function's own text, and each use of a macro
 * has another. Functions come after all files, so the records wait until the end. */
#include "formats.h"
#include "json_input.h"

enum { LINE, COLUMN, END_LINE, REGION_FILE = 5, EXPANDED_FILE, REGION_KIND, MOST_FIELDS = 10 };
enum { SEGMENT_COUNT = 2, HAS_COUNT, BEGINS_REGION, IS_GAP };
enum { TIMES_TRUE = 4, TIMES_FALSE, BRANCH_FILE };
enum { EXPANSION_REGION = 1, MOST_CONDITIONS = 1 << 15, LAST_COLUMN = 1 << 16 };

struct tuple {
    uint64_t at[MOST_FIELDS];
};

typedef VEC(struct tuple) tuple_list;

struct source {
    struct name path;
    struct draft draft;
    bool is_listed; /* functions are exported even for the files that llvm-cov was told to skip */
};

struct reader {
    struct input *input;
    struct json_scanner json;
    struct waiting_sources sources;
    tuple_list tuples, branches, expansions;
    VEC(bool) covered;
    VEC(struct condition) conditions;
    struct buffer name;
    bool has_functions;
};

static struct source *take_source(struct reader *reader)
{
    return waiting_source_at(&reader->sources, json_take_string(&reader->json),
                             sizeof(struct source));
}

/* Old releases write numbers for booleans. A first list within it goes to `covered`. */
static struct tuple take_tuple(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct tuple tuple = { 0 };
    size_t field = 0;

    reader->covered.count = 0;
    for (json_open(json, '['); json_next_element(json); field++) {
        int first = json_peek(json);

        if (first == '[' && reader->covered.count == 0)
            for (json_open(json, '['); json_next_element(json);)
                VEC_PUSH(reader->covered, json_take_boolean(json));
        else if (first == '[' || field >= MOST_FIELDS)
            json_skip_value(json);
        else
            tuple.at[field] = first == 't' || first == 'f' ? json_take_boolean(json)
                                                           : json_input_count(reader->input, json);
    }
    if (field <= BEGINS_REGION || tuple.at[LINE] > UINT32_MAX)
        json_fail(json, "a segment, region or branch is too short, or its line too large");
    return tuple;
}

static void take_tuples(struct reader *reader, tuple_list *tuples)
{
    tuples->count = 0;
    for (json_open(&reader->json, '['); json_next_element(&reader->json);)
        VEC_PUSH(*tuples, take_tuple(reader));
}

/* Files. */

/* llvm-cov tells only whether a pair of tests shows a condition's effect, which is both senses. */
static void take_decisions(struct reader *reader)
{
    for (json_open(&reader->json, '['); json_next_element(&reader->json);) {
        struct tuple decision = take_tuple(reader);
        uint32_t size = (uint32_t)MIN(reader->covered.count, MOST_CONDITIONS);
        uint32_t column = (uint32_t)MIN(decision.at[COLUMN], LAST_COLUMN);

        for (uint32_t i = 0; i < 2 * size; i++)
            VEC_PUSH(reader->conditions, (struct condition){ .count = reader->covered.items[i / 2],
                                                             .line = (uint32_t)decision.at[LINE],
                                                             .group_size = size,
                                                             .index = column * size + i / 2,
                                                             .sense = i % 2 });
    }
}

/* A line has the largest count of the region that reaches into it and those that begin on it.
 * It has none if it begins with skipped text, unless, since LLVM 18, a region begins after that. */
static void add_lines(struct reader *reader, struct draft *draft, bool is_since_18)
{
    const struct tuple *next = reader->tuples.items, *before = &(struct tuple){ 0 };

    for (size_t left = reader->tuples.count; left > 0; before = next - 1) {
        uint32_t line = (uint32_t)next->at[LINE];
        uint64_t count = before->at[SEGMENT_COUNT];
        bool is_skipped = next->at[BEGINS_REGION] && !next->at[HAS_COUNT];
        bool is_code = before->at[HAS_COUNT], begins_any = false;

        if (is_code && before->at[LINE] + 1 < line)
            input_add_lines(reader->input, draft,
                            (struct line_range){ (uint32_t)before->at[LINE] + 1, line - 1 }, count);
        for (; left > 0 && next->at[LINE] == line; next++, left--) {
            bool begins = next->at[BEGINS_REGION] && next->at[HAS_COUNT];

            begins_any |= begins;
            if (begins && !next->at[IS_GAP]) {
                is_code = true;
                count = MAX(count, next->at[SEGMENT_COUNT]);
            }
        }
        if ((is_code && !is_skipped) || (begins_any && is_since_18))
            VEC_PUSH(draft->records.lines, (struct line){ count, line });
    }
}

static void take_file(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct source *source = NULL;
    bool has_segments = false, is_since_18 = false;
    struct span key;

    reader->conditions.count = 0;
    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("filename"))) {
            source = take_source(reader);
        } else if (span_equal(key, SPAN("segments"))) {
            take_tuples(reader, &reader->tuples);
            has_segments = true;
        } else if (span_equal(key, SPAN("mcdc_records"))) {
            take_decisions(reader);
            is_since_18 = true;
        }
    if (!source || !has_segments)
        json_fail(json, "a file has no name or no lines; export without -summary-only");
    if (!source || json->fault)
        return;
    source->is_listed = true;
    reader->input->bytes_read = json->bytes_read;
    add_lines(reader, &source->draft, is_since_18);
    for (size_t i = 0; i < reader->conditions.count; i++) {
        reader->conditions.items[i].text = draft_name(&source->draft, SPAN(""));
        VEC_PUSH(source->draft.records.conditions, reader->conditions.items[i]);
    }
}

/* Functions. */

static int compare_expansions(const void *a, const void *b)
{
    return COMPARE(((const struct tuple *)a)->at[EXPANDED_FILE],
                   ((const struct tuple *)b)->at[EXPANDED_FILE]);
}

/* The place in the function's own text: that of the outermost macro, if the branch is in one. */
static const struct tuple *place_of(const tuple_list *expansions, const struct tuple *branch)
{
    const struct tuple *place = branch;
    struct tuple wanted = { .at[EXPANDED_FILE] = branch->at[BRANCH_FILE] };

    for (unsigned depth = 0; wanted.at[EXPANDED_FILE] != 0; depth++) {
        if (expansions->count == 0 || depth == 256)
            return NULL;
        place = bsearch(&wanted, expansions->items, expansions->count, sizeof wanted,
                        compare_expansions);
        if (!place)
            return NULL;
        wanted.at[EXPANDED_FILE] = place->at[REGION_FILE];
    }
    return place;
}

/* Until the end, a branch's block is its column, so that template instances add up. */
static void add_branches(struct reader *reader, struct draft *draft)
{
    size_t first = draft->records.branches.count;

    reader->expansions.count = 0;
    for (size_t i = 0; i < reader->tuples.count; i++)
        if (reader->tuples.items[i].at[REGION_KIND] == EXPANSION_REGION)
            VEC_PUSH(reader->expansions, reader->tuples.items[i]);
    VEC_SORT(reader->expansions, compare_expansions);
    for (size_t i = 0; i < MIN(reader->branches.count, MAX_BRANCH_ID / 2); i++) {
        const struct tuple *pair = &reader->branches.items[i];
        const struct tuple *place = place_of(&reader->expansions, pair);
        bool ran = pair->at[TIMES_TRUE] || pair->at[TIMES_FALSE];

        for (unsigned sense = 0; place && sense < 2; sense++)
            VEC_PUSH(draft->records.branches,
                     (struct branch){ .count = pair->at[TIMES_TRUE + sense],
                                      .line = (uint32_t)place->at[LINE],
                                      .block = (uint32_t)place->at[COLUMN],
                                      .id = 2 * i + sense,
                                      .flags = ran ? BRANCH_EVALUATED : 0 });
    }
    struct branch *added = draft->records.branches.items;
    size_t end = draft->records.branches.count;

    if (end > first)
        qsort(added + first, end - first, sizeof *added, branch_compare);
    for (size_t i = first; i < end; i++)
        added[i].id =
            i > first && added[i].line == added[i - 1].line && added[i].block == added[i - 1].block
                ? added[i - 1].id + 1
                : 0;
}

static struct source *take_first_filename(struct reader *reader)
{
    struct source *source = NULL;

    for (json_open(&reader->json, '['); json_next_element(&reader->json);)
        if (source)
            json_skip_value(&reader->json);
        else
            source = take_source(reader);
    return source;
}

static void take_function(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct source *source = NULL;
    struct function function = { 0 };
    struct span key;

    reader->has_functions = true;
    reader->name.size = reader->tuples.count = reader->branches.count = 0;
    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("name")))
            buffer_add(&reader->name, json_take_string(json));
        else if (span_equal(key, SPAN("count")))
            function.calls = json_input_count(reader->input, json);
        else if (span_equal(key, SPAN("filenames")))
            source = take_first_filename(reader);
        else if (span_equal(key, SPAN("regions")))
            take_tuples(reader, &reader->tuples);
        else if (span_equal(key, SPAN("branches")))
            take_tuples(reader, &reader->branches);
    if (!source || reader->tuples.count == 0 || json->fault)
        return;
    const struct tuple *body = reader->tuples.items;

    function.name = input_record_name(&source->draft, buffer_span(&reader->name));
    function.line = (uint32_t)body->at[LINE];
    function.end_line = (uint32_t)MIN(MAX(body->at[END_LINE], function.line), UINT32_MAX);
    VEC_PUSH(source->draft.records.functions, function);
    add_branches(reader, &source->draft);
    draft_compact(&source->draft);
}

/* The whole. */

/* Replaces columns by running numbers; for branches, those of llvm-cov's own tracefiles. */
static void renumber(struct section *records)
{
    section_finish(records);
    for (size_t i = 0, id = 0; i < records->branches.count; i++) {
        struct branch *branch = &records->branches.items[i];

        id = i > 0 && branch->line == branch[-1].line ? MIN(id + 1, MAX_BRANCH_ID) : 0;
        branch->id = id;
        branch->block = FIRST_LLVM_BLOCK + (int64_t)id / 2;
    }
    for (size_t i = 0, senses = 0; i < records->conditions.count; i++) {
        struct condition *it = &records->conditions.items[i];
        bool follows = i > 0 && it->line == it[-1].line && it->group_size == it[-1].group_size;

        senses = follows ? senses + 1 : 0;
        it->index = (uint32_t)(senses / 2);
    }
    records->branches.table.sorted = records->conditions.table.sorted = 0;
}

static void add_sources(struct reader *reader)
{
    if (!reader->has_functions && reader->sources.in_order.count > 0 && !reader->json.fault)
        diag_warn(reader->input->diag, FAULT_FORMAT, (struct place){ .file = reader->input->name },
                  "this export has no functions, and so no branches; leave out -skip-functions");
    for (size_t i = 0; i < reader->sources.in_order.count; i++) {
        struct source *source = reader->sources.in_order.items[i];

        renumber(&source->draft.records);
        if (source->is_listed)
            input_add(reader->input, &source->draft, name_span(&source->path));
        draft_free(&source->draft);
    }
    waiting_sources_free(&reader->sources);
}

static void take_export(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct span key;

    reader->has_functions = false;
    for (json_open(json, '{'); json_next_member(json, &key);) {
        bool is_files = span_equal(key, SPAN("files"));

        if (is_files || span_equal(key, SPAN("functions")))
            for (json_open(json, '['); json_next_element(json);)
                (is_files ? take_file : take_function)(reader);
    }
    add_sources(reader);
}

void llvm_json_read(struct input *input)
{
    struct reader reader = { .input = input, .json.more = input->stream };
    struct json_scanner *json = &reader.json;
    struct span key;

    do
        for (json_open(json, '{'); json_next_member(json, &key);)
            if (span_equal(key, SPAN("data")))
                for (json_open(json, '['); json_next_element(json);)
                    take_export(&reader);
    while (json_input_goes_on(input, json));

    json_scanner_free(json);
    free(reader.tuples.items);
    free(reader.branches.items);
    free(reader.expansions.items);
    free(reader.covered.items);
    free(reader.conditions.items);
    buffer_free(&reader.name);
}
