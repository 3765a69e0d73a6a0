/* The main of every test program. */
#include "support/suite.h"

#include <stdlib.h>

enum { TIMEOUT_SECONDS = 300 }; /* ends a hung test; no test measures speed */

fitd_run *test_run_open(size_t threads)
{
    fitd_run *run = malloc(sizeof *run);
    fitd_pool *pool = fitd_pool_create(threads);
    if (!run || !pool)
        abort();
    fitd_run_open(run, pool, NULL);
    fitd_pool_enter(pool);
    return run;
}

void test_run_close(fitd_run *run)
{
    fitd_pool_leave(run->pool);
    fitd_pool_destroy(run->pool);
    fitd_run_close(run);
    free(run);
}

int main(int argc, char **argv)
{
    (void)argc;
    fitd_init();
    Suite *suite = suite_create(argv[0]);
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
