/* complexity.h - counts the decisions in a source's text. */
#pragma once

#include "covfold/base/memory.h"
#include "covfold/source/languages.h"

typedef VEC(uint32_t) decision_lines;

/* Appends the line of each `if`, loop, `case`, `catch`, `&&`, `||` and `?`, or what the language
 * has for them, in order. Returns false if its words are not known. A NUL must follow `source`. */
bool find_decisions(const struct language *language, struct span source, decision_lines *lines);
