/* Short texts, held to printf. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "server/observe/text_buffer.h"
#include "support/suite.h"

static void assert_as_printf(uint64_t whole, double value)
{
    char text[160], expected[160];
    snprintf(expected, sizeof expected, "%016" PRIx64 " %" PRIu64 "-%04" PRIu64 ";%.3f,\"a\"", whole, whole, whole,
             value);
    text_buffer buffer = buffer_open(text, sizeof text);
    buffer_add_hexadecimal(&buffer, whole);
    buffer_add_count(&buffer, " ", whole);
    buffer_add_digits(&buffer, "-", whole, 4);
    buffer_add_thousandths(&buffer, ";", value);
    buffer_add_quoted(&buffer, ",", "a");
    ck_assert_str_eq(text, expected);
}

START_TEST(numbers_read_as_printf_writes_them)
{
    assert_as_printf(0, 0);
    assert_as_printf(UINT64_MAX, 0.9996);
    assert_as_printf(1000, 0.0004);
    random_stream stream = random_open(1, 0, 0);
    for (int i = 0; i < 1000; i++)
        assert_as_printf((uint64_t)exp2(63 * random_uniform(&stream)), exp2(40 * random_uniform(&stream) - 15));
}
END_TEST

START_TEST(what_does_not_fit_is_cut_off)
{
    char text[] = "##########", expected[] = "##########";
    size_t size = (size_t)_i;
    snprintf(expected, size, "%s%d", "abc", 12345);
    text_buffer buffer = buffer_open(text, size);
    buffer_add_count(&buffer, "abc", 12345);
    ck_assert_mem_eq(text, expected, sizeof text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, numbers_read_as_printf_writes_them);
    tcase_add_loop_test(tests, what_does_not_fit_is_cut_off, 1, 11);
}
