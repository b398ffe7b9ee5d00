#include "template.h"

#include <unistd.h>

#include "../embedded.h"
#include "blocks.h"
#include "covfold/base/staging.h"
#include "covfold/base/stream.h"
#include "html.h"

enum { MAX_NESTING = 32, MAX_STEPS = 100000, MAX_TEXT = 64 << 20, DRAIN_SIZE = 1 << 18 };

/* Text, and the tag that follows it. */
struct step {
    size_t text_start, text_size; /* in the program's text */
    enum step_kind {
        STEP_TEXT,
        STEP_VALUE,
        STEP_NUMBER,
        STEP_NAME,
        STEP_EACH,
        STEP_IF,
        STEP_UNLESS
    } kind;
    size_t value; /* unless it is only text */
    size_t body;  /* how many of the following steps a section holds */
};

struct compiler {
    struct program *program;
    struct template_files *files;
    const char *const *names;
    struct place place;
    struct span rest;
    bool at_line_start;
    unsigned nesting;
};

static bool read_replacement(struct template_files *files, const char *path, struct span *text)
{
    struct buffer content = { 0 };
    struct buffer lines = { 0 };
    const char *failure = read_text_file(path, SETTINGS_LIMIT, &content);
    struct span rest = buffer_span(&content);

    for (struct span line; span_take_line(&rest, &line);) {
        buffer_add(&lines, line);
        buffer_add_char(&lines, '\n');
    }
    *text = (struct span){ arena_copy(&files->arena, buffer_span(&lines)), lines.size };
    files->replaced++;
    staging_spare_path(files->staging, path);
    buffer_free(&content);
    buffer_free(&lines);
    return !failure ||
           diag_fail(files->diag, (struct place){ path, 0 }, "cannot read template: %s", failure);
}

static char *replacement_path(const struct template_files *files, struct span name)
{
    return xformat("%s/%.*s", files->directory, SPAN_ARG(name));
}

bool template_file_is_replaced(const struct template_files *files, struct span name)
{
    char *path = files->directory ? replacement_path(files, name) : NULL;
    bool exists = path && access(path, F_OK) == 0;

    free(path);
    return exists;
}

bool template_file_read(struct template_files *files, struct span name, struct span *text)
{
    if (template_file_is_replaced(files, name)) {
        char *path = replacement_path(files, name);
        bool ok = read_replacement(files, path, text);

        free(path);
        return ok;
    }
    for (const struct embedded_file *file = embedded_files; file->name; file++) {
        if (span_equal(name, span_of(file->name))) {
            *text = span_of(file->text);
            return true;
        }
    }
    return diag_fail(files->diag, NOWHERE, "there is no template '%.*s'", SPAN_ARG(name));
}

static void skip_indentation(struct compiler *c)
{
    while (span_take_char(&c->rest, ' ') || span_take_char(&c->rest, '\t'))
        continue;
}

/* Takes the text up to the next tag or through the next line end. */
static void compile_text(struct compiler *c)
{
    struct span text = { c->rest.data, 0 };

    c->at_line_start = false;
    while (c->rest.size > 0 && !c->at_line_start && !span_starts_with(c->rest, SPAN("{{"))) {
        c->at_line_start = c->rest.data[0] == '\n';
        c->rest = span_after(c->rest, 1);
        text.size++;
    }
    c->place.line += c->at_line_start;
    buffer_add(&c->program->text, text);
}

/* Gives the step all the text since the last one. */
static void add_step(struct program *program, enum step_kind kind, size_t value)
{
    size_t size = program->text.size - program->text_in_steps;

    if (kind != STEP_TEXT || size > 0)
        VEC_PUSH(program->steps,
                 (struct step){ program->text_in_steps, size, kind, .value = value });
    program->text_in_steps = program->text.size;
}

/* Takes "{{...}}". `sigil` is 0 for a plain value. */
static bool take_tag(struct compiler *c, char *sigil, struct span *name)
{
    const char *end = span_find(c->rest, SPAN("}}"));

    if (!end)
        return diag_fail(c->files->diag, c->place, "'{{' has no '}}'");
    *name = span_between(c->rest.data + 2, end);
    c->rest = span_between(end + 2, span_end(c->rest));
    for (size_t i = 0; i < name->size; i++)
        c->place.line += name->data[i] == '\n';
    *sigil = '\0';
    if (name->size > 0 && strchr(",~#?^/>!", name->data[0])) {
        *sigil = name->data[0];
        *name = span_after(*name, 1);
    }
    *name = span_trim(*name);
    c->at_line_start = c->at_line_start && !strchr(",~", *sigil) && span_take_char(&c->rest, '\n');
    c->place.line += c->at_line_start;
    return true;
}

static bool add_value_step(struct compiler *c, enum step_kind kind, struct span name)
{
    for (size_t i = 0; c->names[i]; i++) {
        if (span_equal(name, span_of(c->names[i]))) {
            add_step(c->program, kind, i);
            return true;
        }
    }
    return diag_fail(c->files->diag, c->place, "templates have no value called '%.*s'",
                     SPAN_ARG(name));
}

static bool compile_until(struct compiler *c, const struct span *section);

static bool compile_section(struct compiler *c, enum step_kind kind, struct span name)
{
    size_t first = c->program->steps.count;

    c->nesting++;
    if (!add_value_step(c, kind, name) || !compile_until(c, &name))
        return false;
    c->nesting--;
    add_step(c->program, STEP_TEXT, 0);
    c->program->steps.items[first].body = c->program->steps.count - first - 1;
    return true;
}

