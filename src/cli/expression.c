#include "expression.h"

#include "covfold/base/memory.h"

enum { DEEPEST = 64 };

enum operation {
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    BELOW,
    ABOVE,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE
};
/* From the loosest. */
enum binding { WORD_OR, WORD_AND, WORD_NOT, EITHER, BOTH, EQUALITY, ORDER, SUM, PRODUCT, PREFIX };

static const struct infix {
    const char *text;
    enum binding binding;
    enum operation operation;
} infixes[] = {
    { "or", WORD_OR, OR },      { "and", WORD_AND, AND },  { "||", EITHER, OR },
    { "&&", BOTH, AND },        { "==", EQUALITY, EQUAL }, { "!=", EQUALITY, UNEQUAL },
    { "<=", ORDER, AT_MOST },   { ">=", ORDER, AT_LEAST }, { "<", ORDER, BELOW },
    { ">", ORDER, ABOVE },      { "+", SUM, ADD },         { "-", SUM, SUBTRACT },
    { "*", PRODUCT, MULTIPLY }, { "/", PRODUCT, DIVIDE },
};

struct reader {
    struct span rest, variable;
    double its_value;
    unsigned depth;
    bool failed;
};

static double apply(enum operation operation, double a, double b)
{
    const double results[] = {
        [OR] = a != 0 ? a : b, [AND] = a != 0 ? b : a,
        [EQUAL] = a == b,      [UNEQUAL] = a != b,
        [AT_MOST] = a <= b,    [AT_LEAST] = a >= b,
        [BELOW] = (a < b),     [ABOVE] = (a > b),
        [ADD] = a + b,         [SUBTRACT] = a - b,
        [MULTIPLY] = a * b,    [DIVIDE] = b != 0 ? a / b : __builtin_nan(""),
    };

    return results[operation];
}

static bool take(struct reader *reader, struct span token)
{
    reader->rest = span_trim(reader->rest);
    return span_take_prefix(&reader->rest, token);
}

static const struct infix *take_infix(struct reader *reader, enum binding loosest)
{
    for (const struct infix *infix = infixes; infix < infixes + COUNT_OF(infixes); infix++)
        if (infix->binding >= loosest && take(reader, span_of(infix->text)))
            return infix;
    return NULL;
}

static double take_number(struct reader *reader)
{
    uint64_t whole = 0;

    reader->failed |= !span_take_u64(&reader->rest, &whole);

    double value = (double)whole, unit = 1;

    if (span_take_char(&reader->rest, '.'))
        for (; reader->rest.size > 0 && is_digit(*reader->rest.data);
             reader->rest = span_after(reader->rest, 1))
            value += (*reader->rest.data - '0') * (unit /= 10);
    return value;
}

/* Takes an operand, and the operations after it that bind at least as tightly as `loosest`. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than DEEPEST */
static double take_value(struct reader *reader, enum binding loosest)
{
    double value = 0;

    if (++reader->depth > DEEPEST) {
        reader->failed = true;
    } else if (take(reader, SPAN("("))) {
        value = take_value(reader, WORD_OR);
        reader->failed |= !take(reader, SPAN(")"));
    } else if (take(reader, SPAN("not"))) {
        value = take_value(reader, WORD_NOT) == 0;
    } else if (take(reader, SPAN("!"))) {
        value = take_value(reader, PREFIX) == 0;
    } else if (take(reader, SPAN("-"))) {
        value = -take_value(reader, PREFIX);
    } else {
        value = take(reader, reader->variable) ? reader->its_value : take_number(reader);
    }
    for (const struct infix *infix; !reader->failed && (infix = take_infix(reader, loosest));)
        value = apply(infix->operation, value, take_value(reader, infix->binding + 1));
    reader->depth--;
    return value;
}

bool expression_value(struct span text, struct span variable, double its_value, double *value)
{
    struct reader reader = { .rest = text, .variable = variable, .its_value = its_value };

    *value = take_value(&reader, WORD_OR);
    return !reader.failed && span_trim(reader.rest).size == 0;
}
