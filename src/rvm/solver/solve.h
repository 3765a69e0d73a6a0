/* Maximising the evidence for a given kernel. */
#ifndef RVM_SOLVER_SOLVE_H
#define RVM_SOLVER_SOLVE_H

#include "rvm/solver/machine.h"

typedef struct rvm_solution {
    /* Its working set is the bias and then the active functions, in the order of the user's table. */
    rvm_machine machine;
    size_t iterations;
    double *history; /* iterations + 1 log evidences, in the user's units */
    bool converged;
} rvm_solution;

/* The most functions that a working set may hold for this many outputs, beside the bias. */
size_t solve_most_functions(size_t outputs);

/* The solution's arrays belong to `run`. A `quick` fit is one of many that are only compared: it stops early, and
 * reports no progress. */
fitd_status solve(fitd_run *run, const rvm_rows *rows, const rvm_dictionary *dictionary,
                  const fitd_rvm_options *options, bool quick, rvm_solution *solution);

#endif
