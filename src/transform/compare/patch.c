#include "patch.h"

#include <inttypes.h>

#include "account.h"
#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/project/source_edits.h"
#include "covfold/source/generated.h"

struct review {
    struct diag *diag;
    const struct comparison *comparison;
    struct changes *changes;
    struct name_set extensions; /* of the measured files */
    struct name_set edited;     /* the keys of the measured files that the diff has edited */
    struct name_set changed;    /* the locations of all that it changes */
    struct arena arena;
    struct buffer text;
    const char *undone; /* a source that still has the name or the lines that the diff takes away */
    bool is_forward;    /* some file is as the diff leaves it, and not as it finds it */
    const char *stray;  /* a changed source that is neither measured nor known to be in the tree */
};

struct diff_path *place_diff(struct project *project, const struct coverage *coverage,
                             const struct diff *diff, enum diff_side side, bool by_base_name)
{
    struct diff_path *paths = xcalloc(diff->files.count + 1, sizeof *paths);

    for (size_t i = 0; i < diff->files.count; i++) {
        const struct diff_file *file = &diff->files.items[i];

        paths[i] = (struct diff_path){
            .path = file->kind == DIFF_LINK ? NULL : file->path[side],
            .may_have_prefix = file->may_have_prefix,
            .may_be_directory = file->kind == DIFF_UNLISTED || file->kind == DIFF_SUBMODULE,
            .start = diff->is_of_tree ? START_AT_REPOSITORY : START_UNKNOWN,
            .lines = file->lines[DIFF_NEW],
        };
    }
    project_place_diff(project, coverage, paths, diff->files.count, by_base_name);
    return paths;
}

/* A diff does not always tell whether the last line had its end. */
bool starts_at_measured(const struct file *file, const struct diff_file *edits, struct span source,
                        struct buffer *old)
{
    diff_undo(edits, source, old);
    if (source_edit_proven(file, buffer_span(old)).sign == EDIT_NONE)
        return true;
    old->size -= old->size > 0;
    return source_edit_proven(file, buffer_span(old)).sign == EDIT_NONE;
}

/* The end of the name from its last dot, or all of it, in lower case. */
static struct span extension_of(const char *path, struct buffer *scratch)
{
    struct span name = path_base_name(span_of(path));
    const char *dot = span_find_last(name, SPAN("."));

    scratch->size = 0;
    path_add_key(scratch, dot ? span_between(dot, span_end(name)) : name, true);
    return buffer_span(scratch);
}

static bool has_measured_extension(const struct review *review, const char *path)
{
    struct buffer scratch = { 0 };
    bool is_measured = name_set_get(&review->extensions, extension_of(path, &scratch));

    buffer_free(&scratch);
    return is_measured;
}

static bool is_source(const struct review *review, const char *path)
{
    const struct language *language = language_of(span_of(path));

    return language ? !language_has(language, LANGUAGE_UNMEASURED)
                    : has_measured_extension(review, path);
}

/* Takes `text`. */
static void doubt(struct review *review, enum fault fault, const struct file_identity *file,
                  char *text)
{
    doubt_file(review->comparison->doubts, review->diag, fault, DOUBTED_DIFF | DOUBTED_PATCH, file,
               text);
}

static bool may_add_lines(const struct diff_file *change)
{
    for (size_t i = 0; i < change->edits.count; i++)
        if (change->edits.items[i].new_end > change->edits.items[i].new_start)
            return true;
    return change->kind == DIFF_BINARY || change->kind == DIFF_UNLISTED;
}

static char *unlisted_clause(const struct diff_file *change)
{
    return xformat("the diff names %s without its lines; make the diff with -ruN",
                   change->path[DIFF_NEW]);
}

/* What the text here says of a change. If it is known, it is in review->text. */
struct text_check {
    bool is_known;
    uint32_t misfit; /* the first line that is not as the diff leaves it, or 0 */
};

static bool read_text(struct review *review, const struct diff_path *path)
{
    return path->source && !sources_read(review->comparison->sources, path->source, &review->text);
}

/* A reversed diff that only deletes or renames has no line of its own to differ, but the tree still
 * has what it takes away. */
