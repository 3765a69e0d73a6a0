/* Starts for EM that owe nothing to an earlier fit. */
#ifndef GMM_STARTS_STARTS_H
#define GMM_STARTS_STARTS_H

#include "gmm/prepare/setup.h"

/* A start is moments of the sample, in the layout of setup->overall. Any structure can begin from it. */
typedef struct gmm_start {
    fitd_gmm moments;
    size_t copies; /* how many of the starts that were asked for came out as this one */
} gmm_start;

/* The sample as k-means sees it. */
typedef struct start_views {
    tiles standardised, whitened;
    tiles special; /* in its own units if those matter, and otherwise standardised without its 0/1 columns */
} start_views;

/* The kinds of start repeat after this many. */
enum { START_KINDS = 8 };

fitd_status starts_prepare(fitd_run *run, const gmm_setup *setup, start_views *views);

/* Makes starts number `first` to `first + wanted − 1`, at most START_KINDS, and appends the different ones to `starts`,
 * which holds `*count`. */
fitd_status starts_draw(fitd_run *run, const gmm_setup *setup, const start_views *views, size_t components,
                        size_t first, size_t wanted, gmm_start *starts, size_t *count);

/* The start that a partition of the sample gives, once it is mended. */
fitd_status starts_from_labels(fitd_run *run, const gmm_setup *setup, size_t components, int32_t *labels,
                               gmm_start *result);

#endif
