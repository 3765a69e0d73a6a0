/* k-means, and the two views of the rows in which it is run besides their own units. */
#ifndef GMM_SEARCH_KMEANS_H
#define GMM_SEARCH_KMEANS_H

#include "base/random.h"
#include "gmm/core/model.h"
#include "gmm/core/rows.h"

/* A copy of the rows with the mean of the single Gaussian `moments` at 0 and its variances at 1. With `whiten`, and a
 * whole covariance in `moments`, the columns are made uncorrelated too. */
fitd_status kmeans_view(fitd_run *run, const gmm_rows *rows, const fitd_gmm *moments, bool whiten, gmm_rows *view);

typedef enum kmeans_seeding {
    SEED_SPREAD,   /* greedy k-means++, and then Lloyd's steps */
    SEED_MERGED,   /* spare k-means++ seeds, merged by Ward's rule, and Lloyd's steps */
    SEED_ANY,      /* any rows, and no steps: cruder, and so more varied */
    SEED_FARTHEST, /* the view's centre and the rows farthest from it, and a step or two */
} kmeans_seeding;

/* Labels each row. The first `classes` parts grow from the rows known to be of those classes. Parts may end up
 * empty. */
fitd_status kmeans_partition(fitd_run *run, const gmm_rows *view, size_t parts, size_t classes, kmeans_seeding seeding,
                             random_stream *stream, int32_t *labels);

#endif
