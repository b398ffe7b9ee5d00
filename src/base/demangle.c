#include "covfold/base/demangle.h"

#include <setjmp.h>
#include <stdlib.h>

#define HAVE_DECL_BASENAME 1 /* or libiberty.h declares its own */
#ifdef HAVE_LIBIBERTY_DEMANGLE_H
#include <libiberty/demangle.h>
#else
#include <demangle.h>
#endif

/* Back references let a short symbol stand for gigabytes, so the output is bounded too. libiberty
 * bounds the nesting. Its D demangler cannot be stopped, so it gets only short symbols. */
enum { LONGEST_SYMBOL = 16 << 10, LONGEST_D_SYMBOL = 1 << 10, LONGEST_NAME = 256 << 10 };
enum { AS_CXXFILT = DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE };

struct sink {
    struct buffer *out;
    size_t limit;
    jmp_buf too_long;
};

typedef int demangler_fn(const char *symbol, int options, demangle_callbackref add, void *sink);

static void add_piece(const char *text, size_t size, void *context)
{
    struct sink *sink = context;

    if (sink->out->size + size > sink->limit)
        longjmp(sink->too_long, 1);
    buffer_add(sink->out, (struct span){ text, size });
}

static int demangle_d(const char *symbol, int options, demangle_callbackref add, void *sink)
{
    char *name = strlen(symbol) <= LONGEST_D_SYMBOL ? dlang_demangle(symbol, options) : NULL;
    bool fits = name && strlen(name) <= LONGEST_NAME;

    if (fits)
        add(name, strlen(name), sink);
    free(name);
    return fits;
}

static int demangle_rust(const char *symbol, int options, demangle_callbackref add, void *sink)
{
    return rust_demangle_callback(symbol, options & ~DMGL_VERBOSE, add, sink); /* no hashes */
}

static bool run(demangler_fn *demangler, struct buffer *out, const char *symbol)
{
    const size_t start = out->size;
    struct sink sink;

    sink.out = out;
    sink.limit = start + LONGEST_NAME;
    if (setjmp(sink.too_long) == 0)
        if (demangler(symbol, AS_CXXFILT, add_piece, &sink))
            return true;
    out->size = start;
    return false;
}

static bool demangle_symbol(struct buffer *out, const char *symbol)
{
    if (symbol[0] != '_')
        return false;
    if (symbol[1] == 'D')
        return run(demangle_d, out, symbol);
    /* Rust's older scheme is also valid C++, but ends with a hash. */
    bool may_be_rust = symbol[1] == 'R' || strstr(symbol, "17h");
    return (may_be_rust && run(demangle_rust, out, symbol)) ||
           run(cplus_demangle_v3_callback, out, symbol);
}

bool demangle(struct buffer *out, const char *symbol)
{
    struct span text = span_of(symbol);
    size_t start = out->size;

    if (text.size > LONGEST_SYMBOL)
        return false;
    if (demangle_symbol(out, symbol))
        return true;
    const char *separator = span_find_last(text, SPAN(":_"));
    if (!separator) /* LLVM 18 changed it */
        separator = span_find_last(text, SPAN(";_"));
    if (!separator)
        return false;
    buffer_add(out, span_between(symbol, separator + 1));
    if (demangle_symbol(out, separator + 1))
        return true;
    out->size = start;
    return false;
}
