/* Means and covariances, from the sums of a pass or from a partition.
 *
 * With N = Σ r, s = Σ r (x − c) and S = Σ r (x − c)(x − c)ᵀ about a centre c,
 *
 *     mean = c + s / N,    covariance = S / N − (s / N)(s / N)ᵀ.
 *
 * Sums about the old mean rather than 0 keep the variance of values such as timestamps. */
#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "gmm/families/gaussian/gaussian.h"

size_t gaussian_sums_size(const fitd_gmm *model)
{
    return model->components * sums_size(model->columns, fitd_gmm_axis_aligned(model->structure));
}

void gaussian_moments(const double *all, const fitd_gmm *centres, fitd_gmm *moments)
{
    bool diagonal = fitd_gmm_axis_aligned(moments->structure);
    size_t d = moments->columns, width = sums_width(d), stride = sums_size(d, diagonal);
    double total = 0;
    for (size_t k = 0; k < moments->components; k++)
        total += all[k * stride];
    for (size_t k = 0; k < moments->components; k++) {
        const double *sums = all + k * stride, *first = sums + SUMS_FIRST, *second = first + width;
        double reciprocal = 1 / sums[0], *covariance = model_covariance(moments, k);
        moments->weights[k] = sums[0] / total;
        for (size_t i = 0; i < d; i++) {
            double shift = first[i] / sums[0];
            model_mean(moments, k)[i] = model_mean(centres, k)[i] + shift;
            if (diagonal)
                covariance[i] = (second[i] - shift * first[i]) * reciprocal;
            for (size_t j = 0; !diagonal && j <= i; j++)
                covariance[i * d + j] = covariance[j * d + i] = (second[i * width + j] - shift * first[j]) * reciprocal;
        }
    }
}

bool gaussian_is_far_from_centres(const m_step_rules *rules, const fitd_gmm *moments, const fitd_gmm *centres,
                                  double ratio)
{
    for (size_t k = 0; k < moments->components; k++) {
        for (size_t j = 0; j < moments->columns; j++) {
            double shift = model_mean(moments, k)[j] - model_mean(centres, k)[j];
            if (shift * shift > ratio * model_variance(moments, k, j) && shift * shift > ratio * rules->floor[j])
                return true;
        }
    }
    return false;
}

typedef struct summing {
    const tiles *rows;
    const int32_t *labels;
    size_t parts;
    double *centres, *zeros, *responsibilities, *centred, *work;
    double *sums;
} summing;

/* A missing cell counts as its part's mean. */
static void add_tile(const summing *self, size_t index, bool diagonal)
{
    const mixture_kernels *kernels = mixture_kernels_chosen();
    tile rows = tiles_get(self->rows, index);
    size_t d = rows.columns, first = index * TILE_ROWS;
    memset(self->responsibilities, 0, self->parts * TILE_ROWS * sizeof(double));
    for (size_t i = 0; i < rows.rows; i++)
        self->responsibilities[(size_t)self->labels[first + i] * TILE_ROWS + i] =
            tiles_row_weight(self->rows, first + i);
    if (diagonal) {
        diagonal_components parts = {.count = self->parts, .means = self->centres, .variances = self->zeros};
        kernels->diagonal_sums(rows, &parts, self->centres, self->responsibilities, self->sums);
        return;
    }
    for (size_t k = 0; k < self->parts; k++) {
        tile filled = {.cells = rows.has_missing ? self->centred : rows.cells, .rows = rows.rows, .columns = d};
        if (rows.has_missing)
            kernels->centre(rows, self->centres + k * d, self->centred);
        kernels->full_sums(filled, rows.has_missing ? self->zeros : self->centres + k * d,
                           self->responsibilities + k * TILE_ROWS, self->sums + k * sums_size(d, false), self->work);
    }
}

fitd_status gaussian_partition_moments(fitd_run *run, const tiles *all, const int32_t *labels, const fitd_gmm *whole,
                                       fitd_gmm *moments)
{
    bool diagonal = fitd_gmm_axis_aligned(moments->structure);

    tiles continuous = tiles_narrowed(all, moments->columns), *rows = &continuous;
    summing self = {.rows = rows, .labels = labels, .parts = moments->components};
    size_t d = moments->columns, cells = self.parts * d, tile_size = diagonal ? 0 : tile_work_size(d);
    double *known = NULL;
    for (scratch block = {0}; scratch_next(run, &block);) {
        self.work = scratch_doubles(&block, tile_size);
        self.centred = scratch_doubles(&block, tile_size);
        self.responsibilities = scratch_doubles(&block, self.parts * TILE_ROWS);
        self.centres = scratch_doubles(&block, cells);
        self.zeros = scratch_doubles(&block, cells);
        self.sums = scratch_doubles(&block, gaussian_sums_size(moments));
        known = scratch_doubles(&block, cells);
    }
    if (!known)
        return fitd_status_of(run);
    for (size_t k = 0; k < self.parts; k++)
        memcpy(self.centres + k * d, whole->means, d * sizeof(double));
    tiles_part_means(rows, labels, self.parts, self.centres, known, self.zeros);
    memset(self.zeros, 0, cells * sizeof(double));
    memset(self.sums, 0, gaussian_sums_size(moments) * sizeof(double));
    for (size_t t = 0; t < tiles_count(rows) && fitd_check(run) == FITD_OK; t++)
        add_tile(&self, t, diagonal);
    gaussian_moments(self.sums, &(fitd_gmm){.columns = d, .means = self.centres}, moments);

    for (size_t at = 0; tiles_have_missing(rows) && at < cells; at++) {
        double *variance = model_covariance(moments, at / d) + at % d * model_variance_stride(moments);
        double weight = moments->weights[at / d] * rows->total_weight;
        *variance = known[at] > 0 ? *variance * weight / known[at] : model_variance(whole, 0, at % d);
    }
    return fitd_status_of(run);
}

/* The log determinant. The whole counts as d + 1 rows, so that a part of a few rows cannot seem thin. */
double gaussian_log_volume(const m_step_rules *rules, const fitd_gmm *whole, const fitd_gmm *parts, size_t component,
                           double rows, double *work)
{
    size_t d = whole->columns, size = fitd_gmm_covariance_size(whole);
    double blend = (double)(d + 1) / (rows + (double)(d + 1));
    for (size_t i = 0; i < size; i++)
        work[i] = (1 - blend) * model_covariance(parts, component)[i] + blend * whole->covariances[i];
    for (size_t j = 0; j < d; j++) {
        double *variance = &work[j * model_variance_stride(whole)];
        *variance += rules->floor[j] + 1e-10 * *variance;
    }
    if (size == d)
        return linalg_log_product(d, work, 1);
    return gaussian_factorise(d, work, work, NULL);
}
