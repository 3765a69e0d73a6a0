/* The last runs of the search's choice.
 *
 * An automatic choice whose components have rows to spare is run on by maximum likelihood, and that is kept if it is the
 * same groups and no less sound. Otherwise the prior stays. Components that have starved get a second chance.
 *
 * Maximum-likelihood fits are compared with the floor at the data's resolution, which keeps spikes from winning. But that
 * floor also widens what is really narrow: a rare flag, a point mass, a thin line over whole numbers. So a floored choice
 * is run on with almost no floor. If it then collapses, a low floor may still sharpen groups that no row lies between. */
#include "gmm/polish.h"

#include <math.h>

#include <gsl/gsl_statistics_double.h>

#include "gmm/starts/split_merge.h"
#include "gmm/starts/starved.h"
#include "gmm/tuning.h"

static const double LOW_FLOOR = 1e-2;  /* a deviation of a twenty-fifth of a step */
static const double CLEAR_ROWS = 1e-3; /* the ambiguity of a row, on average */
static const double EMPTY_ROWS = 0.9;  /* a component that holds one far row has all of it */

static bool is_clear(const final_run *self)
{
    return self->totals.ambiguity < CLEAR_ROWS * self->rules.source->total_weight;
}

/* Whether a run that went on from a fit has left the rows of the sample in their groups. */
static bool keeps_the_groups(fitd_run *run, const gmm_setup *setup, const fitd_gmm *before, const final_run *self)
{
    const tiles *sample = &setup->sample;
    int32_t *then = split_merge_labels(run, setup, before),
            *now = split_merge_labels(run, setup, &self->em.at.mixture.model);
    double moved = 0;
    for (size_t row = 0; row < sample->count && !fitd_failed(run); row++)
        moved += then[row] != now[row] ? tiles_row_weight(sample, row) : 0;
    return !fitd_failed(run) && moved <= SAME_ROWS * sample->total_weight;
}

static fitd_status lower_the_floor(fitd_run *run, const gmm_setup *setup, final_run **result)
{
    const final_run *floored = *result;
    const fitd_gmm *fit = &floored->em.at.mixture.model;
    for (int attempt = 0; attempt < 2 && *result == floored; attempt++) {
        final_run *lowered = final_make(run, setup, fit, attempt ? LOW_FLOOR : COLLAPSE_FLOOR);
        if (!lowered || final_converge(lowered, fit, true, attempt == 0) != FITD_OK)
            return fitd_status_of(run);
        if (!lowered->evaluation.valid || em_objective(&lowered->em) < em_objective(&floored->em))
            continue;
        if (attempt ? is_clear(lowered)
                    : !mixture_any_floored(&lowered->em.at.mixture) && keeps_the_groups(run, setup, fit, lowered))
            *result = lowered;
    }
    return fitd_status_of(run);
}

/* The weight of a component that has as many rows as parameters. */
static double ample_weight(const gmm_setup *setup, const fitd_gmm *fit)
{
    return (double)model_free_parameters(fit, fit->structure, fit->components) /
           (double)(setup->source.count * fit->components);
}

/* A component that only fitted the noise of a sample starves on the whole table. It then gets a second chance. */
static fitd_status retry_starved(fitd_run *run, const gmm_setup *setup, final_run **result)
{
    const fitd_gmm *fit = &(*result)->em.at.mixture.model;
    gmm_start moved;
    final_run *second =
        starved_move(run, setup, fit, ample_weight(setup, fit), &moved) ? final_make(run, setup, fit, 1) : NULL;
    if (!second || final_converge(second, &moved.moments, false, false) != FITD_OK)
        return fitd_status_of(run);
    if (evaluation_is_sound(&second->evaluation) && evaluation_beats(&second->evaluation, &(*result)->evaluation, 0))
        *result = second;
    return FITD_OK;
}

/* A count that was asked for must not end with empty components, even where the evidence is for fewer. */
static fitd_status fill_empty(fitd_run *run, const gmm_setup *setup, final_run **result)
{
    const fitd_gmm *fit = &(*result)->em.at.mixture.model;
    double least = EMPTY_ROWS / fmax((double)setup->source.count, setup->source.total_weight);
    gmm_start moved;
    final_run *held = starved_move(run, setup, fit, least, &moved) ? final_make(run, setup, fit, 1) : NULL;
    if (!held)
        return fitd_status_of(run);
    held->rules.m_step.prior.is_held = true;
    if (final_converge(held, &moved.moments, false, false) == FITD_OK && held->evaluation.valid &&
        gsl_stats_min(held->em.at.mixture.model.weights, 1, fit->components) >
            gsl_stats_min(fit->weights, 1, fit->components))
        *result = held;
    return fitd_status_of(run);
}

static bool has_rows_to_spare(const gmm_setup *setup, const fitd_gmm *fit)
{
    double parameters = (double)model_free_parameters(fit, fit->structure, 1);
    for (size_t k = 0; k < fit->components; k++)
        if (fit->weights[k] * setup->rules.m_step.prior.rows <= parameters)
            return false;
    return true;
}

/* The prior starves components that the evidence does not need, so a count that was asked for is first filled up again. A
 * large table's fit moves in its last run in any case, so there the groups are not compared. */
static fitd_status drop_the_prior(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit, final_run **result)
{
    fitd_gmm kind = *fit;
    kind.pooling = FITD_UNPOOLED;
    gmm_start moved;
    if (setup_is_large(setup) && setup->options->count_length == 1 &&
        starved_move(run, setup, fit, ample_weight(setup, fit), &moved))
        fit = &moved.moments;
    if (fitd_failed(run) || !has_rows_to_spare(setup, fit))
        return fitd_status_of(run);
    final_run *plain = final_make(run, setup, &kind, COLLAPSE_FLOOR);
    if (plain && final_converge(plain, fit, false, true) == FITD_OK && evaluation_is_sound(&plain->evaluation) &&
        plain->em.stop < EM_ABANDONED && !mixture_any_floored(&plain->em.at.mixture) &&
        plain->evaluation.charges.penalty < plain->rules.m_step.prior.unit &&
        (setup_is_large(setup) || keeps_the_groups(run, setup, fit, plain)))
        *result = plain;
    return fitd_status_of(run);
}

fitd_status polish_choice(fitd_run *run, const gmm_setup *setup, search_result *found, final_run **result)
{
    const fitd_gmm *fit = &found->fit;
    *result = NULL;
    if (fit->pooling && drop_the_prior(run, setup, fit, result) != FITD_OK)
        return fitd_status_of(run);
    if (!*result && (!(*result = final_make(run, setup, fit, 1)) ||
                     final_converge(*result, &found->start, false, false) != FITD_OK))
        return fitd_status_of(run);
    if (!(*result)->evaluation.valid)
        return FITD_OK;
    bool may_move = setup->options->max_iterations > 0;
    if (may_move && setup->is_sampled && retry_starved(run, setup, result) != FITD_OK)
        return fitd_status_of(run);
    if (may_move && (*result)->em.at.mixture.prior && setup->options->count_length == 1 &&
        fill_empty(run, setup, result) != FITD_OK)
        return fitd_status_of(run);
    final_describe(*result, &found->candidates[found->chosen]);
    return may_move && mixture_any_floored(&(*result)->em.at.mixture) ? lower_the_floor(run, setup, result) : FITD_OK;
}
