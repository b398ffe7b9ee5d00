#include "leftovers.h"

#include "covfold/base/files.h"
#include "extent.h"

void leftovers_free(struct leftovers *leftovers)
{
    pthread_mutex_destroy(&leftovers->lock);
    name_set_free(&leftovers->main_sources);
    arena_free(&leftovers->arena);
}

void leftovers_note_run(struct leftovers *leftovers, const struct object_records *records)
{
    for (size_t i = 0; i < records->sources.count; i++) {
        const struct file_identity *file = records->sources.items[i].file;

        if (!is_main_source(file))
            continue;
        pthread_mutex_lock(&leftovers->lock);
        if (name_set_claim(&leftovers->main_sources, &leftovers->arena, name_span(&file->key)))
            ++*(file->exists ? &leftovers->present : &leftovers->missing);
        pthread_mutex_unlock(&leftovers->lock);
    }
}

/* A main source, if none of them exists although this machine has the project's sources. */
static const struct file_identity *deleted_source(const struct leftovers *leftovers,
                                                  const struct object_records *records)
{
    const struct file_identity *missing = NULL;

    for (size_t i = 0; i < records->sources.count; i++) {
        const struct file_identity *file = records->sources.items[i].file;

        if (!is_main_source(file))
            continue;
        if (file->exists)
            return NULL;
        missing = file;
    }
    return (leftovers->present > 0 || leftovers->is_of_fresh_run) &&
                   leftovers->present >= leftovers->missing
               ? missing
               : NULL;
}

static bool has_twin_that_ran(const struct leftovers *leftovers,
                              const struct object_records *records)
{
    bool has_twin = false;

    for (size_t i = 0; i < records->sources.count; i++) {
        const struct file_identity *file = records->sources.items[i].file;

        if (is_main_source(file) && !name_set_find(&leftovers->main_sources, &file->key))
            return false;
        has_twin |= is_main_source(file);
    }
    return has_twin;
}

/* A source that is newer than the object. Dates prove nothing, so they may only cost a second
 * compilation of a file that stays in the report. */
static const struct file_identity *edited_source(const struct leftovers *leftovers,
                                                 const struct object *object,
                                                 const struct object_records *records)
{
    size_t count = has_twin_that_ran(leftovers, records) ? records->sources.count : 0;
    struct stat status;

    for (size_t i = 0; i < count; i++) {
        const struct file_identity *file = records->sources.items[i].file;

        if (is_regular_file(file->location, &status) && file_time(&status) > object->time)
            return file;
    }
    return NULL;
}

bool is_left_over(const struct leftovers *leftovers, const struct object *object,
                  const struct object_records *records, struct diag *diag)
{
    const struct file_identity *deleted = deleted_source(leftovers, records);
    const struct file_identity *source =
        deleted ? deleted : edited_source(leftovers, object, records);

    if (source)
        diag_note(diag, FAULT_SOURCE, object_place(object),
                  "this object never ran, and %s %s, so it is left out", source->from_top,
                  deleted ? "is gone" : "has changed since it was compiled");
    return source;
}
