/* The last runs of the search's choice, and the floor under which they end.
 *
 * Fits are compared with the floor at the data's resolution, which keeps spikes from winning. But that floor also
 * widens what is really narrow: a rare flag, a point mass, a thin line over whole numbers. So a floored winner is run
 * on with almost no floor. If it then collapses, it is run on with a low floor instead. Either result is kept only if
 * the components still hold the rows that they held, or no row is in doubt: a spike inside another group fails both. */
#include "gmm/polish.h"

#include <math.h>

#include "gmm/starts/split_merge.h"

static const double SAME_ROWS = 0.05;  /* the largest change of a weight, relative to it */
static const double CLEAR_ROWS = 1e-3; /* the ambiguity of a row, on average */
static const double AMONG_OTHERS = 10; /* the log-likelihood that a row loses with its component, on average */

static bool keeps_the_groups(const final_run *self, const final_run *before)
{
    if (self->em.stop == EM_INVALID || em_log_likelihood(&self->em) < em_log_likelihood(&before->em))
        return false;
    if (self->em.at.statistics.totals.ambiguity < CLEAR_ROWS * self->rules.source->total_weight)
        return true;
    const fitd_gmm *now = &self->em.at.mixture.model, *then = &before->em.at.mixture.model;
    for (size_t k = 0; k < now->components; k++)
        if (!(fabs(now->weights[k] - then->weights[k]) <= SAME_ROWS * then->weights[k]))
            return false;
    return true;
}

static fitd_status lower_the_floor(fitd_run *run, const gmm_setup *setup, final_run **result)
{
    const final_run *floored = *result;
    const fitd_gmm *fit = &floored->em.at.mixture.model;
    for (int attempt = 0; attempt < 2 && *result == floored; attempt++) {
        final_run *lowered =
            final_make(run, setup, fit->structure, fit->components, attempt ? FINAL_LOW_FLOOR : FINAL_COLLAPSE_FLOOR);
        if (!lowered || final_converge(lowered, fit, true, attempt == 0) != FITD_OK)
            return fitd_status_of(run);
        if (keeps_the_groups(lowered, floored) && (attempt || !mixture_any_floored(&lowered->em.at.mixture))) {
            lowered->degeneracy = floored->degeneracy;
            *result = lowered;
        }
    }
    return FITD_OK;
}

/* A component that only fitted the noise of a sample starves on the whole table: it keeps fewer rows than it has
 * parameters, and those lie among the others. It then gets a second chance, as half of another. */
static fitd_status move_starved_component(fitd_run *run, const gmm_setup *setup, final_run **result)
{
    const fitd_gmm *fit = &(*result)->em.at.mixture.model;
    size_t smallest = 0;
    for (size_t k = 1; k < fit->components; k++)
        smallest = fit->weights[k] < fit->weights[smallest] ? k : smallest;
    double parameters = (double)model_free_parameters(fit, fit->structure, fit->components);
    if (fit->weights[smallest] * (double)(setup->source.count * fit->components) >= parameters)
        return FITD_OK;
    split_merge study;
    gmm_start moved;
    if (split_merge_study(run, setup, fit, 0, &study) != FITD_OK || study.split_count < 2 ||
        !(study.parts[smallest].drop_loss < AMONG_OTHERS * fit->weights[smallest] * setup->source.total_weight))
        return fitd_status_of(run);
    final_run *second = final_make(run, setup, fit->structure, fit->components, FINAL_FULL_FLOOR);
    const size_t *split = &study.splits[study.splits[0] == smallest];
    if (!second || split_merge_start(run, &study, &smallest, 1, split, 1, &moved) != FITD_OK ||
        final_converge(second, &moved.moments, false, false) != FITD_OK)
        return fitd_status_of(run);
    if (second->em.stop != EM_INVALID && !second->degeneracy.doubtful &&
        ((*result)->degeneracy.doubtful || em_log_likelihood(&second->em) > em_log_likelihood(&(*result)->em)))
        *result = second;
    return FITD_OK;
}

fitd_status polish_choice(fitd_run *run, const gmm_setup *setup, fitd_gmm_structure structure, const fitd_gmm *start,
                          final_run **result)
{
    final_run *self = *result = final_make(run, setup, structure, start->components, FINAL_FULL_FLOOR);
    if (!self || final_converge(self, start, false, false) != FITD_OK)
        return fitd_status_of(run);
    if (self->em.stop == EM_INVALID || setup->options->max_iterations == 0)
        return FITD_OK;
    if (setup->is_sampled && move_starved_component(run, setup, result) != FITD_OK)
        return fitd_status_of(run);
    return mixture_any_floored(&(*result)->em.at.mixture) ? lower_the_floor(run, setup, result) : FITD_OK;
}
