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
};

struct sorting {
    struct llvm_build *build;
    struct text *texts; /* by source */
    bool **misfits;     /* by program and source; NULL for a program that is above suspicion */
};

/* A program that ran, and was linked after the source was saved, has that text. */
static bool is_suspect(const struct program *program, const struct source *source,
                       const struct text *text)
{
    return source->is_wanted && source->file->exists && text->programs > 1 &&
           (!program_has_run(program) || text->time >= program->image.time);
}

static void survey(const struct sorting *sorting)
{
    const struct llvm_build *build = sorting->build;
    struct stat status;

    for (size_t i = 0; i < build->programs.count; i++) {
        const struct program *program = &build->programs.items[i];

        for (size_t k = 0; !program->is_left_out && k < program->sources.count; k++) {
            const struct source *source = program->sources.items[k];
            struct text *text = &sorting->texts[source->index];

            if (text->programs++ == 0 && source->is_wanted &&
                is_regular_file(source->file->location, &status))
                text->time = file_time(&status);
            text->newest_program = MAX(text->newest_program, program->image.time);
        }
    }
    for (size_t i = 0; i < build->programs.count; i++) {
        const struct program *program = &build->programs.items[i];

        for (size_t k = 0; !program->is_left_out && k < program->sources.count; k++) {
            const struct source *source = program->sources.items[k];
            struct text *text = &sorting->texts[source->index];

            if (!is_suspect(program, source, text))
                continue;
            text->is_compared = true;
            if (!sorting->misfits[i])
                sorting->misfits[i] = xcalloc(build->sources.in_order.count, sizeof(bool));
        }
    }
}

static void measure_text(void *context, size_t index, unsigned worker)
{
    const struct sorting *sorting = context;
    const struct source *source = sorting->build->sources.in_order.items[index];
    struct text *text = &sorting->texts[index];
    struct buffer bytes = { 0 };

    (void)worker;
    if (text->is_compared &&
        !sources_read(sorting->build->locator->options->sources, source->file->location, &bytes))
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
    const struct sorting *sorting = context;
    const struct program *program = &sorting->build->programs.items[index];
    struct cursor section = cursor_over(program->image.functions);
    struct mapping mapping = { 0 };

    (void)worker;
    while (sorting->misfits[index] && section.rest.size > 0) {
        struct function_record record = take_function_record(&section);
        const struct unit *unit = program_unit(program, &record);

        if (!unit || !mapping_decode(&mapping, &record, unit->file_count) ||
            mapping.files.count == 0)
            continue;
        const struct source *home = unit->files[mapping.files.items[0]].source;
        const struct text *text = home ? &sorting->texts[home->index] : NULL;

        for (size_t i = 0; text && text->is_compared && i < mapping.ends.items[0]; i++) {
            const struct llvm_region *region = &mapping.regions.items[i];

            sorting->misfits[index][home->index] |=
                region->kind == REGION_CODE &&
                !(has_place(text, region->start) && has_place(text, region->end));
        }
    }
    mapping_free(&mapping);
}

static bool is_misfit(const struct sorting *sorting, size_t program, const struct source *source)
{
    return sorting->misfits[program] && sorting->misfits[program][source->index];
}

/* One that another program was built from since. Cargo goes by the dates of files, so they do too.
 */
static const struct source *changed_source(const struct sorting *sorting, size_t index)
{
    const struct program *program = &sorting->build->programs.items[index];

    for (size_t i = 0; i < program->sources.count; i++) {
        const struct source *source = program->sources.items[i];
        const struct text *text = &sorting->texts[source->index];

        if ((is_suspect(program, source, text) && is_misfit(sorting, index, source) &&
             text->fits_any) ||
            (source->file->is_rust && program->image.time < text->time &&
             text->time <= text->newest_program))
            return source;
    }
    return NULL;
}

