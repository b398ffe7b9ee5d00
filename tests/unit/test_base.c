#include "unit.h"

#include <inttypes.h>
#include <stdio.h>

#include "covfold/base/gzip.h"
#include "covfold/base/text.h"

TEST(lines_end_in_any_way)
{
    static const char *const expected[] = { "a", "b", "", "c", "d" };
    struct span rest = SPAN("a\r\nb\n\rc\rd"), line;

    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_true(span_take_line(&rest, &line));
        assert_span(line, expected[i]);
    }
    assert_false(span_take_line(&rest, &line));
}

TEST(numbers_saturate_or_fail)
{
    struct span rest = SPAN("4294967296,99999999999999999999999");
    uint32_t small;
    uint64_t large = 0;

    assert_false(span_take_u32(&rest, &small));
    assert_true(span_take_u64(&rest, &large) && large == 1ULL << 32);
    assert_false(span_take_u64(&rest, &large));
    assert_true(span_take_char(&rest, ','));
    assert_true(span_take_u64(&rest, &large) && large == UINT64_MAX);
}

TEST(the_last_occurrence_is_found)
{
    struct span text = SPAN("abcabca");

    assert_ptr_equal(span_find_last(text, SPAN("abc")), text.data + 3);
    assert_ptr_equal(span_find_last(text, text), text.data);
    assert_null(span_find_last(text, SPAN("ac")));
}

static void check_number(uint64_t number)
{
    char expected[MAX_DIGITS + 1], digits[MAX_DIGITS];

    snprintf(expected, sizeof expected, "%" PRIu64, number);
    assert_span(span_between(digits, put_number(digits, number)), expected);
    assert_span(span_between(digits, put_small_number(digits, number)), expected);
}

TEST(numbers_are_written_as_printf_does)
{
    uint64_t seed = 1, power = 1;

    for (int digits = 0; digits < MAX_DIGITS; digits++, power *= 10) {
        check_number(power - 1);
        check_number(power);
    }
    for (uint64_t i = 0; i < 20000; i++) {
        uint32_t shift = random_below(&seed, 64);
        check_number(seed >> shift);
        check_number(i);
    }
    check_number(UINT64_MAX);
}

TEST(text_is_made_safe)
{
    static const struct escapes escapes = { .ascii = { ['<'] = "&lt;", ['\t'] = " " } };
    struct buffer out = { 0 };

    text_append(&out, SPAN("<\t\u00e9\xF6|\x01|\xEF\xBF\xBE|\xC2\x9B|\0"), &escapes);
    assert_span(buffer_span(&out), "&lt; \u00e9\uFFFD|\uFFFD|\uFFFD|\uFFFD|\uFFFD");
    buffer_free(&out);
}

TEST(arena_blocks_do_not_overlap)
{
    struct arena arena = { 0 };
    unsigned char *blocks[200];

    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        blocks[i] = memset(arena_alloc(&arena, i * i + 1), (int)i, i * i + 1);
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        assert_true((uintptr_t)blocks[i] % 8 == 0 && blocks[i][0] == i && blocks[i][i * i] == i);
    arena_free(&arena);
}

TEST(pieces_compressed_apart_inflate_as_one_member)
{
    struct buffer packed = { 0 };
    char plain[64];

    gzip_add_header(&packed);
    struct gzip_sum sum = gzip_add_piece(&packed, SPAN("one, "));
    sum = gzip_sum_join(sum, gzip_add_piece(&packed, SPAN("")));
    sum = gzip_sum_join(sum, gzip_add_piece(&packed, SPAN("two")));
    gzip_add_trailer(&packed, sum);

    struct inflater *inflater = inflater_new();
    struct span input = buffer_span(&packed);
    enum inflate_status status = INFLATE_MORE;
    size_t filled = 0;

    for (size_t size; status == INFLATE_MORE && input.size > 0; filled += size) {
        size = sizeof plain - filled;
        status = inflater_run(inflater, &input, plain + filled, &size);
    }
    assert_int_equal(status, INFLATE_MEMBER_END);
    assert_span(span_between(plain, plain + filled), "one, two");
    assert_int_equal(input.size, 0);
    inflater_free(inflater);
    buffer_free(&packed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_end_in_any_way),
        cmocka_unit_test(numbers_saturate_or_fail),
        cmocka_unit_test(the_last_occurrence_is_found),
        cmocka_unit_test(numbers_are_written_as_printf_does),
        cmocka_unit_test(text_is_made_safe),
        cmocka_unit_test(arena_blocks_do_not_overlap),
        cmocka_unit_test(pieces_compressed_apart_inflate_as_one_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
