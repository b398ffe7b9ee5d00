#include "direct.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "counters.h"

#define RUN_AGAIN "delete the .gcda files and run the tests again"

void direct_reader_free(struct direct_reader *reader)
{
    buffer_free(&reader->notes_bytes);
    buffer_free(&reader->counters_bytes);
    notes_free(&reader->notes);
    graph_free(&reader->graph);
    line_counts_free(&reader->counts);
}

static struct finding bad_notes(const char *cause)
{
    return (struct finding){
        .in_notes = true,
        .damage = xformat("cannot read the compiler's notes: %s; compile the object again", cause),
    };
}

static struct finding bad_counters(enum counters_state state, const struct object *object)
{
    static const char *const causes[] = { [COUNTERS_FOREIGN] = "not a .gcda file",
                                          [COUNTERS_CUT_SHORT] = "cut short",
                                          [COUNTERS_ZEROED] = "a part is zeros" };
    struct finding finding = { 0 };

    if (state == COUNTERS_UNNOTED)
        return bad_notes("they lack a function that the .gcda has, so they are cut short or stale");
    if (state == COUNTERS_NO_ARCS)
        finding.damage = xstrdup("only conditions or paths were counted, and no lines: the object "
                                 "lacks -fprofile-arcs; compile with that flag or --coverage, "
                                 "then " RUN_AGAIN);
    else if (state == COUNTERS_STALE)
        finding.damage = xformat("the counters are stale: they come from another compilation than "
                                 "%s (stamp mismatch); " RUN_AGAIN,
                                 object->notes);
    else if (state == COUNTERS_OTHER_SHAPE)
        finding.damage = xformat("the counters are stale or damaged: a function's checksum or size "
                                 "is not as in %s; " RUN_AGAIN,
                                 object->notes);
    else
        finding.damage =
            xformat("the counters are damaged (%s); delete the file and run the tests again",
                    causes[state]);
    return finding;
}

static struct finding bad_graph(enum graph_state state, const struct object *object)
{
    return state == GRAPH_OTHER_COUNTERS ? bad_counters(COUNTERS_OTHER_SHAPE, object)
                                         : bad_notes("a function is cut short or malformed");
}

/* A cut between two records shows only in the last function. */
static enum graph_state check_last_function(struct direct_reader *reader)
{
    const struct notes *notes = &reader->notes;
    const struct noted_function *last;
    enum graph_state state;

    if (notes->by_clang || notes->functions.count == 0)
        return GRAPH_SOUND;
    last = &notes->functions.items[notes->functions.count - 1];
    state = graph_read(&reader->graph, notes, last);
    if (state == GRAPH_SOUND && !last->artificial && graph_lacks_lines(&reader->graph))
        return GRAPH_MALFORMED;
    return state;
}

static enum graph_state count_functions(struct direct_reader *reader,
                                        const struct record_rules *rules,
                                        struct object_records *records)
{
    struct notes *notes = &reader->notes;

    if (notes->compile_directory.size > 0)
        records->compile_directory = xspandup(notes->compile_directory);
    line_counts_start(&reader->counts, rules, notes, records);
    for (size_t i = 0; i < notes->functions.count; i++) {
        const struct noted_function *function = &notes->functions.items[i];
        enum graph_state state;

        if (function->artificial)
            continue;
        state = graph_read(&reader->graph, notes, function);
        if (state == GRAPH_SOUND)
            state = line_counts_add(&reader->counts, function, &reader->graph);
        if (state != GRAPH_SOUND)
            return state;
        if (reader->graph.unbalanced && notes->by_clang)
            records->estimated = function->name;
        else if (reader->graph.unbalanced)
            records->negative_counts = true;
    }
    line_counts_finish(&reader->counts);
    return GRAPH_SOUND;
}

struct finding direct_read_bytes(struct direct_reader *reader, const struct object *object,
                                 const struct record_rules *rules, struct object_records *records)
{
    struct notes *notes = &reader->notes;
    enum counters_state counters = COUNTERS_WHOLE;
    enum graph_state graphs = GRAPH_SOUND;
    const char *fault;
    bool known;

    if (!notes_open(notes, buffer_span(&reader->notes_bytes)))
        return bad_notes("it is not a .gcno file");
    known = notes_are_known(notes);
    fault = known ? notes_read(notes) : NULL;
    if (fault)
        return bad_notes(fault);
    if (object->counters)
        counters = counters_read(buffer_span(&reader->counters_bytes), notes);
    if (counters != COUNTERS_WHOLE && counters != COUNTERS_UNTERMINATED)
        return bad_counters(counters, object);
    if (known)
        graphs = check_last_function(reader);
    if (known && records && graphs == GRAPH_SOUND)
        graphs = count_functions(reader, rules, records);
    if (graphs != GRAPH_SOUND)
        return bad_graph(graphs, object);
    return (struct finding){ .unknown_format = !known,
                             .unterminated = counters == COUNTERS_UNTERMINATED,
                             .by_clang = notes->by_clang,
                             .version = notes->header.version };
}

/* Replaces `bytes` by a regular file, of about `size` bytes. Returns 0 or an errno value. */
static int read_file(const char *path, uint64_t size, struct buffer *bytes)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC), error = 0;
    ssize_t got;

    if (descriptor < 0)
        return errno;
    bytes->size = 0;
    buffer_room(bytes, (size_t)size + 1);
    do { /* To get just the expected size from a larger request is to have reached the end. */
        char *room = buffer_room(bytes, 1);

        got = read(descriptor, room, bytes->capacity - bytes->size);
        bytes->size += (size_t)MAX(got, 0);
    } while (got > 0 ? bytes->size != size : got < 0 && errno == EINTR);
    if (got < 0)
        error = errno;
    close(descriptor);
    return error;
}

struct finding direct_read(struct direct_reader *reader, const struct object *object,
                           const struct record_rules *rules, struct object_records *records)
{
    int error = read_file(object->notes, object->size, &reader->notes_bytes);

    if (error)
        return bad_notes(strerror(error));
    if (object->counters)
        error = read_file(object->counters, object->counters_size, &reader->counters_bytes);
    if (error)
        return (struct finding){ .damage =
                                     xformat("cannot read the counters: %s", strerror(error)) };
    return direct_read_bytes(reader, object, rules, records);
}

bool finding_report(const struct finding *finding, struct diag *diag, const struct object *object)
{
    if (finding->damage && finding->in_notes)
        diag_error(diag, FAULT_GRAPH, (struct place){ .file = object->notes }, "%s",
                   finding->damage);
    else if (finding->damage)
        diag_error(diag, FAULT_GCOV, object_place(object), "%s", finding->damage);
    else if (finding->unterminated)
        diag_warn(diag, FAULT_GCOV, object_place(object),
                  "the counters have no end mark, and may be cut short; if so, delete the file and "
                  "run the tests again");
    return !finding->damage;
}
