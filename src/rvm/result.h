/* Writing a solution as a model in the user's units. */
#ifndef RVM_RESULT_H
#define RVM_RESULT_H

#include "rvm/solver/solve.h"

/* The result's arrays are taken from `run`, which outlives the solution. */
fitd_status result_write(fitd_run *run, const rvm_solution *solution, fitd_rvm_result *result);

/* Fails if a number is not finite, as can happen with inputs and a target in wildly different units. */
fitd_status result_check(fitd_run *run, const fitd_rvm_result *result);

#endif
