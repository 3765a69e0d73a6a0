/* How much to try for one count and structure.
 *
 * Starts are compared in batches that hold one of each kind. If the opening few find groups that stand well apart, or
 * nearly all of the first batch end in the same place, that is enough. Otherwise batches go on until the budget is
 * spent, and well past it while the best optimum has been reached only once, since a better one is then likely. One
 * automatic candidate among many gets batches only while they find something better, since the prior leaves few optima.
 * Effort is counted in estimated cycles, never by a clock. */
#include "gmm/select/multistart.h"

#include <math.h>

#include "gmm/prepare/sampling.h"
#include "gmm/starts/split_merge.h"
#include "gmm/tuning.h"

enum { OPENING_ROUND = MAX_MOVE_ROUNDS }; /* keys random choices that no round of moves repeats */

static const halving_plan QUICK = {.round_length = 1, .finalists = 1, .precision = 0.1};
static const halving_plan THOROUGH = {.round_length = 4, .finalists = 2, .precision = 0.01};

static const halving_plan DEAR = {.round_length = 2, .finalists = 1, .precision = 0.1};

fitd_status multistart_quickly(fitd_run *run, const gmm_setup *setup, const gmm_start *starts, size_t count,
                               double threshold, best_fit *best, bool *improved)
{
    halving_plan plan = QUICK;
    plan.threshold = threshold;
    return successive_halving(run, setup, &plan, starts, count, best, improved);
}

typedef struct attempt {
    const gmm_setup *setup;
    const start_views *views;
    halving_plan plan;
    best_fit *best;
    double budget;
    size_t moves;
    bool alone;      /* no other candidate is being tried */
    bool is_brief;   /* it is one candidate among many of an automatic search */
    bool one_start;  /* many components on many rows: the budget goes to moves, which gain more than starts do */
    bool fruitless;  /* the last batch, which was not the opening one, found nothing better */
    bool done, easy; /* the opening starts were enough; nearly all of the first batch agreed */
} attempt;

static fitd_status try_batch(fitd_run *run, attempt *self, size_t first, size_t wanted)
{
    gmm_start starts[START_KINDS];
    size_t count = 0;
    bool improved;
    if (starts_draw(run, self->setup, self->views, self->best->fit.components, first, wanted, starts, &count) !=
        FITD_OK)
        return fitd_status_of(run);
    successive_halving(run, self->setup, &self->plan, starts, count, self->best, &improved);
    self->fruitless = !improved && first > 0;
    return fitd_status_of(run);
}

static void report(const fitd_run *run, const attempt *self, size_t starts)
{
    const evaluation *best = &self->best->score;
    fitd_report(run, "starts", starts, best->valid ? best->totals.log_likelihood + self->setup->constant : NAN);
}

/* Whether the opening starts agree, and their groups stand well apart or more starts would be dear. */
static bool is_settled(const attempt *self)
{
    const best_fit *best = self->best;
    double ambiguity = best->score.totals.ambiguity / self->setup->sample.total_weight;
    if (!self->setup->is_sampled)
        return best->hits >= 2 && ambiguity <= APART;
    return best->hits >= 2 && (best_fit_stands_apart(best, self->setup) || best->cycles >= self->budget);
}

/* A settled fit in which no group hides another leaves nothing better to find. Nor does a sample that is too small. */
static fitd_status check_if_done(fitd_run *run, attempt *self)
{
    const best_fit *best = self->best;
    if (!evaluation_is_sound(&best->score))
        return FITD_OK;
    fitd_gmm_candidate summary;
    criteria_fill(self->setup, &best->fit, best->score.totals, &summary);
    self->done = self->alone && sampling_is_short(self->setup, &summary);
    split_merge study;
    if (self->done || !is_settled(self) ||
        split_merge_study(run, self->setup, &best->fit, OPENING_ROUND, &study) != FITD_OK)
        return fitd_status_of(run);
    self->done = split_merge_count_lumpy(&study, 2) == 0;
    for (size_t k = 0; k < study.components; k++)
        self->done &= study.parts[k].evidence <= (self->setup->is_sampled ? BEYOND_CHANCE : 1);
    return FITD_OK;
}

