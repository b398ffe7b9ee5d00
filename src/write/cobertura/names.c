/* names.c - turns paths into the names of packages, classes and files. */
#include <ctype.h>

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

static void replace_any(struct buffer *text, const char *unwanted, char replacement)
{
    for (size_t i = 0; i < text->size; i++)
        if (strchr(unwanted, text->data[i]))
            text->data[i] = replacement;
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
    namer->plain.size = 0;
    buffer_add(&namer->plain, span_trim(directory).size > 0 ? directory : SPAN("."));
    replace_any(&namer->plain, "/", '.');
    return buffer_span(&namer->plain);
}

/* ReportGenerator takes the characters that go for parts of a .NET name. */
static struct span class_of(struct namer *namer, struct span filename)
{
    struct span base_name = path_base_name(filename);

    namer->plain.size = 0;
    buffer_add(&namer->plain, span_trim(base_name).size > 0 ? base_name : SPAN("_"));
    replace_any(&namer->plain, ".$<", '_');
    return buffer_span(&namer->plain);
}

static void add_class(struct namer *namer, const struct file *file, class_list *classes)
{
    struct span filename = filename_of(namer, file), package = package_of(namer, filename);
    struct class class = { .file = file, .lines = cobertura_lines_of(file) };

    for (size_t i = 0; i < namer->excluded.count; i++)
        if (regex_matches(namer->excluded.items[i], package))
            return;
    class.package = keep(namer, escape(namer, package));
    class.name = keep(namer, escape(namer, class_of(namer, filename)));
    /* Paths that differ only in bytes that are not UTF-8 come out the same. */
    tally_make_unique(&namer->filenames, escape(namer, filename), "~");
    class.filename = keep(namer, &namer->escaped);

    class.branches = cobertura_branches_of(file);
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

bool cobertura_list_classes(struct diag *diag, const struct cobertura_options *options,
                            const struct output_subject *subject, struct span top, const char *root,
                            struct arena *arena, class_list *classes)
{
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
