/* A file has a profile for each program and shared library of the process that wrote it. Each is a
 * header, the program's build id, and then copies of its sections: the layout, the counters, the
 * bits of MC/DC and the names. LLVM's manual has more, as "Instrumentation Profile Format". */
#include "profile.h"

#include <fcntl.h>
#include <unistd.h>

#include "cargo.h"
#include "covfold/base/parallel.h"
#include "covfold/base/path.h"
#include "llvm.h"

#define RAW_MAGIC 0xFF6C70726F667281

/* The versions of the format, by the first release of each. One with a flag in its high half, as
 * of counters that are bytes, is none of them. */
enum { PROFILE_OF_14 = 8, PROFILE_OF_18, PROFILE_OF_19 };
enum { HEAD_SIZE = 512, VIRTUAL_TABLE_SIZE = 3 * LONG };

static size_t function_size(uint64_t version)
{
    return version == PROFILE_OF_14 ? 6 * LONG : 8 * LONG;
}

/* Of 64 or 32 bits, in either byte order; or merged, which is "\xFFlprofi\x81". */
static bool is_magic(struct span start)
{
    return start.size >= LONG && (span_starts_with(span_after(start, 2), SPAN("forpl\xFF")) ||
                                  span_starts_with(start, SPAN("\xFFlprof")));
}

bool is_llvm_profile(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char start[LONG];
    bool is_read = descriptor >= 0 && pread(descriptor, start, LONG, 0) == LONG;

    if (descriptor >= 0)
        close(descriptor);
    return is_read && is_magic((struct span){ start, LONG });
}

/* A part of a file. */
struct part {
    uint64_t start, size;
};

struct header {
    uint64_t version;
    struct span build_id; /* may be empty */
    struct part layout, counters, bits, names;
    uint64_t end; /* of all that; UINT64_MAX if the sizes make no sense */
};

static struct part lay_out(struct header *header, uint64_t count, uint64_t size, uint64_t padding)
{
    struct part part = { header->end, count <= UINT32_MAX ? count * size : UINT64_MAX };

    header->end = add_counts(header->end, add_counts(part.size, padding));
    return part;
}

/* `head` is at `start` in the file, and its magic and version are taken. */
static struct header take_header(struct cursor *head, uint64_t start, uint64_t version)
{
    bool has_bits = version >= PROFILE_OF_18, has_tables = version >= PROFILE_OF_19;
    const char *first = head->rest.data - 2 * (size_t)LONG;
    uint64_t ids = take_long(head), functions = take_long(head), after_layout = take_long(head);
    uint64_t counters = take_long(head), after_counters = take_long(head);
    uint64_t bits = has_bits ? take_long(head) : 0, after_bits = has_bits ? take_long(head) : 0;
    uint64_t names = take_long(head);

    take_bytes(head, has_bits ? 3 * LONG : 2 * LONG); /* addresses, which the program has too */
    uint64_t tables = has_tables ? take_long(head) : 0;
    uint64_t table_names = has_tables ? take_long(head) : 0;

    take_long(head);
    struct header header = { version, .end = start + (uint64_t)(head->rest.data - first) };

    if (head->overrun)
        header.end = UINT64_MAX;
    lay_out(&header, ids, 1, 0);
    header.build_id = take_bytes(head, ids > 0 ? take_long(head) : 0);
    header.layout = lay_out(&header, functions, function_size(version), after_layout);
    header.counters = lay_out(&header, counters, LONG, after_counters);
    header.bits = lay_out(&header, bits, 1, after_bits);
    header.names = lay_out(&header, names, 1, padding_after(names));
    lay_out(&header, tables, VIRTUAL_TABLE_SIZE, 0);
    lay_out(&header, table_names, 1, padding_after(table_names));
    return header;
}

enum outcome {
    IS_READ,
    IS_EMPTY,
    IS_FOREIGN,
    IS_UNREADABLE,
    IS_DAMAGED,
    IS_CUT,
    FITS_NONE,
    IS_OF_PROBE
};

