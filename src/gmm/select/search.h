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

typedef struct search_goal {
    size_t most;          /* components, if the options name no count */
    double score_to_beat; /* of another search of the same table, or infinity. Fits far from it are not refined */
} search_goal;

/* May enlarge the setup's sample, which then belongs to `run`. */
fitd_status search_candidates(fitd_run *run, gmm_setup *setup, search_goal goal, search_result *result);

#endif
