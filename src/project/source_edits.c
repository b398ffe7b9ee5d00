/* An edit moves all that follows it, so the evidence is looked for from the end of the file back
 * to the last function that is where it was. */
#include "covfold/project/source_edits.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "covfold/model/checksum.h"
#include "covfold/model/function_names.h"

enum { MOST_FUNCTIONS = 16, MOST_SHIFTS = 32, LONGEST_SIGNATURE = 30 };

/* Producers differ on whether the CR of a CR LF is part of the line. */
static bool matches_checksum(struct span line, const char *source_end, const struct name *claim)
{
    struct checksum wanted;

    if (!checksum_parse(name_span(claim), &wanted) ||
        strcmp(checksum_of(line).text, wanted.text) == 0)
        return true;
    if (span_end(line) == source_end || *span_end(line) != '\r')
        return false;
    line.size++;
    return strcmp(checksum_of(line).text, wanted.text) == 0;
}

/* Returns the first line that is not what was measured, or 0. */
static uint32_t first_changed_line(const struct file *file, struct span source)
{
    struct span rest = source;
    struct span line = { source.data, 0 };
    uint32_t number = 0;

    for (size_t i = 0; i < file->checksums.count; i++) {
        const struct checksum_record *record = &file->checksums.items[i];

        for (; number < record->line; number++)
            if (!span_take_line(&rest, &line))
                return 0;
        if (number > 0 && !matches_checksum(line, span_end(source), record->value))
            return number;
    }
    return 0;
}

/* Its lines are found from the end, and only as far back as they are asked for. */
struct text {
    struct span whole;
    size_t lines;
    VEC(const char *) starts; /* of what would follow the last line, of that line, and so on */
    const struct section *records;
};

static const char *start_before(const struct text *text, const char *end)
{
    const char *first = text->whole.data;

    end -= end > first && end[-1] == '\n';
    end -= end > first && end[-1] == '\r';
    while (end > first && end[-1] != '\n' && end[-1] != '\r')
        end--;
    return end;
}

/* Trimmed; empty if there is no such line. */
static struct span line_at(struct text *text, int64_t number)
{
    if (number < 1 || number > (int64_t)text->lines)
        return SPAN("");
    size_t back = text->lines - (size_t)number;

    while (text->starts.count < back + 2) {
        const char *start = start_before(text, text->starts.items[text->starts.count - 1]);
        VEC_PUSH(text->starts, start);
    }
    return span_trim(span_between(text->starts.items[back + 1], text->starts.items[back]));
}

/* A line of a block comment may begin with a star, but so may a product's second half. */
static bool continues_comment(struct text *text, uint32_t number)
{
    for (uint32_t back = 1; back <= LONGEST_SIGNATURE; back++) {
        struct span line = line_at(text, (int64_t)number - back);

        if (!span_starts_with(line, SPAN("*")) || span_ends_with(line, SPAN("*/")))
            return span_starts_with(line, SPAN("/*")) && !span_find(line, SPAN("*/"));
    }
    return true;
}

static bool lacks_code(struct text *text, uint32_t number)
{
    struct span line = line_at(text, number);
    const char *comment_end = span_find(line, SPAN("*/"));
    bool is_all_comment = !comment_end || comment_end + 2 == span_end(line);

    return line.size == 0 || span_starts_with(line, SPAN("//")) || span_equal(line, SPAN("#")) ||
           span_starts_with(line, SPAN("# ")) || span_starts_with(line, SPAN("#include")) ||
           (is_all_comment && (span_starts_with(line, SPAN("/*")) ||
                               (*line.data == '*' && continues_comment(text, number))));
}

/* Counts that lie where there is no code. */
struct strays {
    size_t count, looked_at;
    uint32_t first;
};

/* llvm-cov and Go count every line within a function, so only the ends of a run of counted lines
 * tell anything. V8 counts every line of a file. */
static struct strays find_strays(struct text *text, uint32_t after)
{
    const struct line *lines = text->records->lines.items;
    size_t count = text->records->lines.count;
    struct strays strays = { 0 };

    if (count == 0 ||
        (lines->number == 1 && count >= lines[count - 1].number * UINT64_C(9) / 10 && count >= 8))
        return strays;
    for (size_t i = section_seek_line(text->records, after + 1); i < count; i++) {
        uint32_t number = lines[i].number;

        if (i > 0 && i + 1 < count && lines[i + 1].number - lines[i - 1].number == 2)
            continue;
        if (lacks_code(text, number) && strays.count++ == 0)
            strays.first = number;
        strays.looked_at++;
    }
    return strays;
}

static const char *find_word(struct span text, struct span word)
{
    for (const char *at, *from = text.data;
         (at = span_find(span_between(from, span_end(text)), word)); from = at + 1)
        if ((at == text.data || !is_word_char(at[-1])) &&
            (at + word.size == span_end(text) || !is_word_char(at[word.size])))
            return at;
    return NULL;
}

/* A macro or an attribute makes functions without naming them. */
static bool may_hide_names(struct span line)
{
    size_t size = 0;

    while (size < line.size && is_word_char(line.data[size]) && line.data[size] < 'a')
        size++;
    return (size > 2 && (size == line.size || !is_word_char(line.data[size]))) ||
           span_starts_with(line, SPAN("@")) || span_starts_with(line, SPAN("#[")) ||
           span_find(line, SPAN("constructor"));
}

struct named {
    struct span word;
    uint32_t line;
};

