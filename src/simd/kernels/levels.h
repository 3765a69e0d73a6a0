/* The loops over categorical cells. Here a vector's lanes are components, so a cell costs the same whatever its number
 * of levels. simd/mixture.h says what each promises. */
#ifndef SIMD_KERNELS_LEVELS_H
#define SIMD_KERNELS_LEVELS_H

#include "simd/mixture.h"
#include "simd/vector.h"

SIMD_INLINE size_t line_of(tile rows, size_t row, size_t column, size_t width)
{
    return (size_t)(int32_t)rows.cells[column * TILE_ROWS + row] * width;
}

static void levels_log_joint(tile rows, const double *table, size_t components, double *log_joint)
{
    size_t width = levels_width(components);
    for (size_t first = 0; first < components; first += LANES) {
        for (size_t row = 0; row < rows.rows; row++) {
            vec sum = {0};
            for (size_t j = 0; j < rows.columns; j++)
                sum += vec_load(table + line_of(rows, row, j, width) + first);
            unrolled_for (size_t lane = 0; lane < LANES; lane++)
                if (first + lane < components)
                    log_joint[(first + lane) * TILE_ROWS + row] += sum[lane];
        }
    }
}

static void levels_sums(tile rows, const double *responsibilities, size_t components, double *counts)
{
    size_t width = levels_width(components);
    for (size_t first = 0; first < components; first += LANES) {
        for (size_t row = 0; row < rows.rows; row++) {
            vec r = {0};
            unrolled_for (size_t lane = 0; lane < LANES; lane++)
                r[lane] = first + lane < components ? responsibilities[(first + lane) * TILE_ROWS + row] : 0;
            for (size_t j = 0; j < rows.columns; j++) {
                double *line = counts + line_of(rows, row, j, width) + first;
                vec_store(line, vec_load(line) + r);
            }
        }
    }
}

#endif