static bool has_enough_starts(const attempt *self, size_t starts)
{
    const best_fit *best = self->best;
    if (self->done || self->easy || starts < START_KINDS)
        return self->done || self->easy;
    if (self->is_brief && self->fruitless && evaluation_is_sound(&best->score))
        return true;
    return best->cycles >=
           (evaluation_is_sound(&best->score) && best->hits >= CONFIRMED ? 1 : OVERDRAFT) * self->budget;
}

static fitd_status try_batches(fitd_run *run, attempt *self)
{
    size_t asked = self->setup->options->starts, most = asked ? asked : self->one_start ? 1 : MAX_STARTS;
    for (size_t first = 0, end; first < most && (asked || !has_enough_starts(self, first)); first = end) {
        end = first == 0 && !asked ? OPENING_STARTS : (first / START_KINDS + 1) * START_KINDS;
        end = end < most ? end : most;
        fitd_run scope;
        fitd_scope_open(&scope, run);
        if (try_batch(&scope, self, first, end - first) == FITD_OK && end == OPENING_STARTS && !asked)
            check_if_done(&scope, self);
        if (fitd_scope_close(&scope, fitd_status_of(&scope)) != FITD_OK)
            return fitd_status_of(run);
        self->easy = end == START_KINDS && evaluation_is_sound(&self->best->score) && self->best->hits >= UNANIMOUS;
        report(run, self, end);
    }
    return FITD_OK;
}

/* Pairs off splits with drops that lose less, to mend many faults at once in a fit with many components. */
static fitd_status add_joint_move(fitd_run *run, const split_merge *study, bool only_clear, gmm_start *starts,
                                  size_t *count)
{
    size_t *drops = fitd_alloc(run, 2 * study->components, sizeof *drops), pairs = 0, next = 0;
    bool *taken = fitd_alloc_zero(run, study->components, sizeof *taken);
    if (fitd_failed(run))
        return fitd_status_of(run);
    size_t *splits = drops + study->components;
    for (size_t i = 0; i < study->split_count && next < study->drop_count; i++) {
        size_t split = study->splits[i];
        if ((only_clear && !split_merge_is_clear(&study->parts[split])) || taken[split])
            continue;
        taken[split] = true;
        while (next < study->drop_count &&
               (taken[study->drops[next]] || taken[study->parts[study->drops[next]].nearest]))
            next++;
        if (next == study->drop_count ||
            study->parts[study->drops[next]].drop_loss > DROP_OVERESTIMATE * study->parts[split].split_gain)
            break;
        splits[pairs] = split;
        drops[pairs++] = study->drops[next];
        taken[study->drops[next]] = taken[study->parts[study->drops[next]].nearest] = true;
    }
    return pairs < 2 ? FITD_OK : split_merge_start(run, study, drops, pairs, splits, pairs, &starts[(*count)++]);
}

static bool is_overdrawn(const attempt *self)
{
    return self->one_start || self->best->cycles >= 2 * OVERDRAFT * self->budget;
}

/* Where many components tile a table that has no groups, every round would find a little more. */
static size_t most_rounds(const attempt *self)
{
    if (self->one_start && !best_fit_stands_apart(self->best, self->setup))
        return TILING_MOVE_ROUNDS;
    return is_overdrawn(self) ? OVERDRAWN_MOVE_ROUNDS : MAX_MOVE_ROUNDS;
}

/* Compares the most promising moves that drop one component and split another. */
static fitd_status try_moves(fitd_run *run, const attempt *self, size_t round, bool only_clear, bool *improved)
{
    split_merge study;
    gmm_start starts[CHEAP_MOVES];
    size_t count = 0;
    if (split_merge_study(run, self->setup, &self->best->fit, round, &study) != FITD_OK ||
        add_joint_move(run, &study, !self->one_start, starts, &count) != FITD_OK)
        return fitd_status_of(run);
    size_t most = is_overdrawn(self) ? 1 : self->moves;
    for (size_t ranks = 0; ranks < self->moves; ranks++) {
        for (size_t i = 0; i <= ranks && i < study.split_count && count < most; i++) {
            const size_t *split = &study.splits[i], *drop = &study.drops[ranks - i < study.drop_count ? ranks - i : 0];
            if (ranks - i >= study.drop_count || *split == *drop ||
                (only_clear && !split_merge_is_clear(&study.parts[*split])))
                continue;
            if (split_merge_start(run, &study, drop, 1, split, 1, &starts[count++]) != FITD_OK)
                return fitd_status_of(run);
        }
    }
    return successive_halving(run, self->setup, &self->plan, starts, count, self->best, improved);
}

