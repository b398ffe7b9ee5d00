/* Decides what each file needs, reads its source, and runs the filters in their order. */
#include "covfold/transform/filters.h"

#include <stdatomic.h>

#include "checks.h"
#include "covfold/base/parallel.h"
#include "covfold/source/generated.h"
#include "markers.h"
#include "rewrite.h"

/* What a worker keeps from file to file. */
struct scratch {
    struct buffer source;
    struct outline outline;
    struct structure structure;
};

struct filtering {
    struct diag *diag;
    const struct filter_options *options;
    const struct sources *sources;
    struct coverage *coverage;
    struct markers markers;
    struct patterns omit_lines, erase_functions;
    struct regex *c_files, *java_files, *perl_files;
    struct scratch *scratch;
    atomic_bool has_dropped;
};

static bool wants_markers(const struct filter_options *options)
{
    return options->on[FILTER_REGION] || options->on[FILTER_BRANCH_REGION];
}

static bool wants_noncode_dropped(const struct filter_options *options)
{
    const bool *on = options->on;

    return on[FILTER_BLANK] || on[FILTER_BRACE] || on[FILTER_DIRECTIVE] || on[FILTER_INITIALIZER];
}

/* Of C and C++ files. */
static bool wants_code(const struct filter_options *options)
{
    return wants_noncode_dropped(options) || options->on[FILTER_BRANCH] ||
           options->on[FILTER_TRIVIAL];
}

/* Of any file. */
static bool wants_lines(const struct filter_options *options)
{
    return options->on[FILTER_BLANK] || options->on[FILTER_RANGE] || options->checksums ||
           options->omit_lines.count > 0;
}

bool filters_read_sources(const struct filter_options *options)
{
    return wants_code(options) || wants_lines(options) || wants_markers(options) ||
           options->on[FILTER_GENERATED] || options->on[FILTER_TESTS];
}

static bool drops_records(const struct filter_options *options)
{
    for (enum filter filter = 0; filter < FILTER_KINDS; filter++)
        if (options->on[filter] && filter != FILTER_FUNCTION)
            return true;
    return wants_lines(options) || options->erase_functions.count > 0 ||
           options->settings.no_exception_branches ||
           options->settings.excessive_count < UINT64_MAX;
}

bool filters_are_idle(const struct filter_options *options)
{
    return !drops_records(options) && !options->one_record_per_function && !options->demangle &&
           !options->settings.ignore_unreachable_flag;
}

static void apply_markers(const struct filtering *filtering, struct filtered_file *target,
                          struct span source)
{
    struct line_set marked[MARKERS] = { 0 };

    markers_find(&filtering->markers, target->file->path.text, source, marked);
    filter_marked(target, marked);
    if (filtering->options->gcovr_markers)
        filter_gcovr_marked(target, source);
    for (enum marker marker = 0; marker < MARKERS; marker++)
        line_set_free(&marked[marker]);
}

/* Reads as much of the source as the filters need, and applies its markers. */
static void read_source(const struct filtering *filtering, struct filtered_file *target, bool is_c,
                        struct scratch *scratch)
{
    const struct filter_options *options = filtering->options;
    const char *path = target->file->path.text;
    bool needs_code = is_c && wants_code(options);
    bool needs_lines = needs_code || wants_lines(options);
    bool needs_markers =
        wants_markers(options) && (target->file->is_captured || !options->markers_only_if_captured);
    bool needs_tests = options->on[FILTER_TESTS] && target->file->identity->is_rust;

    if (!needs_lines && !needs_markers && !needs_tests && !options->on[FILTER_MISSING] &&
        !options->on[FILTER_GENERATED])
        return;

    const char *failure =
        sources_read(filtering->sources, target->file->identity->location, &scratch->source);
    struct span source = buffer_span(&scratch->source);
    bool is_generated = !failure && options->on[FILTER_GENERATED] &&
                        source_is_generated(language_of(span_of(path)), source, target->diag);

    if (is_generated)
        diag_note(target->diag, FAULT_UNUSED, (struct place){ .file = path },
                  "this file is left out, since its header says that it is generated");
    if (is_generated || (failure && options->on[FILTER_MISSING])) {
        section_free_records(&target->kept);
        target->kept = (struct section){ 0 };
        return;
    }
    if (failure) {
        diag_warn(target->diag, FAULT_SOURCE, (struct place){ path, 0 },
                  "cannot read the source (%s), so what depends on it is not filtered or checked",
                  failure);
        return;
    }
    if (needs_markers)
        apply_markers(filtering, target, source);
    if (needs_tests)
        filter_tests(target, filtering->sources, source);
    if (needs_lines) {
        outline_build(&scratch->outline, needs_code ? language_of(SPAN(".c")) : NULL, source);
        target->text = &scratch->outline;
    }
    if (needs_code) {
        structure_build(&scratch->structure, &scratch->outline);
        target->code = &scratch->structure;
    }
}

/* Branches go before lines, since a line that still has branches is taken for code. */
static void run_filters(const struct filtering *filtering, struct filtered_file *target)
{
    const struct filter_options *options = filtering->options;
    const bool *on = options->on;

    if (options->erase_functions.count > 0)
        filter_erased_functions(target, &filtering->erase_functions);
    if (target->code && on[FILTER_TRIVIAL])
        filter_trivial_functions(target);
    if (target->text && options->omit_lines.count > 0)
        filter_omitted_lines(target, &filtering->omit_lines);
    if (target->text)
        filter_beyond_end(target);

    if (on[FILTER_BRANCH] || on[FILTER_EXCEPTION] || options->settings.no_exception_branches)
        filter_exceptions(target, NULL);
    if (on[FILTER_BRANCH] || on[FILTER_ORPHAN])
        filter_orphans(target);
    if (target->code && on[FILTER_BRANCH])
        filter_unconditional_branches(target);
    if (on[FILTER_MCDC])
        filter_repeated_conditions(target);

    if (target->text && wants_noncode_dropped(options))
        filter_noncode_lines(target);

    if (target->text && options->checksums)
        check_checksums(target);
    if (options->settings.excessive_count < UINT64_MAX)
        check_counts(target, options->settings.excessive_count);
}

