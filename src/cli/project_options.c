#include "project_options.h"

#include "covfold/base/destination.h"
#include "covfold/base/path.h"
#include "option_rules.h"

/* A key that the command has an option for. */
struct key {
    struct setting setting;
    struct option_rule rule;
    bool is_idle;
};

struct keys {
    struct key *items;
    size_t count, capacity;
};

/* Which keys apply. */

static const struct option_group *group_of(const struct command *command,
                                           const struct option_spec *wanted)
{
    for (const struct option_group *group = command->groups; group->heading; group++)
        for (const struct option_spec *option = group->options; option->name; option++)
            if (option == wanted)
                return group;
    return NULL;
}

static bool rules_out(const struct option_spec *option, const struct option_spec *other)
{
    struct span name = span_of(option->name);

    return rule_forbids(option->rule, other->name) ||
           (span_take_prefix(&name, SPAN("no-")) && span_equal(name, span_of(other->name)));
}

static struct span pattern_of_gate(const char *value)
{
    const char *equals = strrchr(value, '=');

    return span_between(value, equals ? equals : value);
}

static bool overrules(const struct setting *typed, const struct setting *key)
{
    const struct option_spec *option = key->option;

    if (typed->option != option)
        return rules_out(typed->option, option) || rules_out(option, typed->option);
    if (option->kind == OPTION_GATE)
        return span_equal(pattern_of_gate(typed->value), pattern_of_gate(key->value));
    return option->kind != OPTION_LIST && !option->adds_up;
}

/* A tracefile on the command line is often a capture of the file's build, which must not count
 * twice. */
static bool is_overruled(const struct job *job, const struct settings *typed,
                         const struct setting *key)
{
    bool is_beaten = job->operands.count > 0 &&
                     (key->option == input_option_table || key->option == capture_input_table);

    for (size_t i = 0; i < typed->count; i++)
        is_beaten |= overrules(&typed->items[i], key);
    return is_beaten;
}

/* Marks the keys that lack another option, such as a title without a site, and returns whether
 * there were new ones. Two keys that exclude each other stay, to be reported. */
static bool mark_idle_keys(struct job *job, const struct settings *typed, struct keys *keys)
{
    struct name_set given = { 0 };
    bool has_marked = false;

    for (size_t i = 0; i < typed->count; i++)
        name_set_claim(&given, &job->arena, span_of(typed->items[i].option->name));
    for (size_t i = 0; i < keys->count; i++)
        if (!keys->items[i].is_idle)
            name_set_claim(&given, &job->arena, span_of(keys->items[i].setting.option->name));
    for (size_t i = 0; i < keys->count; i++) {
        struct key *key = &keys->items[i];
        const char *name = key->setting.option->name;

        if (key->is_idle || (key->rule.forbids && key->rule.is_usage) ||
            !rule_is_broken(key->rule, &given))
            continue;
        key->is_idle = has_marked = true;
        if (span_starts_with(span_of(name), SPAN("fail-")))
            diag_note(job->diag, FAULT_UNUSED, key->setting.place, "%s is not checked without %s",
                      name, key->rule.others);
    }
    name_set_free(&given);
    return has_marked;
}

static struct keys choose_keys(struct job *job, const struct command *command,
                               const struct settings *typed, const struct settings *in_file)
{
    struct keys keys = { 0 };

    for (size_t i = 0; i < in_file->count; i++) {
        const struct setting *setting = &in_file->items[i];
        const struct option_group *group = group_of(command, setting->option);
        bool is_skipped = command->skipped_keys && span_has_word(span_of(command->skipped_keys),
                                                                 span_of(setting->option->name));

        if (group && !group->takes_no_keys && !is_skipped && !is_overruled(job, typed, setting))
            VEC_PUSH(keys, (struct key){ *setting, .rule = rule_of(group, setting->option) });
    }
    while (mark_idle_keys(job, typed, &keys))
        continue;
    return keys;
}

/* Their paths. */

