/* Choosing among trials. */
#include "rvm/select/contest.h"

#include <gsl/gsl_cdf.h>

#include "rvm/select/calibration.h"
#include "rvm/select/comparison.h"

/* Held-out rows that repeat the training rows' inputs cannot show that a kernel is too narrow for what lies between
 * them. So there a narrower one needs a clear lead. */
double contest_surplus(const rvm_contest *self, const rvm_trial *trial, const rvm_trial *best, size_t excluded)
{
    bool is_unchecked = self->cv.held.independent && trial->octave > best->octave;
    double margin = trial->recipe != best->recipe ? trial->recipe->margin : is_unchecked ? CLEAR : 0;
    return comparison_lead(&self->cv, trial, best, excluded) - margin;
}

const rvm_trial *contest_best(const rvm_contest *self, size_t excluded)
{
    const rvm_trial *best = self->trials;
    for (const rvm_trial *next = best + 1; next < self->trials + self->count; next++)
        if (next->folds == self->cv.folds && contest_surplus(self, next, best, excluded) > 0)
            best = next;
    return best;
}

static fitd_status advance(fitd_run *run, const cross_validation *cv, size_t folds, rvm_trial *trial)
{
    return cv_predict(run, cv, folds, trial) == FITD_OK ? calibration_find_losses(run, cv, trial) : fitd_status_of(run);
}

fitd_status contest_try(fitd_run *run, rvm_contest *self, const rvm_recipe *recipe, int octave, const rvm_trial **trial)
{
    const cross_validation *cv = &self->cv;
    const rvm_trial *best = self->count > 0 ? contest_best(self, FITD_NONE) : NULL;
    rvm_trial *next = &self->trials[self->count];
    *next = (rvm_trial){.recipe = recipe, .octave = octave};
    *trial = next;
    fitd_report(run, "width", self->count++, NAN);
    if (best && cv->folds > FIRST_FOLDS &&
        (advance(run, cv, FIRST_FOLDS, next) != FITD_OK || contest_surplus(self, next, best, FITD_NONE) < -CLEAR))
        return fitd_status_of(run);
    return advance(run, cv, cv->folds, next);
}

/* Each counts by the chance that it is truly better than the best. The mean is rounded to a half, so that rounding in
 * the losses seldom shows; and down, since a kernel that is too narrow loses more than one that is too wide. */
double contest_octave(const rvm_contest *self, const rvm_trial *best)
{
    double sum = 0, total = 0;
    for (const rvm_trial *each = self->trials; each < self->trials + self->count; each++) {
        double surplus = contest_surplus(self, each, best, FITD_NONE);
        if (each->recipe != best->recipe || (surplus == 0 && each != best)) /* a tie is of two exact fits */
            continue;
        double chance = gsl_cdf_ugaussian_P(fmin(surplus, 0));
        sum += chance * each->octave;
        total += chance;
    }
    return floor(2 * sum / total) / 2;
}
