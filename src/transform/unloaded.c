/* unloaded.c - --sources: files that no test has loaded. */
#include "covfold/base/parallel.h"
#include "covfold/project/diff_paths.h"
#include "covfold/project/source_search.h"
#include "covfold/source/roles.h"
#include "covfold/transform/gaps.h"

struct counting {
    const struct gaps *gaps;
    identity_list files;
};

/* No tool can measure a header without a function, or a module of types. */
static bool may_run(const struct roles *roles)
{
    const struct language *language = roles->outline.language;
    bool runs = !may_only_declare(language);

    for (uint32_t number = 1; outline_has_line(&roles->outline, number); number++)
        runs |= roles->lines[number].role >= ROLE_HEAD;
    return language_has(language, LANGUAGE_HEADER) ? roles->functions.count > 0 : runs;
}

static void count_file(void *context, size_t index, unsigned worker)
{
    const struct counting *work = context;
    const struct file_identity *file = work->files.items[index];
    const struct language *language = language_of(span_of(file->from_top));
    struct buffer text = { 0 };
    const char *failure = sources_read(work->gaps->sources, file->location, &text);
    struct roles roles = roles_of(language, buffer_span(&text));
    struct draft draft = { .excluded = roles_waived_lines(&roles) };
    bool counts = may_run(&roles);

    (void)worker;
    if (failure)
        diag_error(work->gaps->rt->diag, FAULT_SOURCE, (struct place){ .file = file->from_top },
                   "cannot count its lines for --sources: %s", failure);
    for (uint32_t number = 1; counts && outline_has_line(&roles.outline, number); number++)
        if (line_kind(&roles.outline, number) == LINE_CODE &&
            roles.lines[number].role != ROLE_NONE && !line_set_has(&draft.excluded, number))
            VEC_PUSH(draft.records.lines, (struct line){ .number = number });
    if (draft.records.lines.count > 0)
        coverage_add(work->gaps->coverage, &draft,
                     (struct section_origin){ file, SPAN(""), "--sources" });
    draft_free(&draft);
    roles_free(&roles);
    buffer_free(&text);
}

static struct strings find_sources(const struct gaps *gaps, const struct strings *patterns)
{
    struct strings found = { 0 };

    for (size_t i = 0; i < patterns->count; i++) {
        size_t before = found.count;

        sources_search(gaps->rt, gaps->sources, patterns->items[i], &found);
        if (found.count == before)
            diag_error(gaps->rt->diag, FAULT_UNUSED, NOWHERE,
                       "--sources '%s' matches no source; it must match a whole path or directory, "
                       "from the top",
                       patterns->items[i]);
    }
    strings_sort(&found);
    return found;
}

/* The inputs may have measured these very files on another machine, so they are placed as a diff's
 * are. */
bool gaps_count_as_missed(const struct gaps *gaps, const struct strings *patterns)
{
    struct strings found = find_sources(gaps, patterns);
    struct diff_path *paths = xcalloc(found.count + 1, sizeof *paths);
    struct counting work = { .gaps = gaps };

    for (size_t i = 0; i < found.count; i++) {
        bool is_repeat = i > 0 && strcmp(found.items[i - 1], found.items[i]) == 0;

        paths[i] = (struct diff_path){ is_repeat ? NULL : found.items[i], .start = START_AT_TOP };
    }
    project_place_diff(gaps->project, gaps->coverage, paths, found.count, false);
    for (const struct diff_path *path = paths; path < paths + found.count; path++) {
        if (!path->path || path->placement < UNMEASURED ||
            !project_would_keep(gaps->project, path->place))
            continue;
        if (path->placement == AMBIGUOUS)
            doubt_file(
                gaps->doubts, gaps->rt->diag, FAULT_PATH, DOUBTED_COUNTS, path->place,
                xformat("%s of --sources may be %s in the coverage data, and counts as missed "
                        "too; --substitute can line the paths up, or --exclude drop either",
                        path->path, path->candidates[0]->path.text));
        VEC_PUSH(work.files, project_file_at(gaps->project, span_of(path->path)));
    }
    parallel_for(gaps->rt, "Counting", work.files.count, count_file, &work);
    free(work.files.items);
    free(paths);
    strings_free(&found);
    return !diag_stopped(gaps->rt->diag) && coverage_finish(gaps->coverage, gaps->rt);
}
