/* Dense linear algebra: GSL over OpenBLAS, on our own memory. Matrices are row after row.
 *
 * No call can be cancelled. On 2,000 rows each takes up to 0.3 s, so check for a cancel between large ones. */
#ifndef BASE_LINALG_H
#define BASE_LINALG_H

#include <stdbool.h>
#include <stddef.h>

/* Square matrices: n × n, without gaps */

/* Replaces the lower triangle of a symmetric matrix with L, where A = L Lᵀ, and the rest with zeros. Only the lower
 * triangle is read. Returns false, with the matrix spoilt, unless it is finite and positive definite. */
bool linalg_cholesky(size_t n, double *matrix);

/* The log of the product of n values that lie `stride` apart. The product may be far outside a double's range. */
double linalg_log_product(size_t n, const double *values, size_t stride);

/* log det A, from its Cholesky factor. */
double linalg_log_determinant(size_t n, const double *factor);

/* Inverts a Cholesky factor in place. */
void linalg_invert_lower(size_t n, double *factor);

/* Replaces a Cholesky factor with A⁻¹, in both triangles. */
void linalg_invert_factored(size_t n, double *factor);

/* Up to this size an eigenproblem takes well under half a second. Past it, it can take minutes. */
enum { LINALG_MAX_EIGEN = 1024 };

/* The eigenvalues of a symmetric matrix, largest first, and its unit eigenvectors as the columns of `vectors`. The
 * matrix is spoilt. `work` holds 4 n doubles. Returns false if the matrix is not finite. */
bool linalg_eigen(size_t n, double *matrix, double *values, double *vectors, double *work);

/* product = op(a) op(b), where op transposes if asked. */
void linalg_multiply(size_t n, const double *a, bool transpose_a, const double *b, bool transpose_b, double *product);

/* matrix = V diag(values) Vᵀ, exactly symmetric. `work` holds n² doubles. */
void linalg_compose(size_t n, const double *vectors, const double *values, double *matrix, double *work);

void linalg_transpose(size_t n, double *matrix);

/* Copies the lower triangle to the upper. */
void linalg_mirror(size_t n, double *matrix);

/* Views of rectangular matrices, of which any size may be 0 */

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
void linalg_product(matrix_view a, bool transpose, matrix_view b, double keep, matrix_view product);

/* The lower triangle of `sum` gains scale × aᵀa. */
void linalg_add_square(double scale, matrix_view a, matrix_view sum);

/* b becomes L⁻¹ b, for a lower triangular L. */
void linalg_solve_lower(matrix_view lower, matrix_view b);

/* b becomes b Lᵀ. */
void linalg_times_transposed_lower(matrix_view b, matrix_view lower);

/* x becomes (L Lᵀ)⁻¹ x, for an L of `size` rows without gaps. */
void linalg_solve_factored(size_t size, const double *lower, double *x);

double linalg_dot(size_t size, const double *a, const double *b);

/* y gains scale × x. */
void linalg_add_scaled(size_t size, double scale, const double *x, double *y);

#endif
