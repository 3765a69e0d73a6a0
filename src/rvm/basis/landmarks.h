/* Landmarks: a few rows that mark where the training data lies. */
#ifndef RVM_BASIS_LANDMARKS_H
#define RVM_BASIS_LANDMARKS_H

#include "rvm/basis/basis.h"

/* Covers the rows by distance with these γ. The points are copied from `data`, and the arrays belong to `run`. An
 * `automatic` model also gets the shares and its own copy of γ, and a radius that holds nearly all new rows too. */
fitd_status landmarks_find(fitd_run *run, const fitd_table *data, const rvm_rows *rows, const double *gamma,
                           bool automatic, fitd_rvm_landmarks *landmarks);

/* A row's novelty, given its Σ γ (x − z)² from each landmark. */
double landmarks_novelty(const fitd_rvm_landmarks *landmarks, const double *distances);

#endif
