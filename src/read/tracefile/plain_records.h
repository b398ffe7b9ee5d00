/* plain_records.h - the fast path, for runs of the records that make up most of a tracefile.
 *
 * Each function reads from `at` for as long as the records have their plainest form, and returns
 * where it stopped. It reports nothing: parser.c reads whatever it leaves, by the full grammar.
 * `end` is the end of a chunk's text, which has padding after it. */
#pragma once

#include "covfold/model/records.h"

/* DA:LINE,COUNT */
const char *read_plain_lines(const char *at, const char *end, struct section *records);
/* BRDA:LINE,BLOCK,ID,COUNT with a number for ID, and at most an e or f before BLOCK */
const char *read_plain_branches(const char *at, const char *end, struct section *records);
