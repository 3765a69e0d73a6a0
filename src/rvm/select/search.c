/* The search for scales and widths.
 *
 * It tries logs of the skewed inputs, the log of the target, wider and narrower kernels, a width for each column, the
 * Matérn kernel and a fixed noise level, each on top of the best so far. A large table is searched on growing samples.
 * More rows can support finer detail, so each later search only looks at narrower kernels than the last one's
 * choice. */
#include "rvm/select/search.h"

#include "rvm/select/calibration.h"
#include "rvm/select/comparison.h"
#include "rvm/select/validation.h"

/* An octave is a factor of 2 on γ. A kernel 16 times as wide as the data is a polynomial, as all wider ones are. */
enum { WIDEST_OCTAVE = -8, NARROWEST_OCTAVE = 40, OCTAVE_STEP = 2 };

static const double NARROWEST = 2; /* Σ γ (x − z)² between neighbours, past which rows tell nothing of each other */

enum { PLAIN, LOG_INPUTS, LOG_TARGET, PER_COLUMN, MATERN, FIXED_NOISE, RECIPES };

/* Two recipes may walk to both ends. */
_Static_assert(MOST_TRIALS >= RECIPES + 2 * (NARROWEST_OCTAVE - WIDEST_OCTAVE) / OCTAVE_STEP, "room for every trial");

typedef struct search {
    const fitd_rvm_options *options;
    rvm_observations all;
    rvm_scales *plain, *logged;
    size_t features;
    rvm_recipe recipes[RECIPES];
    struct fold_widths fold_widths[RVM_FOLDS];
    rvm_contest contest;
} search;

static const rvm_trial *best_trial(const search *self)
{
    return contest_best(&self->contest, FITD_NONE);
}

static bool has_width(const search *self)
{
    return RVM_KERNELS[self->options->kernel].on_rows && self->plain->varying > 0;
}

static bool beats(const search *self, const rvm_trial *trial, const rvm_trial *other)
{
    return trial->folds == self->contest.cv.folds && contest_surplus(&self->contest, trial, other, FITD_NONE) > 0;
}

/* The loss can stay flat over many widths before fine detail can be followed. The residuals show that it is there. */
static bool leaves_detail(fitd_run *run, const search *self, const rvm_trial *trial)
{
    double pattern, spacing;
    return RVM_KERNELS[self->options->kernel].is_local &&
           comparison_pattern(run, &self->contest.cv, trial, &pattern, &spacing) == FITD_OK && pattern > SIGNIFICANT &&
           spacing < NARROWEST;
}

/* Tries wider kernels than a trial's while they do better; then narrower ones while they do, or detail is left. */
static fitd_status walk(fitd_run *run, search *self, const rvm_trial *start, bool both_ways)
{
    const rvm_trial *best = start, *last = start;
    while (both_ways && last == best && last->octave > WIDEST_OCTAVE) {
        if (contest_try(run, &self->contest, start->recipe, last->octave - OCTAVE_STEP, &last) != FITD_OK)
            return fitd_status_of(run);
        best = beats(self, last, best) ? last : best;
    }
    bool goes_on = best == start || leaves_detail(run, self, best);
    for (last = start; goes_on && last->octave < NARROWEST_OCTAVE && !last->at_limit;) {
        if (contest_try(run, &self->contest, start->recipe, last->octave + OCTAVE_STEP, &last) != FITD_OK)
            return fitd_status_of(run);
        best = beats(self, last, best) ? last : best;
        goes_on = last == best || leaves_detail(run, self, last);
    }
    return fitd_status_of(run);
}

/* A copy of the best recipe so far, to be changed. */
static rvm_recipe *vary_best(search *self, size_t kind)
{
    self->recipes[kind] = *best_trial(self)->recipe;
    self->recipes[kind].margin = CLEAR;
    return &self->recipes[kind];
}

static bool may_log_target(const search *self)
{
    const fitd_rvm_options *options = self->options;
    bool may = options->target && options->target_transform == FITD_TRANSFORM_AUTO && options->noise_sd == 0;
    for (size_t i = 0; may && i < self->all.table.rows; i++)
        may = self->all.target[i] > 0;
    return may;
}

