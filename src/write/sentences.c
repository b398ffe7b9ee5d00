#include "sentences.h"

#include <inttypes.h>
#include <stdio.h>

#define SAY(part, ...) snprintf(part, sizeof(part), __VA_ARGS__)
#define ELLIPSIS "…"

enum {
    FARTHEST_BRACKET = 1 << 14, /* that is searched for, in bytes */
    MOST_ARMS = 256,            /* of a line; each looks at all the others */
};

/* What is said of something that happened, and of something that never did. */
struct verb {
    const char *did, *never;
};

static const struct verb was_true = { " was true", " was never true" },
                         was_false = { " was false", " was never false" },
                         was_taken = { " was taken", " was never taken" },
                         was_used = { " was used", " was never used" },
                         ran = { " ran", " never ran" };

static void set_quote(struct sentence *sentence, struct span text)
{
    size_t size = 0, i = 0;

    for (; i < text.size && size < sizeof sentence->quote - sizeof ELLIPSIS; i++)
        if (!is_space(text.data[i]))
            sentence->quote[size++] = (char)(text.data[i] ? text.data[i] : '?');
        else if (size > 0 && sentence->quote[size - 1] != ' ')
            sentence->quote[size++] = ' ';
    for (size_t cut = i; cut < text.size && size > 0 && is_continuation_byte(text.data[cut]); cut--)
        size--;
    snprintf(sentence->quote + size, sizeof ELLIPSIS, "%s", i < text.size ? ELLIPSIS : "");
}

/* Without its text, the subject is such as "the condition at column 9". */
static void set_subject(struct sentence *sentence, const char *before, struct span text,
                        const char *noun, position start, uint32_t line)
{
    sentence->subject = text;
    set_quote(sentence, text);
    if (text.size > 0)
        SAY(sentence->before, "%s", before);
    else if (line_of(start) == line)
        SAY(sentence->before, "%sthe %s at column %" PRIu32, before, noun, column_of(start));
    else
        SAY(sentence->before, "%sthe %s on line %" PRIu32, before, noun, line_of(start));
}

static void set_verb(struct sentence *sentence, struct verb verb, uint64_t count)
{
    SAY(sentence->after, "%s", count > 0 ? verb.did : verb.never);
}

static bool starts_with_word(struct span text, const char *word)
{
    return span_take_prefix(&text, span_of(word)) && (text.size == 0 || !is_word_char(*text.data));
}

/* Up to the first `end` that closes every parenthesis, or all of it. */
static struct span head_of(const struct quoter *quoter, struct span text, char end)
{
    struct span code = quoter_code(quoter, text);
    size_t depth = 0;

    for (size_t i = 0; i < MIN(code.size, FARTHEST_BRACKET); i++) {
        depth += (size_t)(code.data[i] == '(') - (code.data[i] == ')');
        if (code.data[i] == end && depth == 0)
            return (struct span){ text.data, i + 1 };
    }
    return text;
}

static bool is_after_switch(const struct quoter *quoter, struct span text)
{
    struct span before = span_between(quoter->outline.code.data, quoter_code(quoter, text).data);

    before = span_trim(span_after(before, before.size - MIN(before.size, sizeof "switch  (  ")));
    return span_ends_with(before, SPAN("(")) &&
           span_ends_with(span_trim((struct span){ before.data, before.size - 1 }), SPAN("switch"));
}

/* Clang also has a pair for each case, for a switch that has no default, and for a range's loop. */
static struct verb verb_of_condition(const struct quoter *quoter, struct span text, bool is_true)
{
    if (starts_with_word(text, "case") || starts_with_word(text, "default"))
        return is_true ? was_taken : (struct verb){ " was passed over", " was always taken" };
    if (text.size > 0 && is_after_switch(quoter, text))
        return is_true ? (struct verb){ " matched no case", " always matched a case" }
                       : (struct verb){ " matched a case", " never matched a case" };
    return is_true ? was_true : was_false;
}

/* A fold expression has a copy of its condition for each argument. */
static bool has_copies(const struct annotation *line, const struct branch *branch)
{
    size_t copies = 0;

    for (size_t i = 0; i < line->of_branches.records; i++)
        copies += line->branches[i].about == branch->about;
    return copies > 1;
}

static void tell_of_condition(struct quoter *quoter, const struct annotation *line,
                              const struct branch *branch, struct meaning meaning,
                              struct sentence *sentence)
{
    struct span text = quoter_text(quoter, meaning.text);
    bool is_true = meaning.kind == MEANS_TRUE || meaning.kind == MEANS_MACRO_TRUE;
    bool is_in_macro = meaning.kind >= MEANS_MACRO_TRUE;
    struct verb verb = verb_of_condition(quoter, is_in_macro ? SPAN("") : text, is_true);

