/* The Gaussian posterior over the active weights, and the evidence: what both solvers share. gram.c sums over the rows,
 * posterior.c solves, and mode.c finds the weights about which a classifier is approximated. */
#ifndef RVM_SOLVER_POSTERIOR_H
#define RVM_SOLVER_POSTERIOR_H

#include "rvm/solver/machine.h"

/* Sets machine->gram for the working set. For classification it is taken at machine->scores. */
fitd_status gram_update(rvm_machine *machine);

/* The least gain in the log evidence that the matrices can show: 0, unless a classifier's skip some rows. */
double gram_resolution(const rvm_machine *machine);

/* Sets machine->posterior from the Gram matrices and the variances. `*regular` is false if rounding has made H
 * singular. */
fitd_status posterior_update(rvm_machine *machine, bool *regular);

/* Sets the working set's weights, machine->scores and machine->log_joint for the present variances. The posterior must
 * have been solved for those variances, though its Gram matrices may be of earlier scores. */
fitd_status mode_find(rvm_machine *machine, double tolerance);

/* σ²: as given, or the one that maximises the evidence at this misfit. */
double posterior_noise(const rvm_machine *machine, double misfit);

/* The log evidence: of the target in the rows' units, and in the user's. */
double posterior_evidence(const rvm_machine *machine);
double posterior_user_evidence(const rvm_machine *machine);

/* The largest variance that a function may have, which keeps H far enough from singular. */
double posterior_ceiling(const rvm_machine *machine, size_t slot);

/* Writes Φᵀ B t for every slot and returns tᵀ B t, for the target that the posterior was solved with: the uncentred one
 * if the bias is pruned, and else the centred one, with the bias's prior mean moved to match. */
double posterior_target(const rvm_machine *machine, size_t output, double *projections);

/* The textbook's update of every variance at once (Bishop 7.87 and 7.88). The posterior is then out of date. */
fitd_status posterior_reestimate(rvm_machine *machine);

#endif