static fitd_status try_logs(fitd_run *run, search *self)
{
    const rvm_trial *trial;
    if (self->logged->gamma) {
        rvm_recipe *recipe = vary_best(self, LOG_INPUTS);
        recipe->settings.scales = self->logged;
        recipe->settings.gamma = self->logged->gamma;
        if (contest_try(run, &self->contest, recipe, 0, &trial) != FITD_OK)
            return fitd_status_of(run);
    }
    if (!may_log_target(self))
        return FITD_OK;
    vary_best(self, LOG_TARGET)->settings.log_target = true;
    self->recipes[LOG_TARGET].margin = SIGNIFICANT; /* it changes what every number in the model means */
    return contest_try(run, &self->contest, &self->recipes[LOG_TARGET], 0, &trial);
}

/* Widths are learnt without each fold, so that it can judge them. The recipe's own are their geometric mean. */
static fitd_status try_per_column(fitd_run *run, search *self)
{
    double factor = exp2(contest_octave(&self->contest, best_trial(self)));
    rvm_recipe *recipe = vary_best(self, PER_COLUMN);
    recipe->margin = self->options->width == FITD_WIDTH_PER_COLUMN ? -CLEAR : CLEAR;
    size_t features = self->features;
    double *gamma = fitd_alloc(run, RVM_FOLDS + 1, features * sizeof *gamma);
    if (!gamma)
        return fitd_status_of(run);
    for (size_t cell = 0; cell < (RVM_FOLDS + 1) * features; cell++)
        gamma[cell] = factor * recipe->settings.gamma[cell % features];
    for (size_t fold = 0; fold < RVM_FOLDS; fold++)
        self->fold_widths[fold] = (struct fold_widths){.gamma = gamma + (fold + 1) * features};
    recipe->fold_widths = self->fold_widths;
    recipe->settings.gamma = gamma;
    const rvm_trial *trial;
    if (contest_try(run, &self->contest, recipe, 0, &trial) != FITD_OK || trial->folds < self->contest.cv.folds)
        return fitd_status_of(run);
    for (size_t j = 0; j < features; j++) {
        gamma[j] = 1;
        for (size_t fold = 0; fold < RVM_FOLDS; fold++)
            gamma[j] *= pow(self->fold_widths[fold].gamma[j], 1.0 / RVM_FOLDS);
    }
    return trial == best_trial(self) ? walk(run, self, trial, true) : FITD_OK;
}

/* Its tails are heavier, so it is tried a little wider. */
static fitd_status try_matern(fitd_run *run, search *self)
{
    const rvm_trial *trial = best_trial(self);
    int octave = (int)round(contest_octave(&self->contest, trial)) - 1;
    vary_best(self, MATERN)->settings.kernel = FITD_MATERN;
    return contest_try(run, &self->contest, &self->recipes[MATERN], octave, &trial);
}

/* With many columns the evidence takes noise for signal. Where it has missed half of the variance, a fit that is told
 * the held-out error may do better. */
static fitd_status try_fixed_noise(fitd_run *run, search *self)
{
    const rvm_trial *trial = best_trial(self);
    fitd_rvm_response response;
    if (self->all.classes || self->options->noise_sd > 0 || fitd_rvm_is_textbook(self->options) ||
        calibrate(run, &self->contest.cv, trial, FITD_NONE, &response) != FITD_OK ||
        response.noise_sd < M_SQRT2 * trial->response.noise_sd)
        return fitd_status_of(run);
    vary_best(self, FIXED_NOISE)->settings.noise_sd = response.noise_sd;
    return contest_try(run, &self->contest, &self->recipes[FIXED_NOISE], trial->octave, &trial);
}

static fitd_status open_contest(fitd_run *run, search *self, size_t clusters, const rvm_recipe *recipe, int octave)
{
    rvm_observations sample = observations_sample(&self->all, clusters);
    const rvm_trial *trial;
    self->contest.count = 0;
    if (cv_open(run, &sample, self->options, &self->contest.cv) != FITD_OK)
        return fitd_status_of(run);
    return contest_try(run, &self->contest, recipe, octave, &trial);
}

