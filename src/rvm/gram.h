/* The one pass over the rows that the solvers need: the sums of products of a pool's functions. */
#ifndef RVM_GRAM_H
#define RVM_GRAM_H

#include "rvm/machine.h"

/* Sets machine->gram for the pool. For classification it is taken at machine->scores. */
fitd_status gram_update(rvm_machine *machine);

/* The least gain in the log evidence that the matrices can show: 0, unless a classifier's skip some rows. */
double gram_resolution(const rvm_machine *machine);

#endif
