/* A second opinion on the noise level of a fit that has many vectors for its rows. */
#ifndef RVM_NOISE_H
#define RVM_NOISE_H

#include "rvm/machine.h"

/* Sets `*noise_sd` to a level at which the fit should be made again, or to 0 if it stands. Warns where held-out rows
 * belie the machine's own level. */
fitd_status noise_review(fitd_run *run, const rvm_machine *machine, uint64_t seed, double *noise_sd);

#endif
