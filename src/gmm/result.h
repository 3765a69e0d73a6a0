/* A finished run in the caller's terms. */
#ifndef GMM_RESULT_H
#define GMM_RESULT_H

#include "gmm/final.h"
#include "gmm/select/search.h"

/* `run` is given the result's arrays, and `scope`, which owns the rest, the warnings. */
fitd_status result_deliver(fitd_run *scope, fitd_run *run, const search_result *found, final_run *last,
                           fitd_gmm_result *result);

#endif
