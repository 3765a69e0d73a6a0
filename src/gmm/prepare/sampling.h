/* The sample of a large table on which starts are compared, and its size. */
#ifndef GMM_PREPARE_SAMPLING_H
#define GMM_PREPARE_SAMPLING_H

#include "gmm/prepare/setup.h"

/* Sets the setup's sample, which is all rows unless the table is large. */
fitd_status sampling_begin(fitd_run *run, gmm_setup *self);

/* Whether the table has rows enough to be sampled for even the smallest model. */
bool sampling_table_is_large(const gmm_setup *self);

/* A few rows for each column place groups that stand apart, but where they overlap such a sample fits its own noise. So
 * if a good fit has enough overlap and parameters, the search moves to a larger sample. */
bool sampling_is_short(const gmm_setup *self, const fitd_gmm_candidate *fit);
fitd_status sampling_enlarge(fitd_run *run, gmm_setup *self, const fitd_gmm_candidate *fit);

#endif
