libcovfold_a_SOURCES += \
	src/cli/site_options.c \
	src/write/site/about_page.c \
	src/write/site/about_page.h \
	src/write/site/annotations.c \
	src/write/site/annotations.h \
	src/write/site/assets.c \
	src/write/site/assets.h \
	src/write/site/blocks.h \
	src/write/site/catalogue.c \
	src/write/site/catalogue.h \
	src/write/site/changes_page.c \
	src/write/site/changes_page.h \
	src/write/site/context.h \
	src/write/site/embedded.h \
	src/write/site/function_pages.c \
	src/write/site/function_pages.h \
	src/write/site/html.c \
	src/write/site/html.h \
	src/write/site/indexes.c \
	src/write/site/indexes.h \
	src/write/site/languages.c \
	src/write/site/languages.h \
	src/write/site/listing.c \
	src/write/site/listing.h \
	src/write/site/output.c \
	src/write/site/page.c \
	src/write/site/page.h \
	src/write/site/prefix.c \
	src/write/site/prefix.h \
	src/write/site/rankings.c \
	src/write/site/search_index.c \
	src/write/site/site.c \
	src/write/site/source_page.c \
	src/write/site/source_page.h \
	src/write/site/syntax.c \
	src/write/site/syntax.h \
	src/write/site/template.c \
	src/write/site/template.h \
	src/write/site/test_pages.c \
	src/write/site/test_pages.h \
	src/write/site/test_sets.c \
	src/write/site/test_sets.h \
	src/write/site/tree.c \
	src/write/site/tree.h \
	src/write/site/values.h

# They are built in; the installed copies are a starting point for --template-dir.
templatedir = $(pkgdatadir)/html-templates
dist_template_DATA = \
	html-templates/about.html \
	html-templates/changes.html \
	html-templates/descriptions.html \
	html-templates/file-functions.html \
	html-templates/footer.html \
	html-templates/functions.html \
	html-templates/header.html \
	html-templates/icon.svg \
	html-templates/index.html \
	html-templates/legend.html \
	html-templates/pages.html \
	html-templates/rate.html \
	html-templates/site.css \
	html-templates/site.js \
	html-templates/source.html \
	html-templates/tests.html

nodist_libcovfold_a_SOURCES = embedded_templates.c
CLEANFILES += embedded_templates.c
EXTRA_DIST += scripts/embed-templates html-templates/.eslintrc.json html-templates/tsconfig.json

embedded_templates.c: $(dist_template_DATA) scripts/embed-templates src/write/site/embedded.h
	$(AM_V_GEN)(cd $(srcdir) && $(SHELL) scripts/embed-templates \
		$(dist_template_DATA)) >$@.tmp && mv $@.tmp $@
