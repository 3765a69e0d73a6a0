/* Taking the search's choice to the end. */
#ifndef GMM_WINNER_H
#define GMM_WINNER_H

#include "gmm/final.h"

/* Sets `*result` to a run that belongs to `run`. */
fitd_status winner_finish(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure,
                          const fitd_gmm *start, final_run **result);

#endif
