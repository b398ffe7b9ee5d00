#include "json_scanner.h"

#include <unistr.h>

#include "covfold/base/memory.h"

enum { END = -1, WINDOW_SIZE = 64 << 10, MAX_WORD = 64, MAX_CHATTER = 1 << 20 };

void json_scanner_free(struct json_scanner *json)
{
    buffer_free(&json->window);
    buffer_free(&json->text);
}

bool json_fail(struct json_scanner *json, const char *fault)
{
    if (!json->fault) {
        json->fault = json->ended ? "the JSON is cut short" : fault;
        json->fault_at = json->bytes_read - json->rest.size;
    }
    json->rest.size = 0;
    json->more = NULL;
    return false;
}

static bool refill(struct json_scanner *json)
{
    if (json->more) {
        char *bytes = buffer_room(&json->window, WINDOW_SIZE);

        json->rest = (struct span){ bytes, stream_read(json->more, bytes, WINDOW_SIZE) };
        json->bytes_read += json->rest.size;
    }
    if (json->rest.size == 0 && !json->fault)
        json->ended = true;
    return json->rest.size > 0;
}

static ALWAYS_INLINE int peek(struct json_scanner *json)
{
    return LIKELY(json->rest.size > 0) || refill(json) ? (unsigned char)*json->rest.data : END;
}

static ALWAYS_INLINE int take_byte(struct json_scanner *json)
{
    int byte = peek(json);

    if (byte != END)
        json->rest = span_after(json->rest, 1);
    return byte;
}

static ALWAYS_INLINE int peek_token(struct json_scanner *json)
{
    while (is_space((char)peek(json)))
        take_byte(json);
    return peek(json);
}

static ALWAYS_INLINE bool take_token(struct json_scanner *json, char token)
{
    return peek_token(json) == token && take_byte(json);
}

int json_peek(struct json_scanner *json)
{
    return peek_token(json);
}

/* A wrapper script may print lines of its own around those of the program it runs. */
bool json_find_document(struct json_scanner *json)
{
    bool line_start = true;

    for (size_t skipped = 0; skipped < MAX_CHATTER; skipped++) {
        int byte = peek(json);

        if (byte == END || (line_start && byte == '{'))
            return byte != END;
        line_start = take_byte(json) == '\n';
    }
    return json_fail(json, "it is not JSON");
}

void json_open(struct json_scanner *json, char bracket)
{
    if (!take_token(json, bracket))
        json_fail(json, bracket == '{' ? "expected a JSON object" : "expected a JSON array");
    json->first_item = true;
    json->value_waits = false;
}

static bool next_item(struct json_scanner *json, char closing)
{
    bool first = json->first_item;

    json->first_item = false;
    if (json->fault || take_token(json, closing))
        return false;
    return first || take_token(json, ',') || json_fail(json, "expected ',' in the JSON");
}

bool json_next_member(struct json_scanner *json, struct span *key)
{
    if (json->value_waits)
        json_skip_value(json);
    if (!next_item(json, '}'))
        return false;
    *key = json_take_string(json);
    json->value_waits = true;
    return take_token(json, ':') || json_fail(json, "expected ':' in the JSON");
}

bool json_next_element(struct json_scanner *json)
{
    return next_item(json, ']');
}

/* The four digits of a \u escape. */
static uint16_t take_code_unit(struct json_scanner *json)
{
    char digits[5] = "";

    for (size_t i = 0; i < 4; i++)
        digits[i] = (char)take_byte(json);
    if (strspn(digits, "0123456789abcdefABCDEF") != 4)
        json_fail(json, "bad escape in a JSON string");
    return (uint16_t)strtoul(digits, NULL, 16);
}

