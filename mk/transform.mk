libcovfold_a_SOURCES += \
	src/cli/filter_options.c \
	src/transform/c_code.c src/transform/c_code.h \
	src/transform/checks.c src/transform/checks.h \
	src/transform/filter_settings.c \
	src/transform/filters.c \
	src/transform/line_set.c src/transform/line_set.h \
	src/transform/markers.c src/transform/markers.h \
	src/transform/patterns.c src/transform/patterns.h \
	src/transform/prune.c src/transform/prune.h \
	src/transform/rewrite.c src/transform/rewrite.h \
	src/transform/sets.c \
	src/transform/sieve.h src/transform/sieve_branches.c src/transform/sieve_functions.c \
	src/transform/sieve_lines.c \
	src/transform/source_text.c src/transform/source_text.h

# scripts/fuzz builds these, with clang.
EXTRA_PROGRAMS = \
	tests/fuzz/cobertura \
	tests/fuzz/diff \
	tests/fuzz/gcov_json \
	tests/fuzz/gcov_text \
	tests/fuzz/lcovrc \
	tests/fuzz/source \
	tests/fuzz/substitution \
	tests/fuzz/syntax \
	tests/fuzz/template \
	tests/fuzz/tracefile

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/covfold

EXTRA_DIST += \
	debian/changelog debian/control debian/copyright debian/docs debian/rules debian/source/format
