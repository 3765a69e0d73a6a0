/* Resampling the rows, and fitting each resample twice.
 *
 * EM from the fit itself gives the parameters, as in Basford and others (1997). A search from fresh starts as well shows
 * whether other groups would have been found, which Hennig (2007) measures by the Jaccard overlap. Either way the
 * components are matched to the fit's by that overlap, on the original rows. */
#include "gmm/report/resampling.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "gmm/report/order.h"
#include "gmm/report/replicate.h"
#include "gmm/starts/split_merge.h"
#include "gmm/tuning.h"

/* The log-likelihood that a refit may leave, in rows' worth. Its parameters are then within √(2 × this) standard errors of
 * the optimum. */
static const double PRECISION = 1e-3;

typedef struct resampling {
    fitd_run *owner;
    const gmm_setup *setup;
    const em_run *em;
    const size_t *order;
    const fitd_gmm *whole;
    tiles rows;
    bool are_counts;
    const int32_t *labels; /* of the setup's sample, under the fit */
    fitd_gmm *models;      /* for each replicate; without arrays if it failed */
    double *overlaps;      /* replicates × components */
    atomic_size_t done;
} resampling;

/* Rows are drawn with replacement, as often as there are observations. Where a row stands for s > 1 of them, its weight is
 * multiplied by Gamma(s) / s instead. That has the same mean and variance (Rubin 1981), at a cost that does not grow with
 * s. */
static fitd_status resample(fitd_run *run, const resampling *self, random_stream *stream, tiles *picked)
{
    const tiles *rows = &self->rows;
    double *weights = fitd_alloc_zero(run, rows->count, sizeof *weights), total = 0;
    size_t *indexes = fitd_alloc(run, rows->count, sizeof *indexes), count = 0;
    if (fitd_failed(run))
        return fitd_status_of(run);
    bool is_stated = self->are_counts || self->setup->options->weights_are_scaled;
    double observations = is_stated ? fmax(round(rows->total_weight), 1) : (double)rows->count;
    bool by_gamma = observations > (double)rows->count;
    for (size_t i = 0; i < (by_gamma ? rows->count : (size_t)observations); i++) {
        size_t row = by_gamma ? i : random_below(stream, rows->count);
        double weight = tiles_row_weight(rows, row), s = self->are_counts ? weight : observations / (double)rows->count;
        weight *= by_gamma ? random_chi_squared(stream, 2 * s) / (2 * s) : 1;
        weights[row] += weight;
        total += weight;
    }
    for (size_t row = 0; row < rows->count; row++) {
        if (weights[row] == 0)
            continue;
        indexes[count] = row;
        weights[count++] = weights[row] * (rows->total_weight / total);
    }
    return tiles_pick(run, rows, indexes, count, weights, picked);
}

/* Says whether EM reached a fit in which no component has vanished or newly collapsed. */
static bool refit(fitd_run *run, const resampling *self, const gmm_setup *setup, em_rules *rules, em_run *em)
{
    const mixture *fit = &self->em->at.mixture;
    bool was_floored = mixture_any_floored(fit);
    *rules = setup->rules;
    rules->m_step.floor = self->em->rules->m_step.floor;
    em_space space;
    em_goal goal = {rules->max_iterations, SIZE_MAX, PRECISION * rules->m_step.prior.unit, -INFINITY,
                    .abandon_if_floored = !was_floored};
    if (em_make(run, rules, &fit->model, em) != FITD_OK || em_space_make(run, em, &space) != FITD_OK ||
        em_start(run, em, &space, &fit->model, false) != FITD_OK || em_converge(run, em, &space, &goal) != FITD_OK)
        return false;
    return em->stop <= EM_FELL && (was_floored || !mixture_any_floored(&em->at.mixture));
}

/* The Jaccard overlap of each component of the fit with each of `other`, or NULL. */
static double *overlaps_with(fitd_run *run, const resampling *self, const fitd_gmm *other)
{
    const tiles *sample = &self->setup->sample;
    size_t count = other->components;
    const int32_t *labels = split_merge_labels(run, self->setup, other);
    double *shared = fitd_alloc_zero(run, count + 2, count * sizeof *shared);
    if (fitd_failed(run))
        return NULL;
    double *own_sizes = shared + count * count, *other_sizes = own_sizes + count;
    for (size_t row = 0; row < sample->count; row++) {
        double weight = tiles_row_weight(sample, row);
        shared[(size_t)self->labels[row] * count + (size_t)labels[row]] += weight;
        own_sizes[self->labels[row]] += weight;
        other_sizes[labels[row]] += weight;
    }
    for (size_t at = 0; at < count * count; at++)
        shared[at] = shared[at] > 0 ? shared[at] / (own_sizes[at / count] + other_sizes[at % count] - shared[at]) : 0;
    return shared;
}

