/* The layouts that a mixture's inner loops read and write.
 *
 * A tile holds TILE_ROWS rows column by column, so a vector's lanes are rows. A loop over `rows` rows may run on to
 * the next multiple of TILE_STEP, so a tile is padded that far with copies of a row. An array with a value for each
 * row is TILE_ROWS long, and one with a value for each component and row is one such array after another. */
#ifndef SIMD_TILE_H
#define SIMD_TILE_H

#include <stdbool.h>
#include <stddef.h>

#include "simd/scalar.h"

/* Five steps of three AVX-512 vectors. A power of two would put every fourth column in the same cache sets. */
enum { COLUMN_BYTES = 960, TILE_ROWS = COLUMN_BYTES / sizeof(scalar), TILE_STEP = TILE_ROWS / 5 };

typedef struct tile {
    const scalar *cells;
    size_t rows, columns;
    bool has_missing;   /* missing cells, which are NaN */
    const double *next; /* as many cells that will be read soon, or NULL */
} tile;

static inline tile tile_columns(tile rows, size_t first, size_t count)
{
    rows.cells += first * TILE_ROWS;
    rows.columns = count;
    return rows;
}

/* Asks for one of `parts` parts of `count` columns' worth of the rows that come next. An E-step reads across the
 * columns, which the processor does not foresee. */
static inline void tile_fetch_next(tile rows, size_t first, size_t count, size_t part, size_t parts)
{
    enum { LINE = 64 / sizeof(double) };
    for (size_t at = first * TILE_ROWS + part * LINE; rows.next && at < (first + count) * TILE_ROWS; at += parts * LINE)
        __builtin_prefetch(rows.next + at, 0, 2);
}

/* One component's sums about a centre c are N = Σ r at [0], s = Σ r (x − c) from [SUMS_FIRST], and then
 * S = Σ r (x − c)(x − c)ᵀ: its diagonal, or its lower triangle in rows of sums_width. */
enum { SUMS_FIRST = 4 };

static inline size_t sums_width(size_t columns)
{
    return (columns + 3) / 4 * 4;
}

static inline size_t sums_size(size_t columns, bool diagonal)
{
    size_t width = sums_width(columns);
    return SUMS_FIRST + width + (diagonal ? width : width * width);
}

/* The scalars in a loop's `work`, which must be aligned to 64 bytes. */
static inline size_t tile_work_size(size_t columns)
{
    return (sums_width(columns) + 1) * TILE_ROWS;
}

/* Components with diagonal covariances. Each array but `offsets` is components × columns. */
typedef struct diagonal_components {
    size_t count;
    const scalar *means, *variances;
    const scalar *cholesky; /* 1 / standard deviation */
    const scalar *absent;   /* what a missing cell adds to the squared distance; NULL for nothing */
    const scalar *offsets;  /* NULL for zeros */
} diagonal_components;

typedef struct row_totals {
    double log_likelihood;
    double ambiguity; /* −Σ log of each row's largest responsibility */
    double entropy;   /* −Σ r log r; only from a pass that asks for it */
} row_totals;

#endif
