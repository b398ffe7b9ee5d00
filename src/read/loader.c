/* Shares the inputs among the threads. Each thread opens one input at a time, and when none is
 * left, takes chunks from the inputs that others still have open. */
#include "covfold/read/inputs.h"

#include <errno.h>
#include <stdatomic.h>

#include "covfold/base/files.h"
#include "covfold/base/parallel.h"
#include "covfold/base/progress.h"
#include "formats.h"
#include "tracefile/parser.h"
#include "tracefile/skimmer.h"

/* Keeps the open files far below the usual limits. */
enum { MOST_READERS = 64 };
/* So many inputs are likely shards, and the first is a sample of the rest. */
enum { MANY_INPUTS = 8 };

/* The input that one thread has open. */
struct slot {
    pthread_mutex_t lock;
    struct chunker chunker; /* has no stream while the slot is free */
    size_t input;
    atomic_uint helpers;
};

/* What one thread reads with. */
struct reader {
    struct parser *parser;
    struct skimmer skimmer;
    struct chunk chunk;
};

struct loader {
    const struct runtime *rt;
    const struct strings *inputs;
    struct project *project;
    const struct sources *sources;
    struct coverage *coverage;
    struct scanner *scanner;
    struct repeats *repeats;
    atomic_size_t next_sum;
    atomic_size_t next_input;
    atomic_bool *accounted; /* for each input: it had a section, or its fault is reported */
    struct slot *slots;     /* one for each thread, and then the sample's */
    size_t slot_count;
    size_t share; /* a guess at how much of the model each thread will allocate */
};

/* Returns NULL if the input has been dealt with here. */
static struct stream *open_tracefile(struct loader *loader, const char *path)
{
    struct diag *diag = loader->rt->diag;
    struct place place = { .file = input_name(path) };
    struct stream *stream = stream_open(path);

    if (!stream) {
        diag_error(diag, FAULT_MISSING, place, "cannot read: %s", strerror(errno));
        return NULL;
    }
    struct input input = { diag,   loader->project,    loader->coverage,
                           stream, .name = place.file, .sources = loader->sources };
    if (!input_read_unless_tracefile(&input))
        return stream;
    stream_close(stream);
    return NULL;
}

/* Returns false when every input is taken. The lock is held from before the claim, so that a
 * thread that finds none left also finds each of them in a slot. */
static bool open_next(struct loader *loader, struct slot *slot)
{
    pthread_mutex_lock(&slot->lock);
    size_t input = loader->next_input++;
    bool found = input < loader->inputs->count && !diag_stopped(loader->rt->diag);
    if (found) {
        const char *path = loader->inputs->items[input];
        struct stream *stream = open_tracefile(loader, path);
        slot->input = input;
        loader->accounted[input] = !stream;
        if (stream)
            chunker_start(&slot->chunker, stream, input_name(path));
    }
    pthread_mutex_unlock(&slot->lock);
    return found;
}

static void read_slot(struct loader *loader, struct slot *slot, struct reader *reader)
{
    struct skimmer *skimmer = loader->repeats ? &reader->skimmer : NULL;
    struct chunk *chunk = &reader->chunk;

    reader->skimmer.helpers = &slot->helpers;
    pthread_mutex_lock(&slot->lock);
    while (!diag_stopped(loader->rt->diag) && chunker_next(&slot->chunker, chunk, skimmer)) {
        size_t input = slot->input;
        /* A section that is longer than a chunk must stay with one parser. */
        if (!chunk->continues)
            pthread_mutex_unlock(&slot->lock);
        progress_show(loader->rt->progress, "Reading", input + 1, loader->inputs->count);
        if (parser_read(reader->parser, chunk) || chunk->failure || reader->skimmer.has_taken)
            loader->accounted[input] = true;
        reader->skimmer.has_taken = false;
        if (!chunk->continues)
            lock_briefly(&slot->lock);
    }
    pthread_mutex_unlock(&slot->lock);
}

static void help(struct loader *loader, struct slot *slot, struct reader *reader)
{
    slot->helpers++;
    read_slot(loader, slot, reader);
    slot->helpers--;
}

