/* diff.c - the parser of unified diffs.
 *
 *     diff --git a/OLD b/NEW       optional, as are git's lines after it
 *     rename from OLD
 *     rename to NEW
 *     --- OLD [tab time]
 *     +++ NEW [tab time]
 *     @@ -start,count +start,count @@
 *     then as many lines that begin with ' ', '-' or '+' as the counts say
 *
 * Anything else between files is passed over: a commit message, "Index:", a binary patch. */
#include "covfold/read/diff.h"

#include "covfold/base/stream.h"
#include "covfold/model/name.h"
#include "covfold/model/path.h"

struct parser {
    struct diag *diag;
    struct diff *diff;
    struct span rest;
    char line_end;
    struct place place;
    struct buffer unquoted, normalised;
    struct name_set new_paths;
    bool has_header, has_other_text; /* without the first, the second shows that it is no diff */

    /* The file being read. */
    struct diff_file file;
    struct place file_place;
    bool in_git_header;
    uint32_t old_line, new_line; /* where its last hunk ended */
};

/* Drops the white space at its end. A lone CR within a line is text, as it is for diff and git. */
static bool take_line(struct parser *parser, struct span *line)
{
    if (!span_take_field(&parser->rest, parser->line_end, line))
        return false;
    while (line->size > 0 && is_space(line->data[line->size - 1]))
        line->size--;
    parser->place.line++;
    return true;
}

/* Takes what follows a backslash in a quoted name. */
static char take_escape(struct span *rest)
{
    static const char letters[] = "abtnvfr"; /* '\a' to '\r' */
    unsigned code = 0, digits = 0;

    for (; digits < 3 && rest->size > 0 && is_digit(rest->data[0]); digits++) {
        code = code * 8 + (unsigned)(rest->data[0] - '0');
        *rest = span_after(*rest, 1);
    }
    if (digits > 0)
        return (char)code;
    char c = rest->data[0];
    const char *letter = memchr(letters, c, sizeof letters - 1);
    *rest = span_after(*rest, 1);
    return (char)(letter ? '\a' + (letter - letters) : c);
}

/* Reads a name that ends at a tab or is in C's quotes. Returns NULL for "/dev/null". */
static const char *read_path(struct parser *parser, struct span text)
{
    struct span name = SPAN("");

    if (span_take_char(&text, '"')) {
        parser->unquoted.size = 0;
        while (text.size > 0 && text.data[0] != '"') {
            char c = text.data[0];

            text = span_after(text, 1);
            if (c == '\\' && text.size > 0)
                c = take_escape(&text);
            buffer_add_char(&parser->unquoted, c);
        }
        name = span_of(buffer_string(&parser->unquoted));
    } else {
        span_take_field(&text, '\t', &name);
    }
    if (span_equal(name, SPAN("/dev/null")))
        return NULL;
    path_normalise(&parser->normalised, name);
    return arena_copy(&parser->diff->paths, buffer_span(&parser->normalised));
}

/* Git's prefixes are "a/" and "b/", or other single letters under diff.mnemonicPrefix. */
static bool has_git_prefix(const char *path)
{
    return path && path[0] != '\0' && strchr("abciow12", path[0]) && path[1] == '/';
}

/* "diff --git A B" does not mark where A ends. Unless the file is renamed, which later lines tell,
 * the two are equally long. */
static void read_git_header(struct parser *parser, struct span names)
{
    struct diff_file *file = &parser->file;
    size_t half = names.size / 2;

    parser->in_git_header = true;
    parser->file_place = parser->place;
    if (names.size % 2 == 0 || names.data[half] != ' ')
        return;
    const char *old = read_path(parser, (struct span){ names.data, half });
    const char *new = read_path(parser, span_after(names, half + 1));
    if (!old || !new)
        return;
    if (has_git_prefix(old) && has_git_prefix(new) && old[0] != new[0]) {
        old += 2;
        new += 2;
    }
    if (strcmp(old, new) == 0)
        file->path[DIFF_OLD] = file->path[DIFF_NEW] = new;
}

