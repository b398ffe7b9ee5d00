/* llvm_json.c - reads what `llvm-cov export` writes. Each member of "data" has:
 *
 *     files        filename
 *       segments       [line, column, count, has a count, begins a region, is a gap]
 *       summary        branches: count
 *     functions    name, count, filenames
 *       regions        [line, column, end line, end column, count, file, expanded file, kind]
 *       branches       [line, column, end line, end column, true, false, file, ...]
 *       mcdc_records   [line, column, end line, end column, ..., [whether each is covered], ...]
 *
 * Functions come after all files, so the records wait until the end. */
#include "formats.h"
#include "json_input.h"
#include "llvm_inference.h"

enum { LINE, COLUMN, END_LINE, END_COLUMN, COUNT, REGION_FILE, EXPANDED_FILE, KIND };
enum { SEGMENT_COUNT = 2, HAS_COUNT, BEGINS_REGION, IS_GAP };
enum { FALSE_COUNT = 5, BRANCH_FILE, BRANCH_KIND = 8, MOST_FIELDS };
enum { DECISION_FILE = 6, FIELDS_WITH_FILE = 9 }; /* since LLVM 21 */

struct tuple {
    uint64_t at[MOST_FIELDS];
    position start;
    size_t numbers; /* before its first list */
};

/* Instances of a template share their start. */
struct instance {
    position start;
    size_t arms;
};

struct source {
    struct name path;
    struct draft draft;
    struct decision_list decisions; /* for an export whose functions have none */
    struct source_lines lines;
    VEC(struct instance) instances;
    uint64_t live_arms; /* as its summary counts them */
    bool is_since_18;
    bool is_listed; /* functions are exported even for the files that llvm-cov was told to skip */
};

struct reader {
    struct input *input;
    struct json_scanner json;
    struct waiting_sources sources;
    segment_list segments;
    region_list regions;
    struct decision_list decisions;
    VEC(struct source_lines *) files; /* of a function */
    struct buffer name;
    bool has_functions, functions_have_decisions;
};

static struct source *take_source(struct reader *reader)
{
    struct source *source =
        waiting_source_at(&reader->sources, json_take_string(&reader->json), sizeof *source);

    source->lines.path = name_span(&source->path);
    return source;
}

/* Old releases write numbers for booleans. A first list within it goes to the conditions. */
static struct tuple take_tuple(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct tuple tuple = { 0 };
    size_t field = 0;

    for (json_open(json, '['); json_next_element(json); field++) {
        int first = json_peek(json);

        if (first == '[' && tuple.numbers == 0) {
            tuple.numbers = field;
            for (json_open(json, '['); json_next_element(json);)
                VEC_PUSH(reader->decisions.conditions,
                         json_take_boolean(json) ? CONDITION_SHOWN : CONDITION_MISSED);
        } else if (first == '[' || field >= MOST_FIELDS) {
            json_skip_value(json);
        } else {
            tuple.at[field] = first == 't' || first == 'f' ? json_take_boolean(json)
                                                           : json_input_count(reader->input, json);
        }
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
    struct decision_list *decisions = &reader->decisions;

    for (json_open(&reader->json, '['); json_next_element(&reader->json);) {
        size_t first = decisions->conditions.count;
        struct tuple it = take_tuple(reader);

        VEC_PUSH(decisions->all, (struct llvm_decision){ { it.start, end_of(&it) },
                                                         it.numbers >= FIELDS_WITH_FILE
                                                             ? narrowed(it.at[DECISION_FILE])
                                                             : UNKNOWN_FILE,
                                                         first,
                                                         decisions->conditions.count - first,
                                                         decisions->all.count });
    }
}

static uint64_t take_branches_of_summary(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    uint64_t count = UINT64_MAX;
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("branches")))
            for (json_open(json, '{'); json_next_member(json, &key);)
                if (span_equal(key, SPAN("count")))
                    count = json_input_count(reader->input, json);
    return count;
}

static void take_file(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    uint64_t live_arms = UINT64_MAX;
    struct source *source = NULL;
    bool has_segments = false, is_since_18 = false;
    struct span key;

    reader->decisions.all.count = reader->decisions.conditions.count = 0;
    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("filename"))) {
            source = take_source(reader);
        } else if (span_equal(key, SPAN("segments"))) {
            take_segments(reader);
            has_segments = true;
        } else if (span_equal(key, SPAN("mcdc_records"))) {
            take_decisions(reader);
            is_since_18 = true;
        } else if (span_equal(key, SPAN("summary"))) {
            live_arms = take_branches_of_summary(reader);
        }
    if (!source || !has_segments)
        json_fail(json, "a file has no name or no lines; export without -summary-only");
    if (!source || json->fault)
        return;
    source->is_listed = true;
    reader->input->bytes_read = json->bytes_read;
    llvm_add_lines(reader->input, &source->draft, &reader->segments, is_since_18);
    source->is_since_18 = is_since_18;
    source->live_arms = live_arms;
    decision_list_free(&source->decisions);
    source->decisions = reader->decisions;
    reader->decisions = (struct decision_list){ 0 };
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
                     .kind = !are_branches                            ? MIN(it.at[KIND], REGION_GAP)
                             : it.at[BRANCH_KIND] == REGION_CONDITION ? REGION_CONDITION
                                                                      : REGION_BRANCH,
                     .arms = { ARM_LIVE, ARM_LIVE },
                 });
    }
}

