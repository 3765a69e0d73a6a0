/* One plain step of EM, in the pieces from which the accelerated iterations are made too. */
#ifndef GMM_EM_STEP_H
#define GMM_EM_STEP_H

#include "gmm/em/source.h"

typedef struct em_rules {
    const row_source *source;
    m_step_rules m_step;
    const struct accelerator *accelerator;
    bool float32;          /* passes are in single precision, where that can hold them */
    bool is_sorted;        /* neighbours lie together among the rows, so those passes keep shortlists of components */
    double least_slowness; /* all rows over those that know the sparsest column: EM is at least this slow there */
    size_t max_iterations;
    double tolerance; /* for the whole log-likelihood, not for each row */
    double creep;     /* for each free parameter, the gain of a step at which a long run stops; or 0 */
} em_rules;

/* A mixture, and the pass that was made with it. */
typedef struct em_point {
    mixture mixture;
    statistics statistics;
} em_point;

/* Why a run has stopped. The first four allow it to go on. */
typedef enum em_stop {
    EM_RUNNING,
    EM_CONVERGED,
    EM_OUT_OF_ITERATIONS,
    EM_ABANDONED, /* it will not do what the caller needs of it */
    EM_FELL,      /* the next step would lower the likelihood, as it can against a floor */
    EM_FAILED,    /* the next step leads to no valid mixture */
    EM_EMPTIED,   /* the next step would leave a component without rows */
    EM_INVALID,   /* the start has no finite likelihood */
} em_stop;

/* Space that an iteration uses and does not keep. */
typedef struct em_space {
    em_point step; /* where a plain step leads */
    fitd_gmm moments, centres;
    float32 float32;
    double *work;
    void *tile;
    void *acceleration; /* the accelerator's own */
} em_space;

fitd_status step_point_make(fitd_run *run, const em_rules *rules, const fitd_gmm *like, em_point *point);
void step_point_assign(em_point *target, const em_point *source);
fitd_status step_space_make(fitd_run *run, const em_rules *rules, const em_point *like, em_space *space);

/* Only what e_step needs. */
fitd_status step_pass_space_make(fitd_run *run, const em_rules *rules, const mixture *like, em_space *space);

/* The pass of a point whose mixture is set. Says whether its likelihood is finite. */
bool e_step(fitd_run *run, const em_rules *rules, em_space *space, em_point *point);

/* `spare` is overwritten if the sums must be taken again, about nearer centres. */
em_stop m_step(fitd_run *run, const em_rules *rules, em_space *space, const em_point *from, mixture *next,
               statistics *spare);

/* The M-step, and then the E-step. */
em_stop step_take(fitd_run *run, const em_rules *rules, em_space *space, const em_point *from, em_point *to);

/* Roughly the processor cycles of one step. */
double step_cost(const row_source *source, const fitd_gmm *model);

/* What EM raises: the log-likelihood, or under a prior its bound. */
static inline double step_objective(const em_point *point)
{
    return point->statistics.totals.log_likelihood + point->mixture.log_prior;
}

/* How far the difference between two points' log-likelihoods may be off. */
static inline double step_error(const em_point *a, const em_point *b)
{
    return a->statistics.error + b->statistics.error;
}

#endif
