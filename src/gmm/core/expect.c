/* The E-step on one tile, with missing cells integrated out.
 *
 * Let P = Σ⁻¹, and let a row lack the cells m and have the cells o. With t = x − μ, the missing cells are Gaussian:
 *
 *     C = (P_mm)⁻¹,    E t_m = −C P_mo t_o.
 *
 * The row completed with that mean has the same Mahalanobis distance under Σ as its known cells have under Σ_oo, and
 * log det Σ_oo = log det Σ + log det P_mm. So completed rows go through the same loops as complete ones. The log term
 * then gains ½ (|m| log 2π − log det P_mm), and the second moments gain C. Only a matrix as large as the number of
 * missing cells is inverted, once for each run of rows that lack the same cells. */
#include "gmm/core/expect.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

/* Runs that lack more cells than this take long enough to look for a cancel between them. */
enum { SLOW_RUN = 32 };

static bool completes_rows(const mixture *self)
{
    return self->absent && !fitd_gmm_axis_aligned(self->model.structure);
}

size_t expect_bytes(const mixture *self)
{
    size_t d = self->model.columns, doubles = self->model.components * TILE_ROWS;
    if (!fitd_gmm_axis_aligned(self->model.structure))
        doubles += tile_work_size(d);
    if (!completes_rows(self))
        return doubles * sizeof(double);
    doubles += tile_work_size(d) + d + d * d;
    return doubles * sizeof(double) + TILE_ROWS * (sizeof(hole_run) + d * sizeof(uint32_t));
}

expect_space expect_space_in(const mixture *self, void *block)
{
    size_t d = self->model.columns;
    expect_space space = {.kernels = mixture_kernels_chosen(), .terms = block};
    space.work = space.terms + self->model.components * TILE_ROWS;
    if (completes_rows(self)) {
        space.centred = space.work + tile_work_size(d);
        space.zeros = memset(space.centred + tile_work_size(d), 0, d * sizeof(double));
        space.covariance = space.zeros + d;
        space.runs = (hole_run *)(space.covariance + d * d);
        space.missing = (uint32_t *)(space.runs + TILE_ROWS);
    }
    return space;
}

static void find_runs(expect_space *space, tile rows)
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
            space->runs[space->run_count++] = (hole_run){begin, end, count, missing};
        missing += count;
    }
}

/* Inverts a small positive definite matrix in place by sweeping on each pivot, which it leaves in `pivots`. This is
 * done for every run and component, mostly on one to three cells, where a library call costs far more than the sums. */
static void sweep(size_t n, double *matrix, double *pivots)
{
    for (size_t p = 0; p < n; p++) {
        double *line = matrix + p * n, reciprocal = 1 / line[p];
        pivots[p] = line[p];
        line[p] = 1;
        for (size_t j = 0; j < n; j++)
            line[j] *= reciprocal;
        for (size_t i = 0; i < n; i++) {
            if (i == p)
                continue;
            double factor = matrix[i * n + p];
            matrix[i * n + p] = 0;
            for (size_t j = 0; j < n; j++)
                matrix[i * n + j] -= factor * line[j];
        }
    }
}

/* Fills in a run's cells of space->centred, and sets space->covariance to C. If `gain` is not NULL, it is set to what
 * the run's log terms gain. Returns false on a cancel. */
static bool complete(fitd_run *run, expect_space *space, const mixture *self, size_t k, const hole_run *holes,
                     double *gain)
{
    size_t d = self->model.columns, m = holes->count;
    const double *precision = self->absent + k * d * d;
    if (m > SLOW_RUN && fitd_check(run) != FITD_OK)
        return false;
    for (size_t a = 0; a < m; a++)
        for (size_t b = 0; b < m; b++)
            space->covariance[a * m + b] = precision[holes->columns[a] * d + holes->columns[b]];
    sweep(m, space->covariance, space->work);
    if (gain)
        *gain = 0.5 * ((double)m * log(2 * M_PI) - linalg_log_product(m, space->work, 1));
    space->kernels->fill(space->centred, d, holes, precision, space->covariance, space->work);
    return true;
}

static tile completed(const expect_space *space, tile rows)
{
    return (tile){.cells = space->centred, .rows = rows.rows, .columns = rows.columns};
}

static void full_terms(fitd_run *run, expect_space *space, const mixture *self, tile rows, bool density, double *terms)
{
    if (rows.has_holes)
        find_runs(space, rows);
    for (size_t k = 0; k < self->model.components && fitd_check(run) == FITD_OK; k++, terms += TILE_ROWS) {
        const double *mean = model_mean(&self->model, k), *root = mixture_root(self, k);
        double offset = density ? self->offsets[k] : 0, gains[TILE_ROWS];
        if (!rows.has_holes) {
            space->kernels->full_terms(rows, mean, root, offset, terms, space->work);
            continue;
        }
        space->kernels->centre(rows, mean, space->centred);
        for (size_t r = 0; r < space->run_count; r++)
            if (!complete(run, space, self, k, &space->runs[r], &gains[r]))
                return;
        space->kernels->full_terms(completed(space, rows), space->zeros, root, offset, terms, space->work);
        for (size_t r = 0; density && r < space->run_count; r++)
            for (size_t row = space->runs[r].begin; row < space->runs[r].end; row++)
                terms[row] += gains[r];
    }
}

