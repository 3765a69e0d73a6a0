/* The kernel's widths: as given, or chosen from the data. */
#ifndef RVM_WIDTH_H
#define RVM_WIDTH_H

#include "rvm/rows.h"

/* Writes γ for each raw column. Where it is chosen, a constant column gets 0. */
fitd_status width_choose(fitd_run *run, const rvm_rows *rows, const fitd_rvm_options *options, double *gamma);

#endif
