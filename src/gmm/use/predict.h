/* A model made ready for use, and the work on one tile of rows, which the files beside this share. */
#ifndef GMM_USE_PREDICT_H
#define GMM_USE_PREDICT_H

#include "gmm/families/encode.h"
#include "gmm/families/mixture.h"

/* How surprising a component finds one category's levels: log of the likeliest one's probability, less a level's own. */
typedef struct level_surprise {
    double log_likeliest;
    double mean, variance;
} level_surprise;

struct fitd_gmm_scorer {
    mixture mixture;
    double *cumulative;        /* sums of the weights */
    level_surprise *surprises; /* components × categories */
};

typedef struct scoring {
    const fitd_gmm_scorer *scorer;
    const fitd_table *data;
    size_t first; /* the tile's first row in `data` */
    tile rows;

    tile_space space;
    row_residual residuals[TILE_ROWS]; /* all zero if the model takes the cells as they are */
    double *encoding;                  /* work space */
} scoring;

/* tail.c */
void tail_describe_levels(const fitd_gmm *model, level_surprise *surprises);
/* With the log joint densities in the space. `work` holds tail_work_size doubles, which must be 0 for the first tile. */
void tail_probabilities(fitd_run *run, scoring *self, double *work, double *tails);
size_t tail_work_size(const fitd_gmm *model);

/* impute.c. With the responsibilities in the space. */
void impute_cells(fitd_run *run, scoring *self, double *work, double *means, double *deviations);
size_t impute_work_size(const fitd_gmm *model);

#endif