/* Returns the first, which is the function's own. */
static struct source *take_filenames(struct reader *reader)
{
    struct source *first = NULL;

    reader->files.count = 0;
    for (json_open(&reader->json, '['); json_next_element(&reader->json);) {
        struct source *source = take_source(reader);

        first = first ? first : source;
        VEC_PUSH(reader->files, &source->lines);
    }
    return first;
}

/* Before LLVM 20, an export leaves out the branches of constants by itself. */
static void judge_arms(struct reader *reader, struct source *source)
{
    struct instance instance = { 0 };

    for (size_t i = 0; i < reader->regions.count; i++) {
        struct llvm_region *region = &reader->regions.items[i];

        if (region_is_branch(region->kind)) {
            instance.arms += 2;
            if (source->is_since_18 && region->file < reader->files.count)
                infer_liveness(reader->input, region, reader->files.items[region->file]);
        } else if (!instance.start) {
            instance.start = region->start;
        }
    }
    if (instance.arms > 0)
        VEC_PUSH(source->instances, instance);
}

static void take_function(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct source *source = NULL;
    struct function function = { 0 };
    struct span key;

    reader->has_functions = true;
    reader->name.size = reader->regions.count = 0;
    reader->decisions.all.count = reader->decisions.conditions.count = 0;
    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("name")))
            buffer_add(&reader->name, json_take_string(json));
        else if (span_equal(key, SPAN("count")))
            function.calls = json_input_count(reader->input, json);
        else if (span_equal(key, SPAN("filenames")))
            source = take_filenames(reader);
        else if (span_equal(key, SPAN("mcdc_records")))
            take_decisions(reader);
        else if (span_equal(key, SPAN("regions")) || span_equal(key, SPAN("branches")))
            take_regions(reader, span_equal(key, SPAN("branches")));
    if (!source || json->fault)
        return;
    function.name = input_record_name(&source->draft, buffer_span(&reader->name));
    reader->functions_have_decisions |= reader->decisions.all.count > 0;
    judge_arms(reader, source);
    infer_decisions(&reader->decisions, &reader->regions);
    llvm_add_function(reader->input, &source->draft, function, &reader->regions,
                      &reader->decisions);
}

/* The whole. */

static int compare_instances(const void *left, const void *right)
{
    const struct instance *a = left, *b = right;

    return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->arms, a->arms);
}

/* A summary counts the arms that can be taken, of the instance of each function that has most. */
static struct dead_arms dead_arms_of(struct source *source)
{
    const struct instance *all = source->instances.items;
    struct dead_arms dead = { .is_exact = true };

    VEC_SORT(source->instances, compare_instances);
    for (size_t i = 0; i < source->instances.count; i++)
        if (i > 0 && all[i].start == all[i - 1].start)
            dead.is_exact = false;
        else
            dead.most += all[i].arms;
    dead.most -= MIN(dead.most, source->live_arms);
    return dead;
}

/* Returns how many arms of constants are left in it. */
static size_t add_source(struct reader *reader, struct source *source)
{
    if (!reader->functions_have_decisions) {
        for (size_t i = 0; i < source->decisions.all.count; i++)
            source->decisions.all.items[i].file = 0;
        llvm_add_decisions(&source->draft, &source->decisions);
    }
    size_t unfound = llvm_finish(&source->draft, dead_arms_of(source));

    input_add(reader->input, &source->draft, name_span(&source->path));
    return source->is_since_18 ? unfound : 0;
}

static void add_sources(struct reader *reader)
{
    size_t unfound = 0;

    if (!reader->has_functions && reader->sources.in_order.count > 0 && !reader->json.fault)
        diag_warn(reader->input->diag, FAULT_FORMAT, (struct place){ .file = reader->input->name },
                  "this export has no functions, and so no branches; leave out -skip-functions");
    for (size_t i = 0; i < reader->sources.in_order.count; i++) {
        struct source *source = reader->sources.in_order.items[i];

        unfound += source->is_listed ? add_source(reader, source) : 0;
        draft_free(&source->draft);
        decision_list_free(&source->decisions);
        source_lines_free(&source->lines);
        free(source->instances.items);
    }
    if (unfound > 0 && !reader->json.fault)
        diag_note(
            reader->input->diag, FAULT_BRANCH, (struct place){ .file = reader->input->name },
            "this export does not say which conditions are constants, so up to %zu of the missed "
            "branches cannot be taken; --capture of the build leaves them out",
            unfound);
    waiting_sources_free(&reader->sources);
}

static void take_export(struct reader *reader)
{
    struct json_scanner *json = &reader->json;
    struct span key;

    reader->has_functions = reader->functions_have_decisions = false;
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
    free(reader.files.items);
    decision_list_free(&reader.decisions);
    buffer_free(&reader.name);
}
