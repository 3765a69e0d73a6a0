/* The one way in which two machines are compared: by held-out loss, and its paired standard error. */
#ifndef RVM_SELECT_COMPARISON_H
#define RVM_SELECT_COMPARISON_H

#include "rvm/select/cross_validation.h"

/* By how many standard errors `trial` predicts better than `other`, on the rows that both have predicted, without the
 * part `excluded`. */
double comparison_lead(const cross_validation *cv, const rvm_trial *trial, const rvm_trial *other, size_t excluded);

/* By how many standard errors the residuals of neighbouring rows agree. Well above 0, there is detail left that a
 * narrower kernel could follow. `*spacing` is the usual Σ γ (x − z)² from a row to its neighbour. */
fitd_status comparison_pattern(fitd_run *run, const cross_validation *cv, const rvm_trial *trial, double *pattern,
                               double *spacing);

#endif
