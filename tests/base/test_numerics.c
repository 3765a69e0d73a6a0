#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_psi.h>

#include "base/gamma.h"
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

/* The matrix min(i, j), for i and j from 1 to n, has eigenvalues 1 / (4 sin² θ) and vectors sin 2iθ, where
 * θ = (2k − 1) π / (4n + 2). The sizes lie on both sides of the change from GSL to LAPACK. */
START_TEST(eigenvectors_are_the_known_ones_at_every_size)
{
    size_t n = (size_t[]){3, 64, 65, 256, LINALG_MAX_EIGEN}[_i];
    double *matrix = malloc((2 * n + 5) * n * sizeof *matrix);
    double *vectors = matrix + n * n, *values = vectors + n * n, *work = values + n, worst = 0;
    for (size_t i = 0; i < n * n; i++)
        matrix[i] = (double)(1 + (i / n < i % n ? i / n : i % n));
    ck_assert(linalg_eigen(n, matrix, values, vectors, work));
    for (size_t k = 0; k < n; k++) {
        double angle = (2.0 * k + 1) * M_PI / (4.0 * n + 2), along = 0;
        ck_assert_double_eq_tol(values[k] * 4 * sin(angle) * sin(angle), 1, 1e-8);
        for (size_t i = 0; i < n; i++)
            along += vectors[i * n + k] * sin(2.0 * (i + 1) * angle) * 2 / sqrt(2.0 * n + 1);
        worst = fmax(worst, fabs(fabs(along) - 1));
    }
    ck_assert_double_lt(worst, 1e-8);
    free(matrix);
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

START_TEST(sums_of_gamma_functions_are_gsl_s_term_by_term)
{
    const double lowest[] = {0.005, 0.5, 1.46, 9.99, 10, 1e3, 1e9};
    for (size_t count = 1; count <= 64; count++) {
        double x = lowest[_i] + (double)(count - 1) / 2, logs = 0, digammas = 0;
        for (size_t i = 0; i < count; i++) {
            logs += gsl_sf_lngamma(x - (double)i / 2);
            digammas += gsl_sf_psi(x - (double)i / 2);
        }
        ck_assert_double_eq_tol(log_gamma_sum(count, x), logs, 1e-13 * (fabs(logs) + (double)count));
        ck_assert_double_eq_tol(digamma_sum(count, x), digammas, 1e-13 * (fabs(digammas) + (double)count));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sums_of_gamma_functions_are_gsl_s_term_by_term, 0, 7);
    tcase_add_test(tests, blas_calls_reach_openblas);
    tcase_add_test(tests, cholesky_gives_the_known_factor_and_refuses_nan);
    tcase_add_loop_test(tests, eigenvalues_hold_at_any_scale, -2, 3);
    tcase_add_loop_test(tests, eigenvectors_are_the_known_ones_at_every_size, 0, 5);
    tcase_add_test(tests, first_draws_of_neighbouring_streams_are_standard_normal);
}
