#include "covfold/model/function_names.h"

#include "covfold/base/memory.h"

/* How a label ends each list of template arguments. */
#define FOLDED_ARGUMENTS SPAN("\u2026>")

struct span symbol_without_unit(struct span symbol)
{
    bool has_extension = false;

    if (span_starts_with(symbol, SPAN("_Z")) || !memchr(symbol.data, '.', symbol.size))
        return symbol;
    for (size_t i = 0; i + 1 < symbol.size && symbol.data[i] != '('; i++) {
        char c = symbol.data[i];

        /* LLVM 18 changed the separator. */
        if ((c == ':' || c == ';') && has_extension)
            return symbol.data[i + 1] == ':' ? symbol : span_after(symbol, i + 1);
        has_extension |= c == '.';
    }
    return symbol;
}

struct span symbol_without_clone(struct span symbol)
{
    static const char *const suffixes[] = { ".isra.", ".part.",     ".constprop.", ".cold",
                                            ".llvm.", ".lto_priv.", ".localalias", "._omp_fn." };

    if (!memchr(symbol.data, '.', symbol.size))
        return symbol;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        const char *at = span_find(symbol, span_of(suffixes[i]));
        const char *after = at ? at + strlen(suffixes[i]) : NULL;
        if (at && (after == span_end(symbol) || is_digit(*after) || *after == '.'))
            symbol = span_between(symbol.data, at);
    }
    return symbol;
}

bool symbol_is_mangled(struct span symbol)
{
    struct span bare = symbol_without_unit(symbol);

    return bare.size > 2 && bare.data[0] == '_' && strchr("ZRD", bare.data[1]);
}

/* A lambda, or a method of an anonymous class, such as Cart$1.run. */
static bool is_local_in_jvm(struct span name)
{
    const char *dollar = span_find(name, SPAN("$"));

    return dollar && (span_find(name, SPAN("lambda$")) || span_find(name, SPAN("$lambda")) ||
                      (dollar + 2 < span_end(name) && is_digit(dollar[1]) &&
                       span_find(span_between(dollar, span_end(name)), SPAN("."))));
}

bool name_is_anonymous(struct span name)
{
    return span_starts_with(name, SPAN("(anonymous_")) ||
           span_starts_with(name, SPAN("anonymous_")) || span_equal(name, SPAN("<anonymous>"));
}

bool name_is_local(struct span name)
{
    struct span bare = symbol_without_unit(name);

    if (span_starts_with(bare, SPAN("_Z")))
        return span_starts_with(bare, SPAN("_ZZ")) ||
               (span_find(bare, SPAN("$")) && span_find(bare, SPAN("$u7b$closure")));
    if (span_starts_with(bare, SPAN("_RNC")) || is_local_in_jvm(bare))
        return true;
    /* A closure of Rust, or a lambda of gcc or clang, but not a template that is passed one. */
    return (span_find(name, SPAN("{closure")) && span_ends_with(name, SPAN("}"))) ||
           ((span_find(name, SPAN("::{lambda(")) || span_find(name, SPAN("::$_"))) &&
            span_find(name, SPAN("::operator()")));
}

/* How many bytes at the start of `rest` name an operator that has '<' or '>' in it. */
static size_t angled_operator_size(struct span rest)
{
    static const char *const operators[] = { "<=>", "<<=", ">>=", "->*", "<<", ">>",
                                             "<=",  ">=",  "->",  "<",   ">" };

    if (span_take_prefix(&rest, SPAN("operator")))
        for (size_t i = 0; i < COUNT_OF(operators); i++)
            if (span_starts_with(rest, span_of(operators[i])))
                return strlen("operator") + strlen(operators[i]);
    return 0;
}

enum { STRETCH = 16 };

/* Most of a long name is plain template arguments, whose brackets can be counted in one go. Reads
 * the byte before the stretch too. */
