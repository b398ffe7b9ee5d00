/* class.c - the <class> element, with its methods and lines. */
#include "class.h"

#include <inttypes.h>

#include "../line_branches.h"
#include "covfold/base/outfile.h"
#include "covfold/source/function_groups.h"
#include "xml.h"

/* Rows are handed to the writer in batches of about this size. */
enum { ROW_BATCH = 16 * 1024 };

struct method {
    const struct function *function; /* with --filter function, the most called of its line */
    uint64_t calls;
    bool is_renamed; /* folded, or spelt otherwise than XML will give it back */
    const struct tallied *unnumbered;
    struct span name; /* as it is written */
};

/* What the methods of one class share. */
struct method_writer {
    xmlTextWriter *xml;
    const struct section *section;
    VEC(struct method) methods;
    struct name_tally names;
    struct buffer text;
};

/* <line> and <method> rows are most of a document, so they are spelt out here: through the
 * writer's calls, the whole report takes three times as long. */
static ALWAYS_INLINE void add_row(struct buffer *out, uint32_t number, uint64_t hits,
                                  struct ratio branches)
{
    buffer_add(out, SPAN("<line number=\""));
    buffer_add_number(out, number);
    buffer_add(out, SPAN("\" hits=\""));
    buffer_add_number(out, MIN(hits, INT32_MAX)); /* Jenkins drops a line with more. */
    if (branches.found > 0) {
        buffer_add(out, SPAN("\" branch=\"true\" condition-coverage=\""));
        buffer_add_number(out, 100 * branches.hit / branches.found);
        buffer_add(out, SPAN("% ("));
        buffer_add_number(out, branches.hit);
        buffer_add_char(out, '/');
        buffer_add_number(out, branches.found);
        buffer_add_char(out, ')');
    }
    buffer_add(out, SPAN("\"/>"));
}

/* A method's line must be one of the class's, or some readers count it as one line more. */
static uint32_t line_of_method(const struct section *section, uint32_t start)
{
    if (first_real_line(section) == section->lines.count)
        return MAX(start, 1);
    size_t first = section_seek_line(section, MAX(start, 1));
    return section->lines.items[MIN(first, section->lines.count - 1)].number;
}

/* XML has no escapes within an instruction, so the name is percent-encoded. */
static void add_record(struct buffer *out, const struct function *function)
{
    buffer_format(out, "<?covfold-record %" PRIu32 " ", function->end_line);
    for (const char *at = function->name->text; *at; at++)
        if (*at >= ' ' && *at <= '~' && !strchr("%&<>", *at))
            buffer_add_char(out, *at);
        else
            buffer_format(out, "%%%02X", (unsigned char)*at);
    buffer_add(out, SPAN("?>"));
}

/* One row with the call count is what makes both Jenkins plugins count functions exactly. The
 * instructions, which other readers pass over, let it merge with the record that it was made of. */
static void write_method(struct method_writer *writer, const struct method *method)
{
    uint32_t start = method->function->line, line = line_of_method(writer->section, start);
    struct buffer *text = &writer->text;

    buffer_set(text, SPAN("<method name=\""));
    buffer_add(text, method->name);
    /* A signature would be read as a JVM descriptor. */
    buffer_add(text, method->calls > 0
                         ? SPAN("\" signature=\"\" line-rate=\"1.0\" branch-rate=\"1.0\"")
                         : SPAN("\" signature=\"\" line-rate=\"0.0\" branch-rate=\"0.0\""));
    buffer_add(text, SPAN(" complexity=\"0\">"));
    if (line != start)
        buffer_format(text, "<?covfold-start %" PRIu32 "?>", start);
    if (method->is_renamed || method->unnumbered->repeats > 0)
        add_record(text, method->function);
    buffer_add(text, SPAN("<lines>"));
    add_row(text, line, method->calls, (struct ratio){ 0 });
    buffer_add(text, SPAN("</lines></method>\n"));
    xml_raw(writer->xml, buffer_span(text));
}