struct reading {
    struct llvm_build *build;
    const struct strings *paths;
    enum outcome *outcomes; /* by file */
    struct buffer *scratch; /* by worker */
};

struct profile_file {
    struct llvm_build *build;
    int descriptor;
    uint64_t size;
    struct buffer *scratch;
};

/* Gives less if the file has less. The bytes last until the next call. */
static struct span read_part(const struct profile_file *file, struct part part)
{
    size_t wanted = (size_t)MIN(part.size, file->size), got = 0;
    char *bytes = buffer_room(file->scratch, wanted);

    for (ssize_t more = 1; got < wanted && more > 0; got += (size_t)MAX(more, 0))
        more = pread(file->descriptor, bytes + got, wanted - got, (off_t)(part.start + got));
    return (struct span){ bytes, got };
}

static bool has_same_functions(struct span ours, struct span theirs, size_t stride)
{
    for (size_t at = 0; ours.size == theirs.size && at < ours.size; at += stride)
        if (memcmp(ours.data + at, theirs.data + at, 2 * (size_t)LONG) != 0) /* name and hash */
            return false;
    return ours.size == theirs.size;
}

static void note_run(struct program *program, const struct header *header,
                     const struct program *twin)
{
    pthread_mutex_lock(&program->runs.lock);
    program->runs.version = (uint32_t)header->version;
    program->runs.twin = twin ? twin : program->runs.twin;
    pthread_mutex_unlock(&program->runs.lock);
}

/* By the build id, or without one by the functions. Of several that fit so, any may have run, and
 * the newest gets the counts. */
static struct program *find_program(const struct profile_file *file, const struct header *header)
{
    struct program *found = NULL;
    struct span layout = { 0 };

    for (size_t i = 0; i < file->build->programs.count; i++) {
        struct program *program = &file->build->programs.items[i];
        const struct image *image = &program->image;
        bool has_ids = header->build_id.size > 0 && image->build_id.size > 0;

        if (image->layout.size != header->layout.size || image->bits.size != header->bits.size ||
            image->counters.size != header->counters.size ||
            (has_ids && !span_equal(header->build_id, image->build_id)))
            continue;
        if (!has_ids && !layout.data)
            layout = read_part(file, header->layout);
        if (!has_ids && !has_same_functions(image->layout, layout, function_size(header->version)))
            continue;
        note_run(program, header, found);
        if (found)
            note_run(found, header, program);
        if (!found || image->time > found->image.time)
            found = program;
    }
    return found;
}

static bool add_run(const struct profile_file *file, const struct header *header, struct runs *runs)
{
    struct part both = { header->counters.start,
                         header->bits.start + header->bits.size - header->counters.start };
    struct span bytes = read_part(file, both);
    size_t count = (size_t)header->counters.size / LONG, bits = (size_t)header->bits.size;

    if (bytes.size < both.size)
        return false;
    lock_briefly(&runs->lock);
    if (!runs->counters) {
        runs->counters = xcalloc(count + 1, sizeof *runs->counters);
        runs->bits = xcalloc(bits + 1, 1);
    }
    uint64_t *sums = runs->counters;

    for (size_t i = 0; i < count; i++)
        sums[i] = add_counts(sums[i], load_word(bytes.data + i * LONG));
    for (size_t i = 0; i < bits; i++)
        runs->bits[i] = (char)(runs->bits[i] | bytes.data[bytes.size - bits + i]);
    pthread_mutex_unlock(&runs->lock);
    return true;
}

/* Such a profile needs no program, which may have been replaced since, or not be searched. */
static bool is_by_build_script(const struct profile_file *file, const struct header *header)
{
    struct cursor names = cursor_over(read_part(file, header->names));
    struct buffer scratch = { 0 };
    struct span text;
    bool is_script = false;

    while (!is_script && names.rest.size > 0 && unpack(take_packed(&names), &scratch, &text))
        is_script = names_build_script(text);
    buffer_free(&scratch);
    return is_script;
}

