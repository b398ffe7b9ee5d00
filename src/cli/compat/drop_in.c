#include "drop_in.h"

#include <glob.h>
#include <unistd.h>

#include "callbacks.h"
#include "covfold/base/destination.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/cli/messages.h"

static bool choose_release(struct job *job)
{
    const char *release = getenv("COVFOLD_DIALECT");

    if (!release || release[0] == '\0' || release[0] == '2')
        return true;
    if (strcmp(release, "1.16") != 0)
        return diag_fail(job->diag, NOWHERE, "COVFOLD_DIALECT must be 1.16 or 2.5, not '%s'",
                         release);
    job->acts_as_1_16 = true;
    job->tracefile.dialect = DIALECT_1_16;
    job->result_may_be_empty = job->capture.may_be_empty = true;
    job->paths.whole_path = true;
    return true;
}

/* As in lcov: the output's name with .msg for its extension, or else the program's. */
static const char *default_log(struct job *job, const char *program)
{
    const char *output = job->outputs.count > 0 ? job->outputs.items[0].path : "-";
    struct buffer name = { 0 };

    path_normalise(&name, span_of(output));

    struct span base = path_base_name(buffer_span(&name));
    const char *dot = span_find_last(base, SPAN("."));

    if (base.size == 0 || base.data[0] == '.' ||
        (destination_of(output) != DESTINATION_FILE && !is_directory(output))) {
        name.size = 0;
        buffer_add_string(&name, program);
    } else if (dot) {
        name.size = (size_t)(dot - name.data);
    }
    buffer_add_string(&name, ".msg");

    const char *path = arena_copy(&job->arena, buffer_span(&name));

    buffer_free(&name);
    return path;
}

static bool request_log(const struct invocation *invocation, const char *program)
{
    const char *path = lcovrc_value(&invocation->rc, "message_log", NULL);

    if (invocation_has(invocation, "msg-log")) {
        path = command_line_value(&invocation->line, "msg-log");
        path = path && *path ? path : default_log(invocation->job, program);
    }
    return !path || message_log_request(invocation->job, path);
}

enum request drop_in_run(const struct syntax *syntax, translate_fn *translate, struct job *job,
                         int argc, char **argv)
{
    struct invocation invocation = { .job = job, .rc.job = job };

    job->policy.lcov_wording = true;
    job->merge.drop[METRIC_BRANCHES] = true;
    job->merge.drop[METRIC_CONDITIONS] = true;
    job->merge.drop[METRIC_REGIONS] = true;
    if (!choose_release(job))
        return REQUEST_WRONG;

    enum request request = command_line_read(&invocation.line, syntax, job, argc, argv);

    if (request == REQUEST_JOB) {
        bool is_translated = translate(&invocation);

        if (!request_log(&invocation, syntax->program) || !is_translated)
            request = REQUEST_WRONG;
    }
    free(invocation.line.items);
    free(invocation.rc.settings.items);
    return request;
}

/* lcov files most faults of a capture under gcov, and a missing .gcno under path. What gets a
 * pipeline past them there must do so here. */
static void widen_capture_classes(unsigned ignored[FAULT_CLASSES])
{
    unsigned for_notes = MAX(ignored[FAULT_GCOV], ignored[FAULT_PATH]);

    ignored[FAULT_GRAPH] = MAX(ignored[FAULT_GRAPH], for_notes);
    ignored[FAULT_VERSION] = MAX(ignored[FAULT_VERSION], ignored[FAULT_GCOV]);
}

/* lcov 1.16 takes the last --gcov-tool, where lcov 2 takes the later ones as lists of arguments. */
static void choose_gcov_words(struct strings *given, bool acts_as_1_16)
{
    struct strings words = { 0 };

    if (given->count < 2)
        return;
    strings_add(&words, given->items[acts_as_1_16 ? given->count - 1 : 0]);
    for (size_t i = 1; i < given->count && !acts_as_1_16; i++)
        for (struct span rest = span_of(given->items[i]), word; span_take_field(&rest, ',', &word);)
            strings_add_span(&words, word);
    strings_free(given);
    *given = words;
}

bool invocation_configure(struct invocation *invocation, unsigned reader)
{
    const struct command_line *line = &invocation->line;
    struct job *job = invocation->job;

    if (!lcovrc_gather(&invocation->rc, line) || !lcovrc_apply(&invocation->rc, line, reader) ||
        !command_line_apply(line, job) || !callbacks_configure(invocation))
        return false;
    job->tracefile.of_capture = reader & READER_CAPTURES;
    if (reader & READER_CAPTURES)
        widen_capture_classes(job->policy.ignored);
    choose_gcov_words(&job->capture.gcov_tool, job->acts_as_1_16);
    job->quiet = command_line_count(line, "quiet") > command_line_count(line, "verbose");
    job->filters.one_record_per_function = true;
    job->merge.drop_checksums = !job->filters.checksums;
    lcovrc_warn(&invocation->rc);
    if (job->merge.drop[METRIC_BRANCHES] && job->gates.fail_under[METRIC_BRANCHES] > 0) {
        diag_warn(job->diag, FAULT_USAGE, NOWHERE,
                  "--fail-under-branches checks nothing without --branch-coverage");
        job->gates.fail_under[METRIC_BRANCHES] = 0;
    }
    return !diag_stopped(job->diag);
}

bool invocation_has(const struct invocation *invocation, const char *option)
{
    return command_line_count(&invocation->line, option) > 0;
}

static bool is_glob(const char *operand)
{
    return strpbrk(operand, "*?[") && access(operand, F_OK) != 0;
}

void expand_globs(struct strings *operands)
{
    struct strings expanded = { 0 };

    for (size_t i = 0; i < operands->count; i++) {
        const char *operand = operands->items[i];
        glob_t matches = { 0 };

        if (is_glob(operand) && glob(operand, 0, NULL, &matches) == 0)
            for (size_t k = 0; k < matches.gl_pathc; k++)
                strings_add(&expanded, matches.gl_pathv[k]);
        else
            strings_add(&expanded, operand);
        globfree(&matches);
    }
    strings_free(operands);
    *operands = expanded;
}

bool expand_tracefile_globs(struct job *job)
{
    struct strings *operands = &job->operands;
    size_t kept = 0;

    expand_globs(operands);
    for (size_t i = 0; i < operands->count; i++) {
        char *operand = operands->items[i];

        if (operand[0] == '@' || !is_glob(operand)) {
            operands->items[kept++] = operand;
        } else {
            diag_error(job->diag, FAULT_EMPTY, NOWHERE, "no file matches '%s'", operand);
            free(operand);
        }
    }
    operands->count = kept;
    return !diag_stopped(job->diag);
}
