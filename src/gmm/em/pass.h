/* One pass over tiles of rows: the E-step, and the sums from which the M-step follows. */
#ifndef GMM_EM_PASS_H
#define GMM_EM_PASS_H

#include "gmm/families/gaussian/float32.h"
#include "gmm/families/mixture.h"

/* All that a pass learns. It is additive over rows, so passes over parts of a table can be merged by adding. */
typedef struct statistics {
    row_totals totals;
    double error; /* how far the log-likelihood of a float32 pass may be off; 0 for an exact one */
    double *sums; /* each family's in turn */
    size_t size;  /* doubles in `sums` */
} statistics;

fitd_status statistics_make(fitd_run *run, const fitd_gmm *model, statistics *self);
void statistics_assign(statistics *target, const statistics *source);

typedef struct pass_request {
    const mixture *mixture;
    const fitd_gmm *centres; /* whose means the sums are about; usually the mixture's own model */
    /* NULL, or space for a pass in single precision, which takes half the time. That needs the usual centres, and gives
     * way to an exact pass if floats cannot hold the mixture or the rows. */
    float32 *float32;
    void *space;      /* pass_space_bytes, for a pass too short to share */
    bool for_entropy; /* the totals' entropy is wanted, and nothing else */
} pass_request;

size_t pass_space_bytes(const mixture *self, const float32 *shortened);
fitd_status pass_over(fitd_run *run, const tiles *rows, const pass_request *request, statistics *result);

#endif
