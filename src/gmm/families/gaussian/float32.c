/* A mixture in single precision.
 *
 * A float has seven digits and little range. So each column is centred on the mixture's mean and divided by its
 * deviation, and the offsets are taken relative to the largest. With the scales D, the factor L becomes D L. */
#include "gmm/families/gaussian/float32.h"

#include <math.h>

/* A cell's size over a component's deviation, given the columns before it. Rounding grows by this much. */
static const double MAX_GROWTH = 200;
static const double MAX_WEIGHT = 1e12; /* of an average row, and its reciprocal the least */

bool float32_reads(const tiles *rows)
{
    double weight = rows->total_weight / (double)rows->count;
    return !tiles_have_missing(rows) && !rows->labels && weight < MAX_WEIGHT && weight > 1 / MAX_WEIGHT;
}

void float32_carve(float32_mixture *own, scratch *block)
{
    own->offsets = scratch_take(block, own->components, sizeof(float));
    own->means = scratch_take(block, own->components * own->columns, sizeof(float));
    own->cholesky =
        scratch_take(block, own->components * own->columns * (own->diagonal ? 1 : own->columns), sizeof(float));
}

fitd_status float32_make(fitd_run *run, const fitd_gmm *model, size_t sorted_rows, float32 *self)
{
    *self =
        (float32){.mixture = {model->components, model->columns, .diagonal = fitd_gmm_axis_aligned(model->structure)}};
    for (scratch block = {0}; scratch_next(run, &block);) {
        self->mixture.centres = scratch_doubles(&block, model->columns);
        self->mixture.scales = scratch_doubles(&block, model->columns);
        float32_carve(&self->mixture, &block);
        if (sorted_rows > 0)
            self->shortlists = scratch_take(&block, (sorted_rows / FLOAT32_ROWS + 1) * model->components, sizeof(bool));
    }
    return fitd_status_of(run);
}

static void choose_units(float32_mixture *self, const fitd_gmm *model)
{
    for (size_t j = 0; j < model->columns; j++) {
        double mean = 0, variance = 0;
        for (size_t k = 0; k < model->components; k++)
            mean += model->weights[k] * model_mean(model, k)[j];
        for (size_t k = 0; k < model->components; k++) {
            double shift = model_mean(model, k)[j] - mean;
            variance += model->weights[k] * (model_variance(model, k, j) + shift * shift);
        }
        self->centres[j] = mean;
        self->scales[j] = 1 / sqrt(variance);
    }
}

static bool assign_component(float32_mixture *self, const mixture *source, size_t k)
{
    const fitd_gmm *model = &source->model;
    size_t d = model->columns, stride = model_variance_stride(model);
    const double *cholesky = gaussian_cholesky(source, k);
    float *short_cholesky = self->cholesky + k * fitd_gmm_covariance_size(model);
    for (size_t i = 0; i < d; i++) {
        double shift = model_mean(model, k)[i] - self->centres[i];
        if (!((fabs(shift) + sqrt(model_variance(model, k, i))) * cholesky[i * stride] <= MAX_GROWTH))
            return false;
        self->means[k * d + i] = (float)(shift * self->scales[i]);
        short_cholesky[i * stride] = (float)(cholesky[i * stride] / self->scales[i]);
        for (size_t j = 0; !self->diagonal && j < i; j++)
            short_cholesky[i * d + j] = (float)(cholesky[i * d + j] * self->scales[i]);
    }
    return true;
}

bool float32_assign(float32 *self, const mixture *source)
{
    size_t components = source->model.components;
    choose_units(&self->mixture, &source->model);
    self->offset = -INFINITY;
    for (size_t k = 0; k < components; k++)
        self->offset = fmax(self->offset, source->offsets[k]);
    for (size_t k = 0; k < components; k++) {
        self->mixture.offsets[k] = (float)(source->offsets[k] - self->offset);
        if (!assign_component(&self->mixture, source, k))
            return false;
    }
    return true;
}

void float32_restore(const float32 *self, double total_weight, double *sums, row_totals *totals)
{
    const float32_mixture *own = &self->mixture;
    size_t d = own->columns, width = sums_width(d);
    totals->log_likelihood += total_weight * self->offset;
    for (size_t k = 0; k < own->components; k++) {
        double *first = sums + k * sums_size(d, own->diagonal) + SUMS_FIRST, *second = first + width;
        for (size_t i = 0; i < d; i++) {
            first[i] /= own->scales[i];
            for (size_t j = own->diagonal ? i : 0; j <= i; j++)
                second[own->diagonal ? i : i * width + j] /= own->scales[i] * own->scales[j];
        }
    }
}
