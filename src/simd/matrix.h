/* Loops over the small symmetric matrices of an M-step, where a library call costs more than the arithmetic. Matrices are
 * row after row, without gaps. */
#ifndef SIMD_MATRIX_H
#define SIMD_MATRIX_H

#include <stdbool.h>
#include <stddef.h>

#include "simd/level.h"

enum { SMALL_MATRIX = 64 }; /* the most rows that `factorise` takes. Past this, the library's blocks pay off */

/* share × matrix */
typedef struct matrix_term {
    double share;
    const double *values;
} matrix_term;

/* Matrices Sₖ, seen along the axes that are the rows of Dᵀ. */
typedef struct turned_matrices {
    size_t count, size;
    double *axes;     /* Dᵀ */
    double *products; /* Dᵀ Sₖ, one after another */
} turned_matrices;

typedef struct matrix_kernels {
    /* Says whether a matrix is positive definite. If so, sets `pivots`, whose product is its determinant; `cholesky` to L
     * with the reciprocals of its diagonal; and `inverse`. Either of the last two may be NULL, or the matrix itself. */
    bool (*factorise)(size_t size, const double *matrix, double *cholesky, double *inverse, double *pivots);

    /* sum = a + b + share × x xᵀ, where x is the third term's vector. `sum` may be either matrix. */
    void (*blend)(size_t size, matrix_term a, matrix_term b, matrix_term x, double *sum);

    /* xᵀ A x */
    double (*quadratic_form)(size_t size, const double *matrix, const double *x);

    /* Turns each of the axes after `axis` with it, to lower Σₖ Σⱼ costsₖⱼ (Dᵀ Sₖ D)ⱼⱼ. Returns Σ |sin θ| over the turns. */
    double (*turn_axis)(const turned_matrices *self, const double *costs, size_t axis);
} matrix_kernels;

SIMD_DECLARE(matrix_kernels, matrix_kernels);

static inline const matrix_kernels *matrix_kernels_chosen(void)
{
    simd_level level = simd_chosen();
    return SIMD_PICK(matrix_kernels, level);
}

#endif
