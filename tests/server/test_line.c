/* Short texts, held to printf. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/random.h"
#include "server/line.h"
#include "support/suite.h"

static void assert_as_printf(uint64_t whole, double value)
{
    char text[160], expected[160];
    snprintf(expected, sizeof expected, "%016" PRIx64 " %" PRIu64 "-%04" PRIu64 ";%.3f,\"a\"", whole, whole, whole,
             value);
    line_writer line = line_open(text, sizeof text);
    line_add_hexadecimal(&line, whole);
    line_add_count(&line, " ", whole);
    line_add_digits(&line, "-", whole, 4);
    line_add_thousandths(&line, ";", value);
    line_add_quoted(&line, ",", "a");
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
    line_writer line = line_open(text, size);
    line_add_count(&line, "abc", 12345);
    ck_assert_mem_eq(text, expected, sizeof text);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, numbers_read_as_printf_writes_them);
    tcase_add_loop_test(tests, what_does_not_fit_is_cut_off, 1, 11);
}
