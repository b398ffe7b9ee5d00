#include "callbacks.h"

#include <unistd.h>
#include <wordexp.h>

#include "covfold/base/destination.h"
#include "covfold/base/path.h"
#include "covfold/base/process.h"
#include "settings.h"

#define MODULE ".pm"
#define SCRIPT(field) JOB_FIELD(struct callback, field)

static const struct script {
    const char *option, *keys;
    size_t offset;
    const char *builtins;
    bool only_for_site;
} scripts[] = {
    { "annotate-script", "genhtml_annotate_script annotate_script", SCRIPT(blame.script),
      "gitblame", true },
    { "context-script", "context_script", SCRIPT(context_script), "", false },
    { "criteria-script", "criteria_script genhtml_criteria_script", SCRIPT(criteria.script),
      "criteria threshold", false },
    { "resolve-script", "resolve_script", SCRIPT(resolve_script), "", false },
    { "select-script", "select_script", SCRIPT(line_selection.script), "select", true },
    { "simplify-script", "simplify_script simplify_function", SCRIPT(simplify_script), "", true },
    { "version-script", "version_script", SCRIPT(versions.script), "gitversion", false },
};

static const struct script demangler = {
    "demangle-cpp",
    "demangle_cpp genhtml_demangle_cpp genhtml_demangle_cpp_tool genhtml_demangle_cpp_params",
    SCRIPT(filters.demangler), "", false
};

/* Whether a word of a demangler's command leaves it what covfold does itself. */
static bool is_plain_demangling(const char *word)
{
    const char *options = is_standard_demangler(word) ? word + strcspn(word, " ") : word;

    options += strspn(options, " ");
    return !*options || word_is_among(options, "0 1 -n --no-strip-underscore \"\"");
}

bool key_names_program(const char *key, const char *value)
{
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        if (word_is_among(key, scripts[i].keys))
            return true;
    return word_is_among(key, demangler.keys) && !is_plain_demangling(value);
}

/* The options' values, or else those of the keys of the last origin that has any. */
static void gather(const struct invocation *invocation, const struct script *script,
                   struct strings *values)
{
    const struct lcovrc *rc = &invocation->rc;
    enum lcovrc_origin origin = ORIGIN_SYSTEM;

    for (size_t i = 0; i < invocation->line.count; i++)
        if (argument_is(&invocation->line.items[i], script->option) &&
            invocation->line.items[i].value)
            strings_add(values, invocation->line.items[i].value);
    for (size_t i = 0, given = values->count; given == 0 && i < rc->settings.count; i++) {
        const struct lcovrc_setting *setting = &rc->settings.items[i];

        if (!word_is_among(setting->key, script->keys) || setting->origin < origin ||
            (script == &demangler && word_is_among(setting->value, "0 1 \"\"")) ||
            (span_starts_with(span_of(setting->key), SPAN("genhtml_")) &&
             invocation->job->front_end != FRONT_END_GENHTML))
            continue;
        if (setting->origin > origin)
            strings_free(values);
        origin = setting->origin;
        strings_add(values, setting->value);
    }
}

/* Parts a value as a shell would, with quotes and variables, but runs nothing. */
static bool add_words(struct callback *callback, const char *value, struct diag *diag)
{
    wordexp_t words;

    if (!strpbrk(value, " \t") || access(value, F_OK) == 0) {
        strings_add(&callback->words, value);
        return true;
    }
    if (wordexp(value, &words, WRDE_NOCMD) != 0)
        return diag_fail(diag, NOWHERE,
                         "--%s: '%s' needs a shell, and covfold runs none; put it in a script",
                         callback->option, value);
    for (size_t i = 0; i < words.we_wordc; i++)
        strings_add(&callback->words, words.we_wordv[i]);
    wordfree(&words);
    return true;
}

