/* The E-step on one tile, which fitting and scoring share. */
#ifndef GMM_CORE_EXPECT_H
#define GMM_CORE_EXPECT_H

#include "gmm/core/mixture.h"

/* One thread's space for a tile, laid over a block of expect_bytes. */
typedef struct expect_space {
    const mixture_kernels *kernels;
    double *terms; /* for each component and row: log terms, and then shares */
    double *work;
    /* For full covariances with missing cells: */
    double *centred, *zeros;
    double *covariance; /* of the missing cells of the run that was last completed */
    uint32_t *missing;
    hole_run *runs;
    size_t run_count;
} expect_space;

size_t expect_bytes(const mixture *self);
expect_space expect_space_in(const mixture *self, void *block);

/* Sets space->terms to log(weight × density) over each row's known cells. `labels`, unless NULL, rules out every
 * component but a row's own. A cancel makes this and the functions below end early, and is recorded in `run`. */
void expect_terms(fitd_run *run, expect_space *space, const mixture *self, tile rows, const int32_t *labels);

/* Sets `halves`, laid out as the terms, to −½ the squared Mahalanobis distances over the known cells. */
void expect_distances(fitd_run *run, expect_space *space, const mixture *self, tile rows, double *halves);

/* Adds the tile to every component's sums about `centres`, with space->terms as the shares. Follows expect_terms. */
void expect_sums(fitd_run *run, expect_space *space, const mixture *self, tile rows, const double *centres,
                 double *sums);

/* Sets the missing cells of `means` and `variances`, which are rows × columns, to their conditional moments, with
 * space->terms as the responsibilities. Follows expect_terms. */
void expect_cells(fitd_run *run, expect_space *space, const mixture *self, tile rows, double *means, double *variances);

#endif
