# Everything but main(), by layer. Makefile.am includes this.
libcovfold_a_SOURCES = \
	src/base/buffer.c \
	src/base/deflate.c \
	src/base/demangle.c \
	src/base/destination.c \
	src/base/diag.c \
	src/base/files.c \
	src/base/inflate.c \
	src/base/json_text.c \
	src/base/memory.c \
	src/base/name.c \
	src/base/outfile.c \
	src/base/parallel.c \
	src/base/path.c \
	src/base/perl_syntax.c src/base/perl_syntax.h \
	src/base/process.c \
	src/base/progress.c \
	src/base/regex.c \
	src/base/span.c \
	src/base/staging.c \
	src/base/stream.c \
	src/base/text.c \
	src/model/changes.c \
	src/model/checksum.c \
	src/model/checksum_records.c src/model/checksum_records.h \
	src/model/coverage.c \
	src/model/demangling.c \
	src/model/doubts.c \
	src/model/draft.c \
	src/model/file.c src/model/file.h \
	src/model/fingerprint.c \
	src/model/footprints.c \
	src/model/function_names.c \
	src/model/functions.c \
	src/model/grouping.c \
	src/model/history.c \
	src/model/line_set.c \
	src/model/meaning.c \
	src/model/packing.c \
	src/model/records.c \
	src/model/rival_branches.c \
	src/model/running_blocks.c src/model/running_blocks.h \
	src/model/table.h \
	src/model/totals.c \
	src/source/complexity.c \
	src/source/function_ends.c \
	src/source/function_groups.c \
	src/source/generated.c \
	src/source/languages.c \
	src/source/lexer.c \
	src/source/outline.c \
	src/source/packages.c \
	src/source/roles.c \
	src/source/rust_tests.c \
	src/source/shape.c src/source/shape.h \
	src/source/structure.c \
	src/source/token_rule.h \
	src/source/waivers.c \
	src/source/words.h \
	src/project/answers.c \
	src/project/blame.c \
	src/project/blame_git.c \
	src/project/blame_script.c \
	src/project/blaming.h \
	src/project/callback.c \
	src/project/codeowners.c src/project/codeowners.h \
	src/project/diff_paths.c src/project/diff_placer.h \
	src/project/diff_unplaced.c \
	src/project/disk.c src/project/disk.h \
	src/project/git.c \
	src/project/glob_set.c src/project/glob_set.h \
	src/project/go_modules.c \
	src/project/jvm_sources.c \
	src/project/jvm_tree.c src/project/jvm_tree.h \
	src/project/last_changes.c src/project/last_changes.h \
	src/project/modules.c src/project/modules.h \
	src/project/moved.c \
	src/project/namesakes.c \
	src/project/owners.c \
	src/project/pairing.c \
	src/project/prefix.c \
	src/project/project.c \
	src/project/relative_paths.c \
	src/project/resolver.c \
	src/project/root_index.c \
	src/project/selection.c src/project/selection.h \
	src/project/shown_lines.c \
	src/project/source_edits.c \
	src/project/source_search.c \
	src/project/sources.c \
	src/project/state.h \
	src/project/withholding.c src/project/withholding.h \
	src/read/capture/capture.c \
	src/read/capture/cursor.h \
	src/read/capture/direct/counters.c src/read/capture/direct/counters.h \
	src/read/capture/direct/direct.c src/read/capture/direct/direct.h \
	src/read/capture/direct/file_format.c src/read/capture/direct/file_format.h \
	src/read/capture/direct/graph.c src/read/capture/direct/graph.h \
	src/read/capture/direct/line_counts.c src/read/capture/direct/line_counts.h \
	src/read/capture/direct/line_flow.c src/read/capture/direct/line_flow.h \
	src/read/capture/direct/notes.c src/read/capture/direct/notes.h \
	src/read/capture/discovery.c src/read/capture/discovery.h \
	src/read/capture/extent.c src/read/capture/extent.h \
	src/read/capture/gcov/formats.h \
	src/read/capture/gcov/gcov.c src/read/capture/gcov/gcov.h \
	src/read/capture/gcov/json_format.c \
	src/read/capture/gcov/outcome.c src/read/capture/gcov/outcome.h \
	src/read/capture/gcov/text_formats.c \
	src/read/capture/gcov/tool.c src/read/capture/gcov/tool.h \
	src/read/capture/kernel.c \
	src/read/capture/leftovers.c src/read/capture/leftovers.h \
	src/read/capture/llvm/build.h \
	src/read/capture/llvm/cargo.c src/read/capture/llvm/cargo.h \
	src/read/capture/llvm/decisions.c src/read/capture/llvm/decisions.h \
	src/read/capture/llvm/encoding.c src/read/capture/llvm/encoding.h \
	src/read/capture/llvm/functions.c \
	src/read/capture/llvm/image.c src/read/capture/llvm/image.h \
	src/read/capture/llvm/llvm.c src/read/capture/llvm/llvm.h \
	src/read/capture/llvm/mapping.c src/read/capture/llvm/mapping.h \
	src/read/capture/llvm/names.c \
	src/read/capture/llvm/outdated.c \
	src/read/capture/llvm/profile.c src/read/capture/llvm/profile.h \
	src/read/capture/llvm/search.c \
	src/read/capture/llvm/segments.c src/read/capture/llvm/segments.h \
	src/read/capture/llvm/symbols.c src/read/capture/llvm/symbols.h \
	src/read/capture/llvm/tools.c \
	src/read/capture/llvm/units.c \
	src/read/capture/object.c src/read/capture/object.h \
	src/read/capture/package.c src/read/capture/package.h \
	src/read/capture/paths.c src/read/capture/paths.h \
	src/read/cobertura.c \
	src/read/ctest.c \
	src/read/diff.c \
	src/read/diff_lines.c \
	src/read/formats.c src/read/formats.h \
	src/read/git_diff.c \
	src/read/go_profile.c \
	src/read/history.c \
	src/read/input.c src/read/input.h \
	src/read/inputs.c \
	src/read/istanbul.c \
	src/read/jacoco.c \
	src/read/json_input.c src/read/json_input.h \
	src/read/json_scanner.c src/read/json_scanner.h \
	src/read/llvm_inference.c src/read/llvm_inference.h \
	src/read/llvm_json.c \
	src/read/llvm_records.c src/read/llvm_records.h \
	src/read/loader.c \
	src/read/tracefile/chunker.c src/read/tracefile/chunker.h \
	src/read/tracefile/functions.c src/read/tracefile/functions.h \
	src/read/tracefile/grammar.c src/read/tracefile/grammar.h \
	src/read/tracefile/parser.c src/read/tracefile/parser.h \
	src/read/tracefile/pattern.h \
	src/read/tracefile/repeats.c src/read/tracefile/repeats.h \
	src/read/tracefile/scanner.c src/read/tracefile/scanner.h \
	src/read/tracefile/scanner_avx2.c \
	src/read/tracefile/skimmer.c src/read/tracefile/skimmer.h \
	src/read/xml_input.c src/read/xml_input.h \
	src/transform/authors.c \
	src/transform/carry_forward.c \
	src/transform/compare/account.c src/transform/compare/account.h \
	src/transform/compare/branches.c \
	src/transform/compare/compare.c \
	src/transform/compare/functions.c \
	src/transform/compare/line_up.c src/transform/compare/line_up.h \
	src/transform/compare/moves.c \
	src/transform/compare/pairing.h \
	src/transform/compare/patch.c src/transform/compare/patch.h \
	src/transform/compare/records.c src/transform/compare/records.h \
	src/transform/conversion.c \
	src/transform/filter/branches.c \
	src/transform/filter/c_code.c src/transform/filter/c_code.h \
	src/transform/filter/checks.c src/transform/filter/checks.h \
	src/transform/filter/filtered_file.h \
	src/transform/filter/filters.c \
	src/transform/filter/functions.c \
	src/transform/filter/gcovr_markers.c \
	src/transform/filter/lines.c \
	src/transform/filter/markers.c src/transform/filter/markers.h \
	src/transform/filter/patterns.c src/transform/filter/patterns.h \
	src/transform/filter/rewrite.c src/transform/filter/rewrite.h \
	src/transform/filter/settings.c \
	src/transform/filter/tests.c \
	src/transform/gate/gates.c \
	src/transform/gate/losses.c \
	src/transform/gate/ratchet.c src/transform/gate/ratchet.h \
	src/transform/prune.c src/transform/prune.h \
	src/transform/script/line_selection.c \
	src/transform/script/naming.c \
	src/transform/script/versions.c \
	src/transform/sets.c \
	src/transform/tests/changed.c \
	src/transform/tests/choice.c \
	src/transform/unloaded.c \
	src/write/annotations.c \
	src/write/annotator.c src/write/annotator.h \
	src/write/badge.c \
	src/write/cobertura/class.c src/write/cobertura/class.h \
	src/write/cobertura/document.c \
	src/write/cobertura/names.c \
	src/write/cobertura/xml.c src/write/cobertura/xml.h \
	src/write/coveralls.c \
	src/write/file_order.c src/write/file_order.h \
	src/write/function_list.c \
	src/write/history.c \
	src/write/json.c \
	src/write/line_branches.c src/write/line_branches.h \
	src/write/markdown.c \
	src/write/outputs.c \
	src/write/own_records.c src/write/own_records.h \
	src/write/quoter.c src/write/quoter.h \
	src/write/sentences.c src/write/sentences.h \
	src/write/shortfalls.c src/write/shortfalls.h \
	src/write/site/assets.c src/write/site/assets.h \
	src/write/site/catalogue.c src/write/site/catalogue.h \
	src/write/site/context.h \
	src/write/site/embedded.h \
	src/write/site/listing/authors.c src/write/site/listing/authors.h \
	src/write/site/listing/change_marks.c src/write/site/listing/change_marks.h \
	src/write/site/listing/gap_map.c src/write/site/listing/gap_map.h \
	src/write/site/listing/line_column.h \
	src/write/site/listing/listing.c src/write/site/listing/listing.h \
	src/write/site/listing/marks.c src/write/site/listing/marks.h \
	src/write/site/listing/outcomes.c src/write/site/listing/outcomes.h \
	src/write/site/listing/page_outline.c src/write/site/listing/page_outline.h \
	src/write/site/listing/source_page.c src/write/site/listing/source_page.h \
	src/write/site/listing/syntax.c src/write/site/listing/syntax.h \
	src/write/site/listing/test_sets.c src/write/site/listing/test_sets.h \
	src/write/site/manifest.c src/write/site/manifest.h \
	src/write/site/markup/blocks.h \
	src/write/site/markup/html.c src/write/site/markup/html.h \
	src/write/site/markup/notices.c src/write/site/markup/notices.h \
	src/write/site/markup/page.c src/write/site/markup/page.h \
	src/write/site/markup/pieces.c src/write/site/markup/pieces.h \
	src/write/site/markup/scopes.c src/write/site/markup/scopes.h \
	src/write/site/markup/sorted_table.c src/write/site/markup/sorted_table.h \
	src/write/site/markup/template.c src/write/site/markup/template.h \
	src/write/site/markup/totals_table.c src/write/site/markup/totals_table.h \
	src/write/site/markup/values.h \
	src/write/site/names.c src/write/site/names.h \
	src/write/site/output.c \
	src/write/site/pages/about_page.c src/write/site/pages/about_page.h \
	src/write/site/pages/changes_page.c src/write/site/pages/changes_page.h \
	src/write/site/pages/function_pages.c src/write/site/pages/function_pages.h \
	src/write/site/pages/group_pages.c src/write/site/pages/group_pages.h \
	src/write/site/pages/indexes.c src/write/site/pages/indexes.h \
	src/write/site/pages/movements.c src/write/site/pages/movements.h \
	src/write/site/pages/rankings.c \
	src/write/site/pages/test_only_pages.c src/write/site/pages/test_only_pages.h \
	src/write/site/pages/test_pages.c src/write/site/pages/test_pages.h \
	src/write/site/pages/trend.c src/write/site/pages/trend.h \
	src/write/site/prefix.c src/write/site/prefix.h \
	src/write/site/search_index.c src/write/site/search_index.h \
	src/write/site/site.c \
	src/write/site/tree.c src/write/site/tree.h \
	src/write/site/unlisted.c src/write/site/unlisted.h \
	src/write/sonarqube.c \
	src/write/test_filter.c \
	src/write/test_list.c \
	src/write/text.c \
	src/write/tracefile.c \
	src/write/wording.c src/write/wording.h \
	src/write/xml_text.h \
	src/cli/capture_options.c \
	src/cli/comparison_options.c \
	src/cli/compat/callbacks.c src/cli/compat/callbacks.h \
	src/cli/compat/command_line.c src/cli/compat/command_line.h \
	src/cli/compat/console.c src/cli/compat/console.h \
	src/cli/compat/contributions.c src/cli/compat/contributions.h \
	src/cli/compat/drop_in.c src/cli/compat/drop_in.h \
	src/cli/compat/gendesc.c \
	src/cli/compat/genhtml.c \
	src/cli/compat/geninfo.c \
	src/cli/compat/keys.c \
	src/cli/compat/lcov.c \
	src/cli/compat/lcov_cobertura.c \
	src/cli/compat/lcovrc.c src/cli/compat/lcovrc.h \
	src/cli/compat/lcovrc_apply.c \
	src/cli/compat/list.c src/cli/compat/list.h \
	src/cli/compat/option_tables.c \
	src/cli/compat/saved_inputs.c src/cli/compat/saved_inputs.h \
	src/cli/compat/settings.h \
	src/cli/console.c src/cli/console.h \
	src/cli/context.c src/cli/context.h \
	src/cli/criteria.c \
	src/cli/ctest_driver.c src/cli/ctest_driver.h \
	src/cli/ctest_run.c src/cli/ctest_run.h \
	src/cli/destinations.c \
	src/cli/expression.c src/cli/expression.h \
	src/cli/filter_options.c \
	src/cli/job.c \
	src/cli/messages.c \
	src/cli/operands.c src/cli/operands.h \
	src/cli/option_rules.c src/cli/option_rules.h \
	src/cli/options.c \
	src/cli/own.c \
	src/cli/own_commands.c src/cli/own_commands.h \
	src/cli/project_file.c src/cli/project_file.h \
	src/cli/project_options.c src/cli/project_options.h \
	src/cli/report_options.c \
	src/cli/run.c \
	src/cli/site_options.c \
	src/cli/steps.c src/cli/steps.h \
	src/cli/team_options.c \
	src/cli/test_counters.c src/cli/test_counters.h \
	src/cli/test_run.c
