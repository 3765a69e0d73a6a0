/* Products of rectangular matrices, by GSL's BLAS. */
#include "base/products.h"

#include <string.h>

#include <gsl/gsl_blas.h>

static gsl_matrix matrix_of(matrix_view view)
{
    return (gsl_matrix){.size1 = view.rows, .size2 = view.columns, .tda = view.stride, .data = view.values};
}

static gsl_vector vector_of(const double *values, size_t size, size_t stride)
{
    return (gsl_vector){.size = size, .stride = stride, .data = (double *)values};
}

static bool is_empty(matrix_view view)
{
    return view.rows == 0 || view.columns == 0;
}

void product_general(matrix_view a, bool transpose, matrix_view b, double keep, matrix_view product)
{
    /* Some BLAS kernels multiply what was there by 0, which does not clear a NaN. */
    for (size_t i = 0; keep == 0 && i < product.rows; i++)
        memset(product.values + i * product.stride, 0, product.columns * sizeof(double));
    if (is_empty(a) || is_empty(b))
        return;
    gsl_matrix left = matrix_of(a), right = matrix_of(b), result = matrix_of(product);
    gsl_vector x = vector_of(b.values, b.rows, b.stride), y = vector_of(product.values, product.rows, product.stride);
    if (b.columns == 1)
        gsl_blas_dgemv(transpose ? CblasTrans : CblasNoTrans, 1, &left, &x, 1, &y);
    else
        gsl_blas_dgemm(transpose ? CblasTrans : CblasNoTrans, CblasNoTrans, 1, &left, &right, 1, &result);
}

void product_add_square(double scale, matrix_view a, matrix_view sum)
{
    gsl_matrix rows = matrix_of(a), result = matrix_of(sum);
    if (!is_empty(a))
        gsl_blas_dsyrk(CblasLower, CblasTrans, scale, &rows, 1, &result);
}

void product_divide_lower(matrix_view lower, matrix_view b)
{
    gsl_matrix triangle = matrix_of(lower), result = matrix_of(b);
    if (!is_empty(b))
        gsl_blas_dtrsm(CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 1, &triangle, &result);
}

void product_times_transposed_lower(matrix_view b, matrix_view lower)
{
    gsl_matrix triangle = matrix_of(lower), result = matrix_of(b);
    if (!is_empty(b))
        gsl_blas_dtrmm(CblasRight, CblasLower, CblasTrans, CblasNonUnit, 1, &triangle, &result);
}

void product_solve(size_t size, const double *lower, double *x)
{
    if (size == 0)
        return;
    gsl_matrix triangle = matrix_of(view_dense(lower, size, size));
    gsl_vector result = vector_of(x, size, 1);
    gsl_blas_dtrsv(CblasLower, CblasNoTrans, CblasNonUnit, &triangle, &result);
    gsl_blas_dtrsv(CblasLower, CblasTrans, CblasNonUnit, &triangle, &result);
}

double product_dot(size_t size, const double *a, const double *b)
{
    gsl_vector left = vector_of(a, size, 1), right = vector_of(b, size, 1);
    double sum = 0;
    gsl_blas_ddot(&left, &right, &sum);
    return sum;
}

void product_add_scaled(size_t size, double scale, const double *x, double *y)
{
    gsl_vector from = vector_of(x, size, 1), to = vector_of(y, size, 1);
    gsl_blas_daxpy(scale, &from, &to);
}
