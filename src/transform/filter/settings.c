/* The filters by name. */
#include "covfold/transform/filters.h"

static const char *const filter_names[FILTER_KINDS] = {
    [FILTER_BLANK] = "blank",
    [FILTER_BRACE] = "brace",
    [FILTER_BRANCH] = "branch",
    [FILTER_BRANCH_REGION] = "branch_region",
    [FILTER_DIRECTIVE] = "directive",
    [FILTER_EXCEPTION] = "exception",
    [FILTER_FUNCTION] = "function",
    [FILTER_GENERATED] = "generated",
    [FILTER_INITIALIZER] = "initializer",
    [FILTER_MCDC] = "mcdc",
    [FILTER_MISSING] = "missing",
    [FILTER_ORPHAN] = "orphan",
    [FILTER_RANGE] = "range",
    [FILTER_REGION] = "region",
    [FILTER_TESTS] = "tests",
    [FILTER_TRIVIAL] = "trivial",
};

static bool refuse_filter(struct span name, struct diag *diag)
{
    struct buffer known = { 0 };

    for (enum filter filter = 0; filter < FILTER_KINDS; filter++)
        buffer_format(&known, "%s, ", filter_names[filter]);
    diag_fail(diag, NOWHERE, "unknown filter '%.*s'; there are %sand line", SPAN_ARG(name),
              buffer_string(&known));
    buffer_free(&known);
    return false;
}

static bool enable_filter(struct filter_options *options, struct span name, struct diag *diag)
{
    if (span_is_any_case(name, "line"))
        return options->on[FILTER_BLANK] = options->on[FILTER_BRACE] = true;
    for (enum filter filter = 0; filter < FILTER_KINDS; filter++)
        if (span_is_any_case(name, filter_names[filter]))
            return options->on[filter] = true;
    return name.size == 0 || refuse_filter(name, diag);
}

bool filters_enable(struct filter_options *options, const char *list, struct diag *diag)
{
    struct span rest = span_of(list), name;

    while (span_take_field(&rest, ',', &name))
        if (!enable_filter(options, span_trim(name), diag))
            return false;
    return true;
}

void filters_describe(const struct filter_options *options, struct strings *lines)
{
    for (enum filter filter = 0; filter < FILTER_KINDS; filter++)
        if (options->on[filter])
            VEC_PUSH(*lines, xformat("--filter %s", filter_names[filter]));
    strings_add_all(lines, &options->configured);
}

void filter_options_free(struct filter_options *options)
{
    strings_free(&options->configured);
    strings_free(&options->omit_lines);
    strings_free(&options->erase_functions);
}
