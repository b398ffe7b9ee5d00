#include "unit.h"

#include <stdio.h>

#include "covfold/base/path.h"
#include "covfold/model/checksum.h"
#include "covfold/model/totals.h"

TEST(paths_are_resolved_as_text)
{
    static const char *const cases[][3] = {
        { "", "./a//b/./c/", "a/b/c" },
        { "", "a/../../b", "../b" },
        { "", "/../a/..", "/" },
        { "", "C:\\x\\..\\..\\a.c", "C:/a.c" },
        { "", "a/..", "." },
        { "", "../../a/..b", "../../a/..b" },
        { "/p/q", "../a", "/p/a" },
        { "/p", "/a", "/a" },
    };
    struct buffer out = { 0 };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        path_resolve(&out, span_of(cases[i][0]), span_of(cases[i][1]));
        assert_span(buffer_span(&out), cases[i][2]);
    }
    buffer_free(&out);
}

TEST(below_means_whole_segments)
{
    struct span rest;

    assert_false(path_is_below(SPAN("/src2/a"), SPAN("/src"), &rest));
    assert_false(path_is_below(SPAN("/src"), SPAN("/src"), &rest));
    assert_true(path_is_below(SPAN("/src/a"), SPAN("/"), &rest));
    assert_span(rest, "src/a");
}

TEST(patterns)
{
    assert_true(path_matches(SPAN("*/a*b?.c"), SPAN("/x/a/ab/b1.c"), 0));
    assert_true(path_matches(SPAN("[a].c"), SPAN("[a].c"), 0));
    assert_false(path_matches(SPAN("*.c"), SPAN("a.cpp"), 0));
    assert_true(path_matches(SPAN("*.c"), SPAN("a.cpp"), PATTERN_ANYWHERE));
    assert_false(path_matches(SPAN("SRC"), SPAN("/src/a"), PATTERN_ANYWHERE));
    assert_true(path_matches(SPAN("SRC"), SPAN("/src/a"), PATTERN_ANYWHERE | PATTERN_ANY_CASE));
}

static void check_percent(uint64_t hit, uint64_t found, unsigned decimals, const char *expected)
{
    struct percent percent = ratio_percent((struct ratio){ hit, found }, decimals);

    assert_string_equal(percent.text, expected);
}

TEST(only_exact_rates_are_0_or_100)
{
    check_percent(0, 0, 1, "-");
    check_percent(0, 5, 1, "0.0");
    check_percent(1, 16, 1, "6.2");
    check_percent(1, 100000, 1, "0.1");
    check_percent(99999, 100000, 2, "99.99");
    check_percent(999, 1000, 0, "99");
    check_percent(5, 5, 1, "100.0");
}

TEST(rates_round_as_printf_does)
{
    char expected[32];

    for (uint64_t found = 80; found <= 4000; found += 40) {
        for (uint64_t hit = found / 50; hit < found - found / 50; hit++) {
            int decimals = (int)(hit % 4);
            snprintf(expected, sizeof expected, "%.*f", decimals,
                     (double)hit * 100 / (double)found);
            check_percent(hit, found, (unsigned)decimals, expected);
        }
    }
}

TEST(an_md5_has_one_form)
{
    struct checksum computed = checksum_of(SPAN("abc")), parsed;

    assert_string_equal(computed.text, "kAFQmDzST7DWlj99KOF/cg");
    assert_true(checksum_parse(SPAN("900150983cd24fb0d6963f7d28e17f72"), &parsed));
    assert_string_equal(parsed.text, computed.text);
    assert_false(checksum_parse(SPAN("g00150983cd24fb0d6963f7d28e17f72"), &parsed));
}

TEST(merging_in_any_order_equals_counting_in_an_array)
{
    enum { NUMBERS = 3000 };
    uint64_t expected[NUMBERS] = { 0 }, seed = 7;
    struct section sum = { 0 };
    size_t next = 0;

    for (int round = 0; round < 400; round++) {
        struct section part = { 0 };
        uint32_t number = random_below(&seed, NUMBERS), stride = 1 + random_below(&seed, NUMBERS);
        for (uint32_t left = random_below(&seed, 40); left > 0; left--) {
            number = (number + random_below(&seed, round % 2 ? 3 : stride)) % NUMBERS;
            VEC_PUSH(part.lines, (struct line){ left, number });
            expected[number] += left;
        }
        section_merge(&sum, &part);
        section_free_records(&part);
    }
    section_finish(&sum);
    for (uint32_t number = 0; number < NUMBERS; number++) {
        assert_int_equal(section_seek_line(&sum, number), next);
        if (expected[number] == 0)
            continue;
        assert_int_equal(sum.lines.items[next].number, number);
        assert_int_equal(sum.lines.items[next++].count, expected[number]);
    }
    assert_int_equal(sum.lines.count, next);
    section_free_records(&sum);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_are_resolved_as_text),
        cmocka_unit_test(below_means_whole_segments),
        cmocka_unit_test(patterns),
        cmocka_unit_test(only_exact_rates_are_0_or_100),
        cmocka_unit_test(rates_round_as_printf_does),
        cmocka_unit_test(an_md5_has_one_form),
        cmocka_unit_test(merging_in_any_order_equals_counting_in_an_array),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
