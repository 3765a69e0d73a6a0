/* Dense linear algebra over GSL. LAPACK does the one job at which GSL is too slow: large eigenproblems. */
#include "base/linalg.h"

#include <math.h>
#include <stdalign.h>
#include <string.h>

#include <gsl/gsl_blas.h>
#include <gsl/gsl_eigen.h>
#include <gsl/gsl_errno.h>
#include <gsl/gsl_linalg.h>

#include "base/blas.h"

/* Every statement that reaches a matrix routine is wrapped in this. Routines on vectors alone need no buffer. */
#define IN_BLAS(statement)                                                                                             \
    do {                                                                                                               \
        blas_enter();                                                                                                  \
        statement;                                                                                                     \
        blas_leave();                                                                                                  \
    } while (0)

static gsl_matrix matrix_of(matrix_view view)
{
    return (gsl_matrix){.size1 = view.rows, .size2 = view.columns, .tda = view.stride, .data = view.values};
}

static gsl_matrix square(size_t n, const double *values)
{
    return matrix_of(view_dense(values, n, n));
}

bool linalg_cholesky(size_t n, double *matrix)
{
    gsl_matrix view = square(n, matrix);
    int status = GSL_SUCCESS;
    if (n > 0)
        IN_BLAS(status = gsl_linalg_cholesky_decomp1(&view));
    if (status != GSL_SUCCESS)
        return false;
    for (size_t i = 0; i < n; i++) {
        /* GSL succeeds on NaN, and a NaN anywhere in a row reaches its diagonal. */
        if (!(matrix[i * n + i] > 0 && isfinite(matrix[i * n + i])))
            return false;
        memset(matrix + i * n + i + 1, 0, (n - i - 1) * sizeof(double));
    }
    return true;
}

double linalg_log_product(size_t n, const double *values, size_t stride)
{
    double sum = 0, product = 1;
    for (size_t i = 0; i < n; i++) {
        double next = product * values[i * stride];
        if (next > 1e-200 && next < 1e200) {
            product = next;
        } else {
            sum += log(product) + log(values[i * stride]);
            product = 1;
        }
    }
    return sum + log(product);
}

double linalg_log_determinant(size_t n, const double *factor)
{
    return 2 * linalg_log_product(n, factor, n + 1);
}

void linalg_invert_lower(size_t n, double *factor)
{
    gsl_matrix view = square(n, factor);
    if (n > 0)
        IN_BLAS(gsl_linalg_tri_invert(CblasLower, CblasNonUnit, &view));
}

void linalg_invert_factored(size_t n, double *factor)
{
    gsl_matrix view = square(n, factor);
    IN_BLAS(gsl_linalg_cholesky_invert(&view));
}

/* GSL's rotations run down columns. Past 64 rows that is slower than LAPACK, and takes seconds where n is 512 or 1,024,
 * since a column then falls in one set of the cache. */
enum { MOST_GSL_EIGEN = 64 };

static bool eigen_by_gsl(size_t n, double *matrix, double *values, double *vectors, double *work)
{
    gsl_matrix input = square(n, matrix), output = square(n, vectors);
    gsl_vector spectrum = {.size = n, .stride = 1, .data = values};
    gsl_eigen_symmv_workspace space = {.size = n, .d = work, .sd = work + n, .gc = work + 2 * n, .gs = work + 3 * n};
    int status;
    IN_BLAS(status = gsl_eigen_symmv(&input, &spectrum, &output, &space));
    return status == GSL_SUCCESS && gsl_eigen_symmv_sort(&spectrum, &output, GSL_EIGEN_SORT_VAL_DESC) == GSL_SUCCESS;
}

/* Fortran passes the length of each string after the other arguments. */
void dsyevr_(const char *job, const char *range, const char *triangle, const int *n, double *matrix, const int *stride,
             const double *lowest, const double *highest, const int *first, const int *last, const double *tolerance,
             int *found, double *values, double *vectors, const int *vector_stride, int *support, double *work,
             const int *work_size, int *integers, const int *integer_count, int *info, size_t job_length,
             size_t range_length, size_t triangle_length);

/* dsyevr's workspace grows only as n, so it fits on the stack: 26 n doubles at least, and 38 n for blocks of 32. */
static __attribute__((noinline)) bool eigen_by_lapack(size_t n, double *matrix, double *values, double *vectors)
{
    enum { WORK = 42 * LINALG_MAX_EIGEN, INTEGERS = 10 * LINALG_MAX_EIGEN };
    alignas(64) double work[WORK];
    int integers[INTEGERS], support[2 * LINALG_MAX_EIGEN], size = (int)n, found, info;

    /* LAPACK puts the smallest eigenvalue first, so it is given −A. Its columns are our rows. */
    for (size_t i = 0; i < n * n; i++)
        matrix[i] = -matrix[i];
    IN_BLAS(dsyevr_("V", "A", "U", &size, matrix, &size, &(double){0}, &(double){0}, &(int){0}, &(int){0}, &(double){0},
                    &found, values, vectors, &size, support, work, &(int){WORK}, integers, &(int){INTEGERS}, &info, 1,
                    1, 1));
    for (size_t i = 0; i < n; i++)
        values[i] = -values[i];
    linalg_transpose(n, vectors);
    return info == 0;
}

