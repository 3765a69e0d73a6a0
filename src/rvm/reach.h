/* How far the training rows reach, for error bars that widen beyond them. */
#ifndef RVM_REACH_H
#define RVM_REACH_H

#include "rvm/basis.h"
#include "rvm/rows.h"

/* The landmarks belong to `run`. */
fitd_status reach_find(fitd_run *run, const rvm_rows *rows, const double *gamma, fitd_rvm_reach *reach);

/* The variance to add for a row, given its Σ γ (x − z)² from each landmark. */
double reach_variance(const fitd_rvm_reach *reach, const double *distances);

#endif
