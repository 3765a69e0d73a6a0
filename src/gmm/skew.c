/* With rows enough, even a mild skew earns every group several components. A column's own histogram cannot show it, since
 * unequal groups look skewed too. So the sample is cut up by k-means, and within each part a Gaussian over the logarithms
 * gains, for each row,
 *
 *     ½ log(var x / var log x) − mean log x.
 *
 * Cuts favour the scale on which they were made, so they are made on both and the gains are averaged. */
#include "gmm/skew.h"

#include <math.h>

#include "gmm/families/gaussian/gaussian.h"
#include "gmm/families/view.h"
#include "gmm/prepare/options.h"
#include "gmm/starts/kmeans.h"
#include "gmm/tuning.h"

enum { AS_GIVEN, LOGGED, SCALES };

static const uint64_t STREAM_KEY = UINT64_MAX - 1; /* beside the sample's */

/* A column that spans under a factor of 2 is all but linear in its logarithm. */
static bool may_be_logged(const gmm_setup *setup, const column_summary *given, size_t column)
{
    const column_summary *own = &given[setup_table_column(setup, column)];
    return options_transform(setup->options, setup_table_column(setup, column)) == FITD_TRANSFORM_AUTO &&
           !own->values.wants_log && own->values.distinct > MANY_VALUES && own->low > 0 && own->high > 2 * own->low;
}

/* Adds each column's share of the gain, within parts that are cut on the scale `cut`. */
static fitd_status add_gains(fitd_run *run, const gmm_setup *setup, const tiles scales[SCALES], size_t cut,
                             double *gains)
{
    size_t d = scales->columns;
    fitd_gmm plain = {.columns = d}, whole, parts[SCALES];
    int32_t *labels = fitd_alloc_zero(run, scales->count, sizeof *labels);
    random_stream stream = random_open(setup->options->seed, STREAM_KEY, cut);
    tiles view;
    if (model_make(run, &plain, FITD_VVI, 1, &whole) != FITD_OK ||
        gaussian_partition_moments(run, &scales[cut], labels, &setup->overall, &whole) != FITD_OK ||
        view_make(run, &scales[cut], &whole, VIEW_STANDARDISED, NULL, &view) != FITD_OK ||
        kmeans_partition(run, &view, EVERY_COUNT, 0, SEED_SPREAD, &stream, labels) != FITD_OK)
        return fitd_status_of(run);
    for (size_t scale = 0; scale < SCALES; scale++)
        if (model_make(run, &plain, FITD_VVI, EVERY_COUNT, &parts[scale]) != FITD_OK ||
            gaussian_partition_moments(run, &scales[scale], labels, &setup->overall, &parts[scale]) != FITD_OK)
            return fitd_status_of(run);
    for (size_t at = 0; at < EVERY_COUNT * d; at++) {
        double gain =
            log(parts[AS_GIVEN].covariances[at] / parts[LOGGED].covariances[at]) / 2 - parts[LOGGED].means[at];
        bool has_rows = parts->weights[at / d] * (double)scales->count >= FEW_ROWS_PER_COLUMN;
        gains[at % d] += has_rows && isfinite(gain) ? parts->weights[at / d] * gain / SCALES : 0;
    }
    return FITD_OK;
}

static bool mark_logs(fitd_run *run, const gmm_setup *setup, column_summary *given)
{
    size_t d = setup->overall.columns;
    tiles scales[SCALES] = {tiles_narrowed(&setup->sample, d)};
    double *gains = fitd_alloc_zero(run, d, sizeof *gains);
    if (!gains || tiles_pick(run, scales, NULL, scales->count, NULL, &scales[LOGGED]) != FITD_OK)
        return false;
    for (size_t j = 0; j < d && fitd_check(run) == FITD_OK; j++) {
        for (size_t row = 0, rows = may_be_logged(setup, given, j) ? scales->count : 0; row < rows; row++) {
            double *cell = tiles_row(&scales[LOGGED], row) + j * TILE_ROWS;
            *cell = log(*cell);
        }
    }
    if (add_gains(run, setup, scales, AS_GIVEN, gains) != FITD_OK ||
        add_gains(run, setup, scales, LOGGED, gains) != FITD_OK)
        return false;
    bool any = false;
    for (size_t j = 0; j < d; j++)
        if (may_be_logged(setup, given, j) && gains[j] > SKEW_GAIN)
            any = given[setup_table_column(setup, j)].values.wants_log = true;
    return any;
}

bool skew_mark_logs(fitd_run *run, const gmm_setup *setup, column_summary *given)
{
    bool any = false;
    for (size_t j = 0; setup->is_sampled && !setup->overall.projection.columns && j < setup->overall.columns; j++)
        any |= may_be_logged(setup, given, j);
    if (!any)
        return false;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    any = mark_logs(&scope, setup, given);
    return fitd_scope_close(&scope, fitd_status_of(&scope)) == FITD_OK && any;
}
