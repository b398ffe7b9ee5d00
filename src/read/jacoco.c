/* jacoco.c - reads JaCoCo's XML, which Kover writes too:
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
enum { UNKNOWN_LINE = 1, LONGEST_CHAIN = 256 };

struct method {
    const char *file, *name;
    uint32_t line;
    bool file_is_guessed, ran;
};

struct group {
    const char *chain; /* the names of those around it and its own, with '/' between them */
    const char *label; /* its name, with a number if an earlier group has that too */
    const struct group *outer;
};

struct tally {
    struct name group_name;
    size_t count;
};

struct claims {
    struct name path;
    const struct group *first, *second; /* of the groups that have it */
};

/* A file of one group. */
struct source {
    struct name key;
    const struct group *group;
    struct claims *claims;
    struct draft draft;
    VEC(struct method) methods;
};

struct reader {
    struct input *input;
    struct buffer text, title, package, class_name;
    const struct group *group;
    struct name_set group_names;
    struct arena group_arena;

    /* Where there are groups, files wait for the end, which shows whether they have namesakes. */
    struct waiting_sources waiting;
    struct name_set paths;
    struct source *source; /* while its lines are read */

    /* Of the package: its methods wait until its sources are known. */
    VEC(struct method) methods;
    struct strings sources;
    struct method of_class;
    bool in_method;
};

static void start_group(struct reader *reader, struct span name)
{
    struct arena *arena = &reader->group_arena;
    struct group *group = arena_alloc(arena, sizeof *group);
    struct tally *tally = name_intern(&reader->group_names, arena, name, sizeof *tally, NULL);
    const char *outer = reader->group->chain;

    /* Only the nearest names can tell a module. */
    outer += strlen(outer) - MIN(strlen(outer), LONGEST_CHAIN);
    reader->text.size = 0;
    buffer_format(&reader->text, "%s/%s", outer, tally->group_name.text);
    group->chain = arena_copy(arena, buffer_span(&reader->text));
    buffer_set(&reader->text, name);
    if (++tally->count > 1 || name.size == 0)
        buffer_format(&reader->text, "-%zu", tally->count);
    group->label = arena_copy(arena, buffer_span(&reader->text));
    group->outer = reader->group;
    reader->group = group;
}

static struct source *source_named(struct reader *reader, struct span name)
{
    struct buffer *key = &reader->text;

    key->size = 0;
    buffer_format(key, "%s/%s%s%.*s", reader->group->label, buffer_string(&reader->package),
                  reader->package.size > 0 ? "/" : "", SPAN_ARG(name));
    struct source *source = waiting_source_at(&reader->waiting, buffer_span(key), sizeof *source);

    if (source->group)
        return source;
    struct span path = span_after(buffer_span(key), strlen(reader->group->label) + 1);
    struct claims *claims =
        name_intern(&reader->paths, &reader->waiting.arena, path, sizeof *claims, NULL);

    if (!claims->second)
        *(claims->first ? &claims->second : &claims->first) = reader->group;
    source->group = reader->group;
    source->claims = claims;
    return source;
}

/* Namesakes in two groups are two files, even where the sources are not there to show it. */
static void add_source(struct reader *reader, struct source *source)
{
    struct draft *draft = &source->draft;
    const struct group *group = source->group, *first = source->claims->first;
    const struct group *rival = group == first ? source->claims->second : first;
    struct package_origin origin = { .title = buffer_string(&reader->title),
                                     .groups = group->chain,
                                     .rival_groups = rival ? rival->chain : NULL,
                                     .label = group == first ? "" : group->label };

    for (size_t i = 0; i < source->methods.count; i++) {
        const struct method *method = &source->methods.items[i];
        const struct name *name = input_record_name(draft, span_of(method->name));

        VEC_PUSH(draft->records.functions,
                 (struct function){ .calls = method->ran, .name = name, .line = method->line });
    }
    draft->traits = TRAIT_ONLY_RAN;
    reader->input->origin = &origin;
    input_add(reader->input, draft,
              name_span(*origin.label ? &source->key : &source->claims->path));
    reader->input->origin = NULL;
    draft_free(draft);
    free(source->methods.items);
}

static void add_waiting(struct reader *reader)
{
    for (size_t i = 0; i < reader->waiting.in_order.count; i++)
        add_source(reader, reader->waiting.in_order.items[i]);
    waiting_sources_free(&reader->waiting);
    name_set_free(&reader->paths);
    reader->paths = (struct name_set){ 0 };
}

