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
    free(changes->unmeasured.items);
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