/* As a crash or a full disk may leave it. The names come after the counters. */
static bool ends_in_zeros(const struct profile_file *file, const struct header *header)
{
    uint64_t size = MIN(header->names.size, LONG);
    struct span last =
        read_part(file, (struct part){ header->names.start + header->names.size - size, size });

    return size > 0 && span_equal(last, (struct span){ (char[LONG]){ 0 }, size });
}

/* Reads the profile at `*at`, or passes over what may lie between two: a record of the values that
 * a function saw, which begins with its size. Other systems put zeros there. */
static enum outcome read_next(const struct profile_file *file, uint64_t *at)
{
    char bytes[HEAD_SIZE];
    struct cursor head = cursor_over(read_part(file, (struct part){ *at, HEAD_SIZE }));

    head.rest.data = memcpy(bytes, head.rest.data, head.rest.size);
    uint64_t magic = take_long(&head);

    if (!head.overrun && magic != RAW_MAGIC) {
        uint32_t size = (uint32_t)magic;
        bool is_between = *at > 0 && size > 0 && size % LONG == 0 && magic >> 32 <= 3;

        if (is_magic((struct span){ bytes, LONG }) || (*at > 0 && file->build->foreign_file))
            return IS_FOREIGN;
        *at += size;
        return !is_between ? IS_DAMAGED : *at > file->size ? IS_CUT : IS_READ;
    }
    uint64_t version = take_long(&head);

    if (head.overrun)
        return IS_CUT;
    if (version < PROFILE_OF_14 || version > PROFILE_OF_19)
        return IS_FOREIGN;
    struct header header = take_header(&head, *at, version);

    if (header.end > file->size || ends_in_zeros(file, &header))
        return IS_CUT;
    *at = header.end;
    if (header.layout.size == 0) /* It was linked for profiles, but not compiled for them. */
        return IS_READ;
    struct program *program = find_program(file, &header);

    if (!program)
        return is_by_build_script(file, &header) ? IS_READ : FITS_NONE;
    return add_run(file, &header, &program->runs) ? IS_READ : IS_UNREADABLE;
}

/* configure runs its probes where it works, and then deletes them. */
static bool is_by_configure(const char *path, const struct stat *profile)
{
    char *script = xformat("%.*s/config.status", SPAN_ARG(path_directory(span_of(path))));
    struct stat status;
    bool is_older = is_regular_file(script, &status) && file_time(profile) < file_time(&status);

    free(script);
    return is_older;
}

static void read_file(void *context, size_t index, unsigned worker)
{
    const struct reading *reading = context;
    const char *path = reading->paths->items[index];
    struct profile_file file = { reading->build, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK),
                                 .scratch = &reading->scratch[worker] };
    enum outcome outcome = IS_UNREADABLE;
    struct stat status;

    if (file.descriptor >= 0 && fstat(file.descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        file.size = (uint64_t)status.st_size;
        outcome = file.size > 0 ? IS_READ : IS_EMPTY;
    }
    for (uint64_t at = 0; at < file.size && (outcome == IS_READ || outcome == FITS_NONE);) {
        enum outcome next = read_next(&file, &at);

        outcome = next == IS_READ ? outcome : next;
    }
    if (outcome == FITS_NONE && is_by_configure(path, &status))
        outcome = IS_OF_PROBE;
    if (file.descriptor >= 0)
        close(file.descriptor);
    reading->outcomes[index] = outcome;
}

#define RUN_AGAIN "delete the profiles with `covfold capture -z DIR`, and run the tests again"

