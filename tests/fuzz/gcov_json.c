/* The output of `gcov --json-format`. */
#include "gcov.h"

static void fuzz(struct span input, const struct runtime *rt)
{
    /* The first half is at hand and the second arrives later, so that any token can be split. */
    size_t half = input.size / 2;
    struct memory_file later = memory_file_of(span_after(input, half));
    struct stream *more = stream_adopt(later.descriptor);
    struct json_scanner json = { .rest = { input.data, half }, .more = more };

    while (json_find_document(&json)) {
        struct object_records records = { 0 };

        gcov_json_parse(&json, &every_record, &records);
        if (!json.fault)
            assert_usable(rt, &records);
        object_records_free(&records);
    }
    stream_close(more);
    json_scanner_free(&json);
}
