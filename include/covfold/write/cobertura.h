/* cobertura.h - writes the model as Cobertura XML. docs/cobertura.md gives the mapping. */
#pragma once

#include "covfold/model/coverage.h"

/* All zeros is one document with every function in it, demangled. */
struct cobertura_options {
    bool no_methods;
    bool mangled;
    uint64_t max_size;               /* of a document, in bytes; 0 for no limit */
    const char *root;                /* as seen from the subject's; NULL for the same */
    struct strings exclude_packages; /* patterns for package names */
};

struct cobertura_subject {
    const struct coverage *coverage; /* finished and demangled */
    const char *root;                /* absolute; where the coverage's relative paths start */
    int64_t timestamp;               /* seconds since 1970 */
};

/* What does not fit into "NAME.xml" goes to "NAME-2.xml" and so on.
 * Returns whether the run goes on. */
MUST_CHECK bool cobertura_write(const struct runtime *rt, const char *path,
                                const struct cobertura_options *options,
                                const struct cobertura_subject *subject);
