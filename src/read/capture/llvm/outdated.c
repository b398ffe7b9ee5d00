/* A build directory keeps programs that are no longer built. docs/llvm.md has the rules. */
#include "../extent.h"
#include "build.h"
#include "cargo.h"
#include "covfold/base/parallel.h"
#include "covfold/base/path.h"

/* What is known of a source today. */
struct text {
    int64_t time, newest_program;
    size_t programs;
    bool is_compared;         /* with the mappings of some of them */
    VEC(uint32_t) line_sizes; /* if so */
    bool fits_any;
    bool has_run, is_current; /* any of its programs */
};

struct review {
    struct llvm_build *build;
    struct text *texts; /* by source */
    bool **misfits;     /* by program and source; NULL for a program that is above suspicion */
    size_t outdated;
    char *example;
};

/* A program that ran, and was linked after the source was saved, has that text. */
static bool is_suspect(const struct program *program, const struct source *source,
                       const struct text *text)
{
    return source->is_wanted && source->file->exists && text->programs > 1 &&
           (!program_has_run(program) || text->time >= program->image.time);
}

static void survey(const struct review *review)
{
    const struct llvm_build *build = review->build;
    struct stat status;

    for (size_t i = 0; i < build->programs.count; i++) {
        const struct program *program = &build->programs.items[i];

        for (size_t k = 0; !program->is_left_out && k < program->sources.count; k++) {
            const struct source *source = program->sources.items[k];
            struct text *text = &review->texts[source->index];

            if (text->programs++ == 0 && source->is_wanted &&
                is_regular_file(source->file->location, &status))
                text->time = file_time(&status);
            text->has_run |= program_has_run(program);
            text->newest_program = MAX(text->newest_program, program->image.time);
        }
    }
    for (size_t i = 0; i < build->programs.count; i++) {
        const struct program *program = &build->programs.items[i];

        for (size_t k = 0; !program->is_left_out && k < program->sources.count; k++) {
            const struct source *source = program->sources.items[k];
            struct text *text = &review->texts[source->index];

            if (!is_suspect(program, source, text))
                continue;
            text->is_compared = true;
            if (!review->misfits[i])
                review->misfits[i] = xcalloc(build->sources.in_order.count, sizeof(bool));
        }
    }
}

static void measure_text(void *context, size_t index, unsigned worker)
{
    const struct review *review = context;
    const struct source *source = review->build->sources.in_order.items[index];
    struct text *text = &review->texts[index];
    struct buffer bytes = { 0 };

    (void)worker;
    if (text->is_compared &&
        !sources_read(review->build->locator->options->sources, source->file->location, &bytes))
        for (struct span rest = buffer_span(&bytes), line; span_take_line(&rest, &line);)
            VEC_PUSH(text->line_sizes, (uint32_t)line.size);
    buffer_free(&bytes);
}

static bool has_place(const struct text *text, position place)
{
    uint32_t line = line_of(place);

    return line > 0 && line <= text->line_sizes.count &&
           column_of(place) <=
               text->line_sizes.items[line - 1] + 1 + (line == 1 ? BYTE_ORDER_MARK.size : 0);
}

/* Almost any edit that moves code leaves a region outside the text. */
static void find_misfits(void *context, size_t index, unsigned worker)
{
    const struct review *review = context;
    const struct program *program = &review->build->programs.items[index];
    struct cursor section = cursor_over(program->image.functions);
    struct mapping mapping = { 0 };

    (void)worker;
    while (review->misfits[index] && section.rest.size > 0) {
        struct function_record record = take_function_record(&section);
        const struct unit *unit = program_unit(program, &record);

        if (!unit || !mapping_decode(&mapping, &record, unit->file_count) ||
            mapping.files.count == 0)
            continue;
        const struct source *home = unit->files[mapping.files.items[0]].source;
        const struct text *text = home ? &review->texts[home->index] : NULL;

        for (size_t i = 0; text && text->is_compared && i < mapping.ends.items[0]; i++) {
            const struct llvm_region *region = &mapping.regions.items[i];

            review->misfits[index][home->index] |=
                region->kind == REGION_CODE &&
                !(has_place(text, region->start) && has_place(text, region->end));
        }
    }
    mapping_free(&mapping);
}

static bool is_misfit(const struct review *review, size_t program, const struct source *source)
{
    return review->misfits[program] && review->misfits[program][source->index];
}

/* One that another program was built from since. Cargo goes by the dates of files, so they do too.
 */
static const struct source *changed_source(const struct review *review, size_t index)
{
    const struct program *program = &review->build->programs.items[index];

    for (size_t i = 0; i < program->sources.count; i++) {
        const struct source *source = program->sources.items[i];
        const struct text *text = &review->texts[source->index];

        if ((is_suspect(program, source, text) && is_misfit(review, index, source) &&
             text->fits_any) ||
            (source->file->is_rust && program->image.time < text->time &&
             text->time <= text->newest_program))
            return source;
    }
    return NULL;
}

/* A remapped path may lead nowhere too, but then its directories are not there either, and the
 * programs that ran have it. */
static const struct source *deleted_source(const struct review *review,
                                           const struct program *program)
{
    for (size_t i = 0; i < program->sources.count; i++) {
        const struct source *source = program->sources.items[i];

        if (source->is_wanted && identity_is_deleted(source->file) &&
            is_main_source(source->file) &&
            (!review->texts[source->index].has_run ||
             directory_has(path_directory(path_directory(span_of(source->file->location))), ".")))
            return source;
    }
    return NULL;
}

