#include "covfold/project/source_edits.h"

#include <inttypes.h>

#include "covfold/base/files.h"
#include "covfold/base/parallel.h"
#include "covfold/model/checksum.h"
#include "covfold/source/outline.h"

/* Returns the first line that is not what was measured, or 0. A line that is gone is one. */
static uint32_t first_changed_line(const struct file *file, struct span source)
{
    struct span rest = source, line = { source.data, 0 };
    uint32_t number = 0;

    for (size_t i = 0; i < file->checksums.count; i++) {
        const struct checksum_record *record = &file->checksums.items[i];
        struct checksum claimed;

        if (record->line == 0 || !checksum_parse(name_span(record->value), &claimed))
            continue;
        while (number < record->line && span_take_line(&rest, &line))
            number++;
        if (number < record->line || !checksum_fits(&claimed, line, number))
            return record->line;
    }
    return 0;
}

/* A guess: returns the first count that no producer would have put where it is, or 0. LLVM and Go
 * count the comments amid code, but no run of counts starts or ends on one. This text has gained
 * its first line since it was measured, so the answer is 1:
 *
 *     count  line
 *       4     1   // Doubles x.
 *             2   int twice(int x)
 *       4     3   {
 *             4       return 2 * x;
 *             5   }
 *
 * V8 counts every line, so its counts tell nothing. */
static uint32_t first_stray_count(const struct file *file, struct span source)
{
    const struct language *language = language_of(name_span(&file->path));
    const struct line *lines = file->all->lines.items;
    size_t count = file->all->lines.count;
    struct outline outline = { 0 };
    uint32_t stray = 0;

    outline_build(&outline, language, source);
    bool counts_all = 10 * count >= 9 * outline.lines.count;

    for (size_t i = 0; i < count && !counts_all && stray == 0; i++) {
        bool is_amid = i > 0 && i + 1 < count && lines[i + 1].number - lines[i - 1].number == 2;

        if (line_kind(&outline, lines[i].number) < LINE_DIRECTIVE &&
            (!is_amid || language_has(language, LANGUAGE_EXACT_LINES)))
            stray = lines[i].number;
    }
    outline_free(&outline);
    return stray;
}

struct source_edit source_edit_of(const struct file *file, struct span source, int64_t measured)
{
    uint32_t line = first_changed_line(file, source);
    struct stat status;

    if (line > 0)
        return (struct source_edit){ EDIT_CHECKSUM, line };
    if (section_last_line(file->all) > span_count_lines(source))
        return (struct source_edit){ EDIT_SHORTER, section_last_line(file->all) };
    if (stat(file->identity->location, &status) == 0 && file_time(&status) > measured)
        line = first_stray_count(file, source);
    return (struct source_edit){ line > 0 ? EDIT_NO_CODE : EDIT_NONE, line };
}

char *source_edit_clause(struct source_edit edit)
{
    static const char *const signs[] = {
        [EDIT_CHECKSUM] = "differs from its checksum",
        [EDIT_SHORTER] = "has a count but is past the end",
        [EDIT_NO_CODE] = "has a count but no code",
    };

    return xformat("%s changed since it was measured: line %" PRIu32 " %s",
                   edit.sign == EDIT_CHECKSUM ? "has" : "may have", edit.line, signs[edit.sign]);
}

void source_edit_report(const struct file *file, struct source_edit edit, struct diag *diag,
                        struct doubts *doubts, unsigned figures)
{
    if (edit.sign == EDIT_NONE)
        return;
    char *clause = source_edit_clause(edit);

    doubt_file(edit.sign == EDIT_NO_CODE ? NULL : doubts, diag,
               edit.sign == EDIT_SHORTER ? FAULT_RANGE : FAULT_SOURCE, figures, file->identity,
               xformat("%s %s; measure again, or give --source-root the text that was measured",
                       file->identity->from_top, clause));
    free(clause);
}

struct checking {
    const struct sources *sources;
    file_list files;
    uint32_t *changed_lines;
};

static void check_file(void *context, size_t index, unsigned worker)
{
    const struct checking *work = context;
    const struct file *file = work->files.items[index];
    struct buffer text = { 0 };

    (void)worker;
    if (!sources_read(work->sources, file->identity->location, &text))
        work->changed_lines[index] = first_changed_line(file, buffer_span(&text));
    buffer_free(&text);
}

void doubt_edited_sources(const struct runtime *rt, const struct sources *sources,
                          const struct coverage *coverage, struct doubts *doubts)
{
    struct checking work = { .sources = sources };

    for (size_t i = 0; i < coverage->files.count; i++)
        if (coverage->files.items[i]->checksums.count > 0)
            VEC_PUSH(work.files, coverage->files.items[i]);
    work.changed_lines = xcalloc(work.files.count + 1, sizeof *work.changed_lines);
    parallel_for(rt, "Checking", work.files.count, check_file, &work);
    for (size_t i = 0; i < work.files.count; i++)
        if (work.changed_lines[i] > 0)
            source_edit_report(work.files.items[i],
                               (struct source_edit){ EDIT_CHECKSUM, work.changed_lines[i] },
                               rt->diag, doubts, DOUBTED_COUNTS);
    free(work.changed_lines);
    free(work.files.items);
}
