#include "test_sets.h"

/* Returns the set that is `smaller` and the test of `section`. */
static size_t grow_set(struct test_sets *tests, size_t smaller, size_t section)
{
    struct test_set *set = &tests->sets.items[smaller];

    if (set->grown == 0 || tests->sets.items[set->grown].section != section) {
        struct test_set larger = { smaller, section, .size = set->size + 1 };

        set->grown = tests->sets.count;
        VEC_PUSH(tests->sets, larger);
    }
    return tests->sets.items[smaller].grown;
}

static void add_section(struct test_sets *tests, const struct file *file, size_t index)
{
    const struct section *section = file->sections.items[index];
    struct test_score score = { .name = name_span(&section->test) };

    for (size_t i = 0; i < section->lines.count; i++) {
        if (section->lines.items[i].count == 0)
            continue;
        size_t *set =
            &tests->of_line.items[section_seek_line(file->all, section->lines.items[i].number)];

        *set = grow_set(tests, *set, index);
        score.hit++;
    }
    VEC_PUSH(tests->scores, score);
}

void test_sets_build(struct test_sets *tests, const struct file *file)
{
    tests->file = file;
    tests->sets.count = tests->of_line.count = tests->used.count = tests->scores.count = 0;
    VEC_PUSH(tests->sets, (struct test_set){ 0 });
    for (size_t i = 0; i < file->all->lines.count; i++)
        VEC_PUSH(tests->of_line, 0);
    for (size_t i = 0; i < file->sections.count; i++)
        add_section(tests, file, i);

    for (size_t i = 0; i < tests->of_line.count; i++) {
        struct test_set *set = &tests->sets.items[tests->of_line.items[i]];

        if (set->size == 1)
            tests->scores.items[set->section].unique++;
        if (set->size > 0 && set->number == 0) {
            VEC_PUSH(tests->used, tests->of_line.items[i]);
            set->number = tests->used.count;
        }
    }
}

void test_sets_free(struct test_sets *tests)
{
    free(tests->sets.items);
    free(tests->of_line.items);
    free(tests->used.items);
    free(tests->scores.items);
}