static bool pass_stretch(const char *at, size_t *angles, bool in_parentheses)
{
    uint8_t opened = 0, closed = 0, others = 0;

    for (size_t i = 0; i < STRETCH; i++) {
        opened += at[i] == '<';
        closed += at[i] == '>';
        others |= (at[i] == '(') | (at[i] == ')') | (at[i] == '-');
    }
    if (others || at[-1] == ')' || at[-1] == '-' || (!in_parentheses && closed >= *angles))
        return false;
    *angles += in_parentheses ? 0 : (size_t)opened - closed;
    return true;
}

/* Takes the template arguments or the parentheses that `rest` begins with. */
static bool take_bracketed(struct span *rest)
{
    static const bool matters[256] = { ['('] = true, [')'] = true, ['<'] = true, ['>'] = true };
    size_t angles = 0, parentheses = 0;

    for (size_t i = 0, next_stretch = 1; i < rest->size; i++) {
        if (i >= next_stretch) {
            while (i + STRETCH < rest->size && pass_stretch(rest->data + i, &angles, parentheses))
                i += STRETCH;
            next_stretch = i + STRETCH;
        }
        char c = rest->data[i];

        if (!matters[(unsigned char)c])
            continue;
        if (c == '(' || c == ')') {
            parentheses = c == '(' ? parentheses + 1 : parentheses - (parentheses > 0);
        } else if (parentheses > 0 || (c == '>' && rest->data[i - 1] == '-')) {
            continue; /* Parentheses guard most comparisons. */
        } else if (c == '>') {
            angles--;
        } else if (i > 0 && i + 1 < rest->size && rest->data[i - 1] == ')' &&
                   strchr("(<=", rest->data[i + 1])) {
            i += rest->data[i + 1] != '('; /* (a)<(b) */
        } else {
            angles++;
        }
        if (angles == 0 && parentheses == 0) {
            *rest = span_after(*rest, i + 1);
            return true;
        }
    }
    return false;
}

static struct span without_clone_note(struct span name)
{
    const char *note = span_ends_with(name, SPAN("]")) ? span_find(name, SPAN(" [clone ")) : NULL;

    return note ? span_between(name.data, note) : symbol_without_clone(name);
}

/* Not the brackets of "<init>" or "f.<locals>", but those of Rust's "<T as Trait>::f". */
static bool opens_arguments(struct span name, const char *at)
{
    if (*at != '<')
        return false;
    return at == name.data ? span_find(name, SPAN(">::")) != NULL : at[-1] != '.';
}

/* Replaces each list of template arguments by `stand_in`. Fails, and appends nothing, if one of
 * them does not end. */
static bool add_without_arguments(struct buffer *out, struct span name, struct span stand_in)
{
    size_t start = out->size;

    for (struct span rest = name; rest.size > 0;) {
        size_t size = rest.data[0] == 'o' ? angled_operator_size(rest) : 0;

        if (!opens_arguments(name, rest.data)) {
            for (size = MAX(size, 1); size < rest.size; size++)
                if (rest.data[size] == '<' || rest.data[size] == 'o')
                    break;
            buffer_add(out, (struct span){ rest.data, size });
            rest = span_after(rest, size);
        } else if (take_bracketed(&rest)) {
            buffer_add_char(out, '<');
            buffer_add(out, stand_in);
        } else {
            out->size = start;
            return false;
        }
    }
    return true;
}

void name_add_label(struct buffer *out, struct span name)
{
    name = without_clone_note(symbol_without_unit(name));
    if (name.size == 0 || name.data[0] == '<' ||
        !add_without_arguments(out, name, FOLDED_ARGUMENTS))
        buffer_add(out, name);
}

/* Takes "operator" and its sign. The type that an instance converts to is left out. */
static bool take_operator(struct span *rest, struct buffer *out)
{
    struct span after = *rest;

    if (!span_take_prefix(&after, SPAN("operator")) || after.size == 0 || is_word_char(*after.data))
        return false;
    bool converts = *after.data == ' ' && !span_starts_with(after, SPAN(" new")) &&
                    !span_starts_with(after, SPAN(" delete"));
    const char *sign = after.data;

    span_take_prefix(&after, SPAN("()"));
    const char *parameters = span_find(after, converts ? SPAN("()") : SPAN("("));
    const char *end = parameters ? parameters : span_end(after);

    buffer_add(out, span_between(rest->data, converts ? sign : end));
    *rest = span_between(end, span_end(after));
    return true;
}

