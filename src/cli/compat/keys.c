/* keys.c - what lcovrc keys mean. Those of filters and markers are in filters_configure(). */
#include "settings.h"

/* They tune lcov's own workings or its pages' geometry, or ask for what covfold always does. */
static const char idle_keys[] =
    "check_existence_before_callback compact_summary_tables compute_file_version "
    "criteria_callback_data criteria_callback_levels derive_end_line_all_files "
    "expect_message_count fork_fail_timeout genhtml_age_field_width genhtml_annotate_tooltip "
    "genhtml_branch_field_width genhtml_charset genhtml_date_bins genhtml_date_labels "
    "genhtml_desc_html genhtml_frames genhtml_highlight genhtml_line_field_width "
    "genhtml_mcdc_field_width genhtml_nav_offset genhtml_nav_resolution genhtml_overview_width "
    "genhtml_owner_field_width genhtml_show_navigation genhtml_show_noncode_owners "
    "genhtml_show_owner_table genhtml_synthesize_missing geninfo_chunk_size "
    "geninfo_gcov_all_blocks geninfo_intermediate geninfo_interval_update history_script "
    "lcov_gcov_dir lcov_insmod_tool lcov_json_module lcov_modprobe_tool lcov_rmmod_tool "
    "lcov_tmp_dir max_fork_fails max_message_count max_tasks_per_core memory memory_percentage "
    "merge_function_aliases num_context_lines owner_table_entries profile scope_regexp sort_input "
    "split_char truncate_owner_table warn_once_per_file";

static const char callback_keys[] =
    "context_script criteria_script genhtml_annotate_script resolve_script select_script "
    "simplify_script unreachable_script version_script";

static const struct {
    const char *old_names, *name;
} renamed_keys[] = {
    { "lcov_branch_coverage lcov_br_coverage genhtml_branch_coverage", "branch_coverage" },
    { "lcov_function_coverage lcov_func_coverage genhtml_function_coverage", "function_coverage" },
    { "lcov_fail_under_lines", "fail_under_lines" },
    { "geninfo_checksum", "checksum" },
    { "geninfo_no_exception_branch", "no_exception_branch" },
    { "genhtml_demangle_cpp", "demangle_cpp" },
    { "genhtml_criteria_script", "criteria_script" },
};

bool key_has_no_effect(const char *key)
{
    return word_is_among(key, idle_keys);
}

bool key_is_refused(const char *key)
{
    return word_is_among(key, callback_keys);
}

const char *key_successor(const char *key)
{
    for (size_t i = 0; i < COUNT_OF(renamed_keys); i++)
        if (word_is_among(key, renamed_keys[i].old_names))
            return renamed_keys[i].name;
    return NULL;
}

bool value_is_true(const char *value)
{
    return value[0] != '\0' && strcmp(value, "0") != 0;
}

bool set_precision(struct job *job, const char *digits)
{
    if (digits[0] < '1' || digits[0] > '4' || digits[1] != '\0')
        return diag_fail(job->diag, NOWHERE, "the precision must be 1 to 4, not '%s'", digits);
    job->site.precision = (unsigned)(digits[0] - '0');
    return true;
}

/* Refuses a command, or a part of one, that would print other names than covfold does. */
static bool check_demangler(struct job *job, const char *command)
{
    const char *options =
        is_standard_demangler(command) ? command + strcspn(command, " ") : command;

    options += strspn(options, " ");
    if (*options == '\0' || word_is_among(options, "-n --no-strip-underscore \"\""))
        return true;
    return diag_fail(job->diag, NOWHERE,
                     "the demangler '%s' is not supported: covfold demangles as plain c++filt does",
                     command);
}

bool set_demangler(struct job *job, const char *command)
{
    job->filters.demangle = !command || strcmp(command, "0") != 0;
    return !command || word_is_among(command, "0 1") || check_demangler(job, command);
}

