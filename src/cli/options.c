#include "covfold/cli/options.h"

#include "covfold/base/path.h"

bool parse_percent(const char *text, double *percent)
{
    char *end;

    *percent = strtod(text, &end);
    return end > text && text[strspn(text, "0123456789.%")] == '\0' &&
           (*end == '\0' || strcmp(end, "%") == 0) && *percent <= 100;
}

/* Digits, with an optional exponent: lcovrc files often have thresholds such as 1e12. */
static bool parse_number(const char *text, uint64_t largest, uint64_t *number)
{
    struct span rest = span_of(text);
    uint64_t exponent = 0;

    if (!span_take_u64(&rest, number) ||
        ((span_take_char(&rest, 'e') || span_take_char(&rest, 'E')) &&
         !span_take_u64(&rest, &exponent)))
        return false;
    for (uint64_t i = 0; i < MIN(exponent, (uint64_t)MAX_DIGITS); i++)
        if (__builtin_mul_overflow(*number, 10, number))
            *number = UINT64_MAX;
    return rest.size == 0 && *number <= largest;
}

static bool refuse(const struct option_spec *option, struct job *job, const char *expected,
                   const char *value)
{
    return diag_fail(job->diag, NOWHERE, "--%s needs %s, not '%s'", option->name, expected, value);
}

const char *option_pattern(struct job *job, struct span text)
{
    struct buffer pattern = { 0 };

    path_normalise(&pattern, text);
    const char *copy = arena_copy(&job->arena, buffer_span(&pattern));

    buffer_free(&pattern);
    return copy;
}

/* `value` is "N" or "PATTERN=N". */
static bool add_gate(const struct option_spec *option, struct job *job, const char *value)
{
    const char *equals = strrchr(value, '='), *number = equals ? equals + 1 : value;
    struct gate gate = option->gate;

    if (gate.scope == GATE_MISSED &&
        (equals == value || !parse_number(number, UINT64_MAX, &gate.most_missed)))
        return refuse(option, job, "a whole number, or PATTERN=NUMBER", value);
    if (gate.scope != GATE_MISSED && (equals == value || !parse_percent(number, &gate.percent)))
        return diag_fail(job->diag, NOWHERE,
                         "--%s takes a percentage from 0 to 100, or PATTERN=PERCENT, "
                         "not '%s'",
                         option->name, value);
    if (equals)
        gate.pattern = option_pattern(job, span_between(value, equals));
    if (gate.pattern || gate.scope != GATE_TOGETHER)
        VEC_PUSH(job->gates.narrow, gate);
    else
        job->gates.fail_under[gate.metric] = gate.percent;
    return true;
}

bool option_apply(const struct option_spec *option, struct job *job, const char *value)
{
    void *field = (char *)job + option->offset;
    uint64_t number;

    switch (option->kind) {
    case OPTION_FLAG:
    case OPTION_UNFLAG:
        *(bool *)field = option->kind == OPTION_FLAG;
        return true;
    case OPTION_TEXT:
        *(const char **)field = value;
        return true;
    case OPTION_LIST:
        strings_add(field, value);
        return true;
    case OPTION_NUMBER:
        if (!parse_number(value, UINT32_MAX, &number))
            return refuse(option, job, "a whole number", value);
        *(unsigned *)field = (unsigned)number;
        return true;
    case OPTION_COUNT:
        return parse_number(value, UINT64_MAX, field) ||
               refuse(option, job, "a whole number", value);
    case OPTION_PERCENT:
        return parse_percent(value, field) ||
               refuse(option, job, "a percentage from 0 to 100, such as 80 or 92.5", value);
    case OPTION_GATE:
        return add_gate(option, job, value);
    case OPTION_OUTPUT:
        job_add_output(job, option->format, value ? value : "-");
        return true;
    case OPTION_CALL:
        break;
    }
    assert(option->call);
    return option->call(job, value);
}

void options_print_help(FILE *out, const struct option_spec *table)
{
    enum { HELP_COLUMN = 34 };

    for (const struct option_spec *option = table; option->name; option++) {
        int width =
            option->letter ? fprintf(out, "  -%c, ", option->letter) : fprintf(out, "      ");
        width += fprintf(out, "--%s%s%s", option->name, option->argument ? " " : "",
                         option->argument ? option->argument : "");
        if (width > HELP_COLUMN - 2) {
            fputc('\n', out);
            width = 0;
        }
        fprintf(out, "%*s%s\n", HELP_COLUMN - width, "", option->help ? option->help : "");
    }
}

bool option_ignore_errors(struct job *job, const char *classes)
{
    for (struct span rest = span_of(classes), name; span_take_field(&rest, ',', &name);) {
        enum fault fault;
        name = span_trim(name);
        if (fault_from_name(name, &fault)) {
            job->policy.ignored[fault]++;
        } else if (name.size > 0) {
            struct buffer known = { 0 };
            for (fault = 0; fault < FAULT_CLASSES; fault++)
                buffer_format(&known, " %s", fault_name(fault));
            diag_fail(job->diag, NOWHERE,
                      "--ignore-errors: unknown class '%.*s'; the classes are%s", SPAN_ARG(name),
                      buffer_string(&known));
            buffer_free(&known);
            return false;
        }
    }
    return true;
}

bool option_filter(struct job *job, const char *kinds)
{
    return filters_enable(&job->filters, kinds, job->diag);
}
