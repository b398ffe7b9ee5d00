/* Three passes: brackets are matched, then statements are found forwards and ends backwards. */
#include "covfold/source/structure.h"

#include "words.h"

/* Brackets are known by their index, and the first stands for the whole file. */
struct bracket {
    uint32_t outer;
    uint32_t stand_in;       /* what the next arm of an #if opened in its place */
    struct line_range lines; /* the last is 0 if it is never closed */
    char symbol, before;     /* `before` is the last byte of code before it */
    bool is_block;           /* it holds statements */
    bool is_class;           /* or members, even if none ends in a semicolon */
    size_t semicolons;       /* how many came before it */
};

/* Where the code has got to. */
struct position {
    uint32_t bracket; /* the innermost that is open */
    uint32_t line;    /* the last line of code */
};

struct line_notes {
    struct position start;
    uint32_t closer; /* of the outermost bracket that the line leaves open */
    uint32_t next_code;
    uint32_t first_bracket; /* of an #if's arm: the first that it may have opened */
};

struct builder {
    const struct outline *outline;
    struct line_structure *lines;
    struct line_notes *notes;
    VEC(struct bracket) brackets;
    struct position at;
    uint32_t guard;
    size_t semicolons;
};

/* Brackets. */

/* `before` is the code that leads up to it. */
static void open_bracket(struct builder *b, char symbol, struct span before, uint32_t number)
{
    const struct language *language = b->outline->language;
    char last = last_of(before);
    bool is_value = is_any(last, "=(,[?") ||
                    word_is_among(last_word(before), " return const let var import export ") ||
                    (last == ':' && !b->brackets.items[b->at.bracket].is_block);
    bool is_block = symbol == '{' && !language_has(language, LANGUAGE_INDENTED) &&
                    (!is_value || language_has(language, LANGUAGE_SEMICOLONS));
    bool is_class = !is_value && word_is_among(first_word(before), " class struct template ");

    VEC_PUSH(
        b->brackets,
        (struct bracket){
            b->at.bracket, 0, { number, 0 }, symbol, last, is_block, is_class, b->semicolons });
    b->at.bracket = (uint32_t)b->brackets.count - 1;
}

/* Where statements end in semicolons, braces are a value's if they hold none, are no function's
 * body, and are followed by what may follow an expression. */
static void close_bracket(struct builder *b, const char *at, uint32_t number)
{
    struct bracket *bracket = &b->brackets.items[b->at.bracket];

    if (b->at.bracket == 0 || (bracket->symbol == '{' && *at != '}'))
        return;
    if (bracket->is_block && language_has(b->outline->language, LANGUAGE_SEMICOLONS) &&
        !bracket->is_class && bracket->semicolons == b->semicolons &&
        !is_any(bracket->before, ")]"))
        bracket->is_block = !is_any(at[1 + strspn(at + 1, " \t\r\n")], ";,)");
    bracket->lines.last = number;
    bool is_done = bracket->lines.first == number && b->at.bracket + 1 == b->brackets.count;

    b->at.bracket = bracket->outer;
    b->brackets.count -= is_done;
}

static void match_brackets(struct builder *b, uint32_t number)
{
    struct span code = line_code(b->outline, number);

    for (const char *at = code.data; (at += strcspn(at, "()[]{};\r\n")) < span_end(code); at++) {
        if (*at == ';') {
            b->semicolons++;
        } else if (*at == ')' || *at == ']' || *at == '}') {
            close_bracket(b, at, number);
        } else if (*at) {
            struct span before =
                at > code.data ? span_between(code.data, at) : line_code(b->outline, b->at.line);

            open_bracket(b, *at, *at == '{' ? span_trim(before) : SPAN(""), number);
        }
    }
    b->at.line = number;
}

/* What the arm before this one left open will close with what this one has left open. */
static void pair_arms(struct builder *b)
{
    const struct line_notes *arm = &b->notes[b->guard];
    uint32_t first = b->notes[b->lines[b->guard].statement].first_bracket;
    struct bracket *brackets = b->brackets.items;

    for (uint32_t early = arm->start.bracket, late = b->at.bracket;
         early >= first && late >= arm->first_bracket;
         early = brackets[early].outer, late = brackets[late].outer)
        brackets[early].stand_in = late;
}

static void take_directive(struct builder *b, uint32_t number)
{
    struct span name = span_trim(span_after(line_code(b->outline, number), 1));
    struct line_structure *line = &b->lines[number];
    bool is_else = span_starts_with(name, SPAN("el"));

    b->notes[number].first_bracket = (uint32_t)b->brackets.count;
    if (span_starts_with(name, SPAN("if"))) {
        b->guard = number;
    } else if (b->guard && (is_else || span_starts_with(name, SPAN("endif")))) {
        pair_arms(b);
        line->statement = b->lines[b->guard].statement;
        line->guard = b->lines[b->guard].guard;
        b->guard = is_else ? number : line->guard;
        b->at = is_else ? b->notes[line->statement].start : b->at;
    }
}

static void note_closers(struct builder *b)
{
    for (size_t i = b->brackets.count; i-- > 1;) {
        struct bracket *bracket = &b->brackets.items[i];

        if (bracket->stand_in) {
            bracket->lines.last = b->brackets.items[bracket->stand_in].lines.last;
            bracket->is_block = b->brackets.items[bracket->stand_in].is_block;
        }
        if (bracket->lines.last > bracket->lines.first) {
            b->notes[bracket->lines.first].closer = bracket->lines.last;
            if (bracket->is_block)
                b->lines[bracket->lines.first].block_end = bracket->lines.last;
        }
    }
}