static bool has_own_source(const struct review *review, const struct program *program)
{
    for (size_t i = 0; i < program->sources.count; i++) {
        const struct source *source = program->sources.items[i];

        if (source->is_wanted && source->file->exists && is_main_source(source->file) &&
            review->texts[source->index].programs == 1)
            return true;
    }
    return false;
}

/* Cargo gives a second name to the build of a program that it used last. */
static bool is_more_current(const struct program *a, const struct program *b)
{
    if (a->is_outdated != b->is_outdated)
        return b->is_outdated;
    if (!a->is_outdated && (program_has_run(a) || program_has_run(b)))
        return !program_has_run(b);
    return a->image.has_links != b->image.has_links ? a->image.has_links
                                                    : a->image.time > b->image.time;
}

/* Whether there is such a build of its cargo target. */
static bool is_replaced(const struct llvm_build *build, const struct program *program)
{
    struct strings variants = { 0 };
    struct stat status;
    bool is_found = false;

    cargo_list_variants(program->path, &variants);
    for (size_t i = 0; i < variants.count; i++) {
        bool exists = is_regular_file(variants.items[i], &status);

        for (size_t k = 0; exists && k < build->programs.count; k++) {
            const struct program *other = &build->programs.items[k];

            is_found |= file_id_compare(other->image.id, file_id_of(&status)) == 0 &&
                        !other->is_left_out && is_more_current(other, program);
        }
    }
    strings_free(&variants);
    return is_found;
}

/* One note tells of them all. */
static void note_outdated(struct review *review, const struct program *program, const char *what,
                          const char *why)
{
    if (review->outdated++ == 0)
        review->example = xformat("%s (%s %s)", program->path, what, why);
}

static void judge_by_sources(struct review *review)
{
    const struct llvm_build *build = review->build;
    bool is_any_whole = false;

    for (size_t i = 0; i < build->programs.count; i++) {
        const struct program *program = &build->programs.items[i];
        bool is_whole = !deleted_source(review, program);

        for (size_t k = 0; !program->is_left_out && k < program->sources.count; k++) {
            const struct source *source = program->sources.items[k];

            review->texts[source->index].fits_any |= !is_misfit(review, i, source);
            is_any_whole |= is_whole && source->is_wanted && source->file->exists;
        }
    }
    for (size_t i = 0; i < build->programs.count; i++) {
        struct program *program = &build->programs.items[i];
        const struct source *changed = changed_source(review, i);
        const struct source *deleted = is_any_whole ? deleted_source(review, program) : NULL;

        program->is_outdated =
            changed || (deleted && (deleted->file->is_rust || (!program_has_run(program) &&
                                                               !has_own_source(review, program))));
        if (program->is_outdated && !program->is_left_out)
            note_outdated(review, program, (changed ? changed : deleted)->file->from_top,
                          changed ? "has changed" : "is gone");
    }
}

static void leave_out_replaced(struct review *review)
{
    for (size_t i = 0; i < review->build->programs.count; i++) {
        struct program *program = &review->build->programs.items[i];

        if (program->is_left_out || (program_has_run(program) && !program->is_outdated) ||
            !is_replaced(review->build, program))
            continue;
        program->is_left_out = true;
        if (!program->is_outdated)
            note_outdated(review, program, "cargo", "has built it again");
    }
}

/* A program that has only not been built again may be all that tells of an untested source. */
static void choose_stand_ins(const struct review *review)
{
    const struct llvm_build *build = review->build;

    for (size_t i = 0; i < build->programs.count; i++) {
        const struct program *program = &build->programs.items[i];

        for (size_t k = 0; !program->is_left_out && k < program->sources.count; k++) {
            struct source *source = program->sources.items[k];
            struct text *text = &review->texts[source->index];

            text->is_current |= !program->is_outdated;
            if (text->is_current || !source->file->exists)
                source->stand_in = NULL;
            else if (!source->stand_in || program->image.time > source->stand_in->image.time)
                source->stand_in = program;
        }
    }
}

void build_find_outdated(struct llvm_build *build)
{
    size_t programs = build->programs.count, sources = build->sources.in_order.count;
    struct review review = { build, xcalloc(sources, sizeof *review.texts),
                             .misfits = xcalloc(programs, sizeof *review.misfits) };

    for (size_t i = 0; i < programs; i++)
        build->programs.items[i].is_left_out |= is_build_script(build->programs.items[i].path);
    survey(&review);
    parallel_for(build->rt, NULL, sources, measure_text, &review);
    parallel_for(build->rt, NULL, programs, find_misfits, &review);
    judge_by_sources(&review);
    leave_out_replaced(&review);
    choose_stand_ins(&review);
    if (review.outdated > 0)
        diag_note(build->rt->diag, FAULT_SOURCE, NOWHERE, "%zu program%s of an older build %s %s",
                  review.outdated, review.outdated == 1 ? "" : "s",
                  review.outdated == 1 ? "is passed over:" : "are passed over, such as",
                  review.example);
    for (size_t i = 0; i < programs; i++)
        free(review.misfits[i]);
    for (size_t i = 0; i < sources; i++)
        free(review.texts[i].line_sizes.items);
    free(review.texts);
    free(review.misfits);
    free(review.example);
}
