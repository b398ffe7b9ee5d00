libcovfold_a_SOURCES += src/cli/reports.c src/read/cobertura.c
