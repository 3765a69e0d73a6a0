/* The search for a width: γ is doubled and halved from a first guess, for as long as held-out error may still fall.
 *
 * A large table is searched on growing samples. More rows can support finer detail, so each later search only looks at
 * narrower kernels than the last one's choice. */
#include "rvm/select/select.h"

#include <math.h>

#include "rvm/select/cross_validation.h"

enum {
    FIRST_SAMPLE = 1024,
    SAMPLE_GROWTH = 8,
    LAST_SAMPLE = 65536,
    MOST_HALVINGS = 8, /* a kernel 16 times as wide as the data is a polynomial, and wider ones are the same */
    MOST_DOUBLINGS = 40,
    PATIENCE = 2, /* widths in a row that are no better, before a direction is given up */
    NEARBY = 2,   /* levels on each side of the best, which have a say in the choice */
};

static const double FIRST_GUESS = 0.5; /* Σ γ × variance, so that the kernel between two rows is about 1 / e */
static const double NARROWEST = 2;     /* Σ γ (x − z)² between neighbours, past which rows tell nothing of each other */
static const double PATTERN = 4;       /* standard errors */
static const double HOPELESS = 2;      /* times the best loss */
static const double BETTER = 0.998;    /* of the best loss */

/* Added to a regression's loss for the square of its vectors. It matters only for an exact target, whose last digits
 * would otherwise be bought with hundreds of vectors. */
static const double VECTOR_PRICE = 1e-10;

/* Held-out error is noisy, and a kernel that is too narrow loses more than one that is too wide. So each doubling of γ
 * raises a regression's loss by this share, over the number of rows. */
static const double NARROWNESS_PRICE = 1.2;

/* What a classifier must gain in held-out log-likelihood, in the first search and in later ones. Where errors are rare,
 * less is the luck of a few rows. */
static const double FIRST_MARGIN = 0.5, LATER_MARGIN = 5;

/* The best of several close losses is partly luck, so nearby levels are averaged. One whose loss is a share e higher
 * counts exp(−SHARPNESS × rows × e) as much, and each doubling of γ counts a little less. */
static const double SHARPNESS = 0.125, DOUBLING_DISCOUNT = 0.8;

/* With fewer rows those weights are nearly equal, and the mean drifts to a width that is plainly worse. */
enum { ROWS_TO_AVERAGE = 32 };

typedef struct search {
    const cross_validation *cv;
    size_t columns;
    const double *base;
    double *gamma; /* scratch */
    double spacing, noise_sd, margin, narrowness_price;
    size_t patience;
    int best_level; /* the best γ so far is 2 to this power, times the base */
    double best_loss;
    double losses[MOST_HALVINGS + MOST_DOUBLINGS + 2]; /* from the widest level up; 0 where it was not tried */
    size_t *trials;
} search;

static fitd_status try_level(fitd_run *run, search *self, int level, rvm_trial *trial)
{
    for (size_t j = 0; j < self->columns; j++)
        self->gamma[j] = ldexp(self->base[j], level);
    *trial = (rvm_trial){{.kernel = &RVM_KERNELS[FITD_RBF], .columns = self->columns, .gamma = self->gamma},
                         .noise_sd = self->noise_sd};
    fitd_report(run, "width", (*self->trials)++, NAN);
    if (cv_try(run, self->cv, trial) != FITD_OK)
        return fitd_status_of(run);
    trial->loss += VECTOR_PRICE * trial->vectors * trial->vectors;
    trial->loss *= exp(self->narrowness_price * level);
    self->losses[MOST_HALVINGS + level] = trial->loss;
    if (trial->loss + self->margin / fmax(trial->weight, 1) < BETTER * self->best_loss) {
        self->best_loss = trial->loss;
        self->best_level = level;
    }
    return FITD_OK;
}

/* The loss can stay level over many widths before fine detail can be followed. The residuals show that it is there. */
static bool may_go_narrower(const search *self, int level, const rvm_trial *trial)
{
    if (level >= MOST_DOUBLINGS || trial->at_limit || ldexp(self->spacing, level) > NARROWEST)
        return false;
    return level - self->best_level < (int)self->patience ||
           (trial->pattern > PATTERN && trial->loss < HOPELESS * self->best_loss);
}

