#include "covfold/cli/messages.h"

#include <inttypes.h>

#include "covfold/base/destination.h"
#include "covfold/cli/destinations.h"
#include "expression.h"

bool message_log_request(struct job *job, const char *path)
{
    for (size_t i = 0; i < job->outputs.count; i++)
        if (destinations_collide(job->outputs.items[i].path, path))
            return diag_fail(job->diag, NOWHERE, TWO_OUTPUTS_COLLIDE, path);
    if (!destination_loses_nothing(job, path, NULL, &job->operands))
        return false;
    job->message_log = path;
    return true;
}

bool message_log_write(struct job *job)
{
    diag_flush(job->diag);
    if (!job->message_log)
        return true;

    /* A run that has stopped writes nothing more, and that is when the log matters most. */
    struct diag *diag = diag_new(&job->policy);
    bool written = destination_save(diag, job->message_log, diag_transcript(job->diag));

    diag_flush(diag);
    diag_free(diag);
    return written;
}

/* Takes a number, which the count must equal, or an expression of %C. */
static bool judge(struct span test, uint64_t count, bool *holds)
{
    struct span rest = test;
    uint64_t expected;
    double value;

    if (span_take_u64(&rest, &expected) && rest.size == 0)
        value = count == expected;
    else if (!span_find(test, SPAN("%C")) ||
             !expression_value(test, SPAN("%C"), (double)count, &value))
        return false;
    *holds = value != 0;
    return true;
}

/* Fills `tests` by class from the lists of CLASS:TEST. `diag` hears of the bad ones, or is NULL. */
static void read_tests(const struct strings *lists, struct span tests[FAULT_CLASSES],
                       struct diag *diag)
{
    for (size_t i = 0; i < lists->count; i++) {
        struct span rest = span_of(lists->items[i]);

        for (struct span item; span_take_field(&rest, ',', &item);) {
            struct span test = item, name = item;
            const char *complaint = NULL;
            enum fault fault;
            bool holds;

            span_take_field(&test, ':', &name);
            if (!fault_from_name(span_trim(name), &fault))
                complaint = "expected a class of messages and ':'";
            else if (tests[fault].size > 0)
                complaint = "this class has a count already";
            else if (!judge(span_trim(test), 0, &holds))
                complaint = "expected a number, or arithmetic and comparisons of %C";
            else
                tests[fault] = span_trim(test);
            if (complaint && diag)
                diag_error(diag, FAULT_USAGE, NOWHERE, "--expect-message-count '%.*s': %s",
                           SPAN_ARG(item), complaint);
        }
    }
}

bool message_counts_are_valid(const struct job *job)
{
    struct span tests[FAULT_CLASSES] = { 0 };

    read_tests(&job->expected_messages, tests, job->diag);
    return !diag_stopped(job->diag);
}

/* lcov finds these in data that covfold takes as it is. */
static bool is_never_checked(enum fault fault)
{
    return fault == FAULT_BRANCH || fault == FAULT_CATEGORY || fault == FAULT_DEPRECATED ||
           fault == FAULT_INCONSISTENT || fault == FAULT_UNMAPPED;
}

void message_counts_check(const struct job *job)
{
    struct span tests[FAULT_CLASSES] = { 0 };
    uint64_t counts[FAULT_CLASSES] = { 0 };

    read_tests(&job->expected_messages, tests, NULL);
    for (enum fault fault = 0; fault < FAULT_CLASSES; fault++)
        for (enum severity severity = 0; severity <= SEVERITY_ERROR; severity++)
            counts[fault] += diag_count(job->diag, fault, severity);
    for (enum fault fault = 0; fault < FAULT_CLASSES; fault++) {
        bool holds = true;

        if (tests[fault].size == 0)
            continue;
        if (is_never_checked(fault))
            diag_warn(job->diag, FAULT_UNSUPPORTED, NOWHERE,
                      "covfold does not make lcov's checks of class '%s', so its count may be "
                      "lower than lcov's; take the class out of --expect-message-count",
                      fault_name(fault));
        if (!judge(tests[fault], counts[fault], &holds) || !holds)
            diag_error(job->diag, FAULT_COUNT, NOWHERE,
                       "the '%s' constraint '%.*s' is not true: the count is %" PRIu64,
                       fault_name(fault), SPAN_ARG(tests[fault]), counts[fault]);
    }
}
