/* Taking the search's choice to the end. */
#ifndef GMM_POLISH_H
#define GMM_POLISH_H

#include "gmm/final.h"
#include "gmm/select/search.h"

/* Sets `*result` to a run that belongs to `run`. Brings the chosen candidate's figures up to date, under the floor that
 * all candidates share. */
fitd_status polish_choice(fitd_run *run, const gmm_setup *setup, search_result *found, final_run **result);

#endif
