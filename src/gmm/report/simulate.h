/* Drawing tables from a model, each like a given one in its size, its weights and its missing cells. */
#ifndef GMM_REPORT_SIMULATE_H
#define GMM_REPORT_SIMULATE_H

#include "base/random.h"
#include "gmm/prepare/setup.h"

typedef struct simulation {
    const gmm_setup *setup;
    tiles like;
    bool are_counts; /* a row of weight w is drawn w times, and the new rows have no weights */
    mixture mixture;
    double *cumulative;      /* sums of the components' weights */
    size_t *mass_categories; /* for each continuous column, the category of its point masses, or FITD_NONE */
    size_t *columns;         /* 0, 1, 2 and so on */
} simulation;

/* `like` and `model` have the columns of the setup's source. */
fitd_status simulate_prepare(fitd_run *run, const gmm_setup *setup, const tiles *like, const fitd_gmm *model,
                             simulation *self);

fitd_status simulate_rows(fitd_run *run, const simulation *self, random_stream *stream, tiles *rows);

#endif
