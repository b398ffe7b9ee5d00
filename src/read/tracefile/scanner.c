/* The portable scanner. */
#include "pattern.h"

static size_t count_lines(struct span text, bool *is_odd)
{
    enum { STEP = 64 }; /* A fixed number of bytes is what compilers turn into vector code. */
    size_t count = 0;
    uint8_t odd = 0;

    for (const char *at = text.data; at < span_end(text); at += STEP) {
        uint8_t line_feeds = 0;

        for (size_t i = 0; i < STEP; i++) {
            line_feeds += at[i] == '\n';
            odd |= (at[i] == '\r') | (at[i] == '\0');
        }
        count += line_feeds;
    }
    *is_odd = odd;
    return count;
}

static size_t index_text(struct span text, uint32_t *starts)
{
    size_t count = 0;

    for (const char *at = text.data; (at = memchr(at, '\n', (size_t)(span_end(text) - at)));)
        starts[count++] = (uint32_t)(++at - text.data);
    return count;
}

static ALWAYS_INLINE struct step look(const char *text, const char *pattern)
{
    uint64_t unequal = load_word(text) ^ load_word(pattern);

    if (!unequal)
        return (struct step){ .equal = sizeof unequal };
    size_t equal = (size_t)__builtin_ctzll(unequal) / 8;
    return (struct step){ true, equal, leading_digits(load_word(text + equal)) };
}

static bool compare(struct span *rest, const struct pattern *pattern, struct match *match)
{
    return take_pattern(rest, pattern, match, look);
}

static size_t read_lines(const struct scanner *scanner, struct lines lines, struct line *out)
{
    size_t i = 0;

    (void)scanner;
    while (i < lines.count && scan_line(lines.text + lines.starts[i], &out[i]))
        i++;
    return i;
}

static size_t read_branches(const struct scanner *scanner, struct lines lines, struct branch *out)
{
    size_t i = 0;

    (void)scanner;
    while (i < lines.count && scan_branch(lines.text + lines.starts[i], &out[i]))
        i++;
    return i;
}

struct scanner *scanner_new(void)
{
    struct scanner *scanner = xcalloc(1, sizeof *scanner);

    scanner->count_lines = count_lines;
    scanner->find_last = span_find_last;
    scanner->index = index_text;
    scanner->take_pattern = compare;
    scanner->read_lines = read_lines;
    scanner->read_branches = read_branches;
    if (!getenv("COVFOLD_PORTABLE"))
        scanner_use_avx2(scanner);
    return scanner;
}
