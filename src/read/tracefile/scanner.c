/* The portable scanner. */
#include "scanner.h"

static size_t index_text(const char *text, size_t from, size_t size, uint32_t *starts, bool *is_odd)
{
    size_t count = 0;

    *is_odd = memchr(text + from, '\r', size - from) || memchr(text + from, '\0', size - from);
    for (const char *at = text + from; (at = memchr(at, '\n', size - (size_t)(at - text)));)
        starts[count++] = (uint32_t)(++at - text);
    return count;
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

    scanner->index = index_text;
    scanner->read_lines = read_lines;
    scanner->read_branches = read_branches;
    if (!getenv("COVFOLD_PORTABLE"))
        scanner_use_avx2(scanner);
    return scanner;
}
