/* What the library refuses, and in which words. */
#ifndef RVM_CHECKS_H
#define RVM_CHECKS_H

#include "rvm/inputs/rows.h"

/* The options, and every cell, target and weight. Sets `*weights` to the options', or to a copy in memory of `run` in
 * which rows without a target have none. */
fitd_status checks_request(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                           const double **weights);

/* What can be judged of the textbook's machine only once equal rows are merged. Warns of constant columns. */
fitd_status checks_textbook_rows(fitd_run *run, const rvm_rows *rows, const fitd_rvm_options *options);

/* A fit's numbers, which inputs and a target in wildly different units can make too large to hold. */
fitd_status checks_result(fitd_run *run, const fitd_rvm_result *result);

/* The arguments of fitd_rvm_predict. */
fitd_status checks_prediction(fitd_run *run, const fitd_rvm *model, const fitd_table *data, size_t begin, size_t end,
                              const fitd_rvm_predictions *predictions);

#endif
