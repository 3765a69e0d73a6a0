/* The members of a mixture's document that hold a wide table's projection.
 *
 * Such a document also has each column's means and variances, and so reads like one with diagonal covariances. */
#ifndef API_MODELS_GMM_PROJECTION_H
#define API_MODELS_GMM_PROJECTION_H

#include "api/models/gmm_model.h"

/* Turns a mixture that was read as a diagonal one into the projected one that the document holds. */
fitd_status gmm_projection_read(const model_document *document, fitd_gmm *mixture);

/* The diagonal mixture with the same means and variances in every column. */
fitd_status gmm_projection_marginals(fitd_run *run, const fitd_gmm *mixture, fitd_gmm *marginals);

void gmm_projection_put(output *out, const fitd_gmm *mixture);

#endif
