/* A mixture in single precision.
 *
 * A float has seven digits and little range. So each column is centred on the mixture's mean and divided by its
 * deviation, and the offsets are taken relative to the largest. With the scales D, the factor L becomes D L. */
#include "gmm/em/rough.h"

#include <math.h>

/* A cell's size over a component's deviation, given the columns before it. Rounding grows by this much. */
static const double MAX_GROWTH = 200;
static const double MAX_WEIGHT = 1e12; /* of an average row, and its reciprocal the least */

bool rough_reads(const gmm_rows *rows)
{
    double weight = rows->total_weight / (double)rows->count;
    return !rows_have_holes(rows) && !rows->labels && weight < MAX_WEIGHT && weight > 1 / MAX_WEIGHT;
}

fitd_status rough_make(fitd_run *run, const fitd_gmm *model, rough *self)
{
    rough_mixture *own = &self->mixture;
    *own = (rough_mixture){model->components, model->columns, .diagonal = fitd_gmm_axis_aligned(model->structure)};
    own->centres = fitd_alloc(run, 2 * model->columns, sizeof(double));
    own->offsets = fitd_alloc(run, model_doubles(model), sizeof(float));
    if (fitd_failed(run))
        return fitd_status_of(run);
    own->scales = own->centres + model->columns;
    own->means = own->offsets + model->components;
    own->roots = own->means + model->components * model->columns;
    return FITD_OK;
}

static void choose_units(rough_mixture *self, const fitd_gmm *model)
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

static bool assign_component(rough_mixture *self, const mixture *source, size_t k)
{
    const fitd_gmm *model = &source->model;
    size_t d = model->columns, stride = model_variance_stride(model);
    const double *root = mixture_root(source, k);
    float *short_root = self->roots + k * fitd_gmm_spread_size(model);
    for (size_t i = 0; i < d; i++) {
        double shift = model_mean(model, k)[i] - self->centres[i];
        if (!((fabs(shift) + sqrt(model_variance(model, k, i))) * root[i * stride] <= MAX_GROWTH))
            return false;
        self->means[k * d + i] = (float)(shift * self->scales[i]);
        short_root[i * stride] = (float)(root[i * stride] / self->scales[i]);
        for (size_t j = 0; !self->diagonal && j < i; j++)
            short_root[i * d + j] = (float)(root[i * d + j] * self->scales[i]);
    }
    return true;
}

bool rough_assign(rough *self, const mixture *source)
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

void rough_restore(const rough *self, double total_weight, double *sums, row_totals *totals)
{
    const rough_mixture *own = &self->mixture;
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
