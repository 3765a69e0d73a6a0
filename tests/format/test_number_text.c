/* The C library's strtod and printf are the reference. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "format/number_text.h"
#include "support/tables.h"
#include "table/cell.h"

enum { TRIALS = 20000 };

/* Any bits, or an everyday number with few or many digits. */
static double any_double(random_stream *stream)
{
    uint64_t bits = random_bits(stream);
    double value;
    memcpy(&value, &bits, sizeof value);
    if (bits % 3 == 0 && isfinite(value))
        return value;
    value = bits % 3 == 1 ? random_normal(stream) : (double)random_below(stream, 2000) - 1000;
    return value / pow(10, (double)random_below(stream, 30) - 18);
}

static int significant_digits(const char *text)
{
    int digits = 0, zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        digits += *text != '.';
        zeros = *text == '0' ? zeros + 1 : *text == '.' ? zeros : 0;
    }
    return digits - zeros;
}

START_TEST(printing_is_exact_and_shortest)
{
    random_stream stream = random_open(1, 0, 0);
    for (int i = 0; i < TRIALS; i++) {
        char text[NUMBER_TEXT_ROOM], shorter[400];
        double value = any_double(&stream), back = 0;
        char *end = number_print(text, value);
        *end = '\0';
        snprintf(shorter, sizeof shorter, "%.*g", significant_digits(text) - 1, value);
        if (end - text > NUMBER_TEXT_LONGEST || cell_bits(strtod(text, NULL)) != cell_bits(value) ||
            number_read_json(text, end, &back) != end || cell_bits(back) != cell_bits(value) ||
            (significant_digits(text) > 1 && strtod(shorter, NULL) == value))
            ck_abort_msg("%.17g was printed as %s", value, text);
    }
}
END_TEST

START_TEST(rounding_agrees_with_printf)
{
    random_stream stream = random_open(2, 0, 0);
    for (int i = 0; i < TRIALS; i++) {
        char text[NUMBER_TEXT_ROOM], reference[400];
        double value = any_double(&stream);
        int decimals = (int)random_below(&stream, NUMBER_MAX_DECIMALS + 1);
        *number_print_run(text, &value, 1, decimals, "") = '\0';
        snprintf(reference, sizeof reference, "%.*f", decimals, value);
        if (strtod(text, NULL) != strtod(reference, NULL))
            ck_abort_msg("%.17g to %d places was printed as %s", value, decimals, text);
    }
}
END_TEST

START_TEST(everyday_numbers_look_as_people_write_them)
{
    const double values[] = {0, -0.0, 54, 1e5, 0.1, -1234.5, 1e-5, 2.6e-9, 1e15, 5e-324, 1.7976931348623157e308};
    char text[512];
    *number_print_run(text, values, COUNT_OF(values), NUMBER_EXACT, "") = '\0';
    ck_assert_str_eq(text, "0,-0.0,54,100000,0.1,-1234.5,0.00001,2.6e-9,1e15,5e-324,1.7976931348623157e308");
    *number_print_integer(text, INT64_MIN) = '\0';
    ck_assert_str_eq(text, "-9223372036854775808");
}
END_TEST

START_TEST(every_power_of_ten_is_spelt_so_that_it_reads_back)
{
    const char *const digits[] = {"1", "-1.5", "1.2345678901234567"};
    for (int exponent = -323; exponent <= 308; exponent++) {
        for (int i = 0; i < COUNT_OF(digits); i++) {
            char text[NUMBER_TEXT_ROOM];
            snprintf(text, sizeof text, "%se%d", digits[i], exponent);
            double value = strtod(text, NULL), back = 0;
            char *end = number_print(text, value);
            *end = '\0';
            if (strtod(text, NULL) != value || number_read_json(text, end, &back) != end)
                ck_abort_msg("%.17g was printed as %s", value, text);
        }
    }
}
END_TEST

START_TEST(reading_agrees_with_strtod_at_the_edges)
{
    const char *texts[] = {"1e999",
                           "-1e999",
                           "1e-999",
                           "2.4703282292062328e-324",
                           "9007199254740993",
                           "-0",
                           "1E+2",
                           "9007199254740993.000000000000000000000001",
                           "0.000000000000000000000000000001e30"};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        const char *end = texts[i] + strlen(texts[i]);
        double value;
        ck_assert_ptr_eq(number_read_json(texts[i], end, &value), end);
        ck_assert_uint_eq(cell_bits(value), cell_bits(strtod(texts[i], NULL)));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, printing_is_exact_and_shortest);
    tcase_add_test(tests, rounding_agrees_with_printf);
    tcase_add_test(tests, everyday_numbers_look_as_people_write_them);
    tcase_add_test(tests, every_power_of_ten_is_spelt_so_that_it_reads_back);
    tcase_add_test(tests, reading_agrees_with_strtod_at_the_edges);
}
