/* Weighted distances from rows to centres, and the radial basis functions of them. A vector's lanes are centres, so a
 * row's results do not depend on the rows beside it. */
#ifndef SIMD_RADIAL_H
#define SIMD_RADIAL_H

#include <stddef.h>

#include "simd/level.h"

enum { RADIAL_PANEL = 8 }; /* centres that are stored together, column by column: the widest vector */

/* exp(−80) is 2e-35. Smaller values are given as 0, since their products would be subnormal, and slow. */
#define RADIAL_HORIZON 80.0

typedef struct radial_centres {
    size_t padded; /* how many, rounded up by radial_padded */
    size_t columns;
    const double *gamma;
    const size_t *levels; /* as in a table. Where a column has levels, any difference counts as 1 */
    const double *panels; /* laid out by radial_place */
} radial_centres;

static inline size_t radial_padded(size_t count)
{
    return (count + RADIAL_PANEL - 1) / RADIAL_PANEL * RADIAL_PANEL;
}

/* Stores `point` as centre number `index`. */
static inline void radial_place(double *panels, size_t columns, size_t index, const double *point)
{
    double *first = panels + index / RADIAL_PANEL * RADIAL_PANEL * columns + index % RADIAL_PANEL;
    for (size_t j = 0; j < columns; j++)
        first[j * RADIAL_PANEL] = point[j];
}

typedef struct radial_kernels {
    /* For each of `count` rows, a line of centres->padded values Σ γⱼ (xⱼ − zⱼ)². Lines begin `stride` apart. */
    void (*distances)(const radial_centres *centres, const double *rows, size_t count, double *lines, size_t stride);

    /* In the rest, `count` is a multiple of RADIAL_PANEL. */
    void (*decay)(double *values, size_t count);  /* each value d, which is not negative, becomes exp(−d) */
    void (*matern)(double *values, size_t count); /* or (1 + s + s² / 3) exp(−s), where s = √(10 d) */
    void (*scale)(double *values, size_t count, double factor);
    double (*dot)(const double *a, const double *b, size_t count);
} radial_kernels;

SIMD_DECLARE(radial_kernels, radial);

static inline const radial_kernels *radial_chosen(void)
{
    return SIMD_PICK(radial, simd_chosen());
}

#endif
