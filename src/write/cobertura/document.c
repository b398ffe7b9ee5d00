/* document.c - lays the classes out in one or more documents.
 * A document's frame, which is all but its classes, is written first. The classes are then rendered
 * on all threads, each behind its piece of the frame. */
#include "covfold/write/cobertura.h"

#include <inttypes.h>
#include <unistd.h>

#include "class.h"
#include "covfold/base/destination.h"
#include "covfold/base/outfile.h"
#include "covfold/base/parallel.h"
#include "covfold/base/path.h"
#include "covfold/base/staging.h"
#include "covfold/base/stream.h"
#include "xml.h"

/* In each document of a split report but the first. */
#define PART_MARK "<?covfold-part?>"
/* covfold 1.0 marked none. */
#define UNMARKED_PART "version=\"covfold 1."

enum {
    /* The Coverage plugin's time is quadratic in them: half a minute for 10,000. */
    MANY_METHODS = 3000,
    /* Upper bounds on a frame, less the names in it. */
    DOCUMENT_MARKUP = 440,
    PACKAGE_MARKUP = 110,
};

struct report {
    const struct runtime *rt;
    const struct cobertura_options *options;
    const struct output_subject *subject;
    struct buffer source; /* the root, escaped */
    class_list classes;
};

struct document {
    const struct report *report;
    const struct class *classes;
    size_t count;
    struct buffer frame;
    size_t *cuts; /* class i goes into the frame at cuts[i + 1]; cuts[0] is 0 */
};

static struct totals sum_classes(const struct class *classes, size_t first, size_t end)
{
    struct totals sum = { 0 };

    for (size_t i = first; i < end; i++) {
        ratio_add(&sum.of[METRIC_LINES], classes[i].lines);
        ratio_add(&sum.of[METRIC_BRANCHES], classes[i].branches);
    }
    return sum;
}

static void frame_package(struct document *document, xmlTextWriter *xml, const char *name,
                          size_t first, size_t end)
{
    struct totals sum = sum_classes(document->classes, first, end);

    xml_start(xml, "package");
    xml_attribute(xml, "name", span_of(name));
    xml_rates(xml, sum.of[METRIC_LINES], sum.of[METRIC_BRANCHES]);
    xml_start(xml, "classes");
    xml_raw(xml, SPAN("\n"));
    xml_flush(xml);
    for (size_t i = first; i < end; i++)
        document->cuts[i + 1] = document->frame.size;
    xml_end(xml);
    xml_end(xml);
}

static void frame_document(struct document *document)
{
    const struct class *classes = document->classes;
    struct totals sum = sum_classes(classes, 0, document->count);
    xmlTextWriter *xml = xml_open(&document->frame);

    xml_declaration(xml);
    xml_start(xml, "coverage");
    xml_rates(xml, sum.of[METRIC_LINES], sum.of[METRIC_BRANCHES]);
    xml_number(xml, "lines-covered", sum.of[METRIC_LINES].hit);
    xml_number(xml, "lines-valid", sum.of[METRIC_LINES].found);
    xml_number(xml, "branches-covered", sum.of[METRIC_BRANCHES].hit);
    xml_number(xml, "branches-valid", sum.of[METRIC_BRANCHES].found);
    xml_attribute(xml, "version", SPAN(PACKAGE_STRING));
    xml_number(xml, "timestamp", (uint64_t)document->report->subject->timestamp);
    xml_raw(xml, SPAN("\n"));
    if (classes != document->report->classes.items)
        xml_raw(xml, SPAN(PART_MARK "\n"));

    xml_start(xml, "sources");
    xml_start(xml, "source");
    xml_raw(xml, buffer_span(&document->report->source));
    xml_end(xml);
    xml_end(xml);

    xml_start(xml, "packages");
    xml_raw(xml, SPAN("\n"));
    if (document->count == 0) /* The Coverage plugin rejects a report without a package. */
        frame_package(document, xml, ".", 0, 0);
    for (size_t first = 0, end = 0; first < document->count; first = end) {
        while (end < document->count && classes[end].package == classes[first].package)
            end++;
        frame_package(document, xml, classes[first].package, first, end);
    }
    xml_end(xml);
    xml_end(xml);
    xml_close(xml);
}

static void render_part(void *context, size_t part, unsigned worker, struct buffer *text)
{
    const struct document *document = context;
    const char *frame = document->frame.data;

    (void)worker;
    buffer_add(text, span_between(frame + document->cuts[part], frame + document->cuts[part + 1]));
    cobertura_render_class(text, &document->classes[part], document->report->subject, true);
}

static bool write_document(const struct report *report, const char *path,
                           const struct class *classes, size_t count)
{
    struct outfile *out = outfile_open(report->rt, path);

    if (!out)
        return false;
    struct document document = { report, classes, count,
                                 .cuts = xcalloc(count + 1, sizeof *document.cuts) };
    frame_document(&document);
    outfile_write_parts(out, count, render_part, &document);
    outfile_write(out, span_after(buffer_span(&document.frame), document.cuts[count]));
    buffer_free(&document.frame);
    free(document.cuts);
    return outfile_close(out);
}

static void measure_class(void *context, size_t index, unsigned worker)
{
    const struct report *report = context;
    struct buffer text = { 0 };

    (void)worker;
    cobertura_render_class(&text, &report->classes.items[index], report->subject, false);
    report->classes.items[index].size = text.size;
    buffer_free(&text);
}

