/* Takes the statements in order, each up to the block that it opens. */
#include "covfold/source/roles.h"

#include "shape.h"
#include "words.h"

#define CONTROLS " if else for while do switch try catch finally case "
#define DECLARERS                                                                                  \
    " import from package use using typedef type interface declare enum concept namespace mod "    \
    "extern global nonlocal "
#define RUNNERS                                                                                    \
    " return throw goto delete new await yield co_return co_await co_yield assert print echo die "

/* A block that is open. */
struct scope {
    uint32_t end, function;
    enum { FILE_SCOPE, TYPE_SCOPE, ENUM_SCOPE, CODE_SCOPE } kind;
};

struct builder {
    struct roles *roles;
    VEC(struct scope) scopes;
    struct buffer code; /* of the statement at hand */
    uint32_t previous;  /* the first line of the one before it */
};

static bool is_filler(struct span code, const struct language *language)
{
    const char *own = language_has(language, LANGUAGE_BRACES) ? " do "
                      : language_has(language, LANGUAGE_INDENTED)
                          ? " pass "
                          : " do begin end ensure then fi done esac ";

    while (code.size > 0) {
        struct span word = first_word(code);

        if (word.size > 0 ? !word_is_among(word, own) &&
                                !word_is_among(word, " else try finally break continue return ")
                          : !is_any(*code.data, ")]};,:. \t") && !span_equal(code, SPAN("{")))
            return false;
        code = span_after(code, MAX(word.size, 1));
    }
    return true;
}

static enum role role_of_directive(struct span code)
{
    code = span_trim(span_after(code, 1));
    if (!span_take_prefix(&code, SPAN("define")))
        return ROLE_DECLARATION;
    return first_word(span_trim(code)).size < span_trim(code).size ? ROLE_STATEMENT
                                                                   : ROLE_DECLARATION;
}

static bool is_docstring(struct span code, const struct language *language)
{
    span_take_char(&code, 'r');
    return language_has(language, LANGUAGE_INDENTED) && strspn(code.data, "\" ") == code.size;
}

/* Such as `import a`, and not `type = 1` or `enum colour pick(void) { return RED; }`. */
static bool starts_with_declarer(struct span code, struct shape shape)
{
    if (!word_is_among(shape.keyword, DECLARERS))
        return word_is_among(shape.keyword, " static_assert _Static_assert ");
    struct span rest = span_between(span_end(shape.keyword), span_end(code));
    char next = *span_trim(rest).data;

    return is_space(*rest.data) && (is_word_char(next) || is_any(next, "{*.(\"")) &&
           !(word_is_among(shape.keyword, " enum extern ") && shape.has_call && shape.has_braces);
}

/* In Python: a decorator, a stub, or a name with only its type. */
static bool only_annotates(struct span code, struct shape shape)
{
    return *code.data == '@' || span_ends_with(code, SPAN(": ...")) ||
           (code.data[first_word(code).size] == ':' && !shape.has_value &&
            !word_is_among(shape.keyword, CONTROLS "except "));
}

/* In a language with braces, of a statement that opens no block. */
static bool has_nothing_to_run(struct span code, struct shape shape, struct scope scope)
{
    bool has_body = shape.has_lambda || (shape.has_call && shape.has_braces && !shape.has_value);

    if (word_is_among(shape.keyword, RUNNERS) || word_is_among(shape.keyword, CONTROLS))
        return *code.data == '}' && span_equal(shape.keyword, SPAN("while")); /* (0) */
    if (scope.kind == ENUM_SCOPE)
        return true;
    /* A field's first value is set by constructors, which have their own counts. */
    if (scope.kind == TYPE_SCOPE)
        return !has_body && !(shape.is_static && (shape.has_value || shape.has_braces));
    if (has_body || shape.has_value)
        return false;
    if (shape.is_type || shape.names == 0 || *code.data == '@')
        return true;
    if (span_take_prefix(&code, SPAN("(void)")))
        return !span_find(code, SPAN("("));
    /* A type and a name. In a function, `A a(1)` runs a constructor. */
    return shape.names >= 2 && !shape.has_braces &&
           (scope.kind == FILE_SCOPE || (!shape.has_call && last_of(code) == ';'));
}

