/* The projection of a wide table: the principal axes that stand out from noise. */
#ifndef GMM_PREPARE_AXES_H
#define GMM_PREPARE_AXES_H

#include "data/summary.h"
#include "fitd/gmm.h"

/* Of the table's first `columns` columns. Sets `*count` to the number of axes, from 0 to `most`, which must be fewer. */
fitd_status axes_find(fitd_run *run, const weighted_table *table, const column_summary *summary, size_t columns,
                      size_t most, fitd_gmm_projection *projection, size_t *count);

#endif
