/* gcov.c - one run of gcov reads a batch of objects, in a scratch directory of its own.
 * Where it can, it is given the files' absolute paths. Otherwise it is given links, which bring
 * notes and counters together, keep them apart, or give each object's text a name of its own. */
#include "gcov.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/base/staging.h"
#include "formats.h"
#include "outcome.h"
#include "process.h"

enum { MAX_ALIAS_STEM = 100 };

struct gcov {
    const struct runtime *rt;
    struct record_rules rules;
    struct gcov_tool tool;
    const char *scratch;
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

struct gcov *gcov_open(const struct runtime *rt, const struct strings *tool,
                       const struct record_rules *rules)
{
    struct gcov *gcov = xcalloc(1, sizeof *gcov);

    gcov->rt = rt;
    gcov->rules = *rules;
    gcov->scratch = staging_scratch(rt->staging);
    if (gcov->scratch && gcov_tool_probe(&gcov->tool, rt, tool, rules, gcov->scratch))
        return gcov;
    gcov_close(gcov);
    return NULL;
}

void gcov_close(struct gcov *gcov)
{
    if (gcov)
        gcov_tool_free(&gcov->tool);
    free(gcov);
}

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
    char *alias, *argument;
    bool linked;

    stem.size = MIN(stem.size, MAX_ALIAS_STEM);
    alias = xformat("%zu-%.*s", object->number, SPAN_ARG(stem));
    for (char *c = alias; *c; c++)
        if (!is_word_char(*c) && *c != '-' && *c != '.')
            *c = '_';
    argument = xformat("%s%s", alias, object->counters ? ".gcda" : ".gcno");
    strings_add(&batch->arguments, argument);
    free(argument);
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
static void read_json(struct batch *batch, const struct gcov_process *process)
{
    struct stream *stream = stream_adopt(process->output);
    struct json_scanner json = { .more = stream };
    struct outcome *outcome = &batch->outcome;

    while (json_find_document(&json)) {
        if (outcome->answers == batch->count)
            json_fail(&json, "there is more JSON than was asked for");
        else
            gcov_json_parse(&json, &batch->gcov->rules, &batch->records[outcome->answers++]);
    }
    outcome->fault = json.fault;
    outcome->abandoned = json.fault && !json.ended;
    if (outcome->abandoned)
        kill(-process->id, SIGKILL);
    json_scanner_free(&json);
    stream_close(stream);
}

static void read_text_files(struct batch *batch)
{
    const struct gcov *gcov = batch->gcov;
    const struct search search = { .suffix = ".gcov", .shallow = true };
    gcov_text_fn *parse =
        gcov->tool.format == GCOV_INTERMEDIATE ? gcov_intermediate_parse : gcov_annotated_parse;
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

        outcome->fault = index < batch->count ? read_text_file(files.items[i], &text)
                                              : "a file belongs to no object";
        if (!outcome->fault)
            outcome->fault = parse(buffer_span(&text), &gcov->rules, &batch->records[index]);
    }
    buffer_free(&text);
    strings_free(&files);
}

/* Returns false if gcov could not be started, which stops the run. */
static bool run_gcov(struct batch *batch)
{
    const struct gcov *gcov = batch->gcov;
    bool json = gcov->tool.format == GCOV_JSON;
    struct gcov_process process;

    if (!prepare_directory(batch) ||
        !gcov_process_start(&process, gcov->rt, &gcov->tool, &batch->arguments, batch->directory,
                            json ? OUTPUT_PIPED : OUTPUT_DROPPED))
        return false;
    if (json)
        read_json(batch, &process);
    batch->outcome.status = gcov_process_wait(&process, gcov->rt, &batch->outcome.log);
    if (!json)
        read_text_files(batch);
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
    ran = run_gcov(&batch);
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

void gcov_read(const struct gcov *gcov, const struct object *objects, size_t count,
               struct object_records *records)
{
    if (count > 1 && keeps_objects_apart(&gcov->tool) &&
        read_together(gcov, objects, count, records))
        return;
    for (size_t i = 0; i < count && !diag_stopped(gcov->rt->diag); i++)
        read_together(gcov, &objects[i], 1, &records[i]);
}
