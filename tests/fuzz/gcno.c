/* A .gcno file, and from the first "adcg" on its .gcda file. */
#include "../../src/read/capture/direct/direct.h"
#include "gcov.h"

/* With nothing to spare, so that a read past the end is noticed. */
static struct buffer buffer_of(struct span bytes)
{
    return (struct buffer){ memcpy(xmalloc(bytes.size + !bytes.size), bytes.data, bytes.size),
                            bytes.size, bytes.size };
}

static void fuzz(struct span input, const struct runtime *rt)
{
    const char *counters = span_find(input, SPAN("adcg"));
    const char *cut = counters ? counters : span_end(input);
    char name[] = "input";
    struct object object = { .notes = name, .counters = counters ? name : NULL };
    struct direct_reader reader = { .notes_bytes = buffer_of(span_between(input.data, cut)),
                                    .counters_bytes =
                                        buffer_of(span_between(cut, span_end(input))) };

    for (int round = 0; round < 2; round++) { /* The second finds what the first left behind. */
        struct object_records records = { 0 };
        struct finding finding = direct_read_bytes(&reader, &object, &every_record, &records);

        if (round > 0 && finding_report(&finding, rt->diag, &object))
            assert_usable(rt, &records);
        free(finding.damage);
        object_records_free(&records);
    }
    direct_reader_free(&reader);
}
