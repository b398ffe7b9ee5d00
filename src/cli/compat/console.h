/* console.h - the parts of lcov's console text that its tools share. Scripts parse them. */
#pragma once

#include "covfold/cli/run.h"

/* Prints a line of progress as print_line() does, unless the job is quiet. */
PRINTF_LIKE(2, 3) void say(const struct job *job, const char *format, ...);

/* "Reading tracefile" or "Merging", for each input. */
void say_inputs(const struct run *run);
/* "Summary coverage rate:" and its rows. */
void say_summary(const struct run *run);
/* lcov 2's closing "Message summary:". */
void say_message_summary(const struct run *run);

/* Appends the rows under a "coverage rate:" heading, with the run's differential categories.
 * A kind of data that is off gets a row only with `every_kind`. */
void add_rate_rows(struct buffer *text, const struct run *run, unsigned decimals, bool every_kind);

/* Tells of a capture as both lcov and geninfo do. */
struct narrator capture_narrator(void);
