/* Successive halving: every start gets a few iterations, the better half get more, and so on.
 * A leader that turns into a spike is charged for it, and a run that had been left behind is then taken up again. A spike
 * that is behind and losing ground is given up. */
#include "gmm/select/successive_halving.h"

#include <math.h>

enum {
    CHALLENGERS = 2,
    FINAL_GROWTH = 3, /* the finalists' rounds grow by this factor, so that judging them costs little */
};

/* For each parameter, a gain too small to change a ranking. A fit to a sample is off by ½ for each in any case. */
static const double TABLE_PRECISION = 2e-4, SAMPLE_PRECISION = 1e-2;
static const double SAME_RUN = 1e-4;    /* in rows' worth of log-likelihood: the two runs have met */
static const double SAME_OPTIMUM = 0.1; /* the same, for a run that stopped short of where it was heading */

typedef struct trial {
    const gmm_start *start;
    em_run em;
    evaluation score;
    bool started, ended;
    size_t copies;
} trial;

typedef struct halving {
    const gmm_setup *setup;
    trial **ranking, **running;
    size_t count, iterations;
    double precision, threshold;
} halving;

static fitd_status advance(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    const halving *self = context;
    trial *own = self->running[index];
    em_space space;
    if (em_space_make(scope, &own->em, &space) != FITD_OK ||
        (!own->started && em_start(scope, &own->em, &space, &own->start->moments, false) != FITD_OK) ||
        evaluation_advance(scope, &own->em, &space, self->iterations, self->precision,
                           evaluation_threshold(&own->score, self->threshold)) != FITD_OK)
        return fitd_status_of(scope);
    evaluation before = own->score;
    evaluation_of(scope, self->setup, &own->em, &own->score);
    bool is_collapsing =
        before.charges.doubtful && own->score.charges.doubtful && own->score.net < fmin(before.net, self->threshold);
    own->started = true;
    own->ended = own->em.stop != EM_RUNNING || is_collapsing;
    return fitd_status_of(scope);
}

/* Sorts the trials, keeping the order of ties, and merges runs that have met. */
static void rank(halving *self, double same)
{
    for (size_t i = 1; i < self->count; i++) {
        trial *own = self->ranking[i];
        size_t place = i;
        for (; place > 0 && evaluation_beats(&own->score, &self->ranking[place - 1]->score, 0); place--)
            self->ranking[place] = self->ranking[place - 1];
        self->ranking[place] = own;
    }
    size_t kept = 1;
    for (size_t i = 1; i < self->count; i++) {
        if (evaluation_beats(&self->ranking[kept - 1]->score, &self->ranking[i]->score, same))
            self->ranking[kept++] = self->ranking[i];
        else
            self->ranking[kept - 1]->copies += self->ranking[i]->copies;
    }
    self->count = kept;
}

static fitd_status run_rounds(fitd_run *run, halving *self, const halving_plan *plan, double step_cycles)
{
    const em_rules *rules = &self->setup->sample_rules;
    size_t width = self->count;
    self->iterations = plan->round_length * (rules->accelerator == &EM_SQUAREM ? 1 : 2);
    for (;;) {
        size_t running = 0;
        for (size_t i = 0; i < width && i < self->count; i++)
            if (!self->ranking[i]->ended)
                self->running[running++] = self->ranking[i];
        if (running == 0 && width <= plan->finalists)
            return FITD_OK;
        if (width <= plan->finalists)
            self->iterations *= FINAL_GROWTH;
        if (fitd_parallel_if_long(run, running, step_cycles * (double)(plan->round_length * EM_SQUAREM.steps), advance,
                                  self) != FITD_OK)
            return fitd_status_of(run);
        rank(self, SAME_RUN * source_unit(rules->source));
        const evaluation *leader = &self->ranking[0]->score;
        if (evaluation_is_sound(leader))
            self->threshold = fmax(self->threshold, leader->net);
        width = (width + 1) / 2 > plan->finalists ? (width + 1) / 2 : plan->finalists;
        self->iterations = fitd_plus(self->iterations, plan->round_length);
    }
}

/* The runner-up challenges too, since a sample may have ranked the two wrongly. */
static fitd_status offer_leaders(fitd_run *run, const halving *self, best_fit *best, bool *improved)
{
    double same = fmax(SAME_OPTIMUM * source_unit(&self->setup->sample_source), self->precision);
    for (size_t i = 0; i < self->count && i < CHALLENGERS && !fitd_failed(run); i++) {
        const trial *own = self->ranking[i];
        challenger other = {&own->score, &own->start->moments, &own->em.at.mixture.model};
        if (own->ended)
            best_fit_challenge(run, self->setup, other, same, best, improved);
    }
    for (size_t i = 0; i < self->count; i++)
        if (best_fit_is_matched(best, self->setup, &self->ranking[i]->score, same))
            best->hits += self->ranking[i]->copies;
    return fitd_status_of(run);
}

static fitd_status run_halving(fitd_run *run, const gmm_setup *setup, const halving_plan *plan, const gmm_start *starts,
                               size_t count, best_fit *best, bool *improved)
{
    const em_rules *rules = &setup->sample_rules;
    trial *trials = fitd_alloc_zero(run, count, sizeof *trials);
    trial **ranking = fitd_alloc(run, 2 * count, sizeof(trial *));
    for (size_t i = 0; i < count && !fitd_failed(run); i++) {
        trials[i].start = &starts[i];
        trials[i].copies = starts[i].copies;
        ranking[i] = &trials[i];
        em_make(run, rules, &best->fit, &trials[i].em);
    }
    if (fitd_failed(run))
        return fitd_status_of(run);
    halving self = {.setup = setup, .ranking = ranking, .running = ranking + count, .count = count};
    double parameters = (double)model_free_parameters(&best->fit, best->fit.structure, best->fit.components);
    double noise = parameters * (setup->is_sampled ? SAMPLE_PRECISION : TABLE_PRECISION);
    self.precision = fmax(plan->precision, noise) * source_unit(rules->source);
    self.threshold = plan->threshold;
    if (evaluation_is_sound(&best->score))
        self.threshold = fmax(self.threshold, best->score.net);
    double step_cycles = step_cost(rules->source, &best->fit);
    if (run_rounds(run, &self, plan, step_cycles) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0; i < count; i++)
        best->cycles += step_cycles * (double)trials[i].em.steps;
    return offer_leaders(run, &self, best, improved);
}

fitd_status successive_halving(fitd_run *run, const gmm_setup *setup, const halving_plan *plan, const gmm_start *starts,
                               size_t count, best_fit *best, bool *improved)
{
    *improved = false;
    if (count == 0)
        return FITD_OK;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, run_halving(&scope, setup, plan, starts, count, best, improved));
}
