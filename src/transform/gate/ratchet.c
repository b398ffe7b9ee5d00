/* The mark is the best rate so far. A fall from it is free if no more is missed than in the last
 * build that passed, as when tested code is deleted; the mark then goes down by as much. */
#include "ratchet.h"

#define NOTHING_TO_COMPARE "the history has no earlier build, so there is nothing to compare with"

/* Far less than one line of any project, and more than doubles lose in a subtraction. */
#define ROUNDING 1e-11

static bool has_baseline(const struct judged *judged)
{
    return judged->changes && judged->changes->has_baseline;
}

static const struct totals *mark_of_history(const struct history *history)
{
    for (size_t i = history ? history->lines.count : 0; i-- > 0;)
        if (history->lines.items[i].is_known)
            return &history->lines.items[i].build.mark;
    return NULL;
}

const struct totals *ratchet_mark(const struct judged *judged)
{
    return has_baseline(judged) ? &judged->changes->counts.baseline
                                : mark_of_history(judged->history);
}

static bool is_too_far_under(struct ratio ratio, struct ratio mark,
                             const struct gate_options *gates)
{
    return ratio_rate(mark) - ratio_rate(ratio) > gates->most_drop + ROUNDING;
}

static bool misses_no_more(struct ratio now, struct ratio before)
{
    return now.found > 0 && ratio_missed(now) <= ratio_missed(before);
}

/* Of the last build that would pass, or else `otherwise`. */
static struct ratio last_passed(const struct history *history, enum metric metric,
                                const struct gate_options *gates, struct ratio otherwise)
{
    const struct ratio *passed = NULL;

    for (size_t i = 0; i < history->lines.count; i++) {
        const struct build *build = &history->lines.items[i].build;
        const struct ratio *ratio = &build->totals.of[metric];

        if (history->lines.items[i].is_known &&
            (!is_too_far_under(*ratio, build->mark.of[metric], gates) ||
             (passed && misses_no_more(*ratio, *passed))))
            passed = ratio;
    }
    return passed ? *passed : otherwise;
}

/* Some tools count comments, and a change to those neither lifts a rate nor lowers it. */
static struct ratio judged_ratio(const struct judged *judged, enum metric metric)
{
    struct ratio ratio = judged->coverage->totals.of[metric];

    if (judged->changes && metric == METRIC_LINES) {
        ratio.hit -= judged->changes->counts.comments.hit;
        ratio.found -= judged->changes->counts.comments.found;
    }
    return ratio;
}

/* Code that has dropped out of the data, but is still there, has not been deleted. */
static bool falls_freely(const struct judged *judged, enum metric metric, struct ratio before)
{
    struct ratio now = judged_ratio(judged, metric);

    for (size_t i = 0; now.found > 0 && judged->changes && i < judged->changes->files.count; i++) {
        const struct file_changes *file = &judged->changes->files.items[i];

        if (file->has_dropped[metric])
            now.found += file->counts.of[metric][CHANGE_EXCLUDED_HIT] +
                         file->counts.of[metric][CHANGE_EXCLUDED_MISSED];
    }
    return misses_no_more(now, before);
}

/* `now`, with as many more items hit as `before` lacked of `mark`; but no higher than that. */
static struct ratio lowered_mark(struct ratio mark, struct ratio before, struct ratio now)
{
    double lacked = (ratio_rate(mark) - ratio_rate(before)) / 100 * (double)before.found;

    now.hit = MIN(now.hit + (uint64_t)MAX(lacked + 0.5, 0), now.found);
    return ratio_rate(now) < ratio_rate(mark) ? now : mark;
}

static void add_drop(struct buffer *out, enum metric metric, struct ratio mark, struct ratio now)
{
    buffer_add_string(out, out->size > 0 ? "; " : "");
    if (now.found == 0)
        buffer_format(out, "%s are no longer measured", metric_name(metric));
    else
        buffer_format(out, "%s fell by %.3g, from %s%% to %s%%", metric_name(metric),
                      ratio_rate(mark) - ratio_rate(now), ratio_percent(mark, 2).text,
                      ratio_percent(now, 2).text);
}

struct verdict judge_drop(const struct gate_options *gates, const struct judged *judged,
                          struct diag *diag)
{
    const struct totals *marks = ratchet_mark(judged);
    struct buffer demand = { 0 }, finding = { 0 };
    bool has_free_fall = false;

    for (enum metric metric = 0; marks && metric < METRICS; metric++) {
        struct ratio mark = marks->of[metric], now = judged_ratio(judged, metric);
        struct ratio before =
            has_baseline(judged) ? mark : last_passed(judged->history, metric, gates, mark);

        if (is_too_far_under(now, mark, gates) && falls_freely(judged, metric, before))
            has_free_fall = true;
        else if (is_too_far_under(now, mark, gates))
            add_drop(&finding, metric, mark, now);
    }
    bool has_dropped = finding.size > 0;

    buffer_format(&demand, "no rate may fall by more than %.10g point%s since %s", gates->most_drop,
                  gates->most_drop == 1 ? "" : "s",
                  has_baseline(judged) ? "the baseline" : "the best build");
    if (has_dropped)
        buffer_add_string(&finding, gates->accepts_drop ? ", which is accepted"
                                                        : "; --accept-drop accepts that");
    else
        buffer_add_string(&finding, !marks          ? NOTHING_TO_COMPARE
                                    : has_free_fall ? "one has, but no more is missed than before"
                                                    : "none has");
    if (!marks)
        diag_note(diag, FAULT_EMPTY, NOWHERE, "--fail-on-drop passes: " NOTHING_TO_COMPARE);
    return (struct verdict){ !has_dropped || gates->accepts_drop, buffer_string(&demand),
                             buffer_string(&finding), .is_of_ratchet = true };
}

void ratchet_move_mark(const struct gate_options *gates, const struct judged *judged,
                       bool is_in_doubt)
{
    const struct totals *marks = mark_of_history(judged->history);
    struct build *today = &judged->history->today;

    marks = !marks && today->has_dropped ? ratchet_mark(judged) : marks;
    today->mark = marks ? *marks : (struct totals){ 0 };
    for (enum metric metric = 0; !is_in_doubt && metric < METRICS; metric++) {
        struct ratio *mark = &today->mark.of[metric], now = today->totals.of[metric];
        struct ratio before = last_passed(judged->history, metric, gates, *mark);

        if (metric == METRIC_REGIONS && doubts_find(judged->doubts, DOUBTED_REGIONS))
            continue;
        if (gates->accepts_drop || ratio_rate(now) >= ratio_rate(*mark))
            *mark = now;
        else if (ratio_rate(now) < ratio_rate(before) && falls_freely(judged, metric, before))
            *mark = lowered_mark(*mark, before, now);
    }
}