/* Statements. */

/* Whether `code` goes on with the statement of `before`, among the statements of a block. */
static bool goes_on(const struct language *language, struct span before, struct span code)
{
    char last = last_of(before), first = *code.data;

    if (last == 0 || last == ';' || last == '{' || (last == '}' && first == '{'))
        return false;
    if (is_any(last, "=,+-*/%&|^<?.") && !span_ends_with(before, SPAN("++")) &&
        !span_ends_with(before, SPAN("--")))
        return true;
    /* Some operators may start a statement too, as in `*p = 0`, but then no space follows them. */
    if (is_any(first, ".,?|={") || span_starts_with(code, SPAN("->")) ||
        (is_any(first, "+-*/%&^:<>") && is_space(code.data[1 + (code.data[1] == first)])))
        return true;
    if (last == ')' && word_is_among(first_word(code), " const noexcept override requires throws "))
        return language_has(language, LANGUAGE_SEMICOLONS);
    return language_has(language, LANGUAGE_SEMICOLONS) && !is_any(last, "}):]") &&
           !word_is_among(last_word(before), " else do ");
}

/* An earlier line of the same statement, or else `number`. */
static uint32_t earlier_line(const struct builder *b, uint32_t number)
{
    const struct language *language = b->outline->language;
    struct position start = b->notes[number].start;
    const struct bracket *inside = &b->brackets.items[start.bracket];
    struct span code = line_code(b->outline, number), before = line_code(b->outline, start.line);

    if (b->outline->lines.items[number - 1].is_joined)
        return number - 1;
    if (line_kind(b->outline, number) != LINE_CODE)
        return number;
    if (inside->lines.last > 0 && is_any(*code.data, ")]}"))
        return inside->lines.first;
    /* In other languages, brackets may hold a block that is marked by words. */
    if (inside->lines.last > 0 && !inside->is_block &&
        (language_has(language, LANGUAGE_BRACES | LANGUAGE_INDENTED) ||
         is_any(last_of(before), ",([{")))
        return inside->lines.first;
    return language_has(language, LANGUAGE_BRACES) && goes_on(language, before, code) ? start.line
                                                                                      : number;
}

/* Ends. */

/* Whether line `next`, the first code after all that `head` has so far, belongs to it too. */
static bool belongs_to(const struct builder *b, uint32_t head, uint32_t next)
{
    const struct outline_line *first = &b->outline->lines.items[head - 1];
    const struct outline_line *line = &b->outline->lines.items[next - 1];
    uint32_t arm = b->lines[next].guard;

    if (line->is_joined || next <= b->notes[head].closer)
        return true;
    /* A later arm's head for the body that follows their #endif. */
    if (arm > head && b->lines[arm].statement < head)
        return b->lines[b->lines[next].end].guard < b->lines[arm].statement;
    if (first->is_joined || b->notes[next].start.bracket != b->notes[head].start.bracket)
        return false;
    if (line->indentation != first->indentation)
        return line->indentation > first->indentation;
    return *line->code.data == '{' || span_equal(line->code, SPAN("where"));
}

/* Each line takes in the next ones whole, so no line is visited twice. */
static void find_ends(struct builder *b)
{
    uint32_t count = (uint32_t)b->outline->lines.count;

    for (uint32_t head = count, next_code = 0; head > 0; head--) {
        uint32_t end = head;

        b->notes[head].next_code = next_code;
        if (line_kind(b->outline, head) != LINE_CODE)
            continue;
        for (uint32_t next; (next = b->notes[end].next_code) && belongs_to(b, head, next);)
            end = b->lines[next].end;
        b->lines[head].end = end;
        next_code = head;
    }
    for (uint32_t head = 1; head <= count; head++)
        if (b->lines[head].block_end)
            b->lines[head].end = b->lines[head].block_end;
}

void structure_build(struct structure *structure, const struct outline *outline)
{
    size_t count = outline->lines.count;
    struct builder b = { outline, xreallocarray(structure->lines, count + 1, sizeof *b.lines),
                         .notes = xcalloc(count + 1, sizeof *b.notes) };

    VEC_PUSH(b.brackets, (struct bracket){ .is_block = true });
    b.lines[0] = (struct line_structure){ 0 };
    for (uint32_t number = 1; number <= count; number++) {
        const struct outline_line *line = &outline->lines.items[number - 1];

        b.lines[number] = (struct line_structure){ number, .guard = b.guard };
        b.notes[number].start = b.at;
        if (line->kind == LINE_CODE)
            match_brackets(&b, number);
        else if (line->kind == LINE_DIRECTIVE && !line->is_joined)
            take_directive(&b, number);
    }
    note_closers(&b);
    for (uint32_t number = 1; number <= count; number++)
        b.lines[number].statement = b.lines[earlier_line(&b, number)].statement;
    find_ends(&b);

    structure->lines = b.lines;
    structure->initializers.count = 0;
    for (size_t i = 1; i < b.brackets.count; i++) {
        struct bracket bracket = b.brackets.items[i];

        if (bracket.symbol == '{' && !bracket.is_block && bracket.lines.last > 0)
            VEC_PUSH(structure->initializers,
                     (struct line_range){ bracket.lines.first + 1, bracket.lines.last - 1 });
    }
    free(b.brackets.items);
    free(b.notes);
}

void structure_free(struct structure *structure)
{
    free(structure->lines);
    free(structure->initializers.items);
}
