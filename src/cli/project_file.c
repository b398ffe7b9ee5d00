#include "project_file.h"

#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/base/stream.h"
#include "covfold/project/git.h"

enum { LONGEST_KEY = 64 };

char *project_file_directory(void)
{
    char *here = realpath(".", NULL);
    char *repository = here ? repository_around(span_of(here)) : NULL;
    struct span at = span_of(here ? here : ".");
    struct buffer way = { 0 };

    while (!directory_has(at, PROJECT_FILE) && repository && at.size > strlen(repository)) {
        at = path_directory(at);
        buffer_add_string(&way, "../");
    }
    char *found = directory_has(at, PROJECT_FILE) ? xspandup(buffer_span(&way)) : NULL;

    buffer_free(&way);
    free(repository);
    free(here);
    return found;
}

/* How many characters must be added, dropped or changed to turn the key into the name. */
static size_t edit_distance(struct span key, const char *name)
{
    size_t costs[LONGEST_KEY + 1], size = MIN(key.size, LONGEST_KEY);

    for (size_t i = 0; i <= size; i++)
        costs[i] = i;
    for (; *name; name++)
        for (size_t i = 1, diagonal = costs[0]++; i <= size; i++) {
            size_t changed = diagonal + (key.data[i - 1] != *name);

            diagonal = costs[i];
            costs[i] = MIN(changed, MIN(costs[i], costs[i - 1]) + 1);
        }
    return costs[size];
}

/* Where commands have different options of one name, as with --json, a key is the first one's. */
static const struct option_spec *option_of(struct span key)
{
    const struct option_spec *option = NULL;

    for (const struct command *command = own_commands; !option && command->name; command++)
        option = command_option(command, key, 0);
    return option;
}

static const char *nearest_key(struct span key)
{
    const char *nearest = "";
    size_t least = SIZE_MAX;

    for (const struct command *command = own_commands; command->name; command++)
        for (const struct option_group *group = command->groups; group->heading; group++)
            for (const struct option_spec *option = group->options; option->name; option++) {
                size_t distance = edit_distance(key, option->name);

                if (span_starts_with(span_of(option->name), key))
                    distance = MIN(distance, 1);
                if (distance < least && !option->is_no_key) {
                    least = distance;
                    nearest = option->name;
                }
            }
    return nearest;
}

/* A '#' starts a comment unless it is within a word, as in "substitute = s#a#b#". */
static struct span without_comment(struct span text)
{
    size_t size = 0;

    while (size < text.size && (text.data[size] != '#' || (size && !is_space(text.data[size - 1]))))
        size++;
    return span_trim((struct span){ text.data, size });
}

/* Quotes around all of it, as a shell would need them, are no part of it. */
static struct span value_of(struct span text)
{
    bool is_quoted = span_starts_with(text, SPAN("\"")) || span_starts_with(text, SPAN("'"));

    for (size_t end = 1; is_quoted && end < text.size; end++)
        if (text.data[end] == text.data[0] && without_comment(span_after(text, end + 1)).size == 0)
            return (struct span){ text.data + 1, end - 1 };
    return without_comment(text);
}

static bool is_any_of(struct span word, const char *const *words)
{
    while (*words && !span_is_any_case(word, *words))
        words++;
    return *words;
}

static struct span take_key(struct span *line)
{
    span_take_prefix(line, SPAN("--"));
    struct span key = { line->data, 0 };

    while (key.size < line->size && (is_word_char(key.data[key.size]) || key.data[key.size] == '-'))
        key.size++;
    *line = span_trim(span_after(*line, key.size));
    return key;
}

static bool read_line(struct job *job, struct span line, struct place place,
                      struct settings *settings)
{
    static const char *const yes[] = { "yes", "true", "on", "1", NULL };
    static const char *const no[] = { "no", "false", "off", "0", NULL };
    struct span key = take_key(&line);
    bool has_value = span_take_char(&line, '=');
    struct span value = value_of(span_trim(line));
    const struct option_spec *option = option_of(key);
    struct setting setting = { option, .place = place };

    if (key.size == 0 || (!has_value && value.size > 0))
        return diag_fail(job->diag, place, "expected OPTION = VALUE, such as 'html = site'");
    if (!option)
        return diag_fail(job->diag, place, "unknown key '%.*s'; the nearest is '%s'", SPAN_ARG(key),
                         nearest_key(key));
    if (option->is_no_key)
        return diag_fail(job->diag, place,
                         "%s cannot be a key, since anyone who may edit the project may edit this "
                         "file; give --%s on the command line",
                         option->name, option->name);
    if (option->argument && value.size == 0)
        return diag_fail(job->diag, place, "%s needs a value: %s", option->name, option->argument);
    if (option->argument)
        setting.value = arena_copy(&job->arena, value);
    else if (is_any_of(value, no))
        return true;
    else if (has_value && !is_any_of(value, yes))
        return diag_fail(job->diag, place, "%s takes yes or no, not '%.*s'", option->name,
                         SPAN_ARG(value));
    VEC_PUSH(*settings, setting);
    return true;
}

bool project_file_read(struct job *job, const char *path, struct settings *settings)
{
    struct buffer text = { 0 };
    struct place place = { .file = path };
    const char *failure = read_text_file(path, SETTINGS_LIMIT, &text);
    bool is_read = !failure || diag_fail(job->diag, place, "cannot read: %s", failure);

    for (struct span rest = buffer_span(&text), line; is_read && span_take_line(&rest, &line);) {
        place.line++;
        span_take_prefix(&line, BYTE_ORDER_MARK);
        line = span_trim(line);
        if (without_comment(line).size > 0 && line.data[0] != ';')
            is_read = read_line(job, line, place, settings);
    }
    buffer_free(&text);
    return is_read;
}
