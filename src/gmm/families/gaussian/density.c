/* The E-step on one tile, with missing cells integrated out.
 *
 * Let P = Σ⁻¹, and let a row lack the cells m and have the cells o. With t = x − μ, the missing cells are Gaussian:
 *
 *     C = (P_mm)⁻¹,    E t_m = −C P_mo t_o.
 *
 * The row completed with that mean has the same Mahalanobis distance under Σ as its known cells have under Σ_oo, and
 * log det Σ_oo = log det Σ + log det P_mm. So completed rows go through the same loops as complete ones. The log joint density
 * then gains ½ (|m| log 2π − log det P_mm), and the second moments gain C. Only a matrix as large as the number of
 * missing cells is inverted, once for each run of rows that lack the same cells. */

#include <math.h>
#include <string.h>

#include "gmm/families/gaussian/gaussian.h"

/* Runs that lack more cells than this take long enough to look for a cancel between them. */
enum { SLOW_RUN = 32 };

typedef struct gaussian_space {
    const mixture_kernels *kernels;
    double *work;
    /* The rest is for covariance matrices and missing cells. */
    double *centred;    /* the tile less a mean, with its missing cells filled in */
    double *zeros;      /* a row */
    double *covariance; /* C, of the run that was last completed */
    missing_run *runs;
    size_t run_count;
    uint32_t *missing; /* the runs' lists of columns */
} gaussian_space;

void *gaussian_carve_space(const mixture *self, scratch *block)
{
    size_t d = self->model.columns;
    bool full = !fitd_gmm_axis_aligned(self->model.structure);
    gaussian_space *place = scratch_take(block, 1, sizeof *place);
    gaussian_space space = {.kernels = mixture_kernels_chosen(),
                            .work = scratch_doubles(block, full * tile_work_size(d))};
    if (full && self->for_missing) {
        space.centred = scratch_doubles(block, tile_work_size(d));
        space.zeros = scratch_doubles(block, d);
        space.covariance = scratch_doubles(block, d * d);
        space.runs = scratch_take(block, TILE_ROWS, sizeof *space.runs);
        space.missing = scratch_take(block, TILE_ROWS * d, sizeof *space.missing);
    }
    if (space.zeros)
        memset(space.zeros, 0, d * sizeof *space.zeros);
    return place ? memcpy(place, &space, sizeof space) : NULL;
}

static diagonal_components diagonal_of(const mixture *self)
{
    gaussian_factors factors = gaussian_factors_of(self);
    return (diagonal_components){.count = self->model.components,
                                 .means = self->model.means,
                                 .variances = self->model.covariances,
                                 .cholesky = factors.cholesky,
                                 .absent = factors.precision,
                                 .offsets = self->offsets};
}

static void find_runs(gaussian_space *space, tile rows)
{
    bool differs[TILE_ROWS] = {false};
    for (size_t j = 0; j < rows.columns; j++) {
        const double *column = rows.cells + j * TILE_ROWS;
        for (size_t row = 1; row < rows.rows; row++)
            differs[row] |= !isnan(column[row]) != !isnan(column[row - 1]);
    }
    uint32_t *missing = space->missing;
    space->run_count = 0;
    for (size_t begin = 0, end = 1; begin < rows.rows; begin = end++) {
        while (end < rows.rows && !differs[end])
            end++;
        size_t count = 0;
        for (uint32_t j = 0; j < rows.columns; j++)
            if (isnan(rows.cells[j * TILE_ROWS + begin]))
                missing[count++] = j;
        if (count > 0)
            space->runs[space->run_count++] = (missing_run){begin, end, count, missing};
        missing += count;
    }
}

/* Fills in a run's cells of space->centred, and sets space->covariance to C. If `gain` is not NULL, it is set to what
 * the run's log joint densities gain. Returns false on a cancel. */
