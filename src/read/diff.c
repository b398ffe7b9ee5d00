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
 * Between files, `diff -r` remarks on what it has not compared. Anything else there is passed over:
 * a commit message, "Index:", a binary patch. */
#include "covfold/read/diff.h"

#include "covfold/base/name.h"
#include "covfold/base/path.h"
#include "covfold/base/stream.h"

struct other_line {
    struct span text;
    uint64_t number;
};

struct parser {
    struct diag *diag;
    struct diff *diff;
    struct span rest;
    char line_end;
    struct place place;
    struct buffer unquoted, normalised;
    struct name_set new_paths;
    bool has_header, has_other_text; /* without the first, the second shows that it is no diff */
    bool compares_trees;             /* it is the output of `diff -r` */
    VEC(struct other_line) other_lines;
    const char *trees[DIFF_SIDES]; /* the two directories, each with its last '/', once known */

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

static bool ends_with_extension(struct span text)
{
    const char *dot = span_find_last(text, SPAN("."));

    if (!dot || dot + 1 == span_end(text) || is_digit(dot[1]))
        return false;
    for (const char *at = dot + 1; at < span_end(text); at++)
        if (!is_word_char(*at) && *at != '+' && *at != '"')
            return false;
    return true;
}

/* Editors and terminals turn the tab before a header's date or revision into spaces. */
static struct span without_label(struct span text)
{
    const char *before_label = NULL;

