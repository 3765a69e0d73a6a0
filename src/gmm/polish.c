/* The last runs of the search's choice.
 *
 * An automatic choice whose components have rows to spare is run on by maximum likelihood, and that is kept if it is the
 * same groups and no less sound. Otherwise the prior stays.
 *
 * Maximum-likelihood fits are compared with the floor at the data's resolution, which keeps spikes from winning. But that
 * floor also widens what is really narrow: a rare flag, a point mass, a thin line over whole numbers. So a floored choice
 * is run on with almost no floor. If it then collapses, a low floor may still sharpen groups that no row lies between. */
#include "gmm/polish.h"

#include <math.h>

#include "gmm/starts/split_merge.h"
#include "gmm/tuning.h"

static const double LOW_FLOOR = 1e-2;  /* a deviation of a twenty-fifth of a step */
static const double CLEAR_ROWS = 1e-3; /* the ambiguity of a row, on average */
static const double AMONG_OTHERS = 10; /* the log-likelihood that a row loses with its component, on average */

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
    final_run *second = final_make(run, setup, fit, 1);
    const size_t *split = &study.splits[study.splits[0] == smallest];
    if (!second || split_merge_start(run, &study, &smallest, 1, split, 1, &moved) != FITD_OK ||
        final_converge(second, &moved.moments, false, false) != FITD_OK)
        return fitd_status_of(run);
    if (evaluation_is_sound(&second->evaluation) && evaluation_beats(&second->evaluation, &(*result)->evaluation, 0))
        *result = second;
    return FITD_OK;
}

static bool has_rows_to_spare(const gmm_setup *setup, const fitd_gmm *fit)
{
    double parameters = (double)model_free_parameters(fit, fit->structure, 1);
    for (size_t k = 0; k < fit->components; k++)
        if (fit->weights[k] * setup->rules.m_step.prior.rows <= parameters)
            return false;
    return true;
}

/* A sample's fit moves on all rows in any case, so there the groups are not compared. */
static fitd_status drop_the_prior(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit, final_run **result)
{
    fitd_gmm kind = *fit;
    kind.pooling = FITD_UNPOOLED;
    final_run *plain = final_make(run, setup, &kind, COLLAPSE_FLOOR);
    if (plain && final_converge(plain, fit, false, true) == FITD_OK && evaluation_is_sound(&plain->evaluation) &&
        plain->em.stop < EM_ABANDONED && !mixture_any_floored(&plain->em.at.mixture) &&
        plain->evaluation.charges.penalty < plain->rules.m_step.prior.unit &&
        (setup->is_sampled || keeps_the_groups(run, setup, fit, plain)))
        *result = plain;
    return fitd_status_of(run);
}

fitd_status polish_choice(fitd_run *run, const gmm_setup *setup, search_result *found, final_run **result)
{
    const fitd_gmm *fit = &found->fit;
    *result = NULL;
    if (fit->pooling && has_rows_to_spare(setup, fit) && drop_the_prior(run, setup, fit, result) != FITD_OK)
        return fitd_status_of(run);
    if (!*result && (!(*result = final_make(run, setup, fit, 1)) ||
                     final_converge(*result, &found->start, false, false) != FITD_OK))
        return fitd_status_of(run);
    if (!(*result)->evaluation.valid)
        return FITD_OK;
    bool may_move = setup->options->max_iterations > 0;
    if (may_move && setup->is_sampled && move_starved_component(run, setup, result) != FITD_OK)
        return fitd_status_of(run);
    final_describe(*result, &found->candidates[found->chosen]);
    return may_move && mixture_any_floored(&(*result)->em.at.mixture) ? lower_the_floor(run, setup, result) : FITD_OK;
}
