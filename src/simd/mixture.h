/* The inner loops of a mixture's fit, over one tile of rows.
 *
 * A tile holds TILE_ROWS rows column by column, so a vector's lanes are rows. A loop over `rows` rows may run on to
 * the next multiple of TILE_STEP, so a tile is padded that far with copies of a row. An array with a value for each
 * row is TILE_ROWS long, and one with a value for each component and row is one such array after another. */
#ifndef SIMD_MIXTURE_H
#define SIMD_MIXTURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "simd/level.h"

/* Five steps of three AVX-512 vectors. A power of two would put every fourth column in the same cache sets. */
enum { TILE_ROWS = 120, TILE_STEP = 24 };

typedef struct tile {
    const double *cells;
    size_t rows, columns;
    bool has_holes; /* missing cells, which are NaN */
} tile;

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

/* The doubles in `work`, below, which must be aligned to 64 bytes. */
static inline size_t tile_work_size(size_t columns)
{
    return (sums_width(columns) + 1) * TILE_ROWS;
}

/* Components with diagonal covariances. Each array but `offsets` is components × columns. */
typedef struct diagonal_components {
    size_t count;
    const double *means, *variances;
    const double *roots;   /* 1 / standard deviation */
    const double *absent;  /* what a missing cell adds to the squared distance; NULL for nothing */
    const double *offsets; /* NULL for zeros */
} diagonal_components;

/* Neighbouring rows that lack the same cells. */
typedef struct hole_run {
    size_t begin, end, count;
    const uint32_t *columns;
} hole_run;

typedef struct row_totals {
    double log_likelihood;
    double ambiguity; /* −Σ log of each row's largest responsibility */
} row_totals;

typedef struct mixture_kernels {
    /* terms = offset − ½ ‖L⁻¹ (x − mean)‖². `root` is L with the reciprocals of its diagonal. No holes. */
    void (*full_terms)(tile rows, const double *mean, const double *root, double offset, double *terms, double *work);
    void (*diagonal_terms)(tile rows, const diagonal_components *components, double *terms);

    /* Turns log terms into responsibilities times `weights`, and adds to `totals`. One under 2^−bits of its row's
     * largest becomes 0, as does padding. `weights` and `log_density` may be NULL. */
    void (*normalise)(double *terms, size_t rows, size_t components, const double *weights, int bits,
                      double *log_density, row_totals *totals);

    /* Adds to one component's sums. No holes. */
    void (*full_sums)(tile rows, const double *centre, const double *shares, double *sums, double *work);
    /* Adds to every component's sums. A missing cell counts with the component's mean and variance. */
    void (*diagonal_sums)(tile rows, const diagonal_components *components, const double *centres, const double *shares,
                          double *sums);

    /* centred = x − mean, and 0 for a missing cell. */
    void (*centre)(tile rows, const double *mean, double *centred);
    /* Sets a run's missing cells m to −covariance × precision[m, :] × centred. `centred` has tile_work_size. */
    void (*fill)(double *centred, size_t columns, const hole_run *run, const double *precision,
                 const double *covariance, double *work);

    /* For each row, lowers `distances` to the squared distance from the nearest mean over its known cells, and where
     * that does, writes the mean's index to `nearest` unless that is NULL. Returns Σ weights × distances. Of `centres`,
     * only the means are needed, and the roots if columns are to be scaled. */
    double (*approach)(tile rows, const diagonal_components *centres, const double *weights, double *distances,
                       double *nearest);
} mixture_kernels;

SIMD_DECLARE(mixture_kernels, mixture_kernels);

static inline const mixture_kernels *mixture_kernels_chosen(void)
{
    simd_level level = simd_chosen();
    return SIMD_PICK(mixture_kernels, level);
}

#endif
