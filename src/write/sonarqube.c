/* sonarqube.c - SonarQube's generic coverage XML. */
#include <inttypes.h>

#include "covfold/base/outfile.h"
#include "covfold/write/outputs.h"
#include "line_branches.h"
#include "xml_text.h"

struct report {
    struct diag *diag;
    const struct output_subject *subject;
};

/* SonarQube stops at a line that the file does not have. It skips a file that is not there. */
static uint64_t last_possible_line(const struct report *report, const struct file *file)
{
    uint64_t lines;

    return sources_count_lines(report->subject->sources, file->identity->location, &lines)
               ? lines
               : INT32_MAX;
}

static void add_line(struct buffer *out, struct line line, struct ratio branches)
{
    buffer_add(out, SPAN("<lineToCover lineNumber=\""));
    buffer_add_number(out, line.number);
    buffer_add(out, line.count > 0 ? SPAN("\" covered=\"true") : SPAN("\" covered=\"false"));
    if (branches.found > 0) {
        buffer_add(out, SPAN("\" branchesToCover=\""));
        buffer_add_number(out, branches.found);
        buffer_add(out, SPAN("\" coveredBranches=\""));
        buffer_add_number(out, branches.hit);
    }
    buffer_add(out, SPAN("\"/>\n"));
}

static void render_file(void *context, size_t index, unsigned worker, struct buffer *out)
{
    const struct report *report = context;
    const struct file *file = report->subject->coverage->files.items[index];
    const struct section *all = file->all;
    struct ratio *branches = line_branches(all, JUDGED_BY_COUNT);
    uint64_t last = last_possible_line(report, file);
    size_t at = first_real_line(all);

    (void)worker;
    if (at == all->lines.count && file->totals.of[METRIC_BRANCHES].found > 0)
        diag_warn(report->diag, FAULT_UNSUPPORTED, NOWHERE,
                  "%s has no lines, so SonarQube's XML cannot hold its branches", file->path.text);
    buffer_add(out, SPAN("<file path=\""));
    xml_escape(out, span_of(file->identity->from_top));
    buffer_add(out, SPAN("\">\n"));
    for (; at < all->lines.count && all->lines.items[at].number <= last; at++)
        add_line(out, all->lines.items[at], branches[at]);
    buffer_add(out, SPAN("</file>\n"));
    if (at < all->lines.count)
        diag_warn(report->diag, FAULT_RANGE, (struct place){ .file = file->path.text },
                  "the counts after line %" PRIu64 " are left out for SonarQube, which refuses "
                  "lines beyond the end of a source; measure these sources again",
                  last);
    free(branches);
}

static bool write_report(const struct runtime *rt, const char *path,
                         const struct output_subject *subject)
{
    struct outfile *out = outfile_open(rt, path);

    if (!out)
        return false;
    outfile_write(out,
                  SPAN("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<coverage version=\"1\">\n"));
    outfile_write_parts(out, subject->coverage->files.count, render_file,
                        &(struct report){ rt->diag, subject });
    outfile_write(out, SPAN("</coverage>\n"));
    return outfile_close(out);
}

const struct output_format sonarqube_output = { .needs = NEEDS_FROM_TOP, .write = write_report };
