/* Fitting a model of a known kind to a replicate's rows. */
#include "gmm/report/replicate.h"

#include <math.h>

#include "gmm/prepare/sampling.h"
#include "gmm/select/multistart.h"

bool replicate_weights_are_counts(const gmm_setup *setup, const tiles *rows)
{
    for (size_t row = 0; rows->weights && row < rows->count; row++)
        if (rows->weights[row] != floor(rows->weights[row]))
            return false;
    return !setup->options->weights_are_scaled && rows->total_weight > (double)rows->count;
}

fitd_status replicate_open(fitd_run *run, const gmm_setup *original, const tiles *rows, const size_t *components,
                           uint64_t seed, replicate *self)
{
    self->options = *original->options;
    self->options.counts = components;
    self->options.count_length = 1;
    self->options.init = NULL;
    self->options.starts = 0;
    self->options.seed = seed;

    gmm_setup *setup = &self->setup;
    *setup = *original;
    setup->options = &self->options;
    setup->source = source_of_tiles(rows);
    setup->rules.source = &setup->source;
    setup->sample_rules.source = &setup->sample_source;
    setup->sample_rules.m_step = setup->rules.m_step;
    setup->rules.float32 = setup->sample_rules.float32 = false;
    setup->rules.max_iterations = setup->sample_rules.max_iterations = fitd_gmm_defaults(FITD_AUTOMATIC).max_iterations;
    if (model_clone(run, &original->overall, &setup->overall) != FITD_OK || sampling_begin(run, setup) != FITD_OK)
        return fitd_status_of(run);
    return *components > 1 ? starts_prepare(run, setup, &self->views) : FITD_OK;
}

fitd_status replicate_search(fitd_run *run, const replicate *self, const fitd_gmm *kind, const gmm_start *given,
                             size_t given_count, size_t fresh, fitd_gmm *fit)
{
    const gmm_setup *setup = &self->setup;
    gmm_start starts[2 * START_KINDS];
    size_t count = 0;
    best_fit best;
    bool improved;
    *fit = (fitd_gmm){0};
    for (; count < given_count; count++)
        starts[count] = given[count];
    size_t drawn = 0;
    if ((fresh > 0 &&
         starts_draw(run, setup, &self->views, kind->components, 0, fresh, starts + count, &drawn) != FITD_OK) ||
        best_fit_make(run, setup, kind, &best) != FITD_OK ||
        multistart_quickly(run, setup, starts, count + drawn, -INFINITY, &best, &improved) != FITD_OK)
        return fitd_status_of(run);
    if (best.score.valid)
        *fit = best.fit;
    return FITD_OK;
}
