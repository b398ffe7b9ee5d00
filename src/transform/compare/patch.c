#include "patch.h"

#include <inttypes.h>

#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/project/source_edits.h"

/* Languages that have coverage tools. Any extension of a measured file counts too. */
static const char source_extensions[] =
    " .c .cc .cpp .cxx .c++ .cu .h .hh .hpp .hxx .inl .ipp .m .mm .adb .clj .cr .cs .d .dart .erl"
    " .ex .f .f90 .fs .go .groovy .hs .java .jl .js .cjs .mjs .jsx .kt .lua .ml .nim .php .pm .py"
    " .r .rb .rs .scala .sol .svelte .swift .ts .cts .mts .tsx .vb .vue .zig ";

struct review {
    struct diag *diag;
    const struct comparison *comparison;
    struct changes *changes;
    struct name_set extensions; /* of the measured files */
    struct name_set files;      /* that an entry has edited */
    struct arena arena;
    const char *stray; /* a changed source that is neither measured nor known to be in the tree */
};

struct diff_path *place_diff(const struct comparison *comparison, enum diff_side side)
{
    const struct diff *diff = comparison->diff;
    struct diff_path *paths = xcalloc(diff->files.count + 1, sizeof *paths);

    for (size_t i = 0; i < diff->files.count; i++) {
        const struct diff_file *entry = &diff->files.items[i];

        paths[i] = (struct diff_path){ .path = entry->kind == DIFF_LINK ? NULL : entry->path[side],
                                       .may_have_prefix = entry->may_have_prefix,
                                       .lines = entry->lines.items,
                                       .line_count = side == DIFF_NEW ? entry->lines.count : 0 };
    }
    project_place_diff(comparison->project,
                       side == DIFF_OLD ? comparison->baseline : comparison->today, paths,
                       diff->files.count, comparison->match_base_names);
    return paths;
}

/* The end of the name from its last dot, or all of it, in lower case. */
static struct name *extension_of(struct review *review, const char *path)
{
    struct span name = path_base_name(span_of(path));
    const char *dot = span_find_last(name, SPAN("."));
    struct buffer lower = { 0 };

    path_add_key(&lower, dot ? span_between(dot, span_end(name)) : name, true);
    struct name key = name_key(buffer_span(&lower));
    struct name *extension = name_copy(&review->arena, &key);
    buffer_free(&lower);
    return extension;
}

static bool has_measured_extension(struct review *review, const char *path)
{
    return name_set_find(&review->extensions, extension_of(review, path));
}

static bool is_source(struct review *review, const char *path)
{
    char *word = xformat(" %s ", extension_of(review, path)->text);
    bool is_known = strstr(source_extensions, word);

    free(word);
    return (is_known || has_measured_extension(review, path)) &&
           !span_ends_with(span_of(path), SPAN(".d.ts"));
}

/* Takes `clause`, which says why the patch's rate cannot be trusted and what to do. */
static void doubt(struct review *review, enum fault fault, char *clause)
{
    diag_warn(review->diag, fault, NOWHERE, "%s", clause);
    VEC_PUSH(review->changes->doubts, clause);
}

static bool may_add_lines(const struct diff_file *entry)
{
    for (size_t i = 0; i < entry->edits.count; i++)
        if (entry->edits.items[i].new_end > entry->edits.items[i].new_start)
            return true;
    return entry->kind == DIFF_BINARY || entry->kind == DIFF_UNLISTED;
}

static char *unlisted_clause(const struct diff_file *entry)
{
    return xformat("the diff names %s without its lines; make the diff with -ruN",
                   entry->path[DIFF_NEW]);
}

/* Counts from before the change would lie on the changed lines by chance. */
static void review_text(struct review *review, const struct file *file, struct span text)
{
    const struct section *all = file->all;
    size_t lines = span_count_lines(text);

    /* Compilers sometimes count lines past the end too, so this alone fails no gate. */
    if (all->lines.count > 0 && all->lines.items[all->lines.count - 1].number > lines) {
        diag_note(review->diag, FAULT_RANGE, (struct place){ .file = file->from_top },
                  "there are counts past the end of this changed source; if they are from before "
                  "the change, measure again");
        return;
    }
    struct function_groups functions = function_groups_demangled(file, review->diag);
    struct source_edit edit =
        source_edit_of(file, &functions, text, lines, review->comparison->measured);

    if (edit.sign != EDIT_NONE) {
        char *words = source_edit_words(edit);

        doubt(review, FAULT_SOURCE, xformat("%s %s", file->from_top, words));
        free(words);
    }
    function_groups_free(&functions);
}

static void review_source(struct review *review, const struct file *file)
{
    struct buffer text = { 0 };

    if (!sources_read(review->comparison->sources, file->source, &text))
        review_text(review, file, buffer_span(&text));
    buffer_free(&text);
}

