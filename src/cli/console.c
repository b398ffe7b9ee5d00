/* console.c - what `covfold summary` and `covfold report` print. */
#include "covfold/base/outfile.h"
#include "covfold/cli/commands.h"
#include "covfold/write/summaries.h"

void print_summary(const struct run *run)
{
    struct buffer text = { 0 };

    if (run->job->print_json) {
        json_summary(&text, run->coverage, run->changes);
    } else {
        text_file_table(&text, run->coverage);
        if (run->changes)
            text_changes(&text, run->coverage, run->changes, true);
    }
    outfile_save(&run->rt, "-", buffer_span(&text));
    buffer_free(&text);
}

void print_totals(const struct run *run)
{
    struct buffer text = { 0 };

    if (run->job->quiet)
        return;
    text_totals(&text, run->coverage);
    if (run->changes)
        text_changes(&text, run->coverage, run->changes, false);
    if (standard_output_is_taken(run->job))
        fputs(buffer_string(&text), stderr);
    else
        outfile_save(&run->rt, "-", buffer_span(&text));
    buffer_free(&text);
}
