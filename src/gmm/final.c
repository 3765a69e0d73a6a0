/* The final run and its history.
 *
 * On a large table, rough passes take the run as far as they can, and exact ones end it. So the model and the last entry
 * of the history are exact, and the entries before may be off by about 10⁻⁶ for each row. */
#include "gmm/final.h"

#include <math.h>

enum { MAX_BLIND_ITERATIONS = 20 };

final_run *final_make(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure, size_t components,
                      double floor_share)
{
    final_run *self = fitd_alloc_zero(run, 1, sizeof *self);
    if (!self)
        return NULL;
    self->rules = problem->rules;
    if (floor_share < 1)
        problem_lower_floor(run, problem, floor_share, &self->rules);
    return em_make(run, &self->rules, structure, components, &self->em) == FITD_OK ? self : NULL;
}

/* Sets the entry of the present iteration, which may have one already. */
static fitd_status record(fitd_run *run, const gmm_problem *problem, final_run *self)
{
    size_t at = self->em.iterations;
    if (at == self->room) {
        self->room = 2 * self->room + 16;
        self->history = fitd_resize(run, self->history, self->room, sizeof *self->history);
        if (problem->options->trace)
            self->trace = fitd_resize(run, self->trace, self->room, sizeof *self->trace);
    }
    if (fitd_failed(run))
        return fitd_status_of(run);
    self->history[at] = em_log_likelihood(&self->em);
    fitd_report(run, "em", at, self->history[at] + problem->aside.log_likelihood);
    if (self->trace && at < self->recorded)
        model_assign(&self->trace[at], &self->em.at.mixture.model);
    else if (self->trace)
        model_clone(run, &self->em.at.mixture.model, &self->trace[self->recorded++]);
    return fitd_failed(run) ? fitd_status_of(run) : fitd_check(run);
}

static bool goes_on(const em_run *em, final_ending until)
{
    if (em->state == EM_INVALID || (until == UNTIL_EMPTIED && em->state == EM_EMPTIED) ||
        (until == UNTIL_FLOORED && mixture_any_floored(&em->at.mixture)) ||
        (em->rules->rough && em->blind_iterations >= MAX_BLIND_ITERATIONS))
        return false;
    return em->iterations < em->rules->max_iterations &&
           (em->rules->tolerance == 0 || em->to_gain > em->rules->tolerance);
}

/* `run` owns the history, and `scope` the space. Returns false if either has failed. */
static bool iterate(fitd_run *run, fitd_run *scope, const gmm_problem *problem, final_ending until, final_run *self,
                    em_space *space)
{
    while (record(run, problem, self) == FITD_OK && goes_on(&self->em, until) &&
           em_iterate(scope, &self->em, space) == FITD_OK)
        continue;
    return !fitd_failed(run) && !fitd_failed(scope);
}

/* An entry that a rough pass put too high is lowered to the next. */
static bool end_exactly(fitd_run *run, fitd_run *scope, const gmm_problem *problem, final_ending until, final_run *self,
                        em_space *space)
{
    self->rules.rough = false;
    if (em_make_exact(scope, &self->em, space) != FITD_OK || !iterate(run, scope, problem, until, self, space))
        return false;
    for (size_t i = self->em.iterations; i-- > 0;)
        self->history[i] = fmin(self->history[i], self->history[i + 1]);
    return true;
}

fitd_status final_converge(fitd_run *run, const gmm_problem *problem, const fitd_gmm *start, bool exactly,
                           final_ending until, final_run *self)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    em_space space;
    if (em_space_make(&scope, &self->em, &space) == FITD_OK &&
        em_start(&scope, &self->em, &space, start, exactly) == FITD_OK &&
        iterate(run, &scope, problem, until, self, &space) &&
        (!self->rules.rough || end_exactly(run, &scope, problem, until, self, &space)) && self->em.state != EM_INVALID)
        soundness_judge(&scope, problem, &self->em, &self->verdict);
    fitd_scope_close(&scope, fitd_status_of(&scope));
    return fitd_status_of(run);
}
