/* From log joint densities to responsibilities, in either precision. simd/mixture.h says what normalise promises. */
#ifndef SIMD_KERNELS_RESPONSIBILITIES_H
#define SIMD_KERNELS_RESPONSIBILITIES_H

#include "simd/elementary.h"
#include "simd/tile.h"

/* Turns terms into exp(term − top), with the power held at `lowest` so that no result is a slow, subnormal number. The
 * call spoils every register, so this loop carries nothing else. */
SIMD_INLINE void exponentiate(scalar *log_joint, size_t vectors, const vec *top, vec lowest, vec least)
{
    for (size_t v = 0; v < vectors; v++) {
        vec power = (vec_load(log_joint + v * LANES) - top[v]) * (scalar)M_LOG2E, result = least;
        if (vec_greater_bits(power, lowest))
            result = vec_exp2(vec_max(power, lowest));
        vec_store(log_joint + v * LANES, result);
    }
}

static void normalise(scalar *log_joint, size_t rows, size_t components, const scalar *weights, int bits,
                      scalar *log_density, row_totals *totals)
{
    size_t vectors = (rows + LANES - 1) / LANES;
    vec top[TILE_ROWS / LANES], sum[TILE_ROWS / LANES], lowest = vec_all((scalar)-bits), least = vec_exp2(lowest);
    for (size_t v = 0; v < vectors; v++) {
        vec largest = vec_all(-INFINITY);
        for (size_t k = 0; k < components; k++)
            largest = vec_max(vec_load(log_joint + k * TILE_ROWS + v * LANES), largest);
        top[v] = largest;
    }
    for (size_t k = 0; k < components; k++)
        exponentiate(log_joint + k * TILE_ROWS, vectors, top, lowest, least);
    for (size_t v = 0; v < vectors; v++) {
        vec total = {0};
        for (size_t k = 0; k < components; k++)
            total += vec_load(log_joint + k * TILE_ROWS + v * LANES) - least;
        sum[v] = total;
    }

    /* A sum lies between 1 and the number of components, so a product of this many is finite, and one log serves. */
    enum { FACTORS = BY_PRECISION(80, 10) };
    vec tops = {0}, logs = {0}, product = vec_all(1);
    for (size_t v = 0; v < vectors; v++) {
        vec weight = weights ? vec_load(weights + v * LANES) : vec_all(1), divisor = sum[v], largest = top[v];
        if (rows - v * LANES < LANES) {
            vec_mask inside = vec_first((ptrdiff_t)(rows - v * LANES));
            weight = vec_select(inside, weight, vec_all(0));
            divisor = vec_select(inside, divisor, vec_all(1));
            largest = vec_select(inside, largest, vec_all(0));
        }
        sum[v] = weight / divisor;
        tops += weight * largest;
        if (weights || log_density) {
            vec log_sum = vec_log(divisor);
            logs += weight * log_sum;
            if (log_density)
                vec_store(log_density + v * LANES, largest + log_sum);
        } else {
            product *= divisor;
            if (v % FACTORS == FACTORS - 1 || v + 1 == vectors) {
                logs += vec_log(product);
                product = vec_all(1);
            }
        }
    }
    for (scalar *at = log_joint; at < log_joint + components * TILE_ROWS; at += TILE_ROWS)
        for (size_t v = 0; v < vectors; v++)
            vec_store(at + v * LANES, vec_max(vec_load(at + v * LANES) - least, vec_all(0)) * sum[v]);
    double ambiguity = vec_sum(logs);
    totals->log_likelihood += vec_sum(tops) + ambiguity;
    totals->ambiguity += ambiguity;
}

#endif