/* The modes other than libtool concern compilers of before 2012, whose own gcov reads the data. */
bool set_compat_modes(struct job *job, const char *modes)
{
    struct span rest = span_of(modes);

    for (struct span state; span_take_field(&rest, ',', &state);) {
        struct span mode = state;

        span_take_field(&state, '=', &mode);
        mode = span_trim(mode);
        if (span_equal(mode, SPAN("libtool")))
            job->capture.no_libtool = span_equal(span_trim(state), SPAN("off"));
        else if (!span_equal(mode, SPAN("hammer")) && !span_equal(mode, SPAN("split_crc")))
            return diag_fail(job->diag, NOWHERE,
                             "unknown compat mode '%.*s'; there are libtool, hammer and split_crc",
                             SPAN_ARG(mode));
    }
    return true;
}

/* Turns "PATTERN => REPLACEMENT", or a lone PATTERN, into a substitution. */
static bool adjust_source_path(struct job *job, const char *rule)
{
    const char *arrow = strstr(rule, "=>");
    struct span pattern = span_trim(arrow ? span_between(rule, arrow) : span_of(rule));
    struct span replacement = span_trim(span_of(arrow ? arrow + 2 : ""));
    const char *delimiter = "#|!%,;";

    while (delimiter[1] && strchr(rule, *delimiter))
        delimiter++;

    char *expression = xformat("s%c%.*s%c%.*s%cg", *delimiter, SPAN_ARG(pattern), *delimiter,
                               SPAN_ARG(replacement), *delimiter);

    strings_add(&job->selection.substitutions, expression);
    free(expression);
    return true;
}

static bool choose_layout(struct job *job, enum site_layout layout, const char *value)
{
    if (value_is_true(value))
        job->site.layout = layout;
    else if (job->site.layout == layout)
        job->site.layout = LAYOUT_TWO_LEVELS;
    return true;
}

static bool set_flat(struct job *job, const char *value)
{
    return choose_layout(job, LAYOUT_FLAT, value);
}

static bool set_hierarchical(struct job *job, const char *value)
{
    return choose_layout(job, LAYOUT_TREE, value);
}

/* Sets the field at `offset` in the rate limits of every metric. */
static bool set_limits(struct job *job, const char *name, size_t offset, const char *percent)
{
    struct option_spec limit = { name, PERCENT(site.limits[0].medium) };

    limit.offset = offsetof(struct job, site.limits) + offset;
    for (int metric = 0; metric < METRICS; metric++, limit.offset += sizeof(struct rate_limits))
        if (!option_apply(&limit, job, percent))
            return false;
    return true;
}

static bool set_high_limits(struct job *job, const char *percent)
{
    return set_limits(job, "genhtml_hi_limit", offsetof(struct rate_limits, high), percent);
}

static bool set_medium_limits(struct job *job, const char *percent)
{
    return set_limits(job, "genhtml_med_limit", offsetof(struct rate_limits, medium), percent);
}

