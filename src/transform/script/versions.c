#include "covfold/transform/versions.h"

#include <sys/stat.h>
#include <time.h>

#include <md5.h>

#include "covfold/base/parallel.h"
#include "covfold/base/path.h"
#include "covfold/project/git.h"

#define MD5_MARK " md5:"

struct versioning {
    const struct runtime *rt;
    const struct version_options *options;
    struct coverage *coverage;
    /* The options of the built-in gitversion. */
    bool with_md5, notes_edits;
    const char *prefix;
};

/* The built-in writes what gitversion does, since tracefiles of both may meet. */
static void add_state_of_file(struct buffer *out, const struct versioning *work, const char *path)
{
    char text[64];
    struct stat status;
    struct tm parts;

    if (stat(path, &status) != 0 || !gmtime_r(&status.st_mtime, &parts))
        return;
    buffer_add(out, (struct span){ text, strftime(text, sizeof text, "%FT%T+00:00", &parts) });
    if (work->with_md5 && MD5File(path, text))
        buffer_format(out, MD5_MARK "%s", text);
}

static void add_git_version(struct buffer *out, const struct versioning *work, const char *path)
{
    char *directory = xspandup(path_directory(span_of(path)));
    const char *name = path_base_name(span_of(path)).data;
    struct reply reply = { 0 };

    git_ask(work->rt, SEVERITY_ERROR, directory,
            GIT("rev-list", "--ignore-missing", "-1", "HEAD", "--", name), &reply);
    if (reply.unstarted) {
        diag_fail(work->rt->diag, NOWHERE, "versions come from git, which cannot be run: %s",
                  reply.unstarted);
    } else if (reply_line(&reply).size == 0) {
        add_state_of_file(out, work, path);
    } else {
        buffer_format(out, "SHA %.*s", SPAN_ARG(reply_line(&reply)));
        if (work->notes_edits &&
            !git_run(work->rt, directory, GIT("diff", "--quiet", "HEAD", "--", name), &reply)) {
            buffer_add_string(out, " edited ");
            add_state_of_file(out, work, path);
        }
    }
    reply_free(&reply);
    free(directory);
}

/* Empty if the source has none, or is not there. */
static const struct name *version_of_source(const struct versioning *work, struct file *file)
{
    const struct callback *script = &work->options->script;
    bool has_prefix = work->prefix && !path_is_absolute(span_of(file->identity->written));
    char *path = builtin_source_path(work->prefix, file->identity);
    struct reply reply = { 0 };

    if (!file->identity->exists && !has_prefix &&
        (script->builtin || !work->options->may_be_missing))
        diag_warn(work->rt->diag, FAULT_SOURCE, (struct place){ .file = file->path.text },
                  "the source is not there, so --version-script is not asked about it");
    else if (script->builtin)
        add_git_version(&reply.output, work, path);
    else if (!callback_ask(work->rt, script, FAULT_CALLBACK, ARGUMENTS(path), SPAN(""), &reply))
        reply.output.size = 0;
    const struct name *version = file_intern(file, reply_line(&reply));

    reply_free(&reply);
    free(path);
    return version;
}

/* The arguments are in the order that lcov passes, and its scripts take. */
static bool versions_agree(const struct versioning *work, const struct file *file, const char *old,
                           const char *new)
{
    if (strcmp(old, new) == 0)
        return true;
    if (work->options->script.builtin) {
        const char *sums[] = { strstr(old, MD5_MARK), strstr(new, MD5_MARK) };

        return work->with_md5 && sums[0] && sums[1] && strcmp(sums[0], sums[1]) == 0;
    }
    struct reply reply = { 0 };
    bool ran =
        callback_run(work->rt, &work->options->script,
                     ARGUMENTS("--compare", old, new, file->identity->location), SPAN(""), &reply);
    bool agree = !ran || reply.status == 0;

    reply_free(&reply);
    return agree;
}

static void reconcile(const struct versioning *work, struct file *file)
{
    const struct checksum_record *first = file->versions.items;

    for (size_t i = 1; i < file->versions.count; i++)
        if (!versions_agree(work, file, first->value->text, first[i].value->text))
            diag_error(work->rt->diag, FAULT_VERSION,
                       (struct place){ first[i].input->text, first[i].input_line },
                       "the version of %s is %s here but %s in %s, and --version-script finds "
                       "that they differ",
                       file->path.text, first[i].value->text, first->value->text,
                       first->input->text);
    table_shrink(&file->versions.table, MIN(file->versions.count, 1));
}

static void version_file(void *context, size_t index, unsigned worker)
{
    const struct versioning *work = context;
    struct file *file = work->coverage->files.items[index];
    struct place place = { .file = file->path.text };
    bool gets_version =
        file->versions.count == 0 && (file->is_captured || work->options->adds_to_all);

    (void)worker;
    reconcile(work, file);
    if (!gets_version && !work->options->checks_sources)
        return;
    const struct name *current = version_of_source(work, file);

    if (current->size == 0)
        return;
    if (gets_version)
        VEC_PUSH(file->versions, (struct checksum_record){ current, .input = &file->path });
    else if (file->versions.count == 0)
        diag_error(work->rt->diag, FAULT_VERSION, place,
                   "the source has the version %s, but its data has none; capture with "
                   "--version-script, or set compute_file_version = 1",
                   current->text);
    else if (!versions_agree(work, file, file->versions.items->value->text, current->text))
        diag_error(work->rt->diag, FAULT_VERSION, place,
                   "the source has the version %s, but %s measured %s", current->text,
                   file->versions.items->input->text, file->versions.items->value->text);
}

bool versions_apply(const struct runtime *rt, const struct version_options *options,
                    struct coverage *coverage)
{
    struct versioning work = { .rt = rt, .options = options, .coverage = coverage };
    const struct builtin_option builtin_options[] = {
        { "--md5", .flag = &work.with_md5 },
        { "--local-change", .flag = &work.notes_edits },
        { "--prefix", .value = &work.prefix },
        { .name = "--allow-missing" },
        { 0 },
    };

    if (callback_is_set(&options->script) &&
        (!options->script.builtin ||
         builtin_read_options(&options->script, rt->diag, builtin_options, NULL)))
        parallel_for(rt, "Checking versions", coverage->files.count, version_file, &work);
    return !diag_stopped(rt->diag);
}
