/* Looking for the best fit of one count and structure. */
#ifndef GMM_SELECT_MULTISTART_H
#define GMM_SELECT_MULTISTART_H

#include "gmm/select/successive_halving.h"

/* A quick comparison of the given starts, enough to place a candidate among others. `threshold` is as in halving_plan. */
fitd_status multistart_quickly(fitd_run *run, const gmm_setup *setup, const gmm_start *starts, size_t count,
                               double threshold, best_fit *best, bool *improved);

/* Compares the opening starts alone, and says whether they leave nothing better to find. */
fitd_status multistart_opening(fitd_run *run, const gmm_setup *setup, const start_views *views, best_fit *best,
                               bool *settled);

/* Compares fresh starts, and then moves components about, for as long as that is likely to pay. That is
 * longer if the candidate is `alone`, with no others to try. */
fitd_status multistart_thoroughly(fitd_run *run, const gmm_setup *setup, const start_views *views, bool alone,
                                  double threshold, best_fit *best);

#endif
