/* Maximising the evidence for a given kernel. */
#ifndef RVM_SOLVE_H
#define RVM_SOLVE_H

#include "rvm/machine.h"

typedef struct rvm_solution {
    /* Its pool is the bias and then the active functions in the order of the user's table, and its posterior is theirs. */
    rvm_machine machine;
    size_t iterations;
    double *history; /* iterations + 1 log evidences, in the user's units */
    bool converged;
} rvm_solution;

/* The most functions that a pool may hold for this many outputs, beside the bias. */
size_t solve_most_functions(size_t outputs);

/* The solution's arrays belong to `run`. A `rough` fit is one of many that are only compared: it stops early, and
 * reports no progress. */
fitd_status solve(fitd_run *run, const rvm_rows *rows, const rvm_dictionary *dictionary,
                  const fitd_rvm_options *options, bool rough, rvm_solution *solution);

#endif
