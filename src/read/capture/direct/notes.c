#include "notes.h"

#include "covfold/base/path.h"

enum { FIRST_GCC = 9, LAST_GCC = 16 };

struct spelling {
    struct name name;
    uint32_t source;
};

/* Clang borrows GCC's version numbers. But it gives each function the file's stamp as its second
 * checksum, and ends the file with a mark, which may be all there is. */
static bool is_by_clang(struct cursor records, uint32_t stamp)
{
    uint32_t tag = take_word(&records);
    struct cursor function = cursor_on(&records, take_sized(&records));

    take_word(&function);
    take_word(&function);
    return !records.overrun &&
           (tag == TAG_END ? records.rest.size == 0 : take_word(&function) == stamp);
}

bool notes_open(struct notes *notes, struct span bytes)
{
    struct cursor *cursor = &notes->cursor;

    notes->functions.count = notes->sources.count = 0;
    notes->compile_directory = notes->last_spelling = SPAN("");
    notes->last_source = NO_SOURCE;
    name_set_free(&notes->spellings);
    arena_clear(&notes->arena);
    if (!cursor_open(cursor, bytes, NOTES_MAGIC, &notes->header))
        return false;
    if (notes->header.version.major >= 9) {
        notes->compile_directory = without_padding(take_sized(cursor));
        take_word(cursor);
    }
    notes->by_clang = is_by_clang(*cursor, notes->header.stamp);
    if (notes->by_clang || !fits_tracefile(notes->compile_directory))
        notes->compile_directory.size = 0; /* Clang's is always "." */
    return true;
}

bool notes_are_known(const struct notes *notes)
{
    struct format_version version = notes->header.version;

    if (notes->by_clang)
        return (version.major == 4 && version.minor == 8) ||
               (version.major == 11 && version.minor == 1);
    return version.major >= FIRST_GCC && version.major <= LAST_GCC;
}

void notes_free(struct notes *notes)
{
    free(notes->functions.items);
    free(notes->sources.items);
    free(notes->starts.items);
    name_set_free(&notes->spellings);
    arena_free(&notes->arena);
    buffer_free(&notes->normal);
}

static struct spelling *find_spelling(struct notes *notes, struct span text)
{
    bool is_new;
    struct spelling *spelling =
        name_intern(&notes->spellings, &notes->arena, text, sizeof *spelling, &is_new);

    if (is_new)
        spelling->source = NO_SOURCE;
    return spelling;
}

/* As for gcov, "./a.h" is "a.h", but "src/../a.h" is not known to be. */
static uint32_t add_source(struct notes *notes, struct span path)
{
    bool as_written = notes->by_clang || (path.data[0] != '/' && span_find(path, SPAN("/../")));
    struct spelling *normal;

    path_normalise(&notes->normal, path);
    normal = find_spelling(notes, as_written ? path : buffer_span(&notes->normal));
    if (normal->source == NO_SOURCE) {
        normal->source = (uint32_t)notes->sources.count;
        VEC_PUSH(notes->sources, path);
    }
    return normal->source;
}

uint32_t notes_look_up_source(struct notes *notes, struct span string)
{
    struct span path = without_padding(string);
    struct spelling *spelling = find_spelling(notes, path);

    if (spelling->source == NO_SOURCE && fits_tracefile(path))
        spelling->source = add_source(notes, path);
    notes->last_spelling = string;
    return notes->last_source = spelling->source;
}

static bool add_function(struct notes *notes, struct cursor record, const char *body)
{
    bool has_extent = notes->header.version.major >= 8;
    struct noted_function function = { .body = { body, 0 } };

    function.ident = take_word(&record);
    function.line_checksum = take_word(&record);
    function.graph_checksum = take_word(&record);
    function.name = without_padding(take_sized(&record));
    function.artificial = has_extent && take_word(&record) && !notes->by_clang;
    function.source = notes_source(notes, take_sized(&record));
    function.first_line = take_word(&record);
    if (!notes->by_clang) { /* whose last line is a guess, if there is one */
        take_word(&record);
        function.last_line = take_word(&record);
    }
    if (record.overrun || function.source == NO_SOURCE || !fits_tracefile(function.name))
        return false;
    VEC_PUSH(notes->functions, function);
    return true;
}

static void find_shared_starts(struct notes *notes)
{
    struct noted_function *functions = notes->functions.items;
    size_t slots = 2 * notes->functions.count + 1;
    uint32_t *table; /* by a hash of the start: the index of a function, plus 1 */

    VEC_RESIZE(notes->starts, slots);
    table = memset(notes->starts.items, 0, slots * sizeof *table);
    for (uint32_t i = 0; i < notes->functions.count; i++) {
        struct noted_function *function = &functions[i];
        size_t slot = line_slot(function->source, function->first_line, slots);

        if (function->artificial)
            continue;
        while (table[slot] && (functions[table[slot] - 1].first_line != function->first_line ||
                               functions[table[slot] - 1].source != function->source))
            slot = slot + 1 < slots ? slot + 1 : 0;
        if (table[slot])
            function->shares_start = functions[table[slot] - 1].shares_start = true;
        table[slot] = i + 1;
    }
}

const char *notes_read(struct notes *notes)
{
    struct cursor cursor = notes->cursor;
    bool ended = false;

    assert(notes_are_known(notes));
    while (cursor.rest.size > 0) {
        uint32_t tag = take_word(&cursor);
        struct span body = take_sized(&cursor);

        if (cursor.overrun)
            break;
        if (tag == TAG_FUNCTION) {
            if (!add_function(notes, cursor_on(&cursor, body), span_end(body)))
                return "a function has no name or no source file";
        } else if (tag == TAG_END) {
            if (!notes->by_clang || cursor.rest.size > 0)
                return "a part is zeros";
            ended = true;
        } else if (notes->functions.count > 0) {
            struct span *records = &notes->functions.items[notes->functions.count - 1].body;

            *records = span_between(records->data, span_end(body));
        } else {
            return "a record belongs to no function";
        }
    }
    if (cursor.overrun || (notes->by_clang && !ended))
        return "cut short";
    if (!notes->by_clang)
        find_shared_starts(notes);
    return NULL;
}
