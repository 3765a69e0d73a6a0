/* How well a kernel predicts rows that were held out of the fit. */
#ifndef RVM_SELECT_CROSS_VALIDATION_H
#define RVM_SELECT_CROSS_VALIDATION_H

#include "rvm/basis/basis.h"

typedef struct rvm_trial {
    rvm_dictionary dictionary; /* but for its centres, which are each fit's own rows */
    double noise_sd;           /* in the user's units; 0 to estimate it */

    double error;   /* regression: the mean absolute error, in the rows' units */
    double loss;    /* for each unit of weight: half the squared error, or the log-loss */
    double weight;  /* of the held-out rows */
    double vectors; /* in a fit, on average */
    bool at_limit;  /* a fit reached the most vectors that it may have */
    /* By how many standard errors the residuals of neighbouring rows agree. Well above 0, there is detail left that a
     * narrower kernel could follow. */
    double pattern;
} rvm_trial;

typedef struct cross_validation cross_validation;

/* Splits the rows. The result belongs to `run`. */
fitd_status cv_open(fitd_run *run, const rvm_rows *rows, uint64_t seed, cross_validation **cv);

/* Finds the neighbours that a trial's `pattern` needs. `*spacing` is the usual Σ γ (x − z)² from a row to its
 * nearest. */
fitd_status cv_find_neighbours(fitd_run *run, cross_validation *self, const double *gamma, double *spacing);

/* Fills in the rest of a trial, given its dictionary and noise. */
fitd_status cv_try(fitd_run *run, const cross_validation *cv, rvm_trial *trial);

#endif