static struct text_check check_text(struct review *review, const struct diff_file *change,
                                    const struct diff_path *old, const struct diff_path *new)
{
    const struct shown_lines *lines = change->lines;
    bool is_gone = !new->source && old->path && (!new->path || strcmp(old->path, new->path) != 0);

    /* An untracked build directory may hold gigabytes. */
    bool is_needless = review->comparison->diff->is_of_tree &&
                       (!new->path || (!new->file && !is_source(review, new->path)));

    if (change->kind != DIFF_TEXT || is_needless || !read_text(review, is_gone ? old : new))
        return (struct text_check){ 0 };
    struct span text = buffer_span(&review->text);
    size_t before = shown_lines_with_text(lines[DIFF_OLD]);
    size_t after = shown_lines_with_text(lines[DIFF_NEW]);
    uint32_t misfit = is_gone ? 0 : shown_lines_first_misfit(lines[DIFF_NEW], text, MATCH_LOOSE);
    bool is_as_before = shown_lines_first_misfit(lines[DIFF_OLD], text, MATCH_EXACT) == 0;

    review->is_forward |= !is_gone && misfit == 0 && (!is_as_before || after > before);
    /* A diff of two trees names the old one, which may well be here. */
    if (is_as_before && (is_gone || (before > after && misfit == 0)) &&
        (old->file ||
         (old->placement != LEFT_OUT && !change->may_have_prefix && is_source(review, old->path))))
        review->undone = old->path;
    return (struct text_check){ !is_gone, misfit };
}

/* The diff, the source and the counts must all be of one text. */
static void review_source(struct review *review, const struct diff_path *path, uint32_t misfit)
{
    const struct comparison *comparison = review->comparison;
    const struct file *file = path->file;

    if (misfit > 0)
        doubt(review, FAULT_MISMATCH, file->identity,
              xformat("%s:%" PRIu32
                      ": this line is not as the diff leaves it, so the wrong lines may "
                      "count as changed; the diff must end at the sources that were tested",
                      file->identity->exists ? file->identity->from_top : path->path, misfit));
    struct source_edit edit =
        source_edit_of(file, buffer_span(&review->text), comparison->today->measured);

    /* A source that is where it was measured is checked for proof in every run. */
    if (edit.sign == EDIT_NO_CODE)
        source_edit_report(file, edit, review->diag, &review->changes->guesses, DOUBTED_PATCH);
    else if (edit.sign == EDIT_SHORTER || !file->identity->exists)
        source_edit_report(file, edit, review->diag, comparison->doubts,
                           DOUBTED_COUNTS | DOUBTED_PATCH);
}

static void review_measured(struct review *review, const struct diff_file *change,
                            const struct diff_path *path, struct text_check check)
{
    const struct file *file = path->file;

    if (change->kind == DIFF_BINARY)
        doubt(review, FAULT_UNSUPPORTED, file->identity,
              xformat("the diff takes %s for binary, so its changed lines are not counted; make "
                      "the diff with --text",
                      path->path));
    else if (change->kind == DIFF_UNLISTED)
        doubt(review, FAULT_UNSUPPORTED, file->identity, unlisted_clause(change));
    else if (change->edits.count > 0 &&
             !name_set_claim(&review->edited, &review->arena, name_span(&file->key)))
        doubt(review, FAULT_PATH, file->identity,
              xformat("%s and another file of the diff both match %s in the coverage data; "
                      "--source-root or --substitute can line the paths up",
                      path->path, file->path.text));
    else if (change->edits.count > 0 && check.is_known)
        review_source(review, path, check.misfit);
}

static bool is_source_name(const void *review, struct span name)
{
    return is_source(review, name.data);
}

/* Only a source that is here, and is the diff's new side, can show that it has gained no code.
 * Returns whether it may have. */
static bool note_unmeasured(struct review *review, const struct diff_file *change,
                            const struct file_identity *place, struct text_check check)
{
    struct unmeasured file = { place, .is_whole = true };
    struct span text = buffer_span(&review->text);
    bool is_shown = check.is_known && check.misfit == 0 && change->edits.count > 0;

    if (!project_would_keep(review->comparison->project, place) ||
        (check.is_known && review->comparison->filters->on[FILTER_GENERATED] &&
         source_is_generated(language_of(span_of(place->written)), text, review->diag)))
        return false;
    if (is_shown)
        file.lines = unmeasured_lines_of(place, change, text);
    else if (!review->comparison->diff->is_of_tree)
        file.lines = account_by_numbers(change).changed;
    if (file.lines.ranges.count == 0 && (is_shown || (check.misfit == 0 && !may_add_lines(change))))
        return false;
    VEC_PUSH(review->changes->unmeasured, file);
    return true;
}

/* A new directory of which the diff gives only the name. */
static void review_directory(struct review *review, const struct diff_file *change,
                             const struct diff_path *path)
{
    struct search search = { .wanted = is_source_name, .context = review };
    struct strings files = { 0 };

    find_files(review->diag, path->place->location, &search, &files);
    for (size_t i = 0; i < files.count; i++)
        note_unmeasured(review, change,
                        project_file_at(review->comparison->project, span_of(files.items[i])),
                        (struct text_check){ 0 });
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
        return xformat(
            "%s in the diff may be %s in the coverage data, and is left out; " ROOT_OF_CURE,
            path->path, candidates[0]->path.text);
    return xformat("%s in the diff may be %s in the coverage data, and is left out; --substitute "
                   "can line the paths up, or --exclude drop either",
                   path->path, candidates[0]->path.text);
}

