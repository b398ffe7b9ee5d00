/* class.h - one source file as a <class>. */
#pragma once

#include "covfold/write/cobertura.h"

/* The names are escaped already. */
struct class
{
    const struct file *file;
    const char *package, *filename, *name;
    struct ratio lines, branches; /* those that the format can hold */
    size_t size;                  /* of the element; known only if the output is split */
};

typedef VEC(struct class) class_list;

/* Names the files, in the order of the document. Returns whether the run goes on. */
MUST_CHECK bool cobertura_list_classes(struct diag *diag, const struct output_subject *subject,
                                       struct span top, const char *root, struct arena *arena,
                                       class_list *classes);

void cobertura_render_class(struct buffer *out, const struct class *class,
                            const struct output_subject *subject,
                            bool may_spill /* see outfile.h */);
