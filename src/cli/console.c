#include "console.h"

#include "covfold/base/text.h"
#include "covfold/cli/run.h"
#include "covfold/write/text.h"

void print_line(const struct job *job, const char *text)
{
    static const struct escapes keep_lines = { .ascii = { ['\n'] = "\n", ['\t'] = "\t" } };
    struct buffer line = { 0 };

    text_append(&line, span_of(text), &keep_lines);
    fprintf(job_console(job), "%s\n", buffer_string(&line));
    buffer_free(&line);
}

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
    if (criteria->remarks.count > 0)
        print_line(job, criteria->failed ? "Failed coverage criteria:" : "Coverage criteria:");
    for (size_t i = 0; i < criteria->remarks.count; i++)
        print_line(job, criteria->remarks.items[i]);
}
