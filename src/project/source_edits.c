#include "covfold/project/source_edits.h"

#include <inttypes.h>

#include "covfold/base/files.h"
#include "covfold/base/parallel.h"
#include "covfold/model/checksum.h"
#include "covfold/model/fingerprint.h"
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

struct source_edit source_edit_proven(const struct file *file, struct span source)
{
    const char *fingerprint = file_fingerprint(file);
    uint32_t line = first_changed_line(file, source);

    if (line == 0 && fingerprint && strcmp(fingerprint, fingerprint_of(source).text) != 0)
        return (struct source_edit){ EDIT_FINGERPRINT, 0 };
    return (struct source_edit){ line > 0 ? EDIT_CHECKSUM : EDIT_NONE, line };
}

struct source_edit source_edit_of(const struct file *file, struct span source, int64_t measured)
{
    struct source_edit proven = source_edit_proven(file, source);
    uint32_t line = 0;
    struct stat status;

    if (proven.sign != EDIT_NONE || (file_fingerprint(file) && !file->has_unknown_text))
        return proven;
    if (section_last_line(file->all) > span_count_lines(source))
        return (struct source_edit){ EDIT_SHORTER, section_last_line(file->all) };
    /* A .covfold file is newer than its counts, and lacks the fingerprint for a reason. */
    if (file->has_unknown_text ||
        (stat(file->identity->location, &status) == 0 && file_time(&status) > measured))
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

    if (edit.sign == EDIT_FINGERPRINT)
        return xstrdup("has changed since it was measured: its fingerprint differs");
    return xformat("%s changed since it was measured: line %" PRIu32 " %s",
                   edit.sign == EDIT_CHECKSUM ? "has" : "may have", edit.line, signs[edit.sign]);
}

void source_edit_report(const struct file *file, struct source_edit edit, struct diag *diag,
                        struct doubts *doubts, unsigned figures)
{
    if (edit.sign == EDIT_NONE)
        return;
    char *clause = source_edit_clause(edit);

    doubt_file(doubts, diag, edit.sign == EDIT_SHORTER ? FAULT_RANGE : FAULT_SOURCE, figures,
               file->identity,
               xformat("%s %s; measure again, or give --source-root the text that was measured",
                       file->identity->from_top, clause));
    free(clause);
}

struct checking {
    const struct sources *sources;
    VEC(struct file *) files;
    struct source_edit *edits; /* for each of them */
    int64_t measured;
};

static void check_file(void *context, size_t index, unsigned worker)
{
    const struct checking *work = context;
    const struct file *file = work->files.items[index];
    struct buffer text = { 0 };

    (void)worker;
    if (!sources_read(work->sources, file->identity->location, &text))
        work->edits[index] = source_edit_proven(file, buffer_span(&text));
    buffer_free(&text);
}

/* Runs `check` for each of the files, reports the edits that it finds, and ends the work. */
static void check_files(const struct runtime *rt, struct checking *work, task_fn *check,
                        struct doubts *doubts)
{
    work->edits = xcalloc(work->files.count + 1, sizeof *work->edits);
    parallel_for(rt, "Checking", work->files.count, check, work);
    for (size_t i = 0; i < work->files.count; i++)
        source_edit_report(work->files.items[i], work->edits[i], rt->diag, doubts, DOUBTED_COUNTS);
    free(work->edits);
    free(work->files.items);
}

void doubt_edited_sources(const struct runtime *rt, const struct sources *sources,
                          const struct coverage *coverage, bool by_checksums, struct doubts *doubts)
{
    struct checking work = { .sources = sources };

    for (size_t i = 0; i < coverage->files.count; i++) {
        struct file *file = coverage->files.items[i];

        if ((by_checksums && file->checksums.count > 0) || file_fingerprint(file))
            VEC_PUSH(work.files, file);
    }
    check_files(rt, &work, check_file, doubts);
}

/* A fingerprint tells of the text, so a file that may not be shown gets none. */
static void fingerprint_file(void *context, size_t index, unsigned worker)
{
    const struct checking *work = context;
    struct file *file = work->files.items[index];
    struct buffer text = { 0 };
    bool is_read = !sources_read_to_publish(work->sources, file->identity, false, &text);

    (void)worker;
    if (is_read)
        work->edits[index] = source_edit_of(file, buffer_span(&text), work->measured);
    if (!is_read || work->edits[index].sign != EDIT_NONE)
        file->has_unknown_text = true;
    else if (!file_fingerprint(file))
        VEC_PUSH(file->fingerprints,
                 (struct checksum_record){
                     file_intern(file, span_of(fingerprint_of(buffer_span(&text)).text)),
                     .input = &file->path });
    buffer_free(&text);
}

void fingerprint_sources(const struct runtime *rt, const struct sources *sources,
                         const struct doubts *doubts, struct coverage *coverage)
{
    struct checking work = { .sources = sources, .measured = coverage->measured };

    for (const struct doubt *it = doubts->items; it && it < doubts->items + doubts->count; it++)
        for (size_t i = 0; it->figures & DOUBTED_COUNTS && i < it->files.count; i++) {
            struct file *file = coverage_find(coverage, it->files.items[i]->key);

            if (file) {
                file->has_unknown_text |= file->has_fresh_counts;
                file->has_fresh_counts = false;
            }
        }
    for (size_t i = 0; i < coverage->files.count; i++)
        if (coverage->files.items[i]->has_fresh_counts)
            VEC_PUSH(work.files, coverage->files.items[i]);
    check_files(rt, &work, fingerprint_file, NULL);
}
