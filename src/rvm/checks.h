/* What the library refuses, and in which words. */
#ifndef RVM_CHECKS_H
#define RVM_CHECKS_H

#include "rvm/inputs/rows.h"

/* The options, and every cell, target and weight. */
fitd_status checks_request(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options);

/* What can be judged only once equal rows are merged. Warns of constant columns. */
fitd_status checks_rows(fitd_run *run, const rvm_rows *rows, const fitd_rvm_options *options);

/* Fails, naming the first cell of rows `begin` to `end` − 1 that is missing or too large. */
fitd_status checks_cells(fitd_run *run, const fitd_table *data, size_t begin, size_t end);

/* Errors name "model". */
fitd_status checks_model(fitd_run *run, const fitd_rvm *model);

#endif
