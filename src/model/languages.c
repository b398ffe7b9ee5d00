#include "covfold/model/languages.h"

#include <strings.h>

bool path_has_extension(struct span path, struct span extensions)
{
    const char *dot = span_find_last(path, SPAN("."));
    struct span own = span_between(dot ? dot + 1 : span_end(path), span_end(path));

    for (struct span extension; span_take_field(&extensions, ' ', &extension);)
        if (extension.size == own.size && strncasecmp(extension.data, own.data, own.size) == 0)
            return true;
    return false;
}

bool language_is_c(struct span path)
{
    return path_has_extension(path,
                              SPAN("c h i ii cc cpp cxx c++ cppm ixx hh hpp hxx h++ icc inl ipp "
                                   "tcc tpp txx cu cuh ino m mm"));
}

bool language_is_bytecode(struct span path)
{
    return path_has_extension(path, SPAN("java kt scala groovy cs"));
}
