/* lcovrc files, parsed and applied to a job. */
#include "../../src/cli/compat/lcovrc.h"

#include "fuzz.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    (void)rt;
    if (span_find(input, SPAN("config_file"))) /* It would open whatever file is named. */
        return;

    struct job job;
    struct lcovrc rc = { .job = &job };

    job_init(&job, FRONT_END_OWN, "fuzz");
    if (lcovrc_parse(&rc, input, "input", ORIGIN_USER) &&
        lcovrc_apply(&rc, &(struct command_line){ 0 }, READER_CAPTURES))
        lcovrc_warn(&rc);
    free(rc.settings.items);
    job_free(&job);
}
