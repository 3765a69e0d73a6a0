/* Tipping and Faul's sequential steps, on the functions of a machine's working set. */
#ifndef RVM_SOLVER_SEQUENTIAL_H
#define RVM_SOLVER_SEQUENTIAL_H

#include "rvm/solver/machine.h"

typedef struct rvm_steps {
    size_t most;        /* changes that may be made */
    double tolerance;   /* stop when all functions together have less than this to gain */
    const bool *frozen; /* for each slot, whether it must be left as it is */

    double gain;         /* in the log evidence, if the likelihood is Gaussian */
    size_t taken;        /* changes that were made */
    size_t first_slot;   /* of the first one */
    double *entry_ratio; /* for each slot, how near it is to being added: Q² / S, which passes 1 when it would be */
} rvm_steps;

/* Changes the machine's variances, from a posterior that is up to date and which then no longer is. */
fitd_status sequential_steps(rvm_machine *machine, rvm_steps *steps);

/* The same, but only prunes functions that the others can imitate almost to the last digit, whatever the evidence
 * says. */
fitd_status sequential_thin(rvm_machine *machine, bool *changed);

#endif