static bool only_declares(struct span code, struct shape shape, const struct language *language,
                          struct scope scope)
{
    return starts_with_declarer(code, shape) ||
           (language_has(language, LANGUAGE_INDENTED) && only_annotates(code, shape)) ||
           (language_has(language, LANGUAGE_BRACES) && has_nothing_to_run(code, shape, scope));
}

/* Whether a line that goes on with a statement is the head of something else: a clause such as
 * "} catch (e) {", or a method among a value's members. */
static bool starts_anew(const struct roles *roles, uint32_t number)
{
    struct span code = line_code(&roles->outline, number);
    int depth = 0;

    if (span_take_char(&code, '}'))
        return word_is_among(first_word(span_trim(code)), " else catch finally while ");
    if (!roles->structure.lines[number].block_end ||
        !is_any(last_of(line_code(&roles->outline, number - 1)), ",{") ||
        !span_find(code, SPAN("(")))
        return false;
    for (size_t i = 0; i < code.size && depth >= 0; i++)
        depth += (code.data[i] == '(') - (code.data[i] == ')');
    return depth >= 0;
}

/* Joins the code of a statement, up to a block or its end, and returns the last line of that. */
static uint32_t gather_code(struct builder *b, uint32_t first)
{
    const struct roles *roles = b->roles;
    const struct line_structure *lines = roles->structure.lines;
    enum line_kind kind = line_kind(&roles->outline, first);
    uint32_t last = first;

    buffer_set(&b->code, line_code(&roles->outline, first));
    for (uint32_t next = first + 1;
         !lines[last].block_end && outline_has_line(&roles->outline, next); next++) {
        if (line_kind(&roles->outline, next) != kind && kind == LINE_CODE)
            continue;
        if (lines[next].statement != lines[first].statement || lines[next].statement == next ||
            starts_anew(roles, next))
            break;
        buffer_add_char(&b->code, ' ');
        buffer_add(&b->code, line_code(&roles->outline, next));
        last = next;
    }
    buffer_string(&b->code);
    return last;
}

static uint32_t add_function(struct builder *b, struct line_range lines, bool is_constexpr,
                             struct scope outer)
{
    is_constexpr |= outer.function && b->roles->functions.items[outer.function - 1].is_constexpr;
    VEC_PUSH(b->roles->functions, (struct function_text){ lines, is_constexpr });
    return (uint32_t)b->roles->functions.count;
}

/* What a statement's braces hold, whether or not they close on its lines. */
static struct scope inner_scope(struct builder *b, struct line_range head, struct shape shape,
                                struct scope outer)
{
    uint32_t block_end = b->roles->structure.lines[head.last].block_end;
    struct scope inner = { MAX(block_end, head.last), outer.function, CODE_SCOPE };
    bool is_bare = *b->code.data == '{';

    if (word_is_among(shape.keyword, CONTROLS))
        return inner;
    if (shape.has_lambda && block_end)
        inner.function = add_function(b, (struct line_range){ head.last + 1, block_end - 1 },
                                      shape.is_constexpr, outer);
    else if (outer.kind != CODE_SCOPE && !shape.has_value && (shape.has_call || is_bare))
        inner.function =
            add_function(b, (struct line_range){ is_bare ? b->previous : head.first, inner.end },
                         shape.is_constexpr, outer);
    else if (shape.is_type || (outer.kind != CODE_SCOPE && !shape.has_value))
        inner.kind = shape.is_namespace                        ? FILE_SCOPE
                     : span_equal(shape.keyword, SPAN("enum")) ? ENUM_SCOPE
                                                               : TYPE_SCOPE;
    return inner;
}

/* A label leads to the end of its block. */
static uint32_t reach_of(const struct builder *b, struct line_range head, struct scope outer)
{
    const struct line_structure *lines = b->roles->structure.lines;
    char last = last_of(buffer_span(&b->code));

    if (last == ':' && outer.kind == CODE_SCOPE)
        return outer.end;
    return last == ';' ? head.last
                       : MAX(MAX(lines[head.first].end, lines[head.last].end), head.last);
}

/* Returns the role of the statement that starts on `first`, and opens its block. */
static struct line_role take_statement(struct builder *b, uint32_t first, struct scope outer)
{
    const struct language *language = b->roles->outline.language;
    struct line_range head = { first, gather_code(b, first) };
    struct span code = buffer_span(&b->code);

