#include "markers.h"

#include <inttypes.h>

#define WORD_PREFIX "LCOV_"
#define FORMS(stem)                                                                                \
    {                                                                                              \
        WORD_PREFIX stem "_LINE", WORD_PREFIX stem "_START", WORD_PREFIX stem "_STOP"              \
    }

static const char *marker_word(enum marker marker, enum marker_form form)
{
    static const char *const words[MARKERS][MARKER_FORMS] = {
        [MARKER_ALL] = FORMS("EXCL"),
        [MARKER_BRANCHES] = FORMS("EXCL_BR"),
        [MARKER_EXCEPTIONS] = FORMS("EXCL_EXCEPTION_BR"),
        [MARKER_UNREACHABLE] = FORMS("UNREACHABLE"),
    };

    return words[marker][form];
}

bool markers_init(struct markers *markers, const struct filter_options *options, struct diag *diag)
{
    *markers = (struct markers){ .diag = diag };
    markers->wanted[MARKER_ALL] = options->on[FILTER_REGION];
    markers->wanted[MARKER_UNREACHABLE] = options->on[FILTER_REGION];
    markers->wanted[MARKER_BRANCHES] = options->on[FILTER_BRANCH_REGION];
    markers->wanted[MARKER_EXCEPTIONS] = options->on[FILTER_BRANCH_REGION];

    for (enum marker marker = 0; marker < MARKERS; marker++) {
        for (enum marker_form form = 0; form < MARKER_FORMS; form++) {
            const char *pattern = options->settings.markers[marker][form];
            const char *word = marker_word(marker, form);

            /* lcov's stock configuration spells the usual words out. */
            if (!markers->wanted[marker] || !pattern || strcmp(pattern, word) == 0)
                continue;
            markers->patterns[marker][form] = regex_compile(diag, word, span_of(pattern));
            if (!markers->patterns[marker][form])
                return false;
            markers->has_patterns = true;
        }
    }
    return true;
}

void markers_free(struct markers *markers)
{
    for (enum marker marker = 0; marker < MARKERS; marker++)
        for (enum marker_form form = 0; form < MARKER_FORMS; form++)
            regex_free(markers->patterns[marker][form]);
}

struct scan {
    const struct markers *markers;
    const char *path;
    struct span line;
    uint32_t number;
    bool line_has_prefix;
    uint32_t open_since[MARKERS]; /* 0 outside a region */
};

static bool line_has(const struct scan *scan, enum marker marker, enum marker_form form)
{
    const struct regex *pattern = scan->markers->patterns[marker][form];

    if (pattern)
        return regex_matches(pattern, scan->line);
    return scan->line_has_prefix && span_find(scan->line, span_of(marker_word(marker, form)));
}

static void scan_line(struct scan *scan, enum marker marker, struct line_set *marked)
{
    struct diag *diag = scan->markers->diag;
    struct place place = { scan->path, scan->number };
    uint32_t *open_since = &scan->open_since[marker];
    bool starts = line_has(scan, marker, MARKER_START), stops = line_has(scan, marker, MARKER_STOP);

    /* A line with both most likely only speaks of them. As in lcov 1.16, the stop wins. */
    if (starts && !stops) {
        if (*open_since == 0)
            *open_since = scan->number;
        else
            diag_warn(diag, FAULT_MISMATCH, place,
                      "%s inside the region that began on line %" PRIu32 "; regions do not nest",
                      marker_word(marker, MARKER_START), *open_since);
    } else if (stops) {
        if (*open_since > 0)
            line_set_add(marked, *open_since, scan->number - 1);
        else if (!starts)
            diag_warn(diag, FAULT_MISMATCH, place, "%s has no %s before it",
                      marker_word(marker, MARKER_STOP), marker_word(marker, MARKER_START));
        *open_since = 0;
    }
    if (*open_since == 0 && line_has(scan, marker, MARKER_LINE))
        line_set_add(marked, scan->number, scan->number);
}

void markers_find(const struct markers *markers, const char *path, struct span source,
                  struct line_set marked[MARKERS])
{
    struct scan scan = { .markers = markers, .path = path };
    /* Most sources have no marker, and cost this one search. */
    const char *prefix = span_find(source, SPAN(WORD_PREFIX));

    while ((prefix || markers->has_patterns) && span_take_line(&source, &scan.line)) {
        scan.number++;
        scan.line_has_prefix = prefix && prefix < span_end(scan.line);
        if (scan.line_has_prefix)
            prefix = span_find(source, SPAN(WORD_PREFIX));
        else if (!markers->has_patterns)
            continue;
        for (enum marker marker = 0; marker < MARKERS; marker++)
            if (markers->wanted[marker])
                scan_line(&scan, marker, &marked[marker]);
    }

    for (enum marker marker = 0; marker < MARKERS; marker++) {
        if (scan.open_since[marker] == 0)
            continue;
        diag_warn(markers->diag, FAULT_MISMATCH, (struct place){ path, scan.open_since[marker] },
                  "%s has no %s after it, so it holds to the end of the file",
                  marker_word(marker, MARKER_START), marker_word(marker, MARKER_STOP));
        line_set_add(&marked[marker], scan.open_since[marker], UINT32_MAX);
    }
}
