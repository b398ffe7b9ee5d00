#include "formats.h"

#include "covfold/base/files.h"
#include "covfold/read/inputs.h"
#include "json_scanner.h"
#include "xml_input.h"

enum { HEAD_SIZE = 512, JSON_HEAD_SIZE = 64 << 10, LONGEST_SIGN = 4 };

struct format {
    const char *name;
    input_reader *read;
    const char *advice; /* if there is no reader */
    bool is_coverage;
    const char *bytes, *xml, *json;
    size_t at;
};

#define READ(reader, what, ...) { what, reader##_read, .is_coverage = true, __VA_ARGS__ },
#define CONVERT(what, sign, ...) { what, sign, .is_coverage = true, .advice = __VA_ARGS__ },
#define REFUSE(what, sign, ...) { what, sign, .advice = __VA_ARGS__ },

static const struct format formats[] = { INPUT_FORMATS(READ, CONVERT, REFUSE) };

#define NOT_READ "docs/formats.md lists the formats that covfold reads"

static const struct format tracefile = { .name = "a tracefile", .is_coverage = true },
                           other_xml = { "XML", .advice = NOT_READ },
                           other_json = { "JSON of an unknown kind", .advice = NOT_READ };

static struct span signs_of(const char *signs)
{
    return span_of(signs ? signs : "");
}

static const struct format *find_by_bytes(struct span head)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (struct span rest = signs_of(format->bytes), sign; span_take_field(&rest, '|', &sign);)
            /* What lies further in follows a NUL or another byte that no tracefile begins with. */
            if (head.size > format->at && span_starts_with(span_after(head, format->at), sign) &&
                (format->at < HEAD_SIZE / 2 || head.data[format->at - 1] == '\0'))
                return format;
    return NULL;
}

/* Whether `names` begin as the path `sign` says. A name may have a '/' of its own. */
static bool fits(struct span sign, const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++) {
        if (!span_take_char(&sign, '*') && !span_take_prefix(&sign, span_of(names->items[i])))
            return false;
        if (sign.size == 0 || !span_take_char(&sign, '/'))
            return sign.size == 0;
    }
    return false;
}

static const struct format *find_by_names(const struct strings *names, bool is_xml)
{
    for (const struct format *format = formats; format < formats + COUNT_OF(formats); format++)
        for (struct span rest = signs_of(is_xml ? format->xml : format->json), sign;
             span_take_field(&rest, '|', &sign);)
            if (fits(sign, names))
                return format;
    return NULL;
}

/* Takes a value that lies below `keys`, up to the first key in it that tells a format. */
static const struct format *search_json(struct json_scanner *json, struct strings *keys,
                                        unsigned depth)
{
    const struct format *found = NULL;
    struct span key;

    if (json_peek(json) == '[' && depth < JSON_MAX_DEPTH) {
        for (json_open(json, '['); !found && json_next_element(json);)
            found = search_json(json, keys, depth + 1);
    } else if (json_peek(json) == '{' && keys->count < LONGEST_SIGN) {
        for (json_open(json, '{'); !found && json_next_member(json, &key);) {
            strings_add_span(keys, key);
            found = find_by_names(keys, false);
            found = found ? found : search_json(json, keys, depth + 1);
            free(keys->items[--keys->count]);
        }
    } else {
        json_skip_value(json);
    }
    return found;
}

static const struct format *identify_json(struct input *input)
{
    struct span head = stream_peek(input->stream, JSON_HEAD_SIZE);
    struct json_scanner json = { .rest = head };
    struct strings keys = { 0 };
    bool is_whole = json.rest.size < JSON_HEAD_SIZE;
    bool is_object = json_peek(&json) == '{';
    const struct format *format = is_object ? search_json(&json, &keys, 0) : NULL;

    if (span_equal(span_trim(head), SPAN("{}")))
        input_error(input, FAULT_EMPTY, 0, "this report is empty: it names no source file");
    else if (!format && (!json.fault || (json.ended && !is_whole)))
        format = &other_json;
    else if (!format && !input_broke_off(input, 0))
        input_error(input, FAULT_CORRUPT, 0, json.fault);
    strings_free(&keys);
    json_scanner_free(&json);
    return format;
}

