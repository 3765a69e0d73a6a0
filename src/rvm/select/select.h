/* What is chosen by held-out rows, outside the evidence: the kernel's widths, and at times the noise level. */
#ifndef RVM_SELECT_SELECT_H
#define RVM_SELECT_SELECT_H

#include "rvm/solver/machine.h"

/* Writes γ for each raw column. Where it is chosen, a constant column gets 0. */
fitd_status width_choose(fitd_run *run, const rvm_rows *rows, const fitd_rvm_options *options, double *gamma);

/* Improves `gamma`, which is on the raw columns, by the evidence of a Gaussian process.
 * A column whose γ is 0 stays out. */
fitd_status gp_widths_learn(fitd_run *run, const rvm_rows *rows, double *gamma);

typedef struct rvm_verdict {
    double noise_sd; /* in the user's units; 0 if the machine's own stands */
    bool refit;      /* a fit with the noise fixed there predicts better */
} rvm_verdict;

/* Cross-validates a regression that has many vectors for its rows. Warns unless the machine's own level stands. */
fitd_status noise_review(fitd_run *run, const rvm_machine *machine, uint64_t seed, rvm_verdict *verdict);

#endif
