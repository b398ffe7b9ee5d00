/* json_text.h - writes JSON value by value, so that no tree is held and every 64-bit count is
 * exact. Commas follow from what is in the buffer. `key` is plain ASCII, or NULL in an array. */
#pragma once

#include "covfold/base/buffer.h"

/* `bracket` is '{' or '['. The caller appends the one that closes it. */
void json_put_start(struct buffer *out, const char *key, char bracket);
/* A key of any bytes. The value follows, with the key NULL. */
void json_put_key(struct buffer *out, struct span key);
void json_put_number(struct buffer *out, const char *key, uint64_t number);
/* With four decimals. */
void json_put_fraction(struct buffer *out, const char *key, double number);
/* Any bytes, as text_append() takes them. */
void json_put_text(struct buffer *out, const char *key, struct span text);
/* For true, false and null. */
void json_put_word(struct buffer *out, const char *key, const char *word);

/* Puts the next value on a new line. */
void json_put_break(struct buffer *out, size_t indent);
