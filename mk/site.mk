libcovfold_a_SOURCES += src/cli/site_options.c src/write/site/site.c