static void review_unmeasured(struct review *review, const struct diff_file *change,
                              const struct diff_path *path, struct text_check check)
{
    if (path->holds_files && change->kind == DIFF_UNLISTED) {
        doubt(review, FAULT_UNSUPPORTED, NULL, unlisted_clause(change));
    } else if (path->holds_files && change->kind == DIFF_SUBMODULE) {
        doubt(review, FAULT_UNSUPPORTED, NULL,
              xformat("the changed lines of the submodule %s are not counted; make the diff with "
                      "--submodule=diff, once the submodule has both commits",
                      path->path));
    } else if (change->kind == DIFF_UNLISTED && is_directory(path->place->location)) {
        review_directory(review, change, path);
    } else if (change->kind != DIFF_SUBMODULE && is_source(review, path->path) &&
               note_unmeasured(review, change, path->place, check)) {
        if (path->placement == AMBIGUOUS)
            doubt(review, FAULT_PATH, NULL, candidate_clause(path));
        else if (!review->stray && !path->is_in_tree && has_measured_extension(review, path->path))
            review->stray = path->path;
    }
}

/* A doubt about a file's counts is one about the patch, if the diff may change that file. */
static void extend_doubts(const struct review *review, struct doubts *doubts)
{
    for (struct doubt *it = doubts->items; it && it < doubts->items + doubts->count; it++) {
        for (size_t i = 0; it->figures & DOUBTED_COUNTS && i < it->files.count; i++)
            if (name_set_get(&review->changed, span_of(it->files.items[i]->location)))
                it->figures |= DOUBTED_PATCH;
        review->changes->is_patch_in_doubt |= (it->figures & DOUBTED_PATCH) != 0;
    }
}

void review_diff(struct diag *diag, const struct comparison *comparison, struct diff_path *paths,
                 struct changes *changes)
{
    const struct coverage *today = comparison->today;
    const struct diff *diff = comparison->diff;
    struct review review = { .diag = diag, .comparison = comparison, .changes = changes };
    struct diff_path *old_paths = place_diff(comparison->project, today, diff, DIFF_OLD, false);
    bool any_placed = false;

    for (size_t i = 0; i < today->files.count; i++)
        name_set_claim(&review.extensions, &review.arena,
                       extension_of(today->files.items[i]->path.text, &review.text));
    for (size_t i = 0; i < diff->files.count; i++) {
        const struct diff_file *change = &diff->files.items[i];
        struct diff_path *path = &paths[i];
        struct text_check check = check_text(&review, change, &old_paths[i], path);

        changes->diff_files += change->path[DIFF_NEW] && change->kind != DIFF_UNLISTED;
        changes->diff_files_found += path->file && change->kind != DIFF_UNLISTED;
        review.is_forward |= change->kind == DIFF_LINK && !change->path[DIFF_OLD]; /* was a file */
        any_placed |= path->placement == PLACED || path->placement == LEFT_OUT;
        if (!path->path || path->placement == LEFT_OUT)
            continue;
        if (may_add_lines(change))
            name_set_claim(&review.changed, &review.arena, span_of(path->place->location));
        if (path->file)
            review_measured(&review, change, path, check);
        else
            review_unmeasured(&review, change, path, check);
        if (check.misfit > 0)
            path->source = NULL;
    }
    if (review.undone && !review.is_forward)
        doubt(&review, FAULT_MISMATCH, NULL,
              xformat("%s is not as the diff leaves it, but as it finds it; the diff must end at "
                      "the sources that were tested",
                      review.undone));
    if (review.stray && !any_placed)
        doubt(&review, FAULT_PATH, NULL,
              xformat("no file of the diff (such as %s) matches a file of the coverage data (such "
                      "as %s); --source-root or --substitute can line the paths up",
                      review.stray, today->files.items[0]->path.text));
    if (diff->unexplained_line > 0)
        doubt(&review, FAULT_FORMAT, NULL,
              xformat("line %" PRIu64 " of the diff is not understood, and may name a changed "
                      "file; make the diff with LC_ALL=C diff -ruN",
                      diff->unexplained_line));
    if (comparison->doubts)
        extend_doubts(&review, comparison->doubts);
    free(old_paths);
    name_set_free(&review.extensions);
    name_set_free(&review.edited);
    name_set_free(&review.changed);
    arena_free(&review.arena);
    buffer_free(&review.text);
}