/* Pairs the components off, largest overlap first. Returns, for each component of the result, its match in `other`, and
 * sets `found`, unless it is NULL, to their overlaps. */
static size_t *match(fitd_run *run, const resampling *self, const fitd_gmm *other, double *found)
{
    size_t count = other->components, pair_count = 0;
    double *overlaps = overlaps_with(run, self, other);
    size_t *pairs = fitd_alloc(run, count + 2, count * sizeof *pairs);
    bool *taken = fitd_alloc_zero(run, 2 * count, sizeof *taken);
    if (fitd_failed(run))
        return NULL;
    size_t *partners = pairs + count * count, *ordered = partners + count;
    for (size_t at = 0; at < count * count; at++)
        if (overlaps[at] > 0 || at / count == at % count)
            pairs[pair_count++] = at;
    qsort_r(pairs, pair_count, sizeof *pairs, compare_descending, overlaps);
    for (size_t i = 0; i < pair_count + count * count; i++) { /* and then whatever is left */
        size_t at = i < pair_count ? pairs[i] : i - pair_count;
        if (taken[at / count] || taken[count + at % count])
            continue;
        taken[at / count] = taken[count + at % count] = true;
        partners[at / count] = at % count;
    }
    for (size_t k = 0; k < count; k++) {
        ordered[k] = partners[self->order[k]];
        if (found)
            found[k] = fmin(overlaps[self->order[k] * count + ordered[k]], 1);
    }
    return ordered;
}

static fitd_status run_replicate(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    resampling *self = context;
    const size_t *components = &self->whole->components;
    random_stream stream = random_open(self->setup->options->seed, STREAM_RESAMPLE, index);
    tiles rows;
    replicate own;
    em_rules rules;
    em_run em;
    if (resample(scope, self, &stream, &rows) == FITD_OK && rows.count >= *components &&
        replicate_open(scope, self->setup, &rows, components, random_bits(&stream), &own) == FITD_OK &&
        refit(scope, self, &own.setup, &rules, &em)) {
        fitd_gmm *near = &em.at.mixture.model, fresh = *near;
        if (*components > 1)
            replicate_search(scope, &own, near, &(gmm_start){*near, 1}, 1, SURVEY_STARTS, &fresh);
        const size_t *order = fresh.weights && match(scope, self, &fresh, self->overlaps + index * *components)
                                  ? match(scope, self, near, NULL)
                                  : NULL;
        if (order && setup_restore(scope, self->setup, self->whole, near, order, &self->models[index]) == FITD_OK)
            fitd_keep(self->owner, self->models[index].weights);
    }
    fitd_report(scope, "bootstrap", ++self->done, NAN);
    return fitd_status_of(scope);
}

fitd_status resampling_run(fitd_run *scope, fitd_run *owner, const gmm_setup *setup, const em_run *em,
                           const size_t *order, fitd_gmm_result *result)
{
    size_t wanted = setup->options->replicates, components = result->model.components;
    resampling self = {owner,
                       setup,
                       em,
                       order,
                       &result->model,
                       .labels = split_merge_labels(scope, setup, &em->at.mixture.model),
                       .models = fitd_alloc_zero(scope, wanted, sizeof(fitd_gmm)),
                       .overlaps = fitd_alloc(scope, wanted, components * sizeof(double))};
    fitd_gmm_resampled *found = &result->resampled;
    *found =
        (fitd_gmm_resampled){.models = self.models, .stability = fitd_alloc_zero(scope, components, sizeof(double))};
    if (fitd_failed(scope) || source_sample(scope, &setup->source, NULL, &self.rows) != FITD_OK)
        return fitd_status_of(scope);
    self.are_counts = replicate_weights_are_counts(setup, &self.rows);
    if (fitd_parallel(scope, wanted, 0, run_replicate, &self) != FITD_OK)
        return fitd_status_of(scope);
    for (size_t i = 0; i < wanted; i++) {
        if (!self.models[i].weights)
            continue;
        found->models[found->count++] = self.models[i];
        for (size_t k = 0; k < components; k++)
            found->stability[k] += self.overlaps[i * components + k];
    }
    for (size_t k = 0; k < components; k++)
        found->stability[k] /= (double)found->count;
    fitd_keep(owner, found->models);
    fitd_keep(owner, found->stability);
    return FITD_OK;
}