static void read_git_detail(struct parser *parser, struct span line)
{
    struct diff_file *file = &parser->file;

    if (span_take_prefix(&line, SPAN("rename from ")) ||
        span_take_prefix(&line, SPAN("copy from ")))
        file->path[DIFF_OLD] = read_path(parser, line);
    else if (span_take_prefix(&line, SPAN("rename to ")) ||
             span_take_prefix(&line, SPAN("copy to ")))
        file->path[DIFF_NEW] = read_path(parser, line);
    else if (span_starts_with(line, SPAN("new file mode ")))
        file->path[DIFF_OLD] = NULL;
    else if (span_starts_with(line, SPAN("deleted file mode ")))
        file->path[DIFF_NEW] = NULL;
    else if (span_starts_with(line, SPAN("Binary files ")) ||
             span_equal(line, SPAN("GIT binary patch")))
        file->is_binary = true;
}

static bool file_is_named(const struct diff_file *file)
{
    return file->path[DIFF_OLD] || file->path[DIFF_NEW];
}

/* Hunks of successive commits count lines in different versions, and cannot be combined. */
static bool claim_new_path(struct parser *parser, const char *path)
{
    struct name key = name_key(span_of(path));

    if (name_set_find(&parser->new_paths, &key))
        return diag_fail(parser->diag, parser->file_place,
                         "%s is changed a second time; give one diff of the whole change, as from "
                         "`git diff main...`, not a series of patches",
                         path);
    name_set_add(&parser->new_paths, name_copy(&parser->diff->paths, &key));
    return true;
}

static bool finish_file(struct parser *parser)
{
    struct diff_file file = parser->file;

    parser->file = (struct diff_file){ 0 };
    parser->in_git_header = false;
    parser->old_line = parser->new_line = 0;
    if (!file_is_named(&file))
        return true;
    VEC_PUSH(parser->diff->files, file);
    return !file.path[DIFF_NEW] || claim_new_path(parser, file.path[DIFF_NEW]);
}

/* `old` and `new` are what follows "--- " and "+++ ". Git's header, if it gave names, holds. */
static bool read_names(struct parser *parser, struct span old, struct span new)
{
    struct diff_file *file = &parser->file;

    if (!parser->in_git_header && !finish_file(parser))
        return false;
    parser->in_git_header = false;
    if (file_is_named(file))
        return true;
    const char *old_path = read_path(parser, old), *new_path = read_path(parser, new);
    file->path[DIFF_OLD] = old_path;
    file->path[DIFF_NEW] = new_path;
    file->may_have_prefix =
        !old_path || !new_path || strncmp(old_path, new_path, strcspn(new_path, "/") + 1) != 0;
    parser->file_place = parser->place;
    return true;
}

/* Takes "start" or "start,count", as the first line and the one after the last. */
static bool take_range(struct span *rest, uint32_t *first, uint32_t *end)
{
    uint32_t start, count = 1;

    if (!span_take_u32(rest, &start) || (span_take_char(rest, ',') && !span_take_u32(rest, &count)))
        return false;
    /* An empty range is named by the line before it. */
    return !__builtin_add_overflow(start, count == 0, first) &&
           !__builtin_add_overflow(*first, count, end) && *first > 0;
}

/* Adds one line to the edit that it continues, or starts another. */
static void add_edited_line(struct parser *parser, bool is_old)
{
    struct diff_file *file = &parser->file;
    size_t count = file->edits.count;
    uint32_t old = parser->old_line, new = parser->new_line;

    if (count == 0 || file->edits.items[count - 1].old_end != old ||
        file->edits.items[count - 1].new_end != new)
        VEC_PUSH(file->edits, (struct edit){ old, old, new, new });
    struct edit *last = &file->edits.items[file->edits.count - 1];
    if (is_old)
        last->old_end = ++parser->old_line;
    else
        last->new_end = ++parser->new_line;
}

static bool read_hunk_lines(struct parser *parser, const struct edit *hunk)
{
    struct place start = parser->place;
    bool edits = false;

    parser->old_line = hunk->old_start;
    parser->new_line = hunk->new_start;
    while (parser->old_line < hunk->old_end || parser->new_line < hunk->new_end) {
        bool old_left = parser->old_line < hunk->old_end,
             new_left = parser->new_line < hunk->new_end;
        struct span line;

        if (!take_line(parser, &line))
            return diag_fail(parser->diag, start, "the diff is cut off within this hunk");
        /* Editors and mailers strip the space from a blank line. */
        int mark = line.size > 0 ? line.data[0] : ' ';
        if (mark == ' ' && old_left && new_left) {
            parser->old_line++;
            parser->new_line++;
        } else if ((mark == '-' && old_left) || (mark == '+' && new_left)) {
            add_edited_line(parser, mark == '-');
            edits = true;
        } else if (mark != '\\') { /* "\ No newline at end of file" */
            return diag_fail(parser->diag, parser->place,
                             "this line does not fit the counts of its hunk; make the diff again, "
                             "without --word-diff");
        }
    }
    if (span_starts_with(parser->rest, SPAN("+")))
        return diag_fail(parser->diag, start, "this hunk has more lines than its counts say");
    /* Indented lines of a word diff look like context. */
    return edits ||
           diag_fail(parser->diag, start,
                     "this hunk changes no line; make the diff again, without --word-diff");
}

