/* The Gaussian posterior over the active weights, and the evidence: what both solvers share. */
#ifndef RVM_POSTERIOR_H
#define RVM_POSTERIOR_H

#include "rvm/machine.h"

/* Sets machine->posterior from the Gram matrices and the variances. `*sound` is false if rounding has made H singular. */
fitd_status posterior_update(rvm_machine *machine, bool *sound);

/* σ²: as given, or the one that maximises the evidence at this misfit. */
double posterior_noise(const rvm_machine *machine, double misfit);

/* The log evidence, in the rows' units. */
double posterior_evidence(const rvm_machine *machine);

/* The largest variance that a function may have, which keeps H far enough from singular. */
double posterior_ceiling(const rvm_machine *machine, size_t slot);

/* Writes Φᵀ B t for every slot and returns tᵀ B t, for the target that the posterior was solved with: the uncentred one
 * if the bias is pruned, and else the centred one, with the bias's prior mean moved to match. */
double posterior_target(const rvm_machine *machine, size_t output, double *projections);

/* The textbook's update of every variance at once (Bishop 7.87 and 7.88). The posterior is then out of date. */
fitd_status posterior_reestimate(rvm_machine *machine);

#endif
