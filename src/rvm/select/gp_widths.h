/* A width for each feature, from the evidence of a Gaussian process. */
#ifndef RVM_SELECT_GP_WIDTHS_H
#define RVM_SELECT_GP_WIDTHS_H

#include "rvm/inputs/rows.h"

/* Improves `gamma`. A feature whose γ is 0 stays out. */
fitd_status gp_widths_learn(fitd_run *run, const rvm_rows *rows, double *gamma);

#endif
