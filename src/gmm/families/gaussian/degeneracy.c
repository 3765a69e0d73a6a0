/* Judging a fit.
 *
 * A component is suspect if it is floored and small, if its own parameters can fit its rows exactly, or if it has few
 * rows and is far thinner in some direction than the components are on average. A count of rows alone will not do:
 * real groups of three exist. A suspect that lies far from all sound components is a real outlier or point mass, and
 * any other makes the fit doubtful. Even a real one earns nothing from the height of its spike, so it gets a component
 * only where that helps the other rows by more than the criterion charges.
 *
 * Values recorded in steps of h lie on a lattice. Summed over it, h times a Gaussian's density is not 1 but about
 *
 *     1 + 2 exp(−2π² σ² / h²) cos(2π (μ − a recorded value) / h)        (Poisson's summation formula),
 *
 * so components at the floor that sit on recorded values gain 0.08 for each row from nothing, and narrower ones more.
 * With thousands of rows that outweighs any criterion's penalty, so it is taken off before fits are compared. */
#include "gmm/families/gaussian/degeneracy.h"

#include <math.h>
#include <string.h>

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_vector.h>

#include "base/linalg.h"
#include "gmm/families/gaussian/gaussian.h"

static const double FEW_ROWS = 5;      /* for each column and one more */
static const double SMALL_SHARE = 0.1; /* of the rows */
static const double THIN = 0.002;      /* of the pooled variance */
static const double NARROW = 0.04; /* likewise: a floor that all components share, as in a 0/1 column, is no spike */
static const double NOT_WIDER = 2; /* likewise: a wide component that gathers stray rows is no spike */
static const double NO_ROWS = 0.5;

/* Deviations beyond the √d of a typical row. Rows that really coincide need only lie outside the other components. */
static const double FAR = 5, FAR_IF_TIED = 2;

/* The log of the sum over the lattice. `width` is σ² / h², and `place` is the mean in steps from a recorded value.
 * On an uneven lattice that is NaN, and the largest gain is assumed. */
static double lattice_gain(double width, double place)
{
    double off = isnan(place) ? 0 : place - round(place);
    double nearest_value_alone = -0.5 * (log(2 * M_PI * width) + off * off / width);
    double series = log1p(2 * exp(-2 * M_PI * M_PI * width) * fmax(0, cos(2 * M_PI * off)));
    return fmax(series, nearest_value_alone);
}

static double rounding_gain(const column_summary *columns, const fitd_gmm *model)
{
    double gain = 0;
    for (size_t k = 0; k < model->components; k++) {
        for (size_t j = 0; j < model->columns; j++) {
            const column_summary *summary = &columns[j];
            double width = model_variance(model, k, j) / summary->step / summary->step;
            double place = (model_mean(model, k)[j] - summary->on_lattice) / summary->step;
            gain += width < 1 ? model->weights[k] * summary->weight * lattice_gain(width, place) : 0;
        }
    }
    return gain;
}

typedef struct examination {
    const mixture *mixture;
    const fitd_gmm *model;
    fitd_gmm overall;        /* in the model's layout */
    double rows, drawn_rows; /* of the table, with weights as copies; and of those, the ones that the fit has seen */
    double *pooled;          /* the covariance of the components that are not suspect */
    double *work;            /* three covariances and five rows */
    bool *suspect;
} examination;

/* Pools the covariances of the components that are not suspect, and returns their share of the rows. */
static double pool_covariances(const examination *self)
{
    size_t size = fitd_gmm_covariance_size(self->model);
    double share = 0;
    memset(self->pooled, 0, size * sizeof(double));
    for (size_t k = 0; k < self->model->components; k++)
        share += self->suspect[k] ? 0 : self->model->weights[k];
    for (size_t k = 0; k < self->model->components; k++)
        for (size_t i = 0; !self->suspect[k] && i < size; i++)
            self->pooled[i] += self->model->weights[k] / share * model_covariance(self->model, k)[i];
    return share;
}

static bool is_thinner(const examination *self, size_t k, double share)
{
    size_t size = fitd_gmm_covariance_size(self->model);
    bool negative = false;
    for (size_t i = 0; i < size; i++) {
        self->work[i] = model_covariance(self->model, k)[i] - share * self->pooled[i];
        negative |= self->work[i] < 0;
    }
    return size > self->model->columns ? !linalg_cholesky(self->model->columns, self->work) : negative;
}

/* Whether the parameters that a component has to itself can fit its rows exactly, wherever they lie. */
static bool fits_exactly(const examination *self, size_t k)
{
    structure_letters letters = model_letters(self->model->structure);
    size_t d = self->model->columns, rows = letters.volume == 'V' || (letters.shape == 'V' && d > 1) ? 2 : 1;
    if (letters.orientation == 'V' && d > 1)
        rows = d + (letters.shape == 'V');
    return self->model->weights[k] * self->rows < (double)rows + 0.5;
}

static bool has_few_rows(const examination *self, size_t k)
{
    return round(self->model->weights[k] * self->drawn_rows) < FEW_ROWS * (double)(self->model->columns + 1);
}

