/* A mixture in single precision, for float32 passes, and their results in the table's own units. */
#ifndef GMM_FAMILIES_GAUSSIAN_FLOAT32_H
#define GMM_FAMILIES_GAUSSIAN_FLOAT32_H

#include "data/tiles.h"
#include "gmm/families/gaussian/gaussian.h"
#include "simd/float32.h"

/* For each row, about how much the error of a float32 log-likelihood varies between neighbouring mixtures. */
static const double FLOAT32_ERROR = 2e-7;

typedef struct float32 {
    float32_mixture mixture;
    double offset; /* the largest, which the others are relative to */

    /* NULL, or for each FLOAT32_ROWS rows and each component, whether it had a share in them at the last whole pass. */
    bool *shortlists;
    bool has_shortlists; /* the next pass uses them; otherwise it takes every component, and renews them */
} float32;

/* Whether a float32 pass can read these rows at all. */
bool float32_reads(const tiles *rows);

/* `sorted_rows` is 0, or the number of the rows if neighbours lie together among them, so that shortlists will pay. */
fitd_status float32_make(fitd_run *run, const fitd_gmm *model, size_t sorted_rows, float32 *self);

/* Takes room for the components' parameters, or measures it. */
void float32_carve(float32_mixture *own, scratch *block);

/* Returns false if a component is too thin, for its size or its distance from the others, for a float to resolve. */
bool float32_assign(float32 *self, const mixture *source);

/* Adds rows `begin` to `end` − 1 to the sums and totals. `block` holds float32_bytes. */
void float32_add_rows(fitd_run *run, const float32 *self, const tiles *rows, size_t begin, size_t end, void *block,
                      double *sums, row_totals *totals);

/* Turns the sums and totals of a float32 pass into those of the rows as they are, about the source's means. */
void float32_restore(const float32 *self, double total_weight, double *sums, row_totals *totals);

size_t float32_bytes(const float32 *self);

#endif
