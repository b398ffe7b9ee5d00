#include "covfold/write/site.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
struct site_options site_defaults(void) { return (struct site_options){ 0 }; }
bool site_write(const struct runtime *rt, const struct site_options *options, const struct site_subject *subject) { return diag_fail(rt->diag, NOWHERE, "the site is not built yet"); }
