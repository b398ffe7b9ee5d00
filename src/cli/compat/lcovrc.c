#include "covfold/cli/commands.h"

bool option_config_file(struct job *job, const char *path)
{
    return diag_fail(job->diag, (struct place){ .file = path }, "lcovrc files are not built yet");
}
