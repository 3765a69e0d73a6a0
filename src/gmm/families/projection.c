/* Projecting rows.
 *
 * With y the standardised cells and V the axes, the coordinates are z = V y. The rest, y − Vᵀ z, is Gaussian with one
 * variance in every direction across the axes (as in Tipping and Bishop 1999). Missing cells are filled in from the axes
 * and the row is projected again, a few times. Their uncertainty is not passed on to z. */
#include "gmm/families/projection.h"

#include <math.h>

#include "base/linalg.h"

enum { FILLING_ROUNDS = 8 }; /* each shrinks the error by about the share of cells that are missing */

static void project(const fitd_gmm *model, const double *cells, double *coordinates)
{
    size_t d = model->projection.columns;
    linalg_product(view_dense(model->projection.axes, model->columns, d), false, view_dense(cells, d, 1), 0,
                   view_dense(coordinates, model->columns, 1));
}

static double along_axes(const fitd_gmm *model, size_t column, const double *coordinates, size_t stride)
{
    double sum = 0;
    for (size_t i = 0; i < model->columns; i++)
        sum += model->projection.axes[i * model->projection.columns + column] * coordinates[i * stride];
    return sum;
}

double projection_cell(const fitd_gmm *model, size_t column, const double *coordinates, size_t stride)
{
    return model->projection.centres[column] +
           model->projection.scales[column] * along_axes(model, column, coordinates, stride);
}

/* A row with no more known cells than axes has no coordinates. */
row_residual projection_apply(const fitd_gmm *model, double *cells, double *coordinates, double *work)
{
    const fitd_gmm_projection *own = &model->projection;
    size_t d = own->columns, known = 0;
    for (size_t j = 0; j < d; j++) {
        work[j] = cells[j];
        cells[j] = isnan(work[j]) ? 0 : (work[j] - own->centres[j]) / own->scales[j];
        known += !isnan(work[j]);
    }
    project(model, cells, coordinates);
    for (int round = 0; known < d && round < FILLING_ROUNDS; round++) {
        for (size_t j = 0; j < d; j++)
            cells[j] = isnan(work[j]) ? along_axes(model, j, coordinates, 1) : cells[j];
        project(model, cells, coordinates);
    }
    for (size_t i = 0; known <= model->columns && i < model->columns; i++)
        coordinates[i] = NAN;
    if (known <= model->columns)
        return (row_residual){0};
    for (size_t j = 0; j < d; j++)
        work[j] = isnan(work[j]) ? 1 : own->scales[j];
    double square = fmax(linalg_dot(d, cells, cells) - linalg_dot(model->columns, coordinates, coordinates), 0);
    row_residual rest = {.distance = square / own->residual_variance, .dimensions = (double)(known - model->columns)};
    rest.log_density = -(rest.distance + rest.dimensions * log(2 * M_PI * own->residual_variance)) / 2 -
                       linalg_log_product(d, work, 1);
    return rest;
}

/* Noise in every direction, less its part along the axes. */
void projection_draw(const fitd_gmm *model, const double *coordinates, random_stream *stream, double *cells)
{
    const fitd_gmm_projection *own = &model->projection;
    size_t d = own->columns;
    for (size_t j = 0; j < d; j++)
        cells[j] = sqrt(own->residual_variance) * random_normal(stream);
    for (size_t i = 0; i < model->columns; i++)
        linalg_add_scaled(d, coordinates[i] - linalg_dot(d, own->axes + i * d, cells), own->axes + i * d, cells);
    for (size_t j = 0; j < d; j++)
        cells[j] = own->centres[j] + own->scales[j] * cells[j];
}
