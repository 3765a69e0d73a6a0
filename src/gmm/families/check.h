/* Checking a model that a caller gave. */
#ifndef GMM_FAMILIES_CHECK_H
#define GMM_FAMILIES_CHECK_H

#include "gmm/families/model.h"

/* Checks what a caller gave: finite values, weights that sum to 1, and symmetric, positive definite covariances. Weights
 * and covariances may be NULL. Errors name `field`. */
fitd_status model_check(fitd_run *run, const fitd_gmm *model, const char *field);

#endif