static bool compile_inclusion(const struct compiler *outer, struct span name)
{
    struct compiler c = *outer;

    if (span_find(name, SPAN("/")))
        return diag_fail(c.files->diag, c.place, "an included template's name cannot have a '/'");
    c.place = (struct place){ arena_copy(&c.files->arena, name), 1 };
    c.at_line_start = true;
    c.nesting++;
    return template_file_read(c.files, name, &c.rest) && compile_until(&c, NULL);
}

static bool compile_tag(struct compiler *c, char sigil, struct span name)
{
    switch (sigil) {
    case '!':
        return true;
    case '>':
        return compile_inclusion(c, name);
    case ',':
        return add_value_step(c, STEP_NUMBER, name);
    case '~':
        return add_value_step(c, STEP_NAME, name);
    case '#':
        return compile_section(c, STEP_EACH, name);
    case '?':
        return compile_section(c, STEP_IF, name);
    case '^':
        return compile_section(c, STEP_UNLESS, name);
    case '/':
        return diag_fail(c->files->diag, c->place, "{{/%.*s}} does not end the open section",
                         SPAN_ARG(name));
    default:
        return add_value_step(c, STEP_VALUE, name);
    }
}

/* Compiles up to the end of `section`, or of the text if that is NULL. */
static bool compile_until(struct compiler *c, const struct span *section)
{
    struct place start = c->place;

    if (c->nesting > MAX_NESTING || c->program->steps.count > MAX_STEPS ||
        c->program->text.size > MAX_TEXT)
        return diag_fail(c->files->diag, start, "sections and inclusions are nested too deeply");
    while (c->rest.size > 0) {
        char sigil = '\0';
        struct span name = SPAN("");

        if (c->at_line_start)
            skip_indentation(c);
        if (!span_starts_with(c->rest, SPAN("{{"))) {
            compile_text(c);
            continue;
        }
        if (!take_tag(c, &sigil, &name))
            return false;
        if (sigil == '/' && section && span_equal(name, *section))
            return true;
        if (!compile_tag(c, sigil, name))
            return false;
    }
    return !section ||
           diag_fail(c->files->diag, start, "the section has no {{/%.*s}}", SPAN_ARG(*section));
}

bool template_compile(struct program *program, struct template_files *files,
                      const char *const *names, const char *file, struct span text)
{
    struct compiler c = { program, files, names, { file, 1 }, text, .at_line_start = true };

    if (!compile_until(&c, NULL))
        return false;
    add_step(program, STEP_TEXT, 0);
    padded_span(&program->text);
    return true;
}

void template_free(struct program *program)
{
    buffer_free(&program->text);
    free(program->steps.items);
}

void template_mark_values(const struct program *program, bool *is_named)
{
    for (size_t i = 0; i < program->steps.count; i++)
        if (program->steps.items[i].kind != STEP_TEXT)
            is_named[program->steps.items[i].value] = true;
}

static ALWAYS_INLINE void add_value(struct buffer *out, const struct buffer *text)
{
    if (text->capacity >= PADDING)
        add_padded(out, (struct span){ text->data, text->size });
    else
        buffer_add(out, buffer_span(text));
}

static void add_grouped(struct buffer *out, struct span text)
{
    uint64_t number;

    if (span_take_char(&text, '-'))
        buffer_add_char(out, '-');
    if (span_take_u64(&text, &number))
        add_grouped_number(out, number);
    buffer_add(out, text);
}

static void run_steps(const struct step *step, const struct step *end, const char *text,
                      const struct rendering *r);

static void run_list(const struct step *step, const char *text, const struct rendering *r)
{
    struct list list = r->values[step->value].list;

    scope_begin(r->scopes);
    for (size_t item = 0; item < list.count; item++) {
        list.fill(r->page, list.items, item);
        run_steps(step + 1, step + 1 + step->body, text, r);
        if (r->out->size >= DRAIN_SIZE)
            r->drain(r->page);
    }
    scope_end(r->scopes);
}

static void run_steps(const struct step *step, const struct step *end, const char *text,
                      const struct rendering *r)
{
    const struct value *values = r->values;
    struct buffer *out = r->out;

    for (; step < end; step++) {
        const struct value *value = &values[step->value];

        if (step->text_size > 0)
            add_padded(out, (struct span){ text + step->text_start, step->text_size });
        if (step->kind == STEP_NUMBER && value->text.size > 3) {
            add_grouped(out, buffer_span(&value->text));
        } else if (step->kind == STEP_NAME) {
            html_add_breaks(out, buffer_span(&value->text));
        } else if (step->kind == STEP_EACH || (step->kind == STEP_VALUE && value->list.count > 0)) {
            run_list(step, text, r);
            step += step->body;
        } else if (step->kind == STEP_VALUE || step->kind == STEP_NUMBER) {
            add_value(out, &value->text);
        } else if ((value->text.size > 0 || value->list.count > 0) != (step->kind == STEP_IF)) {
            step += step->body;
        }
    }
}

void template_render(const struct program *program, const struct rendering *rendering)
{
    const struct step *steps = program->steps.items;

    if (steps)
        run_steps(steps, steps + program->steps.count, program->text.data, rendering);
}
