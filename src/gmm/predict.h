/* A model made ready for use, which scoring and sampling share. */
#ifndef GMM_PREDICT_H
#define GMM_PREDICT_H

#include "gmm/families/mixture.h"

struct fitd_gmm_scorer {
    mixture mixture;
    double *cumulative; /* sums of the weights */
};

#endif
