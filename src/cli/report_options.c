/* report_options.c - the outputs of `covfold report`, and the options of the XML. */
#include <strings.h>

#include "covfold/cli/commands.h"

static bool option_max_size(struct job *job, const char *value)
{
    static const char *const units[][2] = {
        { "", "B" }, { "K", "KiB" }, { "M", "MiB" }, { "G", "GiB" }
    };
    struct span rest = span_of(value);
    uint32_t number;

    if (span_take_u32(&rest, &number) && number > 0)
        for (size_t i = 0; i < COUNT_OF(units); i++)
            if (strcasecmp(rest.data, units[i][0]) == 0 ||
                strcasecmp(rest.data, units[i][1]) == 0) {
                job->cobertura.max_size = (uint64_t)number << (10 * i);
                return true;
            }
    return diag_fail(job->diag, NOWHERE,
                     "--cobertura-max-size takes a size such as 500000, 800K or 10M, not '%s'",
                     value);
}

/* clang-format off */
#define OUTPUT_OPTION(name, argument, text) { #name, 0, OUTPUT(name##_output, argument), .help = (text) },
const struct option_spec output_option_table[] = { REPORT_OUTPUTS(OUTPUT_OPTION) { 0 } };
/* clang-format on */

const struct option_spec cobertura_option_table[] = {
    { "cobertura-no-methods", 0, FLAG(cobertura.no_methods),
      .help = "leave the functions out of the XML" },
    { "cobertura-max-size", 0, CALL(option_max_size, "SIZE"),
      .help = "split the XML into files of at most SIZE, such as 10M" },
    { 0 },
};
