/* gcov.c - one run of gcov reads a batch of objects, in a scratch directory of its own.
 * Where it can, it is given the files' absolute paths. Otherwise it is given links, which bring
 * notes and counters together, keep them apart, or give each object's text a name of its own. */
#include "gcov.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#include "covfold/base/files.h"
#include "covfold/base/parallel.h"
#include "covfold/base/path.h"
#include "covfold/base/staging.h"
#include "outcome.h"

/* A batch spreads the cost of starting a process, but its records wait in memory until it ends. */
enum { MAX_BATCH_OBJECTS = 64, MAX_BATCH_BYTES = 2 << 20 };
enum { MAX_ALIAS_STEM = 100, MAX_LOG = 1 << 20 };

struct gcov {
    const struct runtime *rt;
    const struct record_rules *rules;
    const struct objects *objects;
    records_fn *take;
    void *context;
    struct gcov_tool tool;
    const char *scratch;
    VEC(size_t) batch_ends; /* indices into `objects` */
};

struct batch {
    const struct gcov *gcov;
    const struct object *objects;
    struct object_records *records;
    size_t count;
    char *directory;
    struct strings arguments;
    struct outcome outcome;
};

static bool link_file(const struct batch *batch, const char *target, const char *alias,
                      const char *suffix)
{
    char *path = xformat("%s/%s%s", batch->directory, alias, suffix);
    bool linked = symlink(target, path) == 0;

    free(path);
    return linked;
}

static bool link_object(struct batch *batch, const struct object *object)
{
    struct span stem = path_base_name(object_stem(object));
    char *alias;
    bool linked;

    stem.size = MIN(stem.size, MAX_ALIAS_STEM);
    alias = xformat("%zu-%.*s", object->number, SPAN_ARG(stem));
    for (char *c = alias; *c; c++)
        if (!is_word_char(*c) && *c != '-' && *c != '.')
            *c = '_';
    VEC_PUSH(batch->arguments, xformat("%s%s", alias, object->counters ? ".gcda" : ".gcno"));
    linked = link_file(batch, object->notes, alias, ".gcno") &&
             (!object->counters || link_file(batch, object->counters, alias, ".gcda"));
    free(alias);
    return linked;
}

/* Whether gcov, which looks beside the notes, would find just the counters that are meant. */
static bool reads_in_place(const struct object *object)
{
    char *beside = xformat("%.*s.gcda", SPAN_ARG(object_stem(object)));
    bool right =
        object->counters ? strcmp(beside, object->counters) == 0 : access(beside, F_OK) != 0;

    free(beside);
    return right;
}

static bool prepare_directory(struct batch *batch)
{
    bool ready = mkdir(batch->directory, 0700) == 0;

    for (size_t i = 0; ready && i < batch->count; i++) {
        const struct object *object = &batch->objects[i];

        if (batch->gcov->tool.format == GCOV_JSON && reads_in_place(object))
            strings_add(&batch->arguments, object_place(object).file);
        else
            ready = link_object(batch, object);
    }
    return ready || diag_fail(batch->gcov->rt->diag, (struct place){ .file = batch->gcov->scratch },
                              "cannot make temporary files: %s; set TMPDIR, or a drop-in's "
                              "--tempdir, to another directory",
                              strerror(errno));
}

/* The documents come in the order of the arguments. */
static void read_json(struct batch *batch, pid_t child, int output)
{
    struct stream *stream = stream_adopt(output);
    struct json_scanner json = { .more = stream };
    struct outcome *outcome = &batch->outcome;

    while (json_find_document(&json)) {
        if (outcome->answers == batch->count)
            json_fail(&json, "there is more JSON than was asked for");
        else
            gcov_json_parse(&json, batch->gcov->rules, &batch->records[outcome->answers++]);
    }
    outcome->fault = json.fault;
    outcome->abandoned = json.fault && !json.ended;
    if (outcome->abandoned)
        kill(-child, SIGKILL);
    json_scanner_free(&json);
    stream_close(stream);
}

static void read_text_files(struct batch *batch)
{
    const struct gcov *gcov = batch->gcov;
    const struct search search = { .suffix = ".gcov", .shallow = true };
    struct outcome *outcome = &batch->outcome;
    struct strings files = { 0 };
    struct buffer text = { 0 };

    find_files(gcov->rt->diag, batch->directory, &search, &files);
    /* A lone object may have a file for each source, called after it. */
    outcome->answers = batch->count == 1 ? MIN(files.count, 1) : files.count;
    for (size_t i = 0; i < files.count && !outcome->fault; i++) {
        struct span name = path_base_name(span_of(files.items[i]));
        size_t index =
            batch->count == 1 ? 0 : find_named_object(batch->objects, batch->count, name);

        outcome->fault = index < batch->count ? read_text_file(files.items[i], DATA_LIMIT, &text)
                                              : "a file belongs to no object";
        if (!outcome->fault)
            outcome->fault = gcov_text_parse(buffer_span(&text), gcov->tool.format, gcov->rules,
                                             &batch->records[index]);
    }
    buffer_free(&text);
    strings_free(&files);
}

/* Sends gcov's complaints to the file `log`, and sets `output` to a pipe if it writes JSON.
 * Returns NULL, or why it cannot be run. */
