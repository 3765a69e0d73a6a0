/* A table of doubles, as the library takes it. */
#ifndef FITD_MATRIX_H
#define FITD_MATRIX_H

#include <stddef.h>

/* The largest magnitude of a cell. Its square, summed over any table, is still a finite double. */
#define FITD_MAX_MAGNITUDE 1e140

/* Row after row, without gaps. NaN is a missing cell. The matrix does not own its values. */
typedef struct fitd_matrix {
    size_t rows, columns;
    double *values;
} fitd_matrix;

static inline double *fitd_row(const fitd_matrix *matrix, size_t row)
{
    return matrix->values + row * matrix->columns;
}

#endif
