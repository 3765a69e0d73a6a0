/* The run from the caller's `init`: filling in what that leaves out, and moving components that own no row. */
#include "gmm/init.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "gmm/starts/split_merge.h"
#include "gmm/tuning.h"

static const double NEARLY_SINGULAR = 1e-8, WIDENING = 1e-3; /* shares of each variance */

/* The data's covariance, as the covariance of a start. If it is all but singular, as across tight groups far apart, EM
 * would see nothing but its rounding, so it is widened. */
static void take_overall_covariance(const gmm_setup *setup, double *covariance)
{
    const fitd_gmm *overall = &setup->overall;
    size_t d = overall->columns, size = fitd_gmm_covariance_size(overall);
    memcpy(covariance, overall->covariances, size * sizeof *covariance);
    if (!model_has_correlations(overall))
        return;
    for (size_t j = 0; j < d; j++)
        covariance[j * d + j] *= 1 - NEARLY_SINGULAR;
    bool widen = !linalg_cholesky(d, covariance);
    memcpy(covariance, overall->covariances, size * sizeof *covariance);
    for (size_t j = 0; widen && j < d; j++)
        covariance[j * d + j] *= 1 + WIDENING;
}

/* The caller's start on the kept columns, with whatever it leaves out filled in. */
static fitd_status complete_init(fitd_run *run, const gmm_setup *setup, fitd_gmm *start)
{
    const fitd_gmm *init = setup->options->init, *layout = init->covariances ? init : &setup->overall;
    const size_t *kept = setup->dropped.kept, d = setup->overall.columns;
    if (model_make(run, &setup->overall, model_unconstrained(layout->structure), init->components, start) != FITD_OK)
        return fitd_status_of(run);
    size_t size = fitd_gmm_covariance_size(start);

    double total = 0;
    if (start->heavy_tails)
        *start->degrees_of_freedom = init->heavy_tails ? *init->degrees_of_freedom : NAN;
    for (size_t k = 0; init->weights && k < init->components; k++)
        total += init->weights[k];
    total = fabs(total - 1) < 1e-12 ? 1 : total;
    for (size_t k = 0; k < init->components; k++) {
        start->weights[k] = init->weights ? init->weights[k] / total : 1 / (double)init->components;
        for (size_t j = 0; j < d; j++)
            model_mean(start, k)[j] = model_mean(init, k)[kept[j]];
        double *covariance = model_covariance(start, k);
        if (!init->covariances && k == 0)
            take_overall_covariance(setup, covariance);
        else if (!init->covariances)
            memcpy(covariance, start->covariances, size * sizeof *covariance);
        for (size_t i = 0; init->covariances && i < d; i++) {
            covariance[i * model_variance_stride(start)] = model_variance(init, k, kept[i]);
            for (size_t j = 0; size > d && j < i; j++)
                covariance[i * d + j] = model_covariance(init, k)[kept[i] * init->columns + kept[j]];
        }
        if (size > d)
            linalg_mirror(d, covariance);
    }
    return FITD_OK;
}

/* Gives each component that owns no row half of one that can spare it. With too few of those, all start afresh. */
static fitd_status move_empty_components(fitd_run *run, const gmm_setup *setup, final_run *self, gmm_start *result)
{
    split_merge study;
    if (split_merge_study(run, setup, &self->em.at.mixture.model, self->moved, &study) != FITD_OK)
        return fitd_status_of(run);
    size_t empty = 0;
    while (empty < study.drop_count && study.parts[study.drops[empty]].rows == 0)
        empty++;
    self->moved += empty ? empty : 1;
    if (empty <= study.split_count)
        return split_merge_start(run, &study, study.drops, empty, study.splits, empty, result);
    start_views views;
    if (starts_prepare(run, setup, &views) != FITD_OK)
        return fitd_status_of(run);
    return starts_draw(run, setup, &views, study.components, 0, 1, result, &(size_t){0});
}

static fitd_status run_from_init(fitd_run *run, final_run *self)
{
    gmm_start from;
    if (complete_init(run, self->setup, &from.moments) != FITD_OK)
        return fitd_status_of(run);
    while (final_converge(self, &from.moments, self->moved == 0, false) == FITD_OK && self->em.stop == EM_EMPTIED &&
           self->moved < from.moments.components)
        if (move_empty_components(run, self->setup, self, &from) != FITD_OK)
            break;
    return fitd_status_of(run);
}

fitd_status init_choose(fitd_run *run, const gmm_setup *setup, search_result *found, final_run **result)
{
    fitd_gmm kinds[FITD_GMM_STRUCTURES];
    *found = (search_result){.count = criteria_list_kinds(setup, kinds), .chosen = FITD_NONE};
    found->candidates = fitd_alloc(run, found->count, sizeof *found->candidates);
    for (size_t i = 0; i < found->count && !fitd_failed(run); i++) {
        fitd_gmm_candidate *own = &found->candidates[i];
        kinds[i].components = setup->options->init->components;
        *own = (fitd_gmm_candidate){.failure = criteria_obstacle(setup, &kinds[i]), .score = INFINITY, .refined = true};
        criteria_fill(setup, &kinds[i], (row_totals){0}, own);
        final_run *last = own->failure ? NULL : final_make(run, setup, &kinds[i], COLLAPSE_FLOOR);
        if (!last || run_from_init(run, last) != FITD_OK)
            continue;
        own->failure = last->evaluation.valid ? NULL : "the start has no finite likelihood";
        if (own->failure)
            continue;
        final_describe(last, own);
        if (found->chosen == FITD_NONE || own->score < found->candidates[found->chosen].score) {
            found->chosen = i;
            *result = last;
        }
    }
    return fitd_status_of(run);
}
