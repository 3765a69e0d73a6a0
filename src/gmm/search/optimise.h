/* Looking for the best fit of one count and structure. */
#ifndef GMM_SEARCH_OPTIMISE_H
#define GMM_SEARCH_OPTIMISE_H

#include "gmm/search/race.h"

/* A quick race of the given starts, enough to place a candidate among others. `bar` is as in race_plan. */
fitd_status optimise_quickly(fitd_run *run, const gmm_problem *problem, const gmm_start *starts, size_t count,
                             double bar, champion *best, bool *improved);

/* Races fresh starts, and then moves components about, for as long as that is likely to pay. That is
 * longer if the candidate is `alone`, with no others to try. */
fitd_status optimise_thoroughly(fitd_run *run, const gmm_problem *problem, const start_views *views, bool alone,
                                double bar, champion *best);

#endif
