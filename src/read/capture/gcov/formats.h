/* formats.h - parsers of what gcov writes. After a fault the records are only fit to be freed. */
#pragma once

#include "../../json_scanner.h"
#include "../object.h"

enum gcov_format {
    GCOV_JSON,
    GCOV_INTERMEDIATE, /* gcov -i, of GCC 4.9 to 8 and of LLVM 11 and later */
    GCOV_ANNOTATED,    /* the source with counts in the margin, of those before */
};

/* Reads one document of `gcov --json-format`. A fault is left in `json`. */
void gcov_json_parse(struct json_scanner *json, const struct record_rules *rules,
                     struct object_records *records);

/* Adds one .gcov file of either text format. Returns NULL or a fault. */
const char *gcov_text_parse(struct span text, enum gcov_format format,
                            const struct record_rules *rules, struct object_records *records);
