#include "contributions.h"

/* Numbers the sections and records of a merged file, in the order of these fields. */
struct file_index {
    const struct file *file;
    size_t sections, lines, functions, branches, conditions; /* the first number of each kind */
};

struct index {
    const struct coverage *coverage;
    struct file_index *files;
    size_t file_count, numbers;
};

static struct index index_of(const struct coverage *coverage)
{
    struct index index = { coverage, xcalloc(coverage->files.count + 1, sizeof *index.files),
                           coverage->files.count, 0 };

    for (size_t i = 0; i < index.file_count; i++) {
        const struct file *file = coverage->files.items[i];
        struct file_index *entry = &index.files[i];

        entry->file = file;
        entry->sections = index.numbers;
        entry->lines = entry->sections + file->sections.count;
        entry->functions = entry->lines + file->all->lines.count;
        entry->branches = entry->functions + file->all->functions.count;
        entry->conditions = entry->branches + file->all->branches.count;
        index.numbers = entry->conditions + file->all->conditions.count;
    }
    return index;
}

static int compare_path(const void *file, const void *entry)
{
    return span_compare(name_span(&((const struct file *)file)->path),
                        name_span(&((const struct file_index *)entry)->file->path));
}

static const struct file_index *find_file(const struct index *index, const struct file *file)
{
    const struct file *merged = coverage_find(index->coverage, file->key);

    return merged ? bsearch(merged, index->files, index->file_count, sizeof *index->files,
                            compare_path)
                  : NULL;
}

static int compare_test(const void *a, const void *b)
{
    return span_compare(name_span(&(*(struct section *const *)a)->test),
                        name_span(&(*(struct section *const *)b)->test));
}

#define NOT_THERE SIZE_MAX

static size_t find_number(size_t first, const void *key, const void *items, size_t count,
                          size_t size, int (*compare)(const void *, const void *))
{
    const char *found = count > 0 ? bsearch(key, items, count, size, compare) : NULL;

    return found ? first + (size_t)(found - (const char *)items) / size : NOT_THERE;
}

/* The number of `key` in the merged `table`, whose numbers begin at `first`. */
#define NUMBER_OF(key, table, first, compare)                                                      \
    find_number(first, &(key), (table).items, (table).count, sizeof *(table).items, compare)

/* Returns NULL after the last, or if the run has stopped. */
static struct coverage *read_input(const struct output_subject *subject, size_t input)
{
    return input < subject->inputs->count ? subject->read_alone(subject->reader, input) : NULL;
}

/* Marks `number` as seen. Returns whether it was not before. */
static bool is_news(bool *seen, size_t number)
{
    if (number == NOT_THERE || seen[number])
        return false;
    seen[number] = true;
    return true;
}

static bool file_has_news(const struct file *file, const struct file_index *at, bool *seen)
{
    const struct section *own = file->all, *all = at->file->all;
    bool news = false;

    for (size_t i = 0; i < file->sections.count; i++)
        news |= is_news(seen, find_number(at->sections, &file->sections.items[i],
                                          at->file->sections.items, at->file->sections.count,
                                          sizeof(struct section *), compare_test));
    for (size_t i = 0; i < own->lines.count; i++)
        if (own->lines.items[i].count > 0)
            news |=
                is_news(seen, NUMBER_OF(own->lines.items[i], all->lines, at->lines, line_compare));
    for (size_t i = 0; i < own->functions.count; i++)
        if (own->functions.items[i].calls > 0)
            news |= is_news(seen, NUMBER_OF(own->functions.items[i], all->functions, at->functions,
                                            function_compare));
    for (size_t i = 0; i < own->branches.count; i++)
        if (own->branches.items[i].count > 0)
            news |= is_news(seen, NUMBER_OF(own->branches.items[i], all->branches, at->branches,
                                            branch_compare));
    for (size_t i = 0; i < own->conditions.count; i++)
        if (own->conditions.items[i].count > 0)
            news |= is_news(seen, NUMBER_OF(own->conditions.items[i], all->conditions,
                                            at->conditions, condition_compare));
    return news;
}

static void list_useful_inputs(struct buffer *out, const struct output_subject *subject)
{
    struct index index = index_of(subject->coverage);
    bool *seen = xcalloc(index.numbers + 1, sizeof *seen);
    struct coverage *part;
    size_t useful = 0;

    for (size_t input = 0; (part = read_input(subject, input)); input++) {
        bool news = false;

        for (size_t i = 0; i < part->files.count; i++) {
            const struct file_index *at = find_file(&index, part->files.items[i]);

            news |= at && file_has_news(part->files.items[i], at, seen);
        }
        if (news)
            buffer_format(out, "%s\n", subject->inputs->items[input]);
        useful += news;
        coverage_free(part);
    }
    free(seen);
    free(index.files);
    *(size_t *)subject->options.front_end = useful;
}

struct call {
    size_t function, input; /* their numbers */
    const struct file_index *at;
};

struct calls {
    struct call *items;
    size_t count, capacity;
};

static int compare_calls(const void *left, const void *right)
{
    const struct call *a = left, *b = right;

    return a->function != b->function ? COMPARE(a->function, b->function)
                                      : COMPARE(a->input, b->input);
}

static void add_calls(struct calls *calls, const struct file *file, const struct file_index *at,
                      size_t input)
{
    for (size_t i = 0; i < file->all->functions.count; i++) {
        const struct function *function = &file->all->functions.items[i];
        size_t number =
            NUMBER_OF(*function, at->file->all->functions, at->functions, function_compare);

        if (function->calls > 0 && number != NOT_THERE)
            VEC_PUSH(*calls, (struct call){ number, input, at });
    }
}

static void list_callers(struct buffer *out, const struct output_subject *subject)
{
    struct index index = index_of(subject->coverage);
    struct calls calls = { 0 };
    struct coverage *part;

    for (size_t input = 0; (part = read_input(subject, input)); input++) {
        for (size_t i = 0; i < part->files.count; i++) {
            const struct file_index *at = find_file(&index, part->files.items[i]);

            if (at)
                add_calls(&calls, part->files.items[i], at, input);
        }
        coverage_free(part);
    }
    VEC_SORT(calls, compare_calls);
    for (size_t i = 0; i < calls.count; i++) {
        const struct call *call = &calls.items[i];
        const struct file *file = call->at->file;
        const struct function *function =
            &file->all->functions.items[call->function - call->at->functions];

        if (i == 0 || call->function != call[-1].function)
            buffer_format(out, "%s: %s:%u\n", function->name->text, file->spelling, function->line);
        buffer_add_string(out, "  ");
        buffer_add_string(out, subject->inputs->items[call->input]);
        buffer_add_char(out, '\n');
    }
    free(calls.items);
    free(index.files);
}

const struct output_format useful_inputs_output = {
    .needs = NEEDS_TEST_NAMES,
    .render = list_useful_inputs,
};

const struct output_format callers_output = { .render = list_callers };
