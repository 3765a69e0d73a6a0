/* Comparing fits on a sample of n rows, which is noisy in two ways.
 *
 * A component that is not needed gains about its number of parameters by fitting the noise. And two unlike fits differ
 * by up to about 1 in each row's log density, so by √n in the sum. A difference under the larger of these is no
 * evidence. Such a dispute is settled by one pass over all rows, where what a fit owes to the noise counts against it. */
#include "gmm/select/best_fit.h"

#include <math.h>

#include "gmm/tuning.h"

enum { MAX_DISPUTES = 12 }; /* after which the sample's word is taken */

fitd_status best_fit_make(fitd_run *run, const gmm_setup *setup, const fitd_gmm *kind, best_fit *self)
{
    *self = (best_fit){0};
    model_make(run, &setup->overall, setup->overall.structure, kind->components, &self->start);
    return model_make(run, kind, kind->structure, kind->components, &self->fit);
}

bool best_fit_stands_apart(const best_fit *self, const gmm_setup *setup)
{
    return self->score.totals.ambiguity <= APART_IN_SAMPLE * setup->sample.total_weight;
}

static double gain_from_noise(const best_fit *self, const gmm_setup *setup)
{
    const fitd_gmm *fit = &self->fit;
    double each = (double)model_free_parameters(fit, fit->structure, fit->components) / (double)fit->components;
    return setup->is_sampled ? each * source_unit(&setup->sample_source) : 0;
}

bool best_fit_is_matched(const best_fit *self, const gmm_setup *setup, const evaluation *other, double same)
{
    return self->score.valid && !evaluation_beats(&self->score, other, fmax(same, gain_from_noise(self, setup)));
}

static bool is_disputed(const best_fit *self, const gmm_setup *setup, const evaluation *other, double same)
{
    double spread = sqrt((double)setup->sample.count) * source_unit(&setup->sample_source);
    return setup->is_sampled && self->disputes < MAX_DISPUTES && !evaluation_ties(&self->score, other, same) &&
           evaluation_ties(&self->score, other, fmax(spread, gain_from_noise(self, setup)));
}

fitd_status best_fit_challenge(fitd_run *run, const gmm_setup *setup, challenger other, double same, best_fit *self,
                               bool *improved)
{
    evaluation on_table = {.valid = false};
    bool wins = evaluation_beats(other.score, &self->score, 0);
    if (is_disputed(self, setup, other.score, same)) {
        self->disputes++;
        if ((!self->on_table.valid &&
             evaluation_on_table(run, setup, &self->fit, 0, 0, &self->on_table, NULL) != FITD_OK) ||
            evaluation_on_table(run, setup, other.fit, 0, 0, &on_table, NULL) != FITD_OK)
            return fitd_status_of(run);
        wins = evaluation_beats(&on_table, &self->on_table, 0);
    }
    if (!wins)
        return FITD_OK;
    *improved |= !evaluation_ties(other.score, &self->score, same);
    if (!evaluation_ties(other.score, &self->score, fmax(same, gain_from_noise(self, setup))))
        self->hits = 0;
    self->score = *other.score;
    self->on_table = on_table;
    model_assign(&self->start, other.start);
    model_assign(&self->fit, other.fit);
    return FITD_OK;
}
