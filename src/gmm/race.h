/* Running EM from several starts on the sample, and giving up on those that fall behind. */
#ifndef GMM_RACE_H
#define GMM_RACE_H

#include "gmm/soundness.h"
#include "gmm/starts.h"

/* Where a run ended, and what it is worth. */
typedef struct standing {
    bool valid, converged;
    verdict verdict;
    row_totals totals;
} standing;

/* The best fit so far of one count and structure. */
typedef struct champion {
    standing standing;
    fitd_gmm start, fit;
    size_t hits;   /* starts that reached it */
    double cycles; /* spent on all races so far */
} champion;

typedef struct race_plan {
    size_t heat;      /* iterations that every start is given */
    size_t finalists; /* runs that are taken to the end */
    double precision; /* the gain still to come at which a run ends, in rows' worth of log-likelihood */
    double bar;       /* a merit below which precision matters less, since some other fit has it */
} race_plan;

/* The log-likelihood, without its unearned part. */
static inline double standing_merit(const standing *self)
{
    return self->totals.log_likelihood - self->verdict.unearned;
}

fitd_status standing_of(fitd_run *run, const gmm_problem *problem, const em_run *em, standing *result);

/* Iterates until `iterations`, or until what is still to gain is under `precision` or small against the way to `bar`.
 * Sets `*ended` unless it was `iterations` that stopped it. */
fitd_status race_advance(fitd_run *run, em_run *em, em_space *space, size_t iterations, double precision, double bar,
                         bool *ended);

fitd_status champion_make(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure, size_t components,
                          champion *self);

/* Races the starts in the champion's structure. `*improved` says whether the winner is a better optimum than it
 * held. */
fitd_status race(fitd_run *run, const gmm_problem *problem, const race_plan *plan, const gmm_start *starts,
                 size_t count, champion *best, bool *improved);

#endif
