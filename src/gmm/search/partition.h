/* Rows divided into parts by a label for each, and the moments of those parts, from which EM can start. */
#ifndef GMM_SEARCH_PARTITION_H
#define GMM_SEARCH_PARTITION_H

#include "gmm/core/model.h"
#include "gmm/core/rows.h"

/* Sets `means`, parts × columns, over the known cells, and `known` to those cells' weights. Where that is 0 the mean is
 * left as it was. Rows with a negative label are left out. `sums` is work space of the same size. */
void partition_means(const gmm_rows *rows, const int32_t *labels, size_t parts, double *means, double *known,
                     double *sums);

/* Gives rows of a known class that class as their label, and each empty part a row of the largest. */
fitd_status partition_mend(fitd_run *run, const gmm_rows *rows, size_t parts, int32_t *labels);

/* Sets `moments`, whose count and layout are given, to each part's share, mean and covariance. No part may be empty.
 * Where a part lacks a column altogether, the single Gaussian `overall` stands in. */
fitd_status partition_moments(fitd_run *run, const gmm_rows *rows, const int32_t *labels, const fitd_gmm *overall,
                              fitd_gmm *moments);

#endif
