#include "covfold/base/path.h"

#include <ctype.h>
#include <fnmatch.h>
#include <strings.h>

#include "covfold/base/memory.h"

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

static bool has_drive(struct span path)
{
    return path.size >= 3 && (path.data[0] | ' ') >= 'a' && (path.data[0] | ' ') <= 'z' &&
           path.data[1] == ':' && is_separator(path.data[2]);
}

bool path_is_absolute(struct span path)
{
    return (path.size > 0 && is_separator(path.data[0])) || has_drive(path);
}

/* Continues the normalised path in `out`, whose first `root` bytes no ".." removes. */
static void add_segments(struct buffer *out, size_t root, struct span path)
{
    for (size_t start = 0, end = 0; start < path.size; start = ++end) {
        while (end < path.size && !is_separator(path.data[end]))
            end++;
        struct span segment = { path.data + start, end - start };
        if (segment.size == 0 || span_equal(segment, SPAN(".")))
            continue;
        if (span_equal(segment, SPAN(".."))) {
            struct span last = path_base_name(buffer_span(out));
            if (out->size > root && !span_equal(last, segment)) {
                out->size -= last.size + (out->size - last.size > root);
                continue;
            }
            if (root > 0)
                continue;
        }
        if (out->size > root)
            buffer_add_char(out, '/');
        buffer_add(out, segment);
    }
}

void path_resolve(struct buffer *out, struct span base, struct span path)
{
    struct span first = path_is_absolute(path) ? path : base;

    out->size = 0;
    if (has_drive(first))
        buffer_add(out, (struct span){ first.data, 2 });
    if (path_is_absolute(first))
        buffer_add_char(out, '/');
    size_t root = out->size;
    add_segments(out, root, root > 0 ? span_after(first, root) : first);
    if (!path_is_absolute(path))
        add_segments(out, root, path);
    if (out->size == 0)
        buffer_add_char(out, '.');
}

void path_normalise(struct buffer *out, struct span path)
{
    path_resolve(out, SPAN(""), path);
}

void percent_decode(struct buffer *out, const char *text)
{
    out->size = 0;
    for (const char *at = text; *at; at++) {
        char c = *at;
        if (c == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            c = (char)strtol((const char[]){ at[1], at[2], '\0' }, NULL, 16);
            at += 2;
        }
        buffer_add_char(out, c);
    }
}

bool path_is_uri(struct span path)
{
    return path.size > strlen("file:/") && strncasecmp(path.data, "file:/", strlen("file:/")) == 0;
}

void path_decode_uri(struct buffer *path)
{
    if (!path_is_uri(buffer_span(path)))
        return;
    struct span rest = span_after(span_of(buffer_string(path)), strlen("file:"));
    if (span_starts_with(rest, SPAN("//localhost/")))
        rest = span_after(rest, strlen("//localhost"));
    else if (span_starts_with(rest, SPAN("///")))
        rest = span_after(rest, strlen("//"));

    percent_decode(path, rest.data);
    /* "/C:/src" is "C:/src". */
    size_t slashes = MIN(strspn(buffer_string(path), "/"), 2);
    if (has_drive(span_after(buffer_span(path), slashes))) {
        path->size -= slashes;
        memmove(path->data, path->data + slashes, path->size);
    }
}

void path_make_writable(struct buffer *path)
{
    for (char *at = buffer_string(path), *end = at + path->size; (at += strcspn(at, "\n\r")) < end;)
        *at = ' ';
    while (path->size > 0 && is_space(path->data[path->size - 1]))
        path->size--;
    if (path->size == 0)
        buffer_add_char(path, '.');
}

struct span path_base_name(struct span path)
{
    const char *slash = span_find_last(path, SPAN("/"));

    return slash ? span_between(slash + 1, span_end(path)) : path;
}

struct span path_directory(struct span path)
{
    size_t size = path.size - path_base_name(path).size;

    return (struct span){ path.data, size > 1 ? size - 1 : size };
}

bool path_is_below(struct span path, struct span directory, struct span *relative)
{
    if (!span_take_prefix(&path, directory) ||
        !(span_ends_with(directory, SPAN("/")) || span_take_char(&path, '/')) || path.size == 0)
        return false;
    *relative = path;
    return true;
}

bool path_is_below_any(const char *path, const struct strings *directories)
{
    struct span relative;

    for (size_t i = 0; i < directories->count; i++)
        if (path_is_below(span_of(path), span_of(directories->items[i]), &relative))
            return true;
    return false;
}

static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c | ' ' : c;
}

void path_add_key(struct buffer *out, struct span path, bool any_case)
{
    size_t start = out->size;

    buffer_add(out, path);
    for (size_t i = start; any_case && i < out->size; i++)
        out->data[i] = (char)lower_case(out->data[i]);
}

static bool byte_matches(char wanted, char c, unsigned flags)
{
    return wanted == '?' || wanted == c ||
           (flags & PATTERN_ANY_CASE && lower_case(wanted) == lower_case(c));
}

bool path_matches(struct span pattern, struct span path, unsigned flags)
{
    bool anywhere = flags & PATTERN_ANYWHERE;
    /* Only the latest '*' ever needs to take more, which bounds the work. */
    bool has_star = anywhere;
    size_t after_star = 0, star_end = 0;

    for (size_t wanted = 0, at = 0;;) {
        if (wanted == pattern.size && (anywhere || at == path.size))
            return true;
        if (wanted < pattern.size && pattern.data[wanted] == '*') {
            has_star = true;
            after_star = ++wanted;
            star_end = at;
        } else if (wanted < pattern.size && at < path.size &&
                   byte_matches(pattern.data[wanted], path.data[at], flags)) {
            wanted++;
            at++;
        } else if (has_star && star_end < path.size) {
            wanted = after_star;
            at = ++star_end;
        } else {
            return false;
        }
    }
}

bool name_fits_any(struct span name, const char *const *patterns)
{
    char *text = xspandup(name);

    while (*patterns && fnmatch(*patterns, text, 0) != 0)
        patterns++;
    free(text);
    return *patterns;
}
