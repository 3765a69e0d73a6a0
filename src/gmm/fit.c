/* A fit from beginning to end: search each way of seeing the table that is open, run the best to the end, and give it
 * back in the caller's terms. */
#include "gmm/families/tails.h"
#include "gmm/init.h"
#include "gmm/polish.h"
#include "gmm/prepare/options.h"
#include "gmm/result.h"
#include "gmm/skew.h"
#include "gmm/tuning.h"

/* A search of one representation. It owns its memory and its warnings, so that a loser leaves nothing behind. */
typedef struct attempt {
    fitd_run scope;
    size_t view; /* in which the parts of a split table hold it */
    unsigned choices;
    representation table;
    fitd_gmm_options options;
    gmm_setup setup;
    search_result found;
    final_run *last; /* only with `init`, until the choice is polished */
} attempt;

static fitd_status prepare(const described_table *given, const fitd_gmm_options *options, attempt *self)
{
    fitd_run *run = &self->scope;
    self->last = NULL;
    described_table own;
    if (representation_branch(run, given, self->view, &own) != FITD_OK ||
        representation_make(run, &own, options, self->choices, &self->table) != FITD_OK)
        return fitd_status_of(run);

    self->options = options_in_effect(options, self->table.form.columns, self->table.point_mass_cells);

    if (self->options.init && self->table.form.about)
        return fitd_fail(run, FITD_UNUSABLE, "init",
                         "init with heavy tails cannot have a constant column; leave that out with `exclude`");
    if (setup_make(run, &self->table, &self->options, &self->setup) != FITD_OK)
        return fitd_status_of(run);
    size_t fewest = fitd_gmm_fewest_components(&self->options);
    if (fewest > self->setup.distinct)
        return fitd_fail(run, FITD_UNUSABLE, "components",
                         "%zu components need %zu distinct rows, and the data has %zu", fewest, fewest,
                         self->setup.distinct);
    return FITD_OK;
}

static fitd_status search(search_goal goal, attempt *self)
{
    fitd_run *run = &self->scope;
    goal.score_to_beat += 2 * self->table.handicap;
    return self->options.init ? init_choose(run, &self->setup, &self->found, &self->last)
                              : search_candidates(run, &self->setup, goal, &self->found);
}

static double score_of(const attempt *self)
{
    return self->found.chosen == FITD_NONE
               ? INFINITY
               : self->found.candidates[self->found.chosen].score - 2 * self->table.handicap;
}

static const fitd_gmm *fit_of(const attempt *self)
{
    return self->last ? &self->last->em.at.mixture.model : &self->found.fit;
}

static bool has_strays(const attempt *self)
{
    return tails_has_strays(fit_of(self), self->setup.rules.m_step.prior.rows);
}

/* Heavy tails buy density on most real tables, and lose groups as often as they find them, so they must be needed too.
 * Diagonal covariances can do without a projection only if the groups account for about all of its axes. */
static bool is_worth_reversing(attempt *best, open_choice choice)
{
    if (!(best->table.open & choice) || best->found.chosen == FITD_NONE)
        return false;
    const fitd_gmm *fit = fit_of(best);
    if (choice == CHOICE_PROJECTION)
        return fit->columns <= fit->components + 1;
    if (choice == CHOICE_HEAVY_TAILS &&
        fit->components > MANY_COMPONENTS) /* some look stray by chance, and cost little */
        return false;
    for (size_t j = 0; choice == CHOICE_HEAVY_TAILS && j < fit->columns; j++)
        if (best->setup.summary[j].values.commonest_share >
            0.5) /* t would shrink onto the ties (Kent and Tyler 1991) */
            return false;
    return choice != CHOICE_HEAVY_TAILS ||
           (!best->setup.has_collinear && (has_strays(best) || tails_has_halo(&best->scope, fit)));
}

/* Tails so heavy that they have no variance are standing in for a wide group, and light ones win by chance. */
static bool is_better(const attempt *self, const attempt *best, open_choice choice)
{
    if (!(score_of(self) < score_of(best)))
        return false;
    if (choice != CHOICE_HEAVY_TAILS || has_strays(best))
        return true;
    double degrees = *fit_of(self)->degrees_of_freedom;
    return degrees > LEAST_DEGREES && degrees < GAUSSIAN_DEGREES;
}

