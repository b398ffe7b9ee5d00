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

struct source_draft *readout_add_source(struct readout *readout)
{
    VEC_PUSH(readout->sources, (struct source_draft){ 0 });
    return &readout->sources.items[readout->sources.count - 1];
}

void readout_free(struct readout *readout)
{
    for (size_t i = 0; i < readout->sources.count; i++) {
        free(readout->sources.items[i].path);
        draft_free(&readout->sources.items[i].draft);
    }
    free(readout->sources.items);
    free(readout->compile_directory);
    *readout = (struct readout){ 0 };
}

bool fits_tracefile(struct span text)
{
    return span_trim(text).size > 0 && !memchr(text.data, '\0', text.size) &&
           !memchr(text.data, '\n', text.size) && !memchr(text.data, '\r', text.size);
}
