/* outline.h - a source, line by line. Lines end with LF, CR LF or CR, and count from 1. */
#pragma once

#include "covfold/base/buffer.h"
#include "covfold/base/memory.h"
#include "covfold/source/languages.h"

/* A line with any code or part of a literal is code, even an empty one within a string. */
enum line_kind { LINE_BLANK, LINE_COMMENT, LINE_DIRECTIVE, LINE_CODE };

struct outline_line {
    struct span text;     /* without its end */
    struct span code;     /* its part of the outline's `code`, trimmed */
    uint32_t indentation; /* the bytes before that */
    enum line_kind kind;
    bool is_joined; /* to the line before, by a backslash or a literal */
};

/* All zeros is an empty one. */
struct outline {
    const struct language *language;
    struct buffer code; /* the source, with spaces for comments and '"' for the bytes of literals */
    VEC(struct outline_line) lines;
};

/* Replaces the contents, and borrows `source`. Without a language, a line is blank or code. */
void outline_build(struct outline *outline, const struct language *language, struct span source);
void outline_free(struct outline *outline);

static inline bool outline_has_line(const struct outline *outline, uint64_t number)
{
    return number >= 1 && number <= outline->lines.count;
}

/* For these three, a line that is not there is blank. */
static inline enum line_kind line_kind(const struct outline *outline, uint64_t number)
{
    return outline_has_line(outline, number) ? outline->lines.items[number - 1].kind : LINE_BLANK;
}

static inline struct span line_text(const struct outline *outline, uint64_t number)
{
    return outline_has_line(outline, number) ? outline->lines.items[number - 1].text : SPAN("");
}

static inline struct span line_code(const struct outline *outline, uint64_t number)
{
    return outline_has_line(outline, number) ? outline->lines.items[number - 1].code : SPAN("");
}
