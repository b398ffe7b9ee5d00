/* outfile.h - a file that appears complete or not at all (see staging.h).
 * Standard output, devices and pipes are written to directly (see destination.h). A name that ends
 * in ".gz" is compressed. Failures are reported, and stop the run. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/runtime.h"

struct outfile;

/* Returns NULL on failure. outfile_close() must follow a success. */
struct outfile *outfile_open(const struct runtime *rt, const char *path);
/* The same, but gzip may have many members, if that is faster. The programs that read tracefiles
 * take that; some services stop after the first. */
struct outfile *outfile_open_in_members(const struct runtime *rt, const char *path);
/* Not buffered: pass large pieces. */
void outfile_write(struct outfile *out, struct span bytes);

/* Appends part number `part` to `text`. `worker` is as in parallel.h. */
typedef void render_fn(void *context, size_t part, unsigned worker, struct buffer *text);
/* Renders and compresses the parts on all threads, and writes them in order. */
void outfile_write_parts(struct outfile *out, size_t parts, render_fn *render, void *context);

void outfile_spill_now(struct buffer *text);

/* Only for the `text` that a render_fn was given, where it will not look at it again. A long part
 * then takes little memory. It may wait for earlier parts, so it suits text that is made fast. */
static inline void outfile_spill(struct buffer *text)
{
    if (text->size >= 512 << 10)
        outfile_spill_now(text);
}

/* Frees `out`. Returns whether the run goes on. */
bool outfile_close(struct outfile *out);

/* Opens, writes and closes. */
bool outfile_save(const struct runtime *rt, const char *path, struct span bytes);
