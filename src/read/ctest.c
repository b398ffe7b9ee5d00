/* ctest.c - the lines that tell of a test look so:
 *
 *       Start 12: parser
 *    3/20 Test #12: parser ...........***Failed    0.01 sec
 *
 * A test that is repeated has its count, "3/20", on only one of its lines. */
#include "covfold/read/ctest.h"

#include "json_scanner.h"

static void read_tests(struct json_scanner *json, struct strings *names)
{
    struct span key;

    for (json_open(json, '['); json_next_element(json);)
        for (json_open(json, '{'); json_next_member(json, &key);)
            if (span_equal(key, SPAN("name")))
                strings_add_span(names, json_take_string(json));
}

const char *ctest_read_names(struct span listing, struct strings *names)
{
    struct json_scanner json = { .rest = listing };
    struct span key;

    if (json_find_document(&json))
        for (json_open(&json, '{'); json_next_member(&json, &key);)
            if (span_equal(key, SPAN("tests")))
                read_tests(&json, names);
    const char *fault = json.fault;

    json_scanner_free(&json);
    return fault;
}

static void skip_any_of(struct span *rest, const char *characters)
{
    while (rest->size > 0 && *rest->data && strchr(characters, *rest->data))
        *rest = span_after(*rest, 1);
}

static bool take_heading(struct span *rest, const char *word)
{
    uint32_t number;

    if (!span_take_prefix(rest, span_of(word)))
        return false;
    skip_any_of(rest, " #");
    return span_take_u32(rest, &number) && span_take_prefix(rest, SPAN(": "));
}

bool ctest_read_event(struct span line, struct ctest_event *event)
{
    static const struct {
        const char *words;
        enum ctest_outcome outcome;
    } verdicts[] = { { "Passed", CTEST_PASSED },
                     { "Skipped", CTEST_SKIPPED },
                     { "Not Run (Disabled)", CTEST_DISABLED },
                     { "Not Run", CTEST_UNSTARTED } };

    *event = (struct ctest_event){ .outcome = CTEST_STARTED };
    skip_any_of(&line, " /0123456789");
    if (take_heading(&line, "Start "))
        return true;
    const char *dots = take_heading(&line, "Test ") ? span_find_last(line, SPAN(" ...")) : NULL;

    if (!dots)
        return false;
    event->name = span_between(line.data, dots);
    line = span_between(dots, span_end(line));
    skip_any_of(&line, " .*");
    const char *gap = span_find(line, SPAN("  ")), *stars = span_find(line, SPAN("***"));

    if (stars && (!gap || stars < gap)) /* "Subprocess aborted***Exception:" */
        gap = stars;
    event->verdict = gap ? span_between(line.data, gap) : span_trim(line);
    event->outcome = CTEST_FAILED;
    for (size_t i = COUNT_OF(verdicts); i-- > 0;)
        if (span_starts_with(line, span_of(verdicts[i].words)))
            event->outcome = verdicts[i].outcome;
    return true;
}
