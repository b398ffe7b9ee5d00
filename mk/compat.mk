libcovfold_a_SOURCES += src/cli/compat/drop_in.c src/cli/compat/lcovrc.c
