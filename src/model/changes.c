#include "covfold/model/changes.h"

static const struct {
    const char *code, *key, *words;
} names[CHANGE_KINDS] = {
    [CHANGE_NEW_MISSED] = { "UNC", "new_missed", "new, not covered" },
    [CHANGE_LOST] = { "LBC", "lost", "no longer covered" },
    [CHANGE_INCLUDED_MISSED] = { "UIC", "included_missed", "newly measured, not covered" },
    [CHANGE_STILL_MISSED] = { "UBC", "still_missed", "still not covered" },
    [CHANGE_GAINED] = { "GBC", "gained", "newly covered" },
    [CHANGE_INCLUDED_HIT] = { "GIC", "included_hit", "newly measured, covered" },
    [CHANGE_NEW_HIT] = { "GNC", "new_hit", "new, covered" },
    [CHANGE_STILL_HIT] = { "CBC", "still_hit", "still covered" },
    [CHANGE_EXCLUDED_MISSED] = { "EUB", "excluded_missed", "no longer measured, was not covered" },
    [CHANGE_EXCLUDED_HIT] = { "ECB", "excluded_hit", "no longer measured, was covered" },
    [CHANGE_DELETED_MISSED] = { "DUB", "deleted_missed", "deleted, was not covered" },
    [CHANGE_DELETED_HIT] = { "DCB", "deleted_hit", "deleted, was covered" },
};

const char *change_code(enum change change)
{
    return names[change].code;
}

const char *change_words(enum change change)
{
    return names[change].words;
}

const char *change_key(enum change change)
{
    return names[change].key;
}

const char *gist_words(enum change gist)
{
    return gist == CHANGE_NEW_MISSED ? "new and missed" : change_key(gist);
}

/* A module that no test loads any more is missing from some tools' reports, and a whole kind of
 * data goes with one option. */
enum change gist_of(const struct file_changes *file, enum metric metric, enum change change)
{
    if (change == CHANGE_NEW_MISSED || change == CHANGE_INCLUDED_MISSED)
        return CHANGE_NEW_MISSED;
    if (change == CHANGE_LOST || (change == CHANGE_EXCLUDED_HIT && file->has_dropped[metric]))
        return CHANGE_LOST;
    return change == CHANGE_GAINED ? change : CHANGE_KINDS;
}

uint64_t gist_count(const struct file_changes *file, enum metric metric, enum change gist)
{
    uint64_t count = 0;

    for (enum change change = 0; change < CHANGE_KINDS; change++)
        count += gist_of(file, metric, change) == gist ? file->counts.of[metric][change] : 0;
    return count;
}

uint64_t gist_total(const struct changes *changes, enum metric metric, enum change gist)
{
    uint64_t count = 0;

    for (size_t i = 0; i < changes->files.count; i++)
        count += gist_count(&changes->files.items[i], metric, gist);
    return count;
}

static void add_place(place_list *places, uint32_t line, enum metric metric)
{
    struct change_place *last = places->count > 0 ? &places->items[places->count - 1] : NULL;

    if (last && last->metric == metric && line - last->lines.last <= (metric == METRIC_LINES))
        last->lines.last = line;
    else
        VEC_PUSH(*places, (struct change_place){ { line, line }, metric });
}

static int compare_places(const void *a, const void *b)
{
    const struct change_place *x = a, *y = b;

    return x->lines.first != y->lines.first ? COMPARE(x->lines.first, y->lines.first)
                                            : COMPARE(x->metric, y->metric);
}

place_list gist_places(const struct file_changes *file, enum change gist)
{
    place_list places = { 0 };

    for (size_t i = 0; i < file->lines.count; i++)
        if (gist_of(file, METRIC_LINES, file->lines.items[i].change) == gist)
            add_place(&places, file->lines.items[i].number, METRIC_LINES);
    for (size_t i = 0; i < file->records.count; i++) {
        struct record_change record = file->records.items[i];

        if (gist_of(file, record.metric, record.change) == gist &&
            gist_of(file, METRIC_LINES, change_of_line(file, record.line)) != gist)
            add_place(&places, record.line, record.metric);
    }
    VEC_SORT(places, compare_places);
    if (!file->file && places.count > 0) {
        places.items[0] = (struct change_place){ 0 };
        places.count = 1;
    }
    return places;
}

