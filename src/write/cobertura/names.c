/* names.c - turns paths into the names of packages, classes and files. */
#include <ctype.h>

#include "../line_branches.h"
#include "class.h"
#include "covfold/base/path.h"
#include "covfold/base/regex.h"
#include "xml.h"

struct namer {
    struct diag *diag;
    const struct coverage *coverage;
    struct span base, root; /* the top, and where the document's names start */
    struct arena *arena;
    struct name_tally filenames;
    struct buffer absolute, plain, escaped;
    VEC(struct regex *) excluded;
};

/* `text` with `filler` for each unwanted character, or in place of all if it is blank. */
static struct span plain_name(struct namer *namer, struct span text, const char *unwanted,
                              char filler)
{
    namer->plain.size = 0;
    if (span_trim(text).size == 0)
        text = (struct span){ &filler, 1 };
    for (size_t i = 0; i < text.size; i++)
        buffer_add_char(&namer->plain,
                        (char)(strchr(unwanted, text.data[i]) ? filler : text.data[i]));
    return buffer_span(&namer->plain);
}

static struct buffer *escape(struct namer *namer, struct span text)
{
    namer->escaped.size = 0;
    xml_escape(&namer->escaped, text);
    return &namer->escaped;
}

static const char *keep(struct namer *namer, const struct buffer *text)
{
    return arena_copy(namer->arena, buffer_span(text));
}

/* Relative to the root; a file outside of it can only be named in full. */
static struct span filename_of(struct namer *namer, const struct file *file)
{
    struct span from_top = span_of(file->identity->from_top), relative;
    const struct file *namesake = coverage_find(namer->coverage, name_key(from_top));

    /* --paths-as-written keeps src/a.c and /top/src/a.c apart. */
    if (namesake && namesake != file)
        return span_of(file->identity->location);
    if (span_equal(namer->base, namer->root))
        return from_top;
    path_resolve(&namer->absolute, namer->base, from_top);
    struct span absolute = buffer_span(&namer->absolute);
    /* The root may be spelled through a link, as the input's paths are. */
    return path_is_below(absolute, namer->root, &relative) ||
                   path_is_below(span_of(file->identity->written), namer->root, &relative)
               ? relative
               : absolute;
}

static struct span package_of(struct namer *namer, struct span filename)
{
    struct span directory = path_directory(filename);

    span_take_char(&directory, '/');
    return plain_name(namer, directory, "/", '.');
}

/* ReportGenerator takes the characters that go for parts of a .NET name. */
static struct span class_of(struct namer *namer, struct span filename)
{
    return plain_name(namer, path_base_name(filename), ".$<", '_');
}

/* Tracefiles may have a line 0, but Cobertura's readers take none. */
static struct ratio lines_of(const struct file *file)
{
    struct ratio lines = file->totals.of[METRIC_LINES];

    if (lines.found > 0 && file->all->lines.items[0].number == 0) {
        lines.found--;
        lines.hit -= file->all->lines.items[0].count > 0;
    }
    return lines;
}

static struct ratio branches_of(const struct file *file)
{
    struct ratio *branches = line_branches(file->all, JUDGED_BY_BRANCHES), sum = { 0 };

    for (size_t i = 0; i < file->all->lines.count; i++)
        ratio_add(&sum, branches[i]);
    free(branches);
    return sum;
}

static void add_class(struct namer *namer, const struct file *file, class_list *classes)
{
    struct span filename = filename_of(namer, file), package = package_of(namer, filename);
    struct class class = { .file = file, .lines = lines_of(file) };

    for (size_t i = 0; i < namer->excluded.count; i++)
        if (regex_matches(namer->excluded.items[i], package))
            return;
    class.package = keep(namer, escape(namer, package));
    class.name = keep(namer, escape(namer, class_of(namer, filename)));
    /* Paths that differ only in bytes that are not UTF-8 come out the same. */
    tally_make_unique(&namer->filenames, escape(namer, filename), "~");
    class.filename = keep(namer, &namer->escaped);

    class.branches = branches_of(file);
    if (class.lines.found == 0 && file->totals.of[METRIC_BRANCHES].found > 0)
        diag_warn(namer->diag, FAULT_UNSUPPORTED, NOWHERE,
                  "%s has no lines, so Cobertura cannot hold its branches", file->path.text);
    else if (class.branches.found < file->totals.of[METRIC_BRANCHES].found)
        diag_warn(namer->diag, FAULT_UNSUPPORTED, NOWHERE,
                  "%s has branches on lines without a count. They are left out of the Cobertura "
                  "XML, since any line that held them would change its colour in Jenkins",
                  file->path.text);
    VEC_PUSH(*classes, class);
}

/* Numbers `name` if it differs from a sibling only in case or punctuation, both of which the
 * Cobertura plugin leaves out of its links. */
static const char *set_apart(struct namer *namer, struct name_tally *siblings, const char *name)
{
    struct buffer *folded = &namer->plain;
    size_t size = strlen(name);

    folded->size = 0;
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)name[i];
        buffer_add_char(folded, (char)(is_word_char(name[i]) || c > 127 ? tolower(c) : '_'));
    }
    tally_make_unique(siblings, folded, "_");
    if (folded->size == size)
        return name;
    memcpy(folded->data, name, size);
    return keep(namer, folded);
}

/* Leaves the classes of one package with the same pointer to its name. */
static void set_siblings_apart(struct namer *namer, class_list *classes)
{
    struct name_tally packages = { 0 }, members = { 0 };
    const char *plain = "", *numbered = NULL;

    for (size_t i = 0; i < classes->count; i++) {
        struct class *class = &classes->items[i];

        if (strcmp(class->package, plain) != 0) {
            plain = class->package;
            numbered = set_apart(namer, &packages, plain);
            tally_free(&members);
        }
        class->package = numbered;
        class->name = set_apart(namer, &members, class->name);
    }
    tally_free(&members);
    tally_free(&packages);
}

static int compare_classes(const void *a, const void *b)
{
    const struct class *x = a, *y = b;
    int order = strcmp(x->package, y->package);

    return order ? order : strcmp(x->filename, y->filename);
}

bool cobertura_list_classes(struct diag *diag, const struct output_subject *subject,
                            struct span top, const char *root, struct arena *arena,
                            class_list *classes)
{
    const struct cobertura_options *options = subject->options.cobertura;
    struct namer namer = { .diag = diag,
                           .coverage = subject->coverage,
                           .base = top,
                           .root = span_of(root),
                           .arena = arena };

    for (size_t i = 0; i < options->exclude_packages.count; i++) {
        struct regex *regex =
            regex_compile(diag, "--excludes", span_of(options->exclude_packages.items[i]));
        if (regex)
            VEC_PUSH(namer.excluded, regex);
    }
    for (size_t i = 0; i < subject->coverage->files.count; i++)
        add_class(&namer, subject->coverage->files.items[i], classes);
    VEC_SORT(*classes, compare_classes);
    set_siblings_apart(&namer, classes);

    for (size_t i = 0; i < namer.excluded.count; i++)
        regex_free(namer.excluded.items[i]);
    free(namer.excluded.items);
    tally_free(&namer.filenames);
    buffer_free(&namer.absolute);
    buffer_free(&namer.plain);
    buffer_free(&namer.escaped);
    return !diag_stopped(diag);
}
