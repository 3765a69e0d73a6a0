/* Rows as points in a space where Euclidean distance means something, for k-means. */
#ifndef GMM_FAMILIES_VIEW_H
#define GMM_FAMILIES_VIEW_H

#include "gmm/families/mixture.h"

typedef enum view_kind {
    VIEW_STANDARDISED, /* every column has the variance 1, and a category is a few indicators that share it */
    VIEW_WHITENED,     /* the continuous columns alone, made uncorrelated */
    VIEW_AS_GIVEN,     /* the continuous columns alone, in their own units */
} view_kind;

/* `whole` is the rows' one component. `left_out`, unless NULL, marks continuous columns that are to count for nothing.
 * Without continuous columns, all kinds are alike. The view refers to the rows' weights and labels. */
fitd_status view_make(fitd_run *run, const tiles *rows, const fitd_gmm *whole, view_kind kind, const bool *left_out,
                      tiles *view);

/* Replaces a view that has more than `count` columns with its coordinates along that many principal axes. */
fitd_status view_narrow(fitd_run *run, size_t count, tiles *view);

/* A copy of the rows with each continuous column held within its central part, and the one component of that copy. A few
 * stray rows would otherwise decide every start. */
fitd_status view_clip(fitd_run *run, const tiles *rows, const fitd_gmm *whole, tiles *clipped, fitd_gmm *clipped_whole);

#endif
