#include "extent.h"

#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/project/git.h"
#include "covfold/source/languages.h"

/* configure works beside its log, and removes the objects but not what --coverage adds. */
static bool is_of_autoconf(struct span path)
{
    static const char *const names[] = { "conftest.gc??", "a-conftest.gc??",
                                         "conftest-conftest.gc??", NULL };

    return name_fits_any(path_base_name(path), names) &&
           directory_has(path_directory(path), "config.log") &&
           !directory_has(path_directory(path), "conftest.o");
}

bool is_compiler_probe(const char *path, size_t searched)
{
    /* The directories of Meson, SCons and Waf; and the notes of a compiler that read a pipe. */
    static const char *const probes[] = { "meson-private", ".sconf_temp", ".conf_check_*",
                                          "-.gc??",        "a--.gc??",    NULL };
    struct span below = span_after(span_of(path), searched);

    for (struct span name, parent = SPAN(""); span_take_field(&below, '/', &name); parent = name)
        if (name_fits_any(name, probes) ||
            (span_equal(parent, SPAN("CMakeFiles")) && !span_ends_with(name, SPAN(".dir"))))
            return true;
    return is_of_autoconf(span_of(path));
}

bool is_main_source(const struct file_identity *file)
{
    const struct language *language = language_of(span_of(file->location));

    return language && !language_has(language, LANGUAGE_HEADER);
}

/* Cargo's home may have any name. Returns where a package lies in it, or NULL. */
static const char *find_cargo_package(const char *path)
{
    static const char *const stores[] = { "/registry/src/", "/git/checkouts/" };
    static const char *const hashed[] = { "*-????????????????", NULL };

    for (size_t i = 0; i < COUNT_OF(stores); i++) {
        const char *store = strstr(path, stores[i]),
                   *name = store ? store + strlen(stores[i]) : NULL;

        if (name && name_fits_any((struct span){ name, strcspn(name, "/") }, hashed))
            return name;
    }
    return NULL;
}

/* How much of the path leads to where packages are installed; 0 if it does not. */
static size_t installation_size(const char *path)
{
    static const char *const at_root[] = {
        "/usr/include/",   "/usr/lib/",   "/usr/lib64/", "/usr/share/", "/usr/local/include/",
        "/usr/local/lib/", "/nix/store/", "/rustc/",     "/rust/deps/", "/usr/src/rustc-"
    };
    static const char *const anywhere[] = { "/include/c++/",
                                            "/lib/gcc/",
                                            "/lib/clang/",
                                            "/.conan/",
                                            "/.conan2/",
                                            "/vcpkg/installed/",
                                            "/vcpkg/buildtrees/",
                                            "/vcpkg_installed/",
                                            "/_deps/",
                                            "/.cache/CPM/",
                                            "/.hunter/",
                                            "/.xmake/packages/",
                                            "/.platformio/packages/",
                                            "/.pio/libdeps/",
                                            "/.cargo/registry/",
                                            "/.cargo/git/",
                                            "/.rustup/",
                                            "/lib/rustlib/",
                                            "/pkg/mod/",
                                            "/node_modules/",
                                            "/site-packages/" };
    const char *package = find_cargo_package(path);
    size_t size = package ? (size_t)(package - path) : 0;

    for (size_t i = 0; i < COUNT_OF(at_root); i++)
        if (span_starts_with(span_of(path), span_of(at_root[i])))
            size = MAX(size, strlen(at_root[i]));
    for (size_t i = 0; i < COUNT_OF(anywhere); i++)
        for (const char *at = path; (at = strstr(at, anywhere[i])); at++)
            size = MAX(size, (size_t)(at - path) + strlen(anywhere[i]));
    return size;
}

/* Whether a root has the path, with no installation on the way down. */
static bool has_path(const struct strings *roots, const char *path)
{
    size_t installation = installation_size(path);
    struct span rest;

    for (size_t i = 0; i < roots->count; i++)
        if (path_is_below(span_of(path), span_of(roots->items[i]), &rest) &&
            (size_t)(rest.data - path) >= installation)
            return true;
    return false;
}

/* A link in the project may lead out of it, and one outside may lead in. */
static bool has_file(const struct strings *roots, const struct file_identity *file)
{
    return has_path(roots, file->location) ||
           (strcmp(file->written, file->location) != 0 && has_path(roots, file->written));
}

bool is_installed(const struct file_identity *file, const struct strings *roots)
{
    return installation_size(file->location) > 0 && !has_file(roots, file);
}

static bool has_build_file(struct span directory)
{
    return directory_has(directory, "CMakeLists.txt") || directory_has(directory, "meson.build") ||
           directory_has(directory, "configure") || directory_has(directory, "Makefile");
}

/* The tree that a source belongs to: its repository, or the outermost directory with a build file,
 * or else its own. The caller frees it. */
static char *home_of(const char *source)
{
    struct span home = path_directory(span_of(source));
    char *repository = repository_around(home);

    for (struct span at = home; !repository && at.size > 1; at = path_directory(at))
        if (has_build_file(at))
            home = at;
    return repository ? repository : xspandup(home);
}

static void note_external(struct diag *diag, identity_list *files, const struct strings *roots)
{
    VEC_SORT(*files, identity_compare);
    const struct file_identity *example = files->items[0];

    /* One that is not installed is the likeliest to be missed. */
    for (size_t i = files->count; i-- > 0;)
        if (!is_installed(files->items[i], roots))
            example = files->items[i];
    diag_note(diag, FAULT_UNUSED, NOWHERE,
              "%zu source%s outside the project %s left out, such as %s; --source-root DIR adds to "
              "the project, and --external keeps all",
              files->count, files->count == 1 ? "" : "s", files->count == 1 ? "is" : "are",
              example->from_top);
}

/* Each directory is asked about once, and the order of the files makes no difference. */
static void add_homes(const struct coverage *coverage, const struct strings *roots,
                      struct strings *project)
{
    struct name_set directories = { 0 };
    struct arena arena = { 0 };

    for (size_t i = 0; i < coverage->files.count; i++) {
        const struct file_identity *file = coverage->files.items[i]->identity;

        if (!is_main_source(file) || is_installed(file, roots) ||
            !name_set_claim(&directories, &arena, path_directory(span_of(file->location))))
            continue;
        char *home = home_of(file->location);

        strings_add_once(project, span_of(home));
        free(home);
    }
    name_set_free(&directories);
    arena_free(&arena);
}

void drop_external_sources(struct coverage *coverage, const struct strings *roots,
                           struct diag *diag)
{
    struct strings project = { 0 };
    identity_list dropped = { 0 };

    strings_add_all(&project, roots);
    add_homes(coverage, roots, &project);
    for (size_t i = 0; i < coverage->files.count; i++) {
        struct file *file = coverage->files.items[i];
        const struct file_identity *identity = file->identity;
        /* Where the sources are not, nothing shows how far the project reaches. */
        bool is_external =
            is_installed(identity, roots) || (identity->exists && !has_file(&project, identity));

        for (size_t k = 0; is_external && k < file->sections.count; k++)
            section_free_records(file->sections.items[k]);
        if (is_external && !identity->is_excluded)
            VEC_PUSH(dropped, identity);
    }
    if (dropped.count > 0)
        note_external(diag, &dropped, roots);
    free(dropped.items);
    strings_free(&project);
}
