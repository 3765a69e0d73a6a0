/* Between a row's continuous cells and its coordinates along a model's axes. */
#ifndef GMM_FAMILIES_PROJECTION_H
#define GMM_FAMILIES_PROJECTION_H

#include "base/random.h"
#include "gmm/families/model.h"

/* What a row has beside its coordinates. */
typedef struct row_residual {
    double log_density;
    double distance, dimensions; /* its square over the residual variance, and what that is on average */
} row_residual;

/* Replaces the cells with their standardised values, with the missing ones filled in. `work` holds as many doubles. */
row_residual projection_apply(const fitd_gmm *model, double *cells, double *coordinates, double *work);

/* The cell of one column at these coordinates, which lie `stride` apart. */
double projection_cell(const fitd_gmm *model, size_t column, const double *coordinates, size_t stride);

/* Cells at these coordinates, with a residual drawn for them. */
void projection_draw(const fitd_gmm *model, const double *coordinates, random_stream *stream, double *cells);

#endif
