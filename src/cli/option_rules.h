/* option_rules.h - which options of covfold's own commands go together. It goes by the long names
 * of the options that were given, and not by the job, so that an lcovrc file may serve many
 * commands. */
#pragma once

#include "covfold/base/name.h"
#include "own_commands.h"

/* The option's own rule, or else its group's. */
struct option_rule rule_of(const struct option_group *group, const struct option_spec *option);
bool rule_forbids(struct option_rule rule, const char *other);
bool rule_is_broken(struct option_rule rule, const struct name_set *given);

/* Reports each rule that a given option breaks. Returns false if that is wrong usage. */
MUST_CHECK bool check_rules(struct diag *diag, const struct command *command,
                            const struct name_set *given);
