/* Taking a run as far as a comparison needs, and what it is then worth. */
#ifndef GMM_SEARCH_STANDING_H
#define GMM_SEARCH_STANDING_H

#include "gmm/search/soundness.h"

typedef struct standing {
    bool valid, converged;
    verdict verdict;
    row_totals totals;
} standing;

/* Iterates until `iterations`, or until what is still to gain is under `precision` or small against the way to `bar`.
 * Sets `*ended` unless it was `iterations` that stopped it. */
fitd_status standing_advance(fitd_run *run, em_run *em, em_space *space, size_t iterations, double precision,
                             double bar, bool *ended);

fitd_status standing_of(fitd_run *run, const gmm_problem *problem, const em_run *em, standing *result);

/* The standing of a fit to the sample, after up to `iterations` over all rows. */
fitd_status standing_on_table(fitd_run *run, const gmm_problem *problem, const fitd_gmm *fit, size_t iterations,
                              double bar, standing *result);

/* Whether a ranks above b by more than `margin`. */
bool standing_beats(const standing *a, const standing *b, double margin);

/* Whether neither does. */
static inline bool standing_ties(const standing *a, const standing *b, double margin)
{
    return !standing_beats(a, b, margin) && !standing_beats(b, a, margin);
}

static inline bool standing_is_sound(const standing *self)
{
    return self->valid && !self->verdict.doubtful;
}

/* The log-likelihood, without its unearned part. */
static inline double standing_merit(const standing *self)
{
    return self->totals.log_likelihood - self->verdict.unearned;
}

#endif
