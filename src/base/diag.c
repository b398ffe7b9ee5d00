#include "covfold/base/diag.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "covfold/base/text.h"

enum { SHOWN_PER_KIND = 10, SHOWN_IF_LISTED = 10000, LONGEST_MESSAGE = 8192 };

static const char *const fault_names[FAULT_CLASSES] = {
    "annotate",     "branch",   "callback",  "category", "child",    "corrupt",     "count",
    "deprecated",   "empty",    "excessive", "fork",     "format",   "gcov",        "graph",
    "inconsistent", "internal", "mismatch",  "missing",  "negative", "package",     "parallel",
    "parent",       "path",     "range",     "source",   "unmapped", "unreachable", "unsupported",
    "unused",       "usage",    "utility",   "version",
};

struct message {
    char *text, *file;
    uint64_t line, count;
    bool printed;
};

/* The messages of one format. The least are kept, so the order of arrival does not matter. */
struct kind {
    const char *format;
    enum fault fault;              /* FAULT_CLASSES if no option gets past it */
    enum severity usual, severity; /* before and after the policy */
    struct message *shown;         /* has room for one more than its limit */
    size_t shown_count;
    uint64_t others, others_printed;
};

struct diag {
    const struct diag_policy *policy;
    atomic_bool stopped, failed;
    _Atomic uint64_t total;
    pthread_mutex_t lock;
    VEC(struct kind) kinds;
    struct buffer transcript;
};

const char *fault_name(enum fault fault)
{
    return fault < FAULT_CLASSES ? fault_names[fault] : "fatal";
}

bool fault_from_name(struct span name, enum fault *fault)
{
    for (*fault = 0; *fault < FAULT_CLASSES; ++*fault)
        if (span_is_any_case(name, fault_names[*fault]))
            return true;
    return false;
}

struct diag *diag_new(const struct diag_policy *policy)
{
    struct diag *diag = xcalloc(1, sizeof *diag);

    diag->policy = policy;
    pthread_mutex_init(&diag->lock, NULL);
    return diag;
}

static void free_message(struct message *message)
{
    free(message->text);
    free(message->file);
}

void diag_free(struct diag *diag)
{
    for (size_t k = 0; k < diag->kinds.count; k++) {
        for (size_t m = 0; m < diag->kinds.items[k].shown_count; m++)
            free_message(&diag->kinds.items[k].shown[m]);
        free(diag->kinds.items[k].shown);
    }
    free(diag->kinds.items);
    buffer_free(&diag->transcript);
    pthread_mutex_destroy(&diag->lock);
    free(diag);
}

/* A script may act on each file that `covfold tests` cannot judge. */
static size_t most_shown(const struct kind *kind)
{
    return kind->fault == FAULT_UNMAPPED ? SHOWN_IF_LISTED : SHOWN_PER_KIND;
}

static struct kind *find_kind(struct diag *diag, const struct kind *wanted)
{
    for (size_t i = 0; i < diag->kinds.count; i++) {
        struct kind *kind = &diag->kinds.items[i];
        if (kind->format == wanted->format && kind->fault == wanted->fault &&
            kind->usual == wanted->usual && kind->severity == wanted->severity)
            return kind;
    }
    VEC_PUSH(diag->kinds, *wanted);
    diag->kinds.items[diag->kinds.count - 1].shown =
        xcalloc(most_shown(wanted) + 1, sizeof(struct message));
    return &diag->kinds.items[diag->kinds.count - 1];
}

static int compare_messages(const struct kind *kind, const struct message *a,
                            const struct message *b)
{
    /* A producer's quirk is in every one of its files, and worth one line. */
    bool is_quirk = kind->usual != SEVERITY_ERROR &&
                    (kind->fault == FAULT_FORMAT || kind->fault == FAULT_NEGATIVE);
    int order = is_quirk ? 0 : strcmp(a->file, b->file);

    return order ? order : strcmp(a->text, b->text);
}

/* Takes over the strings of `message`. */
static void keep_message(struct kind *kind, struct message message)
{
    size_t at = 0;

    while (at < kind->shown_count && compare_messages(kind, &kind->shown[at], &message) < 0)
        at++;
    struct message *slot = &kind->shown[at];
    if (at < kind->shown_count && compare_messages(kind, slot, &message) == 0) {
        int order = strcmp(message.file, slot->file);
        if (order < 0 || (order == 0 && message.line < slot->line)) {
            free(slot->file);
            slot->file = message.file;
            slot->line = message.line;
            message.file = NULL;
        }
        slot->count += message.count;
        free_message(&message);
        return;
    }
    memmove(slot + 1, slot, (kind->shown_count++ - at) * sizeof *slot);
    *slot = message;
    if (kind->shown_count > most_shown(kind)) {
        struct message *last = &kind->shown[--kind->shown_count];
        kind->others += last->count;
        kind->others_printed += last->printed ? last->count : 0;
        free_message(last);
    }
}

