libcovfold_a_SOURCES += src/cli/filter_options.c src/transform/filters.c src/transform/sets.c
