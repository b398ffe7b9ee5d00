#include "option_rules.h"

struct option_rule rule_of(const struct option_group *group, const struct option_spec *option)
{
    if (option->format && option->format->needs & NEEDS_DIFF)
        return (struct option_rule){ "--diff or --since", .is_usage = true };
    return option->rule.others ? option->rule : group->rule;
}

static bool take_name(struct span *others, struct span *name)
{
    while (span_take_field(others, ' ', name))
        if (span_take_prefix(name, SPAN("--")))
            return true;
    return false;
}

bool rule_forbids(struct option_rule rule, const char *other)
{
    for (struct span rest = span_of(rule.forbids ? rule.others : ""), name;
         take_name(&rest, &name);)
        if (span_equal(name, span_of(other)))
            return true;
    return false;
}

bool rule_is_broken(struct option_rule rule, const struct name_set *given)
{
    bool has_other = false;

    if (!rule.others)
        return false;
    for (struct span rest = span_of(rule.others), name; take_name(&rest, &name);)
        has_other |= name_set_get(given, name) != NULL;
    return has_other == rule.forbids;
}

bool check_rules(struct diag *diag, const struct command *command, const struct name_set *given)
{
    for (const struct option_group *group = command->groups; group->heading; group++)
        for (const struct option_spec *option = group->options; option->name; option++) {
            struct option_rule rule = rule_of(group, option);

            if (!name_set_get(given, span_of(option->name)) || !rule_is_broken(rule, given))
                continue;
            if (rule.is_usage)
                return diag_fail(diag, NOWHERE, "--%s %s %s", option->name,
                                 rule.forbids ? "does not go with" : "needs", rule.others);
            diag_warn(diag, FAULT_USAGE, NOWHERE, "--%s has no effect %s %s", option->name,
                      rule.forbids ? "with" : "without", rule.others);
        }
    return true;
}
