#include "operands.h"

#include "covfold/base/stream.h"
#include "covfold/read/inputs.h"

enum part { PART_INPUTS, PART_BASELINES, PART_CARRIED, PART_INTERSECT, PART_SUBTRACT, PARTS };

/* A second reader would find it empty, and a gate passes on an empty diff. */
static bool names_standard_input_once(const struct run *run)
{
    const struct output *history = job_output(run->job, &history_output);
    struct strings side_inputs = job_side_inputs(run->job);
    const struct strings *lists[] = { &side_inputs,  &run->inputs,    &run->baselines,
                                      &run->carried, &run->intersect, &run->subtract };
    size_t readers = history && is_standard_input(history->path);

    for (size_t k = 0; k < COUNT_OF(lists); k++)
        for (size_t i = 0; i < lists[k]->count; i++)
            readers += is_standard_input(lists[k]->items[i]);
    strings_free(&side_inputs);
    return readers <= 1 ||
           diag_fail(run->rt.diag, NOWHERE,
                     "standard input can be read only once, and is named more than once");
}

/* A file is today's or an earlier run's, never both; and only the latter may be an output too. */
static struct input_search search_for(const struct job *job, enum part part,
                                      const struct strings names[static PARTS])
{
    struct input_search how = { job->input_pattern, .finds_once = job->front_end == FRONT_END_OWN };

    if (job->front_end != FRONT_END_OWN)
        return how;
    if (part == PART_INPUTS) {
        strings_add_all(&how.passed_over, &names[PART_BASELINES]);
        strings_add_all(&how.passed_over, &names[PART_CARRIED]);
        strings_add_all(&how.passed_over, &job->project_outputs);
    } else if (part == PART_BASELINES || part == PART_CARRIED) {
        strings_add_all(&how.passed_over, &names[PART_INPUTS]);
    }
    for (size_t i = 0; part == PART_INPUTS && i < job->outputs.count; i++) {
        const char *path = job->outputs.items[i].path;

        if (job->outputs.items[i].format != &html_output)
            strings_add(&how.passed_over, strcmp(path, "-") == 0 ? "/dev/stdout" : path);
    }
    return how;
}

bool run_find_inputs(struct run *run)
{
    const struct job *job = run->job;
    const struct strings *operands[PARTS] = { &job->operands, &job->comparison.baselines,
                                              &job->carry_forward, &job->intersect,
                                              &job->subtract };
    struct strings *files[PARTS] = { &run->inputs, &run->baselines, &run->carried, &run->intersect,
                                     &run->subtract };
    struct strings names[PARTS] = { 0 };
    /* Standard input may be an @LIST, or be named in one, so it is checked before and after. */
    bool goes_on = names_standard_input_once(run);

    for (enum part part = 0; goes_on && part < PARTS; part++)
        goes_on = inputs_expand_lists(job->diag, operands[part], &names[part]);
    for (enum part part = 0; goes_on && part < PARTS; part++) {
        struct input_search how = search_for(job, part, names);

        goes_on = inputs_find(job->diag, &names[part], &how, files[part]);
        strings_free(&how.passed_over);
    }
    for (enum part part = 0; part < PARTS; part++)
        strings_free(&names[part]);
    return goes_on && names_standard_input_once(run);
}
