/* Finds the files that a program's translation units list. */
#include "../extent.h"
#include "build.h"
#include "covfold/base/path.h"

/* A path as one program's units give it, after the directory that it starts from. */
struct known_path {
    struct name key;
    struct unit_file file;
};

struct finding {
    struct llvm_build *build;
    struct program *program;
    struct name_set known, sources;
    struct buffer key, path;
};

static bool is_outside(const struct source_locator *locator, const struct file_identity *file)
{
    return locator->options->no_external && is_installed(file, &locator->roots);
}

/* Cargo compiles a package where it lies, and keeps what its build script wrote in the project. */
static bool is_of_package(const struct source_locator *locator, const char *directory,
                          const struct file_identity *file)
{
    if (!file->is_rust || !strstr(file->location, "/out/"))
        return false;
    char *manifest = xformat("%s/Cargo.toml", directory);
    bool is_package =
        is_outside(locator, project_file_at(locator->options->project, span_of(manifest)));

    free(manifest);
    return is_package;
}

static struct source *source_at(struct llvm_build *build, struct span path, const char *directory)
{
    const struct file_identity *file =
        project_identify(build->locator->options->project, &(struct source_path){ .path = path });
    bool is_wanted = !file->is_excluded && !is_outside(build->locator, file) &&
                     !is_of_package(build->locator, directory, file);

    pthread_mutex_lock(&build->lock);
    struct source *source = waiting_source_at(&build->sources, path, sizeof *source);

    if (!source->file) {
        source->file = file;
        source->index = build->sources.in_order.count - 1;
        source->regions = xcalloc(build->rt->threads, sizeof *source->regions);
        pthread_mutex_init(&source->lock, NULL);
    }
    source->is_wanted |= is_wanted;
    pthread_mutex_unlock(&build->lock);
    return source;
}

/* A program stands in for the notes of an object, which lie where the search for sources starts. */
static struct unit_file find_file(struct finding *finding, struct object_records *listed,
                                  char *name, struct starts *starts)
{
    struct program *program = finding->program;
    const struct object object = { .notes = (char *)program->path };
    const char *directory = listed->compile_directory;
    bool is_new;

    buffer_set(&finding->key, span_of(path_is_absolute(span_of(name)) ? "" : directory));
    buffer_format(&finding->key, "\n%s", name);
    struct known_path *known = name_intern(&finding->known, &program->arena,
                                           buffer_span(&finding->key), sizeof *known, &is_new);

    if (is_new) {
        path_resolve(&finding->path, span_of(directory), span_of(name));
        known->file.spelling = span_of(arena_copy(&program->arena, buffer_span(&finding->path)));
        source_locator_place(finding->build->locator, &object, listed, name, starts,
                             &finding->path);
        known->file.source = source_at(finding->build, buffer_span(&finding->path), directory);
        if (name_set_claim(&finding->sources, &program->arena, buffer_span(&finding->path)))
            VEC_PUSH(program->sources, known->file.source);
    }
    return known->file;
}

static bool fill_unit(struct finding *finding, struct unit *unit, const struct file_list *list)
{
    struct strings paths = { 0 };
    struct object_records listed = { 0 };
    struct starts starts = { 0 };
    bool is_sound = file_list_unpack(list, &paths);

    for (size_t i = 1; is_sound && i < paths.count; i++) {
        is_sound = fits_tracefile(span_of(paths.items[i]));
        object_records_add_source(&listed)->path = xstrdup(paths.items[i]);
    }
    if (is_sound) {
        listed.compile_directory = xstrdup(paths.items[0]);
        unit->file_count = paths.count;
        unit->files = arena_alloc(&finding->program->arena, paths.count * sizeof *unit->files);
        unit->files[0] = (struct unit_file){ 0 };
        for (size_t i = 1; i < unit->file_count; i++)
            unit->files[i] = find_file(finding, &listed, paths.items[i], &starts);
    }
    starts_free(&starts);
    object_records_free(&listed);
    strings_free(&paths);
    return is_sound;
}

void program_find_sources(struct llvm_build *build, struct program *program)
{
    struct finding finding = { .build = build, .program = program };
    struct cursor section = cursor_over(program->image.file_lists);

    while (section.rest.size > 0 && !program->is_damaged) {
        struct file_list list = take_file_list(&section);
        uint64_t reference = reference_to(list.bytes);
        bool is_new;

        if (!section.overrun && list.version != MAPPING_OF_13 && list.version != MAPPING_OF_18) {
            program->image.is_foreign = true;
            break;
        }
        struct unit *unit = name_intern(&program->units, &program->arena,
                                        reference_bytes(&reference), sizeof *unit, &is_new);

        unit->program = program;
        unit->is_since_18 = list.version >= MAPPING_OF_18;
        program->is_damaged = section.overrun || (is_new && !fill_unit(&finding, unit, &list));
    }
    name_set_free(&finding.known);
    name_set_free(&finding.sources);
    buffer_free(&finding.key);
    buffer_free(&finding.path);
}

const struct unit *program_unit(const struct program *program, const struct function_record *record)
{
    return name_set_get(&program->units, reference_bytes(&record->file_list));
}
