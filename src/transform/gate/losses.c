/* losses.c - --fail-on-lost. */
#include <inttypes.h>

#include "ratchet.h"

enum { MOST_NAMED = 10 };

struct losses {
    uint64_t counts[LCOV_METRICS], ignored;
    struct buffer places;
    size_t place_count;
    bool *is_used; /* for each --ignore-lost: it names a file */
};

static struct line_set ignored_lines(const struct gate_options *gates, const struct judged *judged,
                                     const struct file_changes *file, struct losses *losses)
{
    VEC(struct line_range) ranges = { 0 };

    for (size_t i = 0; i < gates->ignored_losses.count; i++)
        if (pattern_fits(gates->ignored_losses.items[i].pattern, judged, file->identity)) {
            VEC_PUSH(ranges, gates->ignored_losses.items[i].lines);
            losses->is_used[i] = true;
        }
    return line_set_of(ranges.items, ranges.count);
}

/* Returns whether it is a loss that counts. */
static bool count_loss(struct losses *losses, const struct file_changes *file,
                       const struct line_set *ignored, struct record_change record)
{
    if (gist_of(file, record.metric, record.change) != CHANGE_LOST)
        return false;
    bool is_ignored = line_set_has(ignored, record.line);

    losses->ignored += is_ignored;
    losses->counts[record.metric] += !is_ignored;
    return !is_ignored;
}

static void add_losses(struct losses *losses, const struct file_changes *file,
                       const struct line_set *ignored)
{
    struct file_changes counted = *file;

    counted.lines = (__typeof__(counted.lines)){ 0 };
    counted.records = (__typeof__(counted.records)){ 0 };
    for (size_t i = 0; i < file->lines.count; i++) {
        struct line_change line = file->lines.items[i];

        if (count_loss(losses, file, ignored,
                       (struct record_change){ NULL, line.number, METRIC_LINES, line.change }))
            VEC_PUSH(counted.lines, line);
    }
    for (size_t i = 0; i < file->records.count; i++)
        if (count_loss(losses, file, ignored, file->records.items[i]))
            VEC_PUSH(counted.records, file->records.items[i]);
    place_list places = gist_places(&counted, CHANGE_LOST);

    for (size_t i = 0; i < places.count; i++)
        if (losses->place_count++ < MOST_NAMED) {
            buffer_add_string(&losses->places, losses->place_count > 1 ? ", " : "");
            place_append(&losses->places, file->identity->from_top, NULL, &places.items[i]);
        }
    free(places.items);
    free(counted.lines.items);
    free(counted.records.items);
}

static void describe(struct buffer *out, struct losses *losses)
{
    for (enum metric metric = 0; metric < LCOV_METRICS; metric++) {
        uint64_t count = losses->counts[metric];

        if (count > 0)
            buffer_format(out, "%s %" PRIu64 " %s", out->size > 0 ? "," : "it was lost on", count,
                          count == 1 ? metric_singular(metric) : metric_name(metric));
    }
    buffer_format(out, ": %s", buffer_string(&losses->places));
    if (losses->place_count > MOST_NAMED)
        buffer_format(out, " and %zu more", losses->place_count - MOST_NAMED);
}

struct verdict judge_losses(const struct gate_options *gates, const struct judged *judged,
                            struct diag *diag)
{
    const struct changes *changes = judged->changes;
    uint64_t unmeasured = changes->counts.of[METRIC_LINES][CHANGE_EXCLUDED_HIT];
    struct losses losses = { .is_used = xcalloc(gates->ignored_losses.count + 1, sizeof(bool)) };
    struct buffer finding = { 0 };

    for (size_t i = 0; i < changes->files.count; i++) {
        struct line_set ignored = ignored_lines(gates, judged, &changes->files.items[i], &losses);

        add_losses(&losses, &changes->files.items[i], &ignored);
        line_set_free(&ignored);
    }
    for (size_t i = 0; i < gates->ignored_losses.count; i++)
        if (!losses.is_used[i])
            diag_warn(diag, FAULT_UNUSED, NOWHERE,
                      "--ignore-lost '%s' is unused: it matches no path",
                      gates->ignored_losses.items[i].pattern);
    bool has_losses = losses.place_count > 0;

    /* Any edit may turn a line beside it, such as a brace, into no code. */
    if (!has_losses && unmeasured > 0)
        diag_note(diag, FAULT_UNMAPPED, NOWHERE,
                  "--fail-on-lost passes, but %" PRIu64 " covered line%s no longer measured",
                  unmeasured, unmeasured == 1 ? " is" : "s are");
    if (has_losses) {
        describe(&finding, &losses);
        buffer_add_string(&finding,
                          gates->accepts_drop
                              ? ", which is accepted"
                              : "; --accept-drop accepts that, and --ignore-lost PATTERN[:LINE] "
                                "passes over a line that flips from run to run");
    } else {
        buffer_add_string(&finding,
                          losses.ignored > 0 ? "it has, but for what is ignored" : "it has");
    }
    buffer_free(&losses.places);
    free(losses.is_used);
    return (struct verdict){ !has_losses || gates->accepts_drop,
                             xstrdup("unchanged code must keep its coverage"),
                             buffer_string(&finding), .is_of_ratchet = true };
}
