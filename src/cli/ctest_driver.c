#include "ctest_driver.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "covfold/base/files.h"
#include "covfold/base/process.h"
#include "covfold/base/progress.h"
#include "covfold/base/staging.h"
#include "covfold/base/stream.h"
#include "test_counters.h"

#define TEST_LIST "CTestTestfile.cmake"

/* A call of CTest. Counters that are no test's, as from listing a program's tests, go nowhere. */
struct call {
    struct strings words, variables;
    struct launch launch;
};

static struct call call_new(const struct ctest *ctest, const char *directory, const char *option,
                            const char *next_option)
{
    char *nowhere = xformat("%s/unused", ctest->scratch);
    struct call call = { .variables = counters_environment(nowhere) };

    strings_add(&call.words, "ctest");
    strings_add(&call.words, option);
    if (next_option)
        strings_add(&call.words, next_option);
    strings_add_all(&call.words, ctest->arguments);
    VEC_PUSH(call.words, NULL);
    call.launch = (struct launch){ call.words.items, directory,
                                   .settings = (const char *const *)call.variables.items };
    free(nowhere);
    return call;
}

static void call_free(struct call *call)
{
    strings_free(&call->words);
    strings_free(&call->variables);
}

bool ctest_list(const struct ctest *ctest, struct strings *names)
{
    struct diag *diag = ctest->rt->diag;
    const struct place place = { .file = ctest->build };

    if (!directory_has(span_of(ctest->build), TEST_LIST))
        return diag_fail(diag, place,
                         "there is no " TEST_LIST
                         " here; name the directory of a CMake build whose "
                         "project calls enable_testing()");
    struct call call = call_new(ctest, ctest->build, "--show-only=json-v1", NULL);
    struct reply reply = { 0 };
    bool has_answered = process_run(ctest->rt, &call.launch, SPAN(""), &reply);
    const char *fault = has_answered ? ctest_read_names(buffer_span(&reply.output), names) : NULL;
    char *failure = reply_failure(&reply);

    if (!has_answered)
        diag_fail(diag, NOWHERE, "ctest %s", failure);
    else if (fault)
        diag_fail(diag, place, "cannot read CTest's list of tests: %s", fault);
    else if (names->count == 0 && ctest->arguments->count == 0)
        diag_fail(diag, place, "CTest has no tests to run");
    free(failure);
    reply_free(&reply);
    call_free(&call);
    return !diag_stopped(diag);
}

/* As a quoted argument of CMake, after a space. */
static void add_argument(struct buffer *out, struct span text)
{
    buffer_add_string(out, " \"");
    for (size_t i = 0; i < text.size; i++) {
        if (strchr("\\\"$", text.data[i]))
            buffer_add_char(out, '\\');
        buffer_add_char(out, text.data[i]);
    }
    buffer_add_char(out, '"');
}

void ctest_redirect(struct ctest *ctest, struct span name, const char *directory)
{
    struct strings variables = counters_environment(directory);
    struct buffer *out = &ctest->properties;

    buffer_add_string(out, "set_tests_properties(");
    add_argument(out, name);
    buffer_add_string(out, " PROPERTIES");
    for (char **variable = variables.items; *variable; variable++) {
        buffer_add_string(out, " ENVIRONMENT");
        add_argument(out, span_of(*variable));
    }
    buffer_add_string(out, ")\n");
    strings_free(&variables);
}

/* These return false with errno set. */

static bool save(const char *directory, const char *name, struct buffer *text)
{
    char *path = xformat("%s/%s", directory, name);
    bool is_saved =
        write_and_close(open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666), buffer_span(text));

    free(path);
    buffer_free(text);
    return is_saved;
}

static bool link_to_build(const struct ctest *ctest, const char *driver, const char *name)
{
    char *theirs = xformat("%s/%s", ctest->build, name), *ours = xformat("%s/%s", driver, name);
    bool is_linked = access(theirs, F_OK) != 0 || symlink(theirs, ours) == 0;

    free(theirs);
    free(ours);
    return is_linked;
}