/* One value is a list. Of several, each is a word, but for a program with its first arguments. */
static bool split(struct callback *callback, const struct strings *values, const char *separator,
                  struct diag *diag)
{
    struct span rest = span_of(values->items[0]), word;
    bool is_list = values->count == 1 && access(rest.data, F_OK) != 0;
    char *first = xspandup(is_list && span_take_field(&rest, separator[0], &word) ? word : rest);
    bool ok = add_words(callback, first, diag);

    while (is_list && span_take_field(&rest, separator[0], &word))
        strings_add_span(&callback->words, word);
    for (size_t i = 1; i < values->count; i++)
        strings_add(&callback->words, values->items[i]);
    free(first);
    return ok && (callback_is_set(callback) ||
                  diag_fail(diag, NOWHERE, "--%s needs a program", callback->option));
}

/* lcov keeps this one beside its own modules. */
static bool lies_among_lcovs(const char *path)
{
    char *neighbour =
        xformat("%.*sannotateutil" MODULE, (int)(path_base_name(span_of(path)).data - path), path);
    bool lies = access(neighbour, F_OK) == 0;

    free(neighbour);
    return lies;
}

static bool choose_builtin(struct job *job, const struct script *script, struct callback *callback)
{
    const char *program = callback->words.items[0];
    struct span name = path_base_name(span_of(program));
    bool is_module = span_ends_with(name, SPAN(MODULE));

    name.size -= is_module ? strlen(MODULE) : 0;
    const char *builtin = arena_copy(&job->arena, name);

    if (word_is_among(builtin, script->builtins) &&
        (is_module || !is_program(program) || lies_among_lcovs(program)))
        callback->builtin = builtin;
    if (callback->builtin && access(program, F_OK) == 0 && !lies_among_lcovs(program))
        diag_warn(job->diag, FAULT_CALLBACK, (struct place){ .file = program },
                  "this file is not read: covfold's own %s stands in for lcov's", builtin);
    return callback->builtin || !is_module ||
           diag_fail(job->diag, NOWHERE,
                     "--%s: %s is a Perl module, which covfold cannot load; give a program%s%s",
                     script->option, program, *script->builtins ? ", or one of the built-in " : "",
                     script->builtins);
}

static bool configure(struct invocation *invocation, const struct script *script)
{
    struct job *job = invocation->job;
    struct callback *callback = (struct callback *)((char *)job + script->offset);
    struct strings values = { 0 };
    bool is_plain = true, ok = true;

    if (job->front_end == FRONT_END_GENHTML || !script->only_for_site)
        gather(invocation, script, &values);
    for (size_t i = 0; i < values.count; i++)
        is_plain &= script == &demangler && is_plain_demangling(values.items[i]);
    callback->option = script->option;
    if (!is_plain && values.items[0][0] == '-' && script == &demangler)
        strings_add(&callback->words, "c++filt");
    if (!is_plain)
        ok =
            split(callback, &values, lcovrc_value(&invocation->rc, "split_char", ","), job->diag) &&
            choose_builtin(job, script, callback);
    strings_free(&values);
    return ok;
}

/* lcov keeps the context in its profile. */
static const char *profile_path(const struct invocation *invocation)
{
    struct job *job = invocation->job;
    const char *given = command_line_value(&invocation->line, "profile");

    if (given && *given)
        return given;
    if (!callback_is_set(&job->context_script) || job->front_end == FRONT_END_GENHTML ||
        job->outputs.count == 0 || destination_of(job->outputs.items[0].path) != DESTINATION_FILE)
        return NULL;
    char *path = xformat("%s.json", job->outputs.items[0].path);

    given = arena_copy(&job->arena, span_of(path));
    free(path);
    return given;
}

bool callbacks_configure(struct invocation *invocation)
{
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        if (!configure(invocation, &scripts[i]))
            return false;
    invocation->job->context_file = profile_path(invocation);
    invocation->job->versions.may_be_missing = invocation->job->blame.may_be_missing;
    return !invocation->job->filters.demangle || configure(invocation, &demangler);
}
