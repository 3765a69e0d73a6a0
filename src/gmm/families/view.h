/* Rows as points in a space where Euclidean distance means something, for k-means. */
#ifndef GMM_FAMILIES_VIEW_H
#define GMM_FAMILIES_VIEW_H

#include "data/tiles.h"
#include "gmm/families/model.h"

/* A copy of the rows with the mean of the one component of `moments` at 0 and its variances at 1. With `whiten`, the
 * columns are made uncorrelated too. `left_out`, unless NULL, marks columns that are to count for nothing. */
fitd_status view_make(fitd_run *run, const tiles *rows, const fitd_gmm *moments, bool whiten, const bool *left_out,
                      tiles *view);

#endif
