#include "covfold/read/history.h"

#include <errno.h>
#include <unistd.h>

#include "covfold/base/destination.h"
#include "covfold/base/staging.h"
#include "covfold/base/stream.h"
#include "json_scanner.h"

static uint64_t take_count(struct json_scanner *json)
{
    bool negative = false;
    uint64_t count = json_take_number(json, &negative);

    if (negative)
        json_fail(json, "a number is negative");
    return count;
}

static void take_totals(struct json_scanner *json, struct totals *totals)
{
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);) {
        enum metric metric = 0;
        struct ratio ratio = { 0 };

        while (metric < METRICS && !span_equal(key, span_of(metric_name(metric))))
            metric++;
        for (json_open(json, '{'); json_next_member(json, &key);)
            if (span_equal(key, SPAN("hit")))
                ratio.hit = take_count(json);
            else if (span_equal(key, SPAN("found")))
                ratio.found = take_count(json);
        if (ratio.hit > ratio.found)
            json_fail(json, "more is hit than found");
        if (metric < METRICS)
            totals->of[metric] = ratio;
    }
}

/* Checks the whole line, whatever its members mean. */
static uint64_t take_schema(struct json_scanner *json)
{
    uint64_t schema = 0;
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("schema")))
            schema = take_count(json);
    if (json_peek(json) >= 0)
        json_fail(json, "there is more after the build");
    json->ended = false;
    if (schema == 0)
        json_fail(json, "it has no schema number");
    return schema;
}

static void take_build(struct json_scanner *json, struct arena *arena, struct build *build)
{
    bool has_totals = false, has_mark = false;
    struct span key;

    *build = (struct build){ .commit = "", .label = "", .top = "" };
    for (json_open(json, '{'); json_next_member(json, &key);)
        if (span_equal(key, SPAN("time"))) {
            uint64_t seconds = take_count(json);

            build->time = (int64_t)MIN(seconds, INT64_MAX);
        } else if (span_equal(key, SPAN("commit"))) {
            build->commit = arena_copy(arena, json_take_string(json));
        } else if (span_equal(key, SPAN("label"))) {
            build->label = arena_copy(arena, json_take_string(json));
        } else if (span_equal(key, SPAN("top"))) {
            build->top = arena_copy(arena, json_take_string(json));
        } else if (span_equal(key, SPAN("totals"))) {
            take_totals(json, &build->totals);
            has_totals = true;
        } else if (span_equal(key, SPAN("must_reach")) || span_equal(key, SPAN("mark"))) {
            build->has_dropped = span_equal(key, SPAN("must_reach"));
            take_totals(json, &build->mark);
            has_mark = true;
        }
    if (!has_mark)
        build->mark = build->totals;
    if (!has_totals)
        json_fail(json, "it has no totals");
}

static struct ratio take_pair(struct json_scanner *json)
{
    uint64_t pair[2] = { 0 };
    size_t count = 0;

    for (json_open(json, '['); json_next_element(json); count++)
        pair[count % 2] = take_count(json);
    if (count != 2 || pair[0] > pair[1])
        json_fail(json, "a directory's lines are not [hit, found]");
    return (struct ratio){ pair[0], pair[1] };
}

static void take_directories(struct json_scanner *json, struct history *history,
                             struct build *build)
{
    struct buffer name = { 0 };
    struct span key;

    for (json_open(json, '{'); json_next_member(json, &key);) {
        if (!span_equal(key, SPAN("directories")))
            continue;
        for (json_open(json, '{'); json_next_member(json, &key);) {
            size_t parent_size = key.size;

            buffer_set(&name, key);
            for (json_open(json, '{'); json_next_member(json, &key); name.size = parent_size) {
                buffer_add(&name, key);
                history_add_directory(history, build, buffer_span(&name), take_pair(json));
            }
        }
    }
    build_sort_directories(build);
    buffer_free(&name);
}

static void report_damage(struct diag *diag, struct place place, struct json_scanner *json)
{
    if (json->fault)
        diag_fail(diag, place,
                  "this line of the history is damaged: %s; mend or delete it. The file is left as "
                  "it is",
                  json->fault);
    json_scanner_free(json);
}

static struct history_line read_line(struct diag *diag, struct place place, struct span text,
                                     struct arena *arena)
{
    struct json_scanner json = { .rest = text };
    struct history_line line = { .text = text, .is_known = take_schema(&json) == HISTORY_SCHEMA };

    if (!json.fault && line.is_known) {
        json.rest = text;
        take_build(&json, arena, &line.build);
    } else if (!json.fault) {
        diag_warn(diag, FAULT_UNSUPPORTED, (struct place){ .file = place.file },
                  "builds that a newer covfold wrote are kept, but not shown or compared with");
    }
    report_damage(diag, place, &json);
    return line;
}

static void read_directories(struct diag *diag, const char *path, struct history *history)
{
    for (size_t i = 0; i < history->lines.count; i++) {
        struct history_line *line = &history->lines.items[i];
        struct json_scanner json = { .rest = line->text };

        if (!history_compares(history, &line->build))
            continue;
        take_directories(&json, history, &line->build);
        report_damage(diag, (struct place){ path, line->number }, &json);
    }
}

struct history *history_read(const struct runtime *rt, const char *path, bool is_read_only,
                             const struct build *today, const struct coverage *coverage)
{
    struct place place = { .file = path };

    if (!is_read_only && destination_of(path) == DESTINATION_FILE &&
        !staging_lock(rt->staging, path, true)) {
        diag_fail(rt->diag, place, "cannot write the history: %s", strerror(errno));
        return NULL;
    }
    struct history *history = xcalloc(1, sizeof *history);
    bool is_new = strcmp(path, "-") != 0 && access(path, F_OK) != 0 && errno == ENOENT;
    const char *failure = is_new ? NULL : read_text_file(path, DATA_LIMIT, &history->text);

    history->today = *today;
    history->today.commit = arena_copy(&history->arena, span_of(today->commit));
    history_add_todays_directories(history, coverage);
    if (is_new && is_read_only)
        diag_warn(
            rt->diag, FAULT_MISSING, place,
            "this history does not exist, so --history-read-only has no build to compare with");
    if (failure)
        diag_fail(rt->diag, place, "cannot read the history: %s", failure);
    for (struct span rest = buffer_span(&history->text), text;
         !failure && span_take_line(&rest, &text);) {
        place.line++;
        span_take_prefix(&text, BYTE_ORDER_MARK);
        if (span_trim(text).size == 0)
            continue;
        VEC_PUSH(history->lines, read_line(rt->diag, place, text, &history->arena));
        history->lines.items[history->lines.count - 1].number = place.line;
    }
    if (!diag_stopped(rt->diag)) {
        history_arrange(history);
        read_directories(rt->diag, path, history);
    }
    if (!diag_stopped(rt->diag))
        return history;
    history_free(history);
    return NULL;
}