/* `extensions` is what an lcovrc key puts in place of the languages that have `trait`, or NULL. */
static bool is_in_language(struct span path, const struct regex *extensions, unsigned trait)
{
    return extensions ? regex_matches(extensions, path) : language_has(language_of(path), trait);
}

static bool derives_end_lines(const struct filtering *filtering, struct span path, bool is_c)
{
    const struct filter_settings *settings = &filtering->options->settings;

    return !settings->derive_no_end_lines &&
           (is_c || settings->derive_all_end_lines ||
            is_in_language(path, filtering->java_files, LANGUAGE_LCOV_JAVA) ||
            is_in_language(path, filtering->perl_files, LANGUAGE_LCOV_PERL));
}

static void filter_file(void *context, size_t task, unsigned worker)
{
    struct filtering *filtering = context;
    struct file *file = filtering->coverage->files.items[task];
    bool is_c = is_in_language(name_span(&file->path), filtering->c_files, LANGUAGE_LCOV_C);
    struct filtered_file target = {
        .diag = filtering->diag,
        .options = filtering->options,
        .file = file,
        .kept = file_records(file),
        .derive_end_lines = derives_end_lines(filtering, name_span(&file->path), is_c),
    };
    size_t records = section_size(&target.kept);

    read_source(filtering, &target, is_c, &filtering->scratch[worker]);
    run_filters(filtering, &target);
    if (section_size(&target.kept) < records) {
        filtering->has_dropped = true;
        for (size_t i = 0; i < file->sections.count; i++)
            section_keep_common(file->sections.items[i], &target.kept);
    }
    section_free_records(&target.kept);
}

/* `extensions` is a comma list of patterns, or NULL. */
static bool compile_extensions(struct diag *diag, const char *key, const char *extensions,
                               struct regex **regex)
{
    if (!extensions)
        return true;
    struct span rest = span_of(extensions), extension;
    struct buffer pattern = { 0 };

    buffer_add_string(&pattern, "\\.(?:");
    while (span_take_field(&rest, ',', &extension)) {
        buffer_add(&pattern, span_trim(extension));
        buffer_add_string(&pattern, rest.size > 0 ? "|" : "");
    }
    buffer_add_string(&pattern, ")$");
    *regex = regex_compile(diag, key, buffer_span(&pattern));
    buffer_free(&pattern);
    return *regex != NULL;
}

static bool compile_patterns(struct filtering *filtering)
{
    const struct filter_options *options = filtering->options;
    const struct filter_settings *settings = &options->settings;
    struct diag *diag = filtering->diag;

    return compile_extensions(diag, "c_file_extensions", settings->c_extensions,
                              &filtering->c_files) &&
           compile_extensions(diag, "java_file_extensions", settings->java_extensions,
                              &filtering->java_files) &&
           compile_extensions(diag, "perl_file_extensions", settings->perl_extensions,
                              &filtering->perl_files) &&
           markers_init(&filtering->markers, options, diag) &&
           patterns_init(&filtering->omit_lines, "--omit-lines", &options->omit_lines, diag) &&
           patterns_init(&filtering->erase_functions, "--erase-functions",
                         &options->erase_functions, diag);
}

static void filtering_free(struct filtering *filtering, unsigned workers)
{
    for (unsigned i = 0; i < workers; i++) {
        buffer_free(&filtering->scratch[i].source);
        outline_free(&filtering->scratch[i].outline);
        structure_free(&filtering->scratch[i].structure);
    }
    free(filtering->scratch);
    markers_free(&filtering->markers);
    patterns_free(&filtering->omit_lines);
    patterns_free(&filtering->erase_functions);
    regex_free(filtering->c_files);
    regex_free(filtering->java_files);
    regex_free(filtering->perl_files);
}

/* Returns whether any record was dropped. */
static bool filter_files(const struct runtime *rt, const struct filter_options *options,
                         const struct sources *sources, struct coverage *coverage)
{
    struct filtering filtering = {
        .diag = rt->diag,
        .options = options,
        .sources = sources,
        .coverage = coverage,
        .scratch = xcalloc(rt->threads, sizeof(struct scratch)),
    };

    if (compile_patterns(&filtering))
        parallel_for(rt, "Filtering", coverage->files.count, filter_file, &filtering);
    if (!diag_stopped(rt->diag)) {
        patterns_warn_unused(&filtering.omit_lines, "source line", rt->diag);
        patterns_warn_unused(&filtering.erase_functions,
                             options->demangle ? "demangled function name" : "function name",
                             rt->diag);
    }
    filtering_free(&filtering, rt->threads);
    return filtering.has_dropped;
}

bool filters_apply(const struct runtime *rt, const struct filter_options *options,
                   const struct sources *sources, struct coverage *coverage)
{
    if (!rewrite_records(rt, options, coverage))
        return false;
    bool has_dropped = drops_records(options) && filter_files(rt, options, sources, coverage);

    if (diag_stopped(rt->diag))
        return false;
    coverage->fold_aliases |= options->on[FILTER_FUNCTION];
    if (!has_dropped && !options->checksums && !options->on[FILTER_FUNCTION])
        return true;
    return coverage_finish(coverage, rt);
}
