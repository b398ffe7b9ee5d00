/* values.h - the names that templates may use. The templates show which page has which. */
#pragma once

/* clang-format off */
#define TEMPLATE_VALUES(X) \
    /* Every page. */ \
    X(root) X(ext) X(title) X(page_title) X(heading) X(path) X(date) X(version) X(prolog) X(epilog) \
    X(header_html) X(footer_html) X(stylesheet) X(user_stylesheet) X(script) X(icon) X(search) \
    X(crumbs) X(rates) X(legend) X(limits) X(has_functions) X(has_tests) X(has_changes) \
    X(has_descriptions) X(sortable) X(in_files) X(in_functions) X(in_tests) X(in_changes) \
    X(has_owners) X(has_authors) X(in_owners) X(in_authors) X(defer_script) /* empty */ \
    X(up_href) X(notices) X(more_notices) \
    /* Tables. */ \
    X(rows) X(columns) X(pages) X(totals) X(most_missed) X(file_count) X(name_order) \
    X(name_order_href) X(missed_order) X(missed_order_href) X(calls_order_href) X(hottest) \
    X(hottest_count) X(uncalled_count) X(by_calls) X(proportions) X(hot_lines) \
    X(detailed) X(details_href) X(heads) X(listed_path) X(incomplete_count) X(incomplete_rates) \
    X(has_missed_branches) X(has_missed_conditions) \
    /* Source pages. */ \
    X(code) X(gap_marks) X(first_gap) X(gap_count) X(source_href) X(functions_href) \
    X(previous_href) X(next_href) X(banner) X(unsure) X(wide_numbers) X(tests) X(test_count) \
    X(test_sets) X(only_ran) X(unmarked_exceptions) \
    /* Changes and About. */ \
    X(patch) X(comparisons) X(categories) X(baseline_title) X(baseline_date) X(simple_colors) \
    X(first_change) X(change_count) X(change_labels) X(change_lists) X(places) X(start_href) \
    X(unmeasured) X(inputs) X(settings) X(prefixes) X(warnings) X(gates) X(doubts) \
    X(unmeasured_count) X(project_file) \
    /* Trends, groups and risk. */ \
    X(trend) X(builds) X(build_count) X(first_build) X(last_build) X(previous_build) X(points) \
    X(top_rate) X(bottom_rate) X(ages) X(hit_ranges) X(risk) X(complexity) X(has_branches) \
    X(context) X(unknown_count) X(uncounted_count) X(counts_instances) X(falls) X(rises) X(gone) \
    X(directories) X(has_dropped) \
    /* Items of lists. */ \
    X(name) X(href) X(directory) X(number) X(current) X(complete) X(is_directory) X(cells) \
    X(kind) X(label) X(is_lines) X(percent) X(level) X(hit) X(shown_hit) X(found) X(missed) \
    X(before) X(difference) X(medium) X(high) X(line) X(count) X(calls) X(uncalled) X(mangled) \
    X(instances) X(instance_count) X(instances_called) X(instances_href) X(share) X(bar) \
    X(file) X(unique) X(description) X(members) X(ranges) X(more) X(text) X(direction) \
    X(after_skip) X(unique_href) X(missed_branches) X(missed_conditions) X(uncalled_instances) \
    X(tone) X(in_doubt) X(is_long) X(passed) X(demand) X(finding) X(day)
/* clang-format on */

#define VALUE_NUMBER(name) V_##name,
enum value_id { TEMPLATE_VALUES(VALUE_NUMBER) VALUE_COUNT };
#undef VALUE_NUMBER
