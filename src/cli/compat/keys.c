/* keys.c - what lcovrc keys mean. */
#include "settings.h"

/* They tune lcov's own workings or its pages' geometry, or ask for what covfold always does. */
static const char idle_keys[] =
    "compact_summary_tables fork_fail_timeout genhtml_age_field_width genhtml_annotate_tooltip "
    "genhtml_branch_field_width genhtml_desc_html genhtml_frames genhtml_highlight "
    "genhtml_line_field_width genhtml_mcdc_field_width genhtml_nav_offset genhtml_nav_resolution "
    "genhtml_overview_width genhtml_owner_field_width genhtml_show_navigation "
    "genhtml_synthesize_missing geninfo_chunk_size geninfo_gcov_all_blocks geninfo_intermediate "
    "geninfo_interval_update history_script lcov_insmod_tool lcov_json_module lcov_modprobe_tool "
    "lcov_rmmod_tool max_fork_fails max_message_count max_tasks_per_core memory memory_percentage "
    "merge_function_aliases owner_table_entries profile scope_regexp truncate_owner_table "
    "warn_once_per_file check_data_consistency lcov_filter_chunk_size lcov_filter_parallel "
    "python_file_extensions rtl_file_extensions genhtml_show_havigation "
    "dedicate_segment_line_estimate dedicate_segment_threshold";

static const struct {
    const char *old_names, *name;
} renamed_keys[] = {
    { "lcov_branch_coverage lcov_br_coverage genhtml_branch_coverage", "branch_coverage" },
    { "lcov_function_coverage lcov_func_coverage genhtml_function_coverage", "function_coverage" },
    { "lcov_fail_under_lines", "fail_under_lines" },
    { "geninfo_checksum", "checksum" },
    { "geninfo_no_exception_branch", "no_exception_branch" },
    { "genhtml_demangle_cpp", "demangle_cpp" },
    { "derive_end_line_all_files", "derive_function_end_line_all_files" },
};

