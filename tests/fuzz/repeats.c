/* Sections that repeat must give the same tracefile and messages, added up or parsed one by one. */
#include "round_trip.h"

static void add_message(void *outcome, const struct diag_message *message)
{
    buffer_format(outcome, "%s, %ju times\n", message->text, (uintmax_t)message->count);
}

static struct buffer outcome_of(struct span input)
{
    struct diag_policy policy = { .program = "fuzz" };
    struct runtime rt = { .diag = diag_new(&policy), .threads = 1 };
    struct fuzzed_coverage fuzzed = fuzzed_coverage_new(rt.diag);
    struct buffer outcome = { 0 };

    for (enum fault fault = 0; fault < FAULT_CLASSES; fault++)
        policy.ignored[fault] = IGNORE_TO_WARN;
    if (read_bytes(&rt, input, fuzzed) && fuzzed.coverage->files.count > 0)
        outcome = write_bytes(&rt, fuzzed.coverage, DIALECT_OWN);
    diag_each(rt.diag, add_message, &outcome);
    fuzzed_coverage_free(fuzzed);
    diag_free(rt.diag);
    return outcome;
}

/* What comes before the first NUL is given twice, which makes its patterns, and then the rest. */
static void fuzz(struct span input, const struct runtime *rt)
{
    struct buffer text = { 0 };
    struct span first = SPAN("");

    (void)rt;
    span_take_field(&input, '\0', &first);
    buffer_add(&text, first);
    buffer_add(&text, first);
    buffer_add(&text, input);
    buffer_add(&text, first);

    setenv("COVFOLD_PARSE_ALL", "1", true);
    struct buffer parsed = outcome_of(buffer_span(&text));
    unsetenv("COVFOLD_PARSE_ALL");
    if (text.size % 2)
        setenv("COVFOLD_PORTABLE", "1", true);
    struct buffer added = outcome_of(buffer_span(&text));
    unsetenv("COVFOLD_PORTABLE");

    assert(span_equal(buffer_span(&parsed), buffer_span(&added)));
    buffer_free(&parsed);
    buffer_free(&added);
    buffer_free(&text);
}
