/* The run from the caller's `init`: filling in what that leaves out, and moving components that own no row. */
#include "gmm/init.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "gmm/search/regroup.h"

static const double NEARLY_SINGULAR = 1e-8, WIDENING = 1e-3; /* shares of each variance */

/* The data's covariance, as the spread of a start. If it is all but singular, as across tight groups far apart, EM
 * would see nothing but its rounding, so it is widened. */
static void take_overall_spread(const gmm_problem *problem, double *spread)
{
    const fitd_gmm *overall = &problem->overall;
    size_t d = overall->columns, size = fitd_gmm_spread_size(overall);
    memcpy(spread, overall->spreads, size * sizeof *spread);
    for (size_t j = 0; size > d && j < d; j++)
        spread[j * d + j] *= 1 - NEARLY_SINGULAR;
    bool widen = size > d && !linalg_cholesky(d, spread);
    memcpy(spread, overall->spreads, size * sizeof *spread);
    for (size_t j = 0; widen && j < d; j++)
        spread[j * d + j] *= 1 + WIDENING;
}

/* The caller's start on the kept columns, with whatever it leaves out filled in. */
static fitd_status complete_init(fitd_run *run, const gmm_problem *problem, fitd_gmm *start)
{
    const fitd_gmm *init = problem->options->init, *layout = init->spreads ? init : &problem->overall;
    const size_t *kept = problem->aside.kept, d = problem->rows.columns;
    if (model_make(run, model_unconstrained(layout->structure), init->components, d, start) != FITD_OK)
        return fitd_status_of(run);
    size_t size = fitd_gmm_spread_size(start);
    double total = 0;
    for (size_t k = 0; init->weights && k < init->components; k++)
        total += init->weights[k];
    total = fabs(total - 1) < 1e-12 ? 1 : total;
    for (size_t k = 0; k < init->components; k++) {
        start->weights[k] = init->weights ? init->weights[k] / total : 1 / (double)init->components;
        for (size_t j = 0; j < d; j++)
            model_mean(start, k)[j] = model_mean(init, k)[kept[j]];
        double *spread = model_spread(start, k);
        if (!init->spreads && k == 0)
            take_overall_spread(problem, spread);
        else if (!init->spreads)
            memcpy(spread, start->spreads, size * sizeof *spread);
        for (size_t i = 0; init->spreads && i < d; i++) {
            spread[i * model_variance_stride(start)] = model_variance(init, k, kept[i]);
            for (size_t j = 0; size > d && j < i; j++)
                spread[i * d + j] = model_spread(init, k)[kept[i] * init->columns + kept[j]];
        }
        if (size > d)
            linalg_mirror(d, spread);
    }
    return FITD_OK;
}

/* Gives each component that owns no row half of one that can spare it. With too few of those, all start afresh. */
static fitd_status move_empty_components(fitd_run *run, const gmm_problem *problem, final_run *self, gmm_start *result)
{
    regrouping study;
    if (regroup_study(run, problem, &self->em.at.mixture.model, self->moved, &study) != FITD_OK)
        return fitd_status_of(run);
    size_t empty = 0;
    while (empty < study.drop_count && study.parts[study.drops[empty]].rows == 0)
        empty++;
    self->moved += empty ? empty : 1;
    if (empty <= study.split_count)
        return regroup_start(run, &study, study.drops, empty, study.splits, empty, result);
    start_views views;
    if (starts_prepare(run, problem, &views) != FITD_OK)
        return fitd_status_of(run);
    return starts_draw(run, problem, &views, study.components, 0, 1, result, &(size_t){0});
}

fitd_status init_run(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure, final_run **result)
{
    size_t components = problem->options->init->components;
    final_run *self = *result = final_make(run, problem, structure, components, FINAL_COLLAPSE_FLOOR);
    gmm_start from;
    if (!self || complete_init(run, problem, &from.moments) != FITD_OK)
        return fitd_status_of(run);
    while (final_converge(run, problem, &from.moments, self->moved == 0,
                          self->moved < components ? UNTIL_EMPTIED : TO_THE_END, self) == FITD_OK &&
           self->em.state == EM_EMPTIED && self->moved < components)
        if (move_empty_components(run, problem, self, &from) != FITD_OK)
            break;
    return fitd_status_of(run);
}
