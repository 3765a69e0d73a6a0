/* Choosing the count of components and the covariance structure. */
#ifndef GMM_SEARCH_SEARCH_H
#define GMM_SEARCH_SEARCH_H

#include "gmm/problem/problem.h"

typedef struct search_result {
    size_t count, chosen; /* `chosen` is FITD_NONE if no candidate could be fitted */
    fitd_gmm_candidate *candidates;
    bool cut_short; /* the chosen count is the last that an open search may try */
    fitd_gmm start; /* from which EM on all rows leads to the chosen fit */
} search_result;

/* May enlarge the problem's sample, which then belongs to `run`. */
fitd_status search_candidates(fitd_run *run, gmm_problem *problem, search_result *result);

#endif
