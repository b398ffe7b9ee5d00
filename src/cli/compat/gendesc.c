/* gendesc.c - the stand-in for gendesc. Its input has the name of each test at the start of a
 * line, and the description indented below; its output has them as TN and TD records. */
#include "covfold/base/stream.h"
#include "covfold/cli/destinations.h"
#include "drop_in.h"

static const struct option_spec options[] = {
    { "output-filename", 'o', NOTED("FILE"), .help = "write to FILE, not standard output" },
    { "help", 'h', NOTED(NULL), .help = "print this help" },
    { "version", 'v', NOTED(NULL), .help = "print the lcov version that covfold stands in for" },
    { 0 },
};

static const struct option_group groups[] = { { EFFECT_WORKS, options }, { 0 } };

static const struct syntax syntax = {
    "gendesc",
    "[OPTION...] FILE\n\nConverts descriptions of tests for genhtml --description-file.",
    groups,
};

static bool is_test_name(struct span text)
{
    for (size_t i = 0; i < text.size; i++)
        if (!is_word_char(text.data[i]) && (i == 0 || text.data[i] != '-'))
            return false;
    return true;
}

void gendesc_convert(struct buffer *out, struct span text, const char *name, struct diag *diag)
{
    enum { NO_TEST, AFTER_NAME, AFTER_TEXT, AFTER_GAP } state = NO_TEST;
    struct place place = { name, 0 };

    for (struct span line; span_take_line(&text, &line);) {
        struct span words = span_trim(line);

        place.line++;
        if (words.size == 0) {
            state = state == AFTER_TEXT ? AFTER_GAP : state;
        } else if (is_space(line.data[0])) {
            if (state == NO_TEST)
                continue;
            buffer_format(out, "%sTD: %.*s\n", state == AFTER_GAP ? "TD: \n" : "", SPAN_ARG(words));
            state = AFTER_TEXT;
        } else if (is_test_name(words)) {
            buffer_format(out, "TN: %.*s\n", SPAN_ARG(words));
            state = AFTER_NAME;
        } else if (words.data[0] != '#') {
            diag_warn(
                diag, FAULT_FORMAT, place,
                "skipping '%.*s' and its text: a test's name has only letters, digits, _ and -",
                SPAN_ARG(words));
            state = NO_TEST;
        }
    }
}

static bool convert_file(struct diag *diag, const char *path, const char *output)
{
    struct buffer text = { 0 }, records = { 0 };
    const char *failure = read_text_file(path, SETTINGS_LIMIT, &text);
    bool ok;

    if (failure) {
        ok = diag_fail(diag, NOWHERE, "cannot read %s: %s", input_name(path), failure);
    } else {
        gendesc_convert(&records, buffer_span(&text), input_name(path), diag);
        ok = destination_save(diag, output, buffer_span(&records));
    }
    buffer_free(&text);
    buffer_free(&records);
    return ok;
}

static bool translate(struct invocation *invocation)
{
    struct job *job = invocation->job;
    const char *output = command_line_value(&invocation->line, "output-filename");

    if (!command_line_apply(&invocation->line, job))
        return false;
    if (job->operands.count != 1)
        return diag_fail(job->diag, NOWHERE, "give one input file; see gendesc --help");
    if (output && !destination_loses_nothing(job, output, NULL, &job->operands))
        return false;
    return convert_file(job->diag, job->operands.items[0], output ? output : "-");
}

enum request gendesc_front_end(struct job *job, int argc, char **argv)
{
    enum request request = drop_in_run(&syntax, translate, job, argc, argv);

    return request == REQUEST_JOB ? REQUEST_ANSWERED : request; /* It has no coverage to read. */
}
