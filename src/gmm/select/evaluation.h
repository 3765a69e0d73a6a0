/* Taking a run as far as a comparison needs, and what it is then worth. */
#ifndef GMM_SELECT_EVALUATION_H
#define GMM_SELECT_EVALUATION_H

#include "gmm/select/criteria.h"

typedef struct evaluation {
    bool valid, converged;
    degeneracy degeneracy;
    row_totals totals;
} evaluation;

/* Iterates until `iterations`, or until what is still to gain is under `precision` or small against the way to `threshold`.
  */
fitd_status evaluation_advance(fitd_run *run, em_run *em, em_space *space, size_t iterations, double precision,
                               double threshold);

fitd_status evaluation_of(fitd_run *run, const gmm_setup *setup, const em_run *em, evaluation *result);

/* The score of a fit to the sample, after up to `iterations` over all rows. */
fitd_status evaluation_on_table(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit, size_t iterations,
                                double threshold, evaluation *result);

/* Whether a ranks above b by more than `margin`. */
bool evaluation_beats(const evaluation *a, const evaluation *b, double margin);

/* Whether neither does. */
static inline bool evaluation_ties(const evaluation *a, const evaluation *b, double margin)
{
    return !evaluation_beats(a, b, margin) && !evaluation_beats(b, a, margin);
}

static inline bool evaluation_is_sound(const evaluation *self)
{
    return self->valid && !self->degeneracy.doubtful;
}

/* The log-likelihood, without its penalty. */
static inline double evaluation_objective(const evaluation *self)
{
    return self->totals.log_likelihood - self->degeneracy.penalty;
}

#endif