static void take_code_point(struct json_scanner *json)
{
    enum { SURROGATE_MASK = 0xFC00, HIGH_SURROGATE = 0xD800, MAX_UTF8 = 4 };
    uint16_t units[2] = { take_code_unit(json) };
    size_t count = 1;
    ucs4_t code_point;

    if ((units[0] & SURROGATE_MASK) == HIGH_SURROGATE) {
        int backslash = take_byte(json), letter = take_byte(json);

        if (backslash != '\\' || letter != 'u')
            json_fail(json, "bad escape in a JSON string");
        units[count++] = take_code_unit(json);
    }
    u16_mbtouc(&code_point, units, count);
    json->text.size +=
        (size_t)u8_uctomb((uint8_t *)buffer_room(&json->text, MAX_UTF8), code_point, MAX_UTF8);
}

static void take_escape(struct json_scanner *json)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    int letter = take_byte(json);
    const char *known = memchr(letters, letter, sizeof letters - 1);

    if (known)
        buffer_add_char(&json->text, meanings[known - letters]);
    else if (letter == 'u')
        take_code_point(json);
    else
        json_fail(json, "bad escape in a JSON string");
}

struct span json_take_string(struct json_scanner *json)
{
    json->text.size = 0;
    json->value_waits = false;
    if (!take_token(json, '"'))
        json_fail(json, "expected a JSON string");
    while (peek(json) != END && json->text.size <= JSON_MAX_STRING) {
        struct span run = json->rest;
        const char *quote = memchr(run.data, '"', run.size);
        const char *stop = quote ? quote : span_end(run);
        const char *escape = memchr(run.data, '\\', (size_t)(stop - run.data));

        run = span_between(run.data, escape ? escape : stop);
        buffer_add(&json->text, run);
        json->rest = span_after(json->rest, run.size + (escape || quote));
        if (escape)
            take_escape(json);
        else if (quote)
            return buffer_span(&json->text);
    }
    json_fail(json, "a JSON string is too long");
    return SPAN("");
}

/* Takes a number, true, false or null, with a NUL after it. */
static struct span take_word(struct json_scanner *json, char word[static MAX_WORD + 1])
{
    size_t size = 0;

    json->value_waits = false;
    for (char c = (char)peek_token(json);
         size < MAX_WORD && (is_word_char(c) || c == '-' || c == '+' || c == '.');
         c = (char)peek(json))
        word[size++] = (char)take_byte(json);
    word[size] = '\0';
    if (size == 0)
        json_fail(json, "expected a JSON value");
    return (struct span){ word, size };
}

bool json_take_boolean(struct json_scanner *json)
{
    char bytes[MAX_WORD + 1];
    struct span word = take_word(json, bytes);

    if (span_equal(word, SPAN("true")))
        return true;
    if (!span_equal(word, SPAN("false")))
        json_fail(json, "expected true or false in the JSON");
    return false;
}

uint64_t json_take_number(struct json_scanner *json, bool *negative)
{
    char bytes[MAX_WORD + 1], *end;
    struct span word = take_word(json, bytes);
    bool minus = span_take_char(&word, '-');
    uint64_t number = 0;

    if (!span_take_u64(&word, &number))
        json_fail(json, "expected a JSON number");
    if (word.size > 0) { /* GCC 9 writes a million as 1e+06. */
        double real = strtod(bytes + minus, &end);

        if (*end)
            json_fail(json, "expected a JSON number");
        number = real >= 0 && real < 0x1p64 ? (uint64_t)real : UINT64_MAX;
    }
    *negative |= minus;
    return minus ? 0 : number;
}

static void skip_value(struct json_scanner *json, unsigned depth)
{
    char word[MAX_WORD + 1];
    struct span key;
    int token = peek_token(json);

    if (depth == JSON_MAX_DEPTH) {
        json_fail(json, "the JSON is nested too deeply");
    } else if (token == '{') {
        for (json_open(json, '{'); json_next_member(json, &key);)
            skip_value(json, depth + 1);
    } else if (token == '[') {
        for (json_open(json, '['); json_next_element(json);)
            skip_value(json, depth + 1);
    } else if (token == '"') {
        json_take_string(json);
    } else {
        take_word(json, word);
    }
}

void json_skip_value(struct json_scanner *json)
{
    skip_value(json, 0);
}
