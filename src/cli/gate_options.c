/* gate_options.c - the --fail-under options. */
#include "covfold/base/path.h"
#include "covfold/cli/commands.h"

/* `value` is "PERCENT" or "PATTERN=PERCENT". */
static bool add_gate(struct job *job, const char *name, struct gate gate, const char *value)
{
    const char *equals = strrchr(value, '=');

    if (equals == value || !parse_percent(equals ? equals + 1 : value, &gate.percent))
        return diag_fail(job->diag, NOWHERE,
                         "--fail-under-%s takes a percentage from 0 to 100, or PATTERN=PERCENT, "
                         "not '%s'",
                         name, value);
    if (equals) {
        struct buffer pattern = { 0 };

        path_normalise(&pattern, span_between(value, equals));
        gate.pattern = arena_copy(&job->arena, buffer_span(&pattern));
        buffer_free(&pattern);
    }
    if (gate.pattern || gate.scope != GATE_TOGETHER)
        VEC_PUSH(job->gates.narrow, gate);
    else
        job->gates.fail_under[gate.metric] = gate.percent;
    return true;
}

static bool option_lines(struct job *job, const char *value)
{
    return add_gate(job, "lines", (struct gate){ .metric = METRIC_LINES }, value);
}

static bool option_functions(struct job *job, const char *value)
{
    return add_gate(job, "functions", (struct gate){ .metric = METRIC_FUNCTIONS }, value);
}

static bool option_branches(struct job *job, const char *value)
{
    return add_gate(job, "branches", (struct gate){ .metric = METRIC_BRANCHES }, value);
}

static bool option_conditions(struct job *job, const char *value)
{
    return add_gate(job, "conditions", (struct gate){ .metric = METRIC_CONDITIONS }, value);
}

bool option_fail_under_patch(struct job *job, const char *value)
{
    return add_gate(job, "patch", (struct gate){ METRIC_LINES, .scope = GATE_PATCH }, value);
}

bool option_fail_under_patch_branches(struct job *job, const char *value)
{
    return add_gate(job, "patch-branches", (struct gate){ METRIC_BRANCHES, .scope = GATE_PATCH },
                    value);
}

static bool option_each_file(struct job *job, const char *value)
{
    return add_gate(job, "each-file", (struct gate){ METRIC_LINES, .scope = GATE_EACH_FILE },
                    value);
}

const struct option_spec gate_option_table[] = {
    { "fail-under-lines", 0, CALL(option_lines, "[PATTERN=]N"),
      .help = "fail if under N% of the lines are covered" },
    { "fail-under-functions", 0, CALL(option_functions, "[PATTERN=]N"),
      .help = "the same for functions" },
    { "fail-under-branches", 0, CALL(option_branches, "[PATTERN=]N"),
      .help = "the same for branches" },
    { "fail-under-conditions", 0, CALL(option_conditions, "[PATTERN=]N"),
      .help = "the same for MC/DC conditions" },
    { "fail-under-each-file", 0, CALL(option_each_file, "[PATTERN=]N"),
      .help = "fail if under N% of any one file's lines are covered" },
    { 0 },
};
