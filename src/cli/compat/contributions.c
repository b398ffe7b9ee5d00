#include "contributions.h"

#include "covfold/base/stream.h"
#include "covfold/cli/run.h"

struct ranked_input {
    struct name name;
    size_t rank;
};

/* For each of the coverage's tests, the place of its input among the inputs. The caller frees it.
 */
static size_t *rank_tests(const struct output_subject *subject)
{
    const struct coverage *coverage = subject->coverage;
    size_t *ranks = xcalloc(coverage->tests.count + 1, sizeof *ranks);
    struct name_set inputs = { 0 };
    struct arena arena = { 0 };

    for (size_t i = subject->inputs->count; i-- > 0;) {
        struct ranked_input *input = name_intern(
            &inputs, &arena, span_of(input_name(subject->inputs->items[i])), sizeof *input, NULL);

        input->rank = i;
    }
    for (size_t i = 0; i < coverage->tests.count; i++) {
        const struct ranked_input *input = name_set_find(&inputs, coverage->tests.items[i]);

        assert(input);
        ranks[i] = input->rank;
    }
    name_set_free(&inputs);
    arena_free(&arena);
    return ranks;
}

static void mark_first_inputs(const struct file *file, const size_t *ranks, bool *is_useful)
{
    const struct footprints *footprints = file->footprints;
    size_t *firsts = xreallocarray(NULL, footprints->points.count, sizeof *firsts);

    for (size_t i = 0; i < footprints->points.count; i++)
        firsts[i] = SIZE_MAX;
    for (size_t i = 0; i < footprints->all.count; i++)
        for (struct point_cursor at = { .footprint = &footprints->all.items[i] }; point_next(&at);)
            firsts[at.point] = MIN(firsts[at.point], ranks[at.footprint->test]);
    for (size_t i = 0; i < footprints->points.count; i++) {
        assert(firsts[i] != SIZE_MAX); /* A point is there because some input has it. */
        is_useful[firsts[i]] |= point_record(footprints->points.items[i], file->all) != NULL;
    }
    free(firsts);
}

static void list_useful_inputs(struct buffer *out, const struct output_subject *subject)
{
    size_t *ranks = rank_tests(subject), useful = 0;
    bool *is_useful = xcalloc(subject->inputs->count + 1, sizeof *is_useful);

    for (size_t i = 0; i < subject->coverage->files.count; i++)
        mark_first_inputs(subject->coverage->files.items[i], ranks, is_useful);
    for (size_t i = 0; i < subject->inputs->count; i++) {
        if (is_useful[i])
            buffer_format(out, "%s\n", subject->inputs->items[i]);
        useful += is_useful[i];
    }
    free(is_useful);
    free(ranks);
    subject->options.run->useful_inputs = useful;
}

struct call {
    const struct function *function;
    size_t input;
};

static int compare_calls(const void *left, const void *right)
{
    const struct call *a = left, *b = right;
    int order = function_compare(a->function, b->function);

    return order ? order : COMPARE(a->input, b->input);
}

static void add_callers(struct buffer *out, const struct file *file, const struct strings *inputs,
                        const size_t *ranks)
{
    const struct footprints *footprints = file->footprints;
    VEC(struct call) calls = { 0 };

    for (size_t i = 0; i < footprints->all.count; i++)
        for (struct point_cursor at = { .footprint = &footprints->all.items[i] };
             point_next(&at);) {
            const struct point *point = footprints->points.items[at.point];

            if (point->metric == METRIC_FUNCTIONS && point_record(point, file->all))
                VEC_PUSH(calls, (struct call){ &point->function, ranks[at.footprint->test] });
        }
    VEC_SORT(calls, compare_calls);
    for (size_t i = 0; i < calls.count; i++) {
        const struct call *call = &calls.items[i];

        if (i == 0 || function_compare(call->function, call[-1].function) != 0)
            buffer_format(out, "%s: %s:%u\n", call->function->name->text, file->identity->spelling,
                          call->function->line);
        if (i == 0 || compare_calls(call, call - 1) != 0)
            buffer_format(out, "  %s\n", inputs->items[call->input]);
    }
    free(calls.items);
}

static void list_callers(struct buffer *out, const struct output_subject *subject)
{
    size_t *ranks = rank_tests(subject);

    for (size_t i = 0; i < subject->coverage->files.count; i++)
        add_callers(out, subject->coverage->files.items[i], subject->inputs, ranks);
    free(ranks);
}

const struct output_format useful_inputs_output = {
    .needs = NEEDS_TEST_NAMES | NEEDS_INPUT_FOOTPRINTS,
    .is_for_logs = true,
    .render = list_useful_inputs,
};

const struct output_format callers_output = { .needs = NEEDS_INPUT_FOOTPRINTS,
                                              .is_for_logs = true,
                                              .render = list_callers };