    set_subject(sentence,
                is_in_macro                ? "a condition in "
                : has_copies(line, branch) ? "a copy of "
                                           : "",
                text, is_in_macro ? "macro" : "condition", meaning.text.start, branch->line);
    if (span_equal(text, SPAN(":"))) {
        SAY(sentence->before, "the loop");
        *sentence->quote = '\0';
        verb = is_true ? (struct verb){ " ran its body", " never ran its body" }
                       : (struct verb){ " reached its end", " never reached its end" };
    }
    verb.never = branch->flags & BRANCH_EVALUATED ? verb.never : " was never evaluated";
    set_verb(sentence, verb, branch->count);
}

static void tell_of_arm(struct quoter *quoter, const struct branch *branch, struct meaning meaning,
                        struct sentence *sentence)
{
    const struct {
        const char *before, *noun;
        char head_end;
        struct verb verb;
    } arms[MEANING_KINDS] = {
        [MEANS_IF] = { "the body of ", "if", ')', ran },
        [MEANS_ELSE] = { "the else of ", "if", ')', was_taken },
        [MEANS_CASE] = { "", "case", ':', was_taken },
        [MEANS_DEFAULT] = { "the default ", "value", 0, was_used },
        [MEANS_PART] = { "", "code", 0, ran },
    };
    struct span text = quoter_text(quoter, meaning.text);
    bool is_named = text.size > 0 || meaning.kind != MEANS_DEFAULT;

    if (text.size > 0 && arms[meaning.kind].head_end)
        text = head_of(quoter, text, arms[meaning.kind].head_end);
    set_subject(sentence, is_named ? arms[meaning.kind].before : "", text,
                is_named ? arms[meaning.kind].noun : "default value", meaning.text.start,
                branch->line);
    set_verb(sentence, arms[meaning.kind].verb, branch->count);
    sentence->is_unrun = branch->count == 0 && !arms[meaning.kind].head_end;
}

/* The arms of one block of a compiler's graph. */
struct check {
    size_t first, end;    /* among the line's branches */
    size_t number, count; /* among the line's checks that are no calls, from 1 */
    bool is_call;
};

static struct check check_with(const struct annotation *line, size_t index)
{
    struct check found = { 0 }, next = { 0 };

    for (size_t i = 0; i < line->of_branches.records; i++) {
        next.is_call |= (line->branches[i].flags & (BRANCH_EXCEPTION | BRANCH_AFTER_THROW)) != 0;
        next.end = i + 1;
        if (next.end < line->of_branches.records &&
            branch_meaning(&line->branches[next.end]).kind == MEANS_OTHER_JUMP)
            continue;
        next.number += !next.is_call;
        found = next.first <= index ? next : found;
        next = (struct check){ next.end, .number = next.number };
    }
    found.count = next.number;
    return found;
}

static bool tell_of_exception(const struct branch *branch, struct sentence *sentence)
{
    bool is_thrown = branch->flags & BRANCH_EXCEPTION;

    SAY(sentence->before, "%s", is_thrown ? "an exception" : "a call");
    set_verb(sentence,
             is_thrown ? (struct verb){ " was thrown", " was never thrown" }
                       : (struct verb){ " returned", " never returned" },
             branch->count);
    sentence->worth = TELLS_OF_EXCEPTION;
    return is_thrown || !(branch->flags & BRANCH_AFTER_THROW);
}

/* Where two arms lead to one line, it does not tell them apart. */
static bool tell_of_jump(const struct annotation *line, size_t index, struct sentence *sentence)
{

    const struct branch *branch = &line->branches[index];
    uint32_t target = line_of(branch_meaning(branch).text.start);
    struct check check = check_with(line, index);
    bool is_distinct = target > 0, is_reached = false;

    if (check.is_call)
        return tell_of_exception(branch, sentence);
    for (size_t i = check.first; i < check.end; i++) {
        is_distinct &=
            i == index || line_of(branch_meaning(&line->branches[i]).text.start) != target;
        is_reached |= line->branches[i].count > 0;
    }
    if (check.count > 1)
        SAY(sentence->before, "check %zu of %zu ", check.number, check.count);
    if (!is_reached && check.count > 1) {
        SAY(sentence->after, "was never reached");
    } else if (!is_distinct && branch->count == 0 && is_reached && check.end - check.first == 2) {
        SAY(sentence->after, "always went the same way");
    } else if (is_distinct) {
        SAY(sentence->after, "%swent to %s", branch->count > 0 ? "" : "never ",
            target == branch->line ? "the rest of this line" : "");
        sentence->target = target == branch->line ? 0 : target;
    }
    return *sentence->after;
}

/* Where inputs differ about one arm, the numbers of the others may have shifted too. */
static bool can_be_told(const struct annotation *line)
{
    bool is_sure = line->of_branches.records <= MOST_ARMS;

    for (size_t i = 0; is_sure && i < line->of_branches.records; i++)
        is_sure = branch_meaning(&line->branches[i]).kind != MEANS_DISPUTED;
    return is_sure;
}

