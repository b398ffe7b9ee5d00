#include "html.h"

#include "blocks.h"
#include "covfold/base/memory.h"
#include "covfold/base/text.h"

/* In bytes. The longest just fits a line on a phone. */
enum { LONGEST_UNBROKEN = 42, SHORTEST_BROKEN = 12 };

enum setting { IN_TEXT, IN_SOURCE };

/* A bit for each byte that may not stand for itself. */
static ALWAYS_INLINE unsigned doubtful_bits(block bytes, enum setting setting)
{
    block_test plain = is_between(bytes, ' ', '~') | (bytes == '\n');
    block_test markup = (bytes == '<') | (bytes == '&');

    if (setting == IN_SOURCE)
        return bits_of(markup | ~(plain | (bytes == '\t') | (bytes == '\r')));
    return bits_of(markup | ~plain | (bytes == '"'));
}

/* Moves the bytes before the first doubtful one from `rest`, which is the end of `whole`. */
static ALWAYS_INLINE void move_plain_bytes(struct buffer *out, struct span *rest, struct span whole,
                                           enum setting setting)
{
    char *at = buffer_room(out, rest->size);
    unsigned doubtful = 0;

    for (; rest->size >= BLOCK; at += BLOCK, *rest = span_after(*rest, BLOCK)) {
        block bytes = load_block(rest->data);

        memcpy(at, &bytes, BLOCK);
        doubtful = doubtful_bits(bytes, setting);
        if (doubtful)
            break;
    }
    if (!doubtful) {
        block last = { 0 };

        if (whole.size >= BLOCK)
            last = load_block(span_end(whole) - BLOCK);
        else
            put_span((char *)&last + BLOCK - rest->size, *rest);
        put_span(at, *rest);
        doubtful = (doubtful_bits(last, setting) | 1U << BLOCK) >> (BLOCK - rest->size);
    }
    size_t size = (size_t)__builtin_ctz(doubtful);

    *rest = span_after(*rest, size);
    keep_until(out, at + size);
}

/* Moves one control character, or a run of bytes that are not ASCII. */
static void move_unusual_bytes(struct buffer *out, struct span *rest)
{
    static const struct escapes spaces = { { ['\t'] = " ", ['\f'] = " ", ['\v'] = " " } };
    size_t size = 1;

    while (size < rest->size && rest->data[size] & 0x80)
        size++;
    text_append(out, (struct span){ rest->data, size }, &spaces);
    *rest = span_after(*rest, size);
}

static ALWAYS_INLINE void add_escaped(struct buffer *out, struct span text, enum setting setting)
{
    for (struct span rest = text; rest.size > 0;) {
        move_plain_bytes(out, &rest, text, setting);
        if (span_take_char(&rest, '<')) {
            buffer_add(out, SPAN("&lt;"));
        } else if (span_take_char(&rest, '&')) {
            buffer_add(out, SPAN("&amp;"));
        } else if (span_take_char(&rest, '"')) {
            buffer_add(out, SPAN("&quot;"));
        } else if (rest.size > 0) {
            move_unusual_bytes(out, &rest);
        }
    }
}

void html_add_text(struct buffer *out, struct span text)
{
    add_escaped(out, text, IN_TEXT);
}

enum joint { NO_JOINT, IN_IDENTIFIER, AFTER_IDENTIFIER, JOINTS };

/* ';' ends "&lt;". script/search.js has the like. */
static ALWAYS_INLINE enum joint joint_between(char before, char after)
{
    bool is_lower = before >= 'a' && before <= 'z';

    if (after != ':' &&
        (before == ':' || before == ';' || before == '(' || before == '.' || before == '/'))
        return AFTER_IDENTIFIER;
    return before == '_' || (is_lower && after >= 'A' && after <= 'Z') ? IN_IDENTIFIER : NO_JOINT;
}

/* The last of the best joints in the first line's worth of `word`, or else its first, or its end.
 */
static size_t break_in(struct span word)
{
    size_t last[JOINTS] = { 0 }, at = SHORTEST_BROKEN;

    for (size_t best = MIN(word.size - 1, LONGEST_UNBROKEN); best >= SHORTEST_BROKEN; best--)
        if (joint_between(word.data[best - 1], word.data[best]) == AFTER_IDENTIFIER)
            return best;
    for (; at < word.size &&
           (at <= LONGEST_UNBROKEN || !(last[IN_IDENTIFIER] || last[AFTER_IDENTIFIER]));
         at++)
        last[joint_between(word.data[at - 1], word.data[at])] = at;
    if (last[AFTER_IDENTIFIER] > 0)
        return last[AFTER_IDENTIFIER];
    return last[IN_IDENTIFIER] > 0 ? last[IN_IDENTIFIER] : at;
}

void html_add_breaks(struct buffer *out, struct span html)
{
    while (html.size > LONGEST_UNBROKEN) {
        const char *space = memchr(html.data, ' ', html.size);
        size_t word = space ? (size_t)(space - html.data) + 1 : html.size;

        for (size_t size; word > 0; word -= size, html = span_after(html, size)) {
            size = word > LONGEST_UNBROKEN ? break_in((struct span){ html.data, word }) : word;
            buffer_add(out, (struct span){ html.data, size });
            if (size < word)
                buffer_add(out, SPAN("<wbr>"));
        }
    }
    buffer_add(out, html);
}

void html_add_source(struct buffer *out, struct span text)
{
    add_escaped(out, text, IN_SOURCE);
}

const char *html_plain_source_end(const char *at)
{
    unsigned doubtful;

    while (!(doubtful = doubtful_bits(load_block(at), IN_SOURCE)))
        at += BLOCK;
    return at + __builtin_ctz(doubtful);
}

void html_add_excerpt(struct buffer *out, struct span text, size_t limit)
{
    if (text.size <= limit) {
        html_add_text(out, text);
        return;
    }
    while (limit > 0 && is_continuation_byte(text.data[limit]))
        limit--;
    html_add_text(out, (struct span){ text.data, limit });
    buffer_add(out, SPAN("…"));
}

void html_add_address(struct buffer *out, struct span path)
{
    static const char hex[] = "0123456789ABCDEF";

    for (size_t i = 0; i < path.size; i++) {
        char c = path.data[i];
        char encoded[] = { '%', hex[(unsigned char)c >> 4], hex[c & 15] };

        if (is_word_char(c) || c == '/' || c == '-' || c == '.' || c == '~')
            buffer_add_char(out, c);
        else
            buffer_add(out, (struct span){ encoded, sizeof encoded });
    }
}
