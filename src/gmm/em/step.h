/* One plain step of EM, in the pieces from which the accelerated iterations are made too. */
#ifndef GMM_EM_STEP_H
#define GMM_EM_STEP_H

#include "gmm/em/maximise.h"
#include "gmm/em/pass.h"

typedef enum em_method {
    EM_PLAIN,
    EM_SQUAREM,      /* little work beside its passes, and good far from an optimum: for small tables and samples */
    EM_QUASI_NEWTON, /* a third of the passes near an optimum: for large tables */
} em_method;

typedef struct em_rules {
    const gmm_rows *rows;
    maximise_rules maximise;
    em_method method;
    bool rough;            /* passes are in single precision, where that can hold them */
    double least_slowness; /* all rows over those that know the sparsest column: EM is at least this slow there */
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

/* Space that an iteration uses and does not keep. */
typedef struct em_space {
    em_point step; /* where a plain step leads */
    em_point leap; /* this and the next are for SQUAREM */
    mixture second;
    fitd_gmm moments;
    rough rough;
    double *work;
    void *tile;
} em_space;

fitd_status step_point_make(fitd_run *run, const gmm_rows *rows, fitd_gmm_structure structure, size_t components,
                            em_point *point);
void step_point_assign(em_point *target, const em_point *source);
fitd_status step_space_make(fitd_run *run, const em_rules *rules, const em_point *like, em_space *space);

/* Makes the pass of a point whose mixture is set, and says whether its likelihood is finite. */
bool step_measure(fitd_run *run, const em_rules *rules, em_space *space, em_point *point);

/* The M-step from a point. `spare` is overwritten if the sums must be taken again, about nearer centres. */
em_state step_update(fitd_run *run, const em_rules *rules, em_space *space, const em_point *from, mixture *next,
                     statistics *spare);

/* Both: the M-step, and then the pass. */
em_state step_take(fitd_run *run, const em_rules *rules, em_space *space, const em_point *from, em_point *to);

/* Roughly the processor cycles of one step. */
double step_cost(const gmm_rows *rows, fitd_gmm_structure structure, size_t components);

static inline double step_log_likelihood(const em_point *point)
{
    return point->statistics.totals.log_likelihood;
}

/* How far the difference between two points' log-likelihoods may be off. */
static inline double step_error(const em_point *a, const em_point *b)
{
    return a->statistics.error + b->statistics.error;
}

#endif
