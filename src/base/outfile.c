#include "covfold/base/outfile.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/gzip.h"
#include "covfold/base/parallel.h"
#include "covfold/base/staging.h"

/* Parts are written in batches, sized by their number alone so that gzip's bytes are too. */
enum { FEWEST_BATCHES = 256, LARGEST_BATCH = 32, PARKING_SIZE = 2 << 20 };

struct outfile {
    const struct runtime *rt;
    char *name;
    int descriptor;
    bool is_gzip;
    gzip_member_fn *add_member; /* if each piece is one */
    bool broken;
    struct gzip_sum sum;
};

/* Text on its way out. */
struct piece {
    struct buffer text, packed; /* outfile_spill() needs the text to come first */
    struct gzip_sum sum;
    struct batch_queue *queue;
    size_t batch;
};

/* A batch that was ready before its turn. */
struct parked {
    struct buffer bytes;
    struct gzip_sum sum;
    bool is_there;
};

/* Batches are rendered on all threads, and written in order. */
struct batch_queue {
    struct outfile *out;
    size_t parts, batch_size;
    render_fn *render;
    void *context;
    struct piece *pieces; /* one for each worker */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t turn_passed;
    size_t turn;           /* the batch to write next */
    struct parked *parked; /* one for each batch, and one more */
    size_t parked_size;
    size_t parking_size; /* as much as the largest batch, so memory stays in proportion */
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

static void put_header(struct outfile *out)
{
    struct buffer header = { 0 };

    gzip_add_header(&header);
    put(out, buffer_span(&header));
    buffer_free(&header);
}

static struct outfile *open_output(const struct runtime *rt, const char *path,
                                   bool may_have_members)
{
    enum destination destination = destination_of(path);
    bool is_standard = destination == DESTINATION_STANDARD_OUTPUT;
    struct outfile *out = xcalloc(1, sizeof *out);

    out->rt = rt;
    out->name = xstrdup(is_standard ? "standard output" : path);
    out->is_gzip = span_ends_with(span_of(path), SPAN(".gz"));
    if (destination != DESTINATION_FILE) {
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
    out->add_member = out->is_gzip && may_have_members ? gzip_member_maker() : NULL;
    if (out->is_gzip && !out->add_member)
        put_header(out);
    return out;
}

struct outfile *outfile_open(const struct runtime *rt, const char *path)
{
    return open_output(rt, path, false);
}

struct outfile *outfile_open_in_members(const struct runtime *rt, const char *path)
{
    return open_output(rt, path, true);
}

/* Returns the bytes that stand in the file for `text`, and for what the piece has spilled. */
static struct span pack(const struct outfile *out, struct piece *piece, struct span text)
{
    if (!out->is_gzip)
        return text;
    if (out->add_member)
        out->add_member(&piece->packed, text);
    else
        piece->sum = gzip_sum_join(piece->sum, gzip_add_piece(&piece->packed, text));
    return buffer_span(&piece->packed);
}

static void put_piece(struct outfile *out, struct span bytes, struct gzip_sum sum)
{
    if (out->is_gzip)
        out->sum = gzip_sum_join(out->sum, sum);
    put(out, bytes);
}

void outfile_write(struct outfile *out, struct span bytes)
{
    struct piece piece = { 0 };

    bytes = pack(out, &piece, bytes);
    put_piece(out, bytes, piece.sum);
    buffer_free(&piece.packed);
}

/* Writes the batch whose turn it is, and those parked behind it. The lock is held but for that. */
static void take_turn(struct batch_queue *queue, struct span bytes, struct gzip_sum sum)
{
    struct parked next = { 0 };

    do {
        pthread_mutex_unlock(&queue->lock);
        put_piece(queue->out, next.is_there ? buffer_span(&next.bytes) : bytes,
                  next.is_there ? next.sum : sum);
        pthread_mutex_lock(&queue->lock);
        queue->parked_size -= next.bytes.size;
        buffer_free(&next.bytes);
        next = queue->parked[++queue->turn];
        pthread_cond_broadcast(&queue->turn_passed);
    } while (next.is_there);
}

/* Batches differ much in size, so a thread that is early leaves a copy and goes on. */
static void hand_over(struct batch_queue *queue, size_t batch, struct span bytes,
                      struct gzip_sum sum)
{
    pthread_mutex_lock(&queue->lock);
    queue->parking_size = MAX(queue->parking_size, bytes.size);
    while (queue->turn != batch && queue->parked_size + bytes.size > queue->parking_size)
        pthread_cond_wait(&queue->turn_passed, &queue->lock);
    if (queue->turn == batch) {
        take_turn(queue, bytes, sum);
    } else {
        queue->parked[batch] = (struct parked){ .sum = sum, .is_there = true };
        buffer_add(&queue->parked[batch].bytes, bytes);
        queue->parked_size += bytes.size;
    }
    pthread_mutex_unlock(&queue->lock);
}

void outfile_spill_now(struct buffer *text)
{
    struct piece *piece = (struct piece *)text;
    struct batch_queue *queue = piece->queue;

    if (queue->out->is_gzip) {
        pack(queue->out, piece, buffer_span(text));
    } else {
        pthread_mutex_lock(&queue->lock);
        while (queue->turn != piece->batch && text->size >= PARKING_SIZE)
            pthread_cond_wait(&queue->turn_passed, &queue->lock);
        bool has_turn = queue->turn == piece->batch;

        pthread_mutex_unlock(&queue->lock);
        if (!has_turn)
            return;
        put(queue->out, buffer_span(text));
    }
    text->size = 0;
}

static void write_batch(void *context, size_t batch, unsigned worker)
{
    struct batch_queue *queue = context;
    struct piece piece = queue->pieces[worker]; /* A copy, off the cache line of its neighbour. */
    size_t first = batch * queue->batch_size, end = MIN(first + queue->batch_size, queue->parts);

    piece = (struct piece){ piece.text, piece.packed, .queue = queue, .batch = batch };
    piece.text.size = piece.packed.size = 0;
    for (size_t part = first; part < end; part++)
        queue->render(queue->context, part, worker, &piece.text);
    struct span bytes = pack(queue->out, &piece, buffer_span(&piece.text));

    hand_over(queue, batch, bytes, piece.sum);
    queue->pieces[worker] = piece;
}

void outfile_write_parts(struct outfile *out, size_t parts, render_fn *render, void *context)
{
    struct batch_queue queue = {
        .out = out,
        .parts = parts,
        .batch_size = MIN(parts / FEWEST_BATCHES + 1, LARGEST_BATCH),
        .render = render,
        .context = context,
        .pieces = xcalloc(out->rt->threads, sizeof *queue.pieces),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_passed = PTHREAD_COND_INITIALIZER,
        .parking_size = PARKING_SIZE,
    };
    const char *activity = isatty(out->descriptor) ? NULL : "Writing";
    size_t batches = howmany(parts, queue.batch_size);

    queue.parked = xcalloc(batches + 1, sizeof *queue.parked);
    parallel_for(out->rt, activity, batches, write_batch, &queue);
    assert(queue.parked_size == 0); /* Batches start in order, so each has had its turn. */
    free(queue.parked);
    for (unsigned i = 0; i < out->rt->threads; i++) {
        buffer_free(&queue.pieces[i].text);
        buffer_free(&queue.pieces[i].packed);
    }
    free(queue.pieces);
}

bool outfile_close(struct outfile *out)
{
    struct diag *diag = out->rt->diag;

    if (out->add_member && diag_stopped(diag)) {
        put_header(out); /* What reads a pipe then sees that this is cut off. */
    } else if (out->add_member) {
        outfile_write(out, SPAN("")); /* There may be no other member. */
    } else if (out->is_gzip && !diag_stopped(diag)) {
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
