/* json_input.h - what the readers of formats in JSON share. */
#pragma once

#include "input.h"
#include "json_scanner.h"

/* Takes a count. A negative one is 0, with a warning. */
uint64_t json_input_count(struct input *input, struct json_scanner *json);

/* After a document: reports what is wrong with it or the stream, and returns whether another
 * follows, as after `cat`. */
bool json_input_goes_on(struct input *input, struct json_scanner *json);
