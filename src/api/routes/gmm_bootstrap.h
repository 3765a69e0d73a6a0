/* The members `uncertainty` and `count_test` of a mixture's fit. */
#ifndef API_ROUTES_GMM_BOOTSTRAP_H
#define API_ROUTES_GMM_BOOTSTRAP_H

#include "api/models/gmm_model.h"

typedef struct gmm_bootstrap {
    size_t asked; /* replicates */
    const fitd_gmm_result *result;
    fitd_gmm shown;             /* the fit's sizes, as its document has them */
    double *errors, *intervals; /* of the weights, means, covariances, probabilities and degrees of freedom, in turn */
} gmm_bootstrap;

/* Summarises the result's replicates in the terms of the model's document, and warns if many have failed. */
fitd_status gmm_bootstrap_summarise(fitd_run *run, const gmm_model *model, const fitd_gmm_result *result, size_t asked,
                                    gmm_bootstrap *self);

void gmm_bootstrap_put(output *out, const gmm_bootstrap *self);

#endif
