/* Dense linear algebra: GSL over OpenBLAS, on our own memory. Matrices are n × n, row after row, without gaps. */
#ifndef BASE_LINALG_H
#define BASE_LINALG_H

#include <stdbool.h>
#include <stddef.h>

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

/* Replaces an n × `columns` matrix B with L⁻¹ B. */
void linalg_solve_lower(size_t n, const double *factor, size_t columns, double *matrix);

/* The eigenvalues of a symmetric matrix, largest first, and its unit eigenvectors as the columns of `vectors`. The
 * matrix is spoilt. `work` holds 4 n doubles. Returns false if the matrix is not finite. */
bool linalg_eigen(size_t n, double *matrix, double *values, double *vectors, double *work);

/* product = op(a) op(b), where op transposes if asked. */
void linalg_multiply(size_t n, const double *a, bool transpose_a, const double *b, bool transpose_b, double *product);

/* matrix = V diag(values) Vᵀ, exactly symmetric. `work` holds n² doubles. */
void linalg_compose(size_t n, const double *vectors, const double *values, double *matrix, double *work);

/* Copies the lower triangle to the upper. */
void linalg_mirror(size_t n, double *matrix);

#endif
