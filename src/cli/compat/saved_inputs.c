#include "saved_inputs.h"

#include <errno.h>
#include <sys/stat.h>

#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/base/staging.h"
#include "covfold/cli/run.h"

struct saving {
    const struct runtime *rt;
    const char *directory;
    struct strings taken; /* the inputs, and the copies so far */
};

static bool is_taken(const struct saving *saving, const char *target)
{
    for (size_t i = 0; i < saving->taken.count; i++)
        if (strcmp(saving->taken.items[i], target) == 0 ||
            is_same_file(saving->taken.items[i], target))
            return true;
    return false;
}

/* Namesakes are numbered. Returns NULL if the file is its own copy. */
static const char *name_copy_of(struct saving *saving, const char *prefix, const char *path)
{
    const char *name = path_base_name(span_of(path)).data;
    char *target = xformat("%s/%s%s", saving->directory, prefix, name);

    for (unsigned number = 2; is_taken(saving, target); number++) {
        bool is_itself = is_same_file(path, target);

        free(target);
        if (is_itself)
            return NULL;
        target = xformat("%s/%s%u_%s", saving->directory, prefix, number, name);
    }
    VEC_PUSH(saving->taken, target);
    return target;
}

static void save(struct saving *saving, const char *prefix, const char *path)
{
    struct diag *diag = saving->rt->diag;
    struct stat status;

    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        diag_warn(diag, FAULT_USAGE, (struct place){ .file = path },
                  "this is no regular file, so --save cannot read it again to copy it");
        return;
    }
    const char *target = name_copy_of(saving, prefix, path);
    int descriptor = target ? staging_file(saving->rt->staging, target) : -1;

    if (descriptor >= 0 && !copy_file(path, descriptor))
        diag_fail(diag, (struct place){ .file = path }, "cannot copy to %s: %s", target,
                  strerror(errno));
}

static bool save_inputs(const struct runtime *rt, const char *directory,
                        const struct output_subject *subject)
{
    const struct run *run = subject->options.run;
    const char *diff = run->job->comparison.diff;
    struct saving saving = { .rt = rt, .directory = directory };

    strings_add_all(&saving.taken, &run->inputs);
    strings_add_all(&saving.taken, &run->baselines);
    if (diff) {
        strings_add(&saving.taken, diff);
        save(&saving, "", diff);
    }
    for (size_t i = 0; i < run->baselines.count; i++)
        save(&saving, "baseline_", run->baselines.items[i]);
    for (size_t i = 0; i < run->inputs.count; i++)
        save(&saving, run->baselines.count > 0 ? "current_" : "", run->inputs.items[i]);
    strings_free(&saving.taken);
    return !diag_stopped(rt->diag);
}

const struct output_format saved_inputs_output = { .write = save_inputs };
