#include "console.h"

#include "covfold/base/text.h"
#include "covfold/cli/run.h"
#include "covfold/write/text.h"

static void print_text(FILE *console, struct buffer *text)
{
    text_disarm(text, 0);
    fputs(buffer_string(text), console);
    buffer_free(text);
}

void print_line(const struct job *job, const char *text)
{
    static const struct escapes keep_lines = { .ascii = { ['\n'] = "\n", ['\t'] = "\t" } };
    struct buffer line = { 0 };

    text_append(&line, span_of(text), &keep_lines);
    buffer_add_char(&line, '\n');
    print_text(job_console(job), &line);
}

void print_totals(const struct run *run)
{
    struct buffer text = { 0 };

    if (run->job->quiet)
        return;
    const struct output_subject subject = run_subject(run);

    text_totals(&text, &subject);
    print_text(job_console(run->job), &text);
}

size_t print_missed_gates(const struct job *job, const struct verdicts *verdicts)
{
    bool is_own = job->front_end == FRONT_END_OWN;
    struct buffer text = { 0 };
    size_t missed = 0;

    fflush(stdout); /* In a log, the verdict follows the totals. */
    for (size_t i = 0; i < verdicts->count; i++) {
        const struct verdict *verdict = &verdicts->items[i];

        if (verdict->passed || verdict->is_of_script)
            continue;
        missed++;
        if (is_own)
            buffer_format(&text, "%s: %s, but %s\n", job->policy.program, verdict->demand,
                          verdict->finding);
        else
            buffer_format(&text, "Failed '%s' coverage criteria: %.2f < %.2f\n",
                          metric_singular(verdict->metric), verdict->rate / 100,
                          verdict->threshold / 100);
    }
    print_text(is_own ? stderr : job_console(job), &text);
    return missed;
}

void print_criteria(const struct job *job, const struct criteria_result *criteria)
{
    if (criteria->remarks.count > 0)
        print_line(job, criteria->failed ? "Failed coverage criteria:" : "Coverage criteria:");
    for (size_t i = 0; i < criteria->remarks.count; i++)
        print_line(job, criteria->remarks.items[i]);
}
