/* reports.c - the options and the stage that write Cobertura, JSON, Markdown and a badge. */
#include <strings.h>

#include "covfold/base/outfile.h"
#include "covfold/cli/commands.h"
#include "covfold/write/summaries.h"

static bool option_max_size(struct job *job, const char *value)
{
    static const char *const units[][2] = {
        { "", "B" }, { "K", "KiB" }, { "M", "MiB" }, { "G", "GiB" }
    };
    struct span rest = span_of(value);
    uint32_t number;

    if (span_take_u32(&rest, &number) && number > 0)
        for (size_t i = 0; i < COUNT_OF(units); i++)
            if (strcasecmp(rest.data, units[i][0]) == 0 ||
                strcasecmp(rest.data, units[i][1]) == 0) {
                job->reports.xml.max_size = (uint64_t)number << (10 * i);
                return true;
            }
    return diag_fail(job->diag, NOWHERE,
                     "--cobertura-max-size takes a size such as 500000, 800K or 10M, not '%s'",
                     value);
}

const struct option_spec report_option_table[] = {
    { "cobertura", 0, TEXT(reports.cobertura, "FILE"), .help = "write Cobertura XML" },
    { "cobertura-no-methods", 0, FLAG(reports.xml.no_methods),
      .help = "leave the functions out of the XML" },
    { "cobertura-max-size", 0, CALL(option_max_size, "SIZE"),
      .help = "split the XML into files of at most SIZE, such as 10M" },
    { "json", 0, TEXT(reports.json, "FILE"), .help = "write the summary as JSON" },
    { "markdown", 0, TEXT(reports.markdown, "FILE"), .help = "write a summary for a pull request" },
    { "badge", 0, TEXT(reports.badge, "FILE"), .help = "write the line rate as an SVG badge" },
    { 0 },
};

static bool names_standard_input(const struct strings *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        if (strcmp(operands->items[i], "-") == 0)
            return true;
    return false;
}

bool report_options_check(const struct job *job)
{
    const struct comparison_options *options = &job->comparison;
    const struct report_options *reports = &job->reports;
    int readers = names_standard_input(&job->operands) + names_standard_input(&options->baselines) +
                  (options->diff && strcmp(options->diff, "-") == 0);

    if (readers > 1)
        return diag_fail(job->diag, NOWHERE,
                         "only one of the inputs, --baseline and --diff can be standard input");
    for (size_t i = 0; i < job->gates.narrow.count; i++)
        if (job->gates.narrow.items[i].patch && !options->diff)
            return diag_fail(job->diag, NOWHERE, "--fail-under-patch needs --diff");
    if (!reports->cobertura && (reports->xml.no_methods || reports->xml.max_size > 0))
        return diag_fail(job->diag, NOWHERE,
                         "--cobertura-no-methods and --cobertura-max-size need --cobertura");
    if (reports->xml.max_size > 0 && strcmp(reports->cobertura, "-") == 0)
        return diag_fail(job->diag, NOWHERE, "--cobertura-max-size needs a file name, not '-'");
    return true;
}

static void render_json(struct buffer *text, const struct run *run)
{
    json_summary(text, run->coverage, run->changes);
}

static void render_markdown(struct buffer *text, const struct run *run)
{
    markdown_summary(text, run->coverage, run->changes);
}

static void render_badge(struct buffer *text, const struct run *run)
{
    struct rate_limits limits = run->job->site.limits[METRIC_LINES];

    badge_svg(text, run->coverage->totals.of[METRIC_LINES], limits.medium, limits.high);
}

/* Does nothing without a path. */
static bool save(const struct run *run, const char *path,
                 void (*render)(struct buffer *text, const struct run *run))
{
    struct buffer text = { 0 };

    if (!path)
        return true;
    render(&text, run);
    bool saved = outfile_save(&run->rt, path, buffer_span(&text));
    buffer_free(&text);
    return saved;
}

bool run_write_reports(const struct run *run)
{
    const struct report_options *reports = &run->job->reports;
    const struct cobertura_subject subject = { run->coverage, sources_root(run->sources),
                                               run->timestamp };

    if (reports->cobertura &&
        !cobertura_write(&run->rt, reports->cobertura, &reports->xml, &subject))
        return false;
    return save(run, reports->json, render_json) && save(run, reports->markdown, render_markdown) &&
           save(run, reports->badge, render_badge);
}

void report_options_free(struct job *job)
{
    strings_free(&job->comparison.baselines);
    strings_free(&job->reports.xml.exclude_packages);
    free(job->gates.narrow.items);
}
