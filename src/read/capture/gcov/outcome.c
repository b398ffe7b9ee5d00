#include "outcome.h"

#include <sys/wait.h>

enum { MAX_QUOTE = 200 };

enum remark { REMARK_UNKNOWN, REMARK_ROUTINE, REMARK_DAMAGE, REMARK_NOTES, REMARK_VERSION };

/* What the gcovs of GCC and LLVM say. */
static const struct {
    const char *words;
    enum remark remark;
} phrases[] = {
    { "assuming not executed", REMARK_ROUTINE },
    { "no functions found", REMARK_ROUTINE },
    { "no lines for", REMARK_ROUTINE },
    { "annot open source file", REMARK_ROUTINE },
    { "source file is newer", REMARK_ROUTINE },
    { "only displayed on", REMARK_ROUTINE },
    { ": No such file or directory", REMARK_ROUTINE }, /* a source, which is not needed */
    { "', prefer ", REMARK_VERSION },
    { "unexpected version", REMARK_VERSION },
    { "Invalid .gcno File", REMARK_NOTES },
    { ".gcno:corrupted", REMARK_NOTES },
    { "Invalid .gcda File", REMARK_DAMAGE },
    { ".gcda:corrupted", REMARK_DAMAGE },
    { ".gcda:overflowed", REMARK_DAMAGE },
    { ":profile mismatch", REMARK_DAMAGE },
    { ":stamp mismatch", REMARK_DAMAGE },
    { "checksum mismatch", REMARK_DAMAGE },
    { "unexpected end of", REMARK_DAMAGE },
};

static enum remark classify(struct span line)
{
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (span_find(line, span_of(phrases[i].words)))
            return phrases[i].remark;
    return span_trim(line).size > 0 ? REMARK_UNKNOWN : REMARK_ROUTINE;
}

/* Returns the gravest kind of remark in the log, and the first line of that kind. */
static enum remark gravest_remark(const struct outcome *outcome, struct span *words)
{
    struct span rest = buffer_span(&outcome->log), line;
    enum remark gravest = REMARK_UNKNOWN;

    *words = SPAN("");
    while (span_take_line(&rest, &line)) {
        enum remark remark = classify(line);

        if (remark != REMARK_ROUTINE && (remark > gravest || words->size == 0)) {
            gravest = remark;
            *words = line;
        }
    }
    return gravest;
}

bool outcome_is_sound(const struct outcome *outcome, size_t objects)
{
    struct span words;
    bool answered = outcome->answers == objects ||
                    (objects == 1 && outcome->answers == 0 &&
                     span_find(buffer_span(&outcome->log), SPAN("no functions found")));

    return outcome->status == 0 && !outcome->fault && answered &&
           gravest_remark(outcome, &words) == REMARK_UNKNOWN;
}

/* Takes an object's name up to a point before the end of its suffix. */
static bool take_object_name(struct span *rest, const struct object *object)
{
    struct span path = *rest, link = *rest;
    uint64_t number;

    if (span_take_prefix(&path, object_stem(object)) && span_take_prefix(&path, SPAN(".gc")))
        *rest = path;
    else if (span_take_u64(&link, &number) && number == object->number &&
             span_take_char(&link, '-'))
        *rest = link;
    else
        return false;
    return true;
}

size_t find_named_object(const struct object *objects, size_t count, struct span text)
{
    size_t index = 0;

    while (index < count && !take_object_name(&text, &objects[index]))
        index++;
    return index;
}

/* A line of the log without the object's name, which the message gives anyway. */
static struct span quote(const struct object *object, struct span line)
{
    struct span name_end;

    if (span_find(line, SPAN(":")) && take_object_name(&line, object))
        span_take_field(&line, ':', &name_end);
    line = span_trim(line);
    line.size = MIN(line.size, MAX_QUOTE);
    return line;
}

/* Clang writes the format of GCC 4.8 or, in its later releases, 11.1; and before 11, 4.2. */
static bool may_be_clang(struct format_version version)
{
    return version.major == 4 || (version.major == 11 && version.minor == 1);
}

static void report_version(struct diag *diag, const struct gcov_tool *tool,
                           const struct object *object)
{
    struct format_version version = object->version;

    if (may_be_clang(version))
        diag_error(diag, FAULT_VERSION, object_place(object),
                   "%s is the wrong version for files of Clang or GCC %u.%u; use --gcov-tool "
                   "'llvm-cov gcov' for Clang, or that GCC's own gcov",
                   tool->name, version.major, version.minor);
    else
        diag_error(diag, FAULT_VERSION, object_place(object),
                   "%s is the wrong version for files of GCC %u.%u; name that compiler's own gcov, "
                   "as in --gcov-tool gcov-%u",
                   tool->name, version.major, version.minor, version.major);
}

/* Says how the run went wrong, when the files are not known to be at fault. */
static char *describe_end(const struct outcome *outcome)
{
    if (!outcome->abandoned && WIFSIGNALED(outcome->status))
        return xformat("was killed by signal %d (%s)", WTERMSIG(outcome->status),
                       strsignal(WTERMSIG(outcome->status)));
    if (!outcome->abandoned && outcome->status != 0)
        return xformat("failed with status %d", WEXITSTATUS(outcome->status));
    if (outcome->fault)
        return xformat("wrote something other than coverage (%s)", outcome->fault);
    return xstrdup(outcome->answers == 0 ? "wrote no coverage" : "wrote coverage more than once");
}

void outcome_report_failure(const struct outcome *outcome, struct diag *diag,
                            const struct gcov_tool *tool, const struct object *object)
{
    struct span words;
    enum remark remark = gravest_remark(outcome, &words);

    words = quote(object, words);
    if (remark == REMARK_VERSION ||
        (remark == REMARK_NOTES && tool->is_llvm && !may_be_clang(object->version))) {
        report_version(diag, tool, object);
    } else if (remark == REMARK_NOTES) {
        diag_error(diag, FAULT_GRAPH, (struct place){ .file = object->notes },
                   "the compiler's notes are damaged (%s says: %.*s); compile the object again",
                   tool->name, SPAN_ARG(words));
    } else if (remark == REMARK_DAMAGE) {
        diag_error(diag, FAULT_GCOV, object_place(object),
                   "the counters are stale or damaged (%s says: %.*s); delete the .gcda "
                   "files, compile and run the tests again",
                   tool->name, SPAN_ARG(words));
    } else {
        char *end = describe_end(outcome);

        diag_error(diag, FAULT_GCOV, object_place(object),
                   "%s %s%s%.*s; check that --gcov-tool names your compiler's own gcov", tool->name,
                   end, words.size ? ": " : "", SPAN_ARG(words));
        free(end);
    }
}

void outcome_report_remarks(const struct outcome *outcome, struct diag *diag,
                            const struct gcov_tool *tool, const struct object *objects,
                            size_t count)
{
    struct span rest = buffer_span(&outcome->log), line;

    while (span_take_line(&rest, &line)) {
        size_t index = find_named_object(objects, count, line);
        bool named = index < count;

        if (classify(line) == REMARK_UNKNOWN)
            diag_warn(diag, FAULT_GCOV, named ? object_place(&objects[index]) : NOWHERE,
                      "%s says: %.*s", tool->name,
                      SPAN_ARG(quote(&objects[named ? index : 0], line)));
    }
}
