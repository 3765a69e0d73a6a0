/* Taking a run as far as a comparison needs, and what it is then worth. */
#ifndef GMM_SELECT_EVALUATION_H
#define GMM_SELECT_EVALUATION_H

#include "gmm/select/criteria.h"

typedef struct evaluation {
    bool valid, converged;
    fit_charges charges;
    double net;        /* the objective, less the charges */
    row_totals totals; /* of the run's last pass; under a prior, not a true log-likelihood */
} evaluation;

/* Iterates until `iterations`, or until what is still to gain is under `precision` or small against the way to an
 * objective of `threshold`. */
fitd_status evaluation_advance(fitd_run *run, em_run *em, em_space *space, size_t iterations, double precision,
                               double threshold);

fitd_status evaluation_of(fitd_run *run, const gmm_setup *setup, const em_run *em, evaluation *result);

/* The evaluation of a fit to the sample, after up to `iterations` over all rows. `carried`, unless NULL, is set to the
 * fit that these lead to. */
fitd_status evaluation_on_table(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit, size_t iterations,
                                double threshold, evaluation *result, fitd_gmm *carried);

/* The totals of a plain pass over the rules' rows, under no prior. */
fitd_status evaluation_true_totals(fitd_run *run, const em_rules *rules, const fitd_gmm *fit, row_totals *totals);

/* Whether a ranks above b by more than `margin`. */
static inline bool evaluation_beats(const evaluation *a, const evaluation *b, double margin)
{
    return a->valid && (!b->valid || a->net > b->net + margin);
}

/* Whether neither does. */
static inline bool evaluation_ties(const evaluation *a, const evaluation *b, double margin)
{
    return !evaluation_beats(a, b, margin) && !evaluation_beats(b, a, margin);
}

static inline bool evaluation_is_sound(const evaluation *self)
{
    return self->valid && !self->charges.doubtful;
}

/* The objective at which a fit with these charges would reach the net objective `net`. A spike's may yet go away. */
static inline double evaluation_threshold(const evaluation *self, double net)
{
    return evaluation_is_sound(self) ? net + self->charges.penalty : net;
}

#endif
