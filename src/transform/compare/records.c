#include "pairing.h"

enum change classify(struct file_comparison *file, enum metric metric, enum state now,
                     enum state before, bool is_new)
{
    /* By the state now, and then by the one before. */
    static const enum change by_state[][3] = {
        [ABSENT] = { CHANGE_KINDS, CHANGE_EXCLUDED_MISSED, CHANGE_EXCLUDED_HIT },
        [MISSED] = { CHANGE_INCLUDED_MISSED, CHANGE_STILL_MISSED, CHANGE_LOST },
        [HIT] = { CHANGE_INCLUDED_HIT, CHANGE_GAINED, CHANGE_STILL_HIT },
    };
    enum change change = by_state[now][before];

    if (now != ABSENT && is_new)
        change = now == HIT ? CHANGE_NEW_HIT : CHANGE_NEW_MISSED;
    if (change != CHANGE_KINDS)
        file->changes.counts.of[metric][change]++;
    return change;
}

void keep_news(struct file_comparison *file, struct record_change record)
{
    if (record.change != CHANGE_KINDS && change_is_news(record.change, file->has_baseline))
        VEC_PUSH(file->changes.records, record);
}

static void classify_lines(struct file_comparison *file, struct walk walk)
{
    while (walk_on(&walk)) {
        const struct line *now = walk.now, *before = walk.before;
        uint32_t number = (now ? now : before)->number;
        enum state uncounted = line_set_has(&file->account.unemitted, number) ? MISSED : ABSENT;

        if (now && line_set_has(&file->account.comments, number)) {
            if (now->count > 0 || line_set_has(&file->account.padding, number))
                ratio_add(&file->changes.counts.comments, (struct ratio){ now->count > 0, 1 });
            continue;
        }
        enum change change =
            classify(file, METRIC_LINES, now ? state_of(now->count) : uncounted,
                     before ? state_of(before->count) : ABSENT, has_changed(file, number));

        VEC_PUSH(file->changes.lines, (struct line_change){ number, change });
        if (file->old && (!now || !before))
            VEC_PUSH(file->reshaped.lines, (struct line){ .number = number });
    }
    section_finish(&file->reshaped);
}

static int compare_line_changes(const void *a, const void *b)
{
    return COMPARE(((const struct line_change *)a)->number,
                   ((const struct line_change *)b)->number);
}

/* Those that have changed, and that the baseline does not have either. */
static void add_unemitted_lines(struct file_comparison *file, const struct section *moved)
{
    const struct line_set *lines = &file->account.unemitted;

    for (size_t i = 0; i < lines->ranges.count; i++)
        for (uint32_t line = lines->ranges.items[i].first; line <= lines->ranges.items[i].last;
             line++)
            if (has_changed(file, line) && !section_find_line(moved, line))
                VEC_PUSH(file->changes.lines,
                         (struct line_change){
                             line, classify(file, METRIC_LINES, MISSED, ABSENT, true) });
    if (lines->ranges.count > 0)
        VEC_SORT(file->changes.lines, compare_line_changes);
}

static void classify_conditions(struct file_comparison *file, struct walk walk)
{
    while (walk_on(&walk)) {
        const struct condition *now = walk.now, *before = walk.before;
        enum change change = classify(file, METRIC_CONDITIONS, now ? condition_state(now) : ABSENT,
                                      before ? condition_state(before) : ABSENT,
                                      now && has_changed(file, now->line));

        keep_news(file, (struct record_change){ now, (now ? now : before)->line, METRIC_CONDITIONS,
                                                change });
    }
}

void classify_records(struct file_comparison *file, const struct file *before, struct diag *diag)
{
    static const struct section nothing;
    const struct section *today = file->changes.file ? file->changes.file->all : &nothing;
    const struct section *moved = before ? before->all : &nothing;
    const uint64_t *lines = file->changes.counts.of[METRIC_LINES];

    classify_lines(file, WALK(today, moved, lines, line_compare));
    add_unemitted_lines(file, moved);
    classify_functions(file, before, diag);
    classify_branches(file, today, moved);
    classify_conditions(file, WALK(today, moved, conditions, condition_compare));
    VEC_SORT(file->changes.records, record_change_compare);
    file->changes.counts.patch =
        (struct ratio){ lines[CHANGE_NEW_HIT], lines[CHANGE_NEW_HIT] + lines[CHANGE_NEW_MISSED] };
}
