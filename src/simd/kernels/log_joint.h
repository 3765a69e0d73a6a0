/* The E-step's log joint densities, in either precision. simd/mixture.h says what full_log_joint and diagonal_log_joint promise.
 *
 * Each loop is written once, as an inline function whose block sizes are arguments. Calling it with constants lets the
 * compiler unroll it and keep the block in registers. */
#ifndef SIMD_KERNELS_LOG_JOINT_H
#define SIMD_KERNELS_LOG_JOINT_H

#include "simd/tile.h"
#include "simd/vector.h"

enum {
    GROUP = 3,                          /* vectors of rows in a block of the forward substitution */
    OUTPUTS = 4,                        /* and its columns: 12 accumulators, which 16 registers can hold */
    UNROLLED = 8,                       /* up to here, the substitution is compiled for each number of columns */
    STEP = TILE_STEP / LANES,           /* vectors in a step of rows */
    TOGETHER = REGISTERS == 32 ? 4 : 1, /* diagonal components that share each load of the cells */
};

/* Solves L z = x − mean for outputs `first` to `first + count − 1`, and adds their squares to `distance`. */
SIMD_INLINE void substitute(const scalar *cells, size_t columns, const scalar *mean, const scalar *cholesky,
                            size_t first, size_t count, vec *z, vec distance[GROUP])
{
    vec left[OUTPUTS][GROUP];
    cholesky += first * columns;
    unrolled_for (size_t i = 0; i < count; i++)
        unrolled_for (size_t v = 0; v < GROUP; v++)
            left[i][v] = vec_load(cells + (first + i) * TILE_ROWS + v * LANES) - mean[first + i];
    for (size_t j = 0; j < first; j++)
        unrolled_for (size_t i = 0; i < count; i++)
            unrolled_for (size_t v = 0; v < GROUP; v++)
                left[i][v] -= cholesky[i * columns + j] * z[j * GROUP + v];
    unrolled_for (size_t i = 0; i < count; i++) {
        unrolled_for (size_t v = 0; v < GROUP; v++) {
            vec solved = left[i][v] * cholesky[i * columns + first + i];
            z[(first + i) * GROUP + v] = solved;
            distance[v] += solved * solved;
            unrolled_for (size_t later = i + 1; later < count; later++)
                left[later][v] -= cholesky[later * columns + first + i] * solved;
        }
    }
}

/* `lead` is columns % OUTPUTS. The short block comes first, where it has no earlier outputs to subtract. */
SIMD_INLINE void full_log_joint_of(tile rows, size_t columns, size_t lead, const scalar *mean, const scalar *cholesky,
                                   scalar offset, scalar *restrict log_joint, vec *restrict z)
{
    for (size_t row = 0; row < rows.rows; row += GROUP * LANES) {
        vec distance[GROUP] = {0};
        substitute(rows.cells + row, columns, mean, cholesky, 0, lead, z, distance);
        for (size_t first = lead; first < columns; first += OUTPUTS)
            substitute(rows.cells + row, columns, mean, cholesky, first, OUTPUTS, z, distance);
        unrolled_for (size_t v = 0; v < GROUP; v++)
            vec_store(log_joint + row + v * LANES, offset - (scalar)0.5 * distance[v]);
    }
}

static void full_log_joint(tile rows, const scalar *mean, const scalar *cholesky, scalar offset, scalar *log_joint,
                           scalar *work)
{
    unrolled_for (size_t columns = 1; columns <= UNROLLED; columns++) {
        vec z[UNROLLED * GROUP];
        if (rows.columns == columns)
            full_log_joint_of(rows, columns, columns % OUTPUTS, mean, cholesky, offset, log_joint, z);
    }
    unrolled_for (size_t lead = 0; lead < OUTPUTS; lead++)
        if (rows.columns > UNROLLED && rows.columns % OUTPUTS == lead)
            full_log_joint_of(rows, rows.columns, lead, mean, cholesky, offset, log_joint, (vec *)work);
}

/* Squared distances from one step of rows to `count` means, from the `first` on. The factors may be NULL. */
SIMD_INLINE void scaled_distances(const scalar *cells, size_t columns, bool has_missing,
                                  const diagonal_components *components, size_t first, size_t count,
                                  vec distance[][STEP])
{
    const scalar *means = components->means, *cholesky = components->cholesky, *absent = components->absent;
    unrolled_for (size_t k = 0; k < count; k++)
        unrolled_for (size_t v = 0; v < STEP; v++)
            distance[k][v] = vec_all(0);
    for (size_t j = 0; j < columns; j++) {
        unrolled_for (size_t k = 0; k < count; k++) {
            size_t at = (first + k) * columns + j;
            unrolled_for (size_t v = 0; v < STEP; v++) {
                vec x = vec_load(cells + j * TILE_ROWS + v * LANES), *own = &distance[k][v];
                vec z = cholesky ? (x - means[at]) * cholesky[at] : x - means[at];
                *own = has_missing ? vec_select(vec_known(x), *own + z * z, *own + (absent ? absent[at] : 0))
                                   : *own + z * z;
            }
        }
    }
}

SIMD_INLINE void diagonal_group(tile rows, size_t row, bool has_missing, const diagonal_components *components,
                                size_t first, size_t count, scalar *restrict log_joint)
{
    vec distance[TOGETHER][STEP];
    scaled_distances(rows.cells + row, rows.columns, has_missing, components, first, count, distance);
    unrolled_for (size_t k = 0; k < count; k++) {
        scalar offset = components->offsets ? components->offsets[first + k] : 0;
        unrolled_for (size_t v = 0; v < STEP; v++)
            vec_store(log_joint + (first + k) * TILE_ROWS + row + v * LANES, offset - (scalar)0.5 * distance[k][v]);
    }
}

SIMD_INLINE void diagonal_log_joint_of(tile rows, bool has_missing, const diagonal_components *components,
                                       scalar *restrict log_joint)
{
    if (!components->cholesky)
        __builtin_unreachable();
    for (size_t row = 0; row < rows.rows; row += TILE_STEP) {
        size_t first = 0;
        for (; first + TOGETHER <= components->count; first += TOGETHER)
            diagonal_group(rows, row, has_missing, components, first, TOGETHER, log_joint);
        unrolled_for (size_t count = 1; count < TOGETHER; count++)
            if (components->count - first == count)
                diagonal_group(rows, row, has_missing, components, first, count, log_joint);
    }
}

static void diagonal_log_joint(tile rows, const diagonal_components *components, scalar *log_joint)
{
    if (rows.has_missing)
        diagonal_log_joint_of(rows, true, components, log_joint);
    else
        diagonal_log_joint_of(rows, false, components, log_joint);
}

#endif