static bool is_suspect(const examination *self, size_t k)
{
    double weight = self->model->weights[k];
    bool few = has_few_rows(self, k);
    if (self->mixture->floored[k])
        return few || (weight < SMALL_SHARE - 1e-9 && is_thinner(self, k, NARROW));
    return few && is_thinner(self, k, fits_exactly(self, k) ? NOT_WIDER : THIN);
}

/* A component of few rows is narrower than its group, and so other rows seem farther from it than they are. */
static bool is_far(const examination *self, size_t k)
{
    const fitd_gmm *model = self->model;
    bool tied = self->mixture->floored[k] && !fits_exactly(self, k);
    double least = sqrt((double)model->columns) + (tied ? FAR_IF_TIED : FAR);
    for (size_t other = 0; other < model->components; other++) {
        double widening = 1 + FEW_ROWS * (double)(model->columns + 1) / (model->weights[other] * self->drawn_rows);
        if (!self->suspect[other] &&
            gaussian_distance(self->mixture, other, model_mean(model, k), self->work) <= least * least * widening)
            return false;
    }
    return true;
}

/* The ratios of a reference's variances to a component's, largest first: with Σ = L Lᵀ, the eigenvalues of
 * L⁻¹ reference L⁻ᵀ. They last until the next call. */
static const double *narrowness(const examination *self, size_t k, const double *reference)
{
    size_t d = self->model->columns, size = fitd_gmm_covariance_size(self->model);
    double *factor = self->work, *half = factor + size, *whole = half + size, *ratios = whole + size;
    memcpy(factor, model_covariance(self->model, k), size * sizeof *factor);
    if (size == d) {
        for (size_t j = 0; j < d; j++)
            ratios[j] = reference[j] / factor[j];
        gsl_sort(ratios, 1, d);
        gsl_vector_reverse(&(gsl_vector){.size = d, .stride = 1, .data = ratios});
        return ratios;
    }
    linalg_cholesky(d, factor);
    linalg_solve_lower(view_dense(factor, d, d), view_dense(memcpy(half, reference, size * sizeof *half), d, d));
    for (size_t i = 0; i < size; i++)
        whole[i] = half[i % d * d + i / d];
    linalg_solve_lower(view_dense(factor, d, d), view_dense(whole, d, d));
    return linalg_eigen(d, whole, ratios, half, ratios + d) ? ratios : memset(ratios, 0, d * sizeof *ratios);
}

/* What each of a component's rows gains from the directions in which it is narrower than the others. For many rows it
 * is measured against the whole table, since a fit could otherwise lower it by cutting real groups into thin ones. */
static double spike_height(const examination *self, size_t k)
{
    bool few = has_few_rows(self, k);
    const double *ratios = narrowness(self, k, self->pooled);
    size_t directions = 0;
    while (directions < self->model->columns && ratios[directions] > (few ? 1 : 1 / NARROW))
        directions++;
    if (!few)
        ratios = narrowness(self, k, self->overall.covariances);
    double height = 0;
    for (size_t j = 0; j < directions; j++)
        height += ratios[j] > 1 ? log(ratios[j]) / 2 : 0;
    return height;
}

static void judge_components(fitd_run *run, const examination *self, double total_weight, degeneracy *result)
{
    size_t components = self->model->components;
    pool_covariances(self);
    for (size_t k = 0; k < components && fitd_check(run) == FITD_OK; k++)
        self->suspect[k] = is_suspect(self, k);
    if (!memchr(self->suspect, true, components))
        return;
    result->doubtful = pool_covariances(self) <= 0.5;
    bool has_pool = !result->doubtful;
    for (size_t k = 0; has_pool && k < components && fitd_check(run) == FITD_OK; k++) {
        if (!self->suspect[k])
            continue;
        result->doubtful = result->doubtful || !is_far(self, k);
        result->penalty += self->model->weights[k] * total_weight * spike_height(self, k);
    }
}

fitd_status degeneracy_judge(fitd_run *run, const degeneracy_context *context, const mixture *fit, degeneracy *result)
{
    const fitd_gmm *model = &fit->model;
    size_t size = fitd_gmm_covariance_size(model);
    examination self = {.mixture = fit, .model = model, .rows = context->rows, .drawn_rows = context->seen_rows};
    for (scratch block = {0}; scratch_next(run, &block);) {
        self.pooled = scratch_doubles(&block, size);
        self.work = scratch_doubles(&block, 3 * size + 5 * model->columns);
        self.suspect = scratch_take(&block, model->components, sizeof(bool));
    }
    if (!self.pooled || model_make(run, model, model->structure, 1, &self.overall) != FITD_OK)
        return fitd_status_of(run);
    model_assign(&self.overall, context->overall);
    memset(self.suspect, false, model->components);
    *result = (degeneracy){.penalty = rounding_gain(context->summary, model)};
    if (model->components > 1)
        judge_components(run, &self, context->total_weight, result);
    for (size_t k = 0; k < model->components; k++)
        result->doubtful |= model->weights[k] * context->rows < NO_ROWS;
    fitd_free(self.pooled);
    fitd_free(self.overall.weights);
    return fitd_status_of(run);
}
