/* jacoco.c - reads JaCoCo's XML:
 *
 *     report / group...                  name: a module of the build
 *       package                          name, with '/'
 *         class                          name, sourcefilename
 *           method                       name, desc, line
 *             counter                    type, covered
 *         sourcefile                     name
 *           line                         nr; covered instructions ci; branches mb and cb
 *
 * JaCoCo tells whether code ran and not how often, so each count is 0 or 1. */
#include "covfold/base/path.h"
#include "formats.h"
#include "xml_input.h"

/* Without debug information, a method has no line and its class no file. */
#define UNKNOWN_EXTENSION ".java"
enum { UNKNOWN_LINE = 1 };

struct method {
    const char *file, *name;
    uint32_t line;
    bool file_is_guessed, ran;
};

/* The group that named a path first. */
struct claim {
    struct name path;
    const char *group;
};

struct reader {
    struct input *input;
    struct draft draft;
    struct buffer text, package, class_name, source;
    struct strings groups;
    struct name_set claims;
    struct arena claim_arena;

    /* Of the package: its methods wait until its sources are known. */
    VEC(struct method) methods;
    struct strings sources;
    struct arena arena;
    struct method of_class;
    bool in_method, in_source;
};

static bool is_claimed_by_other_group(struct reader *reader, struct span path, const char *group)
{
    bool is_new;
    struct claim *claim =
        name_intern(&reader->claims, &reader->claim_arena, path, sizeof *claim, &is_new);

    if (is_new)
        claim->group = arena_copy(&reader->claim_arena, span_of(group));
    return strcmp(claim->group, group) != 0;
}

/* Namesakes in two groups are two files, even where the sources are not there to show it. */
static void add_file(struct reader *reader, const char *name)
{
    const struct strings *groups = &reader->groups;
    const char *group = groups->count > 0 ? groups->items[groups->count - 1] : "";
    char *path = xformat("%s/%s%s%s", group, buffer_string(&reader->package),
                         reader->package.size > 0 ? "/" : "", name);
    struct span plain = span_of(path + strlen(group) + 1);
    bool is_namesake = *group && is_claimed_by_other_group(reader, plain, group);

    reader->input->module = group;
    reader->draft.traits = TRAIT_ONLY_RAN;
    input_add(reader->input, &reader->draft, is_namesake ? span_of(path) : plain);
    free(path);
}

static void start_class(struct reader *reader, struct xml_input *xml)
{
    struct span file = xml_value(xml, "sourcefilename"), outer = SPAN("");
    struct span name = path_base_name(xml_value(xml, "name").data ? xml_value(xml, "name") : outer);

    buffer_set(&reader->class_name, name);
    span_take_field(&name, '$', &outer);
    buffer_set(&reader->text, file.size > 0 ? file : outer);
    if (file.size == 0)
        buffer_add(&reader->text, SPAN(UNKNOWN_EXTENSION));
    reader->of_class.file = arena_copy(&reader->arena, buffer_span(&reader->text));
    reader->of_class.file_is_guessed = file.size == 0;
}

/* Takes one type of a descriptor, such as "[Ljava/lang/String;", and appends it as Java has it. */
static void take_type(struct span *rest, struct buffer *out)
{
    static const char letters[] = "BCDFIJSZ";
    static const char *const primitives[] = { "byte", "char", "double", "float",
                                              "int",  "long", "short",  "boolean" };
    size_t dimensions = 0;
    struct span name;

    while (span_take_char(rest, '['))
        dimensions++;
    if (span_take_char(rest, 'L') && span_take_field(rest, ';', &name)) {
        for (size_t i = 0; i < name.size; i++)
            buffer_add_char(out, (char)(name.data[i] == '/' ? '.' : name.data[i]));
    } else if (rest->size > 0) {
        const char *letter = memchr(letters, rest->data[0], COUNT_OF(primitives));

        buffer_add_string(out, letter ? primitives[letter - letters] : "?");
        *rest = span_after(*rest, 1);
    }
    while (dimensions-- > 0)
        buffer_add(out, SPAN("[]"));
}

static void start_method(struct reader *reader, struct xml_input *xml)
{
    struct method method = reader->of_class;
    struct span types = xml_value(xml, "desc");
    struct buffer *name = &reader->text;

    if (xml_value(xml, "line").data && !xml_read_number(xml, "line", &method.line))
        return;
    buffer_set(name, buffer_span(&reader->class_name));
    buffer_add_char(name, '.');
    buffer_add(name, xml_value(xml, "name"));
    buffer_add_char(name, '(');
    span_take_char(&types, '(');
    for (const char *comma = ""; types.size > 0 && types.data[0] != ')'; comma = ", ") {
        buffer_add_string(name, comma);
        take_type(&types, name);
    }
    buffer_add_char(name, ')');
    method.name = arena_copy(&reader->arena, buffer_span(name));
    method.line = MAX(method.line, UNKNOWN_LINE);
    VEC_PUSH(reader->methods, method);
    reader->in_method = true;
}

