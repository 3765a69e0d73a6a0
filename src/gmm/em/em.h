/* One run of EM, and the one driver that takes it to a goal. */
#ifndef GMM_EM_EM_H
#define GMM_EM_EM_H

#include "gmm/em/step.h"

/* Where a run stands. The same start and rules always lead through the same iterations, however they are spaced. */
typedef struct em_run {
    const em_rules *rules;
    em_point at;
    em_stop stop;
    size_t iterations;
    size_t steps;            /* an accelerated iteration may hold several */
    size_t blind_iterations; /* whose gain was too small for a float32 pass to measure */
    double last_gain;        /* of the last iteration */
    double next_gain;        /* the most that the next is likely to gain, or infinity if the accelerator cannot tell */
    double to_gain;          /* an estimate of how far the log-likelihood can still rise */
    double slowness;         /* about how many plain steps it takes to cover the remaining distance */
    size_t paced_steps;      /* the steps, and the objective, when the run's pace was last measured */
    double paced_objective;
    double pace;        /* what a step has lately gained, or infinity */
    void *acceleration; /* the accelerator's own */
} em_run;

/* A way to iterate. Any function but `iterate` may be NULL. */
typedef struct accelerator {
    size_t steps; /* plain steps that an iteration costs */
    void *(*make)(fitd_run *run, const em_run *em);
    void *(*make_space)(fitd_run *run, const em_run *em);
    void (*restart)(em_run *em);
    /* Moves em->at, and sets the gains; or else sets em->stop. */
    void (*iterate)(fitd_run *run, em_run *em, em_space *space);
    /* The pass at em->at has been made again, more exactly. */
    void (*reconsider)(fitd_run *run, em_run *em, em_space *space);
} accelerator;

extern const accelerator EM_PLAIN;
extern const accelerator EM_SQUAREM;      /* little work beside its passes, and good far from an optimum */
extern const accelerator EM_QUASI_NEWTON; /* a third of the passes near an optimum: for large tables */

/* A run whose mixtures have the sizes of `like`. */
fitd_status em_make(fitd_run *run, const em_rules *rules, const fitd_gmm *like, em_run *em);
fitd_status em_space_make(fitd_run *run, const em_run *em, em_space *space);

/* Starts from the mixture of the run's structure that is nearest to `start`. With `exactly`, a start that has the
 * structure is taken bit for bit; that is not for a pooled model. */
fitd_status em_start(fitd_run *run, em_run *em, em_space *space, const fitd_gmm *start, bool exactly);

typedef struct em_goal {
    size_t max_iterations;
    size_t pause_at;  /* an iteration at which to return, with the run still EM_RUNNING */
    double tolerance; /* the gain that may be left. 0 never converges */
    double threshold; /* a log-likelihood that the run must pass to matter, or −∞. Far below it, more may be left */
    bool abandon_if_floored;
    /* NULL, or called for the present point and each later one. */
    fitd_status (*observe)(void *context, const em_run *em);
    void *context;
    double least_pace; /* the gain of a step under which the run is given up, or 0 */
} em_goal;

/* Iterates until the goal is met or the run can go no further, and says which in em->stop. */
fitd_status em_converge(fitd_run *run, em_run *em, em_space *space, const em_goal *goal);

/* Makes the last pass again if it was in single precision. The rules must no longer allow that. */
fitd_status em_make_exact(fitd_run *run, em_run *em, em_space *space);

static inline double em_objective(const em_run *em)
{
    return step_objective(&em->at);
}

/* Whether a run that has stopped has met the rules' own test of convergence. */
bool em_has_converged(const em_run *em);

/* For accelerators */

/* Whether the run may move to space->step. If not, sets em->stop. */
bool em_accepts(em_run *em, em_space *space);

/* Takes a plain step into space->step, and says whether the run may move there. */
bool em_try_plain_step(fitd_run *run, em_run *em, em_space *space);

/* What is still to come after an iteration that gained `gain`, where a plain step would have gained `plain_gain`. */
double em_still_to_gain(const em_run *em, double gain, double plain_gain);

/* Sets the gains, once em->at has moved on from the log-likelihood `before`. */
void em_note_gains(em_run *em, double before, double plain_gain);
void em_note_slowness(em_run *em, double slowness);
bool em_is_rounding(const em_run *em, double gain);

#endif
