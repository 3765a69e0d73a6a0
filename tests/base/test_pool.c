#include <sched.h>

#include "support/suite.h"

static fitd_status add_index(fitd_run *scope, void *sum, size_t index, void *scratch)
{
    (void)scope;
    *(size_t *)scratch = index;
    atomic_fetch_add((atomic_size_t *)sum, *(size_t *)scratch);
    return FITD_OK;
}

static fitd_status add_hundred_indexes(fitd_run *scope, void *sum, size_t index, void *scratch)
{
    (void)index, (void)scratch;
    return fitd_parallel(scope, 100, sizeof(size_t), add_index, sum);
}

START_TEST(nested_loops_run_every_task_once)
{
    fitd_run *run = test_run_open((size_t)_i);
    atomic_size_t sum = 0;
    assert_ok(run, fitd_parallel(run, 200, 0, add_hundred_indexes, &sum));
    ck_assert_uint_eq(sum, 200 * 4950);
    test_run_close(run);
}
END_TEST

static fitd_status wait_for_the_other(fitd_run *scope, void *arrived, size_t index, void *scratch)
{
    (void)scope, (void)index, (void)scratch;
    atomic_fetch_add((atomic_size_t *)arrived, 1);
    while (atomic_load((atomic_size_t *)arrived) < 3)
        sched_yield();
    return FITD_OK;
}

START_TEST(every_idle_core_joins_a_loop)
{
    fitd_run *run = test_run_open(3);
    for (int round = 0; round < 20; round++) {
        atomic_size_t arrived = 0;
        assert_ok(run, fitd_parallel(run, 3, 0, wait_for_the_other, &arrived));
    }
    test_run_close(run);
}
END_TEST

static fitd_status fail_from_37(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)context, (void)scratch;
    return index < 37 ? FITD_OK : fitd_fail(scope, FITD_UNUSABLE, "data", "task %zu", index);
}

START_TEST(the_lowest_failure_is_reported)
{
    fitd_run *run = test_run_open(4);
    for (int round = 0; round < 200; round++) {
        ck_assert_int_eq(fitd_parallel(run, 1000, 0, fail_from_37, NULL), FITD_UNUSABLE);
        ck_assert_str_eq(fitd_error_of(run)->detail, "task 37");
        fitd_recover(run);
    }
    test_run_close(run);
}
END_TEST

static bool past_a_hundred(void *sum)
{
    return atomic_load((atomic_size_t *)sum) > 100;
}

START_TEST(a_cancel_stops_a_loop_between_tasks)
{
    fitd_run *run = test_run_open(1);
    atomic_size_t sum = 0;
    fitd_observe(run, (fitd_observer){.cancelled = past_a_hundred, .context = &sum});
    ck_assert_int_eq(fitd_parallel(run, 1000, sizeof(size_t), add_index, &sum), FITD_CANCELLED);
    ck_assert_uint_eq(sum, 14 * 15 / 2);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, nested_loops_run_every_task_once, 1, 5);
    tcase_add_test(tests, every_idle_core_joins_a_loop);
    tcase_add_test(tests, the_lowest_failure_is_reported);
    tcase_add_test(tests, a_cancel_stops_a_loop_between_tasks);
}
