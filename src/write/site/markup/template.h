/* template.h - the language of html-templates/. A compiled template is safe on any thread.
 *
 *   {{name}}               a value, which was made safe for HTML when it was set
 *   {{,name}}              the same, with commas in it if it is a whole number
 *   {{~name}}              the same, with places at which a long name may break
 *   {{#name}}..{{/name}}   once for each item of a list, whose values hold only there
 *   {{?name}}..{{/name}}   if the value or list is not empty
 *   {{^name}}..{{/name}}   if it is
 *   {{>file}}              another template
 *   {{! comment }}
 *
 * Indentation is dropped, and so is the line end after a tag that stands alone. */
#pragma once

#include "covfold/base/diag.h"
#include "scopes.h"

/* Where template files come from: the user's directory first, then the program. */
struct template_files {
    struct diag *diag;
    struct staging *staging; /* needed with `directory` */
    const char *directory;   /* may be NULL */
    unsigned replaced;       /* how many were read from it */
    struct arena arena;      /* holds their text */
};

bool template_file_is_replaced(const struct template_files *files, struct span name);
/* Reports a failure. */
MUST_CHECK bool template_file_read(struct template_files *files, struct span name,
                                   struct span *text);

/* A compiled template. All zeros is an empty one. */
struct program {
    VEC(struct step) steps;
    struct buffer text; /* all that is not a tag */
    size_t text_in_steps;
};

/* Appends to `program`. `names` ends with NULL, and gives the order of the
 * values that template_render() will get. Reports a failure, calling the text `file`. */
MUST_CHECK bool template_compile(struct program *program, struct template_files *files,
                                 const char *const *names, const char *file, struct span text);
void template_free(struct program *program);

/* Sets the flag of each value that the template names. */
void template_mark_values(const struct program *program, bool *is_named);

struct rendering {
    const struct value *values;
    struct scopes *scopes; /* in which the lists set values */
    struct buffer *out;
    struct page *page; /* only passed on, to the lists and to `drain` */
    /* Empties `out`, if that has grown long in the course of a list. */
    void (*drain)(struct page *page);
};

void template_render(const struct program *program, const struct rendering *rendering);
