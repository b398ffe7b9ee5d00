#include "ratchet.h"

#include <inttypes.h>

#include "covfold/base/text.h"

#define NOTHING_TO_COMPARE "the history has no earlier build, so there is nothing to compare with"

/* Far less than one line of any project, and more than doubles lose in a subtraction. */
#define ROUNDING 1e-11

/* Returns whether any rate fell by more than it may. */
static bool add_drops(struct buffer *out, const struct totals *before, const struct totals *now,
                      double most_points)
{
    for (enum metric metric = 0; metric < METRICS; metric++) {
        struct ratio old = before->of[metric], new = now->of[metric];
        double drop = ratio_rate(old) - ratio_rate(new);

        if (drop <= most_points + ROUNDING)
            continue;
        buffer_add_string(out, out->size > 0 ? "; " : "");
        if (new.found == 0)
            buffer_format(out, "%s are no longer measured", metric_name(metric));
        else
            buffer_format(out, "%s fell by %.3g, from %s%% to %s%%", metric_name(metric), drop,
                          ratio_percent(old, 2).text, ratio_percent(new, 2).text);
    }
    return out->size > 0;
}

static bool has_baseline(const struct judged *judged)
{
    return judged->changes && judged->changes->has_baseline;
}

const struct totals *ratchet_bar(const struct judged *judged)
{
    if (has_baseline(judged))
        return &judged->changes->counts.baseline;
    return judged->history ? history_bar(judged->history) : NULL;
}

struct verdict judge_drop(double most_points, const struct judged *judged, struct diag *diag)
{
    const struct totals *before = ratchet_bar(judged);
    struct buffer demand = { 0 }, finding = { 0 };
    bool has_dropped =
        before && add_drops(&finding, before, &judged->coverage->totals, most_points);

    buffer_format(&demand, "no rate may fall by more than %.10g point%s since %s", most_points,
                  most_points == 1 ? "" : "s",
                  has_baseline(judged) ? "the baseline" : "the last build that passed");
    if (!has_dropped)
        buffer_add_string(&finding, before ? "none has" : NOTHING_TO_COMPARE);
    if (!before)
        diag_note(diag, FAULT_EMPTY, NOWHERE, "--fail-on-drop passes: " NOTHING_TO_COMPARE);
    return (struct verdict){ !has_dropped, buffer_string(&demand),
                             .finding = buffer_string(&finding) };
}

/* A module that no test loads any more is missing from some tools' reports, and a whole kind of
 * data goes with one option. */
static uint64_t losses_of(const struct file_changes *file, enum metric metric,
                          const struct totals *today)
{
    const uint64_t *of = file->counts.of[metric];
    bool is_gone = file->is_dropped_out || (file->file && today->of[metric].found == 0);

    return of[CHANGE_LOST] + (is_gone ? of[CHANGE_EXCLUDED_HIT] : 0);
}

static void add_first_loss(struct buffer *out, const struct file_changes *file)
{
    struct line_range range = { 0 };

    if (!next_changed_range(file, CHANGE_LOST, &(size_t){ 0 }, &range))
        for (size_t i = file->records.count; i-- > 0;)
            if (file->records.items[i].change == CHANGE_LOST)
                range.first = file->records.items[i].line;
    buffer_add_string(out, ", first in ");
    text_append(out, span_of(file->identity->from_top), NULL);
    if (range.first > 0)
        buffer_format(out, ":%" PRIu32, range.first);
    else
        buffer_add_string(out, file->file ? ", where they are no longer measured"
                                          : ", which is no longer measured");
}

struct verdict judge_losses(const struct judged *judged, struct diag *diag)
{
    const struct changes *changes = judged->changes;
    uint64_t unmeasured = changes->counts.of[METRIC_LINES][CHANGE_EXCLUDED_HIT];
    const struct file_changes *first = NULL;
    struct buffer finding = { 0 };

    for (enum metric metric = 0; metric < METRICS; metric++) {
        uint64_t count = 0;

        for (size_t i = 0; i < changes->files.count; i++) {
            count += losses_of(&changes->files.items[i], metric, &judged->coverage->totals);
            first = first || count == 0 ? first : &changes->files.items[i];
        }
        if (count > 0)
            buffer_format(&finding, "%s %" PRIu64 " %s", finding.size > 0 ? "," : "it was lost on",
                          count, count == 1 ? metric_singular(metric) : metric_name(metric));
    }
    /* Any edit may turn a line beside it, such as a brace, into no code. */
    if (!first && unmeasured > 0)
        diag_note(diag, FAULT_UNMAPPED, NOWHERE,
                  "--fail-on-lost passes, but %" PRIu64 " covered line%s no longer measured",
                  unmeasured, unmeasured == 1 ? " is" : "s are");
    if (first)
        add_first_loss(&finding, first);
    else
        buffer_add_string(&finding, "it has");
    return (struct verdict){ !first, xstrdup("unchanged code must keep its coverage"),
                             .finding = buffer_string(&finding) };
}
