#include "covfold/source/outline.h"

#include "covfold/source/lexer.h"

/* Overwrites the part of `token` that is on `line`. Both lie in `code`, behind the lexer. */
static void mask(struct buffer *code, struct token token, struct span line)
{
    const char *start = MAX(token.text.data, line.data);
    const char *end = MIN(span_end(token.text), span_end(line));

    if (start < end && token.kind != TOKEN_DIRECTIVE)
        memset(code->data + (start - code->data), token.kind == TOKEN_COMMENT ? ' ' : '"',
               (size_t)(end - start));
}

/* `code` is the copy of `text`, and `token` the first that does not end before it. */
static void add_line(struct outline *outline, struct span text, struct span code,
                     struct lexer *lexer, struct token *token)
{
    size_t before = outline->lines.count;
    bool in_literal = token->kind == TOKEN_LITERAL && token->text.data < code.data;
    bool is_joined = in_literal || span_ends_with(line_code(outline, before), SPAN("\\"));
    enum line_kind kind = LINE_CODE;
    unsigned seen = 0; /* a bit for each kind of token */

    while (token->kind != TOKEN_NONE && token->text.data <= span_end(code)) {
        seen |= 1U << token->kind;
        mask(&outline->code, *token, code);
        if (span_end(token->text) > span_end(code))
            break;
        *token = lexer_next(lexer);
    }
    size_t indentation = strspn(code.data, " \t");

    code = span_trim(span_after(code, indentation));
    if (code.size == 0 && !in_literal)
        kind = seen & 1U << TOKEN_COMMENT ? LINE_COMMENT : LINE_BLANK;
    else if (is_joined ? line_kind(outline, before) == LINE_DIRECTIVE
                       : seen & 1U << TOKEN_DIRECTIVE && *code.data == '#')
        kind = LINE_DIRECTIVE;
    VEC_PUSH(outline->lines,
             (struct outline_line){ text, code, (uint32_t)indentation, kind, is_joined });
}

void outline_build(struct outline *outline, const struct language *language, struct span source)
{
    outline->language = language;
    outline->lines.count = 0;
    buffer_set(&outline->code, source);

    const char *copy = buffer_string(&outline->code);
    struct lexer lexer = lexer_start(language, (struct span){ copy, source.size });
    struct token token = lexer_next(&lexer);

    for (struct span rest = source, text; span_take_line(&rest, &text);)
        add_line(outline, text, (struct span){ copy + (text.data - source.data), text.size },
                 &lexer, &token);
}

void outline_free(struct outline *outline)
{
    buffer_free(&outline->code);
    free(outline->lines.items);
}
