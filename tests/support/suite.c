/* The main of every test program. */
#include "support/suite.h"

#include <stdlib.h>

enum { TIMEOUT_SECONDS = 300 }; /* ends a hung test; no test measures speed */

typedef struct run_with_pool {
    fitd_run run; /* first, so that a pointer to it is one to the whole */
    fitd_pool *pool;
} run_with_pool;

fitd_run *test_run_open(size_t threads)
{
    run_with_pool *both = malloc(sizeof *both);
    if (!both || !(both->pool = fitd_pool_create(threads)))
        abort();
    fitd_run_open(&both->run, both->pool, NULL);
    fitd_pool_enter(both->pool);
    return &both->run;
}

void test_run_close(fitd_run *run)
{
    run_with_pool *both = (run_with_pool *)run;
    fitd_pool_leave(both->pool);
    fitd_pool_destroy(both->pool);
    fitd_run_close(run);
    free(both);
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
