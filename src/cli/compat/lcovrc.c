#include "lcovrc.h"

#include <fnmatch.h>
#include <unistd.h>

#include "covfold/base/stream.h"
#include "settings.h"

/* Ends a loop of files that include each other. */
enum { MAX_FILES = 64 };

/* An option replaces the list that its key has built. */
static const struct {
    const char *key, *option;
} list_keys[] = {
    { "build_directory", "build-directory" },
    { "erase_functions", "erase-functions" },
    { "exclude", "exclude" },
    { "filter", "filter" },
    { "geninfo_gcov_tool", "gcov-tool" },
    { "ignore_errors", "ignore-errors" },
    { "include", "include" },
    { "omit_lines", "omit-lines" },
    { "source_directory", "source-directory" },
    { "substitute", "substitute" },
};

static bool read_file(struct lcovrc *rc, const char *path, enum lcovrc_origin origin,
                      struct place named_at)
{
    struct job *job = rc->job;

    if (++rc->files_read > MAX_FILES)
        return diag_fail(job->diag, named_at,
                         "more than %d configuration files; does config_file make a loop?",
                         MAX_FILES);

    struct buffer text = { 0 };
    const char *failure = read_text_file(path, &text);
    bool ok = failure ? diag_fail(job->diag, named_at, "cannot read the configuration file %s: %s",
                                  path, failure)
                      : lcovrc_parse(rc, buffer_span(&text), path, origin);

    buffer_free(&text);
    return ok;
}

/* Appends `text` with each $ENV{NAME} replaced. Fails, with a warning, if one is not set. */
static bool expand_variables(struct buffer *out, struct span text, struct diag *diag,
                             struct place place)
{
    for (const char *start, *end; (start = span_find(text, SPAN("$ENV{"))) &&
                                  (end = span_find(span_between(start, span_end(text)), SPAN("}")));
         text = span_between(end + 1, span_end(text))) {
        char *name = xspandup(span_between(start + strlen("$ENV{"), end));
        const char *value = getenv(name);

        if (!value)
            diag_warn(diag, FAULT_USAGE, place, "$%s is not set, so the setting is skipped", name);
        free(name);
        if (!value)
            return false;
        buffer_add(out, span_between(text.data, start));
        buffer_add_string(out, value);
    }
    buffer_add(out, text);
    return true;
}

/* Takes "KEY = VALUE", which must have its '='. */
static bool add_setting(struct lcovrc *rc, struct span text, struct place place,
                        enum lcovrc_origin origin)
{
    struct job *job = rc->job;
    struct lcovrc_entry entry = { .place = place, .origin = origin };
    struct buffer value = { 0 };
    struct span key = text;

    span_take_field(&text, '=', &key);
    entry.key = arena_copy(&job->arena, span_trim(key));
    if (expand_variables(&value, span_trim(text), job->diag, place))
        entry.value = arena_copy(&job->arena, buffer_span(&value));
    buffer_free(&value);
    if (!entry.value || entry.value[0] == '\0')
        return true;
    if (strcmp(entry.key, "config_file") == 0)
        return read_file(rc, entry.value, origin, place);
    VEC_PUSH(rc->entries, entry);
    return true;
}

/* '#' starts a comment anywhere, but for the delimiters of "substitute = s#a#b#". */
static struct span without_comment(struct span line)
{
    bool delimits = span_starts_with(line, SPAN("substitute")) && span_find(line, SPAN("s#"));
    const char *comment = span_find(line, delimits ? SPAN(" #") : SPAN("#"));

    return comment ? span_trim(span_between(line.data, comment)) : line;
}

bool lcovrc_parse(struct lcovrc *rc, struct span text, const char *name, enum lcovrc_origin origin)
{
    struct place place = { arena_copy(&rc->job->arena, span_of(name)), 0 };

    for (struct span line; span_take_line(&text, &line);) {
        place.line++;
        line = without_comment(span_trim(line));
        if (line.size == 0)
            continue;
        if (!span_find(line, SPAN("=")))
            diag_warn(rc->job->diag, FAULT_FORMAT, place, "expected KEY = VALUE, not '%.*s'",
                      SPAN_ARG(line));
        else if (!add_setting(rc, line, place, origin))
            return false;
    }
    return true;
}

static bool read_usual_file(struct lcovrc *rc)
{
    const struct {
        const char *directory, *name;
        enum lcovrc_origin origin;
    } usual[] = {
        { getenv("HOME"), ".lcovrc", ORIGIN_USER },
        { getenv("LCOV_HOME"), "etc/lcovrc", ORIGIN_SYSTEM },
        { "/etc", "lcovrc", ORIGIN_SYSTEM },
        { "/usr/local/etc", "lcovrc", ORIGIN_SYSTEM },
    };
    bool ok = true;

    for (size_t i = 0; i < COUNT_OF(usual) && rc->files_read == 0; i++) {
        if (!usual[i].directory)
            continue;

        char *path = xformat("%s/%s", usual[i].directory, usual[i].name);

        if (access(path, R_OK) == 0)
            ok = read_file(rc, path, usual[i].origin, NOWHERE);
        free(path);
    }
    return ok;
}

