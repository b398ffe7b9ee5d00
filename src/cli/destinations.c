#include "covfold/cli/destinations.h"

#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/outfile.h"
#include "covfold/base/staging.h"
#include "covfold/read/inputs.h"

bool destinations_differ(const struct job *job)
{
    const struct output *outputs = job->outputs.items;

    for (size_t i = 0; i < job->outputs.count; i++)
        for (size_t earlier = 0; earlier < i; earlier++)
            if (destinations_collide(outputs[earlier].path, outputs[i].path))
                return diag_fail(job->diag, NOWHERE, TWO_OUTPUTS_COLLIDE, outputs[i].path);
    return true;
}

static bool is_among(const char *path, const struct strings *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (is_same_file(path, files->items[i]))
            return true;
    return false;
}

static bool is_named_by_option(const struct job *job, const char *path)
{
    struct strings files = job_side_inputs(job);
    bool is_named = is_among(path, &files);

    strings_free(&files);
    return is_named;
}

bool destination_loses_nothing(const struct job *job, const char *path, const char *input_format,
                               const struct strings *inputs)
{
    struct place place = { .file = path };
    bool is_file = destination_of(path) == DESTINATION_FILE;

    if (is_file ? access(path, F_OK) != 0 : !is_directory(path))
        return true;
    const char *held = is_file ? inputs_format_of_file(path) : NULL;
    if (held && !(input_format && strcmp(held, input_format) == 0))
        return diag_fail(job->diag, place,
                         "this is %s, and an output of another kind would replace it; give the "
                         "output its own name, or delete the file first",
                         held);
    if (is_named_by_option(job, path) || (!input_format && is_among(path, inputs)))
        return diag_fail(job->diag, place, REPLACES_AN_INPUT);
    return true;
}

bool destinations_lose_nothing(const struct job *job, const struct strings *inputs)
{
    for (size_t i = 0; i < job->outputs.count; i++) {
        const struct output *output = &job->outputs.items[i];

        if (!destination_loses_nothing(job, output->path, output->format->input_format, inputs))
            return false;
    }
    return true;
}

void destinations_lock_inputs(const struct job *job, struct staging *staging,
                              const struct strings *inputs)
{
    struct strings files = { 0 };

    for (size_t i = 0; i < job->outputs.count; i++) {
        const char *path = job->outputs.items[i].path;

        if (destination_of(path) == DESTINATION_FILE && access(path, F_OK) == 0 &&
            job->outputs.items[i].format->input_format && is_among(path, inputs))
            VEC_PUSH(files, destination_resolve(path));
    }
    strings_sort(&files); /* so that no two runs wait for each other */
    for (size_t i = 0; i < files.count; i++)
        staging_lock(staging, files.items[i], false); /* A file system may have no locks. */
    strings_free(&files);
}

static bool is_measured(const char *path, const struct coverage *coverage)
{
    char *location = realpath(path, NULL);
    bool found = false;

    for (size_t i = 0; location && !found && i < coverage->files.count; i++)
        found = strcmp(coverage->files.items[i]->identity->location, location) == 0;
    for (size_t i = 0; location && !found && i < coverage->left_out.count; i++)
        found = strcmp(coverage->left_out.items[i]->location, location) == 0;
    free(location);
    return found;
}

bool destinations_spare_sources(const struct job *job, const struct coverage *coverage)
{
    for (size_t i = 0; i < job->outputs.count; i++) {
        const char *path = job->outputs.items[i].path;

        if (destination_of(path) == DESTINATION_FILE && is_measured(path, coverage))
            return diag_fail(job->diag, (struct place){ .file = path },
                             "this is a measured source, and an output would replace it; give the "
                             "output its own name");
    }
    return true;
}

bool destination_save(struct diag *diag, const char *path, struct span text)
{
    const struct runtime rt = { .diag = diag, .staging = staging_new(diag, NULL), .threads = 1 };
    bool saved = outfile_save(&rt, path, text) && staging_publish(rt.staging);

    staging_free(rt.staging);
    return saved;
}
