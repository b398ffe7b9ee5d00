#include "covfold/cli/commands.h"

const struct option_spec filter_option_table[] = {
    { "filter", 0, CALL(option_filter, "KINDS"), .adds_up = true,
      .help = "drop noise: line, branch, region, function, generated, tests..." },
    { "omit-lines", 0, LIST(filters.omit_lines, "REGEX"),
      .help = "drop the lines whose source text matches" },
    { "erase-functions", 0, LIST(filters.erase_functions, "REGEX"),
      .help = "drop the functions whose name matches, with their lines" },
    { "demangle", 0, FLAG(filters.demangle), .help = "rename functions to their demangled names" },
    { "intersect", 0, LIST(intersect, "INPUT"),
      .help = "keep only what INPUT lists too, and add its counts" },
    { "subtract", 0, LIST(subtract, "INPUT"), .help = "drop whatever INPUT lists" },
    { 0 },
};
