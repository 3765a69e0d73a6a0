/* One pass over the rows: the E-step, and the sums from which the M-step follows. */
#ifndef GMM_EM_PASS_H
#define GMM_EM_PASS_H

#include "gmm/core/expect.h"
#include "gmm/em/rough.h"

/* All that a pass learns. It is additive over rows, so passes over parts of a table can be merged by adding. */
typedef struct statistics {
    row_totals totals;
    double error; /* how far the log-likelihood of a rough pass may be off; 0 for an exact one */
    double *sums; /* for each component, as simd/tile.h lays them out */
    size_t size;  /* doubles in `sums` */
} statistics;

fitd_status statistics_make(fitd_run *run, const fitd_gmm *model, statistics *self);
void statistics_assign(statistics *target, const statistics *source);

/* Sets `moments` to each component's share, mean and covariance, without any constraint. Returns the smallest share. */
double statistics_moments(const statistics *self, const double *centres, fitd_gmm *moments);

/* Takes sums about `centres`, which are usually the means. `block` holds expect_bytes, for a pass too short to
 * share. */
fitd_status pass_over(fitd_run *run, const gmm_rows *rows, const mixture *self, const double *centres, void *block,
                      statistics *result);

/* The same about the means, in single precision and half the time. `shortened` is overwritten, and `block` holds
 * rough_bytes. Returns false if floats cannot hold the mixture or the rows, or the run was cancelled. */
bool pass_roughly(fitd_run *run, const gmm_rows *rows, const mixture *self, rough *shortened, void *block,
                  statistics *result);

/* Roughly the processor cycles of a pass. It sizes blocks and shares out effort, where a clock may not. */
double pass_cost(size_t rows, size_t columns, size_t components, bool diagonal);

#endif
