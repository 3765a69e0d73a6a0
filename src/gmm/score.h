/* A model made ready for use, which scoring and sampling share. */
#ifndef GMM_SCORE_H
#define GMM_SCORE_H

#include "gmm/core/mixture.h"

struct fitd_gmm_scorer {
    mixture mixture;
    double *cumulative; /* sums of the weights */
};

#endif
