libcovfold_a_SOURCES += src/cli/capture_options.c src/read/gcov/capture.c
