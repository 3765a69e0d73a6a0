/* The inner loop of a pass in single precision, which takes half the time of one in double precision. */
#ifndef SIMD_ROUGH_H
#define SIMD_ROUGH_H

#include "simd/level.h"
#include "simd/tile.h"

/* Two tiles of doubles make one of floats. */
enum { ROUGH_ROWS = COLUMN_BYTES / sizeof(float) };

/* A mixture over the cells (x − centre) × scale. Its means, roots and offsets are as simd/mixture.h takes them. */
typedef struct rough_mixture {
    size_t components, columns;
    bool diagonal;
    double *centres, *scales; /* for each column */
    float *means, *roots, *offsets;
} rough_mixture;

/* The bytes in `work`, below, which must be aligned to 64. */
static inline size_t rough_work_bytes(size_t components, size_t columns, bool diagonal)
{
    return (components + 1 + columns + (diagonal ? 0 : sums_width(columns) + 1)) * COLUMN_BYTES;
}

typedef struct rough_kernels {
    /* Adds up to ROUGH_ROWS rows, from neighbouring tiles of doubles without holes, to `totals` and to every component's
     * sums about its mean. All are of the scaled cells. `weights` may be NULL. */
    void (*add_rows)(const rough_mixture *mixture, const double *cells, const double *weights, size_t rows,
                     double *sums, row_totals *totals, void *work);
} rough_kernels;

SIMD_DECLARE(rough_kernels, rough_kernels);

#endif
