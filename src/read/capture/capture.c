#include "covfold/read/capture.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "../input.h"
#include "covfold/base/files.h"
#include "covfold/base/parallel.h"
#include "direct/direct.h"
#include "discovery.h"
#include "extent.h"
#include "gcov/gcov.h"
#include "leftovers.h"
#include "package.h"
#include "paths.h"

struct capture {
    struct diag *diag;
    const struct merge_options *merge;
    struct coverage *coverage; /* NULL if each object has its own, which goes to `take` */
    object_fn *take;
    void *context;
    struct objects objects; /* that are being read; in the end, only those that are left to gcov */
    struct record_rules rules;
    struct source_locator locator;
    char *test_name;
    struct leftovers leftovers;

    bool via_gcov;
    struct direct_reader *readers; /* by worker */
    struct finding *findings;      /* by object */
};

static struct record_rules rules_for(const struct capture_options *options,
                                     const struct merge_options *merge)
{
    return (struct record_rules){
        .functions = !merge->drop[METRIC_FUNCTIONS],
        .branches = !merge->drop[METRIC_BRANCHES],
        .conditions = !merge->drop[METRIC_CONDITIONS],
        .unexecuted_blocks = options->unexecuted_blocks,
    };
}

static char *test_name_for(const struct capture_options *options)
{
    const char *given = options->test_name ? options->test_name : "";
    struct utsname system;
    char *name;

    if (!options->adjust_test_name || uname(&system) < 0)
        return xstrdup(given);
    name = xformat("%s__%s %s %s %s %s", given, system.sysname, system.nodename, system.release,
                   system.version, system.machine);
    for (char *c = name; *c; c++)
        if (!is_word_char(*c))
            *c = '_';
    return name;
}

static void number_as_clangs(struct section *records)
{
    for (size_t i = 0; i < records->branches.count; i++) {
        struct branch *branch = &records->branches.items[i];

        branch->block = FIRST_CLANG_BLOCK + branch->block % BLOCKS_OF_A_PRODUCER;
    }
    records->branches.table.sorted = 0;
}

static void identify_sources(const struct capture *capture, const struct object *object,
                             struct object_records *records)
{
    struct starts starts = { 0 };
    struct buffer path = { 0 };

    for (size_t i = 0; i < records->sources.count; i++) {
        struct source_draft *source = &records->sources.items[i];

        if (source_locator_place(&capture->locator, object, records, source->path, &starts, &path))
            source->file = project_identify(capture->locator.options->project,
                                            &(struct source_path){ .path = buffer_span(&path) });
    }
    starts_free(&starts);
    buffer_free(&path);
}

static void report_counts(const struct capture *capture, const struct object *object,
                          const struct object_records *records)
{
    if (records->negative_counts)
        diag_warn(capture->diag, FAULT_NEGATIVE, object_place(object), NEGATIVE_COUNTS);
    if (records->estimated.size > 0)
        diag_note(capture->diag, FAULT_NEGATIVE, object_place(object),
                  "the counts of %.*s do not add up, and are estimates, as llvm-cov's are; Clang "
                  "loses count where exit(), longjmp() or an exception leaves a function, and in "
                  "threads without -fprofile-update=atomic",
                  SPAN_ARG(records->estimated));
}

static void add_records(struct capture *capture, const struct object *object,
                        struct object_records *records, struct coverage *coverage)
{
    const struct capture_options *options = capture->locator.options;

    report_counts(capture, object, records);
    identify_sources(capture, object, records);
    if (options->knows_project && object->counters)
        leftovers_note_run(&capture->leftovers, records);
    else if (options->knows_project &&
             is_left_over(&capture->leftovers, object, records, capture->diag))
        return;
    for (size_t i = 0; i < records->sources.count; i++) {
        struct source_draft *source = &records->sources.items[i];

        if (!source->file)
            continue;
        /* drop_external_sources() would do it, but these are most of a C++ build. */
        if (options->knows_project && options->no_external &&
            is_installed(source->file, &capture->locator.roots))
            draft_clear(&source->draft);
        /* A drop-in that runs gcov gives just the records that lcov does. */
        if (object->by_clang && (options->knows_project || !capture->via_gcov))
            number_as_clangs(&source->draft.records);
        coverage_add(coverage, &source->draft,
                     (struct section_origin){ source->file, span_of(capture->test_name),
                                              object_place(object).file });
    }
}

static void deliver(void *context, const struct object *object, struct object_records *records)
{
    struct capture *capture = context;
    struct coverage *own;

    if (capture->coverage) {
        add_records(capture, object, records, capture->coverage);
        return;
    }
    own = coverage_new(capture->merge);
    add_records(capture, object, records, own);
    capture->take(capture->context, object_place(object).file, own);
    coverage_free(own);
}

static void read_object(void *context, size_t index, unsigned worker)
{
    const struct capture *capture = context;
    struct object *object = &capture->objects.items[index];
    struct object_records records = { 0 };
    struct finding finding = direct_read(&capture->readers[worker], object, &capture->rules,
                                         capture->via_gcov ? NULL : &records);

    object->version = finding.version;
    object->by_clang = finding.by_clang;
    if (!capture->via_gcov && !finding.damage && !finding.unknown_format)
        deliver(context, object, &records);
    object_records_free(&records);
    finding.unterminated &= !capture->locator.options->of_kernel;
    capture->findings[index] = finding;
}

