#include "covfold/base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "covfold/base/files.h"
#include "covfold/base/gzip.h"
#include "covfold/base/parallel.h"
#include "covfold/base/staging.h"

/* Parts are written in batches, sized by their number alone so that gzip's bytes are too. */
enum { FEWEST_BATCHES = 256, LARGEST_BATCH = 32 };

struct outfile {
    const struct runtime *rt;
    char *name;
    int descriptor;
    bool is_gzip;
    bool broken;
    struct gzip_sum sum;
};

/* Text on its way out. */
struct piece {
    struct buffer text, packed;
    struct gzip_sum sum;
};

struct relay {
    struct outfile *out;
    size_t parts, batch_size;
    render_fn *render;
    void *context;
    struct piece *pieces; /* one for each worker */
    pthread_mutex_t lock;
    pthread_cond_t turn_passed;
    size_t turn; /* the batch to write next */
};

static void report_failure(struct outfile *out)
{
    if (errno == EPIPE)
        diag_stop(out->rt->diag);
    else if (!out->broken)
        diag_fail(out->rt->diag, (struct place){ .file = out->name }, "cannot write: %s",
                  strerror(errno));
    out->broken = true;
}

static void put(struct outfile *out, struct span bytes)
{
    if (!out->broken && !write_all(out->descriptor, bytes))
        report_failure(out);
}

/* Devices and pipes cannot be replaced, nor can what /dev/stdout and its kin stand for. */
static bool is_written_directly(const char *path)
{
    struct span name = span_of(path);
    struct stat status;

    return span_starts_with(name, SPAN("/dev/std")) || span_starts_with(name, SPAN("/dev/fd/")) ||
           span_starts_with(name, SPAN("/proc/self/fd/")) ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

struct outfile *outfile_open(const struct runtime *rt, const char *path)
{
    bool is_standard = strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
    struct outfile *out = xcalloc(1, sizeof *out);

    out->rt = rt;
    out->name = xstrdup(is_standard ? "standard output" : path);
    out->is_gzip = span_ends_with(span_of(path), SPAN(".gz"));
    if (is_standard || is_written_directly(path)) {
        fflush(stdout);
        out->descriptor = is_standard ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                      : open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
        if (out->descriptor < 0)
            report_failure(out);
    } else {
        out->descriptor = staging_file(rt->staging, path);
    }
    if (out->descriptor < 0) {
        free(out->name);
        free(out);
        return NULL;
    }
    if (out->is_gzip) {
        struct buffer header = { 0 };
        gzip_add_header(&header);
        put(out, buffer_span(&header));
        buffer_free(&header);
    }
    return out;
}

/* Returns the bytes that stand for `text` in the file. */
static struct span pack(const struct outfile *out, struct piece *piece, struct span text)
{
    if (!out->is_gzip)
        return text;
    piece->packed.size = 0;
    piece->sum = gzip_add_piece(&piece->packed, text);
    return buffer_span(&piece->packed);
}

static void put_piece(struct outfile *out, const struct piece *piece, struct span bytes)
{
    if (out->is_gzip)
        out->sum = gzip_sum_join(out->sum, piece->sum);
    put(out, bytes);
}

void outfile_write(struct outfile *out, struct span bytes)
{
    struct piece piece = { 0 };

    put_piece(out, &piece, pack(out, &piece, bytes));
    buffer_free(&piece.packed);
}

static void write_batch(void *context, size_t batch, unsigned worker)
{
    struct relay *relay = context;
    struct piece piece = relay->pieces[worker]; /* A copy, off the cache line of its neighbour. */
    size_t first = batch * relay->batch_size, end = MIN(first + relay->batch_size, relay->parts);

    piece.text.size = 0;
    for (size_t part = first; part < end; part++)
        relay->render(relay->context, part, worker, &piece.text);
    struct span bytes = pack(relay->out, &piece, buffer_span(&piece.text));

    pthread_mutex_lock(&relay->lock);
    while (relay->turn != batch)
        pthread_cond_wait(&relay->turn_passed, &relay->lock);
    put_piece(relay->out, &piece, bytes);
    relay->turn++;
    pthread_cond_broadcast(&relay->turn_passed);
    pthread_mutex_unlock(&relay->lock);
    relay->pieces[worker] = piece;
}

void outfile_write_parts(struct outfile *out, size_t parts, render_fn *render, void *context)
{
    struct relay relay = {
        .out = out,
        .parts = parts,
        .batch_size = MIN(parts / FEWEST_BATCHES + 1, LARGEST_BATCH),
        .render = render,
        .context = context,
        .pieces = xcalloc(out->rt->threads, sizeof *relay.pieces),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
    };
    const char *activity = isatty(out->descriptor) ? NULL : "Writing";

    parallel_for(out->rt, activity, howmany(parts, relay.batch_size), write_batch, &relay);
    for (unsigned i = 0; i < out->rt->threads; i++) {
        buffer_free(&relay.pieces[i].text);
        buffer_free(&relay.pieces[i].packed);
    }
    free(relay.pieces);
}

bool outfile_close(struct outfile *out)
{
    struct diag *diag = out->rt->diag;

    if (out->is_gzip && !diag_stopped(diag)) {
        struct buffer trailer = { 0 };
        gzip_add_trailer(&trailer, out->sum);
        put(out, buffer_span(&trailer));
        buffer_free(&trailer);
    }
    if (close(out->descriptor) != 0)
        report_failure(out);
    free(out->name);
    free(out);
    return !diag_stopped(diag);
}

bool outfile_save(const struct runtime *rt, const char *path, struct span bytes)
{
    struct outfile *out = outfile_open(rt, path);

    if (!out)
        return false;
    outfile_write(out, bytes);
    return outfile_close(out);
}
