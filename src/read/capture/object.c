#include "object.h"

void object_free(struct object *object)
{
    free(object->notes);
    free(object->counters);
}

void objects_free(struct objects *objects)
{
    for (size_t i = 0; i < objects->count; i++)
        object_free(&objects->items[i]);
    free(objects->items);
}

struct source_draft *object_records_add_source(struct object_records *records)
{
    VEC_PUSH(records->sources, (struct source_draft){ 0 });
    return &records->sources.items[records->sources.count - 1];
}

void object_records_free(struct object_records *records)
{
    for (size_t i = 0; i < records->sources.count; i++) {
        free(records->sources.items[i].path);
        draft_free(&records->sources.items[i].draft);
    }
    free(records->sources.items);
    free(records->compile_directory);
    *records = (struct object_records){ 0 };
}

void draft_add_conditions(struct draft *draft, uint32_t line, uint32_t count, uint32_t earlier,
                          const uint64_t missed[static 2])
{
    assert(count <= MAX_CONDITIONS);
    for (uint32_t index = 0; index < count; index++) {
        char digits[MAX_DIGITS]; /* There is no text, and lcov puts the index in its place. */
        struct condition condition = { .line = line,
                                       .group_size = count,
                                       .index = earlier * count + index };

        condition.text =
            draft_name(draft, span_between(digits, put_number(digits, condition.index)));
        for (int sense = 1; sense >= 0; sense--) {
            condition.sense = sense;
            condition.count = !(missed[sense] >> index & 1);
            VEC_PUSH(draft->records.conditions, condition);
        }
    }
}

bool fits_tracefile(struct span text)
{
    return span_trim(text).size > 0 && !memchr(text.data, '\0', text.size) &&
           !memchr(text.data, '\n', text.size) && !memchr(text.data, '\r', text.size);
}