/* GCC starts a method at its class, which may have some lines to itself. */
static bool name_follows_class(struct text *text, struct named function)
{
    for (int64_t number = function.line; number < function.line + INT64_C(4); number++) {
        struct span line = line_at(text, number), next = line_at(text, number + 1);

        if (span_ends_with(line, SPAN("::")) || span_starts_with(next, SPAN("::"))) {
            if (find_word(next, function.word))
                return true;
        } else if (!span_ends_with(line, SPAN(",")) && !span_ends_with(line, SPAN("<"))) {
            break;
        }
    }
    return false;
}

/* Producers start a function at its name, its brace or its first statement. */
static bool is_in_place(struct text *text, struct named function)
{
    size_t earlier = section_seek_line(text->records, function.line);
    int64_t first = earlier > 0 ? text->records->lines.items[earlier - 1].number : 1;

    first = MAX(first, (int64_t)function.line - LONGEST_SIGNATURE);
    for (int64_t number = function.line; number >= first; number--)
        if (find_word(line_at(text, number), function.word))
            return true;
    return name_follows_class(text, function);
}

/* The last functions of a file, from its end, whose names are in the text but not in place. */
struct misplaced {
    struct named items[MOST_FUNCTIONS];
    size_t count;
    uint32_t after; /* the start of the last one that is in place, or 0 */
};

static struct misplaced find_misplaced(struct text *text, const struct function_groups *functions)
{
    struct misplaced misplaced = { 0 };

    for (size_t i = functions->count, searches = 0; i-- > 0 && searches < MOST_FUNCTIONS;) {
        struct named function = { name_identifier(functions->items[i].label),
                                  functions->items[i].line };

        if (function.word.size == 0)
            continue;
        searches++;
        if (is_in_place(text, function)) {
            misplaced.after = function.line;
            break;
        }
        if (!may_hide_names(line_at(text, function.line)) && find_word(text->whole, function.word))
            misplaced.items[misplaced.count++] = function;
    }
    return misplaced;
}

/* The most of them, from the last on, that have moved by one number of lines. */
static size_t count_moved_together(struct text *text, const struct misplaced *misplaced)
{
    size_t most = 0, shifts = 0;

    for (int64_t number = 1;
         misplaced->count > 0 && number <= (int64_t)text->lines && shifts < MOST_SHIFTS; number++) {
        int64_t shift = number - misplaced->items[0].line;
        size_t moved = 1;

        if (!find_word(line_at(text, number), misplaced->items[0].word))
            continue;
        shifts++;
        for (; moved < misplaced->count; moved++) {
            struct named function = misplaced->items[moved];

            if (function.line == misplaced->items[moved - 1].line ||
                !find_word(line_at(text, function.line + shift), function.word))
                break;
        }
        most = MAX(most, moved);
    }
    return most;
}

static bool is_later(struct timespec a, struct timespec b)
{
    return a.tv_sec != b.tv_sec ? a.tv_sec > b.tv_sec : a.tv_nsec > b.tv_nsec;
}

struct timespec time_of_measuring(const struct strings *inputs)
{
    struct timespec oldest = { 0 };

    for (size_t i = 0; i < inputs->count; i++) {
        struct stat status;

        if (stat(inputs->items[i], &status) == 0 && S_ISREG(status.st_mode) &&
            (oldest.tv_sec == 0 || is_later(oldest, status.st_mtim)))
            oldest = status.st_mtim;
    }
    return oldest;
}

static bool was_saved_after(const struct file *file, struct timespec measured)
{
    struct stat status;

    return stat(file->identity->location, &status) != 0 || !is_later(measured, status.st_mtim);
}

static struct source_edit find_misfit(const struct file *file, struct text *text,
                                      const struct function_groups *functions,
                                      struct timespec measured)
{
    struct misplaced misplaced = find_misplaced(text, functions);
    struct strays strays = find_strays(text, misplaced.after);
    size_t moved = count_moved_together(text, &misplaced);
    /* A few strays among many counts are a producer's habit. */
    bool has_strays = strays.count * 10 >= strays.looked_at;
    size_t signs = moved + (has_strays ? MIN(strays.count, 2) : 0);

    if (signs < 2 || (signs == 2 && !was_saved_after(file, measured)))
        return (struct source_edit){ EDIT_NONE, 0 };
    return moved > 0 ? (struct source_edit){ EDIT_MOVED_FUNCTION, misplaced.items[moved - 1].line }
                     : (struct source_edit){ EDIT_NO_CODE, strays.first };
}

struct source_edit source_edit_of(const struct file *file, const struct function_groups *functions,
                                  struct span source, size_t lines, struct timespec measured)
{
    struct source_edit edit = { EDIT_CHECKSUM, first_changed_line(file, source) };
    struct text text = { source, lines, .records = file->all };

    if (edit.line > 0)
        return edit;
    VEC_PUSH(text.starts, span_end(source));
    edit = find_misfit(file, &text, functions, measured);
    free(text.starts.items);
    return edit;
}

char *source_edit_words(struct source_edit edit)
{
    static const char *const signs[] = {
        [EDIT_CHECKSUM] = "differs from its checksum",
        [EDIT_MOVED_FUNCTION] = "no longer starts its function",
        [EDIT_NO_CODE] = "has a count but no code",
    };

    return xformat("has changed since it was measured: line %" PRIu32
                   " %s; measure again, or give --source-root the text that was measured",
                   edit.line, signs[edit.sign]);
}
