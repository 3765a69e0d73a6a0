/* Standardising and whitening rows. */
#include "gmm/families/view.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

static const double WHITENING_RIDGE = 1e-9;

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

fitd_status view_make(fitd_run *run, const tiles *rows, const fitd_gmm *moments, bool whiten, const bool *left_out,
                      tiles *view)
{
    size_t d = rows->columns;
    double *scales = fitd_alloc(run, d, sizeof *scales);
    if (!scales || tiles_pick(run, rows, NULL, rows->count, NULL, view) != FITD_OK)
        return fitd_status_of(run);
    for (size_t j = 0; j < d; j++)
        scales[j] = model_variance(moments, 0, j) > 0 && !(left_out && left_out[j])
                        ? 1 / sqrt(model_variance(moments, 0, j))
                        : 0;
    for (size_t t = 0; t < tiles_count(view); t++) {
        size_t count = tiles_get(view, t).rows;
        for (size_t j = 0; j < d; j++) {
            double *column = tiles_row(view, t * TILE_ROWS) + j * TILE_ROWS;
            for (size_t i = 0; i < count; i++)
                column[i] = (column[i] - moments->means[j]) * scales[j];
            memset(column + count, 0, (TILE_ROWS - count) * sizeof *column);
        }
    }
    if (whiten && fitd_gmm_covariance_size(moments) > d)
        whiten_view(run, moments, scales, view);
    fitd_free(scales);
    return fitd_status_of(run);
}
