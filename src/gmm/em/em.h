/* One run of EM, an iteration at a time. */
#ifndef GMM_EM_EM_H
#define GMM_EM_EM_H

#include "gmm/em/quasi_newton.h"
#include "gmm/em/squarem.h"

/* Where a run stands. The same start and rules always lead through the same iterations, however they are spaced. */
typedef struct em_run {
    const em_rules *rules;
    em_point at;
    em_state state;
    size_t iterations, steps; /* an accelerated iteration may hold several steps */
    size_t blind_iterations;  /* whose gain was too small for a rough pass to measure */
    double to_gain;           /* an estimate of how far the log-likelihood can still rise */
    double last_gain;         /* of the last iteration */
    double slowness;          /* about how many plain steps it takes to cover the remaining distance */
    double reach;             /* for SQUAREM */
    quasi_newton memory;      /* for the quasi-Newton method */
} em_run;

fitd_status em_make(fitd_run *run, const em_rules *rules, fitd_gmm_structure structure, size_t components, em_run *em);

static inline fitd_status em_space_make(fitd_run *run, const em_run *em, em_space *space)
{
    return step_space_make(run, em->rules, &em->at, space);
}

/* Starts from the mixture of the run's structure that is nearest to `start`. With `exactly`, a start that has the
 * structure is taken bit for bit. */
fitd_status em_start(fitd_run *run, em_run *em, em_space *space, const fitd_gmm *start, bool exactly);

fitd_status em_iterate(fitd_run *run, em_run *em, em_space *space);

/* Makes the last pass again if it was rough. The rules must no longer allow that. */
fitd_status em_make_exact(fitd_run *run, em_run *em, em_space *space);

static inline double em_log_likelihood(const em_run *em)
{
    return step_log_likelihood(&em->at);
}

#endif
