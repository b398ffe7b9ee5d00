/* gcov's two text formats. */
#include "gcov.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    static gcov_text_fn *const parsers[] = { gcov_intermediate_parse, gcov_annotated_parse };

    for (size_t i = 0; i < COUNT_OF(parsers); i++) {
        struct object_records records = { 0 };

        if (!parsers[i](input, &every_record, &records))
            assert_usable(rt, &records);
        object_records_free(&records);
    }
}