bool sentence_of_branch(struct quoter *quoter, const struct annotation *line, size_t index,
                        struct sentence *sentence)
{
    const struct branch *branch = &line->branches[index];
    struct meaning meaning = branch_meaning(branch);

    if (meaning.kind == MEANS_UNTOLD || meaning.kind == MEANS_DECISION || !can_be_told(line))
        return false;
    *sentence = (struct sentence){ .worth = TELLS_MUCH };
    if (meaning_is_jump(meaning.kind))
        return tell_of_jump(line, index, sentence);
    if (meaning.kind <= MEANS_MACRO_FALSE)
        tell_of_condition(quoter, line, branch, meaning, sentence);
    else
        tell_of_arm(quoter, branch, meaning, sentence);
    return true;
}

void sentence_of_label(const struct branch *branch, struct sentence *sentence)
{
    *sentence = (struct sentence){ .worth = TELLS_MUCH };
    set_quote(sentence, name_span(branch_label(branch)));
    set_verb(sentence, was_taken, branch->count);
}

void sentence_of_condition(struct quoter *quoter, const struct condition *condition,
                           struct sentence *sentence)
{
    struct meaning meaning = meaning_unpack(condition->meaning);
    struct span text = meaning.kind > MEANS_DISPUTED ? quoter_text(quoter, meaning.text)
                                                     : name_span(condition->text);
    bool is_named = meaning.kind > MEANS_DISPUTED
                        ? text.size > 0
                        : text.size > strspn(condition->text->text, "0123456789");
    /* LLVM shows a condition in both senses, or in neither. */
    const char *sense = condition->meaning ? "" : condition->sense ? " when true" : " when false";

    *sentence = (struct sentence){ .worth = is_named ? TELLS_MUCH : TELLS_LITTLE };
    if (is_named)
        set_quote(sentence, text);
    if (is_named && meaning.kind == MEANS_TRUE)
        sentence->subject = text;
    if (meaning.kind == MEANS_DECISION) /* Its number is not its place in the text. */
        SAY(sentence->before, "a condition%s", is_named ? " in " : "");
    else if (!is_named)
        SAY(sentence->before, "condition %" PRIu32 " of %" PRIu32,
            condition->index % MAX(condition->group_size, 1) + 1, condition->group_size);
    SAY(sentence->after, " was %sshown to matter%s", condition->count > 0 ? "" : "not ", sense);
}

/* The line that opens the block which `brace` closes, or 0. */
static uint32_t opening_line(struct quoter *quoter, struct span brace, uint32_t line)
{
    const char *start = quoter->outline.code.data, *at = quoter_code(quoter, brace).data;
    const char *farthest = at - MIN(at - start, FARTHEST_BRACKET);

    for (size_t depth = 1; depth > 0; depth += (size_t)(*at == '}') - (*at == '{'))
        if (at-- == farthest)
            return 0;
    while (line > 1 && quoter_code(quoter, line_text(&quoter->outline, line)).data > at)
        line--;
    return line;
}

/* rustc counts the way around an `if` that has no `else` on its closing brace. */
static bool tell_of_closing_brace(struct quoter *quoter, const struct region *region,
                                  struct sentence *sentence)
{
    uint32_t line = opening_line(quoter, sentence->subject, line_of(region->text.start));
    struct span head = line_code(&quoter->outline, line);

    span_take_prefix(&head, SPAN("} else "));
    if (!span_take_prefix(&head, SPAN("if ")) || !span_ends_with(head, SPAN("{")) ||
        span_find(head, SPAN("{")) != span_end(head) - 1)
        return false;
    set_quote(sentence,
              quoter_original(quoter, span_trim((struct span){ head.data, head.size - 1 })));
    SAY(sentence->after, " was never false, on ");
    sentence->target = line;
    return true;
}

void sentence_of_missed_region(struct quoter *quoter, const struct region *region,
                               struct sentence *sentence)
{
    struct span text = quoter_text(quoter, region->text);
    bool is_rust = quoter->file->identity->is_rust;

    *sentence = (struct sentence){ .worth = TELLS_MUCH };
    set_subject(sentence, "", text, "code", region->text.start, line_of(region->text.start));
    set_verb(sentence, ran, 0);
    if (is_rust && span_equal(text, SPAN("?"))) {
        SAY(sentence->before, "the ");
        SAY(sentence->after, " at column %" PRIu32 " never returned early",
            column_of(region->text.start));
    }
    if (is_rust && span_equal(text, SPAN("}")) &&
        !tell_of_closing_brace(quoter, region, sentence)) {
        SAY(sentence->before, "the way around the block that ends here");
        *sentence->quote = '\0';
        set_verb(sentence, was_taken, 0);
    }
}

void sentence_append(struct buffer *out, const struct sentence *sentence)
{
    buffer_format(out, "%s%s%s", sentence->before, sentence->quote, sentence->after);
    if (sentence->target)
        buffer_format(out, "line %" PRIu32, sentence->target);
}
