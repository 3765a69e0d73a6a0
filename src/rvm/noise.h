/* A second opinion on the noise level of a fit that has many vectors for its rows. */
#ifndef RVM_NOISE_H
#define RVM_NOISE_H

#include "rvm/machine.h"

typedef struct rvm_verdict {
    double noise_sd; /* in the user's units; 0 if the machine's own stands */
    bool refit;      /* a fit with the noise fixed there predicts better */
} rvm_verdict;

/* Warns unless the machine's own level stands. */
fitd_status noise_review(fitd_run *run, const rvm_machine *machine, uint64_t seed, rvm_verdict *verdict);

#endif
