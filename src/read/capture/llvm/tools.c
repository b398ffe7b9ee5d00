/* Has llvm-profdata merge the profiles, and reads what llvm-cov exports. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "../../formats.h"
#include "build.h"
#include "covfold/base/process.h"
#include "covfold/base/staging.h"

#define COV "llvm-cov"
#define NAME_THE_TOOL "name the " COV " of your compiler's release with --gcov-tool"

enum { OLDEST_TOOLS = 11, NEWEST_TOOLS = 40 };

struct exporting {
    const struct llvm_build *build;
    const struct strings *profiles;
    char *list, *merged, *log; /* scratch files */
    struct reply reply;
};

/* The llvm-cov that the user names; or those that are installed, the compiler's own first. */
static void list_tools(const struct llvm_build *build, struct strings *tools)
{
    const struct strings *named = &build->locator->options->gcov_tool;
    unsigned release = 0;

    if (named->count > 0 && strstr(named->items[0], COV)) {
        struct span word = span_of(named->items[0]);

        if (span_ends_with(word, SPAN(" gcov")) || span_ends_with(word, SPAN(",gcov")))
            word.size -= strlen(" gcov");
        strings_add_span(tools, word);
        return;
    }
    for (size_t i = 0; i < build->programs.count; i++)
        release = MAX(release, build->programs.items[i].image.release);
    VEC_PUSH(*tools, xformat(COV "-%u", release));
    strings_add(tools, COV);
    for (unsigned other = NEWEST_TOOLS; other >= OLDEST_TOOLS; other--)
        if (other != release)
            VEC_PUSH(*tools, xformat(COV "-%u", other));
}

/* Each has the weight 1, so that its name may have a comma. An empty file is a profile too. */
static bool write_list(const struct exporting *work)
{
    const struct strings *profiles = work->profiles;
    struct buffer list = { 0 };

    buffer_format(&list, "1,%s\n", work->log);
    for (size_t i = 0; i < profiles->count; i++)
        buffer_format(&list, "1,%s\n", profiles->items[i]);
    bool is_written =
        write_and_close(open(work->log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), SPAN("\n")) &&
        write_and_close(open(work->list, O_WRONLY | O_CREAT | O_CLOEXEC, 0600), buffer_span(&list));

    buffer_free(&list);
    return is_written ||
           diag_fail(work->build->rt->diag, (struct place){ .file = work->list },
                     "cannot write: %s; set TMPDIR to another directory", strerror(errno));
}

/* Each release reads only its own .profraw files. Returns the llvm-cov of the one that does. */
static const char *merge_profiles(struct exporting *work, const struct strings *tools)
{
    const struct runtime *rt = work->build->rt;
    const char *found = NULL;
    char *failure = NULL;

    for (size_t i = 0; i < tools->count && !found && !diag_stopped(rt->diag); i++) {
        const char *tool = tools->items[i], *name = span_find_last(span_of(tool), SPAN(COV));
        char *merger = xformat("%.*sllvm-profdata%s", (int)(name - tool), tool, name + strlen(COV));
        const char *argv[] = { merger, "merge", "-f", work->list, "-o", work->merged, NULL };
        bool is_installed = is_program(merger) && is_program(tool);

        if (is_installed && process_run(rt, &(struct launch){ .argv = (char *const *)argv },
                                        SPAN(""), &work->reply)) {
            found = tool;
        } else if (is_installed && !failure) {
            char *cause = reply_failure(&work->reply);

            failure = xformat("%s %s", merger, cause);
            free(cause);
        }
        free(merger);
    }
    if (!found && failure)
        diag_error(rt->diag, FAULT_GCOV, NOWHERE,
                   "%s; " NAME_THE_TOOL ", and capture the builds of two releases apart", failure);
    else if (!found)
        diag_fail(rt->diag, NOWHERE,
                  "cannot find llvm-profdata and " COV ", which must read these profiles; install "
                  "them, or " NAME_THE_TOOL);
    free(failure);
    return found;
}

