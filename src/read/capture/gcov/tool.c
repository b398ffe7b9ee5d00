#include "tool.h"

#include "../paths.h"
#include "covfold/base/path.h"
#include "covfold/base/stream.h"
#include "gcov.h"

/* "llvm-cov gcov" and "llvm-cov,gcov" are two words, unless a program has that name. */
static void add_first_word(struct strings *command, const char *word)
{
    if (is_program(word) || word[strspn(word, " ,")] == '\0') {
        strings_add(command, word);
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
    tool->name = words->count > 0 ? words->items[0] : "gcov";
    split_command(&tool->command, words);
    char *program = program_find(tool->command.items[0]);

    if (!program)
        return diag_fail(diag, NOWHERE,
                         "cannot find the program '%s'; install it, or name your compiler's gcov "
                         "with --gcov-tool",
                         tool->name);
    free(tool->command.items[0]);
    tool->command.items[0] = absolute_file(program); /* since it runs in another directory */
    free(program);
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
    program = program_find(word);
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

struct launch gcov_tool_launch(const struct gcov_tool *tool, const struct strings *arguments,
                               const char *directory)
{
    /* gcov's complaints are known by their English words. */
    static const char *const settings[] = { "LC_ALL=C", NULL };
    char **argv = xcalloc(tool->command.count + arguments->count + 1, sizeof *argv);

    memcpy(argv, tool->command.items, tool->command.count * sizeof *argv);
    memcpy(argv + tool->command.count, arguments->items, arguments->count * sizeof *argv);
    return (struct launch){ argv, directory, .settings = settings };
}

/* Leaves all that the program said, on either channel, in help->output. */
static bool ask_for_help(const struct gcov_tool *tool, const struct runtime *rt,
                         const char *directory, struct reply *help)
{
    char option[] = "--help", *arguments[] = { option };
    struct launch launch =
        gcov_tool_launch(tool, &(struct strings){ arguments, .count = 1 }, directory);

    process_run(rt, &launch, SPAN(""), help);
    free((void *)launch.argv);
    if (help->unstarted)
        return diag_fail(rt->diag, NOWHERE, GCOV_UNSTARTED, tool->name, help->unstarted);
    buffer_add(&help->output, buffer_span(&help->errors));
    struct span said = buffer_span(&help->output), first_line = SPAN("");

    if (span_find(said, SPAN("branch-probabilities")) || span_find(said, SPAN("llvm-cov")) ||
        span_find(said, SPAN("LLVM")))
        return true;
    span_take_line(&said, &first_line);
    first_line.size = MIN(first_line.size, 200);
    return diag_fail(rt->diag, NOWHERE,
                     "'%s --help' %s%s%.*s; name your compiler's gcov with --gcov-tool", tool->name,
                     help->signal ? "crashed" : "does not answer as gcov does",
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
    struct reply help = { 0 };
    bool usable = locate(tool, rt->diag, words) && ask_for_help(tool, rt, directory, &help);

    if (usable &&
        span_find(buffer_span(&help.output), SPAN("|gcov|"))) { /* llvm-cov's subcommands */
        strings_add(&tool->command, "gcov");
        usable = ask_for_help(tool, rt, directory, &help);
    }
    if (usable)
        choose_options(tool, buffer_span(&help.output), rules);
    reply_free(&help);
    return usable;
}
