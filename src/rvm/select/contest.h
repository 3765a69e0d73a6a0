/* Trials on one sample, and which of them is the best. */
#ifndef RVM_SELECT_CONTEST_H
#define RVM_SELECT_CONTEST_H

#include "rvm/select/cross_validation.h"

enum { MOST_TRIALS = 64 };

typedef struct rvm_contest {
    cross_validation cv;
    size_t count;
    rvm_trial trials[MOST_TRIALS];
} rvm_contest;

/* Adds a trial. One that clearly falls short of the best after its first folds is not completed. */
fitd_status contest_try(fitd_run *run, rvm_contest *self, const rvm_recipe *recipe, int octave,
                        const rvm_trial **trial);

/* The standard errors by which a trial leads `best`, less those that it needs to replace it. */
double contest_surplus(const rvm_contest *self, const rvm_trial *trial, const rvm_trial *best, size_t excluded);

/* The best complete trial, judged without the part `excluded`. Each in turn may replace the best so far. */
const rvm_trial *contest_best(const rvm_contest *self, size_t excluded);

/* The octave for a trial's recipe. The best of several close trials is partly luck, so it is a mean of those tried. */
double contest_octave(const rvm_contest *self, const rvm_trial *best);

#endif