void change_place_append(struct buffer *out, struct change_place place)
{
    if (place.lines.last == 0)
        buffer_add_string(out, "(no longer measured)");
    else
        line_range_append(out, place.lines);
    if (place.metric != METRIC_LINES)
        buffer_format(out, " (%s)", metric_singular(place.metric));
}

void place_append(struct buffer *out, const char *path, const struct escapes *escapes,
                  const struct change_place *place)
{
    text_append(out, span_of(path), escapes);
    if (!place)
        return;
    buffer_add_char(out, place->lines.last == 0 ? ' ' : ':');
    change_place_append(out, *place);
}

const char *changes_why_no_patch(const struct changes *changes)
{
    if (changes->counts.patch.found > 0)
        return NULL;
    if (changes->diff_files > 0 && changes->diff_files_found == 0)
        return "no file of the diff matches a file of the coverage data";
    if (changes->is_patch_in_doubt)
        return "the changed lines cannot all be found";
    return "the diff adds or changes no measured line";
}

bool change_occurs(const struct change_counts *counts, enum change change)
{
    for (enum metric metric = 0; metric < METRICS; metric++)
        if (counts->of[metric][change] > 0)
            return true;
    return false;
}

bool file_has_changes(const struct file_changes *file)
{
    for (enum change change = 0; change < CHANGE_KINDS; change++)
        if (!change_is_still(change) && change_occurs(&file->counts, change))
            return true;
    return false;
}

bool next_changed_range(const struct file_changes *file, enum change change, size_t *cursor,
                        struct line_range *range)
{
    const struct line_change *lines = file->lines.items;
    size_t at = *cursor;

    while (at < file->lines.count && lines[at].change != change)
        at++;
    if (at == file->lines.count)
        return false;
    range->first = range->last = lines[at++].number;
    while (at < file->lines.count && lines[at].change == change &&
           lines[at].number == range->last + 1)
        range->last = lines[at++].number;
    *cursor = at;
    return true;
}

void line_range_append(struct buffer *out, struct line_range range)
{
    buffer_add_number(out, range.first);
    if (range.last > range.first) {
        buffer_add_char(out, '-');
        buffer_add_number(out, range.last);
    }
}

int record_change_compare(const void *a, const void *b)
{
    const struct record_change *x = a, *y = b;

    if (x->line != y->line)
        return COMPARE(x->line, y->line);
    if (x->metric != y->metric)
        return COMPARE(x->metric, y->metric);
    return COMPARE((uintptr_t)x->record, (uintptr_t)y->record);
}

enum change change_of_record(const struct file_changes *file, uint32_t line, enum metric metric,
                             const void *record)
{
    if (!file || file->records.count == 0)
        return CHANGE_KINDS;
    const struct record_change *found =
        bsearch(&(struct record_change){ record, line, .metric = metric }, file->records.items,
                file->records.count, sizeof *found, record_change_compare);

    return found ? found->change : CHANGE_KINDS;
}

int file_changes_compare(const void *a, const void *b)
{
    const struct file_changes *x = a, *y = b;
    int order = strcmp(x->path, y->path);

    /* A file of the baseline may be written as another of today's is. */
    return order ? order : COMPARE(!x->file, !y->file);
}

const struct file_changes *changes_of_file(const struct changes *changes, const struct file *file)
{
    return bsearch(&(struct file_changes){ .path = file->path.text, .file = file },
                   changes->files.items, changes->files.count, sizeof *changes->files.items,
                   file_changes_compare);
}

void changes_free(struct changes *changes)
{
    if (!changes)
        return;
    for (size_t i = 0; i < changes->files.count; i++) {
        free(changes->files.items[i].lines.items);
        free(changes->files.items[i].records.items);
    }
    free(changes->files.items);
    for (size_t i = 0; i < changes->unmeasured.count; i++)
        line_set_free(&changes->unmeasured.items[i].lines);
    free(changes->unmeasured.items);
    doubts_free(&changes->guesses);
    arena_free(&changes->paths);
    free(changes);
}

static int compare_with_line(const void *number, const void *line)
{
    return COMPARE(*(const uint32_t *)number, ((const struct line_change *)line)->number);
}

enum change change_of_line(const struct file_changes *file, uint32_t number)
{
    if (file->lines.count == 0)
        return CHANGE_KINDS;
    const struct line_change *line =
        bsearch(&number, file->lines.items, file->lines.count, sizeof *line, compare_with_line);

    return line ? line->change : CHANGE_KINDS;
}
