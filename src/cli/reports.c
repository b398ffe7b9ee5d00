/* reports.c - the options and the stage that write Cobertura, JSON, Markdown and a badge. */
#include <strings.h>

#include "covfold/base/outfile.h"
#include "covfold/cli/commands.h"
#include "covfold/model/path.h"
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

static bool is_standard_output(const char *path)
{
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
}

static bool names_standard_input(const struct strings *operands)
{
    for (size_t i = 0; i < operands->count; i++)
        if (strcmp(operands->items[i], "-") == 0)
            return true;
    return false;
}

enum { OUTPUT_FILES = 5 };

/* NULL if that output is not wanted, and "-" for any name of standard output. */
static const char *output_file(const struct job *job, size_t index)
{
    const char *paths[OUTPUT_FILES] = { job->tracefile.path, job->reports.cobertura,
                                        job->reports.json, job->reports.markdown,
                                        job->reports.badge };

    return paths[index] && is_standard_output(paths[index]) ? "-" : paths[index];
}

bool standard_output_is_taken(const struct job *job)
{
    for (size_t i = 0; i < OUTPUT_FILES; i++)
        if (output_file(job, i) && is_standard_output(output_file(job, i)))
            return true;
    return false;
}

/* Of two outputs with one name, the second would replace the first. */
static bool outputs_differ(const struct job *job)
{
    struct buffer paths[OUTPUT_FILES] = { 0 };
    const char *repeated = NULL;

    for (size_t i = 0; i < OUTPUT_FILES; i++) {
        const char *path = output_file(job, i);

        if (!path || strcmp(path, "/dev/null") == 0)
            continue;
        path_normalise(&paths[i], span_of(path));
        for (size_t earlier = 0; earlier < i; earlier++)
            if (span_equal(buffer_span(&paths[earlier]), buffer_span(&paths[i])))
                repeated = path;
    }
    for (size_t i = 0; i < OUTPUT_FILES; i++)
        buffer_free(&paths[i]);
    return !repeated || diag_fail(job->diag, NOWHERE,
                                  "two outputs go to '%s'; give each its own file", repeated);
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
    if (options->new_file_as_baseline && options->baselines.count == 0)
        return diag_fail(job->diag, NOWHERE, "--new-file-as-baseline needs --baseline");
    if (!reports->cobertura && (reports->xml.no_methods || reports->xml.max_size > 0))
        return diag_fail(job->diag, NOWHERE,
                         "--cobertura-no-methods and --cobertura-max-size need --cobertura");
    if (reports->xml.max_size > 0 && is_standard_output(reports->cobertura))
        return diag_fail(job->diag, NOWHERE, "--cobertura-max-size needs a file name, not '-'");
    return outputs_differ(job);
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

static bool has_file_below(const struct coverage *coverage, struct span directory)
{
    struct span relative;

    for (size_t i = 0; i < coverage->files.count; i++)
        if (path_is_below(name_span(&coverage->files.items[i]->path), directory, &relative))
            return true;
    return false;
}

/* The source root as the data spells it: a compiler records $PWD, which may lead through a link.
 * The result may lie in `scratch`. */
static const char *root_in_data(const struct run *run, struct buffer *scratch)
{
    const struct strings *roots = &run->job->sources.roots;
    const char *real = sources_root(run->sources), *here = getenv("PWD");

    path_resolve(scratch, span_of(here ? here : ""),
                 span_of(roots->count > 0 ? roots->items[0] : "."));
    char *target = realpath(buffer_string(scratch), NULL);
    bool is_used = target && strcmp(target, real) == 0 &&
                   !has_file_below(run->coverage, span_of(real)) &&
                   path_is_absolute(buffer_span(scratch)) &&
                   has_file_below(run->coverage, buffer_span(scratch));
    free(target);
    return is_used ? buffer_string(scratch) : real;
}

static bool save_cobertura(const struct run *run)
{
    const struct report_options *reports = &run->job->reports;
    struct buffer scratch = { 0 };

    if (!reports->cobertura)
        return true;
    struct cobertura_subject subject = { run->coverage, root_in_data(run, &scratch),
                                         run->timestamp };
    bool saved = cobertura_write(&run->rt, reports->cobertura, &reports->xml, &subject);
    buffer_free(&scratch);
    return saved;
}

bool run_write_reports(const struct run *run)
{
    const struct report_options *reports = &run->job->reports;

    return save_cobertura(run) && save(run, reports->json, render_json) &&
           save(run, reports->markdown, render_markdown) && save(run, reports->badge, render_badge);
}

void report_options_free(struct job *job)
{
    strings_free(&job->comparison.baselines);
    strings_free(&job->reports.xml.exclude_packages);
    free(job->gates.narrow.items);
}
