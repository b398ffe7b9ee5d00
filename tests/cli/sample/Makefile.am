include $(top_srcdir)/aminclude_static.am

CODE_COVERAGE_BRANCH_COVERAGE = 1
CODE_COVERAGE_IGNORE_PATTERN = '/usr/*' '*vendor/*'

TESTS = sample
check_PROGRAMS = sample
sample_SOURCES = src/main.cpp src/calc.c vendor/vendor.c
sample_CFLAGS = $(CODE_COVERAGE_CFLAGS)
sample_CXXFLAGS = $(CODE_COVERAGE_CXXFLAGS)
sample_LDADD = $(CODE_COVERAGE_LIBS)
