/* A race by successive halving: every start gets a few iterations, the better half get more, and so on.
 *
 * A sound fit ranks above a doubtful one whatever their likelihoods. So if the leaders turn into spikes, a run that had
 * been left behind comes to the top and is taken up again. */
#include "gmm/search/race.h"

#include <math.h>

enum { CHALLENGERS = 2 };

/* For each parameter, a gain too small to change a ranking. A fit to a sample is off by ½ for each in any case. */
static const double TABLE_PRECISION = 2e-4, SAMPLE_PRECISION = 1e-2;
static const double SAME_RUN = 1e-4;    /* in rows' worth of log-likelihood: the two runs have met */
static const double SAME_OPTIMUM = 0.1; /* the same, for a run that stopped short of where it was heading */

typedef struct entrant {
    const gmm_start *start;
    em_run em;
    standing standing;
    bool started, ended;
    size_t copies;
} entrant;

typedef struct contest {
    const gmm_problem *problem;
    entrant **ranking, **running;
    size_t count, iterations;
    double precision, bar;
} contest;

static fitd_status advance(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scratch;
    const contest *self = context;
    entrant *own = self->running[index];
    em_space space;
    if (em_space_make(scope, &own->em, &space) != FITD_OK ||
        (!own->started && em_start(scope, &own->em, &space, &own->start->moments, false) != FITD_OK) ||
        standing_advance(scope, &own->em, &space, self->iterations, self->precision, self->bar, &own->ended) != FITD_OK)
        return fitd_status_of(scope);
    own->started = true;
    return standing_of(scope, self->problem, &own->em, &own->standing);
}

/* Sorts the entrants, keeping the order of ties, and merges runs that have met. */
static void rank(contest *self, double same)
{
    for (size_t i = 1; i < self->count; i++) {
        entrant *own = self->ranking[i];
        size_t place = i;
        for (; place > 0 && standing_beats(&own->standing, &self->ranking[place - 1]->standing, 0); place--)
            self->ranking[place] = self->ranking[place - 1];
        self->ranking[place] = own;
    }
    size_t kept = 1;
    for (size_t i = 1; i < self->count; i++) {
        if (standing_beats(&self->ranking[kept - 1]->standing, &self->ranking[i]->standing, same))
            self->ranking[kept++] = self->ranking[i];
        else
            self->ranking[kept - 1]->copies += self->ranking[i]->copies;
    }
    self->count = kept;
}

static fitd_status run_rounds(fitd_run *run, contest *self, const race_plan *plan, double step_cycles)
{
    const em_rules *rules = &self->problem->sample_rules;
    size_t width = self->count;
    self->iterations = plan->heat * (rules->method == EM_SQUAREM ? 1 : 2);
    for (;;) {
        size_t running = 0;
        for (size_t i = 0; i < width && i < self->count; i++)
            if (!self->ranking[i]->ended)
                self->running[running++] = self->ranking[i];
        if (running == 0 && width <= plan->finalists)
            return FITD_OK;
        if (width <= plan->finalists)
            self->iterations = SIZE_MAX;
        if (fitd_parallel_if_long(run, running, step_cycles * (double)(plan->heat * SQUAREM_STEPS), advance, self) !=
            FITD_OK)
            return fitd_status_of(run);
        rank(self, SAME_RUN * problem_unit(rules->rows));
        const standing *leader = &self->ranking[0]->standing;
        if (standing_is_sound(leader))
            self->bar = fmax(self->bar, standing_merit(leader));
        width = (width + 1) / 2 > plan->finalists ? (width + 1) / 2 : plan->finalists;
        self->iterations = fitd_plus(self->iterations, plan->heat);
    }
}

/* The runner-up challenges too, since a sample may have ranked the two wrongly. */
static fitd_status crown(fitd_run *run, const contest *self, champion *best, bool *improved)
{
    double same = fmax(SAME_OPTIMUM * problem_unit(&self->problem->sample), self->precision);
    for (size_t i = 0; i < self->count && i < CHALLENGERS && !fitd_failed(run); i++) {
        const entrant *own = self->ranking[i];
        challenger other = {&own->standing, &own->start->moments, &own->em.at.mixture.model};
        if (own->ended)
            champion_challenge(run, self->problem, other, same, best, improved);
    }
    for (size_t i = 0; i < self->count; i++)
        if (champion_is_matched(best, self->problem, &self->ranking[i]->standing, same))
            best->hits += self->ranking[i]->copies;
    return fitd_status_of(run);
}

static fitd_status hold_race(fitd_run *run, const gmm_problem *problem, const race_plan *plan, const gmm_start *starts,
                             size_t count, champion *best, bool *improved)
{
    const em_rules *rules = &problem->sample_rules;
    entrant *entrants = fitd_alloc_zero(run, count, sizeof *entrants);
    entrant **ranking = fitd_alloc(run, 2 * count, sizeof(entrant *));
    for (size_t i = 0; i < count && !fitd_failed(run); i++) {
        entrants[i].start = &starts[i];
        entrants[i].copies = starts[i].copies;
        ranking[i] = &entrants[i];
        em_make(run, rules, best->fit.structure, best->fit.components, &entrants[i].em);
    }
    if (fitd_failed(run))
        return fitd_status_of(run);
    contest self = {.problem = problem, .ranking = ranking, .running = ranking + count, .count = count};
    double parameters = (double)model_free_parameters(best->fit.structure, best->fit.components, best->fit.columns);
    double noise = parameters * (problem_is_sampled(problem) ? SAMPLE_PRECISION : TABLE_PRECISION);
    self.precision = fmax(plan->precision, noise) * problem_unit(rules->rows);
    self.bar = plan->bar;
    if (standing_is_sound(&best->standing))
        self.bar = fmax(self.bar, standing_merit(&best->standing));
    double step_cycles = step_cost(rules->rows, best->fit.structure, best->fit.components);
    if (run_rounds(run, &self, plan, step_cycles) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0; i < count; i++)
        best->cycles += step_cycles * (double)entrants[i].em.steps;
    return crown(run, &self, best, improved);
}

fitd_status race(fitd_run *run, const gmm_problem *problem, const race_plan *plan, const gmm_start *starts,
                 size_t count, champion *best, bool *improved)
{
    *improved = false;
    if (count == 0)
        return FITD_OK;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, hold_race(&scope, problem, plan, starts, count, best, improved));
}