static fitd_status walk(fitd_run *run, search *self, bool both_ways)
{
    rvm_trial trial;
    for (int level = 0; try_level(run, self, level, &trial) == FITD_OK && may_go_narrower(self, level, &trial);)
        level += level - self->best_level < PATIENCE ? 1 : 2; /* faster over level ground */
    for (int level = -1; both_ways && !fitd_failed(run) && level >= -MOST_HALVINGS; level--)
        if (self->best_level - level > PATIENCE + (level == -1) || try_level(run, self, level, &trial) != FITD_OK)
            break;
    return fitd_status_of(run);
}

/* The weighted mean of the levels near the best. It is rounded to a half, so that rounding in the losses seldom
 * shows. */
static double settle_level(const search *self, size_t rows)
{
    double sum = 0, total = 0;
    for (int step = -NEARBY; step <= NEARBY; step++) {
        int place = MOST_HALVINGS + self->best_level + step;
        if (place < 0 || place > MOST_HALVINGS + MOST_DOUBLINGS || !(self->losses[place] > 0))
            continue;
        double weight =
            pow(fmin(self->best_loss / self->losses[place], 1), SHARPNESS * rows) * pow(DOUBLING_DISCOUNT, step);
        sum += weight * step;
        total += weight;
    }
    return self->best_level + (total > 0 ? round(2 * sum / total) / 2 : 0);
}

/* Multiplies `gamma` by the factor that does best on these rows. */
static fitd_status search_sample(fitd_run *run, const rvm_rows *rows, const fitd_rvm_options *options, bool first,
                                 double *gamma, size_t *trials)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    search self = {.columns = rows->columns,
                   .base = gamma,
                   .gamma = fitd_alloc(&scope, rows->columns, sizeof(double)),
                   .noise_sd = options->noise_sd,
                   .margin = !rows->classes ? 0
                             : first        ? FIRST_MARGIN
                                            : LATER_MARGIN,
                   .narrowness_price = rows->classes ? 0 : NARROWNESS_PRICE / rows->count,
                   .patience = first ? PATIENCE : 1,
                   .best_loss = INFINITY,
                   .trials = trials};
    cross_validation *cv;
    if (self.gamma && cv_open(&scope, rows, options->seed, &cv) == FITD_OK &&
        cv_find_neighbours(&scope, cv, gamma, &self.spacing) == FITD_OK) {
        self.cv = cv;
        walk(&scope, &self, first);
    }
    double factor = exp2(first && rows->count >= ROWS_TO_AVERAGE ? settle_level(&self, rows->count) : self.best_level);
    for (size_t j = 0; j < rows->columns; j++)
        gamma[j] *= factor;
    return fitd_scope_close(&scope, fitd_status_of(&scope));
}

/* Returns how many columns vary. */
static size_t guess(const rvm_rows *rows, double *gamma)
{
    size_t varying = 0;
    for (size_t j = 0; j < rows->columns; j++)
        varying += rows->sds[j] > 0;
    for (size_t j = 0; j < rows->columns; j++)
        gamma[j] = rows->sds[j] > 0 ? FIRST_GUESS / varying / rows->sds[j] / rows->sds[j] : 0;
    return varying;
}

fitd_status width_choose(fitd_run *run, const rvm_rows *rows, const fitd_rvm_options *options, double *gamma)
{
    if (options->width == FITD_WIDTH_GIVEN) {
        for (size_t j = 0; j < rows->columns; j++)
            gamma[j] = options->gamma[options->gamma_length == 1 ? 0 : j];
        return FITD_OK;
    }
    size_t varying = guess(rows, gamma), trials = 0;
    if (rows->count < RVM_FOLDS)
        return FITD_OK;
    rvm_rows sample = rows_sample(rows, rows->count < 2 * FIRST_SAMPLE ? rows->count : FIRST_SAMPLE);
    if (search_sample(run, &sample, options, true, gamma, &trials) != FITD_OK)
        return fitd_status_of(run);
    if (options->width == FITD_WIDTH_PER_COLUMN && varying > 1 &&
        (gp_widths_learn(run, rows, gamma) != FITD_OK ||
         search_sample(run, &sample, options, true, gamma, &trials) != FITD_OK))
        return fitd_status_of(run);
    while (2 * sample.count <= rows->count && sample.count < LAST_SAMPLE && !fitd_failed(run)) {
        sample = rows_sample(rows, sample.count * SAMPLE_GROWTH);
        search_sample(run, &sample, options, false, gamma, &trials);
    }
    return fitd_status_of(run);
}