static bool complete(fitd_run *run, gaussian_space *space, const mixture *self, size_t k, const missing_run *group,
                     double *gain)
{
    size_t d = self->model.columns, m = group->count;
    const double *precision = gaussian_factors_of(self).precision + k * d * d;
    if (m > SLOW_RUN && fitd_check(run) != FITD_OK)
        return false;
    for (size_t a = 0; a < m; a++)
        for (size_t b = 0; b < m; b++)
            space->covariance[a * m + b] = precision[group->columns[a] * d + group->columns[b]];
    double log_determinant = gaussian_factorise(m, space->covariance, NULL, space->covariance);
    if (gain)
        *gain = 0.5 * ((double)m * log(2 * M_PI) - log_determinant);
    space->kernels->fill(space->centred, d, group, precision, space->covariance, space->work);
    return true;
}

static tile completed(const gaussian_space *space, tile rows)
{
    return (tile){.cells = space->centred, .rows = rows.rows, .columns = rows.columns};
}

static void full_log_joint(fitd_run *run, gaussian_space *space, const mixture *self, tile rows, bool density,
                           double *log_joint)
{
    if (rows.has_missing)
        find_runs(space, rows);
    for (size_t k = 0; k < self->model.components && fitd_check(run) == FITD_OK; k++, log_joint += TILE_ROWS) {
        const double *mean = model_mean(&self->model, k), *cholesky = gaussian_cholesky(self, k);
        double offset = density ? self->offsets[k] : 0, gains[TILE_ROWS];
        if (!rows.has_missing) {
            space->kernels->full_log_joint(rows, mean, cholesky, offset, log_joint, space->work);
            continue;
        }
        space->kernels->centre(rows, mean, space->centred);
        for (size_t r = 0; r < space->run_count; r++)
            if (!complete(run, space, self, k, &space->runs[r], &gains[r]))
                return;
        space->kernels->full_log_joint(completed(space, rows), space->zeros, cholesky, offset, log_joint, space->work);
        for (size_t r = 0; density && r < space->run_count; r++)
            for (size_t row = space->runs[r].begin; row < space->runs[r].end; row++)
                log_joint[row] += gains[r];
    }
}

void gaussian_log_joint(fitd_run *run, const mixture *self, tile all, tile_space *space)
{
    tile rows = tile_columns(all, 0, self->model.columns);
    diagonal_components components = diagonal_of(self);
    if (fitd_gmm_axis_aligned(self->model.structure))
        space->kernels->diagonal_log_joint(rows, &components, space->log_joint);
    else
        full_log_joint(run, space->own[BLOCK_CONTINUOUS], self, rows, true, space->log_joint);
    gaussian_charge_intervals(self, all, space->log_joint);
}

void gaussian_distances(fitd_run *run, const mixture *self, tile rows, tile_space *space, double *halves)
{
    rows.columns = self->model.columns;
    diagonal_components components = diagonal_of(self);
    components.absent = components.offsets = NULL;
    if (fitd_gmm_axis_aligned(self->model.structure))
        space->kernels->diagonal_log_joint(rows, &components, halves);
    else
        full_log_joint(run, space->own[BLOCK_CONTINUOUS], self, rows, false, halves);
}

static double share_of(const missing_run *group, const double *responsibilities)
{
    double sum = 0;
    for (size_t row = group->begin; row < group->end; row++)
        sum += responsibilities[row];
    return sum;
}

static void completed_sums(fitd_run *run, gaussian_space *space, const mixture *self, size_t k, tile rows,
                           const double *centre, const double *responsibilities, const double *weights, double *sums)
{
    const double *mean = model_mean(&self->model, k);
    size_t width = sums_width(rows.columns);
    double *second = sums + SUMS_FIRST + width;
    space->kernels->centre(rows, mean, space->centred);
    for (const missing_run *group = space->runs; group < space->runs + space->run_count; group++) {
        double share = share_of(group, responsibilities);
        if (share == 0 || !complete(run, space, self, k, group, NULL))
            continue;
        for (size_t a = 0; a < group->count; a++)
            for (size_t b = 0; b <= a; b++)
                second[group->columns[a] * width + group->columns[b]] +=
                    share * space->covariance[a * group->count + b];
    }
    double *shift = space->covariance;
    for (size_t j = 0; j < rows.columns; j++)
        shift[j] = centre[j] - mean[j];
    space->kernels->full_sums(completed(space, rows), shift, weights, sums, space->work);
}

