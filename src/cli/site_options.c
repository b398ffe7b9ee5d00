/* site_options.c - the options of `covfold report` that shape the HTML site. */
#include <iconv.h>
#include <strings.h>

#include "covfold/cli/commands.h"

static bool option_layout(struct job *job, const char *value)
{
    static const char *const names[] = {
        [LAYOUT_TREE] = "tree",
        [LAYOUT_TWO_LEVELS] = "two-levels",
        [LAYOUT_FLAT] = "flat",
    };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(value, names[i]) == 0) {
            job->site.layout = (enum site_layout)i;
            return true;
        }
    }
    return diag_fail(job->diag, NOWHERE, "--layout is tree, two-levels or flat, not '%s'", value);
}

static bool option_rate_limits(struct job *job, const char *value)
{
    char *medium = xstrdup(value);
    char *comma = strchr(medium, ',');
    struct rate_limits limits = { 0 };

    if (comma)
        *comma = '\0';
    bool ok = comma && parse_percent(medium, &limits.medium) &&
              parse_percent(comma + 1, &limits.high) && limits.medium <= limits.high;

    free(medium);
    if (!ok)
        return diag_fail(job->diag, NOWHERE,
                         "--rate-limits needs two rising percentages, such as 75,90, not '%s'",
                         value);
    for (size_t i = 0; i < METRICS; i++)
        job->site.limits[i] = limits;
    return true;
}

static bool option_precision(struct job *job, const char *value)
{
    if (strlen(value) != 1 || !strchr("0123456", value[0]))
        return diag_fail(job->diag, NOWHERE, "--precision allows at most 6 decimals, not '%s'",
                         value);
    job->site.precision = (unsigned)(value[0] - '0');
    return true;
}

bool option_source_charset(struct job *job, const char *name)
{
    iconv_t converter = iconv_open("UTF-8", name);

    if ((intptr_t)converter == -1)
        return diag_fail(
            job->diag, NOWHERE,
            "the charset '%s' is not one that this covfold can convert; `iconv -l` lists the names",
            name);
    iconv_close(converter);
    job->site.source_charset =
        strcasecmp(name, "UTF-8") != 0 && strcasecmp(name, "UTF8") != 0 ? name : NULL;
    return true;
}

const struct option_spec site_option_table[] = {
    { "title", 0, TEXT(site.title, "TEXT"), .help = "name the site" },
    { "show-details", 0, FLAG(site.show_tests), .help = "show which tests hit each line" },
    { "prefix", 0, LIST(site.prefixes, "PREFIX"), .help = "leave PREFIX out of the site's paths" },
    { "no-prefix", 0, FLAG(site.no_prefix), .help = "show whole paths" },
    { "layout", 0, CALL(option_layout, "KIND"), .help = "index as a tree, two-levels or flat" },
    { "no-source", 0, FLAG(site.no_source), .help = "leave source text out of the site" },
    { "clean", 0, FLAG(site.clean), .help = "remove the site's pages of sources that have gone" },
    { "legend", 0, FLAG(site.legend), .help = "explain the colours on every page" },
    { "dark-mode", 0, FLAG(site.dark), .help = "be dark whatever the reader's system prefers" },
    { "source-charset", 0, CALL(option_source_charset, "NAME"),
      .help = "the sources are in this charset (UTF-8)" },
    { "tab-size", 0, NUMBER(site.tab_size), .help = "put tab stops N columns apart (8)" },
    { "precision", 0, CALL(option_precision, "N"),
      .help = "show the site's rates with N decimals (1)" },
    { "rate-limits", 0, CALL(option_rate_limits, "LOW,HIGH"), IDLE_WITHOUT("--html or --badge"),
      .help = "where rates turn amber and green (75,90)" },
    { "css-file", 0, TEXT(site.css_file, "FILE"), .help = "add a style sheet to the site's own" },
    { "template-dir", 0, TEXT(site.template_directory, "DIR"),
      .help = "prefer the site templates in DIR" },
    { 0 },
};
