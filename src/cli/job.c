#include "covfold/cli/job.h"

#include "covfold/base/destination.h"

void job_init(struct job *job, enum front_end front_end, const char *program)
{
    bool is_own = front_end == FRONT_END_OWN;

    *job = (struct job){
        .front_end = front_end,
        .policy = { .program = program },
        .site = site_defaults(),
        .paths.keeps_spelling = !is_own,
        .capture = { .knows_project = is_own,
                     .all = is_own,
                     .needs_counters = is_own,
                     .no_external = is_own },
        .filters.settings = { .lookahead = 10,
                              .trivial_threshold = 5,
                              .excessive_count = UINT64_MAX },
        .line_selection.context = 5,
        .build_label = "",
        .function_list = { .max_calls = UINT64_MAX },
    };
    job->site.replaces_any_file = !is_own;
    job->diag = diag_new(&job->policy);
}

void job_free(struct job *job)
{
    struct strings *lists[] = {
        &job->policy.may_go_unused,
        &job->project_outputs,
        &job->paths.portable,
        &job->configuration_files,
        &job->expected_messages,
        &job->test_run.command,
        &job->operands,
        &job->paths.include,
        &job->paths.exclude,
        &job->paths.substitutions,
        &job->sources.roots,
        &job->paths.root_of,
        &job->carry_forward,
        &job->unloaded,
        &job->intersect,
        &job->subtract,
        &job->tracefile.comments,
        &job->site.prefixes,
        &job->comparison.baselines,
        &job->cobertura.exclude_packages,
        &job->ages.labels,
        &job->resolve_script.words,
        &job->versions.script.words,
        &job->line_selection.script.words,
        &job->blame.script.words,
        &job->criteria.script.words,
        &job->simplify_script.words,
        &job->context_script.words,
        &job->filters.demangler.words,
    };

    for (size_t i = 0; i < COUNT_OF(lists); i++)
        strings_free(lists[i]);
    capture_options_free(&job->capture);
    filter_options_free(&job->filters);
    free(job->ages.limits.items);
    free(job->gates.narrow.items);
    free(job->gates.ignored_losses.items);
    free(job->outputs.items);
    diag_free(job->diag);
    arena_free(&job->arena);
}

struct output *job_output(const struct job *job, const struct output_format *format)
{
    for (size_t i = 0; i < job->outputs.count; i++)
        if (job->outputs.items[i].format == format)
            return &job->outputs.items[i];
    return NULL;
}

void job_remove_output(struct job *job, const struct output_format *format)
{
    struct output *output = job_output(job, format);

    if (output)
        *output = job->outputs.items[--job->outputs.count];
}

void job_add_output(struct job *job, const struct output_format *format, const char *path)
{
    job_remove_output(job, format);
    VEC_PUSH(job->outputs, (struct output){ format, path });
}

void job_default_output(struct job *job, const struct output_format *format, const char *path)
{
    if (!job_output(job, format))
        job_add_output(job, format, path);
}

enum dialect job_dialect(const struct job *job)
{
    const struct output *tracefile = job_output(job, &lcov_output);

    return tracefile ? tracefile_dialect(&job->tracefile, tracefile->path) : DIALECT_OWN;
}

bool job_writes_only_tracefile(const struct job *job)
{
    return job->outputs.count == 1 && job_output(job, &lcov_output) &&
           job_dialect(job) != DIALECT_COVFOLD;
}

struct strings job_side_inputs(const struct job *job)
{
    const char *named[] = { job->comparison.diff,  job->site.template_directory,
                            job->site.css_file,    job->site.description_file,
                            job->site.prolog_file, job->site.epilog_file,
                            job->owners.path,      job->tests.changed_by,
                            job->conversion.diff,  job->capture.package,
                            job->project_file };
    const struct strings *operands[] = { &job->operands, &job->comparison.baselines,
                                         &job->carry_forward, &job->intersect, &job->subtract };
    struct strings files = { 0 };

    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i])
            strings_add(&files, named[i]);
    strings_add_all(&files, &job->configuration_files);
    for (size_t k = 0; k < COUNT_OF(operands); k++)
        for (size_t i = 0; i < operands[k]->count; i++)
            if (operands[k]->items[i][0] == '@')
                strings_add(&files, operands[k]->items[i] + 1);
    return files;
}

FILE *job_console(const struct job *job)
{
    for (size_t i = 0; i < job->outputs.count; i++) {
        const struct output *output = &job->outputs.items[i];

        if (!output->format->is_console_text &&
            destination_of(output->path) == DESTINATION_STANDARD_OUTPUT)
            return stderr;
    }
    return stdout;
}

static void describe(struct strings *lines, const char *option, const struct strings *values)
{
    for (size_t i = 0; i < values->count; i++)
        VEC_PUSH(*lines, xformat("%s %s", option, values->items[i]));
}

/* For inputs, whose order makes no difference. */
static void describe_sorted(struct strings *lines, const char *option, const struct strings *values)
{
    size_t start = lines->count;

    describe(lines, option, values);
    if (values->count > 0)
        strings_sort(&(struct strings){ lines->items + start, values->count, values->count });
}

static void describe_flags(struct strings *lines, const struct job *job)
{
    bool is_own = job->front_end == FRONT_END_OWN;
    const struct {
        bool is_set;
        const char *option;
    } flags[] = {
        { job->merge.drop[METRIC_FUNCTIONS], "--no-function-coverage" },
        { job->merge.drop[METRIC_BRANCHES], "--no-branch-coverage" },
        { job->filters.demangle, "--demangle" },
        { job->filters.no_markers, "--no-markers" },
        { job->capture.initial, "--initial" },
        { job->capture.all != is_own, is_own ? "--no-all" : "--all" },
        { job->capture.no_external != is_own, is_own ? "--external" : "--no-external" },
    };

    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (flags[i].is_set)
            strings_add(lines, flags[i].option);
}

void job_describe(const struct job *job, struct strings *lines)
{
    describe_sorted(lines, "--capture", &job->capture.directories);
    describe(lines, "--substitute", &job->paths.substitutions);
    describe(lines, "--root-of", &job->paths.root_of);
    describe(lines, "--include", &job->paths.include);
    describe(lines, "--exclude", &job->paths.exclude);
    describe_sorted(lines, "--carry-forward", &job->carry_forward);
    describe(lines, "--sources", &job->unloaded);
    describe_sorted(lines, "--intersect", &job->intersect);
    describe_sorted(lines, "--subtract", &job->subtract);
    filters_describe(&job->filters, lines);
    describe(lines, "--omit-lines", &job->filters.omit_lines);
    describe(lines, "--erase-functions", &job->filters.erase_functions);
    describe(lines, "--select-script", &job->line_selection.script.words);
    describe_flags(lines, job);
    describe_sorted(lines, "--baseline", &job->comparison.baselines);
    if (job->comparison.diff)
        VEC_PUSH(*lines, xformat("--diff %s", job->comparison.diff));
    if (job->comparison.since)
        VEC_PUSH(*lines, xformat("--since %s", job->comparison.since));
}