bool lcovrc_gather(struct lcovrc *rc, const struct command_line *line)
{
    for (size_t i = 0; i < line->count; i++)
        if (argument_is(&line->items[i], "config-file") &&
            !read_file(rc, line->items[i].value, ORIGIN_USER, NOWHERE))
            return false;
    if (!read_usual_file(rc))
        return false;
    for (size_t i = 0; i < line->count; i++) {
        const char *setting = line->items[i].value;

        if (!argument_is(&line->items[i], "rc"))
            continue;
        if (!strchr(setting, '='))
            return diag_fail(rc->job->diag, NOWHERE, "--rc needs KEY=VALUE, not '%s'", setting);
        if (!add_setting(rc, span_of(setting), NOWHERE, ORIGIN_COMMAND_LINE))
            return false;
    }
    return true;
}

/* Settings are applied in rounds, so that the later origin wins and, within one, the key that is
 * newer or more particular. */
enum standing { STANDING_OTHER_TOOL, STANDING_OLD, STANDING_CURRENT, STANDING_OWN_TOOL, STANDINGS };
enum { NO_ROUND = -1, LAST_ROUND = (ORIGIN_COMMAND_LINE + 1) * STANDINGS };

static int round_of(const struct lcovrc_entry *entry, unsigned reader, enum dialect dialect)
{
    const char *key = entry->key;
    enum standing standing = key_successor(key) ? STANDING_OLD : STANDING_CURRENT;

    if (fnmatch("genhtml_*_*_limit", key, 0) == 0)
        return LAST_ROUND;
    if (span_starts_with(span_of(key), SPAN("geninfo_")) && !(reader & READER_CAPTURES))
        return NO_ROUND;
    /* The releases that knew this key applied it to --summary alone. */
    if (strcmp(key, "lcov_fail_under_lines") == 0 && !(reader & READER_SUMMARISES))
        return NO_ROUND;
    if (standing == STANDING_OLD && span_starts_with(span_of(key), SPAN("genhtml_"))) {
        if (reader & READER_WRITES_SITE)
            standing = STANDING_OWN_TOOL;
        else if (dialect != DIALECT_1_16 && span_ends_with(span_of(key), SPAN("_coverage")))
            standing = STANDING_OTHER_TOOL;
        else
            return NO_ROUND;
    }
    return (int)(entry->origin * STANDINGS + standing);
}

static bool is_replaced(const char *key, const struct command_line *line)
{
    for (size_t i = 0; i < COUNT_OF(list_keys); i++)
        if (strcmp(key, list_keys[i].key) == 0)
            return command_line_count(line, list_keys[i].option) > 0;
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

static bool apply_entry(struct lcovrc_entry *entry, struct job *job)
{
    const char *successor = key_successor(entry->key);
    const char *name = successor ? successor : entry->key;

    if (key_is_refused(name))
        return diag_fail(job->diag, entry->place,
                         "%s is not supported: covfold runs no Perl callbacks", entry->key);

    const struct option_spec *key = lcovrc_keys;

    while (key->name && strcmp(key->name, name) != 0)
        key++;

    enum setting_result result;

    if (key->name)
        result = apply_key(*key, job, entry->value) ? SETTING_TAKEN : SETTING_REFUSED;
    else
        result = filters_configure(&job->filters, name, entry->value, job->diag);
    entry->unknown = result == SETTING_UNKNOWN && !key_has_no_effect(name);
    if (result == SETTING_REFUSED && entry->place.file)
        diag_fail(job->diag, entry->place, "cannot use %s = %s", entry->key, entry->value);
    return result != SETTING_REFUSED;
}

bool lcovrc_apply(struct lcovrc *rc, const struct command_line *line, unsigned reader)
{
    int *rounds = xcalloc(rc->entries.count + 1, sizeof *rounds);
    bool ok = true;

    for (size_t i = 0; i < rc->entries.count; i++) {
        const struct lcovrc_entry *entry = &rc->entries.items[i];

        rounds[i] =
            is_replaced(entry->key, line) ? NO_ROUND : round_of(entry, reader, rc->job->dialect);
    }
    for (int round = 0; round <= LAST_ROUND; round++)
        for (size_t i = 0; ok && i < rc->entries.count; i++)
            if (rounds[i] == round)
                ok = apply_entry(&rc->entries.items[i], rc->job);
    free(rounds);
    return ok;
}

void lcovrc_warn(const struct lcovrc *rc)
{
    for (size_t i = 0; i < rc->entries.count; i++) {
        const struct lcovrc_entry *entry = &rc->entries.items[i];
        const char *successor = key_successor(entry->key);

        if (entry->origin == ORIGIN_SYSTEM)
            continue;
        if (entry->unknown)
            diag_warn(rc->job->diag, FAULT_USAGE, entry->place,
                      "the lcovrc key '%s' is unknown, and has no effect", entry->key);
        else if (successor && rc->job->dialect != DIALECT_1_16)
            diag_warn(rc->job->diag, FAULT_DEPRECATED, entry->place,
                      "the lcovrc key '%s' still works, but is now called '%s'", entry->key,
                      successor);
    }
}

const char *lcovrc_value(const struct lcovrc *rc, const char *key, const char *otherwise)
{
    for (size_t i = rc->entries.count; i-- > 0;)
        if (strcmp(rc->entries.items[i].key, key) == 0)
            return rc->entries.items[i].value;
    return otherwise;
}

bool option_config_file(struct job *job, const char *path)
{
    struct lcovrc rc = { .job = job };
    bool ok = read_file(&rc, path, ORIGIN_USER, NOWHERE) &&
              lcovrc_apply(&rc, &(struct command_line){ 0 },
                           READER_CAPTURES | READER_WRITES_SITE | READER_SUMMARISES);

    if (ok)
        lcovrc_warn(&rc);
    free(rc.entries.items);
    return ok;
}
