#include "covfold/base/libxml.h"

#include <dlfcn.h>
#include <pthread.h>

#include "covfold/base/memory.h"

#define LIBRARY (LIBXML_VERSION >= 21400 ? "libxml2.so.16" : "libxml2.so.2")

/* Filled once, as a linker would. */
static struct libxml functions; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static void *loaded(void *address)
{
    if (!address) {
        fprintf(stderr, "covfold: error: Cobertura XML needs libxml2: %s\n", dlerror());
        abandon_run();
    }
    return address;
}

static void load(void)
{
    void *library = loaded(dlopen(LIBRARY, RTLD_LAZY));

#define FIND(name) functions.name = (__typeof__(name) *)loaded(dlsym(library, #name));
    LIBXML_FUNCTIONS(FIND)
    functions.xmlInitParser();
}

const struct libxml *libxml(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, load);
    return &functions;
}
