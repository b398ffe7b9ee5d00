/* xml_text.h - users' text in XML. */
#pragma once

#include "covfold/base/text.h"

/* Appends `bytes` as text that is fit for an attribute or an element. The escapes are numeric,
 * since Java refuses a document with more than 100,000 of "&lt;" and its kin. */
static inline void xml_escape(struct buffer *out, struct span bytes)
{
    static const struct escapes numeric = {
        .ascii = { ['\t'] = "&#9;",
                   ['\n'] = "&#10;",
                   ['\r'] = "&#13;",
                   ['"'] = "&#34;",
                   ['&'] = "&#38;",
                   ['<'] = "&#60;",
                   ['>'] = "&#62;" },
    };

    text_append(out, bytes, &numeric);
}