/* Appends an instance's name without its return type and parameters, which depend on the template
 * arguments. Those are gone already. */
static bool add_qualified_name(struct buffer *out, struct span rest)
{
    size_t start = out->size;
    bool in_qualifiers = false; /* as in "() const &" */

    /* A function that returns an array or function is in parentheses: "int (&f()) [3]". */
    while (rest.size > 0 && *rest.data != ')') {
        char c = *rest.data;
        bool starts_word = out->size == start || !is_word_char(out->data[out->size - 1]);

        if (starts_word && take_operator(&rest, out))
            continue;
        if (starts_word && (span_starts_with(rest, SPAN("decltype (")) ||
                            span_starts_with(rest, SPAN("decltype(")))) {
            rest = span_between(span_find(rest, SPAN("(")), span_end(rest));
            if (!take_bracketed(&rest))
                return false;
        } else if (c == '(' && (out->size > start || span_starts_with(rest, SPAN("(anonymous ")))) {
            if (!take_bracketed(&rest))
                return false;
            in_qualifiers = true;
        } else {
            in_qualifiers &= c != ':' && c != '}';
            if (!in_qualifiers && (c == ' ' || c == '*' || c == '&' || c == '('))
                out->size = start;
            else
                buffer_add_char(out, c);
            rest = span_after(rest, 1);
        }
    }
    return true;
}

/* Rust's older scheme tells instances apart only by a hash, as in "a::f::h0123456789abcdef". */
static struct span without_hash(struct span name)
{
    enum { HASH_SIZE = sizeof "::h0123456789abcdef" - 1 };

    if (name.size > HASH_SIZE) {
        struct span hash = span_after(name, name.size - HASH_SIZE);

        if (span_take_prefix(&hash, SPAN("::h")) && strspn(hash.data, "0123456789abcdef") == 16)
            name.size -= HASH_SIZE;
    }
    return name;
}

/* Drops "[abi:cxx11]", which follows the return type, and the hash in Rust's "crate[235e]". */
static void drop_tags(struct buffer *text)
{
    size_t kept = 0;

    if (!span_find(buffer_span(text), SPAN("[")))
        return;
    for (size_t i = 0; i < text->size; i++) {
        const char *end =
            text->data[i] == '[' ? memchr(text->data + i, ']', MIN(text->size - i, 32)) : NULL;

        if (end && end > text->data + i + 1 &&
            (span_starts_with(span_after(buffer_span(text), i), SPAN("[abi:")) ||
             span_starts_with(span_between(end, text->data + text->size), SPAN("]::"))))
            i = (size_t)(end - text->data);
        else
            text->data[kept++] = text->data[i];
    }
    text->size = kept;
}

bool name_add_definition(struct buffer *out, struct span name)
{
    struct buffer plain = { 0 };

    name = without_hash(without_clone_note(symbol_without_unit(name)));
    bool is_whole = add_without_arguments(&plain, name, SPAN(">"));
    bool is_instance = plain.size < name.size || span_find(name, SPAN("<>")) ||
                       span_find(name, SPAN("!(")); /* D */

    drop_tags(&plain);
    if (is_whole && is_instance)
        is_whole = add_qualified_name(out, buffer_span(&plain));
    else
        buffer_add(out, buffer_span(&plain));
    buffer_free(&plain);
    return is_whole;
}

void name_add_rust_tail(struct buffer *out, struct span name)
{
    struct buffer plain = { 0 };

    name = without_hash(name);
    if (!add_without_arguments(&plain, name, SPAN(">")))
        buffer_add(&plain, name);
    size_t start = out->size;

    for (struct span rest = buffer_span(&plain), part; span_take_field(&rest, ':', &part);) {
        if (part.size == 0 || span_equal(part, SPAN("<>")))
            continue;
        if (*part.data != '{' || (out->size > start && out->data[start] != '{'))
            out->size = start;
        buffer_add(out, out->size > start ? SPAN("::") : SPAN(""));
        buffer_add(out, part);
    }
    buffer_free(&plain);
}