static fitd_status move_components(fitd_run *run, const attempt *self)
{
    bool improved = self->best->score.valid && !self->done && self->setup->options->starts != 1;
    for (size_t round = 0; improved && round < most_rounds(self); round++) {
        bool is_confirmed = self->best->hits >= CONFIRMED && self->best->cycles >= 2 * self->budget;
        bool only_clear = !self->one_start && (self->easy || is_confirmed || is_overdrawn(self));
        fitd_run scope;
        fitd_scope_open(&scope, run);
        if (fitd_scope_close(&scope, try_moves(&scope, self, round, only_clear, &improved)) != FITD_OK)
            break;
    }
    return fitd_status_of(run);
}

/* Finds the groups with equal diagonal covariances, which few rows can determine, and starts from those. */
static fitd_status multistart_by_proxy(fitd_run *run, attempt *self)
{
    best_fit *best = self->best, proxy;
    bool improved;
    fitd_gmm kind = model_over(NULL, &best->fit, FITD_EEI, best->fit.components);
    if (best_fit_make(run, self->setup, &kind, &proxy) != FITD_OK)
        return fitd_status_of(run);
    self->best = &proxy;
    self->plan.threshold = -INFINITY;
    try_batches(run, self);
    self->best = best;
    if (fitd_failed(run) || !proxy.score.valid)
        return fitd_status_of(run);
    best->score.valid = false;
    return successive_halving(run, self->setup, &self->plan, &(gmm_start){proxy.fit, 1}, 1, best, &improved);
}

fitd_status multistart_opening(fitd_run *run, const gmm_setup *setup, const start_views *views, best_fit *best,
                               bool *settled)
{
    attempt self = {.setup = setup, .views = views, .plan = QUICK, .best = best, .budget = INFINITY};
    self.plan.threshold = -INFINITY;
    if (try_batch(run, &self, 0, OPENING_STARTS) == FITD_OK)
        check_if_done(run, &self);
    *settled = self.done;
    return fitd_status_of(run);
}

fitd_status multistart_thoroughly(fitd_run *run, const gmm_setup *setup, const start_views *views, bool alone,
                                  double threshold, best_fit *best)
{
    const fitd_gmm *fit = &best->fit;
    attempt self = {.setup = setup, .views = views, .plan = THOROUGH, .best = best, .moves = MOVES, .alone = alone};
    double effort = alone ? 1 : LEADER_EFFORT;
    self.budget = effort * BUDGET_CYCLES;
    if (setup->is_sampled)
        self.budget += effort * step_cost(&setup->source, fit);
    /* If one batch of starts costs more than the budget, drop the worse half after two iterations, not four. */
    double step = step_cost(&setup->sample_source, fit);
    if ((double)(START_KINDS * THOROUGH.round_length * (EM_SQUAREM.steps - 1)) * step > self.budget)
        self.plan = DEAR;
    else if (setup->is_sampled)
        self.moves = CHEAP_MOVES;
    self.is_brief = !alone && setup_is_automatic(setup);
    self.plan = self.is_brief ? QUICK : self.plan;
    self.one_start =
        setup->is_crowded && fit->components >= EVERY_COUNT && CROWDED_STEPS * step > OVERDRAFT * self.budget;
    self.plan.threshold = threshold;
    best->hits = 0;
    best->cycles = 0;
    if (criteria_is_underdetermined(setup, fit))
        return multistart_by_proxy(run, &self);
    return try_batches(run, &self) == FITD_OK ? move_components(run, &self) : fitd_status_of(run);
}