/* A tracefile may begin with a stray line of a log, such as "[INFO] done". */
static bool begins_as_json(struct span text)
{
    return (span_take_char(&text, '{') || span_take_char(&text, '[')) &&
           (span_trim(text).size == 0 || strchr("\"{}]", span_trim(text).data[0]));
}

/* Returns NULL if it has reported why it cannot tell. For XML, `names` gets the first elements. */
static const struct format *identify(struct input *input, struct strings *names)
{
    struct span head = stream_peek(input->stream, HEAD_SIZE), text = span_trim(head);
    const struct format *format = find_by_bytes(head);
    const char *fault = text_encoding_fault(head);

    if (format || (text.data != head.data && (format = find_by_bytes(text))))
        return format;
    if (span_starts_with(text, SPAN("<")) || span_starts_with(text, SPAN("\0<"))) {
        if (!xml_input_outline(input, names))
            return NULL;
        format = find_by_names(names, true);
        return format ? format : &other_xml;
    }
    if (fault) {
        input_error(input, FAULT_FORMAT, 0, fault);
        return NULL;
    }
    return begins_as_json(text) ? identify_json(input) : &tracefile;
}

bool input_read_unless_tracefile(struct input *input)
{
    struct strings names = { 0 };
    const struct format *format = identify(input, &names);
    struct place place = { .file = input->name };

    if (format == &other_xml && names.count > 0) {
        diag_error(input->diag, FAULT_FORMAT, place, "this is XML with the root <%.80s>; %s",
                   names.items[0], format->advice);
    } else if (format && format->advice) {
        diag_error(input->diag, FAULT_FORMAT, place, "this is %s, which covfold does not read; %s",
                   format->name, format->advice);
    } else if (format && format->read) {
        format->read(input);
        if (!input->is_accounted_for && !diag_stopped(input->diag))
            diag_error(input->diag, FAULT_EMPTY, place,
                       "this report is empty: it is %s that names no source file", format->name);
    }
    strings_free(&input->roots);
    root_index_free(&input->root_index);
    strings_free(&names);
    return format != &tracefile;
}

static bool has_section(struct stream *stream)
{
    struct span rest = stream_peek(stream, JSON_HEAD_SIZE), line;

    while (span_take_line(&rest, &line))
        if (span_starts_with(span_trim(line), SPAN("SF:")) ||
            span_starts_with(span_trim(line), SPAN("KF:")))
            return true;
    return false;
}

static const struct format *format_of_file(const char *path, bool *is_own)
{
    struct diag_policy policy = { 0 };
    struct stat status;
    struct stream *stream = is_regular_file(path, &status) ? stream_open(path) : NULL;

    if (!stream)
        return NULL;
    struct input input = { .diag = diag_new(&policy), .stream = stream, .name = path };
    struct strings names = { 0 };
    const struct format *format = identify(&input, &names);

    if (format == &tracefile && !has_section(stream))
        format = NULL;
    *is_own = span_find(stream_peek(stream, HEAD_SIZE), SPAN("version=\"covfold "));
    strings_free(&names);
    diag_free(input.diag);
    stream_close(stream);
    return format;
}

const char *coverage_format_of_file(const char *path, const char **advice)
{
    bool is_own;
    const struct format *format = format_of_file(path, &is_own);

    *advice = format ? format->advice : NULL;
    return format && format->is_coverage && !is_own ? format->name : NULL;
}

bool is_tracefile(const char *path)
{
    bool is_own;

    return !is_standard_input(path) && format_of_file(path, &is_own) == &tracefile;
}

const char *inputs_format_of_file(const char *path)
{
    bool is_own;
    const struct format *format = format_of_file(path, &is_own);

    return format && !format->advice ? format->name : NULL;
}
