/* The run whose history the caller sees: EM over all rows, from one start to the end. */
#ifndef GMM_FINAL_H
#define GMM_FINAL_H

#include "gmm/select/criteria.h"

/* Shares of the floor at the data's resolution. The low one is a deviation of a twenty-fifth of a step. */
static const double FINAL_FULL_FLOOR = 1, FINAL_LOW_FLOOR = 1e-2, FINAL_COLLAPSE_FLOOR = 1e-10;

typedef struct final_run {

    fitd_run *owner;
    const gmm_setup *setup;
    em_rules rules;
    em_run em;
    size_t unrecorded;   /* iterations in single precision, before the history begins */
    size_t iterations;   /* those in the history */
    double *history;     /* iterations + 1 log-likelihoods, of the kept columns */
    fitd_gmm *trace;     /* as many models, if the options ask for them */
    size_t room, traced; /* entries that the two have space for, and models that have been made */
    size_t moved;        /* components that owned no row, and were moved */
    degeneracy degeneracy;
} final_run;

/* A run that belongs to `run`, or NULL. */
final_run *final_make(fitd_run *run, const gmm_setup *setup, fitd_gmm_structure structure, size_t components,
                      double floor_share);

/* Runs afresh from `start`, which `exactly` takes as em_start does. The state is EM_INVALID afterwards if the start has
 * no finite likelihood. */
fitd_status final_converge(final_run *self, const fitd_gmm *start, bool exactly, bool abandon_if_floored);

#endif