static void list_arguments(const struct exporting *work, const char *tool, struct strings *argv)
{
    const struct llvm_build *build = work->build;
    const char *option = "";

    strings_add(argv, tool);
    strings_add(argv, "export");
    strings_add(argv, "-skip-expansions");
    VEC_PUSH(*argv, xformat("-instr-profile=%s", work->merged));
    for (size_t i = 0; i < build->programs.count; i++) {
        if (build->programs.items[i].is_left_out)
            continue;
        VEC_PUSH(*argv, xformat("%s%s", option, build->programs.items[i].path));
        option = "-object=";
    }
    VEC_PUSH(*argv, NULL);
}

/* llvm-cov leaves out a function whose profile is of other code. But it says the same of each
 * inline function that a program does not use, so only the dates can tell. */
static void pass_on_mismatch(const struct exporting *work)
{
    const struct llvm_build *build = work->build;
    int64_t newest = INT64_MIN;
    struct stat status;

    if (!span_find(buffer_span(&work->reply.errors), SPAN("mismatched data")))
        return;
    for (size_t i = 0; i < work->profiles->count; i++)
        if (is_regular_file(work->profiles->items[i], &status))
            newest = MAX(newest, file_time(&status));
    for (size_t i = 0; i < build->programs.count; i++)
        if (!build->programs.items[i].is_left_out && build->programs.items[i].image.time > newest)
            diag_warn(build->rt->diag, FAULT_MISMATCH,
                      (struct place){ .file = build->programs.items[i].path },
                      "this program is newer than every profile, and " COV " has left out "
                      "functions that do not fit them; run the tests again");
}

/* The export may be gigabytes, so it is read as it comes. */
static void read_export(struct exporting *work, const char *tool, int output, pid_t child)
{
    const struct llvm_build *build = work->build;
    struct input input = { build->rt->diag,
                           build->locator->options->project,
                           build->coverage,
                           stream_adopt(output),
                           .name = tool,
                           .sources = build->locator->options->sources,
                           .test_name = span_of(build->test_name) };

    if (stream_peek(input.stream, 1).size > 0)
        llvm_json_read(&input);
    stream_close(input.stream);
    root_index_free(&input.root_index);
    bool has_ended_well = process_wait(build->rt, child, &work->reply);

    read_text_file(work->log, SETTINGS_LIMIT, &work->reply.errors);
    if (has_ended_well)
        pass_on_mismatch(work);
    if (has_ended_well || diag_stopped(input.diag))
        return;
    char *cause = reply_failure(&work->reply);

    diag_error(input.diag, FAULT_GCOV, NOWHERE, "%s %s; " NAME_THE_TOOL, tool, cause);
    free(cause);
}

static void run_export(struct exporting *work, const char *tool)
{
    const struct runtime *rt = work->build->rt;
    int log = open(work->log, O_WRONLY | O_TRUNC | O_CLOEXEC), ends[2];
    struct strings argv = { 0 };
    pid_t child;

    if (!staging_pipe(rt->staging, ends)) {
        diag_fail(rt->diag, NOWHERE, "cannot run %s: %s", tool, strerror(errno));
        close(log);
        return;
    }
    list_arguments(work, tool, &argv);
    const char *failure = process_start(rt, &(struct launch){ .argv = argv.items },
                                        (int[]){ -1, ends[1], log }, &child);

    close(ends[1]);
    close(log);
    if (failure) {
        diag_fail(rt->diag, NOWHERE, "cannot run %s: %s", tool, failure);
        close(ends[0]);
    } else {
        read_export(work, tool, ends[0], child);
    }
    strings_free(&argv);
}

void build_export(const struct llvm_build *build, const struct strings *profiles)
{
    const char *scratch = staging_scratch(build->rt->staging), *tool;
    struct strings tools = { 0 };

    if (!scratch)
        return;
    struct exporting work = { build, profiles, xformat("%s/profiles", scratch),
                              xformat("%s/all.profdata", scratch),
                              .log = xformat("%s/log", scratch) };

    list_tools(build, &tools);
    if (write_list(&work) && (tool = merge_profiles(&work, &tools)))
        run_export(&work, tool);
    strings_free(&tools);
    reply_free(&work.reply);
    free(work.list);
    free(work.merged);
    free(work.log);
}