static const char *start_gcov(const struct batch *batch, const char *log, pid_t *child, int *output)
{
    const struct gcov *gcov = batch->gcov;
    int errors = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600), ends[2] = { -1, -1 };

    if (errors < 0)
        return strerror(errno);
    struct launch launch = gcov_tool_launch(&gcov->tool, &batch->arguments, batch->directory);
    const char *failure =
        gcov->tool.format == GCOV_JSON && !staging_pipe(gcov->rt->staging, ends)
            ? strerror(errno)
            : process_start(gcov->rt, &launch, (int[]){ -1, ends[1], errors }, child);

    free((void *)launch.argv);
    close(errors);
    *output = ends[0];
    if (ends[0] >= 0) {
        close(ends[1]);
        if (failure)
            close(ends[0]);
    }
    return failure;
}

static void read_log(const char *path, struct buffer *log)
{
    struct stream *stream = stream_open(path);

    if (stream)
        log->size = stream_read(stream, buffer_room(log, MAX_LOG), MAX_LOG);
    stream_close(stream);
}

/* Returns false if gcov could not be started, which stops the run. */
static bool run_gcov(struct batch *batch)
{
    const struct gcov *gcov = batch->gcov;
    char *log = xformat("%s/log", batch->directory);
    pid_t child = 0;
    int output = -1;
    const char *failure = start_gcov(batch, log, &child, &output);

    if (failure) {
        free(log);
        return diag_fail(gcov->rt->diag, NOWHERE, GCOV_UNSTARTED, gcov->tool.name, failure);
    }
    if (gcov->tool.format == GCOV_JSON)
        read_json(batch, child, output);
    batch->outcome.status = staging_wait(gcov->rt->staging, child);
    read_log(log, &batch->outcome.log);
    if (gcov->tool.format != GCOV_JSON)
        read_text_files(batch);
    free(log);
    return true;
}

/* All or nothing. Only the failure of a single object is reported. */
static bool read_together(const struct gcov *gcov, const struct object *objects, size_t count,
                          struct object_records *records)
{
    struct batch batch = { .gcov = gcov, .objects = objects, .records = records, .count = count };
    struct diag *diag = gcov->rt->diag;
    bool ran, sound;

    batch.directory = xformat("%s/%zu.%zu", gcov->scratch, objects->number, count);
    ran = prepare_directory(&batch) && run_gcov(&batch);
    sound = ran && outcome_is_sound(&batch.outcome, count);
    if (sound)
        outcome_report_remarks(&batch.outcome, diag, &gcov->tool, objects, count);
    else if (ran && count == 1)
        outcome_report_failure(&batch.outcome, diag, &gcov->tool, objects);
    for (size_t i = 0; i < count && !sound; i++)
        object_records_free(&records[i]);

    remove_tree(batch.directory);
    free(batch.directory);
    strings_free(&batch.arguments);
    buffer_free(&batch.outcome.log);
    return sound;
}

/* In its text formats, GCC's gcov adds up the objects that it is given. */
static bool keeps_objects_apart(const struct gcov_tool *tool)
{
    return tool->format == GCOV_JSON || (tool->format == GCOV_INTERMEDIATE && tool->is_llvm);
}

static void read_batch(void *context, size_t batch, unsigned worker)
{
    const struct gcov *gcov = context;
    const size_t *ends = gcov->batch_ends.items;
    size_t start = batch > 0 ? ends[batch - 1] : 0, count = ends[batch] - start;
    const struct object *objects = &gcov->objects->items[start];
    struct object_records records[MAX_BATCH_OBJECTS] = { 0 };

    (void)worker;
    assert(count <= MAX_BATCH_OBJECTS);
    if (count == 1 || !keeps_objects_apart(&gcov->tool) ||
        !read_together(gcov, objects, count, records))
        for (size_t i = 0; i < count && !diag_stopped(gcov->rt->diag); i++)
            read_together(gcov, &objects[i], 1, &records[i]);
    for (size_t i = 0; i < count; i++) {
        gcov->take(gcov->context, &objects[i], &records[i]);
        object_records_free(&records[i]);
    }
}

/* Batches shrink as the work runs out, so that the threads end together. */
static void plan_batches(struct gcov *gcov, unsigned threads)
{
    const struct objects *objects = gcov->objects;
    uint64_t left = 0;

    for (size_t i = 0; i < objects->count; i++)
        left += objects->items[i].size;
    for (size_t start = 0, end; start < objects->count; start = end) {
        uint64_t share = threads == 1 ? left : left / threads / 2;
        uint64_t bytes = objects->items[start].size;

        for (end = start + 1; end < objects->count && end - start < MAX_BATCH_OBJECTS; end++) {
            if (bytes + objects->items[end].size > MIN(share, MAX_BATCH_BYTES))
                break;
            bytes += objects->items[end].size;
        }
        left -= bytes;
        VEC_PUSH(gcov->batch_ends, end);
    }
}

void gcov_read(const struct runtime *rt, const struct strings *tool,
               const struct record_rules *rules, const struct objects *objects, records_fn *take,
               void *context)
{
    struct gcov gcov = {
        rt, rules, objects, take, context, .scratch = staging_scratch(rt->staging)
    };

    if (gcov.scratch && gcov_tool_probe(&gcov.tool, rt, tool, rules, gcov.scratch)) {
        plan_batches(&gcov, rt->threads);
        parallel_for(rt, "capturing", gcov.batch_ends.count, read_batch, &gcov);
    }
    free(gcov.batch_ends.items);
    strings_free(&gcov.tool.command);
}
