#include "llvm.h"

#include "covfold/base/parallel.h"
#include "profile.h"

bool is_llvm_program(const char *path)
{
    struct image image;
    bool is_open = image_open(&image, path);

    if (is_open)
        image_close(&image);
    return is_open;
}

static struct program *copy_of(const struct llvm_build *build, const struct image *image)
{
    for (size_t i = 0; i < build->programs.count; i++) {
        const struct image *other = &build->programs.items[i].image;

        if (image->build_id.size > 0 && span_equal(image->build_id, other->build_id) &&
            span_equal(image->functions, other->functions))
            return &build->programs.items[i];
    }
    return NULL;
}

static void open_programs(struct llvm_build *build, const struct strings *paths)
{
    for (size_t i = 0; i < paths->count; i++) {
        struct program program = { .path = paths->items[i] };

        if (!image_open(&program.image, program.path))
            diag_error(build->rt->diag, FAULT_MISSING, (struct place){ .file = program.path },
                       "cannot read this program");
        else if (copy_of(build, &program.image))
            image_close(&program.image);
        else
            VEC_PUSH(build->programs, program);
    }
    for (size_t i = 0; i < build->programs.count; i++)
        pthread_mutex_init(&build->programs.items[i].runs.lock, NULL);
}

static void find_sources(void *context, size_t index, unsigned worker)
{
    struct llvm_build *build = context;

    (void)worker;
    if (!build->programs.items[index].image.is_foreign)
        program_find_sources(build, &build->programs.items[index]);
}

void program_report_damage(struct program *program, struct diag *diag)
{
    if (program->is_damaged && !program->is_left_out)
        diag_error(diag, FAULT_CORRUPT, (struct place){ .file = program->path }, DAMAGED_MAPPING);
    program->is_left_out |= program->is_damaged;
}

/* Clang's programs write to this one unless they are told otherwise. */
static void note_default_profile(struct diag *diag, const struct strings *profiles)
{
    for (size_t i = 0; i < profiles->count; i++)
        if (span_ends_with(span_of(profiles->items[i]), SPAN("/default" RAW_PROFILE)))
            diag_note(diag, FAULT_MISSING, (struct place){ .file = profiles->items[i] },
                      "each run overwrites this profile, so it has only the last; to keep them "
                      "all, set LLVM_PROFILE_FILE to DIR/%%p-%%m" RAW_PROFILE);
}

/* Twins of the same sources give the same records, whichever ran. */
static void warn_of_twin(struct diag *diag, const struct program *program)
{
    const struct program *twin = program->runs.twin;

    if (twin && program < twin && !twin->is_left_out && !twin->is_outdated &&
        (twin->sources.count != program->sources.count ||
         memcmp(twin->sources.items, program->sources.items,
                program->sources.count * sizeof *program->sources.items) != 0))
        diag_warn(diag, FAULT_MISMATCH, (struct place){ .file = program->path },
                  "no profile tells this program from %s, so both count as run; link them with "
                  "-Wl,--build-id",
                  twin->path);
}

/* Returns whether any is left. */
static bool choose_programs(struct llvm_build *build, const struct strings *profiles,
                            bool via_tools)
{
    const struct capture_options *options = build->locator->options;
    bool is_any_kept = false, has_any_run = false, is_any_missed = false;

    build_find_outdated(build);
    for (size_t i = 0; i < build->programs.count; i++) {
        struct program *program = &build->programs.items[i];
        bool has_run = !program->is_outdated && (program_has_run(program) || build->foreign_file);

        program->is_left_out |=
            (program->is_outdated && via_tools) || (!has_run && !options->all && !options->initial);
        if (program->is_left_out)
            continue;
        is_any_kept = true;
        if (program->is_outdated)
            continue;
        has_any_run |= has_run;
        is_any_missed |= !has_run;
        build->coverage->measured = MIN(build->coverage->measured, program->image.time);
        warn_of_twin(build->rt->diag, program);
    }
    if (is_any_missed)
        note_default_profile(build->rt->diag, profiles);
    if (!has_any_run && !options->initial && options->needs_counters && !build->has_other_counts)
        diag_error(build->rt->diag, FAULT_EMPTY, NOWHERE,
                   "no profile is of a program of this build; " PROFILE_PLACE);
    return is_any_kept && !diag_stopped(build->rt->diag);
}

static void build_free(struct llvm_build *build)
{
    for (size_t i = 0; i < build->programs.count; i++) {
        struct program *program = &build->programs.items[i];

        image_close(&program->image);
        name_set_free(&program->units);
        arena_free(&program->arena);
        pthread_mutex_destroy(&program->runs.lock);
        free(program->sources.items);
        free(program->runs.counters);
        free(program->runs.bits);
    }
    for (size_t i = 0; i < build->sources.in_order.count; i++) {
        struct source *source = build->sources.in_order.items[i];

        for (unsigned worker = 0; worker < build->rt->threads; worker++)
            free(source->regions[worker].slots);
        free(source->regions);
        draft_free(&source->draft);
        pthread_mutex_destroy(&source->lock);
    }
    free(build->programs.items);
    waiting_sources_free(&build->sources);
}

void llvm_capture(const struct runtime *rt, const struct source_locator *locator,
                  struct llvm_files *files, const char *test_name, bool via_tools,
                  struct coverage *coverage)
{
    struct llvm_build build = { rt,
                                locator,
                                test_name,
                                coverage,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .has_other_counts = coverage->files.count > 0 };

    open_programs(&build, &files->programs);
    parallel_for(rt, NULL, build.programs.count, find_sources, &build);
    for (size_t i = 0; i < build.programs.count; i++) {
        program_report_damage(&build.programs.items[i], rt->diag);
        if (build.programs.items[i].image.is_foreign)
            build.foreign_file = build.programs.items[i].path;
    }
    profiles_read(&build, &files->profiles);
    if (build.foreign_file && !via_tools)
        diag_note(rt->diag, FAULT_UNSUPPORTED, (struct place){ .file = build.foreign_file },
                  "this file is in a format that llvm-profdata and llvm-cov must read, which is "
                  "slower; --via-gcov asks for that");
    via_tools |= build.foreign_file != NULL;
    if (!diag_stopped(rt->diag) && choose_programs(&build, &files->profiles, via_tools)) {
        if (via_tools)
            build_export(&build, &files->profiles);
        else
            build_add_records(&build);
    }
    build_free(&build);
}
