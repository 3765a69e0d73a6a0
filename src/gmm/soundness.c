/* Judging a fit.
 *
 * A component is suspect if it is floored and small, if its own parameters can fit its rows exactly, or if it has few
 * rows and is far thinner in some direction than the components are on average. A count of rows alone will not do:
 * real groups of three exist. A suspect that lies far from all sound components is a real outlier or point mass, and
 * any other makes the fit doubtful. Even a real outlier earns nothing from the height of its spike, so it gets a
 * component only where that helps the other rows by more than the criterion charges.
 *
 * Values recorded in steps of h lie on a lattice. Summed over it, h times a Gaussian's density is not 1 but about
 *
 *     1 + 2 exp(−2π² σ² / h²) cos(2π (μ − a recorded value) / h)        (Poisson's summation formula),
 *
 * so narrow components that sit on recorded values gain up to 0.08 for each row from nothing. With thousands of rows
 * that outweighs any criterion's penalty, so it is taken off before fits are compared. */
#include "gmm/soundness.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

static const double FEW_ROWS = 5;      /* for each column and one more */
static const double SMALL_SHARE = 0.1; /* of the rows, or half an equal share if that is less */
static const double THIN = 0.002;      /* of the pooled variance */
static const double FAR = 5;           /* deviations, beyond the √d of a typical row */
static const double NO_ROWS = 0.5;

static double rounding_gain(const gmm_problem *problem, const fitd_gmm *model)
{
    double gain = 0;
    for (size_t k = 0; k < model->components; k++) {
        for (size_t j = 0; j < model->columns; j++) {
            const column_facts *facts = &problem->facts[j];
            double width = model_variance(model, k, j) / facts->step / facts->step;
            if (!(width < 1))
                continue;
            double phase = 2 * M_PI * (model_mean(model, k)[j] - facts->low) / facts->step;
            gain += model->weights[k] * facts->weight * log1p(2 * exp(-2 * M_PI * M_PI * width) * fmax(0, cos(phase)));
        }
    }
    return gain;
}

/* log det(spread − share × other), or NaN unless that is positive definite. */
static double log_determinant_less(const fitd_gmm *model, const double *spread, double share, const double *other,
                                   double *work)
{
    size_t d = model->columns, size = fitd_gmm_spread_size(model);
    for (size_t i = 0; i < size; i++)
        work[i] = spread[i] - share * other[i];
    if (size > d)
        return linalg_cholesky(d, work) ? linalg_log_determinant(d, work) : NAN;
    for (size_t j = 0; j < d; j++)
        if (!(work[j] > 0))
            return NAN;
    return linalg_log_product(d, work, 1);
}

/* The rows that the parameters which a component has to itself can fit exactly. */
static double rows_fitted_exactly(const fitd_gmm *model)
{
    structure_letters letters = model_letters(model->structure);
    if (letters.orientation == 'V' && model->columns > 1)
        return (double)model->columns + (letters.shape == 'V');
    return letters.volume == 'V' || (letters.shape == 'V' && model->columns > 1) ? 2 : 1;
}

typedef struct trial {
    const mixture *mixture;
    double rows;
    double *pooled, *work;
    bool suspect[FITD_GMM_MAX_COMPONENTS];
} trial;

static bool has_few_rows(const trial *self, size_t k)
{
    const fitd_gmm *model = &self->mixture->model;
    return model->weights[k] * self->rows < FEW_ROWS * (double)(model->columns + 1);
}

static bool is_suspect(const trial *self, size_t k)
{
    const fitd_gmm *model = &self->mixture->model;
    if (self->mixture->floored[k])
        return has_few_rows(self, k) || model->weights[k] < fmin(SMALL_SHARE, 0.5 / (double)model->components);
    return has_few_rows(self, k) &&
           (model->weights[k] * self->rows < rows_fitted_exactly(model) + 0.5 ||
            isnan(log_determinant_less(model, model_spread(model, k), THIN, self->pooled, self->work)));
}

/* A component of few rows is narrower than its group, and so other rows seem farther from it than they are. */
static bool is_far(const trial *self, size_t k)
{
    const fitd_gmm *model = &self->mixture->model;
    double least = sqrt((double)model->columns) + FAR;
    for (size_t other = 0; other < model->components; other++) {
        double widening = 1 + FEW_ROWS * (double)(model->columns + 1) / (model->weights[other] * self->rows);
        if (!self->suspect[other] &&
            mixture_distance(self->mixture, other, model_mean(model, k), self->work) <= least * least * widening)
            return false;
    }
    return true;
}

/* What each of a component's rows gains from its being narrower than the pooled covariance. */
static double spike_height(const trial *self, size_t k)
{
    const fitd_gmm *model = &self->mixture->model;
    double pooled = log_determinant_less(model, self->pooled, 0, self->pooled, self->work);
    return fmax(0, (pooled - log_determinant_less(model, model_spread(model, k), 0, self->pooled, self->work)) / 2);
}

static verdict judge_components(trial *self, double total_weight)
{
    const fitd_gmm *model = &self->mixture->model;
    size_t size = fitd_gmm_spread_size(model);
    memset(self->pooled, 0, size * sizeof(double));
    for (size_t k = 0; k < model->components; k++)
        for (size_t i = 0; i < size; i++)
            self->pooled[i] += model->weights[k] * model_spread(model, k)[i];
    double sound_share = 0;
    for (size_t k = 0; k < model->components; k++) {
        self->suspect[k] = is_suspect(self, k);
        sound_share += self->suspect[k] ? 0 : model->weights[k];
    }
    verdict result = {.doubtful = false};
    for (size_t k = 0; k < model->components; k++) {
        if (!self->suspect[k])
            continue;
        result.doubtful = result.doubtful || sound_share <= 0.5 || !is_far(self, k);
        if (has_few_rows(self, k))
            result.unearned += model->weights[k] * total_weight * spike_height(self, k);
    }
    return result;
}

verdict soundness_judge(const gmm_problem *problem, const em_run *em, double *work)
{
    const fitd_gmm *model = &em->at.mixture.model;
    /* Weights count as copies of rows, but on a sample a component can collapse onto the few rows that were drawn. */
    double all = fmax((double)problem->rows.count, problem->rows.total_weight);
    trial self;
    self.mixture = &em->at.mixture;
    self.rows = all * (double)em->rules->rows->count / (double)problem->rows.count;
    self.pooled = work;
    self.work = work + fitd_gmm_spread_size(model);
    verdict result = model->components > 1 ? judge_components(&self, problem->rows.total_weight) : (verdict){0};
    for (size_t k = 0; k < model->components; k++)
        result.doubtful |= model->weights[k] * all < NO_ROWS;
    result.unearned += rounding_gain(problem, model);
    return result;
}
