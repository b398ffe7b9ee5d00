#include "names.h"

#include "covfold/base/memory.h"

/* Takes a run of digits, and returns it without its leading zeros. */
static struct span take_digits(struct span *rest)
{
    while (span_take_char(rest, '0'))
        continue;
    struct span digits = { rest->data, 0 };

    while (digits.size < rest->size && is_digit(digits.data[digits.size]))
        digits.size++;
    *rest = span_after(*rest, digits.size);
    return digits;
}

static int rank_of(char c)
{
    if (c == '/')
        return -1;
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : (unsigned char)c;
}

/* Takes a number or a character from each, and compares them. */
static int compare_next(struct span *a, struct span *b)
{
    if (is_digit(a->data[0]) && is_digit(b->data[0])) {
        struct span left = take_digits(a), right = take_digits(b);

        return left.size != right.size ? COMPARE(left.size, right.size) : span_compare(left, right);
    }
    int order = COMPARE(rank_of(a->data[0]), rank_of(b->data[0]));

    *a = span_after(*a, 1);
    *b = span_after(*b, 1);
    return order;
}

/* How many bytes they share, short of any number that they may differ in. */
static size_t shared_start(struct span a, struct span b)
{
    size_t limit = MIN(a.size, b.size), size = 0;

    while (size + 8 <= limit && load_word(a.data + size) == load_word(b.data + size))
        size += 8;
    while (size < limit && a.data[size] == b.data[size])
        size++;
    while (size > 0 && is_digit(a.data[size - 1]))
        size--;
    return size;
}

int compare_names(struct span a, struct span b)
{
    size_t shared = shared_start(a, b);
    struct span left = span_after(a, shared), right = span_after(b, shared);

    while (left.size > 0 && right.size > 0) {
        bool ends_directory = left.data[0] == '/';
        int order = compare_next(&left, &right);

        if (order == 0 && ends_directory)
            order = span_compare(span_between(a.data, left.data), span_between(b.data, right.data));
        if (order != 0)
            return order;
    }
    return left.size != right.size ? COMPARE(left.size, right.size) : span_compare(a, b);
}

struct span without_parameters(struct span name)
{
    size_t depth = 0;

    for (size_t size = name.size; size > 1; size--) {
        char c = name.data[size - 1];

        if (depth == 0 && (c == '}' || c == ':'))
            break;
        depth += c == ')';
        if (c == '(' && depth > 0 && --depth == 0)
            return (struct span){ name.data, size - 1 };
    }
    return name;
}

struct span scope_of(struct span name)
{
    while (name.size > 0 && name.data[name.size - 1] != ':')
        name.size--;
    return name;
}
