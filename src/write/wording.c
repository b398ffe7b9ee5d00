#include "wording.h"

#include <inttypes.h>
#include <stdio.h>

struct strings list_notices(const struct changes *changes, const struct doubts *doubts)
{
    struct strings notices = { 0 };

    if (changes && changes->diff_files > 0 && changes->diff_files_found == 0)
        strings_add(&notices, "No file of the diff matches a file of the coverage data.");
    for (size_t i = 0; i < MIN(doubts->count, MOST_LISTED_DOUBTS); i++)
        VEC_PUSH(notices, xformat("In doubt: %s.", doubts->items[i].text));
    if (doubts->count > MOST_LISTED_DOUBTS)
        VEC_PUSH(notices, xformat("In doubt: %zu more.", doubts->count - MOST_LISTED_DOUBTS));
    return notices;
}

const struct verdict *verdict_by_result(const struct verdicts *verdicts, size_t index)
{
    for (size_t i = 0;; i++) {
        const struct verdict *verdict = &verdicts->items[i % verdicts->count];

        if (verdict->passed == (i >= verdicts->count) && index-- == 0)
            return verdict;
    }
}

PRINTF_LIKE(1, 2) static struct phrase phrase_of(const char *format, ...)
{
    struct phrase phrase;
    va_list values;

    va_start(values, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, values);
    va_end(values);
    return phrase;
}

struct phrase metric_heading(enum metric metric)
{
    const char *name = metric_name(metric);

    return phrase_of("%c%s", name[0] - 'a' + 'A', name + 1);
}

struct phrase rate_phrase(struct ratio ratio)
{
    return phrase_of("%s%s", ratio_percent(ratio, 1).text, ratio.found > 0 ? "%" : "");
}

struct phrase fraction_phrase(struct ratio ratio)
{
    return phrase_of("%" PRIu64 "/%" PRIu64, ratio.hit, ratio.found);
}

struct phrase trend_phrase(struct ratio before, struct ratio now)
{
    if (before.found == 0 || now.found == 0)
        return phrase_of("-");
    double trend = (double)now.hit / (double)now.found - (double)before.hit / (double)before.found;
    return trend == 0 ? phrase_of("0.00") : phrase_of("%+.2f", 100 * trend);
}