void expect_terms(fitd_run *run, expect_space *space, const mixture *self, tile rows, const int32_t *labels)
{
    if (fitd_gmm_axis_aligned(self->model.structure)) {
        diagonal_components components = mixture_diagonal(self);
        space->kernels->diagonal_terms(rows, &components, space->terms);
    } else {
        full_terms(run, space, self, rows, true, space->terms);
    }
    for (size_t row = 0; labels && row < rows.rows; row++)
        for (size_t k = 0; labels[row] >= 0 && k < self->model.components; k++)
            if (k != (size_t)labels[row])
                space->terms[k * TILE_ROWS + row] = -INFINITY;
}

void expect_distances(fitd_run *run, expect_space *space, const mixture *self, tile rows, double *halves)
{
    if (fitd_gmm_axis_aligned(self->model.structure)) {
        diagonal_components components = mixture_diagonal(self);
        components.absent = components.offsets = NULL;
        space->kernels->diagonal_terms(rows, &components, halves);
    } else {
        full_terms(run, space, self, rows, false, halves);
    }
}

static double share_of(const hole_run *holes, const double *shares)
{
    double sum = 0;
    for (size_t row = holes->begin; row < holes->end; row++)
        sum += shares[row];
    return sum;
}

static void completed_sums(fitd_run *run, expect_space *space, const mixture *self, size_t k, tile rows,
                           const double *centre, double *sums)
{
    const double *mean = model_mean(&self->model, k), *shares = space->terms + k * TILE_ROWS;
    size_t width = sums_width(rows.columns);
    double *second = sums + SUMS_FIRST + width;
    space->kernels->centre(rows, mean, space->centred);
    for (const hole_run *holes = space->runs; holes < space->runs + space->run_count; holes++) {
        double share = share_of(holes, shares);
        if (share == 0 || !complete(run, space, self, k, holes, NULL))
            continue;
        for (size_t a = 0; a < holes->count; a++)
            for (size_t b = 0; b <= a; b++)
                second[holes->columns[a] * width + holes->columns[b]] +=
                    share * space->covariance[a * holes->count + b];
    }
    double *shift = space->covariance;
    for (size_t j = 0; j < rows.columns; j++)
        shift[j] = centre[j] - mean[j];
    space->kernels->full_sums(completed(space, rows), shift, shares, sums, space->work);
}

void expect_sums(fitd_run *run, expect_space *space, const mixture *self, tile rows, const double *centres,
                 double *sums)
{
    if (fitd_gmm_axis_aligned(self->model.structure)) {
        diagonal_components components = mixture_diagonal(self);
        space->kernels->diagonal_sums(rows, &components, centres, space->terms, sums);
        return;
    }
    for (size_t k = 0; k < self->model.components && fitd_check(run) == FITD_OK; k++) {
        const double *centre = centres + k * rows.columns;
        double *own = sums + k * sums_size(rows.columns, false);
        tile_fetch_next(rows, 0, rows.columns, k, self->model.components);
        if (rows.has_holes)
            completed_sums(run, space, self, k, rows, centre, own);
        else
            space->kernels->full_sums(rows, centre, space->terms + k * TILE_ROWS, own, space->work);
    }
}

/* Mixes one more Gaussian into a cell's moments. `part` is its fraction of the responsibility so far. */
static void blend(double part, double mean, double variance, double *mixed_mean, double *mixed_variance)
{
    double gap = part < 1 ? mean - *mixed_mean : 0;
    *mixed_variance = part < 1 ? (1 - part) * (*mixed_variance + part * gap * gap) + part * variance : variance;
    *mixed_mean = part < 1 ? *mixed_mean + part * gap : mean;
}

static void blend_diagonal(const mixture *self, size_t k, tile rows, const double *parts, double *means,
                           double *variances)
{
    for (size_t row = 0; row < rows.rows; row++)
        for (size_t j = 0, at = row * rows.columns; parts[row] > 0 && j < rows.columns; j++, at++)
            if (isnan(rows.cells[j * TILE_ROWS + row]))
                blend(parts[row], model_mean(&self->model, k)[j], model_spread(&self->model, k)[j], &means[at],
                      &variances[at]);
}

static void blend_full(fitd_run *run, expect_space *space, const mixture *self, size_t k, tile rows,
                       const double *parts, double *means, double *variances)
{
    const double *mean = model_mean(&self->model, k);
    space->kernels->centre(rows, mean, space->centred);
    for (const hole_run *holes = space->runs; holes < space->runs + space->run_count; holes++) {
        if (share_of(holes, parts) == 0 || !complete(run, space, self, k, holes, NULL))
            continue;
        for (size_t row = holes->begin; row < holes->end; row++) {
            for (size_t a = 0; parts[row] > 0 && a < holes->count; a++) {
                size_t j = holes->columns[a], at = row * rows.columns + j;
                blend(parts[row], mean[j] + space->centred[j * TILE_ROWS + row],
                      space->covariance[a * holes->count + a], &means[at], &variances[at]);
            }
        }
    }
}

void expect_cells(fitd_run *run, expect_space *space, const mixture *self, tile rows, double *means, double *variances)
{
    double so_far[TILE_ROWS] = {0}, parts[TILE_ROWS] = {0};
    for (size_t k = 0; rows.has_holes && k < self->model.components; k++) {
        for (size_t row = 0; row < rows.rows; row++) {
            double responsibility = space->terms[k * TILE_ROWS + row];
            so_far[row] += responsibility;
            parts[row] = responsibility > 0 ? responsibility / so_far[row] : 0;
        }
        if (fitd_gmm_axis_aligned(self->model.structure))
            blend_diagonal(self, k, rows, parts, means, variances);
        else
            blend_full(run, space, self, k, rows, parts, means, variances);
    }
}
