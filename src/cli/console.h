/* console.h - what is printed beside the outputs. */
#pragma once

#include "covfold/cli/job.h"

/* Prints a line on job_console(), with control characters made harmless. */
void print_line(const struct job *job, const char *text);

/* The `finished` narrator of `covfold report`. */
void print_totals(const struct run *run);

/* Names each gate that is missed, and returns their number. */
size_t print_missed_gates(const struct job *job, const struct verdicts *verdicts);
void print_criteria(const struct job *job, const struct criteria_result *criteria);
