/* Taking the search's choice to the end. */
#ifndef GMM_POLISH_H
#define GMM_POLISH_H

#include "gmm/final.h"

/* Sets `*result` to a run that belongs to `run`. */
fitd_status polish_choice(fitd_run *run, const gmm_setup *setup, fitd_gmm_structure structure, const fitd_gmm *start,
                          final_run **result);

#endif
