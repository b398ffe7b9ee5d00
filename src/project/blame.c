#include "blaming.h"
#include "covfold/base/parallel.h"

const struct commit *file_keep_commit(struct file *file, struct span id, struct span author,
                                      struct span full_name, int64_t time, int64_t zone)
{
    struct commit *commit = arena_alloc(&file->arena, sizeof *commit);

    *commit = (struct commit){ arena_copy(&file->arena, id), file_intern(file, author)->text,
                               file_intern(file, full_name)->text, time, zone };
    return commit;
}

/* POSIX has no "%z". */
bool parse_zone(struct span text, int64_t *offset)
{
    bool is_west = span_take_char(&text, '-');
    uint32_t hours, minutes = 0;

    if (!is_west && !span_take_char(&text, '+'))
        return span_equal(text, SPAN("Z"));
    struct span start = { text.data, MIN(text.size, 2) }, rest = span_after(text, start.size);

    span_take_char(&rest, ':');
    if (!span_take_u32(&start, &hours) || (rest.size > 0 && !span_take_u32(&rest, &minutes)))
        return false;
    *offset = ((int64_t)hours * 60 + minutes) * (is_west ? -60 : 60);
    return start.size == 0 && rest.size == 0 && minutes < 60;
}

static bool is_by_script(const struct blame_options *options)
{
    return callback_is_set(&options->script) && !options->script.builtin;
}

static void blame_file(void *context, size_t index, unsigned worker)
{
    struct blaming *blaming = context;
    const struct blame_options *options = blaming->options;
    struct file *file = blaming->coverage->files.items[index];
    bool by_script = is_by_script(options);
    uint64_t lines;
    bool is_read = sources_count_lines(blaming->sources, file->identity->location, &lines);

    (void)worker;
    if (by_script && (is_read || options->may_be_missing))
        blame_by_script(blaming, file, is_read ? &lines : NULL);
    else if (is_read)
        blame_by_git(blaming, file, lines);
}

static bool read_builtin_options(struct blaming *blaming)
{
    const char *ignored;
    struct strings patterns = { 0 };
    const struct builtin_option options[] = {
        { "--domain", .value = &blaming->domain },
        { "--prefix", .value = &blaming->prefix },
        { "--abbrev", .values = &patterns },
        { "--cache", .value = &ignored },
        { "--log", .value = &ignored },
        { .name = "--verify" },
        { 0 },
    };
    struct diag *diag = blaming->rt->diag;

    if (builtin_read_options(&blaming->options->script, diag, options, &blaming->domain))
        for (size_t i = 0; i < patterns.count; i++)
            VEC_PUSH(blaming->abbreviations,
                     regex_compile_substitution(diag, "--abbrev", span_of(patterns.items[i])));
    strings_free(&patterns);
    return !diag_stopped(diag);
}

bool blame_files(const struct runtime *rt, const struct blame_options *options,
                 const struct sources *sources, int64_t now, struct coverage *coverage,
                 struct doubts *doubts)
{
    struct blaming blaming = { rt,       options, sources,
                               coverage, now,     .lock = PTHREAD_MUTEX_INITIALIZER };

    /* Reading so many costs less than starting git for a file. */
    enum { COMMITS_PER_FILE = 4 };

    if (!is_by_script(options))
        last_changes_read(&blaming.last_changes, rt, sources_repository(sources),
                          COMMITS_PER_FILE * coverage->files.count);
    if (!options->script.builtin || read_builtin_options(&blaming))
        parallel_for(rt, "Finding authors", coverage->files.count, blame_file, &blaming);
    if (!blaming.has_commits && !diag_stopped(rt->diag))
        diag_error(rt->diag, FAULT_ANNOTATE, NOWHERE, "no source has an author: none %s",
                   options->asks_git || options->script.builtin
                       ? "is committed to a git repository here; run in the checkout, or give "
                         "--substitute if the sources have moved"
                       : "was found, or --annotate-script gave NONE for all");
    if (blaming.cut_off)
        doubt_file(
            doubts, rt->diag, FAULT_ANNOTATE, DOUBTED_AUTHORS, NULL,
            xformat("the clone is shallow, so older lines get the author and date of commit "
                    "%.10s; run `git fetch --unshallow`, or check out with the whole history",
                    blaming.cut_off));
    for (size_t i = 0; i < blaming.abbreviations.count; i++)
        regex_free(blaming.abbreviations.items[i]);
    free(blaming.abbreviations.items);
    last_changes_free(&blaming.last_changes);
    name_set_free(&blaming.first_commits);
    arena_free(&blaming.arena);
    return !diag_stopped(rt->diag);
}