/* How many classes from `first` on fit into a document. A class is never split. */
static size_t count_fitting(const struct report *report, size_t first)
{
    const struct class *classes = report->classes.items;
    uint64_t size = DOCUMENT_MARKUP + report->source.size;
    size_t end = first;

    for (; end < report->classes.count; end++) {
        if (end == first || classes[end].package != classes[end - 1].package)
            size += PACKAGE_MARKUP + strlen(classes[end].package);
        size += classes[end].size;
        if (size > report->options->max_size)
            break;
    }
    if (end > first)
        return end - first;
    diag_warn(report->rt->diag, FAULT_EXCESSIVE, NOWHERE,
              "%s alone takes %zu bytes of XML, too much for --cobertura-max-size%s",
              classes[first].file->path.text, classes[first].size,
              report->options->no_methods ? "" : "; try --cobertura-no-methods");
    return 1;
}

/* The number goes before ".xml", or else at the end. */
static char *numbered_path(const char *path, size_t number)
{
    struct span base_name = path_base_name(span_of(path));
    const char *suffix = span_find_last(base_name, SPAN(".xml"));

    if (number == 1)
        return xstrdup(path);
    if (!suffix)
        suffix = span_end(base_name);
    return xformat("%.*s-%zu%s", SPAN_ARG(span_between(path, suffix)), number, suffix);
}

static bool has_in_head(const char *path, const char *mark)
{
    return file_has_text(path, DOCUMENT_MARKUP, mark);
}

/* Returns the number of documents. The user has named only the first, so the others replace only
 * earlier parts. */
static size_t write_split(struct report *report, const char *path)
{
    struct diag *diag = report->rt->diag;
    size_t number = 0;

    parallel_for(report->rt, "Measuring", report->classes.count, measure_class, report);
    for (size_t first = 0; first < report->classes.count && !diag_stopped(diag);) {
        size_t count = count_fitting(report, first);
        char *part = numbered_path(path, ++number);

        if (number > 1 && access(part, F_OK) == 0 && !has_in_head(part, PART_MARK) &&
            !has_in_head(part, UNMARKED_PART))
            diag_fail(diag, (struct place){ .file = part },
                      "a part of the split XML would replace this, which is no such part; "
                      "give the output another name");
        else
            write_document(report, part, &report->classes.items[first], count);
        free(part);
        first += count;
    }
    return number;
}

/* Whoever collects the parts by a pattern would take those of an earlier, larger report too. */
static void remove_further_parts(const struct report *report, const char *path, size_t count)
{
    char *next;

    while (has_in_head(next = numbered_path(path, ++count), PART_MARK)) {
        staging_remove(report->rt->staging, next);
        free(next);
    }
    if (report->options->max_size > 0 && access(next, F_OK) == 0)
        diag_warn(report->rt->diag, FAULT_UNUSED, (struct place){ .file = next },
                  "not a part of this report; remove it if an earlier run left it");
    free(next);
}

static void warn_of_many_methods(const struct report *report)
{
    const struct file *largest = NULL;
    uint64_t most = MANY_METHODS;

    for (size_t i = 0; i < report->classes.count; i++) {
        const struct file *file = report->classes.items[i].file;
        if (file->totals.of[METRIC_FUNCTIONS].found > most) {
            most = file->totals.of[METRIC_FUNCTIONS].found;
            largest = file;
        }
    }
    if (largest)
        diag_warn(report->rt->diag, FAULT_EXCESSIVE, NOWHERE,
                  "%s has %" PRIu64 " functions, which Jenkins will be slow to read; %s",
                  largest->path.text, most,
                  report->subject->coverage->fold_aliases
                      ? "--cobertura-no-methods leaves them out"
                      : "--filter function folds template instances into one");
}

/* A compiler records $PWD, which may lead to the top through a link. Jenkins wants that spelling.
 */
static struct span top_as_spelled(const struct output_subject *subject)
{
    struct span top = span_of(sources_root(subject->sources)), best = top, tried = SPAN("");

    for (size_t i = 0; i < subject->coverage->files.count; i++) {
        const struct file_identity *file = subject->coverage->files.items[i]->identity;
        struct span written = span_of(file->written), end = span_of(file->from_top);

        if (written.data[0] != '/' || written.size <= end.size + 1 || !span_ends_with(written, end))
            continue;
        struct span directory = { written.data, written.size - end.size - 1 };

        if (span_equal(directory, top))
            return top;
        if (best.data == top.data && !span_equal(directory, tried)) {
            char *path = xspandup(tried = directory);

            best = is_same_file(path, top.data) ? directory : best;
            free(path);
        }
    }
    return best;
}

static bool write_report(const struct runtime *rt, const char *path,
                         const struct output_subject *subject)
{
    const struct cobertura_options *options = subject->options.cobertura;
    struct report report = { .rt = rt, .options = options, .subject = subject };
    struct buffer root = { 0 };
    struct arena names = { 0 };
    struct span top = top_as_spelled(subject);

    path_resolve(&root, top, span_of(options->root ? options->root : "."));
    xml_escape(&report.source, buffer_span(&root));

    bool going = cobertura_list_classes(rt->diag, subject, top, buffer_string(&root), &names,
                                        &report.classes);
    if (going && !options->no_methods)
        warn_of_many_methods(&report);
    if (going && options->max_size > 0 && report.classes.count > 0)
        remove_further_parts(&report, path, write_split(&report, path));
    else if (going && write_document(&report, path, report.classes.items, report.classes.count))
        remove_further_parts(&report, path, 1);

    free(report.classes.items);
    buffer_free(&report.source);
    buffer_free(&root);
    arena_free(&names);
    return going && !diag_stopped(rt->diag);
}

static unsigned needs_with(const struct output_options *options)
{
    return options->cobertura->no_methods || options->cobertura->mangled ? 0 : NEEDS_DEMANGLING;
}

const struct output_format cobertura_output = {
    .needs = NEEDS_FROM_TOP,
    .needs_with = needs_with,
    .input_format = "Cobertura XML",
    .write = write_report,
};