    if (span_find(text, SPAN("\t")) || span_starts_with(text, SPAN("\"")) ||
        ends_with_extension(text))
        return text;
    for (const char *at = text.data; at + 1 < span_end(text); at++) {
        struct span name = span_between(text.data, at);
        if (*at != ' ')
            continue;
        if (ends_with_extension(name) || span_equal(name, SPAN("/dev/null")))
            return name;
        if (!before_label && (at[1] == ' ' || at[1] == '(' || is_digit(at[1])))
            before_label = at;
    }
    return before_label ? span_between(text.data, before_label) : text;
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
        file->kind = DIFF_BINARY;
    if (!span_starts_with(line, SPAN("index ")) && !span_find(line, SPAN("file mode ")))
        return;
    if (span_ends_with(line, SPAN(" 120000")))
        file->kind = DIFF_LINK;
    else if (span_ends_with(line, SPAN(" 160000")))
        file->kind = DIFF_SUBMODULE;
}

static bool file_is_named(const struct diff_file *file)
{
    return file->path[DIFF_OLD] || file->path[DIFF_NEW];
}

/* Hunks of successive commits count lines in different versions, and cannot be combined. */
static bool claim_new_path(struct parser *parser, const char *path)
{
    return name_set_claim(&parser->new_paths, &parser->diff->paths, span_of(path)) ||
           diag_fail(parser->diag, parser->file_place,
                     "%s is changed a second time; give one diff of the whole change, as from "
                     "`git diff main...`, not a series of patches",
                     path);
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
    return !file.path[DIFF_NEW] || file.kind == DIFF_UNLISTED ||
           claim_new_path(parser, file.path[DIFF_NEW]);
}

/* The trees are what comes before the end that two paths share. */
static void learn_trees(struct parser *parser, struct span old, struct span new)
{
    struct span rest = old, name;

    while (span_take_field(&rest, '/', &name) && rest.size > 0) {
        struct span tree = span_between(old.data, rest.data);
        if (span_ends_with(new, rest) && !span_starts_with(new, tree)) {
            parser->trees[DIFF_OLD] = arena_copy(&parser->diff->paths, tree);
            parser->trees[DIFF_NEW] =
                arena_copy(&parser->diff->paths, (struct span){ new.data, new.size - rest.size });
            return;
        }
    }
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
    const char *old_path = read_path(parser, without_label(old));
    const char *new_path = read_path(parser, without_label(new));
    if (old_path && new_path && !parser->trees[DIFF_OLD])
        learn_trees(parser, span_of(old_path), span_of(new_path));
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

/* `whole` is the diff's line with its mark and its end. */
static void keep_deleted_line(struct parser *parser, struct span whole)
{
    struct span rest = span_after(whole, 1), text = SPAN("");

    span_take_prefix(&rest, BYTE_ORDER_MARK);
    span_take_line(&rest, &text);
    buffer_add_line(&parser->file.deleted, text);
}

/* Whether added lines follow a hunk that, by its counts, has ended. */
static bool hunk_goes_on(const struct parser *parser)
{
    for (struct span rest = parser->rest, line; span_take_field(&rest, parser->line_end, &line);) {
        if (span_starts_with(line, SPAN("+")))
            return true;
        if (span_starts_with(line, SPAN("--")) || line.size == 0 || !strchr(" -", line.data[0]))
            break;
    }
    return false;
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
        struct span text = span_after(line, line.size > 0);

        if (mark == '-')
            keep_deleted_line(parser, span_between(line.data, parser->rest.data));
        if (mark == ' ' || mark == '-')
            shown_lines_add(&parser->file.lines[DIFF_OLD], parser->old_line, text);
        if (mark == ' ' || mark == '+')
            shown_lines_add(&parser->file.lines[DIFF_NEW], parser->new_line, text);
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
    if (hunk_goes_on(parser))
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

/* Takes "A and B" and what ends it. Returns B. */
static struct span second_name(struct span names, struct span end)
{
    const char *between = span_find(names, SPAN(" and "));

    names.size -= span_ends_with(names, end) ? end.size : 0;
    return between && between + strlen(" and ") <= span_end(names)
               ? span_between(between + strlen(" and "), span_end(names))
               : names;
}

static bool add_file_without_lines(struct parser *parser, enum diff_kind kind, struct span path)
{
    if (!finish_file(parser))
        return false;
    parser->file = (struct diff_file){ .path[DIFF_NEW] = read_path(parser, path),
                                       .may_have_prefix = true,
                                       .kind = kind };
    parser->file_place = parser->place;
    return finish_file(parser);
}

/* `rest` is "DIRECTORY: NAME". */
static bool read_only_in(struct parser *parser, struct span rest)
{
    const char *colon = span_find(rest, SPAN(": "));
    char *path = xformat("%.*s/%.*s", SPAN_ARG(span_between(rest.data, colon)),
                         SPAN_ARG(span_between(colon + 2, span_end(rest))));
    bool going = add_file_without_lines(parser, DIFF_UNLISTED, span_of(path));

    free(path);
    return going;
}

/* A diff may consist of remarks alone. */
static bool read_remark(struct parser *parser, struct span line)
{
    struct span name;

    if (span_take_prefix(&line, SPAN("Only in ")) && span_find(line, SPAN(": ")))
        return read_only_in(parser, line);
    if (span_take_prefix(&line, SPAN("Common subdirectories: ")))
        return add_file_without_lines(parser, DIFF_UNLISTED, second_name(line, SPAN("")));
    if (span_take_prefix(&line, SPAN("Binary files ")))
        return add_file_without_lines(parser, DIFF_BINARY, second_name(line, SPAN(" differ")));
    if (span_find(line, SPAN("..")) && span_take_prefix(&line, SPAN("Submodule ")) &&
        !span_starts_with(parser->rest, SPAN("diff --git ")) && span_take_field(&line, ' ', &name))
        return add_file_without_lines(parser, DIFF_SUBMODULE, name);
    if (line.size == 0 || span_starts_with(line, SPAN("=== ")))
        return true;
    parser->has_other_text = true;
    if (span_starts_with(line, SPAN("diff -")) && span_starts_with(parser->rest, SPAN("--- ")))
        parser->compares_trees = true;
    else if (!span_ends_with(line, SPAN(" are identical")))
        VEC_PUSH(parser->other_lines, (struct other_line){ line, parser->place.line });
    return true;
}

/* "Only in" names what is gone as well as what is new. */
static void forget_old_tree(const struct parser *parser)
{
    for (size_t i = 0; parser->trees[DIFF_OLD] && i < parser->diff->files.count; i++) {
        struct diff_file *file = &parser->diff->files.items[i];
        if (file->kind != DIFF_UNLISTED ||
            !span_starts_with(span_of(file->path[DIFF_NEW]), span_of(parser->trees[DIFF_OLD])))
            continue;
        file->path[DIFF_OLD] = file->path[DIFF_NEW];
        file->path[DIFF_NEW] = NULL;
    }
}

/* diff translates its remarks, but one about a new file still has the new tree's name in it. */
static uint64_t find_unexplained_line(const struct parser *parser)
{
    if (!parser->compares_trees || !parser->trees[DIFF_NEW])
        return 0;
    struct span tree = span_of(parser->trees[DIFF_NEW]);
    tree = tree.size > 0 ? (struct span){ tree.data, tree.size - 1 } : SPAN(".");
    for (size_t i = 0; i < parser->other_lines.count; i++) {
        struct span text = parser->other_lines.items[i].text;
        const char *at = span_find(text, tree);
        if (!at || (at > text.data && is_word_char(at[-1])))
            continue;
        struct span after = span_trim(span_between(at + tree.size, span_end(text)));
        if (span_take_char(&after, '/') ||
            (span_find(after, SPAN(":")) && !is_word_char(after.data[0])))
            return parser->other_lines.items[i].number;
    }
    return 0;
}

/* Whether the text may end with this line of git's header. An empty file has no hunk, and under
 * --ignore-all-space nor need one that is renamed or has a new mode. */
static bool header_may_end(const struct parser *parser, struct span line)
{
    bool is_empty_file = span_find(line, SPAN("..e69d")) || span_find(line, SPAN("..473a"));

    if (!span_starts_with(line, SPAN("index ")))
        return !span_starts_with(line, SPAN("new file mode "));
    return is_empty_file ||
           (parser->file.path[DIFF_OLD] && parser->place.line > parser->file_place.line + 1);
}

static bool is_cut_after(const struct parser *parser, struct span line)
{
    return span_trim(parser->rest).size == 0 &&
           (span_starts_with(line, SPAN("diff --git ")) ||
            (span_starts_with(line, SPAN("--- ")) && parser->has_header) ||
            (parser->in_git_header && !header_may_end(parser, line)));
}

static bool read_line(struct parser *parser, struct span line)
{
    struct span next = SPAN("");

    if (is_cut_after(parser, line))
        return diag_fail(parser->diag, parser->place, "the diff is cut off after this line");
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
        if (parser->in_git_header && span_trim(parser->rest).size == 0)
            return diag_fail(parser->diag, parser->place, "the diff is cut off after this line");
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
    } else {
        return read_remark(parser, line);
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

    forget_old_tree(&parser);
    diff->unexplained_line = find_unexplained_line(&parser);
    free(parser.other_lines.items);
    name_set_free(&parser.new_paths);
    buffer_free(&parser.unquoted);
    buffer_free(&parser.normalised);
    return going;
}

bool diff_read(struct diag *diag, const char *path, struct diff *diff)
{
    struct buffer text = { 0 };
    const char *failure = read_text_file(path, DATA_LIMIT, &text);
    bool going = failure ? diag_fail(diag, (struct place){ .file = input_name(path) },
                                     "cannot read the diff: %s", failure)
                         : diff_parse(diag, buffer_span(&text), input_name(path), diff);

    if (going && diff->files.count == 0)
        diag_note(
            diag, FAULT_EMPTY, (struct place){ .file = input_name(path) },
            "the diff is empty, which counts as no change; --since REV makes the diff itself, "
            "and fails if git does");
    buffer_free(&text);
    return going;
}

void diff_free(struct diff *diff)
{
    for (size_t i = 0; i < diff->files.count; i++) {
        free(diff->files.items[i].edits.items);
        buffer_free(&diff->files.items[i].deleted);
        free(diff->files.items[i].lines[DIFF_OLD].items);
        free(diff->files.items[i].lines[DIFF_NEW].items);
    }
    free(diff->files.items);
    arena_free(&diff->paths);
}
