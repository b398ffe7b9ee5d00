libcovfold_a_SOURCES += \
	src/cli/capture_options.c \
	src/read/gcov/capture.c \
	src/read/gcov/discovery.c \
	src/read/gcov/discovery.h \
	src/read/gcov/formats.h \
	src/read/gcov/gcov.c \
	src/read/gcov/gcov.h \
	src/read/gcov/integrity.c \
	src/read/gcov/integrity.h \
	src/read/gcov/json_format.c \
	src/read/gcov/json_scanner.c \
	src/read/gcov/json_scanner.h \
	src/read/gcov/object.c \
	src/read/gcov/object.h \
	src/read/gcov/paths.c \
	src/read/gcov/paths.h \
	src/read/gcov/process.c \
	src/read/gcov/process.h \
	src/read/gcov/text_formats.c \
	src/read/gcov/tool.c \
	src/read/gcov/tool.h \
	src/read/gcov/verdict.c \
	src/read/gcov/verdict.h