static enum severity severity_of(const struct diag_policy *policy, enum fault fault,
                                 enum severity usual)
{
    unsigned ignored = fault < FAULT_CLASSES ? policy->ignored[fault] : 0;

    if (ignored == 0)
        return policy->strict && usual == SEVERITY_WARNING ? SEVERITY_ERROR : usual;
    return ignored == IGNORE_TO_WARN && usual == SEVERITY_ERROR ? SEVERITY_WARNING
                                                                : SEVERITY_SILENCED;
}

/* This and the next return whether the run goes on. */
static bool count_error(struct diag *diag, enum fault fault)
{
    bool goes_on = fault < FAULT_CLASSES && diag->policy->keep_going;

    diag->failed = true;
    if (!goes_on)
        diag_stop(diag);
    return goes_on;
}

PRINTF_LIKE(5, 0)
static bool report(struct diag *diag, enum fault fault, enum severity usual, struct place place,
                   const char *format, va_list values)
{
    enum severity severity = severity_of(diag->policy, fault, usual);
    char text[LONGEST_MESSAGE];

    vsnprintf(text, sizeof text, format, values);
    place = place.file ? place : diag->policy->place;
    struct message message = {
        .text = xstrdup(text), .file = xstrdup(place.file ? place.file : ""), place.line, .count = 1
    };
    pthread_mutex_lock(&diag->lock);
    keep_message(find_kind(diag, &(struct kind){ format, fault, usual, .severity = severity }),
                 message);
    pthread_mutex_unlock(&diag->lock);

    diag->total++;
    return severity != SEVERITY_ERROR || count_error(diag, fault);
}

void diag_warn(struct diag *diag, enum fault fault, struct place place, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    report(diag, fault, SEVERITY_WARNING, place, format, values);
    va_end(values);
}

void diag_unused(struct diag *diag, const char *value, const char *format, ...)
{
    va_list values;

    if (strings_have(&diag->policy->may_go_unused, span_of(value)))
        return;
    va_start(values, format);
    report(diag, FAULT_UNUSED, SEVERITY_WARNING, NOWHERE, format, values);
    va_end(values);
}

void diag_note(struct diag *diag, enum fault fault, struct place place, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    report(diag, fault, SEVERITY_NOTE, place, format, values);
    va_end(values);
}

bool diag_error(struct diag *diag, enum fault fault, struct place place, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    bool goes_on = report(diag, fault, SEVERITY_ERROR, place, format, values);
    va_end(values);
    return goes_on;
}

bool diag_fail(struct diag *diag, struct place place, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    report(diag, FAULT_CLASSES, SEVERITY_ERROR, place, format, values);
    va_end(values);
    return false;
}

void diag_stop(struct diag *diag)
{
    diag->failed = true;
    diag->stopped = true;
}

bool diag_ignores(const struct diag *diag, enum fault fault)
{
    return diag->policy->ignored[fault] > 0;
}

bool diag_stopped(const struct diag *diag)
{
    return diag->stopped;
}

bool diag_failed(const struct diag *diag)
{
    return diag->failed;
}

static int compare_kinds(const void *left, const void *right)
{
    const struct kind *a = left, *b = right;

    if (a->severity != b->severity)
        return COMPARE(a->severity, b->severity);
    return a->fault != b->fault ? COMPARE(a->fault, b->fault) : strcmp(a->format, b->format);
}

static char *describe(const struct message *message)
{
    if (message->line > 0 && *message->file)
        return xformat("%s:%" PRIu64 ": %s", message->file, message->line, message->text);
    return xformat("%s%s%s", message->file, *message->file ? ": " : "", message->text);
}

static char *describe_others(uint64_t count)
{
    return xformat("and %" PRIu64 " more of the same kind", count);
}

