libcovfold_a_SOURCES += \
	src/base/buffer.c \
	src/base/deflate.c \
	src/base/demangle.c \
	src/base/diag.c \
	src/base/files.c \
	src/base/inflate.c \
	src/base/memory.c \
	src/base/outfile.c \
	src/base/parallel.c \
	src/base/progress.c \
	src/base/regex.c \
	src/base/span.c \
	src/base/staging.c \
	src/base/stream.c \
	src/base/text.c \
	src/base/watchdog.c \
	src/cli/job.c \
	src/cli/options.c \
	src/cli/own.c \
	src/cli/own_commands.c \
	src/cli/own_commands.h \
	src/model/anonymous_branches.c \
	src/model/anonymous_branches.h \
	src/model/checksum.c \
	src/model/coverage.c \
	src/model/demangling.c \
	src/model/draft.c \
	src/model/file.c \
	src/model/file.h \
	src/model/function_groups.c \
	src/model/name.c \
	src/model/path.c \
	src/model/records.c \
	src/model/sources.c \
	src/model/stamps.c \
	src/model/stamps.h \
	src/model/table.h \
	src/model/totals.c \
	src/read/inputs.c \
	src/read/loader.c \
	src/read/tracefile/chunker.c \
	src/read/tracefile/chunker.h \
	src/read/tracefile/functions.c \
	src/read/tracefile/functions.h \
	src/read/tracefile/parser.c \
	src/read/tracefile/parser.h \
	src/read/tracefile/scanner.c \
	src/read/tracefile/scanner.h \
	src/read/tracefile/scanner_avx2.c \
	src/transform/selection.c \
	src/write/function_list.c \
	src/write/tracefile.c

dist_man_MANS += man/covfold.1
EXTRA_DIST += LICENSE README.md setup.cfg .clang-format .clang-tidy bench docs examples include scripts tests

if HAVE_CMOCKA
check_PROGRAMS = test_base test_model
test_base_SOURCES = tests/unit/test_base.c
test_base_LDADD = $(LDADD) $(CMOCKA_LIBS)
test_model_SOURCES = tests/unit/test_model.c
test_model_LDADD = $(LDADD) $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS)
endif

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +

.PHONY: coverage
coverage: covfold$(EXEEXT)
	COVFOLD=$(abs_builddir)/covfold$(EXEEXT) $(srcdir)/scripts/coverage