static void read_inputs(void *context, size_t own, unsigned worker)
{
    struct loader *loader = context;
    struct reader reader = { parser_new(loader->rt->diag, loader->project, loader->coverage,
                                        loader->scanner, loader->repeats),
                             .skimmer.repeats = loader->repeats };

    (void)worker;
    if (loader->inputs->count >= MANY_INPUTS)
        chunk_reserve(&reader.chunk);
    memory_expect(loader->share);
    help(loader, &loader->slots[loader->slot_count], &reader);
    while (open_next(loader, &loader->slots[own]))
        read_slot(loader, &loader->slots[own], &reader);
    for (size_t i = 1; i < loader->slot_count; i++)
        help(loader, &loader->slots[(own + i) % loader->slot_count], &reader);
    chunk_free(&reader.chunk);
    free(reader.skimmer.comparer.differences.items);
    parser_free(reader.parser);
}

/* All threads read it before any other, or each would parse a shard in full. */
static void open_sample(struct loader *loader)
{
    if (!loader->repeats || loader->inputs->count < MANY_INPUTS ||
        !is_tracefile(loader->inputs->items[0]))
        return;
    repeats_take_as_sample(loader->repeats, input_name(loader->inputs->items[0]));
    open_next(loader, &loader->slots[loader->slot_count]);
}

static void read_sums(void *context, size_t task, unsigned worker)
{
    struct loader *loader = context;
    struct parser *parser =
        parser_new(loader->rt->diag, loader->project, loader->coverage, loader->scanner, NULL);
    struct chunk chunk = { 0 };

    (void)task, (void)worker;
    if (loader->inputs->count >= MANY_INPUTS)
        chunk_reserve(&chunk);
    for (size_t i; (i = loader->next_sum++) < repeats_count(loader->repeats);)
        if (repeats_take(loader->repeats, i, &chunk))
            parser_read(parser, &chunk);
    chunk_free(&chunk);
    parser_free(parser);
}

bool inputs_read(const struct runtime *rt, struct project *project, const struct sources *sources,
                 const struct strings *inputs, struct coverage *coverage)
{
    struct loader loader = {
        .rt = rt,
        .inputs = inputs,
        .project = project,
        .sources = sources,
        .coverage = coverage,
        .scanner = scanner_new(),
        .accounted = xcalloc(inputs->count, sizeof *loader.accounted),
        .slot_count = MIN(rt->threads, MOST_READERS),
    };

    loader.repeats = repeats_new(project, coverage, loader.scanner);
    /* Shards overlap, and a model takes up to half as much again as its tracefile. */
    uint64_t size = inputs_size(inputs, 0);
    loader.share = MAX(size / MAX(inputs->count, 1) * 3 / 2, size / 4) / loader.slot_count;
    memory_prepare(loader.share);
    loader.slots = xcalloc(loader.slot_count + 1, sizeof *loader.slots);
    for (size_t i = 0; i <= loader.slot_count; i++) {
        pthread_mutex_init(&loader.slots[i].lock, NULL);
        loader.slots[i].chunker.scanner = loader.scanner;
        loader.slots[i].chunker.tracks_tests =
            !coverage->merge.forget_test_names || coverage->merge.keep_footprints;
    }
    open_sample(&loader);
    parallel_for(rt, NULL, loader.slot_count, read_inputs, &loader);
    parallel_for(rt, NULL, MIN(loader.slot_count, repeats_count(loader.repeats)), read_sums,
                 &loader);

    bool read_all = !diag_stopped(rt->diag);
    for (size_t i = 0; read_all && i < inputs->count; i++) {
        struct stat status;

        if (is_regular_file(inputs->items[i], &status))
            coverage->measured = MIN(coverage->measured, file_time(&status));
        if (!loader.accounted[i])
            diag_error(rt->diag, FAULT_EMPTY,
                       (struct place){ .file = input_name(inputs->items[i]) },
                       "this input is empty, or is no tracefile: it has no SF record");
    }
    for (size_t i = 0; i <= loader.slot_count; i++) {
        chunker_free(&loader.slots[i].chunker);
        pthread_mutex_destroy(&loader.slots[i].lock);
    }
    free(loader.slots);
    repeats_free(loader.repeats);
    free(loader.scanner);
    free(loader.accounted);
    return !diag_stopped(rt->diag);
}
