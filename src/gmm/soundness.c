/* Judging a fit.
 *
 * A component is suspect if it is floored and small, or has few rows and is far thinner in some direction than the
 * components are on average. A count of rows alone will not do: real groups of three exist. A suspect that lies far
 * from all sound components is a real outlier or point mass; any other makes the fit doubtful.
 *
 * Values recorded in steps of h lie on a lattice. Summed over it, h times a Gaussian's density is not 1 but about
 *
 *     1 + 2 exp(−2π² σ² / h²) cos(2π (μ − a recorded value) / h)        (Poisson's summation formula),
 *
 * so narrow components that sit on recorded values gain up to 0.08 for each row from nothing. With thousands of rows
 * that outweighs any criterion's penalty, so it is taken off before fits are compared. */
#include "gmm/soundness.h"

#include <math.h>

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

static bool is_thin(const fitd_gmm *model, size_t k, const double *pooled, double *work)
{
    size_t size = fitd_gmm_spread_size(model);
    bool thin = false;
    for (size_t i = 0; i < size; i++) {
        work[i] = model_spread(model, k)[i] - THIN * pooled[i];
        thin |= work[i] < 0;
    }
    return size > model->columns ? !linalg_cholesky(model->columns, work) : thin;
}

static bool is_far(const mixture *own, size_t k, const bool *suspect, double *work)
{
    double least = sqrt((double)own->model.columns) + FAR;
    for (size_t other = 0; other < own->model.components; other++)
        if (!suspect[other] && mixture_distance(own, other, model_mean(&own->model, k), work) <= least * least)
            return false;
    return true;
}

static bool is_doubtful(const mixture *own, double rows, double *work)
{
    const fitd_gmm *model = &own->model;
    size_t size = fitd_gmm_spread_size(model);
    double *pooled = work + size, small = fmin(SMALL_SHARE, 0.5 / (double)model->components), sound_share = 0;
    bool suspect[FITD_GMM_MAX_COMPONENTS];
    for (size_t i = 0; i < size; i++) {
        pooled[i] = 0;
        for (size_t k = 0; k < model->components; k++)
            pooled[i] += model->weights[k] * model_spread(model, k)[i];
    }
    for (size_t k = 0; k < model->components; k++) {
        bool few = model->weights[k] * rows < FEW_ROWS * (double)(model->columns + 1);
        suspect[k] = own->floored[k] ? few || model->weights[k] < small : few && is_thin(model, k, pooled, work);
        sound_share += suspect[k] ? 0 : model->weights[k];
    }
    for (size_t k = 0; k < model->components; k++)
        if (suspect[k] && (sound_share <= 0.5 || !is_far(own, k, suspect, work)))
            return true;
    return false;
}

verdict soundness_judge(const gmm_problem *problem, const em_run *em, double *work)
{
    const mixture *own = &em->at.mixture;
    /* Weights count as copies of rows, but on a sample a component can collapse onto the few rows that were drawn. */
    double all = fmax((double)problem->rows.count, problem->rows.total_weight);
    double rows = all * (double)em->rules->rows->count / (double)problem->rows.count;
    bool doubtful = own->model.components > 1 && is_doubtful(own, rows, work);
    for (size_t k = 0; k < own->model.components; k++)
        doubtful |= own->model.weights[k] * all < NO_ROWS;
    return (verdict){.doubtful = doubtful, .rounding = rounding_gain(problem, &own->model)};
}