static void report(struct diag *diag, const char *path, enum outcome outcome)
{
    const struct place place = { .file = path };

    if (outcome == IS_EMPTY)
        diag_warn(diag, FAULT_EMPTY, place,
                  "this profile is empty, as when a process is killed, so its run is not counted; "
                  "LLVM's continuous mode keeps such counts");
    else if (outcome == IS_OF_PROBE)
        diag_note(diag, FAULT_MISMATCH, place,
                  "this profile is left out, since it fits no program and is older than the "
                  "config.status beside it");
    else if (outcome == IS_UNREADABLE)
        diag_error(diag, FAULT_MISSING, place, "cannot read this profile");
    else if (outcome == IS_DAMAGED)
        diag_error(diag, FAULT_CORRUPT, place, "this is no profile, or a damaged one; " RUN_AGAIN);
    else if (outcome == IS_CUT)
        diag_error(diag, FAULT_CORRUPT, place, "this profile is cut short; " RUN_AGAIN);
    else if (outcome == FITS_NONE)
        diag_error(diag, FAULT_MISMATCH, place,
                   "this profile fits no program or shared library with a coverage mapping; name "
                   "the one that wrote it too, or if that has been built again, " RUN_AGAIN);
}

void profiles_read(struct llvm_build *build, struct strings *profiles)
{
    const struct runtime *rt = build->rt;
    struct reading reading = { build, profiles, xcalloc(profiles->count, sizeof *reading.outcomes),
                               xcalloc(rt->threads, sizeof *reading.scratch) };
    bool has_foreign_program = build->foreign_file;
    size_t kept = 0;

    parallel_for(rt, "capturing", profiles->count, read_file, &reading);
    for (size_t i = 0; i < profiles->count; i++) {
        enum outcome outcome = reading.outcomes[i];

        /* Only LLVM's tools can tell whether a profile is of a foreign program. */
        if (outcome == FITS_NONE && has_foreign_program)
            outcome = IS_FOREIGN;
        if (outcome == IS_FOREIGN && !build->foreign_file)
            build->foreign_file = profiles->items[i];
        report(rt->diag, profiles->items[i], outcome);
        if (outcome == IS_READ || outcome == IS_FOREIGN)
            profiles->items[kept++] = profiles->items[i];
        else
            free(profiles->items[i]);
    }
    profiles->count = kept;
    for (unsigned i = 0; i < rt->threads; i++)
        buffer_free(&reading.scratch[i]);
    free(reading.scratch);
    free(reading.outcomes);
}

size_t runs_function_count(const struct program *program)
{
    return program->image.layout.size / function_size(program->runs.version);
}

/* Takes the distance from a function's entry to its part of `area`, and gives where that begins. */
static uint64_t take_offset(struct cursor *entry, uint64_t address, struct image_area area)
{
    return take_long(entry) + address - area.address;
}

static bool lies_within(struct image_area area, uint64_t offset, uint64_t size)
{
    return size == 0 || (offset < area.size && size <= area.size - offset);
}

bool runs_of_function(const struct program *program, size_t index, struct function_runs *runs)
{
    const struct image *image = &program->image;
    uint32_t version = program->runs.version;
    size_t at = index * function_size(version);
    struct cursor entry = cursor_over(span_after(image->layout, at));
    uint64_t address = image->layout_area.address + at;

    runs->name = take_long(&entry);
    runs->hash = take_long(&entry);
    uint64_t counters = take_offset(&entry, address, image->counters);
    uint64_t bits = version >= PROFILE_OF_18 ? take_offset(&entry, address, image->bits) : 0;

    take_bytes(&entry, 2 * (size_t)LONG); /* two pointers */
    runs->counter_count = take_word(&entry);
    take_bytes(&entry, version >= PROFILE_OF_19 ? LONG : WORD); /* how many values it profiles */
    runs->bits_size = version >= PROFILE_OF_18 ? take_word(&entry) : 0;
    runs->is_of_18 = version == PROFILE_OF_18;
    if (runs->counter_count == 0 || counters % LONG != 0 ||
        !lies_within(image->counters, counters, (uint64_t)runs->counter_count * LONG) ||
        !lies_within(image->bits, bits, runs->bits_size))
        return false;
    runs->counters = program->runs.counters + counters / LONG;
    runs->bits = program->runs.bits + (runs->bits_size > 0 ? bits : 0);
    return true;
}
