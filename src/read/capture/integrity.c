#include "integrity.h"

#include <errno.h>
#include <stdio.h>

#include "covfold/base/buffer.h"

#define NOTES_MAGIC 0x67636E6FU    /* "gcno" */
#define COUNTERS_MAGIC 0x67636461U /* "gcda" */
#define TAG_FUNCTION 0x01000000U
#define TAG_OBJECT_SUMMARY 0xA1000000U
#define TAG_PROGRAM_SUMMARY 0xA3000000U

enum { WORD = 4, HEADER_SIZE = 3 * WORD, READ_SIZE = 64 << 10 };

static bool take_word(struct span *rest, bool big_endian, uint32_t *word)
{
    if (rest->size < WORD)
        return false;
    *word = 0;
    for (size_t i = 0; i < WORD; i++)
        *word = *word << 8 | (unsigned char)rest->data[big_endian ? i : WORD - 1 - i];
    *rest = span_after(*rest, WORD);
    return true;
}

/* "408*" is 4.8. From GCC 7 on, "A73*" is 7.3 and "B22*" is 12.2. */
static struct format_version decode_version(uint32_t word)
{
    unsigned first = word >> 24, second = word >> 16 & 0xF, third = word >> 8 & 0xF;

    if (first >= 'A')
        return (struct format_version){ (first - 'A') * 10 + second, third };
    return (struct format_version){ first & 0xF, second * 10 + third };
}

static bool take_header(struct span *rest, uint32_t magic, struct file_header *header)
{
    uint32_t found, version;

    header->big_endian = span_starts_with(*rest, SPAN("gc"));
    if (!take_word(rest, header->big_endian, &found) || found != magic ||
        !take_word(rest, header->big_endian, &version))
        return false;
    header->version = decode_version(version);
    return take_word(rest, header->big_endian, &header->stamp);
}

enum counters_state counters_inspect(struct span bytes, struct file_header *header)
{
    uint32_t tag, length, last_tag = TAG_FUNCTION, checksum;
    bool has_summary = false, since_gcc_12;

    if (!take_header(&bytes, COUNTERS_MAGIC, header))
        return COUNTERS_FOREIGN;
    since_gcc_12 = header->version.major >= 12;
    if (since_gcc_12 && !take_word(&bytes, header->big_endian, &checksum))
        return COUNTERS_CUT_SHORT;

    while (take_word(&bytes, header->big_endian, &tag)) {
        uint64_t size;

        if (tag == 0)
            return COUNTERS_WHOLE;
        if (!take_word(&bytes, header->big_endian, &length))
            return COUNTERS_CUT_SHORT;
        /* A negative length stands for that many zeros, which are left out. */
        size = length > INT32_MAX ? 0 : (uint64_t)length * (since_gcc_12 ? 1 : WORD);
        if (size > bytes.size)
            return COUNTERS_CUT_SHORT;
        bytes = span_after(bytes, (size_t)size);
        has_summary |= tag == TAG_OBJECT_SUMMARY || tag == TAG_PROGRAM_SUMMARY;
        last_tag = tag;
    }
    if (bytes.size > 0 || has_summary || last_tag == TAG_FUNCTION)
        return COUNTERS_CUT_SHORT;
    return COUNTERS_UNTERMINATED;
}

/* Reads up to `limit` bytes. Returns 0 or an errno value. */
static int read_start(const char *path, size_t limit, struct buffer *bytes)
{
    FILE *file = fopen(path, "rbe");
    size_t got;
    int error;

    if (!file)
        return errno;
    do {
        size_t wanted = MIN(limit - bytes->size, READ_SIZE);

        got = fread(buffer_room(bytes, wanted), 1, wanted, file);
        bytes->size += got;
    } while (got > 0);
    error = ferror(file) ? errno : 0;
    fclose(file);
    return error;
}

/* Returns NULL, or what is wrong. */
static const char *read_notes_header(const char *path, struct file_header *header)
{
    struct buffer bytes = { 0 };
    int error = read_start(path, HEADER_SIZE, &bytes);
    struct span rest = buffer_span(&bytes);
    bool known = take_header(&rest, NOTES_MAGIC, header);

    buffer_free(&bytes);
    if (error)
        return strerror(error);
    return known ? NULL : "it is not a .gcno file";
}

static bool check_counters(struct diag *diag, const struct object *object,
                           const struct file_header *notes)
{
    struct place place = object_place(object);
    struct buffer bytes = { 0 };
    struct file_header header = { 0 };
    int error = read_start(object->counters, SIZE_MAX, &bytes);
    enum counters_state state = counters_inspect(buffer_span(&bytes), &header);

    buffer_free(&bytes);
    if (error) {
        diag_error(diag, FAULT_GCOV, place, "cannot read the counters: %s", strerror(error));
    } else if (state == COUNTERS_FOREIGN || state == COUNTERS_CUT_SHORT) {
        diag_error(diag, FAULT_GCOV, place,
                   "the counters are damaged (%s); delete the file and run the tests again",
                   state == COUNTERS_FOREIGN ? "not a .gcda file" : "cut short");
    } else if (header.stamp != notes->stamp) {
        diag_error(diag, FAULT_GCOV, place,
                   "the counters are stale: they come from another compilation than %s (stamp "
                   "mismatch); delete the .gcda files and run the tests again",
                   object->notes);
    } else {
        if (state == COUNTERS_UNTERMINATED)
            diag_warn(diag, FAULT_GCOV, place,
                      "the counters have no end mark, and may be cut short; if so, delete the "
                      "file and run the tests again");
        return true;
    }
    return false;
}

static bool check_object(struct diag *diag, const struct object *object)
{
    struct file_header notes = { 0 };
    const char *fault = read_notes_header(object->notes, &notes);

    if (fault) {
        diag_error(diag, FAULT_GRAPH, (struct place){ .file = object->notes },
                   "cannot read the compiler's notes: %s; compile the object again", fault);
        return false;
    }
    return !object->counters || check_counters(diag, object, &notes);
}

/* On one thread, so that every damaged file is named, and the same ones in each run. */
bool objects_drop_damaged(struct diag *diag, struct objects *objects)
{
    size_t kept = 0;

    for (size_t i = 0; i < objects->count; i++) {
        if (check_object(diag, &objects->items[i]))
            objects->items[kept++] = objects->items[i];
        else
            object_free(&objects->items[i]);
    }
    objects->count = kept;
    return !diag_stopped(diag);
}

struct format_version object_version(const struct object *object)
{
    struct file_header notes = { 0 };

    return read_notes_header(object->notes, &notes) ? (struct format_version){ 0 } : notes.version;
}