/* Frees `text`. */
static void print(struct diag *diag, const struct kind *kind, char *text, uint64_t count)
{
    static const struct escapes keep_lines = { .ascii = { ['\n'] = "\n  ", ['\t'] = " " } };
    static const char *const labels[][2] = {
        [SEVERITY_NOTE] = { "note", "NOTE" },
        [SEVERITY_WARNING] = { "warning", "WARNING" },
        [SEVERITY_ERROR] = { "error", "ERROR" },
    };
    const struct diag_policy *policy = diag->policy;
    bool is_error = kind->severity == SEVERITY_ERROR, ignorable = kind->fault < FAULT_CLASSES;
    struct buffer line = { 0 };

    assert(kind->severity != SEVERITY_SILENCED);
    buffer_format(&line, "%s: %s: ", policy->program, labels[kind->severity][policy->lcov_wording]);
    if (policy->lcov_wording && ignorable)
        buffer_format(&line, "(%s) ", fault_name(kind->fault));
    text_append(&line, span_of(text), &keep_lines);
    if (count > 1)
        buffer_format(&line, " (%" PRIu64 " times)", count);
    if (ignorable) {
        bool twice = !is_error && policy->ignored[kind->fault] > 0;
        buffer_format(&line, " [to %s: --ignore-errors %s%s%s]", is_error ? "carry on" : "silence",
                      fault_name(kind->fault), twice ? "," : "",
                      twice ? fault_name(kind->fault) : "");
    }
    buffer_add_char(&line, '\n');
    text_disarm(&line, 0);
    fputs(buffer_string(&line), stderr);
    buffer_add(&diag->transcript, buffer_span(&line));
    buffer_free(&line);
    free(text);
}

/* A command line may set the policy after it has drawn a warning: --config-file FILE --strict. */
static void reconsider(struct diag *diag, struct kind *kind)
{
    if (kind->usual == SEVERITY_ERROR || kind->severity == SEVERITY_ERROR)
        return;
    kind->severity = severity_of(diag->policy, kind->fault, kind->usual);
    if (kind->severity == SEVERITY_ERROR)
        count_error(diag, kind->fault);
}

void diag_flush(struct diag *diag)
{
    pthread_mutex_lock(&diag->lock);
    for (size_t k = 0; k < diag->kinds.count; k++)
        reconsider(diag, &diag->kinds.items[k]);
    VEC_SORT(diag->kinds, compare_kinds);
    for (size_t k = 0; k < diag->kinds.count; k++) {
        struct kind *kind = &diag->kinds.items[k];
        if (kind->severity == SEVERITY_SILENCED || diag->policy->is_mute)
            continue;
        for (size_t m = 0; m < kind->shown_count; m++) {
            if (!kind->shown[m].printed)
                print(diag, kind, describe(&kind->shown[m]), kind->shown[m].count);
            kind->shown[m].printed = true;
        }
        if (kind->others > kind->others_printed)
            print(diag, kind, describe_others(kind->others - kind->others_printed), 1);
        kind->others_printed = kind->others;
    }
    pthread_mutex_unlock(&diag->lock);
}

void diag_adopt(struct diag *diag, struct diag *part)
{
    pthread_mutex_lock(&diag->lock);
    for (size_t k = 0; k < part->kinds.count; k++) {
        struct kind *from = &part->kinds.items[k];
        struct kind *kind = find_kind(diag, &(struct kind){ from->format, from->fault, from->usual,
                                                            .severity = from->severity });

        while (from->shown_count > 0)
            keep_message(kind, from->shown[--from->shown_count]);
        kind->others += from->others;
    }
    pthread_mutex_unlock(&diag->lock);
    diag->total += part->total;
    diag->failed |= part->failed;
}

struct span diag_transcript(const struct diag *diag)
{
    return buffer_span(&diag->transcript);
}

uint64_t diag_total(const struct diag *diag)
{
    return diag->total;
}

uint64_t diag_count(struct diag *diag, enum fault fault, enum severity severity)
{
    uint64_t count = 0;

    pthread_mutex_lock(&diag->lock);
    for (size_t k = 0; k < diag->kinds.count; k++) {
        const struct kind *kind = &diag->kinds.items[k];
        if (kind->fault != fault || kind->severity != severity)
            continue;
        count += kind->others;
        for (size_t m = 0; m < kind->shown_count; m++)
            count += kind->shown[m].count;
    }
    pthread_mutex_unlock(&diag->lock);
    return count;
}

void diag_each(struct diag *diag, void (*visit)(void *context, const struct diag_message *message),
               void *context)
{
    pthread_mutex_lock(&diag->lock);
    VEC_SORT(diag->kinds, compare_kinds);
    for (size_t k = 0; k < diag->kinds.count; k++) {
        const struct kind *kind = &diag->kinds.items[k];
        for (size_t m = 0; m < kind->shown_count + (kind->others > 0); m++) {
            bool is_shown = m < kind->shown_count;
            char *text = is_shown ? describe(&kind->shown[m]) : describe_others(kind->others);
            uint64_t count = is_shown ? kind->shown[m].count : 1;
            visit(context, &(struct diag_message){ kind->fault, kind->usual, count, text });
            free(text);
        }
    }
    pthread_mutex_unlock(&diag->lock);
}
