/* The inner loops of radial basis functions.
 *
 * Distances are summed from differences of the raw values. ‖x‖² + ‖z‖² − 2 x·z would be a matrix product, but it loses
 * every digit on values such as timestamps. */
#include "simd/radial.h"

#include "simd/elementary.h"

enum {
    PANEL_VECTORS = RADIAL_PANEL / LANES,
    BLOCK_ROWS = 8 / PANEL_VECTORS, /* eight sums at once hide the latency of a multiply-add */
};

SIMD_INLINE void block_distances(const radial_centres *centres, bool typed, const double *panel, const double *rows,
                                 size_t count, double *lines, size_t stride)
{
    size_t columns = centres->columns;
    vec sums[BLOCK_ROWS][PANEL_VECTORS] = {0};
    for (size_t j = 0; j < columns; j++) {
        vec gamma = vec_all(centres->gamma[j]);
        bool has_levels = typed && centres->levels[j] > 0;
        for (size_t i = 0; i < count; i++) {
            for (size_t v = 0; v < PANEL_VECTORS; v++) {
                vec difference = vec_all(rows[i * columns + j]) - vec_load(panel + j * RADIAL_PANEL + v * LANES);
                if (has_levels)
                    sums[i][v] += vec_select(difference != vec_all(0), gamma, vec_all(0));
                else
                    sums[i][v] += gamma * difference * difference;
            }
        }
    }
    for (size_t i = 0; i < count; i++)
        for (size_t v = 0; v < PANEL_VECTORS; v++)
            vec_store(lines + i * stride + v * LANES, sums[i][v]);
}

SIMD_INLINE void all_distances(const radial_centres *centres, bool typed, const double *rows, size_t count,
                               double *lines, size_t stride)
{
    size_t columns = centres->columns;
    for (size_t first = 0; first < centres->padded; first += RADIAL_PANEL) {
        const double *panel = centres->panels + first * columns;
        size_t i = 0;
        for (; i + BLOCK_ROWS <= count; i += BLOCK_ROWS)
            block_distances(centres, typed, panel, rows + i * columns, BLOCK_ROWS, lines + i * stride + first, stride);
        for (; i < count; i++)
            block_distances(centres, typed, panel, rows + i * columns, 1, lines + i * stride + first, stride);
    }
}

static void distances(const radial_centres *centres, const double *rows, size_t count, double *lines, size_t stride)
{
    if (centres->levels)
        all_distances(centres, true, rows, count, lines, stride);
    else
        all_distances(centres, false, rows, count, lines, stride);
}

SIMD_INLINE vec exp_within_horizon(vec exponent)
{
    vec horizon = vec_all(-RADIAL_HORIZON), zero = vec_all(0);
    if (!vec_greater_bits(exponent, horizon))
        return zero;
    return vec_select(exponent > horizon, vec_exp(vec_max(exponent, horizon)), zero);
}

static void decay(double *values, size_t count)
{
    for (size_t i = 0; i < count; i += LANES)
        vec_store(values + i, exp_within_horizon(-vec_load(values + i)));
}

static void matern(double *values, size_t count)
{
    for (size_t i = 0; i < count; i += LANES) {
        vec minus_s = vec_max(-vec_sqrt(10 * vec_load(values + i)), vec_all(-RADIAL_HORIZON));
        vec_store(values + i, (1 + minus_s * (minus_s * (1.0 / 3) - 1)) * exp_within_horizon(minus_s));
    }
}

static void scale(double *values, size_t count, double factor)
{
    for (size_t i = 0; i < count; i += LANES)
        vec_store(values + i, vec_load(values + i) * factor);
}

static double dot(const double *a, const double *b, size_t count)
{
    vec sum = vec_all(0);
    for (size_t i = 0; i < count; i += LANES)
        sum += vec_load(a + i) * vec_load(b + i);
    return vec_sum(sum);
}

const radial_kernels SIMD_NAME(radial) = {
    .distances = distances, .decay = decay, .matern = matern, .scale = scale, .dot = dot};
