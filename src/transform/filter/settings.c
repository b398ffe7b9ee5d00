/* Fills struct filter_options from the words of a command line or an lcovrc file. */
#include <strings.h>

#include "covfold/transform/filters.h"
#include "markers.h"

static const char *const filter_names[FILTER_KINDS] = {
    [FILTER_BLANK] = "blank",         [FILTER_BRACE] = "brace",
    [FILTER_BRANCH] = "branch",       [FILTER_BRANCH_REGION] = "branch_region",
    [FILTER_DIRECTIVE] = "directive", [FILTER_EXCEPTION] = "exception",
    [FILTER_FUNCTION] = "function",   [FILTER_INITIALIZER] = "initializer",
    [FILTER_MCDC] = "mcdc",           [FILTER_MISSING] = "missing",
    [FILTER_ORPHAN] = "orphan",       [FILTER_RANGE] = "range",
    [FILTER_REGION] = "region",       [FILTER_TRIVIAL] = "trivial",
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

static bool is_called(struct span name, const char *word)
{
    return name.size == strlen(word) && strncasecmp(name.data, word, name.size) == 0;
}

static bool enable_filter(struct filter_options *options, struct span name, struct diag *diag)
{
    if (is_called(name, "line"))
        return options->on[FILTER_BLANK] = options->on[FILTER_BRACE] = true;
    for (enum filter filter = 0; filter < FILTER_KINDS; filter++)
        if (is_called(name, filter_names[filter]))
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

/* At most one of the targets is set. A key without one tunes nothing that covfold does. */
struct setting {
    const char *key;
    bool *flag, *negated_flag;
    struct optional_number *number;
    const char **text;
};

/* Digits, with an optional exponent: thresholds are often written as 1e12. */
static bool parse_number(struct span text, uint64_t *number)
{
    uint64_t exponent = 0;

    if (!span_take_u64(&text, number))
        return false;
    if ((span_take_char(&text, 'e') || span_take_char(&text, 'E')) &&
        !span_take_u64(&text, &exponent))
        return false;
    for (uint64_t i = 0; i < MIN(exponent, (uint64_t)MAX_DIGITS); i++)
        if (__builtin_mul_overflow(*number, 10, number))
            *number = UINT64_MAX;
    return text.size == 0;
}

static enum setting_result assign(const struct setting *setting, const char *value,
                                  struct diag *diag)
{
    uint64_t number = 0;

    if ((setting->flag || setting->negated_flag || setting->number) &&
        !parse_number(span_of(value), &number)) {
        diag_fail(diag, NOWHERE, "%s must be %s, not '%s'", setting->key,
                  setting->number ? "a whole number" : "0 or 1", value);
        return SETTING_REFUSED;
    }
    if (setting->flag)
        *setting->flag = number != 0;
    if (setting->negated_flag)
        *setting->negated_flag = number == 0;
    if (setting->number)
        *setting->number = (struct optional_number){ number, true };
    if (setting->text) /* An empty pattern would match every line. */
        *setting->text = *value ? value : NULL;
    return SETTING_TAKEN;
}

static enum setting_result configure(struct filter_options *options, const char *key,
                                     const char *value, struct diag *diag)
{
    struct filter_settings *to = &options->settings;
    const struct setting settings[] = {
        { "c_file_extensions", .text = &to->c_extensions },
        { "derive_function_end_line", .negated_flag = &to->derive_no_end_lines },
        { "derive_function_end_line_all_files", .flag = &to->derive_all_end_lines },
        { "excessive_count_threshold", .number = &to->excessive_count },
        { "filter_bitwise_conditional", .flag = &to->bitwise_conditions },
        { "filter_blank_aggressive", .flag = &to->drop_hit_blanks },
        { "filter_lookahead", .number = &to->lookahead },
        { "geninfo_no_exception_branch", .flag = &to->no_exception_branches },
        { "ignore_unreachable_flag", .flag = &to->ignore_unreachable_flag },
        { "java_file_extensions", .text = &to->java_extensions },
        { "no_exception_branch", .flag = &to->no_exception_branches },
        { "perl_file_extensions", .text = &to->perl_extensions },
        { "retain_unreachable_coverpoints_if_executed", .negated_flag = &to->drop_hit_unreachable },
        { "trivial_function_threshold", .number = &to->trivial_threshold },
        { .key = "check_data_consistency" },
        { .key = "lcov_filter_chunk_size" },
        { .key = "lcov_filter_parallel" },
        { .key = "python_file_extensions" },
        { .key = "rtl_file_extensions" },
    };

    for (size_t i = 0; i < COUNT_OF(settings); i++)
        if (strcmp(key, settings[i].key) == 0)
            return assign(&settings[i], value, diag);
    for (enum marker marker = 0; marker < MARKERS; marker++)
        for (enum marker_form form = 0; form < MARKER_FORMS; form++)
            if (strcasecmp(key, marker_word(marker, form)) == 0)
                return assign(&(struct setting){ key, .text = &to->markers[marker][form] }, value,
                              diag);
    return SETTING_UNKNOWN;
}

enum setting_result filters_configure(struct filter_options *options, const char *key,
                                      const char *value, struct diag *diag)
{
    enum setting_result result = configure(options, key, value, diag);

    if (result == SETTING_TAKEN)
        VEC_PUSH(options->configured, xformat("%s = %s", key, value));
    return result;
}

void filters_describe(const struct filter_options *options, struct strings *lines)
{
    for (enum filter filter = 0; filter < FILTER_KINDS; filter++)
        if (options->on[filter])
            VEC_PUSH(*lines, xformat("--filter %s", filter_names[filter]));
    for (size_t i = 0; i < options->configured.count; i++)
        strings_add(lines, options->configured.items[i]);
}

void filter_options_free(struct filter_options *options)
{
    strings_free(&options->configured);
    strings_free(&options->omit_lines);
    strings_free(&options->erase_functions);
}
