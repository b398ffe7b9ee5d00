/* formats.h - the parsers of what gcov writes. After a fault the records are only fit to be freed.
 */
#pragma once

#include "../../json_scanner.h"
#include "../object.h"

/* Reads one document of `gcov --json-format`. A fault is left in `json`. */
void gcov_json_parse(struct json_scanner *json, const struct record_rules *rules,
                     struct object_records *records);

/* These add one .gcov file, and return NULL or a fault. */
typedef const char *gcov_text_fn(struct span text, const struct record_rules *rules,
                                 struct object_records *records);
gcov_text_fn gcov_intermediate_parse; /* gcov -i, of GCC 4.9 to 8 and of LLVM 11 and later */
gcov_text_fn gcov_annotated_parse;    /* the source with counts in the margin, of those before */
