/* cobertura.h - writes the model as Cobertura XML. docs/cobertura.md gives the mapping. */
#pragma once

#include "covfold/write/outputs.h"

/* All zeros is one document with every function in it, demangled. */
struct cobertura_options {
    bool no_methods;
    bool mangled;
    uint64_t max_size;               /* in bytes, before "NAME-2.xml" begins; 0 for no limit */
    const char *root;                /* as seen from the subject's; NULL for the same */
    struct strings exclude_packages; /* patterns for package names */
};
