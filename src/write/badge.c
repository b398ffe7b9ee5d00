/* badge.c - the line rate as a small SVG image. It holds no text of the user's. */
#include "covfold/write/outputs.h"
#include "covfold/write/site.h"
#include "wording.h"

enum { LABEL_WIDTH = 62, RATE_WIDTH = 52 };

/* Each is dark enough for white text. */
static const char *colour_of(struct ratio lines, struct rate_limits limits)
{
    if (lines.found == 0)
        return "#6e7781";
    double rate = ratio_rate(lines);
    return rate >= limits.high ? "#1a7f37" : rate >= limits.medium ? "#9a6700" : "#cf222e";
}

static void render(struct buffer *out, const struct output_subject *subject)
{
    struct ratio lines = subject->coverage->totals.of[METRIC_LINES];
    struct phrase rate = rate_phrase(lines);
    const char *value = lines.found > 0 ? rate.text : "none";

    buffer_format(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"20\" role=\"img\">\n"
        "<title>coverage: %s</title>\n",
        LABEL_WIDTH + RATE_WIDTH, value);
    buffer_format(
        out,
        "<clipPath id=\"outline\"><rect width=\"100%%\" height=\"20\" rx=\"3\"/></clipPath>\n"
        "<g clip-path=\"url(#outline)\">\n"
        "<rect width=\"100%%\" height=\"20\" fill=\"%s\"/>\n"
        "<rect width=\"%d\" height=\"20\" fill=\"#555\"/>\n"
        "</g>\n",
        colour_of(lines, subject->options.site->limits[METRIC_LINES]), LABEL_WIDTH);
    buffer_format(out,
                  "<g fill=\"#fff\" text-anchor=\"middle\" font-size=\"11\" "
                  "font-family=\"Verdana,DejaVu Sans,sans-serif\">\n"
                  "<text x=\"%d\" y=\"14\">coverage</text>\n"
                  "<text x=\"%d\" y=\"14\">%s</text>\n"
                  "</g>\n</svg>\n",
                  LABEL_WIDTH / 2, LABEL_WIDTH + RATE_WIDTH / 2, value);
}

const struct output_format badge_output = { .render = render };
