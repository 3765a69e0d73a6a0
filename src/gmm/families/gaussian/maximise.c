/* The M-step, with a floor under the variances.
 *
 * The likelihood grows without bound as a component shrinks onto a few rows, so each covariance must stay above a
 * diagonal floor F: Σ − F positive semidefinite. The best such Σ comes from raising the eigenvalues of F^(−½) S F^(−½)
 * to 1. Unlike a ridge, this leaves a sound covariance exactly as it was. */

#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "gmm/families/gaussian/structure.h"

size_t gaussian_work_size(const fitd_gmm *model)
{
    return structure_work_size(model) + 2 * model->columns;
}

static double floor_at(const double *floor, const double *matrix, size_t d, size_t j)
{
    double relative = GAUSSIAN_THINNEST * matrix[j * d + j];
    return relative > floor[j] ? relative : floor[j];
}

static bool matrix_is_low(size_t d, const double *matrix, const double *floor, double *work)
{
    memcpy(work, matrix, d * d * sizeof *work);
    for (size_t j = 0; j < d; j++)
        work[j * d + j] -= floor_at(floor, matrix, d, j);
    return isnan(gaussian_factorise(d, work, work, NULL));
}

/* Adds only what is lacking in each low direction, which keeps the rest of a badly scaled matrix exact. */
static void raise_matrix(size_t d, double *matrix, const double *floor, double *work)
{
    double *scaled = work, *vectors = scaled + d * d, *values = vectors + d * d, *roots = values + d;
    for (size_t j = 0; j < d; j++)
        roots[j] = sqrt(floor_at(floor, matrix, d, j));
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j < d; j++)
            scaled[i * d + j] = matrix[i * d + j] / roots[i] / roots[j];
    if (!linalg_eigen(d, scaled, values, vectors, roots + d))
        return;
    size_t count = 0;
    for (size_t low = 0; low < d; low++) {
        for (size_t i = 0; values[low] < 1 && i < d; i++)
            scaled[count * d + i] = sqrt(1 - values[low]) * vectors[i * d + low] * roots[i];
        count += values[low] < 1;
    }
    linalg_add_square(1, view_dense(scaled, count, d), view_dense(matrix, d, d));
    linalg_mirror(d, matrix);
}

/* Says whether a component is under the floor, and raises it if asked. A round one keeps its shape: it is held to the
 * floor's volume. */
static bool is_low(const fitd_gmm *model, size_t k, const double *floor, bool raise, double *work)
{
    size_t d = model->columns;
    double *covariance = model_covariance(model, k);
    bool low = false;
    if (fitd_gmm_covariance_size(model) > d) {
        low = matrix_is_low(d, covariance, floor, work);
        if (low && raise)
            raise_matrix(d, covariance, floor, work);
        return low;
    }
    bool round = model_letters(model->structure).shape == 'I';
    double round_floor = round ? exp(linalg_log_product(d, floor, 1) / (double)d) : 0;
    for (size_t j = 0; j < d; j++) {
        double least = round ? round_floor : floor[j];
        low |= !(covariance[j] >= least);
        if (raise && covariance[j] < least)
            covariance[j] = least;
    }
    return low;
}

/* Sets self->floored, and says whether any component is. */
static bool mark_low(fitd_run *run, mixture *self, const double *floor, bool raise, double *work)
{
    const fitd_gmm *model = &self->model;
    structure_letters letters = model_letters(model->structure);
    bool all_equal = letters.volume == 'E' && letters.shape != 'V' && letters.orientation != 'V';
    for (size_t k = 0; k < model->components && fitd_check(run) == FITD_OK; k++) {
        self->floored[k] = all_equal && k > 0 ? self->floored[0] : is_low(model, k, floor, raise, work);
        if (all_equal && k > 0)
            memcpy(model_covariance(model, k), model->covariances, fitd_gmm_covariance_size(model) * sizeof(double));
    }
    return memchr(self->floored, true, model->components) != NULL;
}

/* Whether raising each covariance by itself keeps the structure. */
static bool can_raise_afterwards(fitd_gmm_structure structure)
{
    structure_letters letters = model_letters(structure);
    return letters.shape == 'I' ||
           (letters.volume == letters.shape && (letters.orientation == 'I' || letters.orientation == letters.shape));
}

static void load(const m_step_rules *rules, const mixture *previous, mixture *next)
{
    fitd_gmm *model = &next->model;
    for (size_t i = 0; rules->inflation != 1 && i < model->components * fitd_gmm_covariance_size(model); i++)
        model->covariances[i] *= rules->inflation;
    if (!previous)
        return;
    gaussian_factors from = gaussian_factors_of(previous), to = gaussian_factors_of(next);
    memcpy(to.volumes, from.volumes, model->components * sizeof(double));
    if (to.axes)
        memcpy(to.axes, from.axes, model->columns * model->columns * sizeof(double));
}

static bool impose(fitd_run *run, const m_step_rules *rules, mixture *next, bool resume, double *work)
{
    if (!structure_impose(run, next, resume, work))
        return false;
    for (size_t k = 0; rules->regularization > 0 && k < next->model.components; k++)
        for (size_t j = 0; j < next->model.columns; j++)
            model_covariance(&next->model, k)[j * model_variance_stride(&next->model)] += rules->regularization;
    return true;
}

bool gaussian_maximise(fitd_run *run, const m_step_rules *rules, const fitd_gmm *moments, const mixture *previous,
                       mixture *next, double *work)
{

    if (next->prior)
        return gaussian_pool(run, previous, next, work);
    bool afterwards = can_raise_afterwards(next->model.structure);
    load(rules, previous, next);
    bool imposed = impose(run, rules, next, previous != NULL, work);
    bool low = !imposed || mark_low(run, next, rules->floor, afterwards, work);
    if (low && !afterwards) {
        /* The other structures are fitted again, to moments that have been raised. */
        model_assign(&next->model, moments);
        load(rules, previous, next);
        for (size_t k = 0; k < next->model.components && fitd_check(run) == FITD_OK; k++) {
            bool raised = is_low(&next->model, k, rules->floor, true, work);
            next->floored[k] = imposed ? next->floored[k] : raised;
        }
        imposed = impose(run, rules, next, previous != NULL, work);
    }
    return imposed;
}
