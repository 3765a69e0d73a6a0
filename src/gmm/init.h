/* The runs from the caller's `init`: one for each structure. */
#ifndef GMM_INIT_H
#define GMM_INIT_H

#include "gmm/final.h"
#include "gmm/select/search.h"

/* Sets `*result` to the best, which belongs to `run`, unless there is none. */
fitd_status init_choose(fitd_run *run, const gmm_setup *setup, search_result *found, final_run **result);

#endif