static fitd_status search_first_sample(fitd_run *run, search *self)
{
    const fitd_rvm_options *options = self->options;
    size_t clusters = self->all.clusters < 2 * SEARCH_SAMPLE ? self->all.clusters : SEARCH_SAMPLE;
    size_t varying = self->plain->varying;
    if (open_contest(run, self, clusters, &self->recipes[PLAIN], 0) != FITD_OK)
        return fitd_status_of(run);
    bool textbook = fitd_rvm_is_textbook(options), asked = options->width == FITD_WIDTH_PER_COLUMN;
    if ((!textbook && try_logs(run, self) != FITD_OK) ||
        (has_width(self) && walk(run, self, best_trial(self), true) != FITD_OK))
        return fitd_status_of(run);
    if (has_width(self) && varying > 1 && (asked || (!textbook && 2 * varying <= clusters)) &&
        try_per_column(run, self) != FITD_OK)
        return fitd_status_of(run);
    bool may_change_kernel = options->kernel == FITD_KERNEL_AUTO && !textbook && !self->all.classes;
    return may_change_kernel && has_width(self) ? try_matern(run, self) : FITD_OK;
}

static fitd_status search_larger_samples(fitd_run *run, search *self)
{
    size_t clusters = self->contest.cv.sample.clusters;
    while (clusters < self->all.clusters && clusters < LARGE_SAMPLE) {
        const rvm_trial *best = best_trial(self);
        clusters *= SAMPLE_GROWTH;
        if (open_contest(run, self, clusters, best->recipe, (int)round(contest_octave(&self->contest, best))) !=
                FITD_OK ||
            (has_width(self) && walk(run, self, best_trial(self), false) != FITD_OK))
            return fitd_status_of(run);
    }
    return FITD_OK;
}

/* The choice's arrays are taken from `run`. */
static fitd_status choose(fitd_run *run, fitd_run *scope, search *self, rvm_choice *choice)
{
    const rvm_trial *best = best_trial(self);
    double *gamma = fitd_alloc(run, self->features, sizeof *gamma), factor = exp2(contest_octave(&self->contest, best));
    if (!gamma)
        return fitd_status_of(run);
    for (size_t j = 0; j < self->features; j++)
        gamma[j] = factor * best->recipe->settings.gamma[j];
    choice->settings = best->recipe->settings;
    choice->settings.gamma = gamma;
    if (calibrate(scope, &self->contest.cv, best, FITD_NONE, &choice->calibration) != FITD_OK ||
        !self->options->validate || fitd_rvm_is_textbook(self->options))
        return fitd_status_of(scope);
    if (self->contest.cv.sample.clusters < self->all.clusters &&
        open_contest(scope, self, self->all.clusters, best->recipe, best->octave) != FITD_OK)
        return fitd_status_of(scope);
    return validate(run, &self->contest, &choice->validation);
}

/* Every fold must leave some rows to train on. */
static bool can_hold_out(const rvm_observations *all)
{
    bool two_folds = false;
    for (size_t i = 1; i < all->table.rows; i++)
        two_folds |= all->fold[i] != all->fold[0];
    return two_folds && (all->independent ? all->table.rows : all->clusters) >= RVM_FOLDS;
}

static fitd_status search_all(fitd_run *run, fitd_run *scope, search *self, const fitd_table *data, rvm_choice *choice)
{
    const fitd_rvm_options *options = self->options;
    if (observations_make(scope, data, options, &self->all) != FITD_OK)
        return fitd_status_of(scope);
    if (scales_find(run, &self->all.table, options, self->plain, self->logged) != FITD_OK)
        return fitd_status_of(run);
    self->features = data->columns + self->plain->encoding.flag_count;
    self->recipes[PLAIN].settings = (rvm_settings){.kernel = first_kernel(options),
                                                   .scales = self->plain,
                                                   .gamma = self->plain->gamma,
                                                   .log_target = options->target_transform == FITD_TRANSFORM_LOG,
                                                   .noise_sd = options->noise_sd};
    *choice = (rvm_choice){self->recipes[PLAIN].settings, self->all.weight_scale, .calibration = {.temperature = 1}};
    if (!can_hold_out(&self->all))
        return FITD_OK;
    if (search_first_sample(scope, self) != FITD_OK || search_larger_samples(scope, self) != FITD_OK ||
        try_fixed_noise(scope, self) != FITD_OK)
        return fitd_status_of(scope);
    return choose(run, scope, self, choice);
}

fitd_status search_settings(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options, rvm_choice *choice)
{
    rvm_scales *scales = fitd_alloc(run, 2, sizeof *scales);
    if (!scales)
        return fitd_status_of(run);
    search self = {.options = options, .plain = scales, .logged = scales + 1};
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, search_all(run, &scope, &self, data, choice));
}
