#include "patch.h"

#include <inttypes.h>

#include "covfold/base/files.h"
#include "covfold/base/path.h"
#include "covfold/project/source_edits.h"
#include "covfold/source/outline.h"

struct review {
    struct diag *diag;
    const struct comparison *comparison;
    struct changes *changes;
    struct name_set extensions; /* of the measured files */
    struct name_set edited;     /* the keys of the measured files that the diff has edited */
    struct name_set changed;    /* the locations of all that it changes */
    struct arena arena;
    struct buffer text;
    struct outline outline;
    const char *stray; /* a changed source that is neither measured nor known to be in the tree */
};

struct diff_path *place_diff(struct project *project, const struct coverage *coverage,
                             const struct diff *diff, enum diff_side side, bool by_base_name)
{
    struct diff_path *paths = xcalloc(diff->files.count + 1, sizeof *paths);

    for (size_t i = 0; i < diff->files.count; i++) {
        const struct diff_file *file = &diff->files.items[i];
        bool is_deleted = side == DIFF_NEW && !file->path[DIFF_NEW];

        paths[i] = (struct diff_path){
            .path = file->kind == DIFF_LINK ? NULL : file->path[is_deleted ? DIFF_OLD : side],
            .may_have_prefix = file->may_have_prefix,
            .may_be_directory = file->kind == DIFF_UNLISTED || file->kind == DIFF_SUBMODULE,
            .is_deleted = is_deleted,
            .lines = file->lines[DIFF_NEW],
        };
    }
    project_place_diff(project, coverage, paths, diff->files.count, by_base_name);
    return paths;
}

/* The end of the name from its last dot, or all of it, in lower case. */
static struct span extension_of(struct review *review, const char *path)
{
    struct span name = path_base_name(span_of(path));
    const char *dot = span_find_last(name, SPAN("."));

    review->text.size = 0;
    path_add_key(&review->text, dot ? span_between(dot, span_end(name)) : name, true);
    return buffer_span(&review->text);
}

static bool has_measured_extension(struct review *review, const char *path)
{
    return name_set_get(&review->extensions, extension_of(review, path));
}

static bool is_source(struct review *review, const char *path)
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

/* Returns the first line that shows the source not to be the diff's new side, or 0. A reversed diff
 * that only deletes has no line of its own to differ, but the source still has those that it
 * deletes. */
static uint32_t first_misfit(const struct diff_file *change, struct span source)
{
    const struct shown_lines *lines = change->lines;
    uint32_t line = shown_lines_first_misfit(lines[DIFF_NEW], source);

    if (line == 0 &&
        shown_lines_with_text(lines[DIFF_OLD]) > shown_lines_with_text(lines[DIFF_NEW]) &&
        shown_lines_first_misfit(lines[DIFF_OLD], source) == 0)
        return change->edits.items[0].old_start;
    return line;
}

/* The diff, the source and the counts must all be of one text. */
static void review_source(struct review *review, const struct diff_file *change,
                          const struct file *file)
{
    const struct comparison *comparison = review->comparison;

    if (sources_read(comparison->sources, file->identity->location, &review->text))
        return;
    struct span source = buffer_span(&review->text);
    uint32_t line = first_misfit(change, source);

    if (line > 0)
        doubt(review, FAULT_MISMATCH, file->identity,
              xformat("%s:%" PRIu32
                      ": this line is not as the diff leaves it, so the wrong lines may "
                      "count as changed; the diff must end at the sources that were tested",
                      file->identity->from_top, line));
    struct source_edit edit = source_edit_of(file, source, comparison->today->measured);

    /* Checksums are in doubt whether the file has changed or not. */
    if (edit.sign != EDIT_CHECKSUM)
        source_edit_report(file, edit, review->diag, comparison->doubts,
                           DOUBTED_COUNTS | DOUBTED_PATCH);
}

static void review_measured(struct review *review, const struct diff_file *change,
                            const struct diff_path *path)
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
    else if (change->edits.count > 0)
        review_source(review, change, file);
}

/* Only a source that is here, and is the diff's new side, can show that it has gained no code. */
static bool may_add_code(struct review *review, const struct diff_file *change,
                         const struct file_identity *place)
{
    if (change->edits.count == 0 ||
        sources_read(review->comparison->sources, place->location, &review->text) ||
        first_misfit(change, buffer_span(&review->text)) > 0)
        return may_add_lines(change);
    outline_build(&review->outline, language_of(span_of(place->written)),
                  buffer_span(&review->text));
    for (size_t i = 0; i < change->edits.count; i++) {
        struct edit edit = change->edits.items[i];

        for (uint32_t line = edit.new_start; line < edit.new_end; line++)
            if (line_kind(&review->outline, line) >= LINE_DIRECTIVE)
                return true;
    }
    return false;
}

