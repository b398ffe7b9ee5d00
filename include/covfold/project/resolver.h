/* resolver.h - asks --resolve-script where a missing file is, once for each path. On any thread. */
#pragma once

#include "covfold/project/callback.h"

struct resolver;

/* Borrows both. Returns NULL if the callback is not set; the others accept that. */
struct resolver *resolver_new(const struct runtime *rt, const struct callback *callback);
void resolver_free(struct resolver *resolver);

/* The absolute path that the script gives, or NULL. It lasts as long as the resolver. */
const char *resolver_find(struct resolver *resolver, struct span path);