    if (line_kind(&b->roles->outline, first) == LINE_DIRECTIVE)
        return (struct line_role){ role_of_directive(code), first, .reach = head.last };
    if (is_docstring(code, language))
        return (struct line_role){ ROLE_NONE, first, .reach = head.last };
    struct shape shape = shape_of(code);
    bool opens_block =
        b->roles->structure.lines[head.last].block_end && language_has(language, LANGUAGE_BRACES);
    struct scope inner = opens_block || (shape.has_braces && shape.has_call)
                             ? inner_scope(b, head, shape, outer)
                             : outer;
    /* The head of a lambda is code of the function around it. */
    struct line_role role = { ROLE_STATEMENT, first, reach_of(b, head, outer),
                              shape.has_lambda && opens_block ? outer.function : inner.function };

    if (opens_block)
        VEC_PUSH(b->scopes, inner);
    if (opens_block ? inner.kind != CODE_SCOPE : only_declares(code, shape, language, outer))
        role.role = ROLE_DECLARATION;
    else if (role.reach > head.last)
        role.role = ROLE_HEAD;
    return role;
}

static void assign_roles(struct roles *roles)
{
    struct builder b = { .roles = roles, .previous = 1 };
    uint32_t count = (uint32_t)roles->outline.lines.count;
    struct line_role *latest = xcalloc(count + 1UL, sizeof *latest); /* by statement */

    VEC_PUSH(b.scopes, (struct scope){ .end = UINT32_MAX, .kind = FILE_SCOPE });
    for (uint32_t number = 1; number <= count; number++) {
        const struct line_structure *line = &roles->structure.lines[number];
        bool is_code = line_kind(&roles->outline, number) == LINE_CODE;
        bool is_joined = roles->outline.lines.items[number - 1].is_joined;
        uint32_t statement = is_code || is_joined ? line->statement : number;

        if (line_kind(&roles->outline, number) < LINE_DIRECTIVE)
            continue;
        while (b.scopes.items[b.scopes.count - 1].end <= number)
            b.scopes.count--;
        struct scope scope = b.scopes.items[b.scopes.count - 1];
        struct line_role *role = &roles->lines[number];

        if (statement == number || (is_code && starts_anew(roles, number))) {
            *role = take_statement(&b, number, scope);
            b.previous = number;
            if (statement == number || *b.code.data == '}')
                latest[statement] = *role;
        } else {
            *role = latest[statement];
            /* Such as the second callback of a call. */
            if (line->block_end > role->reach)
                VEC_PUSH(b.scopes, (struct scope){ line->block_end, scope.function, CODE_SCOPE });
        }
        if (role->role != ROLE_NONE && is_code &&
            is_filler(line_code(&roles->outline, number), roles->outline.language))
            role->role = ROLE_FILLER;
    }
    free(latest);
    free(b.scopes.items);
    buffer_free(&b.code);
}

/* Such as an empty `catch` or `default`, and in Python a protocol's class and methods. */
static void demote_empty_heads(struct roles *roles)
{
    uint32_t next_to_run = UINT32_MAX;

    for (uint32_t number = (uint32_t)roles->outline.lines.count; number > 0; number--) {
        struct line_role *line = &roles->lines[number];
        struct span code = line_code(&roles->outline, line->first);

        span_take_char(&code, '}');
        if (line->role == ROLE_HEAD && next_to_run > line->reach &&
            (language_has(roles->outline.language, LANGUAGE_INDENTED) ||
             word_is_among(first_word(span_trim(code)), " catch case default ")))
            line->role = ROLE_DECLARATION;
        if (line->role >= ROLE_HEAD && line->first == number)
            next_to_run = number;
    }
}

struct roles roles_of(const struct language *language, struct span source)
{
    struct roles roles = { 0 };

    outline_build(&roles.outline, language, source);
    structure_build(&roles.structure, &roles.outline);
    roles.lines = xcalloc(roles.outline.lines.count + 1, sizeof *roles.lines);
    if (language)
        assign_roles(&roles);
    demote_empty_heads(&roles);
    for (uint32_t number = 1; !language && number <= roles.outline.lines.count; number++)
        if (line_kind(&roles.outline, number) == LINE_CODE)
            roles.lines[number] = (struct line_role){ ROLE_STATEMENT, number, .reach = number };
    return roles;
}

void roles_free(struct roles *roles)
{
    outline_free(&roles->outline);
    structure_free(&roles->structure);
    free(roles->lines);
    free(roles->functions.items);
}
