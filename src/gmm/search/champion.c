/* Comparing fits on a sample of n rows, which is noisy in two ways.
 *
 * A component that is not needed gains about its number of parameters by fitting the noise. And two unlike fits differ
 * by up to about 1 in each row's log density, so by √n in the sum. A difference under the larger of these is no
 * evidence. Such a dispute is settled by one pass over all rows, where what a fit owes to the noise counts against it. */
#include "gmm/search/champion.h"

#include <math.h>

enum { MAX_DISPUTES = 12 }; /* after which the sample's word is taken */

fitd_status champion_make(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure, size_t components,
                          champion *self)
{
    *self = (champion){0};
    model_make(run, problem->overall.structure, components, problem->sample.columns, &self->start);
    return model_make(run, structure, components, problem->sample.columns, &self->fit);
}

static double gain_from_noise(const champion *self, const gmm_problem *problem)
{
    const fitd_gmm *fit = &self->fit;
    double each =
        (double)model_free_parameters(fit->structure, fit->components, fit->columns) / (double)fit->components;
    return problem_is_sampled(problem) ? each * problem_unit(&problem->sample) : 0;
}

bool champion_is_matched(const champion *self, const gmm_problem *problem, const standing *other, double same)
{
    return self->standing.valid && !standing_beats(&self->standing, other, fmax(same, gain_from_noise(self, problem)));
}

static bool is_disputed(const champion *self, const gmm_problem *problem, const standing *other, double same)
{
    double spread = sqrt((double)problem->sample.count) * problem_unit(&problem->sample);
    return problem_is_sampled(problem) && self->disputes < MAX_DISPUTES &&
           !standing_ties(&self->standing, other, same) &&
           standing_ties(&self->standing, other, fmax(spread, gain_from_noise(self, problem)));
}

fitd_status champion_challenge(fitd_run *run, const gmm_problem *problem, challenger other, double same, champion *self,
                               bool *improved)
{
    standing on_table = {.valid = false};
    bool wins = standing_beats(other.standing, &self->standing, 0);
    if (is_disputed(self, problem, other.standing, same)) {
        self->disputes++;
        if ((!self->on_table.valid && standing_on_table(run, problem, &self->fit, 0, 0, &self->on_table) != FITD_OK) ||
            standing_on_table(run, problem, other.fit, 0, 0, &on_table) != FITD_OK)
            return fitd_status_of(run);
        wins = standing_beats(&on_table, &self->on_table, 0);
    }
    if (!wins)
        return FITD_OK;
    *improved |= !standing_ties(other.standing, &self->standing, same);
    if (!standing_ties(other.standing, &self->standing, fmax(same, gain_from_noise(self, problem))))
        self->hits = 0;
    self->standing = *other.standing;
    self->on_table = on_table;
    model_assign(&self->start, other.start);
    model_assign(&self->fit, other.fit);
    return FITD_OK;
}
