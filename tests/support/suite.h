/* What every test program has: a main, and a run to work in. */
#ifndef SUPPORT_SUITE_H
#define SUPPORT_SUITE_H

#include <check.h>

#include "base/run.h"

/* Each test file defines this, and adds its tests to `tests`. */
void add_tests(TCase *tests);

/* A run with no memory limit on a pool of `threads` cores. The calling thread has entered the pool.
 * Ask for 3 or more where concurrency is the subject: mk/test.mk then gives the program to ThreadSanitizer too. */
fitd_run *test_run_open(size_t threads);
void test_run_close(fitd_run *run);

/* Fails the test with the run's own words unless the call gives FITD_OK. */
#define assert_ok(run, call) ck_assert_msg((call) == FITD_OK, "%s failed: %s", #call, fitd_error_of(run)->detail)

#endif
