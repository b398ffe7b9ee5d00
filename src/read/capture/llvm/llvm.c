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

/* Returns whether any is left. */
static bool choose_programs(struct llvm_build *build, const struct strings *profiles)
{
    const struct capture_options *options = build->locator->options;
    bool is_any_kept = false, has_any_run = false, is_any_missed = false;

    build_leave_out_outdated(build);
    for (size_t i = 0; i < build->programs.count; i++) {
        struct program *program = &build->programs.items[i];

        program->is_left_out |=
            !options->all && !options->initial && !build->is_foreign && !program_has_run(program);
        is_any_kept |= !program->is_left_out;
        has_any_run |= !program->is_left_out && (program_has_run(program) || build->is_foreign);
        is_any_missed |= !program->is_left_out && !program_has_run(program) && !build->is_foreign;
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
        build.is_foreign |= build.programs.items[i].image.is_foreign;
    }
    profiles_read(&build, &files->profiles);
    if (!diag_stopped(rt->diag) && choose_programs(&build, &files->profiles)) {
        for (size_t i = 0; i < build.programs.count; i++)
            if (!build.programs.items[i].is_left_out)
                coverage->measured = MIN(coverage->measured, build.programs.items[i].image.time);
        if (build.is_foreign && !via_tools)
            diag_note(rt->diag, FAULT_UNSUPPORTED, NOWHERE,
                      "a program or profile is in a format that llvm-profdata and llvm-cov must "
                      "read, which is slower; --via-gcov asks for that");
        if (build.is_foreign || via_tools)
            build_export(&build, &files->profiles);
        else
            build_add_records(&build);
    }
    build_free(&build);
}
