/* Judging a maximum-likelihood fit, by the two principles of the automatic method. A sound fit is charged nothing.
 *
 * A cell is an interval. While a component is wider than the step h between a column's values, its density times h is the
 * cell's probability. A narrower one claims more than there is, and loses h² Σ⁻¹ⱼⱼ / 24 for each row, as the mean of its
 * log density over the interval does.
 *
 * Covariances are alike. The likelihood grows without bound as a component shrinks onto a few rows or onto tied ones. So
 * such a component is scored again with a few rows of the pooled covariance blended in, Σ̃, which costs each row
 *
 *     ½ (log det(Σ̃ Σ⁻¹) + tr(Σ̃⁻¹ Σ) − d).
 *
 * If that is much, it is a spike, and the fit is charged that and d / 2, since its rows lie nearer its centre
 * than new ones would. A real outlier still earns its component, by what it spares the other rows. */
#include "gmm/families/gaussian/degeneracy.h"

#include <string.h>

#include "base/linalg.h"
#include "gmm/families/gaussian/gaussian.h"
#include "gmm/tuning.h"

typedef struct examination {
    const degeneracy_context *context;
    const fitd_gmm *model;
    double *pooled, *inverse; /* each a covariance */
    fitd_gmm whole;           /* the table's one component, laid out as the model */
} examination;

/* Inverts self->inverse, and returns its log determinant. */
static double invert(const examination *self)
{
    return gaussian_invert(self->model, model_has_correlations(self->model), self->inverse);
}

/* With the component's precision in self->inverse. */
static double rounding_charge(const examination *self)
{
    double charge = 0;
    for (size_t j = 0; j < self->model->columns; j++) {
        const column_summary *column = &self->context->summary[j];
        double narrowness =
            column->values.step * column->values.step * self->inverse[j * model_variance_stride(self->model)];
        charge += column->values.has_ties ? column->weight * fmax(0, narrowness - GAUSSIAN_WIDE_ENOUGH) / 24 : 0;
    }
    return charge;
}

static double loss_from_pooling(const examination *self, size_t k, double rows, const double *pooled,
                                double log_determinant)
{
    size_t size = fitd_gmm_covariance_size(self->model);
    const double *own = model_covariance(self->model, k), d = (double)self->model->columns,
                 blend = (d + 1) / (rows + d + 1);
    for (size_t i = 0; i < size; i++)
        self->inverse[i] = own[i] + blend * (pooled[i] - own[i]);
    double log_ratio = invert(self) - log_determinant;
    return (log_ratio + linalg_dot(size, self->inverse, own) - d) / 2;
}

fitd_status degeneracy_judge(fitd_run *run, const degeneracy_context *context, const mixture *fit, fit_charges *result)
{
    const fitd_gmm *model = &fit->model;
    size_t size = fitd_gmm_covariance_size(model);
    examination self = {.context = context, .model = model};
    for (scratch block = {0}; scratch_next(run, &block);) {
        self.pooled = scratch_doubles(&block, size);
        self.inverse = scratch_doubles(&block, size);
    }

    if (!self.pooled || model_make(run, model, model->structure, 1, &self.whole) != FITD_OK)
        return fitd_status_of(run);
    model_assign(&self.whole, context->overall);
    memset(self.pooled, 0, size * sizeof(double));
    for (size_t k = 0; k < model->components; k++)
        linalg_add_scaled(size, model->weights[k], model_covariance(model, k), self.pooled);
    for (size_t k = 0; k < model->components && fitd_check(run) == FITD_OK; k++) {
        memcpy(self.inverse, model_covariance(model, k), size * sizeof(double));
        double log_determinant = invert(&self), rows = model->weights[k] * context->seen_rows;
        result->penalty += model->weights[k] * rounding_charge(&self);
        bool has_few_rows = rows < FEW_ROWS_PER_COLUMN * (double)(model->columns + 1);
        if (!fit->floored[k] && !has_few_rows)
            continue;
        /* A spike of many rows would gain by cutting the other groups thin, so it is held against the whole table. */
        double loss =
            loss_from_pooling(&self, k, rows, has_few_rows ? self.pooled : self.whole.covariances, log_determinant);
        if (loss > SPIKE_LOSS) {
            result->penalty += model->weights[k] * context->total_weight * (loss + (double)model->columns / 2);
            result->doubtful = true;
        }
    }

    fitd_free(self.pooled);
    fitd_free(self.whole.weights);
    return fitd_status_of(run);
}
