/* lcovrc.c - finds and parses lcov's configuration. */
#include "lcovrc.h"

#include <unistd.h>

#include "covfold/base/stream.h"

/* Ends a loop of files that include each other. */
enum { MAX_FILES = 64 };

static bool read_file(struct lcovrc *rc, const char *path, enum lcovrc_origin origin,
                      struct place named_at)
{
    struct job *job = rc->job;

    if (++rc->files_read > MAX_FILES)
        return diag_fail(job->diag, named_at,
                         "more than %d configuration files; does config_file make a loop?",
                         MAX_FILES);

    struct buffer text = { 0 };
    const char *failure = read_text_file(path, SETTINGS_LIMIT, &text);
    bool ok = failure ? diag_fail(job->diag, named_at, "cannot read the configuration file %s: %s",
                                  path, failure)
                      : lcovrc_parse(rc, buffer_span(&text), path, origin);

    strings_add(&job->configuration_files, path);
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
    struct lcovrc_setting setting = { .place = place, .origin = origin };
    struct buffer value = { 0 };
    struct span key = text;

    span_take_field(&text, '=', &key);
    setting.key = arena_copy(&job->arena, span_trim(key));
    if (expand_variables(&value, span_trim(text), job->diag, place))
        setting.value = arena_copy(&job->arena, buffer_span(&value));
    buffer_free(&value);
    if (!setting.value || setting.value[0] == '\0')
        return true;
    if (strcmp(setting.key, "config_file") == 0)
        return read_file(rc, setting.value, origin, place);
    VEC_PUSH(rc->settings, setting);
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
        if (strchr(setting, '=') ? !add_setting(rc, span_of(setting), NOWHERE, ORIGIN_COMMAND_LINE)
                                 : !diag_error(rc->job->diag, FAULT_USAGE, NOWHERE,
                                               "--rc needs KEY=VALUE, not '%s'", setting))
            return false;
    }
    return true;
}

const char *lcovrc_value(const struct lcovrc *rc, const char *key, const char *otherwise)
{
    for (size_t i = rc->settings.count; i-- > 0;)
        if (strcmp(rc->settings.items[i].key, key) == 0)
            return rc->settings.items[i].value;
    return otherwise;
}

bool option_config_file(struct job *job, const char *path)
{
    struct lcovrc rc = { .job = job };
    bool ok = read_file(&rc, path, ORIGIN_USER, NOWHERE) &&
              lcovrc_apply(&rc, &(struct command_line){ 0 }, READER_CAPTURES | READER_SUMMARISES);

    if (ok)
        lcovrc_warn(&rc);
    free(rc.settings.items);
    return ok;
}
