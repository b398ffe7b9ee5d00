AM_CPPFLAGS = -include config.h -I$(srcdir)/include $(ZLIB_CFLAGS) $(XML_CFLAGS) $(PCRE2_CFLAGS) \
	$(XXHASH_CFLAGS) $(MD_CFLAGS) $(ELF_CFLAGS) $(ISAL_CFLAGS) $(DEFLATE_CFLAGS) $(CMOCKA_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wformat=2 -Wmissing-prototypes \
	-Wstrict-prototypes -Wvla $(WERROR)
LDADD = libcovfold.a $(ZLIB_LIBS) $(XML_LIBS) $(PCRE2_LIBS) $(XXHASH_LIBS) $(MD_LIBS) \
	$(ELF_LIBS) $(ISAL_LIBS) $(DEFLATE_LIBS)
ARFLAGS = cr

bin_PROGRAMS = covfold
covfold_SOURCES = src/cli/main.c

noinst_LIBRARIES = libcovfold.a
include src/sources.mk

dist_man_MANS = \
	man/covfold-gendesc.1 \
	man/covfold-genhtml.1 \
	man/covfold-geninfo.1 \
	man/covfold-lcov.1 \
	man/covfold-lcov_cobertura.1 \
	man/covfold.1

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/covfold

EXTRA_DIST = CHANGELOG.md LICENSE README.md .clang-format .clang-tidy pyproject.toml setup.cfg \
	bench docs examples html-templates include scripts tests \
	debian/changelog debian/control debian/copyright debian/docs debian/rules debian/source/format

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +

## The site's templates

# They are built in; the installed copies are a starting point for --template-dir.
templatedir = $(pkgdatadir)/html-templates
dist_template_DATA = \
	html-templates/about.html \
	html-templates/changes.html \
	html-templates/descriptions.html \
	html-templates/figures.html \
	html-templates/file-functions.html \
	html-templates/footer.html \
	html-templates/functions.html \
	html-templates/gates.html \
	html-templates/group.html \
	html-templates/groups.html \
	html-templates/header.html \
	html-templates/heads.html \
	html-templates/icon.svg \
	html-templates/index.html \
	html-templates/legend.html \
	html-templates/notices.html \
	html-templates/pages.html \
	html-templates/rate.html \
	html-templates/reverse.html \
	html-templates/risk.html \
	html-templates/search-index.js \
	html-templates/source.html \
	html-templates/step.html \
	html-templates/test-only.html \
	html-templates/tests.html \
	html-templates/trend.html

# The parts of the site's one style sheet, in the order that they are joined in.
styledir = $(templatedir)/style
dist_style_DATA = \
	html-templates/style/theme.css \
	html-templates/style/base.css \
	html-templates/style/header.css \
	html-templates/style/notices.css \
	html-templates/style/overview.css \
	html-templates/style/trend.css \
	html-templates/style/tools.css \
	html-templates/style/tables.css \
	html-templates/style/indexes.css \
	html-templates/style/functions.css \
	html-templates/style/facts.css \
	html-templates/style/changes.css \
	html-templates/style/source.css \
	html-templates/style/dialogs.css

# Likewise those of its one script.
scriptdir = $(templatedir)/script
dist_script_DATA = \
	html-templates/script/dom.js \
	html-templates/script/storage.js \
	html-templates/script/theme.js \
	html-templates/script/cells.js \
	html-templates/script/indexes.js \
	html-templates/script/paths.js \
	html-templates/script/symbols.js \
	html-templates/script/matching.js \
	html-templates/script/search.js \
	html-templates/script/address.js \
	html-templates/script/sorting.js \
	html-templates/script/filter.js \
	html-templates/script/tables.js \
	html-templates/script/source.js \
	html-templates/script/keys.js \
	html-templates/script/start.js

embedded = $(dist_template_DATA) $(dist_style_DATA) $(dist_script_DATA)

nodist_libcovfold_a_SOURCES = embedded_templates.c
CLEANFILES = embedded_templates.c

embedded_templates.c: $(embedded) Makefile.am scripts/embed-templates src/write/site/embedded.h
	$(AM_V_GEN)(cd $(srcdir) && $(SHELL) scripts/embed-templates \
		$(embedded)) >$@.tmp && mv $@.tmp $@

## The drop-ins

# The drop-ins are links to covfold. They get a directory of their own, to be put first on PATH,
# so that installing them overwrites no lcov.
drop_ins = lcov geninfo genhtml gendesc lcov_cobertura

all-local: compat/lcov

compat/lcov:
	$(AM_V_GEN)rm -rf compat && $(MKDIR_P) compat && \
	for name in $(drop_ins); do $(LN_S) ../covfold$(EXEEXT) compat/$$name || exit; done

clean-local:
	rm -rf compat

# The links are relative, so the installed tree may be staged or moved.
install-exec-hook:
	$(MKDIR_P) "$(DESTDIR)$(pkglibexecdir)"
	top=`cd "$(DESTDIR)$(pkglibexecdir)" && pwd -P` && bin=`cd "$(DESTDIR)$(bindir)" && pwd -P` && \
	up= && while test "$${bin#"$$top"/}" = "$$bin"; do top=$${top%/*} up=../$$up; done && \
	program=`echo covfold | sed '$(transform)'`$(EXEEXT) && \
	cd "$(DESTDIR)$(pkglibexecdir)" && rm -f $(drop_ins) && \
	for name in $(drop_ins); do $(LN_S) "$$up$${bin#"$$top"/}/$$program" $$name || exit; done

uninstall-hook:
	for name in $(drop_ins); do rm -f "$(DESTDIR)$(pkglibexecdir)/$$name"; done
	-rmdir "$(DESTDIR)$(pkglibexecdir)"

## Tests; scripts/check runs those of the command line too

if HAVE_CMOCKA
check_PROGRAMS = test_base test_model test_source
test_base_SOURCES = tests/unit/test_base.c
test_base_LDADD = $(LDADD) $(CMOCKA_LIBS)
test_model_SOURCES = tests/unit/test_model.c
test_model_LDADD = $(LDADD) $(CMOCKA_LIBS)
test_source_SOURCES = tests/unit/test_source.c
test_source_LDADD = $(LDADD) $(CMOCKA_LIBS)
TESTS = $(check_PROGRAMS)
endif

# scripts/fuzz makes tests/fuzz/TARGET.fuzz, with clang, once the library is built.
SUFFIXES = .fuzz
.c.fuzz:
	$(AM_V_CCLD)$(COMPILE) -fsanitize=fuzzer $(LDFLAGS) -o $@ $< $(FUZZ_FLAGS) $(LDADD) $(LIBS)

.PHONY: coverage
coverage: covfold$(EXEEXT)
	COVFOLD=$(abs_builddir)/covfold$(EXEEXT) $(srcdir)/scripts/coverage