/* Jenkins needs a name that is not blank, and is unique in its class. */
static void list_method(struct method_writer *writer, struct span name, struct method method)
{
    struct buffer *text = &writer->text;
    size_t trimmed = span_trim(name).size;

    text->size = 0;
    xml_escape(text, trimmed > 0 ? name : SPAN("(unnamed)"));
    /* The first byte of U+FFFD, which stands for what XML cannot hold. */
    method.is_renamed |=
        trimmed == 0 || trimmed < name.size || memchr(text->data, 0xEF, text->size);
    method.unnumbered = tally_make_unique(&writer->names, text, " #");
    method.name =
        text->size == method.unnumbered->name.size
            ? name_span(&method.unnumbered->name)
            : (struct span){ arena_copy(&writer->names.arena, buffer_span(text)), text->size };
    VEC_PUSH(writer->methods, method);
}

/* One method for the functions that start on one line, as the totals count them. */
static void list_folded_methods(struct method_writer *writer, const struct file *file)
{
    const struct function *functions = file->functions.items;
    struct function_groups groups = function_groups_of(file, SPAN(""));

    for (size_t first = 0, end = 0, group = 0; first < file->functions.count; first = end) {
        uint32_t line = functions[first].line;
        struct span own_name = file_function_name(file, first), name = own_name;
        struct method method = { .function = &functions[first] };

        for (; end < file->functions.count && functions[end].line == line; end++) {
            method.calls = add_counts(method.calls, functions[end].calls);
            if (functions[end].calls > method.function->calls)
                method.function = &functions[end];
        }
        /* A compiler's clone may be in a group of another line, and then keeps its own name. */
        for (const struct function_group *busiest = NULL;
             group < groups.count && groups.items[group].line == line; group++) {
            if (!busiest || groups.items[group].calls > busiest->calls)
                busiest = &groups.items[group];
            name = busiest->label;
        }
        method.is_renamed = end - first > 1 || !span_equal(name, own_name);
        list_method(writer, name, method);
    }
    function_groups_free(&groups);
}

static void add_methods(xmlTextWriter *xml, const struct file *file,
                        const struct output_subject *subject, struct buffer *spilled)
{
    struct method_writer writer = { .xml = xml, .section = file->all };
    bool mangled = subject->options.cobertura->mangled;

    if (subject->coverage->fold_aliases) {
        list_folded_methods(&writer, file);
    } else {
        for (size_t i = 0; i < file->functions.count; i++) {
            const struct function *function = &file->functions.items[i];
            struct span name = mangled ? name_span(function->name) : file_function_name(file, i);

            list_method(&writer, name, (struct method){ function, .calls = function->calls });
        }
    }
    for (size_t i = 0; i < writer.methods.count; i++) {
        write_method(&writer, &writer.methods.items[i]);
        if (spilled)
            outfile_spill(spilled);
    }
    free(writer.methods.items);
    tally_free(&writer.names);
    buffer_free(&writer.text);
}

static void add_lines(xmlTextWriter *xml, const struct section *section)
{
    const struct line *lines = section->lines.items;
    struct buffer rows = { 0 };
    struct ratio *branches = line_branches(section, JUDGED_BY_BRANCHES);

    for (size_t i = first_real_line(section); i < section->lines.count; i++) {
        bool last = i + 1 == section->lines.count;

        add_row(&rows, lines[i].number, lines[i].count, branches[i]);
        buffer_add_char(&rows, '\n');
        if (last || rows.size >= ROW_BATCH) {
            xml_raw(xml, buffer_span(&rows));
            rows.size = 0;
        }
    }
    buffer_free(&rows);
    free(branches);
}

void cobertura_render_class(struct buffer *out, const struct class *class,
                            const struct output_subject *subject, bool may_spill)
{
    xmlTextWriter *xml = xml_open(out);

    xml_start(xml, "class");
    xml_attribute(xml, "name", span_of(class->name));
    xml_attribute(xml, "filename", span_of(class->filename));
    xml_rates(xml, class->lines, class->branches);
    xml_raw(xml, SPAN("\n"));

    xml_start(xml, "methods");
    if (!subject->options.cobertura->no_methods)
        add_methods(xml, class->file, subject, may_spill ? out : NULL);
    xml_end(xml);
    xml_start(xml, "lines");
    add_lines(xml, class->file->all);
    xml_end(xml);

    xml_end(xml);
    xml_close(xml);
}