/* Each open choice is reversed in turn, and stays so if that scores better without many more components, or if it rids
 * the fit of a component of stray rows. Returns the attempt whose scope is open. */
static attempt *search_representations(fitd_run *run, const described_table *given, const fitd_gmm_options *options,
                                       attempt both[2])
{
    attempt *best = &both[0], *other = &both[1];
    best->view = 1;
    other->view = 2;
    fitd_scope_open(&best->scope, run);
    best->choices = CHOICE_CATEGORIES | CHOICE_LOGS | CHOICE_POINT_MASSES | CHOICE_PROJECTION;
    if (prepare(given, options, best) == FITD_OK && skew_mark_logs(&best->scope, &best->setup, given->summary)) {
        fitd_forget_warnings(&best->scope);
        fitd_scope_close(&best->scope, FITD_OK);
        fitd_scope_open(&best->scope, run);
        prepare(given, options, best);
    }
    if (!fitd_failed(&best->scope))
        search((search_goal){FITD_GMM_MAX_COMPONENTS, INFINITY}, best);
    for (open_choice choice = CHOICE_CATEGORIES; choice <= CHOICE_HEAVY_TAILS && !fitd_failed(&best->scope);
         choice *= 2) {
        if (!is_worth_reversing(best, choice))
            continue;
        bool must_change = choice == CHOICE_HEAVY_TAILS && has_strays(best);
        search_goal goal = {fit_of(best)->components + (choice == CHOICE_PROJECTION ? EVERY_COUNT : 1),
                            must_change ? INFINITY : score_of(best)};
        fitd_scope_open(&other->scope, run);
        other->choices = best->choices ^ choice;
        if (prepare(given, options, other) != FITD_OK || search(goal, other) != FITD_OK ||
            is_better(other, best, choice) || (must_change && isfinite(score_of(other)) && !has_strays(other))) {
            attempt *loser = best;
            best = other;
            other = loser;
        }
        fitd_forget_warnings(&other->scope);
        fitd_scope_close(&other->scope, FITD_OK);
    }
    return best;
}

static fitd_status finish(fitd_run *run, attempt *self, fitd_gmm_result *result)
{
    fitd_run *scope = &self->scope;
    if (fitd_failed(scope) || (!self->last && self->found.chosen != FITD_NONE &&
                               polish_choice(scope, &self->setup, &self->found, &self->last) != FITD_OK))
        return fitd_status_of(scope);
    if (self->last && self->last->evaluation.valid)
        return result_deliver(scope, run, &self->found, self->last, result);
    if (self->options.init)
        return fitd_fail(
            scope, FITD_UNUSABLE, "init",
            "the data lies too far from init for its likelihood to be computed; check that both are in the same units");
    const char *failure = self->found.candidates[self->found.count - 1].failure;
    return fitd_fail(scope, FITD_UNUSABLE, "data",
                     "no candidate could be fitted: %s. If the columns differ greatly in scale, standardise them or "
                     "use covariance \"full\"",
                     failure ? failure : "the start has no finite likelihood");
}

static fitd_status fit(fitd_run *scope, fitd_run *run, const fitd_table *data, const fitd_gmm_options *options,
                       fitd_gmm_result *result)
{
    fitd_gmm_options in_effect = options_in_effect(options, data->columns, 0);
    described_table given;
    if (options_check_gmm(scope, data, &in_effect) != FITD_OK ||
        representation_describe(
            scope, &(weighted_table){data, options->row_weights, options->known_labels, .parts = options->parts},
            &given) != FITD_OK)
        return fitd_status_of(scope);
    attempt both[2], *best = search_representations(scope, &given, options, both);
    return fitd_scope_close(&best->scope, finish(run, best, result));
}

fitd_status fitd_gmm_fit(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options,
                         fitd_gmm_result *result)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, fit(&scope, run, data, options, result));
}