/* On one thread, so that every damaged file is named, and the same ones in each run. */
static void keep_objects_for_gcov(struct capture *capture)
{
    struct objects *objects = &capture->objects;
    size_t kept = 0;

    for (size_t i = 0; i < objects->count; i++) {
        const struct finding *finding = &capture->findings[i];

        if (finding_report(finding, capture->diag, &objects->items[i]) &&
            (capture->via_gcov || finding->unknown_format))
            objects->items[kept++] = objects->items[i];
        else
            object_free(&objects->items[i]);
        free(finding->damage);
    }
    objects->count = kept;
    if (kept > 0 && !capture->via_gcov)
        diag_note(capture->diag, FAULT_UNSUPPORTED, object_place(objects->items),
                  "files in the format of GCC %u.%u are read by gcov, which is slower; --via-gcov "
                  "asks for that",
                  objects->items->version.major, objects->items->version.minor);
}

/* Even objects that gcov is to read are checked here first. */
static void read_directly(struct capture *capture, const struct runtime *rt)
{
    capture->readers = xcalloc(rt->threads, sizeof *capture->readers);
    capture->findings = xcalloc(capture->objects.count, sizeof *capture->findings);
    parallel_for(rt, "capturing", capture->objects.count, read_object, capture);
    keep_objects_for_gcov(capture);
    for (unsigned i = 0; i < rt->threads; i++)
        direct_reader_free(&capture->readers[i]);
    free(capture->readers);
    free(capture->findings);
}

static bool asks_for_gcov(const struct capture_options *options)
{
    const char *variable = getenv("COVFOLD_VIA_GCOV");

    return options->via_gcov || (variable && *variable && strcmp(variable, "0") != 0) ||
           !gcov_is_plain(&options->gcov_tool);
}

/* Takes those that ran, or those that did not, out of `found`. */
static void read_some(struct capture *capture, const struct runtime *rt, struct objects *found,
                      bool ran)
{
    size_t left = 0;

    capture->objects = (struct objects){ 0 };
    for (size_t i = 0; i < found->count; i++) {
        struct object object = found->items[i];

        if ((object.counters != NULL) == ran)
            VEC_PUSH(capture->objects, object);
        else
            found->items[left++] = object;
    }
    found->count = left;
    if (capture->objects.count > 0 && !diag_stopped(rt->diag))
        read_directly(capture, rt);
    if (capture->objects.count > 0 && !diag_stopped(rt->diag))
        gcov_read(rt, &capture->locator.options->gcov_tool, &capture->rules, &capture->objects,
                  deliver, capture);
    objects_free(&capture->objects);
}

static bool read_objects(struct capture *capture, const struct runtime *rt,
                         const struct capture_options *options)
{
    struct coverage *coverage = capture->coverage;
    struct objects found = { 0 };
    struct llvm_files llvm;

    if (objects_find(rt, options, &found, &llvm) &&
        found.count + llvm.programs.count + llvm.profiles.count > 0) {
        capture->rules = rules_for(options, capture->merge);
        capture->locator = source_locator_make(options, &found);
        pthread_mutex_init(&capture->leftovers.lock, NULL);
        capture->leftovers.is_of_fresh_run = options->run_directory;
        capture->test_name = test_name_for(options);
        capture->via_gcov = asks_for_gcov(options);
        for (size_t i = 0; coverage && i < found.count; i++)
            coverage->measured = MIN(coverage->measured, found.items[i].time);
        read_some(capture, rt, &found, true);
        read_some(capture, rt, &found, false);
        if (coverage && llvm.programs.count + llvm.profiles.count > 0 && !diag_stopped(rt->diag))
            llvm_capture(rt, &capture->locator, &llvm, capture->test_name, capture->via_gcov,
                         coverage);
        if (coverage && options->knows_project && options->no_external)
            drop_external_sources(coverage, &capture->locator.roots, rt->diag);
        leftovers_free(&capture->leftovers);
        free(capture->test_name);
        source_locator_free(&capture->locator);
    }
    objects_free(&found);
    llvm_files_free(&llvm);
    return !diag_stopped(rt->diag);
}

bool capture_read(const struct runtime *rt, const struct capture_options *options,
                  struct coverage *coverage)
{
    struct capture capture = { .diag = rt->diag, .merge = &coverage->merge, .coverage = coverage };
    struct capture_options unpacked;

    if (!options->package)
        return read_objects(&capture, rt, options);
    bool is_read = package_open(rt, options, &unpacked) && read_objects(&capture, rt, &unpacked);
    package_close(&unpacked);
    return is_read;
}

bool capture_read_each(const struct runtime *rt, const struct capture_options *options,
                       const struct merge_options *merge, object_fn *take, void *context)
{
    struct capture capture = { .diag = rt->diag, .merge = merge, .take = take, .context = context };

    return read_objects(&capture, rt, options);
}

void capture_options_free(struct capture_options *options)
{
    strings_free(&options->directories);
    strings_free(&options->build_directories);
    strings_free(&options->kernel_parts);
    strings_free(&options->gcov_tool);
}

static bool reset_kernel(struct diag *diag, const char *directory)
{
    char *path = xformat("%s/reset", directory);
    bool is_reset = write_and_close(open(path, O_WRONLY | O_CLOEXEC), SPAN("0"));

    if (!is_reset)
        diag_fail(diag, (struct place){ .file = path }, "cannot write: %s", strerror(errno));
    free(path);
    return is_reset;
}

bool capture_zero_counters(const struct runtime *rt, const struct capture_options *options)
{
    struct strings files = { 0 };

    if (options->of_kernel)
        return reset_kernel(rt->diag, options->directories.items[0]);
    if (counter_files_find(rt->diag, options, &files))
        for (size_t i = 0; i < files.count; i++)
            if (unlink(files.items[i]) != 0 && errno != ENOENT) /* it may be listed twice */
                diag_fail(rt->diag, (struct place){ .file = files.items[i] }, "cannot delete: %s",
                          strerror(errno));
    strings_free(&files);
    return !diag_stopped(rt->diag);
}
