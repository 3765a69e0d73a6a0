/* A width for each column, from the evidence of a Gaussian process. */
#ifndef RVM_PROCESS_H
#define RVM_PROCESS_H

#include "rvm/rows.h"

/* Improves `gamma`, which is on the raw columns. A column whose γ is 0 stays out. */
fitd_status process_learn_widths(fitd_run *run, const rvm_rows *rows, double *gamma);

#endif
