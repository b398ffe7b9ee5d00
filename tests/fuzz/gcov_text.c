/* gcov's two text formats. */
#include "gcov.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    for (enum gcov_format format = GCOV_INTERMEDIATE; format <= GCOV_ANNOTATED; format++) {
        struct object_records records = { 0 };

        if (!gcov_text_parse(input, format, &every_record, &records))
            assert_usable(rt, &records);
        object_records_free(&records);
    }
}
