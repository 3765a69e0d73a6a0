/* k-means on a view of the rows. */
#ifndef GMM_STARTS_KMEANS_H
#define GMM_STARTS_KMEANS_H

#include "base/random.h"
#include "data/tiles.h"
#include "gmm/families/view.h"

typedef enum kmeans_seeding {
    SEED_SPREAD,   /* greedy k-means++, and then Lloyd's steps */
    SEED_MERGED,   /* spare k-means++ seeds, merged by Ward's rule, and Lloyd's steps */
    SEED_ANY,      /* any rows, and no steps: cruder, and so more varied */
    SEED_FARTHEST, /* the view's centre and the rows farthest from it, and a step or two */
} kmeans_seeding;

/* Labels each row. The first `classes` parts grow from the rows known to be of those classes. Parts may end up
 * empty. */
fitd_status kmeans_partition(fitd_run *run, const tiles *view, size_t parts, size_t classes, kmeans_seeding seeding,
                             random_stream *stream, int32_t *labels);

#endif
