/* Products of rectangular matrices: GSL's BLAS on views of our own memory. Any size may be 0. */
#ifndef BASE_PRODUCTS_H
#define BASE_PRODUCTS_H

#include <stdbool.h>
#include <stddef.h>

/* Rows that begin `stride` doubles apart. */
typedef struct matrix_view {
    double *values;
    size_t rows, columns, stride;
} matrix_view;

static inline matrix_view view_of(const double *values, size_t rows, size_t columns, size_t stride)
{
    return (matrix_view){(double *)values, rows, columns, stride};
}

static inline matrix_view view_dense(const double *values, size_t rows, size_t columns)
{
    return view_of(values, rows, columns, columns);
}

/* product = op(a) b + keep × product, where op transposes if asked. `keep` is 0 or 1. */
void product_general(matrix_view a, bool transpose, matrix_view b, double keep, matrix_view product);

/* The lower triangle of `sum` gains scale × aᵀa. */
void product_add_square(double scale, matrix_view a, matrix_view sum);

/* b becomes L⁻¹ b, for a lower triangular L. */
void product_divide_lower(matrix_view lower, matrix_view b);

/* b becomes b Lᵀ. */
void product_times_transposed_lower(matrix_view b, matrix_view lower);

/* x becomes (L Lᵀ)⁻¹ x, for an L of `size` rows without gaps. */
void product_solve(size_t size, const double *lower, double *x);

double product_dot(size_t size, const double *a, const double *b);

/* y gains scale × x. */
void product_add_scaled(size_t size, double scale, const double *x, double *y);

#endif
