/* The inner loop of a pass in single precision, which takes half the time of one in double precision. */
#ifndef SIMD_FLOAT32_H
#define SIMD_FLOAT32_H

#include "simd/level.h"
#include "simd/tile.h"

/* Two tiles of doubles make one of floats. */
enum { FLOAT32_ROWS = COLUMN_BYTES / sizeof(float) };

/* A mixture over the cells (x − centre) × scale. Its means, factors and offsets are as simd/mixture.h takes them. */
typedef struct float32_mixture {
    size_t components, columns;
    bool diagonal;
    double *centres, *scales; /* for each column */
    float *means, *cholesky, *offsets;
} float32_mixture;

/* The bytes in `work`, below, which must be aligned to 64. */
static inline size_t float32_work_bytes(size_t components, size_t columns, bool diagonal)
{
    return (components + 1 + columns + (diagonal ? 0 : sums_width(columns) + 1)) * COLUMN_BYTES;
}

typedef struct float32_kernels {
    /* Adds up to FLOAT32_ROWS rows, from neighbouring tiles of doubles without missing cells, to `totals` and to every component's
     * sums about its mean. All are of the scaled cells. `weights` may be NULL. */
    void (*add_rows)(const float32_mixture *mixture, const double *cells, const double *weights, size_t rows,
                     double *sums, row_totals *totals, void *work);
} float32_kernels;

SIMD_DECLARE(float32_kernels, float32_kernels);

#endif