/* The kernel has counted a missing cell's variance by the weights, and it must count by the responsibilities. */
static void reweigh_missing_variances(const mixture *self, tile rows, const double *responsibilities,
                                      const double *weights, double *sums)
{
    size_t d = rows.columns;
    for (size_t k = 0; k < self->model.components; k++, responsibilities += TILE_ROWS, weights += TILE_ROWS) {
        for (size_t j = 0; j < d; j++) {
            double excess = 0;
            for (size_t row = 0; row < rows.rows; row++)
                excess += isnan(rows.cells[j * TILE_ROWS + row]) ? responsibilities[row] - weights[row] : 0;
            sums[k * sums_size(d, true) + SUMS_FIRST + sums_width(d) + j] +=
                excess * model_variance(&self->model, k, j);
        }
    }
}

void gaussian_add_weighted_sums(fitd_run *run, const mixture *self, tile all, const fitd_gmm *centres,
                                tile_space *space, const double *weights, double *sums)
{
    gaussian_space *own = space->own[BLOCK_CONTINUOUS];
    tile rows = tile_columns(all, 0, self->model.columns);
    gaussian_sum_intervals(self, all, weights, sums);
    if (fitd_gmm_axis_aligned(self->model.structure)) {
        diagonal_components components = diagonal_of(self);
        space->kernels->diagonal_sums(rows, &components, centres->means, weights, sums);
        if (rows.has_missing && weights != space->log_joint)
            reweigh_missing_variances(self, rows, space->log_joint, weights, sums);
        return;
    }
    for (size_t k = 0; k < self->model.components && fitd_check(run) == FITD_OK; k++) {
        size_t at = k * TILE_ROWS;
        tile_fetch_next(rows, 0, rows.columns, k, self->model.components);
        if (rows.has_missing)
            completed_sums(run, own, self, k, rows, model_mean(centres, k), space->log_joint + at, weights + at, sums);
        else
            space->kernels->full_sums(rows, model_mean(centres, k), weights + at, sums, own->work);
        sums += sums_size(rows.columns, false);
    }
}

void gaussian_add_sums(fitd_run *run, const mixture *self, tile rows, const fitd_gmm *centres, tile_space *space,
                       double *sums)
{
    gaussian_add_weighted_sums(run, self, rows, centres, space, space->log_joint, sums);
}

void gaussian_impute(fitd_run *run, const mixture *self, size_t component, tile rows, tile_space *space, double *means,
                     double *variances)
{
    gaussian_space *own = space->own[BLOCK_CONTINUOUS];
    const double *mean = model_mean(&self->model, component);
    rows.columns = self->model.columns;
    for (size_t at = 0; at < rows.columns * TILE_ROWS; at++) {
        means[at] = mean[at / TILE_ROWS];
        variances[at] = model_variance(&self->model, component, at / TILE_ROWS);
    }
    if (fitd_gmm_axis_aligned(self->model.structure) || !rows.has_missing)
        return;
    own->kernels->centre(rows, mean, own->centred);
    for (const missing_run *group = own->runs; group < own->runs + own->run_count; group++) {
        if (share_of(group, space->log_joint + component * TILE_ROWS) == 0 ||
            !complete(run, own, self, component, group, NULL))
            continue;
        for (size_t a = 0; a < group->count; a++) {
            for (size_t row = group->begin, at = group->columns[a] * TILE_ROWS + row; row < group->end; row++, at++) {
                means[at] += own->centred[at];
                variances[at] = own->covariance[a * group->count + a];
            }
        }
    }
}
