/* The run whose history the caller sees: EM over all rows, from one start to the end. */
#ifndef GMM_FINAL_H
#define GMM_FINAL_H

#include "gmm/select/evaluation.h"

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
    evaluation evaluation;
    row_totals totals; /* of a plain pass with the last model */
} final_run;

/* A run that belongs to `run`, or NULL. Its floor is `floor_share` of that at the data's resolution. */
final_run *final_make(fitd_run *run, const gmm_setup *setup, const fitd_gmm *kind, double floor_share);

/* Runs afresh from `start`, which `exactly` takes as em_start does. The state is EM_INVALID afterwards if the start has
 * no finite likelihood. */
fitd_status final_converge(final_run *self, const fitd_gmm *start, bool exactly, bool abandon_if_floored);

/* Sets a candidate's figures from a run that has ended validly. Its score is renewed only if that is still the same measure. */
void final_describe(const final_run *self, fitd_gmm_candidate *candidate);

#endif
