/* The loop of simd/float32.h: the same loops as those of an exact pass, over floats. */
#define SIMD_SINGLE
#include "simd/float32.h"

#include <string.h>

#include "simd/kernels/log_joint.h"
#include "simd/kernels/responsibilities.h"
#include "simd/kernels/sums.h"

enum {
    HALF = TILE_ROWS / 2,
    NEGLIGIBLE_BITS = 25, /* a float cannot tell 1 less this from 1 */
};

/* One column, whose second half lies `stride` doubles after its first. Padding becomes 0. */
SIMD_INLINE void shorten(const double *from, size_t stride, size_t rows, double centre, double scale,
                         float *restrict to)
{
    for (size_t first = 0; first < rows; first += HALF, from += stride) {
        size_t count = rows - first < HALF ? rows - first : HALF;
        for (size_t row = 0; row < count; row++)
            to[first + row] = (float)((from[row] - centre) * scale);
    }
    memset(to + rows, 0, (TILE_ROWS - rows) * sizeof *to);
}

SIMD_INLINE tile shorten_tile(const float32_mixture *mixture, const double *cells, size_t rows, float *to)
{
    size_t d = mixture->columns;
    for (size_t j = 0; j < d; j++)
        shorten(cells + j * HALF, d * HALF, rows, mixture->centres[j], mixture->scales[j], to + j * TILE_ROWS);
    return (tile){.cells = to, .rows = rows, .columns = d, .next = cells + d * TILE_ROWS};
}

static void add_rows(const float32_mixture *mixture, const double *cells, const double *weights, size_t count,
                     double *sums, row_totals *totals, void *work)
{
    size_t d = mixture->columns, components = mixture->components;
    float *log_joint = work, *short_weights = log_joint + components * TILE_ROWS,
          *short_cells = short_weights + TILE_ROWS;
    float *rest = short_cells + d * TILE_ROWS;
    tile rows = count == TILE_ROWS ? shorten_tile(mixture, cells, TILE_ROWS, short_cells)
                                   : shorten_tile(mixture, cells, count, short_cells);
    if (weights)
        shorten(weights, HALF, count, 0, 1, short_weights);

    diagonal_components diagonal = {components, mixture->means, .cholesky = mixture->cholesky,
                                    .offsets = mixture->offsets};
    if (mixture->diagonal)
        diagonal_log_joint(rows, &diagonal, log_joint);
    for (size_t k = 0; !mixture->diagonal && k < components; k++)
        full_log_joint(rows, mixture->means + k * d, mixture->cholesky + k * d * d, mixture->offsets[k],
                       log_joint + k * TILE_ROWS, rest);
    normalise(log_joint, count, components, weights ? short_weights : NULL, NEGLIGIBLE_BITS, NULL, totals);
    if (mixture->diagonal)
        diagonal_sums(rows, &diagonal, mixture->means, log_joint, sums);
    for (size_t k = 0; !mixture->diagonal && k < components; k++) {
        tile_fetch_next(rows, 0, d, k, components);
        full_sums(rows, mixture->means + k * d, log_joint + k * TILE_ROWS, sums + k * sums_size(d, false), rest);
    }
}

const float32_kernels SIMD_NAME(float32_kernels) = {.add_rows = add_rows};
