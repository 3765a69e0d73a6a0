/* The nonparametric bootstrap of a fit: its parameters and its groups, over resamples of the rows. */
#ifndef GMM_REPORT_RESAMPLING_H
#define GMM_REPORT_RESAMPLING_H

#include "gmm/prepare/setup.h"

/* Sets `result->resampled`, whose arrays belong to `owner`. `em` is the run that led to `result->model`, whose component
 * k is the run's component order[k]. */
fitd_status resampling_run(fitd_run *scope, fitd_run *owner, const gmm_setup *setup, const em_run *em,
                           const size_t *order, fitd_gmm_result *result);

#endif
