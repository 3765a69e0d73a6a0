/* From a row's scores to its class probabilities: the logistic function for two classes, and the softmax for more. */
#ifndef RVM_LINK_H
#define RVM_LINK_H

#include "rvm/rows.h"

/* Writes count × classes probabilities from count × outputs scores. `probabilities` has room for RADIAL_PANEL more. If
 * `log_sums` is not NULL it gets each row's log Σ exp(score), where the first of two classes scores 0. */
void link_probabilities(size_t classes, const double *scores, size_t count, double *probabilities, double *log_sums);

/* For rows `begin` to `begin` + `count` − 1, writes each output's target less its prediction, and returns the weighted
 * log-likelihood; for regression, that of unit noise without its constant. `scores` and `residuals` begin at `begin`'s
 * line, and may be the same. */
double link_residuals(const rvm_rows *rows, size_t begin, size_t count, const double *scores, double *residuals);

#endif
