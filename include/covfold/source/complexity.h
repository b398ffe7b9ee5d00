/* complexity.h - finds the decisions in a source's text: each `if`, loop, `case`, `catch`, `&&`,
 * `||` and `?`, or what the language has for them. */
#pragma once

#include "covfold/base/memory.h"
#include "covfold/source/languages.h"

enum { DECIDING_WORDS = 18, LONGEST_DECIDING_WORD = 7 };

struct decision_scan {
    VEC(uint32_t) lines; /* of each, in order; the caller frees it */
    uint32_t line;       /* of the code that is being seen */
    const struct language *language;
    struct span source;
    uint64_t words[DECIDING_WORDS]; /* each as one number */
    size_t word_count;              /* 0 if the language's are not known */
    uint8_t sizes[256];             /* by first byte, a bit for each size of a word or sign */
};

/* Borrows `source`, which a NUL must follow. `language` may be NULL. */
struct decision_scan decision_scan_start(const struct language *language, struct span source);
/* Sees all of the source, from the start. */
void decision_scan_all(struct decision_scan *decisions);

void decision_scan_judge(struct decision_scan *decisions, struct span text);

/* For a caller that lexes the source anyway. It sets `line`, and shows each keyword, and each `?`,
 * `&`, `|` and `>` of the code. */
static inline void decision_scan_see(struct decision_scan *decisions, struct span text)
{
    if (text.size <= LONGEST_DECIDING_WORD &&
        decisions->sizes[(unsigned char)*text.data] >> text.size & 1)
        decision_scan_judge(decisions, text);
}