static void start_class(struct reader *reader, struct xml_input *xml)
{
    struct span file = xml_value(xml, "sourcefilename"), outer = SPAN("");
    struct span whole = xml_value(xml, "name").data ? xml_value(xml, "name") : outer;
    struct span name = path_base_name(whole);

    /* Kover gives each class of the default package a package of the class's name. */
    if (span_equal(whole, buffer_span(&reader->package)))
        reader->package.size = 0;
    buffer_set(&reader->class_name, name);
    span_take_field(&name, '$', &outer);
    buffer_set(&reader->text, file.size > 0 ? file : outer);
    if (file.size == 0)
        buffer_add(&reader->text, SPAN(UNKNOWN_EXTENSION));
    reader->of_class.file = arena_copy(&reader->waiting.arena, buffer_span(&reader->text));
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
    method.name = arena_copy(&reader->waiting.arena, buffer_span(name));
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
    struct draft *draft = &reader->source->draft;

    if (!xml_read_number(xml, "nr", &fraction.line))
        return;
    draft_compact(draft);
    VEC_PUSH(draft->records.lines, (struct line){ fraction.ran, fraction.line });
    input_add_fraction(reader->input, draft, &fraction);
}

static void start_source(struct reader *reader, struct xml_input *xml)
{
    struct span name = xml_value(xml, "name");

    if (name.size == 0) {
        xml_malformed(xml, "a <sourcefile> has no 'name'");
        return;
    }
    strings_add_span(&reader->sources, name);
    reader->source = source_named(reader, name);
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
    struct source *source = NULL;

    for (size_t i = 0; i < reader->methods.count; i++) {
        const struct method *method = &reader->methods.items[i];

        if (!source || method[-1].file != method->file)
            source = source_named(reader, span_of(file_of(reader, method)));
        VEC_PUSH(source->methods, *method);
    }
    reader->methods.count = 0;
    reader->of_class.file = NULL;
    reader->source = NULL;
    reader->in_method = false;
    strings_free(&reader->sources);
    if (reader->group_names.count == 0)
        add_waiting(reader);
}

static void start_element(void *context, struct xml_input *xml, const char *element, int depth)
{
    struct reader *reader = context;

    if (xml_is(element, "line") && reader->source) {
        read_line(reader, xml);
    } else if (xml_is(element, "counter") && reader->in_method) {
        reader->methods.items[reader->methods.count - 1].ran |= count_of(xml, "covered") > 0;
    } else if (xml_is(element, "method") && reader->of_class.file) {
        start_method(reader, xml);
    } else if (xml_is(element, "class")) {
        start_class(reader, xml);
    } else if (xml_is(element, "sourcefile")) {
        start_source(reader, xml);
    } else if (xml_is(element, "package")) {
        buffer_set(&reader->package, xml_value(xml, "name"));
    } else if (xml_is(element, "group")) {
        start_group(reader, xml_value(xml, "name").data ? xml_value(xml, "name") : SPAN(""));
    } else if (depth == 0) {
        struct span title = xml_value(xml, "name");

        span_take_prefix(&title, SPAN("Kover Gradle Plugin XML report for :"));
        buffer_set(&reader->title, title);
    }
}

static void end_element(void *context, struct xml_input *xml, const char *element)
{
    struct reader *reader = context;

    (void)xml;
    if (reader->in_method && xml_is(element, "method"))
        reader->in_method = false;
    else if (xml_is(element, "sourcefile"))
        reader->source = NULL;
    else if (xml_is(element, "package"))
        end_package(reader);
    else if (xml_is(element, "group") && reader->group->outer)
        reader->group = reader->group->outer;
}

void jacoco_read(struct input *input)
{
    static const struct xml_handlers handlers = { .start = start_element, .end = end_element };
    static const struct group no_group = { "", .label = "" };
    struct reader reader = { .input = input, .group = &no_group };

    xml_input_walk(input, &handlers, &reader);
    end_package(&reader); /* If the document broke off, what it had so far is kept. */
    add_waiting(&reader);

    buffer_free(&reader.text);
    buffer_free(&reader.title);
    buffer_free(&reader.package);
    buffer_free(&reader.class_name);
    name_set_free(&reader.group_names);
    arena_free(&reader.group_arena);
    free(reader.methods.items);
}
