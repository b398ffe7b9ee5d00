/* A package is a gzipped tar archive of a directory of counters, with two more files. */
#include "package.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "covfold/base/files.h"
#include "covfold/base/process.h"
#include "covfold/base/staging.h"
#include "covfold/base/stream.h"
#include "paths.h"

#define BASE_FILE ".build_directory"
#define KERNEL_FILE ".gcov_kernel_type"
#define KERNEL_TYPE "1" /* the one in mainline Linux */

static bool run_tar(const struct runtime *rt, const char *mode, const char *directory,
                    struct span archive, const char *package, struct reply *reply)
{
    const char *argv[] = { "tar", mode, "-", strchr(mode, 'c') ? "." : NULL, NULL };

    if (process_run(rt, &(struct launch){ (char *const *)argv, .directory = directory }, archive,
                    reply))
        return true;
    char *failure = reply_failure(reply);

    diag_fail(rt->diag, (struct place){ .file = package }, "tar %s", failure);
    free(failure);
    return false;
}

static bool is_counters_or_notes(const void *context, struct span name)
{
    (void)context;
    return span_ends_with(name, SPAN(".gcda")) || span_ends_with(name, SPAN(".gcno"));
}

static int create_with_directories(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path, 0777);
    }
    return open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
}

/* A kernel's files claim to be empty, so tar cannot read them. Its notes are links into the build,
 * which is on another machine. */
static void copy_into(struct diag *diag, const char *scratch, const char *top, const char *path)
{
    char *copy = xformat("%s/%s", scratch, path + strlen(top)), target[PATH_MAX] = "";
    int descriptor = create_with_directories(copy);
    bool is_kept_as_link = span_ends_with(span_of(path), SPAN(".gcno")) &&
                           readlink(path, target, sizeof target - 1) > 0 && target[0] == '/';
    bool copied = descriptor >= 0 &&
                  (is_kept_as_link ? !close(descriptor) && !unlink(copy) && !symlink(target, copy)
                                   : copy_file(path, descriptor));

    if (!copied)
        diag_fail(diag, (struct place){ .file = path }, "cannot pack: %s", strerror(errno));
    free(copy);
}

static void add_note(struct diag *diag, const char *scratch, const char *name, const char *text)
{
    char *path = xformat("%s/%s", scratch, name);

    if (!write_and_close(create_with_directories(path), span_of(text)))
        diag_fail(diag, (struct place){ .file = path }, "cannot write: %s", strerror(errno));
    free(path);
}

bool capture_pack(const struct runtime *rt, const struct capture_options *options, const char *path)
{
    const struct search search = { .wanted = is_counters_or_notes,
                                   .shallow = options->no_recursion,
                                   .follow_links = options->follow_links };
    const char *scratch = staging_scratch(rt->staging);
    bool has_counters = false;
    struct reply reply = { 0 };

    for (size_t i = 0; scratch && i < options->directories.count; i++) {
        /* Several directories keep their own paths, and so stay apart. */
        const char *directory = options->directories.items[i];
        char *top =
            options->directories.count == 1 ? xstrdup(directory) : realpath(directory, NULL);
        struct strings files = { 0 };

        find_files(rt->diag, top ? top : directory, &search, &files);
        for (size_t k = 0; k < files.count && !diag_stopped(rt->diag); k++) {
            has_counters |= span_ends_with(span_of(files.items[k]), SPAN(".gcda"));
            copy_into(rt->diag, scratch, options->directories.count == 1 ? directory : "",
                      files.items[k]);
        }
        strings_free(&files);
        free(top);
    }
    if (!has_counters && !diag_stopped(rt->diag))
        diag_error(rt->diag, FAULT_EMPTY, NOWHERE, "no .gcda files found to pack");
    if (!scratch || diag_stopped(rt->diag))
        return false;
    if (options->base_directory) {
        char *base = absolute_file(options->base_directory);

        add_note(rt->diag, scratch, BASE_FILE, base);
        free(base);
    }
    if (options->of_kernel)
        add_note(rt->diag, scratch, KERNEL_FILE, KERNEL_TYPE);
    bool packed = !diag_stopped(rt->diag) && run_tar(rt, "-czf", scratch, SPAN(""), path, &reply);
    int descriptor = packed ? staging_file(rt->staging, path) : -1;

    if (descriptor >= 0 && !write_and_close(descriptor, buffer_span(&reply.output)))
        diag_fail(rt->diag, (struct place){ .file = path }, "cannot write: %s", strerror(errno));
    reply_free(&reply);
    return !diag_stopped(rt->diag);
}

/* The caller frees it. NULL if there is none. */
static char *read_note(const char *scratch, const char *name)
{
    char *path = xformat("%s/%s", scratch, name);
    struct buffer text = { 0 };
    char *note =
        read_text_file(path, DATA_LIMIT, &text) ? NULL : xspandup(span_trim(buffer_span(&text)));

    buffer_free(&text);
    free(path);
    return note;
}

bool package_open(const struct runtime *rt, const struct capture_options *options,
                  struct capture_options *unpacked)
{
    const char *scratch = staging_scratch(rt->staging);
    struct buffer archive = { 0 };
    struct reply reply = { 0 };
    const char *failure = read_text_file(options->package, DATA_LIMIT, &archive);

    *unpacked = *options;
    unpacked->directories = unpacked->build_directories = (struct strings){ 0 };
    if (failure)
        diag_fail(rt->diag, (struct place){ .file = options->package }, "cannot read: %s", failure);
    bool opened = !failure && scratch &&
                  run_tar(rt, "-xof", scratch, buffer_span(&archive), options->package, &reply);

    buffer_free(&archive);
    reply_free(&reply);
    if (!opened)
        return false;
    char *kernel = read_note(scratch, KERNEL_FILE);
    char *base =
        options->base_directory ? xstrdup(options->base_directory) : read_note(scratch, BASE_FILE);

    unpacked->base_directory = base;
    if (kernel || options->kernel_parts.count > 0)
        capture_add_kernel(rt->diag, scratch, unpacked);
    else
        strings_add(&unpacked->directories, scratch);
    strings_add_all(&unpacked->build_directories, &options->build_directories);
    if (base)
        VEC_PUSH(unpacked->build_directories, base);
    free(kernel);
    return true;
}

void package_close(struct capture_options *unpacked)
{
    strings_free(&unpacked->directories);
    strings_free(&unpacked->build_directories);
}
