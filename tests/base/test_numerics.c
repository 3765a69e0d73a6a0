#include <dlfcn.h>
#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "base/random.h"
#include "support/suite.h"

START_TEST(blas_calls_reach_openblas)
{
    Dl_info found;
    ck_assert(dladdr(dlsym(RTLD_DEFAULT, "cblas_dgemm"), &found));
    ck_assert_ptr_nonnull(strstr(found.dli_fname, "openblas"));
}
END_TEST

START_TEST(cholesky_gives_the_known_factor_and_refuses_nan)
{
    double matrix[] = {4, 2, 2, 10}, factor[] = {2, 0, 1, 3};
    ck_assert(linalg_cholesky(2, matrix));
    ck_assert_mem_eq(matrix, factor, sizeof factor);
    ck_assert_double_eq_tol(linalg_log_determinant(2, matrix), log(36), 1e-14);
    ck_assert(!linalg_cholesky(2, (double[]){1, 2, 2, 1}));
    ck_assert(!linalg_cholesky(2, (double[]){1, NAN, NAN, 1}));
}
END_TEST

START_TEST(eigenvalues_hold_at_any_scale)
{
    double scale = pow(10, 140 * _i), values[2], vectors[4], work[8];
    ck_assert(linalg_eigen(2, (double[]){2 * scale, scale, scale, 2 * scale}, values, vectors, work));
    ck_assert_double_eq_tol(values[0] / scale, 3, 1e-14);
    ck_assert_double_eq_tol(values[1] / scale, 1, 1e-14);
    ck_assert_double_eq_tol(vectors[0] * vectors[2], 0.5, 1e-14);
}
END_TEST

START_TEST(first_draws_of_neighbouring_streams_are_standard_normal)
{
    enum { DRAWS = 100000 };
    double sum = 0, squares = 0, tails = 0;
    for (uint64_t key = 0; key < DRAWS; key++) {
        random_stream stream = random_open(0, key, 0);
        double z = random_normal(&stream);
        sum += z;
        squares += z * z;
        tails += fabs(z) > 1.959964;
    }
    ck_assert_double_eq_tol(sum / DRAWS, 0, 0.013);
    ck_assert_double_eq_tol(squares / DRAWS, 1, 0.018);
    ck_assert_double_eq_tol(tails / DRAWS, 0.05, 0.003);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, blas_calls_reach_openblas);
    tcase_add_test(tests, cholesky_gives_the_known_factor_and_refuses_nan);
    tcase_add_loop_test(tests, eigenvalues_hold_at_any_scale, -2, 3);
    tcase_add_test(tests, first_draws_of_neighbouring_streams_are_standard_normal);
}