bool key_has_no_effect(const char *key)
{
    return word_is_among(key, idle_keys);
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

/* callbacks_configure() takes the command. */
static bool set_demangler(struct job *job, const char *command)
{
    job->filters.demangle = strcmp(command, "0") != 0;
    return true;
}

static int compare_days(const void *a, const void *b)
{
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

bool add_date_bins(struct job *job, const char *list)
{
    for (struct span rest = span_of(list), item; span_take_field(&rest, ',', &item);) {
        uint32_t days;

        item = span_trim(item);
        if (!span_take_u32(&item, &days) || item.size > 0)
            return diag_fail(job->diag, NOWHERE, "date bins are whole days, such as 7,30, not '%s'",
                             list);
        if (job->ages.limits.count == 0 ||
            !bsearch(&days, job->ages.limits.items, job->ages.limits.count, sizeof days,
                     compare_days))
            VEC_PUSH(job->ages.limits, days);
        VEC_SORT(job->ages.limits, compare_days);
    }
    return true;
}

bool add_date_labels(struct job *job, const char *list)
{
    for (struct span rest = span_of(list), label; span_take_field(&rest, ',', &label);)
        strings_add_span(&job->ages.labels, span_trim(label));
    return true;
}

bool set_shown_authors(struct job *job, const char *value)
{
    job->site.authors = value && strcmp(value, "all") == 0 ? AUTHORS_ALL
                        : value && strcmp(value, "0") == 0 ? AUTHORS_NONE
                                                           : AUTHORS_WITH_GAPS;
    return true;
}

bool set_noncode_authors(struct job *job, const char *value)
{
    job->site.authored_lines = !value || value_is_true(value) ? AUTHORED_ALL : AUTHORED_CODE;
    return true;
}

static bool add_criteria_levels(struct job *job, const char *list)
{
    for (struct span rest = span_of(list), name; span_take_field(&rest, ',', &name);) {
        enum criteria_level level = 0;

        while (level < LEVELS && !span_equal(span_trim(name), span_of(criteria_level_name(level))))
            level++;
        if (level == LEVELS)
            return diag_fail(job->diag, NOWHERE,
                             "criteria_callback_levels are top, directory and file, not '%.*s'",
                             SPAN_ARG(name));
        job->criteria.levels[level] = true;
    }
    return true;
}

static bool add_criteria_data(struct job *job, const char *list)
{
    for (struct span rest = span_of(list), name; span_take_field(&rest, ',', &name);) {
        bool is_date = span_equal(span_trim(name), SPAN("date"));

        if (!is_date && !span_equal(span_trim(name), SPAN("owner")))
            return diag_fail(job->diag, NOWHERE,
                             "criteria_callback_data are date and owner, not '%.*s'",
                             SPAN_ARG(name));
        *(is_date ? &job->criteria.with_ages : &job->criteria.with_authors) = true;
    }
    return true;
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
    VEC_PUSH(job->paths.substitutions, xformat("s%c%.*s%c%.*s%cg", *delimiter, SPAN_ARG(pattern),
                                               *delimiter, SPAN_ARG(replacement), *delimiter));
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

/* That option replaces the list that the key has built. */
#define REPLACED_BY(option) IDLE_WITH(option)
/* clang-format off */
#define MARKER_KEYS(stem, marker) \
    { stem "_line", TEXT(filters.settings.markers[marker][MARKER_LINE], "") }, \
    { stem "_start", TEXT(filters.settings.markers[marker][MARKER_START], "") }, \
    { stem "_stop", TEXT(filters.settings.markers[marker][MARKER_STOP], "") }
/* clang-format on */

const struct option_spec lcovrc_keys[] = {
    { "function_coverage", UNFLAG(merge.drop[METRIC_FUNCTIONS]) },
    { "branch_coverage", UNFLAG(merge.drop[METRIC_BRANCHES]) },
    { "mcdc_coverage", UNFLAG(merge.drop[METRIC_CONDITIONS]) },
    { "checksum", FLAG(filters.checksums) },
    { "forget_testcase_names", FLAG(merge.forget_test_names) },
    { "demangle_cpp", CALL(set_demangler, "") },
    { "genhtml_demangle_cpp_tool", NOTED("") },
    { "genhtml_demangle_cpp_params", NOTED("") },
    { "case_insensitive", FLAG(paths.any_case) },
    { "info_file_pattern", TEXT(input_pattern, "") },
    { "include", LIST(paths.include, ""), REPLACED_BY("include") },
    { "exclude", LIST(paths.exclude, ""), REPLACED_BY("exclude") },
    { "substitute", LIST(paths.substitutions, ""), REPLACED_BY("substitute") },
    { "omit_lines", LIST(filters.omit_lines, ""), REPLACED_BY("omit-lines") },
    { "erase_functions", LIST(filters.erase_functions, ""), REPLACED_BY("erase-functions") },
    { "filter", CALL(option_filter, ""), REPLACED_BY("filter") },
    { "source_directory", LIST(sources.roots, ""), REPLACED_BY("source-directory") },
    { "build_directory", LIST(capture.build_directories, ""), REPLACED_BY("build-directory") },
    { "fail_under_lines", PERCENT(gates.fail_under[METRIC_LINES]) },
    { "fail_under_branches", PERCENT(gates.fail_under[METRIC_BRANCHES]) },
    { "ignore_errors", CALL(option_ignore_errors, ""), REPLACED_BY("ignore-errors") },
    { "stop_on_error", UNFLAG(policy.keep_going) },
    { "treat_warning_as_error", FLAG(policy.strict) },
    { "expect_message_count", LIST(expected_messages, ""), REPLACED_BY("expect-message-count") },
    { "expected_message_count", LIST(expected_messages, ""), REPLACED_BY("expect-message-count") },
    { "message_log", NOTED("") },
    { "sort_input", FLAG(sort_inputs) },
    { "parallel", NUMBER(threads) },
    { "lcov_tmp_dir", TEXT(scratch_directory, "") },

    { "c_file_extensions", TEXT(filters.settings.c_extensions, "") },
    { "java_file_extensions", TEXT(filters.settings.java_extensions, "") },
    { "perl_file_extensions", TEXT(filters.settings.perl_extensions, "") },
    { "derive_function_end_line", UNFLAG(filters.settings.derive_no_end_lines) },
    { "derive_function_end_line_all_files", FLAG(filters.settings.derive_all_end_lines) },
    { "excessive_count_threshold", COUNT(filters.settings.excessive_count) },
    { "filter_bitwise_conditional", FLAG(filters.settings.bitwise_conditions) },
    { "filter_blank_aggressive", FLAG(filters.settings.drop_hit_blanks) },
    { "filter_lookahead", COUNT(filters.settings.lookahead) },
    { "ignore_unreachable_flag", FLAG(filters.settings.ignore_unreachable_flag) },
    { "no_exception_branch", FLAG(filters.settings.no_exception_branches) },
    { "retain_unreachable_coverpoints_if_executed", UNFLAG(filters.settings.drop_hit_unreachable) },
    { "trivial_function_threshold", COUNT(filters.settings.trivial_threshold) },
    MARKER_KEYS("lcov_excl", MARKER_ALL),
    MARKER_KEYS("lcov_excl_br", MARKER_BRANCHES),
    MARKER_KEYS("lcov_excl_exception_br", MARKER_EXCEPTIONS),
    MARKER_KEYS("lcov_unreachable", MARKER_UNREACHABLE),

    { "geninfo_adjust_src_path", CALL(adjust_source_path, "") },
    { "geninfo_adjust_testname", FLAG(capture.adjust_test_name) },
    { "geninfo_auto_base", UNFLAG(capture.no_auto_base) },
    { "geninfo_capture_all", FLAG(capture.all) },
    { "geninfo_compat", CALL(set_compat_modes, "") },
    { "geninfo_compat_libtool", UNFLAG(capture.no_libtool) },
    { "geninfo_external", UNFLAG(capture.no_external) },
    { "geninfo_follow_file_links", FLAG(capture.resolve_source_links) },
    { "geninfo_follow_symlinks", FLAG(capture.follow_links) },
    { "geninfo_gcov_tool", LIST(capture.gcov_tool, ""), REPLACED_BY("gcov-tool") },
    { "geninfo_unexecuted_blocks", FLAG(capture.unexecuted_blocks) },

    { "split_char", NOTED("") },
    { "compute_file_version", FLAG(versions.adds_to_all) },
    { "check_existence_before_callback", UNFLAG(blame.may_be_missing) },
    { "criteria_callback_levels", CALL(add_criteria_levels, "") },
    { "criteria_callback_data", CALL(add_criteria_data, "") },
    { "num_context_lines", NUMBER(line_selection.context) },

    { "lcov_gcov_dir", NOTED("") },
    { "lcov_list_full_path", NOTED("") },
    { "lcov_list_truncate_max", NOTED("") },
    { "lcov_list_width", NOTED("") },

    { "genhtml_charset", CALL(option_source_charset, "") },
    { "genhtml_date_bins", CALL(add_date_bins, ""), REPLACED_BY("date-bins") },
    { "genhtml_date_labels", CALL(add_date_labels, ""), REPLACED_BY("date-labels") },
    { "genhtml_show_owner_table", CALL(set_shown_authors, "") },
    { "genhtml_show_noncode_owners", CALL(set_noncode_authors, "") },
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
    { "genhtml_hi_limit", PERCENT(site.limits[METRIC_LINES].high) },
    { "genhtml_hi_limit", PERCENT(site.limits[METRIC_FUNCTIONS].high) },
    { "genhtml_hi_limit", PERCENT(site.limits[METRIC_BRANCHES].high) },
    { "genhtml_hi_limit", PERCENT(site.limits[METRIC_CONDITIONS].high) },
    { "genhtml_med_limit", PERCENT(site.limits[METRIC_LINES].medium) },
    { "genhtml_med_limit", PERCENT(site.limits[METRIC_FUNCTIONS].medium) },
    { "genhtml_med_limit", PERCENT(site.limits[METRIC_BRANCHES].medium) },
    { "genhtml_med_limit", PERCENT(site.limits[METRIC_CONDITIONS].medium) },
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
