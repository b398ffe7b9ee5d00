#include "patterns.h"

bool patterns_init(struct patterns *patterns, const char *option, const struct strings *texts,
                   struct diag *diag)
{
    *patterns =
        (struct patterns){ option, texts, xcalloc(texts->count, sizeof(struct pattern)), 0 };
    for (size_t i = 0; i < texts->count; i++) {
        struct regex *regex = regex_compile(diag, option, span_of(texts->items[i]));

        if (!regex)
            return false;
        patterns->items[patterns->count++].regex = regex;
    }
    return true;
}

void patterns_free(struct patterns *patterns)
{
    for (size_t i = 0; i < patterns->count; i++)
        regex_free(patterns->items[i].regex);
    free(patterns->items);
}

bool patterns_match(const struct patterns *patterns, struct span text)
{
    bool matched = false;

    for (size_t i = 0; i < patterns->count; i++) {
        struct pattern *pattern = &patterns->items[i];

        /* After a match the rest are tried only to learn whether they are of any use. */
        if (!(matched && pattern->used) && regex_matches(pattern->regex, text)) {
            pattern->used = true;
            matched = true;
        }
    }
    return matched;
}

void patterns_warn_unused(const struct patterns *patterns, const char *subject, struct diag *diag)
{
    for (size_t i = 0; i < patterns->count; i++)
        if (!patterns->items[i].used)
            diag_unused(diag, patterns->texts->items[i], "%s pattern '%s' matches no %s",
                        patterns->option, patterns->texts->items[i], subject);
}
