#include "shortfalls.h"

#include <stdio.h>

#include "covfold/project/source_edits.h"

static bool reads_alike(const struct sentence *a, const struct sentence *b)
{
    return a->target == b->target && strcmp(a->quote, b->quote) == 0 &&
           strcmp(a->after, b->after) == 0 && strcmp(a->before, b->before) == 0;
}

static bool is_within(struct span inner, struct span outer)
{
    return inner.size > 0 && outer.size > 0 && outer.data <= inner.data &&
           span_end(inner) <= span_end(outer);
}

/* Adds it unless it is about text that one of the first `covering` is about. */
static void add(struct shortfalls *shortfalls, const struct sentence *sentence, size_t covering)
{
    for (size_t i = 0; i < shortfalls->count; i++)
        if (reads_alike(sentence, &shortfalls->items[i]) ||
            (i < covering && is_within(sentence->subject, shortfalls->items[i].subject)))
            return;
    shortfalls->items[shortfalls->count++] = *sentence;
}

/* The last places are kept for what is only counted. */
static bool has_room(const struct shortfalls *shortfalls)
{
    return shortfalls->count + 2 < MOST_SHORTFALLS;
}

static void add_regions(struct quoter *quoter, const struct annotation *line,
                        struct shortfalls *shortfalls)
{
    position told_until = 0;
    struct sentence sentence;

    for (size_t i = 0, tried = 0;
         i < line->region_count && has_room(shortfalls) && tried < MOST_SHORTFALLS; i++) {
        const struct region *region = &line->regions[i];

        if (!is_missed_part(line, region) || region->text.end <= told_until)
            continue;
        sentence_of_missed_region(quoter, region, &sentence);
        add(shortfalls, &sentence, 0);
        told_until = region->text.end;
        tried++;
    }
}

static void add_branches(struct quoter *quoter, const struct annotation *line,
                         struct shortfalls *shortfalls)
{
    const struct section *section = quoter->file->all;
    size_t regions = shortfalls->count, untold = 0, of_exceptions = 0;
    struct sentence sentence;

    for (size_t i = 0; i < line->of_branches.records; i++) {
        const struct branch *branch = &line->branches[i];

        if (!branch_is_missed(branch))
            continue;
        if (branch_is_of_exception(section, (size_t)(branch - section->branches.items), false)) {
            of_exceptions++;
        } else if (has_room(shortfalls) && branch_label(branch)) {
            sentence_of_label(branch, &sentence);
            add(shortfalls, &sentence, 0);
        } else if (has_room(shortfalls) && sentence_of_branch(quoter, line, i, &sentence)) {
            add(shortfalls, &sentence, regions);
        } else {
            untold++;
        }
    }
    if (untold > 0) {
        sentence = (struct sentence){ .worth = TELLS_LITTLE };
        snprintf(sentence.after, sizeof sentence.after, "%zu of %u branches w%s never taken",
                 untold, line->of_branches.found, untold == 1 ? "as" : "ere");
        add(shortfalls, &sentence, 0);
    }
    if (of_exceptions > 0)
        add(shortfalls,
            &(struct sentence){ .after = "a branch for an exception was never taken",
                                .worth = TELLS_OF_EXCEPTION },
            0);
}

void shortfalls_of_line(struct quoter *quoter, const struct annotation *line,
                        struct shortfalls *shortfalls)
{
    struct sentence sentence;

    shortfalls->count = 0;
    add_regions(quoter, line, shortfalls);
    add_branches(quoter, line, shortfalls);
    size_t covering = shortfalls->count;

    for (size_t i = 0; i < line->of_conditions.records && has_room(shortfalls); i++) {
        if (line->conditions[i].count > 0 || line->conditions[i].unreachable)
            continue;
        sentence_of_condition(quoter, &line->conditions[i], &sentence);
        add(shortfalls, &sentence, covering);
    }
}

static bool has_columns(const struct annotation *line)
{
    bool has_any = line->region_count > 0 || (line->conditions && line->conditions->meaning);

    for (size_t i = 0; i < line->of_branches.records && !has_any; i++)
        has_any = column_of(branch_meaning(&line->branches[i]).text.start) > 0;
    return has_any;
}

/* Text that has changed would be quoted wrongly. */
static struct span read_source(const struct output_subject *subject, const struct file *file,
                               struct buffer *text)
{
    if (sources_read_to_publish(subject->sources, file->identity, false, text) ||
        source_edit_of(file, buffer_span(text), subject->coverage->measured).sign != EDIT_NONE)
        text->size = 0;
    return buffer_span(text);
}

static bool is_changed(const struct file_changes *patch, uint32_t line)
{
    return change_of_line(patch, line) == CHANGE_NEW_HIT;
}

void file_each_shortfall(const struct output_subject *subject, const struct file *file,
                         const struct file_changes *patch, shortfall_fn *take, void *context)
{
    struct annotator annotator = { file->all, .functions = &(struct function_groups){ 0 } };
    struct quoter quoter = { subject->sources, .file = file };
    struct buffer text = { 0 };
    struct shortfalls shortfalls;

    for (struct annotation line; next_annotation(&annotator, &line);) {
        if (line.state != LINE_PARTIAL || (patch && !is_changed(patch, line.number)))
            continue;
        if (!quoter.source.data && has_columns(&line))
            quoter.source = read_source(subject, file, &text);
        shortfalls_of_line(&quoter, &line, &shortfalls);
        for (size_t i = 0; i < shortfalls.count; i++)
            take(context, file, line.number, &shortfalls.items[i]);
    }
    quoter_free(&quoter);
    buffer_free(&text);
}

struct postponed {
    const struct file *file;
    uint32_t line;
    struct sentence sentence;
};

struct postponing {
    shortfall_fn *take;
    void *context;
    VEC(struct postponed) later;
};

static void take_or_postpone(void *context, const struct file *file, uint32_t line,
                             const struct sentence *sentence)
{
    struct postponing *work = context;

    if (sentence->worth == TELLS_OF_EXCEPTION)
        VEC_PUSH(work->later, (struct postponed){ file, line, *sentence });
    else
        work->take(work->context, file, line, sentence);
}

void patch_each_shortfall(const struct output_subject *subject, shortfall_fn *take, void *context)
{
    struct postponing work = { take, .context = context };

    for (size_t i = 0; i < subject->changes->files.count; i++) {
        const struct file_changes *patch = &subject->changes->files.items[i];

        if (patch->file && patch->counts.patch.hit > 0)
            file_each_shortfall(subject, patch->file, patch, take_or_postpone, &work);
    }
    for (size_t i = 0; i < work.later.count; i++)
        take(context, work.later.items[i].file, work.later.items[i].line,
             &work.later.items[i].sentence);
    free(work.later.items);
}