const struct option_spec lcovrc_keys[] = {
    { "function_coverage", UNFLAG(intake.drop[METRIC_FUNCTIONS]) },
    { "branch_coverage", UNFLAG(intake.drop[METRIC_BRANCHES]) },
    { "mcdc_coverage", UNFLAG(intake.drop[METRIC_CONDITIONS]) },
    { "checksum", FLAG(filters.checksums) },
    { "forget_testcase_names", FLAG(intake.forget_test_names) },
    { "demangle_cpp", CALL(set_demangler, "") },
    { "genhtml_demangle_cpp_tool", CALL(check_demangler, "") },
    { "genhtml_demangle_cpp_params", CALL(check_demangler, "") },
    { "case_insensitive", FLAG(paths.any_case) },
    { "info_file_pattern", TEXT(input_pattern, "") },
    { "include", LIST(selection.include, "") },
    { "exclude", LIST(selection.exclude, "") },
    { "substitute", LIST(selection.substitutions, "") },
    { "omit_lines", LIST(filters.omit_lines, "") },
    { "erase_functions", LIST(filters.erase_functions, "") },
    { "filter", CALL(option_filter, "") },
    { "source_directory", LIST(sources.roots, "") },
    { "build_directory", LIST(capture.build_directories, "") },
    { "fail_under_lines", PERCENT(gates.fail_under[METRIC_LINES]) },
    { "fail_under_branches", PERCENT(gates.fail_under[METRIC_BRANCHES]) },
    { "ignore_errors", CALL(option_ignore_errors, "") },
    { "stop_on_error", UNFLAG(policy.keep_going) },
    { "treat_warning_as_error", FLAG(policy.strict) },
    { "parallel", NUMBER(threads) },

    { "geninfo_adjust_src_path", CALL(adjust_source_path, "") },
    { "geninfo_adjust_testname", FLAG(capture.adjust_test_name) },
    { "geninfo_auto_base", UNFLAG(capture.no_auto_base) },
    { "geninfo_capture_all", FLAG(capture.all) },
    { "geninfo_compat", CALL(set_compat_modes, "") },
    { "geninfo_compat_libtool", UNFLAG(capture.no_libtool) },
    { "geninfo_external", UNFLAG(capture.no_external) },
    { "geninfo_follow_file_links", FLAG(capture.resolve_source_links) },
    { "geninfo_follow_symlinks", FLAG(capture.follow_links) },
    { "geninfo_gcov_tool", LIST(capture.gcov_tool, "") },
    { "geninfo_unexecuted_blocks", FLAG(capture.unexecuted_blocks) },

    { "lcov_list_full_path", NOTED("") },
    { "lcov_list_truncate_max", NOTED("") },
    { "lcov_list_width", NOTED("") },

    { "genhtml_css_file", TEXT(site.css_file, "") },
    { "genhtml_dark_mode", FLAG(site.dark) },
    { "genhtml_flat_view", CALL(set_flat, "") },
    { "genhtml_footer", TEXT(site.footer_html, "") },
    { "genhtml_header", TEXT(site.header_html, "") },
    { "genhtml_hierarchical", CALL(set_hierarchical, "") },
    { "genhtml_html_epilog", TEXT(site.epilog_file, "") },
    { "genhtml_html_extension", TEXT(site.extension, "") },
    { "genhtml_html_gzip", FLAG(site.gzip) },
    { "genhtml_html_prolog", TEXT(site.prolog_file, "") },
    { "genhtml_keep_descriptions", FLAG(site.keep_descriptions) },
    { "genhtml_legend", FLAG(site.legend) },
    { "genhtml_missed", FLAG(site.show_missed) },
    { "genhtml_no_prefix", FLAG(site.no_prefix) },
    { "genhtml_no_source", FLAG(site.no_source) },
    { "genhtml_num_spaces", NUMBER(site.tab_size) },
    { "genhtml_precision", CALL(set_precision, "") },
    { "genhtml_show_function_proportion", FLAG(site.show_proportion) },
    { "genhtml_sort", UNFLAG(site.no_sort) },
    { "suppress_function_aliases", FLAG(site.hide_instances) },
    { "genhtml_hi_limit", CALL(set_high_limits, "") },
    { "genhtml_med_limit", CALL(set_medium_limits, "") },
    { "genhtml_line_hi_limit", PERCENT(site.limits[METRIC_LINES].high) },
    { "genhtml_line_med_limit", PERCENT(site.limits[METRIC_LINES].medium) },
    { "genhtml_function_hi_limit", PERCENT(site.limits[METRIC_FUNCTIONS].high) },
    { "genhtml_function_med_limit", PERCENT(site.limits[METRIC_FUNCTIONS].medium) },
    { "genhtml_branch_hi_limit", PERCENT(site.limits[METRIC_BRANCHES].high) },
    { "genhtml_branch_med_limit", PERCENT(site.limits[METRIC_BRANCHES].medium) },
    { "genhtml_mcdc_hi_limit", PERCENT(site.limits[METRIC_CONDITIONS].high) },
    { "genhtml_mcdc_med_limit", PERCENT(site.limits[METRIC_CONDITIONS].medium) },
    { 0 },
};
