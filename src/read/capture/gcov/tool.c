#include "tool.h"

#include <sys/wait.h>
#include <unistd.h>

#include "../paths.h"
#include "covfold/base/path.h"
#include "covfold/base/process.h"
#include "covfold/base/stream.h"
#include "gcov.h"
#include "process.h"

/* Returns an absolute path, since the program runs in another directory; or NULL. */
static char *find_program(const char *name)
{
    char *found = program_find(name), *absolute = found ? absolute_file(found) : NULL;

    free(found);
    return absolute;
}

/* "llvm-cov gcov" and "llvm-cov,gcov" are two words, unless a program has that name. */
static void add_first_word(struct strings *command, const char *word)
{
    char *whole = find_program(word);

    if (whole || word[strspn(word, " ,")] == '\0') {
        strings_add(command, word);
        free(whole);
        return;
    }
    while (*(word += strspn(word, " ,"))) {
        struct span part = { word, strcspn(word, " ,") };

        strings_add_span(command, part);
        word += part.size;
    }
}

static void split_command(struct strings *command, const struct strings *words)
{
    add_first_word(command, words->count > 0 ? words->items[0] : "gcov");
    for (size_t i = 1; i < words->count; i++)
        strings_add(command, words->items[i]);
}

static bool locate(struct gcov_tool *tool, struct diag *diag, const struct strings *words)
{
    const char *first = words->count > 0 ? words->items[0] : "gcov";
    char *program;

    tool->name = xstrdup(first);
    split_command(&tool->command, words);
    program = find_program(tool->command.items[0]);
    if (!program)
        return diag_fail(diag, NOWHERE,
                         "cannot find the program '%s'; install it, or name your compiler's gcov "
                         "with --gcov-tool",
                         first);
    free(tool->command.items[0]);
    tool->command.items[0] = program;
    return true;
}

/* Takes the "-14" off "gcov-14". */
static struct span without_release(struct span name)
{
    struct span rest = name;

    while (rest.size > 0 && (is_digit(rest.data[rest.size - 1]) || rest.data[rest.size - 1] == '.'))
        rest.size--;
    return span_ends_with(rest, SPAN("-")) ? (struct span){ rest.data, rest.size - 1 } : name;
}

static bool is_script(const char *path)
{
    struct stream *stream = stream_open(path);
    bool script = stream && span_starts_with(stream_peek(stream, 2), SPAN("#!"));

    stream_close(stream);
    return script;
}

/* Wrappers have names such as llvm-gcov and tools/gcov, so only the bare names are trusted. One
 * that is not installed can be told from a slip by its target, as in arm-none-eabi-gcov. */
static bool names_gcov(const char *word)
{
    struct span name = without_release(path_base_name(span_of(word)));
    bool bare = span_equal(name, SPAN("gcov")) || span_equal(name, SPAN("llvm-cov")), plain;
    char *program;

    if (!bare && !span_ends_with(name, SPAN("-gcov")))
        return false;
    if (bare && !strchr(word, '/'))
        return true;
    program = find_program(word);
    plain =
        program ? !is_script(program) : bare || memchr(name.data, '-', name.size - strlen("-gcov"));
    free(program);
    return plain;
}

bool gcov_is_plain(const struct strings *tool)
{
    struct strings words = { 0 };
    bool plain;

    split_command(&words, tool);
    plain = names_gcov(words.items[0]) &&
            (words.count == 1 || (words.count == 2 && strcmp(words.items[1], "gcov") == 0));
    strings_free(&words);
    return plain;
}

static bool ask_for_help(const struct gcov_tool *tool, const struct runtime *rt,
                         const char *directory, struct buffer *help)
{
    struct strings arguments = { 0 };
    struct gcov_process process;
    struct span said, first_line = SPAN("");
    bool started;
    int status;

    strings_add(&arguments, "--help");
    started = gcov_process_start(&process, rt, tool, &arguments, directory, OUTPUT_LOGGED);
    strings_free(&arguments);
    if (!started)
        return false;
    status = gcov_process_wait(&process, rt, help);
    said = buffer_span(help);
    if (span_find(said, SPAN("branch-probabilities")) || span_find(said, SPAN("llvm-cov")) ||
        span_find(said, SPAN("LLVM")))
        return true;
    span_take_line(&said, &first_line);
    first_line.size = MIN(first_line.size, 200);
    return diag_fail(rt->diag, NOWHERE,
                     "'%s --help' %s%s%.*s; name your compiler's gcov with --gcov-tool", tool->name,
                     WIFSIGNALED(status) ? "crashed" : "does not answer as gcov does",
                     first_line.size ? ": " : "", SPAN_ARG(first_line));
}

static void choose_options(struct gcov_tool *tool, struct span help,
                           const struct record_rules *rules)
{
    struct strings *command = &tool->command;
    bool branches = rules->branches;

    tool->is_llvm = span_find(help, SPAN("LLVM"));
    if (span_find(help, SPAN("--json-format"))) {
        tool->format = GCOV_JSON;
        strings_add(command, "--json-format");
        strings_add(command, "--stdout");
        if (rules->conditions && span_find(help, SPAN("--conditions")))
            strings_add(command, "--conditions");
        branches |= rules->unexecuted_blocks;
    } else if (span_find(help, SPAN("--intermediate-format"))) {
        tool->format = GCOV_INTERMEDIATE;
        strings_add(command, "-i");
    } else {
        tool->format = GCOV_ANNOTATED;
        strings_add(command, "-p"); /* or two sources with one base name share a file */
        if (rules->branches)
            strings_add(command, "-a");
        branches |= rules->functions;
    }
    if (branches) {
        strings_add(command, "-b");
        strings_add(command, "-c");
    }
}

bool gcov_tool_probe(struct gcov_tool *tool, const struct runtime *rt, const struct strings *words,
                     const struct record_rules *rules, const char *directory)
{
    struct buffer help = { 0 };
    bool usable = locate(tool, rt->diag, words) && ask_for_help(tool, rt, directory, &help);

    if (usable && span_find(buffer_span(&help), SPAN("|gcov|"))) { /* llvm-cov's subcommands */
        strings_add(&tool->command, "gcov");
        usable = ask_for_help(tool, rt, directory, &help);
    }
    if (usable)
        choose_options(tool, buffer_span(&help), rules);
    buffer_free(&help);
    return usable;
}

void gcov_tool_free(struct gcov_tool *tool)
{
    free(tool->name);
    strings_free(&tool->command);
}
