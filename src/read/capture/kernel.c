/* kernel.c - a kernel keeps its counters below one directory, each at its object's full path. */
#include "covfold/base/files.h"
#include "covfold/read/capture.h"

/* Every kernel that is built for coverage has it. */
#define LANDMARK "/kernel/gcov/base.gcda"

/* Where the top of the kernel's build is mirrored. */
static char *find_build(struct diag *diag, const char *top, const char *base_directory)
{
    char *build = xformat("%s/%s", top, base_directory ? base_directory : "");
    struct strings found = { 0 };

    if (base_directory && is_directory(build))
        return build;
    find_files(diag, top, &(struct search){ .suffix = "base.gcda" }, &found);
    struct span best = span_of(top);

    for (size_t i = 0; i < found.count; i++)
        if (span_ends_with(span_of(found.items[i]), SPAN(LANDMARK)))
            best = (struct span){ found.items[i], strlen(found.items[i]) - strlen(LANDMARK) };
    free(build);
    build = xspandup(best);
    strings_free(&found);
    return build;
}

void capture_add_kernel(struct diag *diag, const char *top, struct capture_options *options)
{
    const struct strings *parts = &options->kernel_parts;
    char *build = parts->count > 0 ? find_build(diag, top, options->base_directory) : NULL;

    options->of_kernel = true;
    for (size_t i = 0; i < parts->count; i++)
        VEC_PUSH(options->directories, xformat("%s/%s", build, parts->items[i]));
    if (!build)
        strings_add(&options->directories, top);
    free(build);
}
