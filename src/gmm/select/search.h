/* Choosing the count of components and the covariance structure. */
#ifndef GMM_SELECT_SEARCH_H
#define GMM_SELECT_SEARCH_H

#include "gmm/prepare/setup.h"

typedef struct search_result {
    size_t count, chosen; /* `chosen` is FITD_NONE if no candidate could be fitted */
    fitd_gmm_candidate *candidates;
    bool cut_short; /* the chosen count is the last that an open search may try */

    fitd_gmm fit;   /* the chosen one, on the sample */
    fitd_gmm start; /* from which EM on all rows leads to the chosen fit */
} search_result;

/* `most` bounds the count if the options name none. May enlarge the setup's sample, which then belongs to `run`. */
fitd_status search_candidates(fitd_run *run, gmm_setup *setup, size_t most, search_result *result);

#endif