/* Not a path that leads nowhere, as a remapped one may. */
static const struct source *deleted_source(const struct program *program)
{
    for (size_t i = 0; i < program->sources.count; i++) {
        const struct source *source = program->sources.items[i];

        if (source->is_wanted && identity_is_deleted(source->file) &&
            is_main_source(source->file) &&
            directory_has(path_directory(path_directory(span_of(source->file->location))), "."))
            return source;
    }
    return NULL;
}

static bool has_own_source(const struct sorting *sorting, const struct program *program)
{
    for (size_t i = 0; i < program->sources.count; i++) {
        const struct source *source = program->sources.items[i];

        if (source->is_wanted && source->file->exists && is_main_source(source->file) &&
            sorting->texts[source->index].programs == 1)
            return true;
    }
    return false;
}

/* A later build of its cargo target, or one that ran. */
static const struct program *replacement(const struct llvm_build *build,
                                         const struct program *program)
{
    const struct program *found = NULL;
    struct strings variants = { 0 };
    struct stat status;

    cargo_list_variants(program->path, &variants);
    for (size_t i = 0; i < variants.count; i++) {
        bool exists = is_regular_file(variants.items[i], &status);

        for (size_t k = 0; exists && k < build->programs.count; k++) {
            const struct program *other = &build->programs.items[k];

            if (file_id_compare(other->image.id, file_id_of(&status)) == 0 && !other->is_left_out &&
                (program_has_run(other) || other->image.time > program->image.time))
                found = other;
        }
    }
    strings_free(&variants);
    return found;
}

static void leave_out(const struct llvm_build *build, struct program *program, const char *what,
                      const char *why)
{
    program->is_left_out = true;
    diag_note(build->rt->diag, FAULT_SOURCE, (struct place){ .file = program->path },
              "this program is of an older build, so it is left out: %s %s", what, why);
}

static void judge(const struct sorting *sorting)
{
    const struct llvm_build *build = sorting->build;
    bool is_any_whole = false;

    for (size_t i = 0; i < build->programs.count; i++) {
        const struct program *program = &build->programs.items[i];

        for (size_t k = 0; !program->is_left_out && k < program->sources.count; k++) {
            const struct source *source = program->sources.items[k];

            sorting->texts[source->index].fits_any |= !is_misfit(sorting, i, source);
            is_any_whole = is_any_whole ||
                           (source->is_wanted && source->file->exists && !deleted_source(program));
        }
    }
    for (size_t i = 0; i < build->programs.count; i++) {
        struct program *program = &build->programs.items[i];
        const struct source *changed = changed_source(sorting, i);
        const struct source *deleted = is_any_whole ? deleted_source(program) : NULL;

        if (program->is_left_out)
            continue;
        if (changed)
            leave_out(build, program, changed->file->from_top, "has changed");
        else if (deleted && (deleted->file->is_rust ||
                             (!program_has_run(program) && !has_own_source(sorting, program))))
            leave_out(build, program, deleted->file->from_top, "is gone");
    }
}

void build_leave_out_outdated(struct llvm_build *build)
{
    size_t programs = build->programs.count, sources = build->sources.in_order.count;
    struct sorting sorting = { build, xcalloc(sources, sizeof *sorting.texts),
                               xcalloc(programs, sizeof *sorting.misfits) };

    for (size_t i = 0; i < programs; i++)
        build->programs.items[i].is_left_out |=
            is_of_build_script(path_base_name(span_of(build->programs.items[i].path)));
    survey(&sorting);
    parallel_for(build->rt, NULL, sources, measure_text, &sorting);
    parallel_for(build->rt, NULL, programs, find_misfits, &sorting);
    judge(&sorting);
    for (size_t i = 0; i < programs; i++) {
        struct program *program = &build->programs.items[i];
        const struct program *other =
            program->is_left_out || program_has_run(program) ? NULL : replacement(build, program);

        if (other)
            leave_out(build, program, path_base_name(span_of(other->path)).data, "replaces it");
        free(sorting.misfits[i]);
    }
    for (size_t i = 0; i < sources; i++)
        free(sorting.texts[i].line_sizes.items);
    free(sorting.texts);
    free(sorting.misfits);
}
