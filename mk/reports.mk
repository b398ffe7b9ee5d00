libcovfold_a_SOURCES += \
	src/model/changes.c \
	src/read/cobertura.c \
	src/read/cobertura_branches.c src/read/cobertura_branches.h \
	src/read/diff.c \
	src/read/diff_lines.c \
	src/read/xml_input.c src/read/xml_input.h \
	src/transform/compare.c \
	src/transform/compare_paths.c src/transform/compare_paths.h \
	src/transform/compare_records.c src/transform/compare_records.h \
	src/write/badge.c \
	src/write/cobertura.c \
	src/write/cobertura_class.c src/write/cobertura_class.h \
	src/write/cobertura_names.c \
	src/write/cobertura_xml.c src/write/cobertura_xml.h \
	src/write/json.c \
	src/write/markdown.c \
	src/write/text.c \
	src/write/wording.c src/write/wording.h \
	src/cli/comparison.c \
	src/cli/console.c \
	src/cli/gates.c \
	src/cli/reports.c \
	src/cli/compat/lcov_cobertura.c

dist_man_MANS += man/covfold-lcov_cobertura.1
