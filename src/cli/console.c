#include "console.h"

#include "covfold/base/text.h"
#include "covfold/cli/run.h"
#include "covfold/write/text.h"

void print_totals(const struct run *run)
{
    struct buffer text = { 0 };

    if (run->job->quiet)
        return;
    const struct output_subject subject = run_subject(run);

    text_totals(&text, &subject);
    fputs(buffer_string(&text), job_console(run->job));
    buffer_free(&text);
}

size_t print_missed_gates(const struct job *job, const struct verdicts *verdicts)
{
    size_t missed = 0;

    fflush(stdout); /* In a log, the verdict follows the totals. */
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *verdict = &verdicts->items[i];

        if (verdict->passed)
            continue;
        missed++;
        if (job->front_end != FRONT_END_OWN)
            fprintf(job_console(job), "Failed '%s' coverage criteria: %.2f < %.2f\n",
                    metric_singular(verdict->metric), verdict->rate / 100,
                    verdict->threshold / 100);
        else
            fprintf(stderr, "%s: %s, but %s\n", job->policy.program, verdict->demand,
                    verdict->finding);
    }
    return missed;
}

void print_criteria(const struct job *job, const struct criteria_result *criteria)
{
    static const struct escapes keep_lines = { .ascii = { ['\n'] = "\n", ['\t'] = "\t" } };
    struct buffer text = { 0 };

    if (criteria->remarks.count > 0)
        buffer_add_string(&text, criteria->failed ? "Failed coverage criteria:\n"
                                                  : "Coverage criteria:\n");
    for (size_t i = 0; i < criteria->remarks.count; i++) {
        buffer_add_string(&text, "  ");
        text_append(&text, span_of(criteria->remarks.items[i]), &keep_lines);
        buffer_add_char(&text, '\n');
    }
    fputs(buffer_string(&text), job_console(job));
    buffer_free(&text);
}
