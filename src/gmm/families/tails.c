/* The signs of heavy tails in a fit. */
#include "gmm/families/tails.h"

#include "gmm/families/gaussian/gaussian.h"
#include "gmm/families/mixture.h"
#include "gmm/tuning.h"

/* Against the largest component, in some column. */
static bool is_scattered(const fitd_gmm *fit, size_t k)
{
    size_t largest = 0;
    for (size_t other = 1; other < fit->components; other++)
        largest = fit->weights[other] > fit->weights[largest] ? other : largest;
    for (size_t j = 0; j < fit->columns; j++)
        if (model_variance(fit, k, j) > SCATTERED * SCATTERED * model_variance(fit, largest, j))
            return true;
    return false;
}

bool tails_has_strays(const fitd_gmm *fit, double rows)
{
    for (size_t k = 0; k < fit->components; k++) {
        double own = fit->weights[k] * rows;
        bool is_small = fit->weights[k] < STRAY_SHARE && own < FEW_ROWS_PER_COLUMN * (double)(fit->columns + 1);
        if (is_small && fit->columns > 0 && (round(own) <= 2 || is_scattered(fit, k)))
            return true;
    }
    return false;
}

/* It is much the wider, and the other's centre lies as near as an average row of its own. */
static bool surrounds(const mixture *fit, size_t k, size_t other, double *work)
{
    const fitd_gmm *model = &fit->model;
    double d = (double)model->columns, log_ratio = 0;
    for (size_t j = 0; j < model->columns; j++)
        log_ratio += log(model_variance(model, k, j) / model_variance(model, other, j));
    return log_ratio > d * log(HALO_WIDTH) && gaussian_distance(fit, k, model_mean(model, other), work) < d;
}

bool tails_has_halo(fitd_run *run, const fitd_gmm *fit)
{
    mixture prepared;
    double *work = fitd_alloc(run, fit->columns, sizeof *work);
    if (!work || fit->columns == 0 || mixture_of(run, fit, false, &prepared) != FITD_OK)
        return false;
    for (size_t k = 0; k < fit->components && fitd_check(run) == FITD_OK; k++)
        for (size_t other = 0; other < fit->components; other++)
            if (other != k && surrounds(&prepared, k, other, work))
                return true;
    return false;
}
