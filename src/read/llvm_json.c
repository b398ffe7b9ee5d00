/* llvm_json.c - reads what `llvm-cov export` writes. Each member of "data" has:
 *
 *     files        filename
 *       segments       [line, column, count, has a count, begins a region, is a gap]
 *       mcdc_records   [line, column, ..., [whether each condition is covered], ...]
 *     functions    name, count, filenames
 *       regions        [line, column, end line, end column, count, file, expanded file, kind]
 *       branches       [line, column, end line, end column, true, false, file, ...]
 *
 * Functions come after all files, so the records wait until the end. */
#include "formats.h"
#include "json_input.h"
#include "llvm_records.h"

enum { LINE, COLUMN, END_LINE, END_COLUMN, COUNT, REGION_FILE, EXPANDED_FILE, KIND, MOST_FIELDS };
enum { SEGMENT_COUNT = 2, HAS_COUNT, BEGINS_REGION, IS_GAP };
enum { FALSE_COUNT = 5, BRANCH_FILE };

struct tuple {
    uint64_t at[MOST_FIELDS];
    position start;
};

struct source {
    struct name path;
    struct draft draft;
    bool is_listed; /* functions are exported even for the files that llvm-cov was told to skip */
};

struct reader {
    struct input *input;
    struct json_scanner json;
    struct waiting_sources sources;
    segment_list segments;
    region_list regions;
    VEC(bool) covered;
    struct draft decisions; /* of a file whose name may be still to come */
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
    tuple.start = position_of(tuple.at[LINE], tuple.at[COLUMN]);
    return tuple;
}

static uint32_t narrowed(uint64_t number)
{
    return (uint32_t)MIN(number, UINT32_MAX);
}

static position end_of(const struct tuple *tuple)
{
    return position_of(narrowed(tuple->at[END_LINE]), tuple->at[END_COLUMN]);
}

/* Files. */

static void take_segments(struct reader *reader)
{
    reader->segments.count = 0;
    for (json_open(&reader->json, '['); json_next_element(&reader->json);) {
        struct tuple it = take_tuple(reader);

        VEC_PUSH(reader->segments,
                 (struct segment){ it.start, it.at[SEGMENT_COUNT], it.at[HAS_COUNT],
                                   it.at[BEGINS_REGION], it.at[IS_GAP] });
    }
}

static void take_decisions(struct reader *reader)
{
    for (json_open(&reader->json, '['); json_next_element(&reader->json);) {
        struct tuple it = take_tuple(reader);

        llvm_add_decision(&reader->decisions, (struct stretch){ it.start, end_of(&it) },
                          reader->covered.items, reader->covered.count);
    }
}

static void take_file(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct section *decided = &reader->decisions.records;
    struct source *source = NULL;
    bool has_segments = false, is_since_18 = false;
    struct span key;

    decided->conditions.count = 0;
    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("filename"))) {
            source = take_source(reader);
        } else if (span_equal(key, SPAN("segments"))) {
            take_segments(reader);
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
    llvm_add_lines(reader->input, &source->draft, &reader->segments, is_since_18);
    for (size_t i = 0; i < decided->conditions.count; i++)
        VEC_PUSH(source->draft.records.conditions, decided->conditions.items[i]);
}

/* Functions. */

static void take_regions(struct reader *reader, bool are_branches)
{
    for (json_open(&reader->json, '['); json_next_element(&reader->json);) {
        struct tuple it = take_tuple(reader);

        VEC_PUSH(reader->regions,
                 (struct llvm_region){
                     .start = it.start,
                     .end = end_of(&it),
                     .count = it.at[COUNT],
                     .false_count = are_branches ? it.at[FALSE_COUNT] : 0,
                     .file = narrowed(it.at[are_branches ? BRANCH_FILE : REGION_FILE]),
                     .expanded_file = narrowed(it.at[EXPANDED_FILE]),
                     .kind = are_branches ? REGION_BRANCH : MIN(it.at[KIND], REGION_GAP),
                 });
    }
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
    reader->name.size = reader->regions.count = 0;
    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("name")))
            buffer_add(&reader->name, json_take_string(json));
        else if (span_equal(key, SPAN("count")))
            function.calls = json_input_count(reader->input, json);
        else if (span_equal(key, SPAN("filenames")))
            source = take_first_filename(reader);
        else if (span_equal(key, SPAN("regions")) || span_equal(key, SPAN("branches")))
            take_regions(reader, span_equal(key, SPAN("branches")));
    if (!source || json->fault)
        return;
    function.name = input_record_name(&source->draft, buffer_span(&reader->name));
    llvm_add_function(reader->input, &source->draft, function, &reader->regions);
}

/* The whole. */

static void add_sources(struct reader *reader)
{
    if (!reader->has_functions && reader->sources.in_order.count > 0 && !reader->json.fault)
        diag_warn(reader->input->diag, FAULT_FORMAT, (struct place){ .file = reader->input->name },
                  "this export has no functions, and so no branches; leave out -skip-functions");
    for (size_t i = 0; i < reader->sources.in_order.count; i++) {
        struct source *source = reader->sources.in_order.items[i];

        llvm_finish(&source->draft);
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
    free(reader.segments.items);
    free(reader.regions.items);
    free(reader.covered.items);
    draft_free(&reader.decisions);
    buffer_free(&reader.name);
}
