/* The run from the caller's `init`. */
#ifndef GMM_INIT_H
#define GMM_INIT_H

#include "gmm/final.h"

/* Sets `*result` to a run that belongs to `run`. */
fitd_status init_run(fitd_run *run, const gmm_setup *setup, fitd_gmm_structure structure, final_run **result);

#endif
