/* One run of EM, an iteration at a time. */
#ifndef GMM_EM_H
#define GMM_EM_H

#include "gmm/maximise.h"
#include "gmm/pass.h"

typedef struct em_rules {
    const gmm_rows *rows;
    maximise_rules maximise;
    bool accelerate;
    size_t max_iterations;
    double tolerance; /* for the whole log-likelihood, not for each row */
} em_rules;

/* A mixture, and the pass that was made with it. */
typedef struct em_point {
    mixture mixture;
    statistics statistics;
} em_point;

typedef enum em_state {
    EM_MOVING,
    EM_STOPPED, /* the next step would lower the likelihood, as it can against a floor */
    EM_EMPTIED, /* the next step would leave a component without rows */
    EM_INVALID, /* the start has no finite likelihood */
} em_state;

/* Where a run stands. The same start and rules always lead through the same iterations, however they are spaced. */
typedef struct em_run {
    const em_rules *rules;
    em_point at;
    em_state state;
    size_t iterations, steps; /* an accelerated iteration holds several steps */
    double to_gain;           /* an estimate of how far the log-likelihood can still rise */
    double last_gain;         /* of the last iteration */
    double slowness;          /* about how many plain steps it takes to cover the remaining distance */
    double reach;             /* the longest extrapolation that may be tried next */
} em_run;

/* Space that an iteration uses and does not keep, so one thread's can serve many runs of the same size. */
typedef struct em_space {
    em_point step, leap;
    mixture second;
    fitd_gmm moments;
    double *work;
    void *tile;
} em_space;

fitd_status em_make(fitd_run *run, const em_rules *rules, fitd_gmm_structure structure, size_t components, em_run *em);
fitd_status em_space_make(fitd_run *run, const em_run *em, em_space *space);

/* Starts from the mixture of the run's structure that is nearest to `start`. With `exactly`, a start that has the
 * structure is taken bit for bit. */
fitd_status em_start(fitd_run *run, em_run *em, em_space *space, const fitd_gmm *start, bool exactly);

fitd_status em_iterate(fitd_run *run, em_run *em, em_space *space);

static inline double em_log_likelihood(const em_run *em)
{
    return em->at.statistics.totals.log_likelihood;
}

/* Roughly the processor cycles of one step, M-step included. */
double em_step_cost(const gmm_rows *rows, fitd_gmm_structure structure, size_t components);

#endif