static bool is_source_name(const void *review, struct span name)
{
    return is_source((struct review *)review, name.data);
}

static void note_unmeasured(struct review *review, const struct file_identity *place)
{
    if (project_would_keep(review->comparison->project, place))
        strings_add(&review->changes->unmeasured, place->from_top);
}

/* A new directory of which the diff gives only the name. */
static void review_directory(struct review *review, const struct diff_path *path)
{
    struct search search = { .wanted = is_source_name, .context = review };
    struct strings files = { 0 };

    find_files(review->diag, path->place->location, &search, &files);
    for (size_t i = 0; i < files.count; i++)
        note_unmeasured(review,
                        project_file_at(review->comparison->project, span_of(files.items[i])));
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

static void review_unmeasured(struct review *review, const struct diff_file *change,
                              const struct diff_path *path)
{
    if (path->holds_files && change->kind == DIFF_UNLISTED) {
        doubt(review, FAULT_UNSUPPORTED, NULL, unlisted_clause(change));
    } else if (path->holds_files && change->kind == DIFF_SUBMODULE) {
        diag_warn(review->diag, FAULT_UNSUPPORTED, NOWHERE,
                  "the changed lines of the submodule %s are not counted; make the diff with "
                  "--submodule=diff",
                  path->path);
    } else if (change->kind == DIFF_UNLISTED && is_directory(path->place->location)) {
        review_directory(review, path);
    } else if (change->kind != DIFF_SUBMODULE && is_source(review, path->path) &&
               may_add_code(review, change, path->place) &&
               project_would_keep(review->comparison->project, path->place)) {
        strings_add(&review->changes->unmeasured, path->place->from_top);
        if (path->placement == AMBIGUOUS)
            doubt(review, FAULT_PATH, NULL, candidate_clause(path));
        else if (!review->stray && !path->is_in_tree && has_measured_extension(review, path->path))
            review->stray = path->path;
    }
}

/* A file that is deleted and still measured, with all its lines, shows a reversed diff. */
static void review_deleted(struct review *review, const struct diff_file *change,
                           const struct diff_path *path)
{
    const struct diff *diff = review->comparison->diff;
    const struct file *file = coverage_find(review->comparison->today, path->place->key);

    for (size_t i = 0; file && i < diff->files.count; i++)
        if (diff->files.items[i].path[DIFF_NEW] &&
            strcmp(diff->files.items[i].path[DIFF_NEW], path->path) == 0)
            return; /* It has become a link. */
    if (file && change->edits.count > 0)
        review_source(review, change, file);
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

void review_diff(struct diag *diag, const struct comparison *comparison,
                 const struct diff_path *paths, struct changes *changes)
{
    const struct coverage *today = comparison->today;
    const struct diff *diff = comparison->diff;
    struct review review = { .diag = diag, .comparison = comparison, .changes = changes };
    bool any_placed = false;

    for (size_t i = 0; i < today->files.count; i++)
        name_set_claim(&review.extensions, &review.arena,
                       extension_of(&review, today->files.items[i]->path.text));
    for (size_t i = 0; i < diff->files.count; i++) {
        const struct diff_file *change = &diff->files.items[i];
        const struct diff_path *path = &paths[i];

        changes->diff_files += change->path[DIFF_NEW] && change->kind != DIFF_UNLISTED;
        changes->diff_files_found += path->file && change->kind != DIFF_UNLISTED;
        any_placed |= path->placement == PLACED || path->placement == LEFT_OUT;
        if (!path->path || path->placement == LEFT_OUT)
            continue;
        if (may_add_lines(change))
            name_set_claim(&review.changed, &review.arena, span_of(path->place->location));
        if (path->is_deleted)
            review_deleted(&review, change, path);
        else if (path->file)
            review_measured(&review, change, path);
        else
            review_unmeasured(&review, change, path);
    }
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
    strings_sort(&changes->unmeasured);
    name_set_free(&review.extensions);
    name_set_free(&review.edited);
    name_set_free(&review.changed);
    arena_free(&review.arena);
    buffer_free(&review.text);
    outline_free(&review.outline);
}
