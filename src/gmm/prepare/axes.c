/* Choosing a projection.
 *
 * Noise of variance σ² in n rows and d columns has no principal axis with much more variance than σ² (1 + √(d / n))²
 * (Marchenko and Pastur 1967). An axis is kept while it has more than that, with σ² from the axes that come after
 * it. */
#include "gmm/prepare/axes.h"

#include <math.h>

#include "base/random.h"
#include "data/principal_axes.h"
#include "gmm/em/split.h"
#include "gmm/prepare/dropped_columns.h"
#include "gmm/tuning.h"

enum { ROWS_PER_AXIS = 4 };                 /* so that the coordinates' covariances can be estimated */
static const double LEAST_RESIDUAL = 1e-10; /* of a column's variance: a difference of squares loses the rest */

/* One row from each of AXES_ROWS equal stretches. */
static size_t choose_row(size_t rows, size_t index, random_stream *stream)
{
    return rows <= AXES_ROWS ? index : (size_t)(((double)index + random_uniform(stream)) * (double)rows / AXES_ROWS);
}

/* Brings the chosen rows here, if they lie in parts. */
static fitd_status fetch_rows(fitd_run *run, const weighted_table *table, weighted_table *here)
{
    *here = *table;
    size_t rows = table->data->rows, count = rows < AXES_ROWS ? rows : AXES_ROWS;
    size_t *chosen = table->parts ? fitd_alloc(run, count, sizeof *chosen) : NULL;
    if (!chosen)
        return fitd_status_of(run);
    random_stream stream = random_open(0, 0, 0);
    for (size_t i = 0; i < count; i++)
        chosen[i] = choose_row(rows, i, &stream);
    return split_fetch(run, table, chosen, count, here);
}

/* Standardises some of the rows, each times the root of its weight. Returns how many, and sets their total weight. */
static size_t take_rows(const weighted_table *table, const fitd_gmm_projection *projection, double *dense,
                        double *weight)
{
    size_t rows = table->data->rows, d = projection->columns, taken = 0;
    random_stream stream = random_open(0, 0, 0);
    for (size_t i = 0; i < rows && i < AXES_ROWS; i++) {
        size_t row = choose_row(rows, i, &stream);
        double own = table_row_weight(table, row);
        for (size_t j = 0; j < d; j++) {
            double cell = fitd_row(table->data, row)[j];
            dense[taken * d + j] =
                isnan(cell) ? 0 : sqrt(own) * (cell - projection->centres[j]) / projection->scales[j];
        }
        *weight += own;
        taken += own > 0;
    }
    return taken;
}

fitd_status axes_find(fitd_run *run, const weighted_table *table, const column_summary *summary, size_t columns,
                      size_t most, fitd_gmm_projection *projection, size_t *count)
{
    *projection = (fitd_gmm_projection){columns, fitd_alloc(run, columns, sizeof(double)),
                                        fitd_alloc(run, columns, sizeof(double)),
                                        fitd_alloc(run, most, columns * sizeof(double)), 0};
    double *dense =
        fitd_alloc(run, table->data->rows < AXES_ROWS ? table->data->rows : AXES_ROWS, columns * sizeof *dense);
    double *squares = fitd_alloc(run, most, sizeof *squares), weight = 0, d = (double)columns;
    weighted_table here;
    if (fitd_failed(run) || fetch_rows(run, table, &here) != FITD_OK)
        return fitd_status_of(run);
    for (size_t j = 0; j < columns; j++) {
        projection->centres[j] = summary[j].mean;
        projection->scales[j] =
            sqrt(summary[j].variance > 0 && !column_is_constant(&summary[j]) ? summary[j].variance
                                                                             : dropped_constant_variance(&summary[j]));
    }
    size_t rows = take_rows(&here, projection, dense, &weight);
    most = most < rows / ROWS_PER_AXIS ? most : rows / ROWS_PER_AXIS;
    double left = 0, edge = (1 + sqrt(d / (double)rows)) * (1 + sqrt(d / (double)rows));
    for (size_t row = 0; row < rows; row++)
        left += linalg_dot(columns, dense + row * columns, dense + row * columns);
    if (most > 0)
        principal_axes(run, view_dense(dense, rows, columns), view_dense(projection->axes, most, columns), squares);
    double after = left, least = LEAST_RESIDUAL * weight * d;
    for (size_t i = 0; i < most && !fitd_failed(run) && squares[i] > least / d; i++) {
        after -= squares[i];
        if (squares[i] * (d - (double)i - 1) <= edge * after)
            break;
        left = after;
        *count = i + 1;
    }
    projection->residual_variance = fmax(left, least) / weight / (d - (double)*count);
    fitd_free(dense);
    return fitd_status_of(run);
}