/* JaCoCo's DTD lets a count be left out. */
static uint32_t count_of(struct xml_input *xml, const char *name)
{
    uint32_t count = 0;

    return xml_value(xml, name).data && xml_read_number(xml, name, &count) ? count : 0;
}

static void read_line(struct reader *reader, struct xml_input *xml)
{
    uint64_t taken = count_of(xml, "cb");
    struct fraction fraction = { .branches = { taken, taken + count_of(xml, "mb") },
                                 .input_line = xml_line(xml),
                                 .ran = count_of(xml, "ci") > 0 };

    if (!xml_read_number(xml, "nr", &fraction.line))
        return;
    draft_compact(&reader->draft);
    VEC_PUSH(reader->draft.records.lines, (struct line){ fraction.ran, fraction.line });
    input_add_fraction(reader->input, &reader->draft, &fraction);
}

static void end_source(struct reader *reader)
{
    strings_add(&reader->sources, buffer_string(&reader->source));
    add_file(reader, buffer_string(&reader->source));
    reader->in_source = false;
}

/* Before JaCoCo 0.8.2 no class names its file, which is then likely to be called as it is. */
static const char *file_of(const struct reader *reader, const struct method *method)
{
    struct span stem = span_of(method->file);

    stem.size -= strlen(UNKNOWN_EXTENSION) - 1;

    for (size_t i = 0; method->file_is_guessed && i < reader->sources.count; i++)
        if (span_starts_with(span_of(reader->sources.items[i]), stem))
            return reader->sources.items[i];
    return method->file;
}

static void end_package(struct reader *reader)
{
    if (reader->in_source) /* The document broke off, and the lines so far are kept. */
        end_source(reader);
    for (size_t i = 0; i < reader->methods.count; i++) {
        const struct method *method = &reader->methods.items[i];
        const struct name *name = input_record_name(&reader->draft, span_of(method->name));

        VEC_PUSH(reader->draft.records.functions,
                 (struct function){ .calls = method->ran, .name = name, .line = method->line });
        if (i + 1 == reader->methods.count || method[1].file != method->file)
            add_file(reader, file_of(reader, method));
    }
    reader->methods.count = 0;
    reader->of_class.file = NULL;
    reader->in_method = false;
    strings_free(&reader->sources);
    arena_clear(&reader->arena);
}

static void start_element(void *context, struct xml_input *xml, const char *element, int depth)
{
    struct reader *reader = context;

    (void)depth;
    if (xml_is(element, "line") && reader->in_source) {
        read_line(reader, xml);
    } else if (xml_is(element, "counter") && reader->in_method) {
        reader->methods.items[reader->methods.count - 1].ran |= count_of(xml, "covered") > 0;
    } else if (xml_is(element, "method") && reader->of_class.file) {
        start_method(reader, xml);
    } else if (xml_is(element, "class")) {
        start_class(reader, xml);
    } else if (xml_is(element, "sourcefile")) {
        buffer_set(&reader->source, xml_value(xml, "name"));
        reader->in_source =
            reader->source.size > 0 || xml_malformed(xml, "a <sourcefile> has no 'name'");
    } else if (xml_is(element, "package")) {
        buffer_set(&reader->package, xml_value(xml, "name"));
    } else if (xml_is(element, "group")) {
        buffer_set(&reader->text, xml_value(xml, "name"));
        strings_add(&reader->groups, buffer_string(&reader->text));
    }
}

static void end_element(void *context, struct xml_input *xml, const char *element)
{
    struct reader *reader = context;

    (void)xml;
    if (reader->in_method && xml_is(element, "method"))
        reader->in_method = false;
    else if (reader->in_source && xml_is(element, "sourcefile"))
        end_source(reader);
    else if (xml_is(element, "package"))
        end_package(reader);
    else if (xml_is(element, "group") && reader->groups.count > 0)
        free(reader->groups.items[--reader->groups.count]);
}

void jacoco_read(struct input *input)
{
    static const struct xml_handlers handlers = { .start = start_element, .end = end_element };
    struct reader reader = { .input = input };

    xml_input_walk(input, &handlers, &reader);
    end_package(&reader);

    draft_free(&reader.draft);
    buffer_free(&reader.text);
    buffer_free(&reader.package);
    buffer_free(&reader.class_name);
    buffer_free(&reader.source);
    strings_free(&reader.groups);
    name_set_free(&reader.claims);
    arena_free(&reader.claim_arena);
    free(reader.methods.items);
    arena_free(&reader.arena);
}
