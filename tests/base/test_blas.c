/* However many threads call, no more are inside OpenBLAS than it has buffers for.
 *
 * This program replaces one routine of BLAS with one that only counts its callers and holds them. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <gsl/gsl_cblas.h>

#include "base/linalg.h"
#include "support/suite.h"

char *openblas_get_config(void);

static atomic_size_t arrived, inside;
static atomic_bool released;

/* NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic ignored "-Wunused-parameter"
void cblas_dgemm(enum CBLAS_ORDER Order, enum CBLAS_TRANSPOSE TransA, enum CBLAS_TRANSPOSE TransB, int M, int N, int K,
                 double alpha, const double *A, int lda, const double *B, int ldb, double beta, double *C, int ldc)
{
    inside++;
    while (!released)
        usleep(10000);
}
/* NOLINTEND(misc-unused-parameters) */

static void *multiply(void *unused)
{
    double one = 1, product;
    arrived++;
    linalg_multiply(1, &one, false, &one, false, &product);
    return unused;
}

START_TEST(callers_past_the_last_buffer_wait_their_turn)
{
    size_t buffers = 2 * strtoul(strstr(openblas_get_config(), "MAX_THREADS=") + strlen("MAX_THREADS="), NULL, 10);
    size_t count = buffers + 16;
    pthread_t *threads = calloc(count, sizeof *threads);
    for (size_t i = 0; i < count; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, multiply, NULL), 0);
    while (arrived < count || inside < buffers / 2)
        usleep(1000);
    usleep(100000);
    ck_assert_uint_le(inside, buffers);
    released = true;
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    ck_assert_uint_eq(inside, count);
    free(threads);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, callers_past_the_last_buffer_wait_their_turn);
}
