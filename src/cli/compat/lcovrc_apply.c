/* lcovrc_apply.c - decides which settings win, and gives them to the job. */
#include <fnmatch.h>

#include "callbacks.h"
#include "settings.h"

/* Settings are applied in rounds, so that the later origin wins and, within one, the key that is
 * newer or more particular. */
enum standing { STANDING_OTHER_TOOL, STANDING_OLD, STANDING_CURRENT, STANDING_OWN_TOOL, STANDINGS };
enum { NO_ROUND = -1, LAST_ROUND = (ORIGIN_COMMAND_LINE + 1) * STANDINGS };

static int round_of(const struct lcovrc_setting *setting, const struct job *job, unsigned reader)
{
    bool writes_sites = job->front_end == FRONT_END_GENHTML || job->front_end == FRONT_END_OWN;
    const char *key = setting->key;
    enum standing standing = key_successor(key) ? STANDING_OLD : STANDING_CURRENT;

    if (fnmatch("genhtml_*_*_limit", key, 0) == 0)
        return LAST_ROUND;
    if (span_starts_with(span_of(key), SPAN("geninfo_")) && !(reader & READER_CAPTURES))
        return NO_ROUND;
    if (strcmp(key, "genhtml_charset") == 0 && !writes_sites)
        return NO_ROUND;
    /* The releases that knew this key applied it to --summary alone. */
    if (strcmp(key, "lcov_fail_under_lines") == 0 && !(reader & READER_SUMMARISES))
        return NO_ROUND;
    if (standing == STANDING_OLD && span_starts_with(span_of(key), SPAN("genhtml_"))) {
        if (writes_sites)
            standing = STANDING_OWN_TOOL;
        else if (!job->acts_as_1_16 && span_ends_with(span_of(key), SPAN("_coverage")))
            standing = STANDING_OTHER_TOOL;
        else
            return NO_ROUND;
    }
    return (int)(setting->origin * STANDINGS + standing);
}

/* The first of its rows, or NULL. */
static const struct option_spec *find_key(const char *name)
{
    for (const struct option_spec *key = lcovrc_keys; key->name; key++)
        if (strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

static bool is_replaced(const char *name, const struct command_line *line)
{
    const struct option_spec *key = find_key(name);

    return key && key->rule.others && command_line_count(line, key->rule.others) > 0;
}

/* The words of a command do not add up across origins, as other lists do. */
static bool is_overridden_command(const struct lcovrc *rc, const struct lcovrc_setting *setting)
{
    if (strcmp(setting->key, "geninfo_gcov_tool") != 0)
        return false;
    for (size_t i = 0; i < rc->settings.count; i++)
        if (rc->settings.items[i].origin > setting->origin &&
            strcmp(rc->settings.items[i].key, setting->key) == 0)
            return true;
    return false;
}

static bool apply_key(struct option_spec key, struct job *job, const char *value)
{
    if (option_is_noted(&key))
        return true;
    if (key.kind != OPTION_FLAG && key.kind != OPTION_UNFLAG)
        return option_apply(&key, job, value);
    if (!value_is_true(value))
        key.kind = key.kind == OPTION_FLAG ? OPTION_UNFLAG : OPTION_FLAG;
    return option_apply(&key, job, NULL);
}

static bool apply_setting(struct lcovrc_setting *setting, struct job *job)
{
    const char *successor = key_successor(setting->key);
    const char *name = successor ? successor : setting->key;

    bool is_program_key = key_names_program(setting->key, setting->value);
    bool is_own_command = job->front_end == FRONT_END_OWN;

    if (strcmp(name, "unreachable_script") == 0)
        return diag_fail(job->diag, setting->place, "%s is not supported: it must be a Perl module",
                         name);
    if (is_own_command && is_program_key)
        return diag_fail(job->diag, setting->place,
                         "%s is not supported here: only the drop-ins run a program that a "
                         "configuration file names",
                         setting->key);
    if (is_own_command && strcmp(name, "geninfo_gcov_tool") == 0) {
        diag_warn(
            job->diag, FAULT_USAGE, setting->place,
            "%s has no effect: only the drop-ins run a program that a configuration file names; "
            "give --gcov-tool instead",
            name);
        return true;
    }

    const struct option_spec *key = find_key(name);
    bool is_taken = true;

    setting->unknown = !key && !key_has_no_effect(name) && !is_program_key;
    /* The site tells how the filters were tuned. */
    if (key && key->offset - offsetof(struct job, filters.settings) < sizeof job->filters.settings)
        VEC_PUSH(job->filters.configured, xformat("%s = %s", name, setting->value));
    for (; is_taken && key && key->name && strcmp(key->name, name) == 0; key++)
        is_taken = apply_key(*key, job, setting->value);
    if (!is_taken && setting->place.file)
        diag_fail(job->diag, setting->place, "cannot use %s = %s", setting->key, setting->value);
    return is_taken;
}

bool lcovrc_apply(struct lcovrc *rc, const struct command_line *line, unsigned reader)
{
    int *rounds = xcalloc(rc->settings.count + 1, sizeof *rounds);
    bool ok = true;

    for (size_t i = 0; i < rc->settings.count; i++) {
        const struct lcovrc_setting *setting = &rc->settings.items[i];

        rounds[i] = is_replaced(setting->key, line) || is_overridden_command(rc, setting)
                        ? NO_ROUND
                        : round_of(setting, rc->job, reader);
    }
    for (int round = 0; round <= LAST_ROUND; round++)
        for (size_t i = 0; ok && i < rc->settings.count; i++)
            if (rounds[i] == round)
                ok = apply_setting(&rc->settings.items[i], rc->job);
    free(rounds);
    return ok;
}

void lcovrc_warn(const struct lcovrc *rc)
{
    for (size_t i = 0; i < rc->settings.count; i++) {
        const struct lcovrc_setting *setting = &rc->settings.items[i];

        if (setting->unknown && setting->origin != ORIGIN_SYSTEM)
            diag_warn(rc->job->diag, FAULT_USAGE, setting->place,
                      "the lcovrc key '%s' is unknown, and has no effect", setting->key);
    }
}