static void review_measured(struct review *review, const struct diff_file *entry,
                            const struct diff_path *path)
{
    const struct file *file = path->file;

    if (entry->kind == DIFF_BINARY)
        doubt(review, FAULT_UNSUPPORTED,
              xformat("the diff takes %s for binary, so its changed lines are not counted; make "
                      "the diff with --text",
                      path->path));
    else if (entry->kind == DIFF_UNLISTED)
        doubt(review, FAULT_UNSUPPORTED, unlisted_clause(entry));
    else if (entry->edits.count > 0 && name_set_find(&review->files, &file->key))
        doubt(review, FAULT_PATH,
              xformat("%s and another file of the diff both match %s in the coverage data; "
                      "--source-root or --substitute can line the paths up",
                      path->path, file->path.text));
    else if (entry->edits.count > 0)
        name_set_add(&review->files, name_copy(&review->arena, &file->key));
    if (path->changed_line > 0)
        diag_warn(review->diag, FAULT_MISMATCH,
                  (struct place){ file->from_top, path->changed_line },
                  "this line is not as the diff leaves it, so the wrong lines may count as "
                  "changed; the diff must end at the sources that were tested");
    if (file->is_contested && may_add_lines(entry))
        doubt(review, FAULT_PATH,
              xformat("%s in the diff may have the counts of another file; --root-of or "
                      "--substitute can set the inputs apart",
                      path->path));
    else if (path->changed_line == 0 && may_add_lines(entry))
        review_source(review, file);
}

static bool is_source_name(const void *review, struct span name)
{
    return is_source((struct review *)review, name.data);
}

static void note_unmeasured(struct review *review, const struct file_identity *place)
{
    if (selection_would_keep(review->comparison->selection, place))
        strings_add(&review->changes->unmeasured, place->from_top);
}

/* A new directory of which the diff gives only the name. */
static void review_directory(struct review *review, const struct diff_path *path)
{
    struct search search = { .wanted = is_source_name, .context = review };
    struct strings files = { 0 };

    find_files(review->diag, path->place->location, &search, &files);
    for (size_t i = 0; i < files.count; i++)
        note_unmeasured(
            review, project_identify(review->comparison->project, NULL, span_of(files.items[i])));
    strings_free(&files);
}

static char *candidate_clause(const struct diff_path *path)
{
    const struct file *const *candidates = path->candidates;

    if (candidates[1])
        return xformat("%s in the diff may be %s or %s, and is left out; give --source-root",
                       path->path, candidates[0]->identity->location,
                       candidates[1]->identity->location);
    if (path->ends_with_candidate)
        return xformat("%s in the diff may be %s in the coverage data, and is left out; --root-of "
                       "PATTERN=DIR says where an input's paths start",
                       path->path, candidates[0]->path.text);
    return xformat("%s in the diff may be %s in the coverage data, and is left out; --substitute "
                   "can line the paths up, or --exclude drop either",
                   path->path, candidates[0]->path.text);
}

static void review_unmeasured(struct review *review, const struct diff_file *entry,
                              const struct diff_path *path)
{
    if (path->holds_files && entry->kind == DIFF_UNLISTED) {
        doubt(review, FAULT_UNSUPPORTED, unlisted_clause(entry));
    } else if (path->holds_files && entry->kind == DIFF_SUBMODULE) {
        diag_warn(review->diag, FAULT_UNSUPPORTED, NOWHERE,
                  "the changed lines of the submodule %s are not counted; make the diff with "
                  "--submodule=diff",
                  path->path);
    } else if (entry->kind == DIFF_UNLISTED && is_directory(path->place->location)) {
        review_directory(review, path);
    } else if (entry->kind != DIFF_SUBMODULE && may_add_lines(entry) &&
               is_source(review, path->path) &&
               selection_would_keep(review->comparison->selection, path->place)) {
        note_unmeasured(review, path->place);
        if (path->candidates[0])
            doubt(review, FAULT_PATH, candidate_clause(path));
        else if (!review->stray && !path->is_in_tree && has_measured_extension(review, path->path))
            review->stray = path->path;
    }
}

void review_diff(struct diag *diag, const struct comparison *comparison,
                 const struct diff_path *paths, struct changes *changes)
{
    const struct coverage *today = comparison->today;
    const struct diff *diff = comparison->diff;
    struct review review = { .diag = diag, .comparison = comparison, .changes = changes };
    bool any_placed = false;

    for (size_t i = 0; i < today->files.count; i++)
        if (!has_measured_extension(&review, today->files.items[i]->from_top))
            name_set_add(&review.extensions,
                         extension_of(&review, today->files.items[i]->from_top));
    for (size_t i = 0; i < diff->files.count; i++) {
        const struct diff_file *entry = &diff->files.items[i];

        changes->diff_files += entry->path[DIFF_NEW] && entry->kind != DIFF_UNLISTED;
        changes->diff_files_found += paths[i].file && entry->kind != DIFF_UNLISTED;
        any_placed |= paths[i].file || paths[i].is_left_out;
        if (paths[i].file)
            review_measured(&review, entry, &paths[i]);
        else if (paths[i].path && !paths[i].is_left_out)
            review_unmeasured(&review, entry, &paths[i]);
    }
    if (review.stray && !any_placed)
        doubt(&review, FAULT_PATH,
              xformat("no file of the diff (such as %s) matches a file of the coverage data (such "
                      "as %s); --source-root or --substitute can line the paths up",
                      review.stray, today->files.items[0]->path.text));
    if (diff->unexplained_line > 0)
        doubt(&review, FAULT_FORMAT,
              xformat("line %" PRIu64 " of the diff is not understood, and may name a changed "
                      "file; make the diff with LC_ALL=C diff -ruN",
                      diff->unexplained_line));
    strings_sort(&changes->unmeasured);
    name_set_free(&review.extensions);
    name_set_free(&review.files);
    arena_free(&review.arena);
}
