/* A race by successive halving: every start gets a few iterations, the better half get more, and so on.
 *
 * A sound fit ranks above a doubtful one whatever their likelihoods. So if the leaders turn into spikes, a run that had
 * been left behind comes to the top and is taken up again. */
#include "gmm/race.h"

#include <math.h>

enum {
    MAX_RACE_ITERATIONS = 100,
    STEPS_PER_ITERATION = 3, /* when accelerated */
};
/* For each parameter, a gain too small to change a ranking. A fit to a sample is off by ½ for each in any case. */
static const double TABLE_PRECISION = 2e-4, SAMPLE_PRECISION = 1e-2;
static const double SMALL_PART_OF_GAP = 0.02;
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

fitd_status standing_of(fitd_run *run, const gmm_problem *problem, const em_run *em, standing *result)
{
    *result = (standing){.valid = em->state != EM_INVALID};
    if (!result->valid)
        return FITD_OK;
    result->converged = em->to_gain <= em->rules->tolerance;
    result->totals = em->at.statistics.totals;
    return soundness_judge(run, problem, em, &result->verdict);
}

/* Whether a ranks above b by more than `margin`. */
static bool beats(const standing *a, const standing *b, double margin)
{
    if (!a->valid || !b->valid)
        return a->valid;
    if (a->verdict.doubtful != b->verdict.doubtful)
        return b->verdict.doubtful;
    return standing_merit(a) > standing_merit(b) + margin;
}

fitd_status race_advance(fitd_run *run, em_run *em, em_space *space, size_t iterations, double precision, double bar,
                         bool *ended)
{
    size_t most = MAX_RACE_ITERATIONS * (em->rules->method == EM_SQUAREM ? 1 : STEPS_PER_ITERATION);
    most = most < em->rules->max_iterations ? most : em->rules->max_iterations;
    for (;;) {
        double enough = fmax(fmax(precision, em->rules->tolerance), SMALL_PART_OF_GAP * (bar - em_log_likelihood(em)));
        *ended = em->state != EM_MOVING || em->to_gain <= enough || em->iterations >= most;
        if (*ended || em->iterations >= iterations || em_iterate(run, em, space) != FITD_OK)
            return run->error.status;
    }
}

fitd_status champion_make(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure, size_t components,
                          champion *self)
{
    *self = (champion){0};
    model_make(run, problem->overall.structure, components, problem->sample.columns, &self->start);
    return model_make(run, structure, components, problem->sample.columns, &self->fit);
}

static fitd_status advance(fitd_run *scope, void *context, size_t index, void *scratch)
{
    (void)scratch;
    const contest *self = context;
    entrant *own = self->running[index];
    em_space space;
    if (em_space_make(scope, &own->em, &space) != FITD_OK ||
        (!own->started && em_start(scope, &own->em, &space, &own->start->moments, false) != FITD_OK) ||
        race_advance(scope, &own->em, &space, self->iterations, self->precision, self->bar, &own->ended) != FITD_OK)
        return scope->error.status;
    own->started = true;
    return standing_of(scope, self->problem, &own->em, &own->standing);
}

/* Sorts the entrants, keeping the order of ties, and merges runs that have met. */
static void rank(contest *self, double same)
{
    for (size_t i = 1; i < self->count; i++) {
        entrant *own = self->ranking[i];
        size_t place = i;
        for (; place > 0 && beats(&own->standing, &self->ranking[place - 1]->standing, 0); place--)
            self->ranking[place] = self->ranking[place - 1];
        self->ranking[place] = own;
    }
    size_t kept = 1;
    for (size_t i = 1; i < self->count; i++) {
        if (beats(&self->ranking[kept - 1]->standing, &self->ranking[i]->standing, same))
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
        if (starts_share(run, running, step_cycles * (double)(plan->heat * STEPS_PER_ITERATION), advance, self) !=
            FITD_OK)
            return run->error.status;
        rank(self, SAME_RUN * problem_unit(rules->rows));
        const standing *leader = &self->ranking[0]->standing;
        if (leader->valid && !leader->verdict.doubtful)
            self->bar = fmax(self->bar, standing_merit(leader));
        width = (width + 1) / 2 > plan->finalists ? (width + 1) / 2 : plan->finalists;
        self->iterations = fitd_plus(self->iterations, plan->heat);
    }
}

static void crown(const contest *self, champion *best, bool *improved)
{
    const entrant *winner = self->ranking[0];
    double same = fmax(SAME_OPTIMUM * problem_unit(&self->problem->sample), self->precision);
    *improved = beats(&winner->standing, &best->standing, same);
    if (*improved)
        best->hits = 0;
    if (beats(&winner->standing, &best->standing, 0)) {
        best->standing = winner->standing;
        model_assign(&best->start, &winner->start->moments);
        model_assign(&best->fit, &winner->em.at.mixture.model);
    }
    for (size_t i = 0; i < self->count && best->standing.valid; i++)
        best->hits += beats(&best->standing, &self->ranking[i]->standing, same) ? 0 : self->ranking[i]->copies;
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
        return run->error.status;
    contest self = {.problem = problem, .ranking = ranking, .running = ranking + count, .count = count};
    double parameters = (double)model_free_parameters(best->fit.structure, best->fit.components, best->fit.columns);
    double noise = parameters * (problem_is_sampled(problem) ? SAMPLE_PRECISION : TABLE_PRECISION);
    self.precision = fmax(plan->precision, noise) * problem_unit(rules->rows);
    self.bar = plan->bar;
    if (best->standing.valid && !best->standing.verdict.doubtful)
        self.bar = fmax(self.bar, standing_merit(&best->standing));
    double step_cycles = step_cost(rules->rows, best->fit.structure, best->fit.components);
    if (run_rounds(run, &self, plan, step_cycles) != FITD_OK)
        return run->error.status;
    crown(&self, best, improved);
    for (size_t i = 0; i < count; i++)
        best->cycles += step_cycles * (double)entrants[i].em.steps;
    return FITD_OK;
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