/* A link is judged by where it leads. .git has hooks that run, and often a token. */
static bool stays_in_project(const char *top, const char *path)
{
    char *project = destination_resolve(top), *location = destination_resolve(path);
    struct span rest = SPAN(""), name;
    bool stays =
        strcmp(project, location) == 0 || path_is_below(span_of(location), span_of(project), &rest);

    while (stays && span_take_field(&rest, '/', &name))
        stays = !span_is_any_case(name, ".git");
    free(project);
    free(location);
    return stays;
}

/* Makes a path in the value start at the file's directory. What --help calls a value tells whether
 * it is one; FILES is a pattern, which starts at the top as it is. */
static bool place_path(struct job *job, const char *top, struct setting *key)
{
    static const char *const paths[] = { "DIR", "FILE", "FILES", "INPUT", "DIFF", "PATTERN=DIR" };
    const char *kind = key->option->argument, *value = key->value;

    if (!kind || !span_is_one_of(span_of(kind), paths, COUNT_OF(paths)) ||
        (key->option->kind == OPTION_OUTPUT && strcmp(value, "-") == 0))
        return true;
    const char *equals = strchr(kind, '=') ? strrchr(value, '=') : NULL;
    const char *named = equals ? equals + 1 : value;
    struct buffer path = { 0 };

    path_resolve(&path, span_of(top), span_of(named));
    bool stays =
        strcmp(named, "-") != 0 && !strchr("@~", *named) &&
        path_is_absolute(buffer_span(&path)) == (*buffer_string(&path) == '/') && /* no drive */
        stays_in_project(top, buffer_string(&path));

    if (stays && strcmp(kind, "FILES") != 0) {
        char *placed = xformat("%.*s%s%s", (int)(named - value), value,
                               strchr("@-", *path.data) ? "./" : "", path.data);

        key->value = arena_copy(&job->arena, span_of(placed));
        free(placed);
    }
    buffer_free(&path);
    return stays || diag_fail(job->diag, key->place,
                              "a key names only paths within the directory of " PROJECT_FILE
                              ", and none in .git; give --%s '%s' on the command line",
                              key->option->name, value);
}

static bool apply_key(struct job *job, const char *top, struct setting key)
{
    if (!place_path(job, top, &key))
        return false;
    bool is_pattern = key.value && strcmp(key.option->argument, "PATTERN") == 0;

    if (is_pattern)
        strings_add(&job->paths.portable, key.value);
    /* "a, b" is more likely meant as two patterns, which a warning should show. */
    if (key.value && !(is_pattern && strpbrk(key.value, " ,;")))
        strings_add(&job->policy.may_go_unused, key.value);
    job->policy.place = key.place;
    bool is_taken = option_apply(key.option, job, key.value);

    job->policy.place = NOWHERE;
    return is_taken;
}

/* What `report` writes must not become an input of the other commands either. */
static void note_outputs(struct job *job, const char *top, const struct settings *in_file)
{
    struct buffer path = { 0 };

    for (size_t i = 0; i < in_file->count; i++)
        if (in_file->items[i].option->format == &lcov_output) {
            path_resolve(&path, span_of(top), span_of(in_file->items[i].value));
            strings_add_span(&job->project_outputs, buffer_span(&path));
        }
    buffer_free(&path);
}

bool project_options_apply(struct job *job, const struct command *command,
                           const struct settings *typed, struct name_set *given)
{
    char *way_up = job->skips_project_file ? NULL : project_file_directory();

    if (!way_up)
        return true;
    char *path = xformat("%s" PROJECT_FILE, way_up);
    const char *top = *way_up ? way_up : ".";
    struct settings in_file = { 0 };
    bool is_applied = project_file_read(job, path, &in_file);
    struct keys keys = is_applied ? choose_keys(job, command, typed, &in_file) : (struct keys){ 0 };

    job->project_file = arena_copy(&job->arena, span_of(path));
    note_outputs(job, top, &in_file);
    if (job->sources.roots.count == 0)
        strings_add(&job->sources.roots, top);
    for (size_t i = 0; is_applied && i < keys.count; i++)
        if (!keys.items[i].is_idle) {
            name_set_claim(given, &job->arena, span_of(keys.items[i].setting.option->name));
            is_applied = apply_key(job, top, keys.items[i].setting);
        }
    free(keys.items);
    free(in_file.items);
    free(path);
    free(way_up);
    return is_applied;
}