bool linalg_eigen(size_t n, double *matrix, double *values, double *vectors, double *work)
{
    /* GSL's iteration never ends on NaN, and squares its entries, so it is given a finite matrix of about unit size. */
    double largest = 0;
    for (size_t i = 0; i < n * n; i++) {
        if (!isfinite(matrix[i]))
            return false;
        largest = fabs(matrix[i]) > largest ? fabs(matrix[i]) : largest;
    }
    double scale = largest > 0x1p-1000 ? ldexp(1, -ilogb(largest)) : 1;
    for (size_t i = 0; i < n * n; i++)
        matrix[i] = fabs(matrix[i] * scale) < 0x1p-400 ? 0 : matrix[i] * scale;

    bool large = n > MOST_GSL_EIGEN && n <= LINALG_MAX_EIGEN;
    if (!(large ? eigen_by_lapack(n, matrix, values, vectors) : eigen_by_gsl(n, matrix, values, vectors, work)))
        return false;
    for (size_t i = 0; i < n; i++)
        values[i] /= scale;
    return true;
}

void linalg_multiply(size_t n, const double *a, bool transpose_a, const double *b, bool transpose_b, double *product)
{
    gsl_matrix left = square(n, a), right = square(n, b), result = square(n, product);
    IN_BLAS(gsl_blas_dgemm(transpose_a ? CblasTrans : CblasNoTrans, transpose_b ? CblasTrans : CblasNoTrans, 1, &left,
                           &right, 0, &result));
}

void linalg_compose(size_t n, const double *vectors, const double *values, double *matrix, double *work)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            work[i * n + j] = vectors[i * n + j] * values[j];
    linalg_multiply(n, work, false, vectors, true, matrix);
    linalg_mirror(n, matrix);
}

void linalg_transpose(size_t n, double *matrix)
{
    gsl_matrix view = square(n, matrix);
    gsl_matrix_transpose(&view);
}

void linalg_mirror(size_t n, double *matrix)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            matrix[j * n + i] = matrix[i * n + j];
}

static gsl_vector vector_of(const double *values, size_t size, size_t stride)
{
    return (gsl_vector){.size = size, .stride = stride, .data = (double *)values};
}

static bool is_empty(matrix_view view)
{
    return view.rows == 0 || view.columns == 0;
}

void linalg_product(matrix_view a, bool transpose, matrix_view b, double keep, matrix_view product)
{
    /* Some BLAS kernels multiply what was there by 0, which does not clear a NaN. */
    for (size_t i = 0; keep == 0 && i < product.rows; i++)
        memset(product.values + i * product.stride, 0, product.columns * sizeof(double));
    if (is_empty(a) || is_empty(b))
        return;
    gsl_matrix left = matrix_of(a), right = matrix_of(b), result = matrix_of(product);
    gsl_vector x = vector_of(b.values, b.rows, b.stride), y = vector_of(product.values, product.rows, product.stride);
    if (b.columns == 1)
        IN_BLAS(gsl_blas_dgemv(transpose ? CblasTrans : CblasNoTrans, 1, &left, &x, 1, &y));
    else
        IN_BLAS(gsl_blas_dgemm(transpose ? CblasTrans : CblasNoTrans, CblasNoTrans, 1, &left, &right, 1, &result));
}

void linalg_add_square(double scale, matrix_view a, matrix_view sum)
{
    gsl_matrix rows = matrix_of(a), result = matrix_of(sum);
    if (!is_empty(a))
        IN_BLAS(gsl_blas_dsyrk(CblasLower, CblasTrans, scale, &rows, 1, &result));
}

void linalg_solve_lower(matrix_view lower, matrix_view b)
{
    gsl_matrix triangle = matrix_of(lower), result = matrix_of(b);
    if (!is_empty(b))
        IN_BLAS(gsl_blas_dtrsm(CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, &triangle, &result));
}

void linalg_times_transposed_lower(matrix_view b, matrix_view lower)
{
    gsl_matrix triangle = matrix_of(lower), result = matrix_of(b);
    if (!is_empty(b))
        IN_BLAS(gsl_blas_dtrmm(CblasRight, CblasLower, CblasTrans, CblasNonUnit, 1, &triangle, &result));
}

void linalg_solve_factored(size_t size, const double *lower, double *x)
{
    if (size == 0)
        return;
    gsl_matrix triangle = matrix_of(view_dense(lower, size, size));
    gsl_vector result = vector_of(x, size, 1);
    IN_BLAS(gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, &triangle, &result));
    IN_BLAS(gsl_blas_dtrsv(CblasLower, CblasTrans, CblasNonUnit, &triangle, &result));
}

double linalg_dot(size_t size, const double *a, const double *b)
{
    gsl_vector left = vector_of(a, size, 1), right = vector_of(b, size, 1);
    double sum = 0;
    gsl_blas_ddot(&left, &right, &sum);
    return sum;
}

void linalg_add_scaled(size_t size, double scale, const double *x, double *y)
{
    gsl_vector from = vector_of(x, size, 1), to = vector_of(y, size, 1);
    gsl_blas_daxpy(scale, &from, &to);
}
