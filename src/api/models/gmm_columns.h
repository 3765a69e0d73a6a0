/* The members of a mixture's document that has version 2: those of its levels, logarithms and point masses.
 *
 * A document's means and covariances have a place for every column of the table, and the library's only for the
 * continuous ones. */
#ifndef API_MODELS_GMM_COLUMNS_H
#define API_MODELS_GMM_COLUMNS_H

#include "api/models/gmm_model.h"

/* Sets the mixture's sizes and columns, its means and its probabilities. */
fitd_status gmm_columns_read(const model_document *document, gmm_model *model);

/* Narrows covariances that were read for all of the table's columns, in place. */
void gmm_columns_narrow(fitd_gmm *mixture);

/* Writes the means, the covariances under `covariance_name`, and the rest. */
void gmm_columns_put(output *out, const gmm_model *model, const char *covariance_name);

#endif
