#include "covfold/model/languages.h"

#include <strings.h>

bool language_is_c(struct span path)
{
    static const char *const extensions[] = {
        "c",   "h",   "i",   "ii",  "cc",  "cpp", "cxx", "c++", "cppm", "ixx", "hh", "hpp", "hxx",
        "h++", "icc", "inl", "ipp", "tcc", "tpp", "txx", "cu",  "cuh",  "ino", "m",  "mm",
    };
    const char *dot = span_find_last(path, SPAN("."));
    struct span extension = span_between(dot ? dot + 1 : span_end(path), span_end(path));

    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (strlen(extensions[i]) == extension.size &&
            strncasecmp(extensions[i], extension.data, extension.size) == 0)
            return true;
    return false;
}
