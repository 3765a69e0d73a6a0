/* Landmarks: a few rows that mark where the training data lies, for error bars that widen beyond it. */
#ifndef RVM_BASIS_LANDMARKS_H
#define RVM_BASIS_LANDMARKS_H

#include "rvm/basis/basis.h"

/* The points belong to `run`. */
fitd_status landmarks_find(fitd_run *run, const rvm_rows *rows, const double *gamma, fitd_rvm_landmarks *landmarks);

/* The variance to add for a row, given its Σ γ (x − z)² from each landmark. */
double landmarks_variance(const fitd_rvm_landmarks *landmarks, const double *distances);

#endif
