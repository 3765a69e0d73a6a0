/* What the evidence does not decide, chosen on held-out rows. */
#ifndef RVM_SELECT_SEARCH_H
#define RVM_SELECT_SEARCH_H

#include "rvm/model/train.h"

typedef struct rvm_choice {
    rvm_settings settings;
    double weight_scale;           /* by which the rows' weights are to be multiplied */
    fitd_rvm_response calibration; /* only its noise, temperature and smoothing */
    fitd_rvm_validation validation;
} rvm_choice;

/* The data and options have been checked, and a row without a target has no weight. The arrays belong to `run`. */
fitd_status search_settings(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options, rvm_choice *choice);

#endif
