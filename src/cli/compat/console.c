#include "console.h"

#include <inttypes.h>

#include "../console.h"

void say(const struct job *job, const char *format, ...)
{
    struct buffer line = { 0 };
    va_list values;

    if (job->quiet)
        return;
    va_start(values, format);
    buffer_vformat(&line, format, values);
    va_end(values);
    print_line(job, buffer_string(&line));
    buffer_free(&line);
}

void say_inputs(const struct run *run)
{
    const struct job *job = run->job;
    const struct strings *inputs = &run->inputs;

    if (job->acts_as_1_16) {
        for (size_t i = 0; i < inputs->count; i++)
            say(job, "Reading tracefile %s", inputs->items[i]);
    } else if (inputs->count == 1) {
        say(job, "Reading tracefile %s.", inputs->items[0]);
    } else {
        say(job, "Combining tracefiles.");
        for (size_t i = 0; i < inputs->count; i++)
            say(job, "Merging %s..%zu remaining", inputs->items[i], inputs->count - 1 - i);
    }
}

static void add_rate_row(struct buffer *text, enum metric metric, struct ratio ratio,
                         unsigned decimals, size_t label_width)
{
    /* "conditionss" is lcov's spelling. */
    static const char *const nouns[LCOV_METRICS][2] = {
        { "line", "lines" },
        { "function", "functions" },
        { "branch", "branches" },
        { "conditions", "conditionss" },
    };

    buffer_format(text, "  %s", metric_name(metric));
    buffer_repeat(text, '.', label_width - strlen(metric_name(metric)));
    if (ratio.found == 0)
        buffer_add_string(text, ": no data found\n");
    else
        buffer_format(text, ": %s%% (%" PRIu64 " of %" PRIu64 " %s)\n",
                      ratio_percent(ratio, decimals).text, ratio.hit, ratio.found,
                      nouns[metric][ratio.found != 1]);
}

static void add_category_rows(struct buffer *text, const uint64_t counts[CHANGE_KINDS])
{
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        if (counts[change] > 0)
            buffer_format(text, "       %s....: %" PRIu64 "\n", change_code(change),
                          counts[change]);
}

void add_rate_rows(struct buffer *text, const struct run *run, unsigned decimals, bool every_kind)
{
    const struct job *job = run->job;
    size_t label_width = strlen(job->acts_as_1_16 ? "lines......" : "lines.......");

    if (!job->acts_as_1_16)
        buffer_format(text, "  source files: %zu\n", run->coverage->files.count);
    for (enum metric metric = 0; metric < LCOV_METRICS; metric++) {
        if (job->merge.drop[metric] && (!every_kind || metric == METRIC_CONDITIONS))
            continue;
        add_rate_row(text, metric, run->coverage->totals.of[metric], decimals, label_width);
        if (run->changes && !job->acts_as_1_16)
            add_category_rows(text, run->changes->counts.of[metric]);
    }
}

void say_summary(const struct run *run)
{
    struct buffer rows = { 0 };

    add_rate_rows(&rows, run, 1, run->job->acts_as_1_16);
    rows.size--;
    say(run->job, "Summary coverage rate:\n%s", buffer_string(&rows));
    buffer_free(&rows);
}

void say_message_summary(const struct run *run)
{
    static const char *const severities[] = {
        [SEVERITY_SILENCED] = "ignore",
        [SEVERITY_NOTE] = "note",
        [SEVERITY_WARNING] = "warning",
        [SEVERITY_ERROR] = "error",
    };
    const struct job *job = run->job;
    bool any = false;

    if (job->acts_as_1_16)
        return;
    say(job, "Message summary:");
    for (size_t severity = COUNT_OF(severities); severity-- > 0;) {
        uint64_t counts[FAULT_CLASSES], total = 0;

        for (enum fault fault = 0; fault < FAULT_CLASSES; fault++)
            total += counts[fault] = diag_count(job->diag, fault, (enum severity)severity);
        if (total == 0)
            continue;
        any = true;
        say(job, "  %" PRIu64 " %s message%s:", total, severities[severity], total > 1 ? "s" : "");
        for (enum fault fault = 0; fault < FAULT_CLASSES; fault++)
            if (counts[fault] > 0)
                say(job, "    %s: %" PRIu64, fault_name(fault), counts[fault]);
    }
    if (!any)
        say(job, "  no messages were reported");
}

static void say_capturing(const struct run *run)
{
    const struct strings *directories = &run->job->capture.directories;

    for (size_t i = 0; i < directories->count; i++)
        say(run->job, "Capturing coverage data from %s", directories->items[i]);
}

static void say_captured(const struct run *run)
{
    say(run->job, "Finished .info-file creation");
    if (run->job->task == TASK_EACH_OBJECT)
        return;
    if (!run->job->acts_as_1_16)
        say_summary(run);
    say_message_summary(run);
}

struct narrator capture_narrator(void)
{
    return (struct narrator){ .found = say_capturing, .finished = say_captured };
}