/* It has the default time limit, and the directory that CTest goes to. The last such line holds. */
static bool copy_configuration(const struct ctest *ctest, const char *driver, const char *name)
{
    char *theirs = xformat("%s/%s", ctest->build, name);
    struct buffer text = { 0 };
    bool is_there = !read_text_file(theirs, SETTINGS_LIMIT, &text);

    free(theirs);
    buffer_format(&text, "\nBuildDirectory: %s\n", driver);
    bool is_copied = !is_there || save(driver, name, &text);

    buffer_free(&text);
    return is_copied;
}

/* Testing has the logs and the times of earlier runs; ctest_list() has had it made. */
static bool make_driver(const struct ctest *ctest, const char *driver)
{
    struct buffer list = { 0 };

    if (mkdir(driver, 0777) != 0)
        return false;
    buffer_add_string(&list, "subdirs(");
    add_argument(&list, span_of(ctest->build));
    buffer_add_string(&list, ")\n");
    buffer_add(&list, buffer_span(&ctest->properties));
    return save(driver, TEST_LIST, &list) && link_to_build(ctest, driver, "Testing") &&
           link_to_build(ctest, driver, "CTestCustom.cmake") &&
           link_to_build(ctest, driver, "CTestCustom.ctest") &&
           copy_configuration(ctest, driver, "DartConfiguration.tcl") &&
           copy_configuration(ctest, driver, "CTestConfiguration.ini");
}

/* Where CTest names the driver, which will be gone, the build is meant. */
static void print_line(const struct ctest *ctest, const char *driver, struct span line)
{
    const char *at = span_find(line, span_of(driver));

    progress_erase(ctest->rt->progress);
    if (at) {
        printf("%.*s%s", (int)(at - line.data), line.data, ctest->build);
        line = span_between(at + strlen(driver), span_end(line));
    }
    fwrite(line.data, 1, line.size, stdout);
    fflush(stdout);
}

static void follow(const struct ctest *ctest, const char *driver, FILE *output, bool is_terse,
                   ctest_end_fn *ended, void *context)
{
    char *text = NULL;
    size_t room = 0;

    for (ssize_t size; (size = getline(&text, &room, output)) > 0;) {
        struct span line = { text, (size_t)size };
        struct ctest_event event;
        bool is_event = ctest_read_event(line, &event);

        if (!is_event || !is_terse || event.outcome > CTEST_PASSED)
            print_line(ctest, driver, line);
        if (is_event && event.outcome != CTEST_STARTED)
            ended(context, &event);
    }
    free(text);
}

int ctest_run(const struct ctest *ctest, bool is_terse, ctest_end_fn *ended, void *context)
{
    const struct runtime *rt = ctest->rt;
    char *driver = xformat("%s/driver", ctest->scratch), *jobs = xformat("-j%u", ctest->jobs);
    struct call call = call_new(ctest, driver, "--output-on-failure", ctest->jobs ? jobs : NULL);
    struct reply reply = { .status = -1 };
    int ends[2];
    pid_t child = 0;

    if (make_driver(ctest, driver) && staging_pipe(rt->staging, ends)) {
        FILE *output = must_allocate(fdopen(ends[0], "r"));

        reply.unstarted = process_start(rt, &call.launch, (int[]){ -1, ends[1], ends[1] }, &child);
        close(ends[1]);
        follow(ctest, driver, output, is_terse, ended, context);
        fclose(output);
    } else {
        reply.unstarted = strerror(errno);
    }
    if (!reply.unstarted)
        process_wait(rt, child, &reply);
    char *failure = reply_failure(&reply);

    if (reply.status < 0)
        diag_fail(rt->diag, NOWHERE, "ctest %s", failure);
    free(failure);
    call_free(&call);
    free(driver);
    free(jobs);
    return reply.status;
}
