#include "counters.h"

struct reader {
    struct cursor cursor;
    struct notes *notes;
    struct noted_function *function; /* whose counters come next, or NULL */
    size_t next;                     /* the first noted function that may still come */
    size_t functions;                /* seen so far */
    uint32_t last_tag;
    bool has_summary, ends_with_zeros;
};

static bool is_zeros(struct span bytes)
{
    return without_padding(bytes).size == 0;
}

static enum counters_state read_function(struct reader *r, struct span body)
{
    struct cursor record = cursor_on(&r->cursor, body);
    uint32_t ident = take_word(&record), line_checksum = take_word(&record),
             graph_checksum = take_word(&record);
    enum counters_state fault = COUNTERS_UNNOTED;

    if (r->function && !r->function->arc_counters.present)
        return COUNTERS_OTHER_SHAPE;
    r->function = NULL;
    r->functions++;
    if (body.size == 0 || !notes_are_known(r->notes))
        return COUNTERS_WHOLE;
    while (r->next < r->notes->functions.count) {
        struct noted_function *function = &r->notes->functions.items[r->next++];

        if (function->ident != ident)
            continue;
        if (function->line_checksum == line_checksum &&
            function->graph_checksum == graph_checksum) {
            r->function = function;
            return COUNTERS_WHOLE;
        }
        fault = COUNTERS_OTHER_SHAPE;
    }
    return graph_checksum == 0 ? COUNTERS_ZEROED : fault;
}

static enum counters_state read_record(struct reader *r, uint32_t tag)
{
    uint32_t length = take_word(&r->cursor);
    bool omitted = length > INT32_MAX; /* A negative length stands for that many zeros. */
    uint64_t size = (uint64_t)(omitted ? -length : length) * r->cursor.unit;
    struct span body = take_bytes(&r->cursor, omitted ? 0 : size);
    struct counter_run run = { omitted ? NULL : body.data, (uint32_t)(size / WORD / 2),
                               r->cursor.swapped, .present = true };

    if (r->cursor.overrun)
        return COUNTERS_CUT_SHORT;
    if (r->last_tag == TAG_FUNCTION && (tag == TAG_CONDITION_COUNTERS || tag == TAG_PATH_COUNTERS))
        return COUNTERS_NO_ARCS;
    r->last_tag = tag;
    r->has_summary |= tag == TAG_OBJECT_SUMMARY || tag == TAG_PROGRAM_SUMMARY;
    r->ends_with_zeros = r->cursor.rest.size == WORD && !omitted && is_zeros(body);
    if (tag == TAG_FUNCTION)
        return read_function(r, body);
    if (r->function && tag == TAG_ARC_COUNTERS)
        r->function->arc_counters = run;
    if (r->function && tag == TAG_CONDITION_COUNTERS)
        r->function->condition_counters = run;
    return COUNTERS_WHOLE;
}

/* Zeros look like the end mark. Bytes after the mark prove nothing, since GCC writes over a longer
 * file without cutting it; nor do missing functions, since it leaves out those declared extern. */
static bool end_is_false(const struct reader *r)
{
    enum { ENOUGH_ZEROS = 32 };
    const struct notes *notes = r->notes;
    struct span after = { r->cursor.rest.data, MIN(r->cursor.rest.size, ENOUGH_ZEROS) };

    if (!notes_are_known(notes))
        return false;
    if (notes->by_clang) /* whose summary comes last */
        return !r->has_summary;
    if (r->function && !r->function->arc_counters.present)
        return true;
    if (after.size > 0)
        return is_zeros(after) &&
               (r->functions < notes->functions.count || r->last_tag == TAG_FUNCTION);
    /* From GCC 11 on, counters that are all 0 are omitted. */
    return r->ends_with_zeros && r->last_tag == TAG_ARC_COUNTERS &&
           notes->header.version.major >= 11;
}

enum counters_state counters_read(struct span bytes, struct notes *notes)
{
    struct reader r = { .notes = notes, .last_tag = TAG_FUNCTION };
    struct file_header header;

    if (!cursor_open(&r.cursor, bytes, COUNTERS_MAGIC, &header))
        return r.cursor.overrun && bytes.size > 0 ? COUNTERS_CUT_SHORT : COUNTERS_FOREIGN;
    if (header.stamp != notes->header.stamp || header.version.major != notes->header.version.major)
        return COUNTERS_STALE;
    while (r.cursor.rest.size >= WORD) {
        uint32_t tag = take_word(&r.cursor);
        enum counters_state state;

        if (tag == TAG_END)
            return end_is_false(&r) ? COUNTERS_ZEROED : COUNTERS_WHOLE;
        state = read_record(&r, tag);
        if (state != COUNTERS_WHOLE)
            return state;
    }
    if (r.cursor.rest.size > 0 || r.has_summary || r.last_tag == TAG_FUNCTION)
        return COUNTERS_CUT_SHORT;
    return COUNTERS_UNTERMINATED;
}