/* `header` is what follows "@@ -". */
static bool read_hunk(struct parser *parser, struct span header)
{
    struct edit hunk;

    if (!take_range(&header, &hunk.old_start, &hunk.old_end) ||
        !span_take_prefix(&header, SPAN(" +")) ||
        !take_range(&header, &hunk.new_start, &hunk.new_end) ||
        !span_take_prefix(&header, SPAN(" @@")))
        return diag_fail(parser->diag, parser->place, "expected '@@ -LINE,COUNT +LINE,COUNT @@'");
    if (parser->in_git_header || !file_is_named(&parser->file))
        return diag_fail(parser->diag, parser->place,
                         "a hunk without '---' and '+++' lines before it");
    if (hunk.old_start < parser->old_line || hunk.new_start < parser->new_line)
        return diag_fail(parser->diag, parser->place, "this hunk starts before the last one ends");
    return read_hunk_lines(parser, &hunk);
}

/* A diff may consist of these alone. */
static bool is_remark(struct span line)
{
    return span_starts_with(line, SPAN("Binary files ")) ||
           span_starts_with(line, SPAN("Only in ")) || span_starts_with(line, SPAN("=== "));
}

static bool read_line(struct parser *parser, struct span line)
{
    struct span next = SPAN("");

    if (span_take_prefix(&line, SPAN("diff --git "))) {
        parser->has_header = true;
        if (!finish_file(parser))
            return false;
        read_git_header(parser, line);
    } else if (span_starts_with(line, SPAN("--- ")) &&
               span_starts_with(parser->rest, SPAN("+++ "))) {
        parser->has_header = true;
        take_line(parser, &next);
        if (!span_take_prefix(&line, SPAN("--- ")) || !span_take_prefix(&next, SPAN("+++ ")))
            return diag_fail(parser->diag, parser->place, "the diff is cut off: +++ names no file");
        return read_names(parser, line, next);
    } else if (span_take_prefix(&line, SPAN("@@ -"))) {
        return read_hunk(parser, line);
    } else if (span_starts_with(line, SPAN("@@@"))) {
        return diag_fail(parser->diag, parser->place,
                         "this is a merge's combined diff; compare with one parent instead");
    } else if (span_starts_with(line, SPAN("\x1b["))) {
        return diag_fail(parser->diag, parser->place,
                         "the diff is coloured; make it with --no-color");
    } else if (parser->in_git_header) {
        read_git_detail(parser, line);
    } else if (line.size > 0 && !is_remark(line)) {
        parser->has_other_text = true;
    }
    return true;
}

bool diff_parse(struct diag *diag, struct span text, const char *name, struct diff *diff)
{
    struct parser parser = { .diag = diag,
                             .diff = diff,
                             .rest = text,
                             .place.file = name,
                             .line_end = span_find(text, SPAN("\n")) ? '\n' : '\r' };
    struct span line;
    bool going = true;

    while (going && take_line(&parser, &line))
        going = read_line(&parser, line);
    going = finish_file(&parser) && going;
    if (going && !parser.has_header && parser.has_other_text)
        going = diag_fail(diag, (struct place){ .file = name },
                          "not a unified diff; make one with `git diff` or `diff -u`");

    name_set_free(&parser.new_paths);
    buffer_free(&parser.unquoted);
    buffer_free(&parser.normalised);
    return going;
}

bool diff_read(struct diag *diag, const char *path, struct diff *diff)
{
    struct buffer text = { 0 };
    const char *failure = read_text_file(path, &text);
    bool going = failure ? diag_fail(diag, (struct place){ .file = input_name(path) },
                                     "cannot read the diff: %s", failure)
                         : diff_parse(diag, buffer_span(&text), input_name(path), diff);

    buffer_free(&text);
    return going;
}

void diff_free(struct diff *diff)
{
    for (size_t i = 0; i < diff->files.count; i++)
        free(diff->files.items[i].edits.items);
    free(diff->files.items);
    arena_free(&diff->paths);
}
