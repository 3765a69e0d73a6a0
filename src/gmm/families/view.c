/* Standardising and whitening rows. */
#include "gmm/families/view.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include <gsl/gsl_statistics_double.h>

#include "data/principal_axes.h"
#include "gmm/tuning.h"

static const double WHITENING_RIDGE = 1e-9;
static const double CLIPPED = 0.025; /* the share of rows at each end */
enum { MAX_INDICATORS = 16 };        /* for a category; further levels share them */

static fitd_status whiten_view(fitd_run *run, const fitd_gmm *moments, const double *scales, tiles *view)
{
    size_t d = view->columns;
    double *factor = fitd_alloc(run, d * d, sizeof *factor);
    if (!factor)
        return fitd_status_of(run);
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j <= i; j++)
            factor[i * d + j] = i == j ? 1 + WHITENING_RIDGE : moments->covariances[i * d + j] * scales[i] * scales[j];
    bool usable = linalg_cholesky(d, factor);
    for (size_t t = 0; usable && t < tiles_count(view) && fitd_check(run) == FITD_OK; t++) {
        double *cells = tiles_row(view, t * TILE_ROWS);
        for (size_t i = 0; view->tile_has_missing[t] && i < d * TILE_ROWS; i++)
            cells[i] = isnan(cells[i]) ? 0 : cells[i];
        view->tile_has_missing[t] = false;
        linalg_solve_lower(view_dense(factor, d, d), view_dense(cells, d, TILE_ROWS));
    }
    fitd_free(factor);
    return fitd_status_of(run);
}

static size_t indicators_of(const fitd_gmm *whole, size_t category)
{
    size_t levels = whole->first_levels[category + 1] - whole->first_levels[category];
    return levels <= 2 ? 1 : levels < MAX_INDICATORS ? levels : MAX_INDICATORS;
}

/* A missing cell lies at the centre. */
static void add_indicators(const tiles *rows, const fitd_gmm *whole, size_t category, size_t column, tiles *view)
{
    size_t first = whole->first_levels[category], end = whole->first_levels[category + 1],
           count = indicators_of(whole, category);
    double shares[MAX_INDICATORS] = {0}, variance = 0;
    for (size_t level = first; level < end; level++)
        shares[(level - first) % MAX_INDICATORS] += whole->probabilities[level];
    for (size_t i = 0; i < count; i++)
        variance += shares[i] * (1 - shares[i]);
    double scale = variance > 0 ? 1 / sqrt(variance) : 0;
    for (size_t row = 0; row < rows->count; row++) {
        size_t level = (size_t)tiles_row(rows, row)[(whole->columns + category) * TILE_ROWS];
        for (size_t i = 0; level < end && i < count; i++)
            tiles_row(view, row)[(column + i) * TILE_ROWS] =
                scale * (((level - first) % MAX_INDICATORS == i) - shares[i]);
    }
}

fitd_status view_make(fitd_run *run, const tiles *rows, const fitd_gmm *whole, view_kind kind, const bool *left_out,
                      tiles *view)
{
    size_t d = whole->columns, columns = d, categories = kind == VIEW_STANDARDISED || d == 0 ? whole->categories : 0;
    for (size_t j = 0; j < categories; j++)
        columns += indicators_of(whole, j);
    double *scales = fitd_alloc(run, d, sizeof *scales);
    if (!scales || tiles_make_like(run, rows, columns, view) != FITD_OK)
        return fitd_status_of(run);
    for (size_t j = 0; j < d; j++) {
        double variance = left_out && left_out[j] ? 0 : model_variance(whole, 0, j);
        scales[j] = !(variance > 0) ? 0 : kind == VIEW_AS_GIVEN ? 1 : 1 / sqrt(variance);
    }
    for (size_t t = 0; t < tiles_count(view) && fitd_check(run) == FITD_OK; t++) {
        tile from = tiles_get(rows, t);
        for (size_t j = 0; j < d; j++)
            for (size_t i = 0; i < from.rows; i++)
                tiles_row(view, t * TILE_ROWS)[j * TILE_ROWS + i] =
                    (from.cells[j * TILE_ROWS + i] - whole->means[j]) * scales[j];
    }
    for (size_t j = 0, column = d; j < categories && fitd_check(run) == FITD_OK; column += indicators_of(whole, j++))
        add_indicators(rows, whole, j, column, view);
    if (kind == VIEW_WHITENED && model_has_correlations(whole))
        whiten_view(run, whole, scales, view);
    fitd_free(scales);
    return fitd_status_of(run);
}

fitd_status view_narrow(fitd_run *run, size_t count, tiles *view)
{
    size_t d = view->columns, step = (view->count + AXES_ROWS - 1) / AXES_ROWS, taken = (view->count + step - 1) / step;
    double *dense = fitd_alloc(run, taken, d * sizeof *dense), *axes = fitd_alloc(run, count, (d + 1) * sizeof *axes),
           largest = DBL_MIN;
    tiles wide = *view;
    if (tiles_make_like(run, &wide, count, view) != FITD_OK)
        return fitd_status_of(run);
    for (double *cell = wide.cells; cell < wide.cells + tiles_count(&wide) * TILE_ROWS * d; cell++) {
        *cell = isnan(*cell) ? 0 : *cell;
        largest = fabs(*cell) > largest ? fabs(*cell) : largest;
    }
    for (size_t i = 0; i < taken; i++)
        for (size_t j = 0; j < d; j++)
            dense[i * d + j] = tiles_row(&wide, i * step)[j * TILE_ROWS] / largest;
    principal_axes(run, view_dense(dense, taken, d), view_dense(axes, count, d), axes + count * d);
    for (size_t t = 0; t < tiles_count(view) && !fitd_failed(run) && fitd_check(run) == FITD_OK; t++) {
        linalg_product(view_dense(axes, count, d), false, view_dense(tiles_row(&wide, t * TILE_ROWS), d, TILE_ROWS), 0,
                       view_dense(tiles_row(view, t * TILE_ROWS), count, TILE_ROWS));
        view->tile_has_missing[t] = false;
    }
    fitd_free(wide.cells);
    fitd_free(dense);
    fitd_free(axes);
    return fitd_status_of(run);
}

fitd_status view_clip(fitd_run *run, const tiles *rows, const fitd_gmm *whole, tiles *clipped, fitd_gmm *clipped_whole)
{
    double *values = fitd_alloc(run, rows->count, sizeof *values);
    int32_t *labels = fitd_alloc_zero(run, rows->count, sizeof *labels);
    if (model_make(run, whole, whole->structure, 1, clipped_whole) != FITD_OK ||
        tiles_pick(run, rows, NULL, rows->count, NULL, clipped) != FITD_OK)
        return fitd_status_of(run);
    for (size_t j = 0; j < whole->columns && fitd_check(run) == FITD_OK; j++) {
        size_t count = 0;
        for (size_t row = 0; row < rows->count; row++)
            count += !isnan(values[count] = tiles_row(rows, row)[j * TILE_ROWS]);
        size_t cut = (size_t)ceil(CLIPPED * (double)count);
        if (2 * cut >= count)
            continue;
        double low = gsl_stats_select(values, 1, count, cut),
               high = gsl_stats_select(values, 1, count, count - 1 - cut);
        for (size_t row = 0; row < rows->count; row++) {
            double *cell = tiles_row(clipped, row) + j * TILE_ROWS;
            *cell = *cell < low ? low : *cell > high ? high : *cell;
        }
    }
    return fitd_failed(run) ? fitd_status_of(run)
                            : mixture_partition_moments(run, clipped, labels, whole, clipped_whole);
}
