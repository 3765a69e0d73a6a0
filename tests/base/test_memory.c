#include <string.h>

#include "support/suite.h"

START_TEST(closing_a_run_gives_back_all_that_it_held)
{
    fitd_budget budget = {.limit = 1 << 20};
    fitd_run run, scope;
    fitd_run_open(&run, NULL, &budget);
    fitd_scope_open(&scope, &run);
    char *kept = fitd_alloc(&scope, 1000, 1);
    ck_assert_ptr_nonnull(fitd_alloc(&scope, 50000, 1));
    assert_ok(&scope, fitd_charge(&scope, 70000));
    fitd_keep(&run, kept);
    ck_assert_uint_ge(budget.used, 121000);
    fitd_scope_close(&scope, FITD_OK);
    ck_assert(budget.used >= 1000 && budget.used < 2000);
    memset(kept, 1, 1000);
    assert_ok(&run, fitd_reserve(&run, 5000));
    fitd_run_close(&run);
    ck_assert_uint_eq(budget.used, 0);
}
END_TEST

START_TEST(a_refusal_tells_too_large_from_busy)
{
    fitd_budget budget = {.limit = 1 << 20};
    fitd_run first, second;
    fitd_run_open(&first, NULL, &budget);
    fitd_run_open(&second, NULL, &budget);
    assert_ok(&first, fitd_reserve(&first, 700000));
    ck_assert_ptr_null(fitd_alloc(&second, 700000, 1));
    ck_assert_int_eq(fitd_status_of(&second), FITD_BUSY);
    fitd_recover(&second);
    ck_assert_ptr_null(fitd_alloc(&second, SIZE_MAX / 2, 8));
    ck_assert_int_eq(fitd_status_of(&second), FITD_TOO_LARGE);
    ck_assert_ptr_nonnull(fitd_alloc(&first, 600000, 1));
    ck_assert_uint_eq(budget.used, 700000);
    fitd_run_close(&first);
    fitd_run_close(&second);
}
END_TEST

START_TEST(resizing_keeps_contents_and_alignment)
{
    fitd_budget budget = {.limit = 1 << 26};
    fitd_run run;
    fitd_run_open(&run, NULL, &budget);
    size_t *values = NULL, filled = 0;
    for (size_t count = 1; count < 1000000; count = count * 3 + 1) {
        ck_assert_ptr_nonnull(fitd_alloc(&run, count % 97, 1));
        values = fitd_resize(&run, values, count, sizeof *values);
        ck_assert_uint_eq((uintptr_t)values % 64, 0);
        for (; filled < count; filled++)
            values[filled] = filled;
    }
    values = fitd_resize(&run, values, 1000, sizeof *values);
    for (size_t i = 0; i < 1000; i++)
        ck_assert_uint_eq(values[i], i);
    ck_assert_uint_lt(budget.used, 12000);
    fitd_run_close(&run);
    ck_assert_uint_eq(budget.used, 0);
}
END_TEST

START_TEST(a_long_message_is_cut_between_characters)
{
    char text[2 * FITD_TEXT_SIZE + 1] = "";
    for (size_t i = 0; i < FITD_TEXT_SIZE; i++)
        memcpy(text + 2 * i, "é", 3);
    fitd_run run;
    fitd_run_open(&run, NULL, NULL);
    fitd_fail(&run, FITD_UNUSABLE, NULL, "%s", text);
    ck_assert_uint_eq(strlen(fitd_error_of(&run)->detail), FITD_TEXT_SIZE - 2);
    fitd_run_close(&run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, closing_a_run_gives_back_all_that_it_held);
    tcase_add_test(tests, a_refusal_tells_too_large_from_busy);
    tcase_add_test(tests, resizing_keeps_contents_and_alignment);
    tcase_add_test(tests, a_long_message_is_cut_between_characters);
}
