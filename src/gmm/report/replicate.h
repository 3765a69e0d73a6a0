/* One replicate of a bootstrap: a fit's setup over other rows, and a short search on them. */
#ifndef GMM_REPORT_REPLICATE_H
#define GMM_REPORT_REPLICATE_H

#include "base/random.h"
#include "gmm/starts/starts.h"

/* The keys of the random streams. Starts use the count of components as theirs, so these lie beyond any count. */
enum { STREAM_RESAMPLE = FITD_GMM_MAX_COMPONENTS + 1, STREAM_SIMULATE };

typedef struct replicate {
    fitd_gmm_options options;
    gmm_setup setup;
    start_views views;
} replicate;

/* Whether a row of weight w stands for w observations. Otherwise the weights are sampling weights. */
bool replicate_weights_are_counts(const gmm_setup *setup, const tiles *rows);

/* Prepares `rows`, which have the columns of the setup's source, for fits of up to `*components`. The columns' floors
 * and priors stay those of the whole table. The replicate must not be moved. */
fitd_status replicate_open(fitd_run *run, const gmm_setup *original, const tiles *rows, const size_t *components,
                           uint64_t seed, replicate *self);

/* The best fit of this kind from the `given` starts, at most START_KINDS, and `fresh` more. It has no arrays if there is
 * none. */
fitd_status replicate_search(fitd_run *run, const replicate *self, const fitd_gmm *kind, const gmm_start *given,
                             size_t given_count, size_t fresh, fitd_gmm *fit);

#endif
