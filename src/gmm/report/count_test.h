/* The parametric bootstrap's likelihood-ratio test of a fit against one component fewer (McLachlan 1987). */
#ifndef GMM_REPORT_COUNT_TEST_H
#define GMM_REPORT_COUNT_TEST_H

#include "gmm/select/search.h"

/* `fit` and the candidates are of the setup's kept columns. The fit sets the kind of both models. */
fitd_status count_test_run(fitd_run *run, const gmm_setup *setup, const search_result *found, const fitd_gmm *fit,
                           fitd_gmm_count_test *result);

#endif
