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

/* The mixture with a document's means and covariances, which belong to `run`. It is only for showing. */
fitd_status gmm_columns_widen(fitd_run *run, const gmm_model *model, fitd_gmm *wide);

/* Writes the scales, the levels and their probabilities. */
void gmm_columns_put(output *out, const gmm_model *model);

/* Writes a number, or a pair, for each of the mixture's probabilities, in the shape that a document gives those. */
void gmm_columns_put_by_level(output *out, const char *key, const fitd_gmm *mixture, const double *values, bool paired);

#endif
