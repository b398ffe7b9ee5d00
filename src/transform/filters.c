#include "covfold/transform/filters.h"
#pragma GCC diagnostic ignored "-Wunused-parameter"
bool filters_enable(struct filter_options *options, const char *list, struct diag *diag) { return diag_fail(diag, NOWHERE, "filters are not built yet"); }
enum setting_result filters_configure(struct filter_options *options, const char *key, const char *value, struct diag *diag) { return SETTING_UNKNOWN; }
void filter_options_free(struct filter_options *options) { strings_free(&options->omit_lines); strings_free(&options->erase_functions); }
bool filters_apply(const struct runtime *rt, const struct filter_options *options, const struct sources *sources, struct coverage *coverage) { return true; }
