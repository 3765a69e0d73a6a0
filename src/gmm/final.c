/* The final run and its history.
 *
 * On a large table, float32 passes take the run as near as they can, and exact ones end it. Only the exact ones are in
 * the history, so every entry is a true log-likelihood. */
#include "gmm/final.h"

#include <math.h>

final_run *final_make(fitd_run *run, const gmm_setup *setup, const fitd_gmm *kind, double floor_share)
{
    final_run *self = fitd_alloc(run, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (final_run){.owner = run, .setup = setup, .rules = setup->rules};
    if (floor_share < 1)
        setup_lower_floor(run, setup, floor_share, &self->rules);
    return em_make(run, &self->rules, kind, &self->em) == FITD_OK ? self : NULL;
}

static fitd_status report(void *context, const em_run *em)
{
    const final_run *self = context;
    double known = self->rules.float32 ? em->at.statistics.totals.log_likelihood : self->totals.log_likelihood;
    fitd_report(self->owner, "em", em->iterations, known + self->setup->constant);
    return fitd_check(self->owner);
}

static fitd_status record(void *context, const em_run *em)
{
    final_run *self = context;
    fitd_run *run = self->owner;
    size_t at = self->iterations = em->iterations - self->unrecorded;
    if (at == self->room) {
        self->room = 2 * self->room + 16;
        self->history = fitd_resize(run, self->history, self->room, sizeof *self->history);
        if (self->setup->options->trace)
            self->trace = fitd_resize(run, self->trace, self->room, sizeof *self->trace);
    }
    if (fitd_failed(run))
        return fitd_status_of(run);

    self->totals = em->at.statistics.totals;
    if (em->at.mixture.prior && em->stop != EM_INVALID)
        evaluation_true_totals(run, em->rules, &em->at.mixture.model, &self->totals);
    self->history[at] = self->totals.log_likelihood;
    if (self->trace && at < self->traced)
        model_assign(&self->trace[at], &em->at.mixture.model);
    else if (self->trace)
        model_clone(run, &em->at.mixture.model, &self->trace[self->traced++]);
    return fitd_failed(run) ? fitd_status_of(run) : report(context, em);
}

static void converge(fitd_run *scope, const fitd_gmm *start, bool exactly, bool abandon_if_floored, final_run *self)
{
    em_space space;
    em_goal goal = {self->rules.max_iterations, SIZE_MAX, self->rules.tolerance, -INFINITY,
                    abandon_if_floored,         report,   .context = self};
    if (em_space_make(scope, &self->em, &space) != FITD_OK ||
        em_start(scope, &self->em, &space, start, exactly) != FITD_OK)
        return;
    if (self->rules.float32) {
        em_converge(scope, &self->em, &space, &goal);
        self->rules.float32 = false;
        if (fitd_failed(scope) || fitd_failed(self->owner) || em_make_exact(scope, &self->em, &space) != FITD_OK)
            return;
    }
    self->unrecorded = self->em.iterations;
    goal.max_iterations += self->unrecorded;
    goal.observe = record;
    em_converge(scope, &self->em, &space, &goal);
}

fitd_status final_converge(final_run *self, const fitd_gmm *start, bool exactly, bool abandon_if_floored)
{
    fitd_run scope;
    fitd_scope_open(&scope, self->owner);
    converge(&scope, start, exactly, abandon_if_floored, self);
    if (!fitd_failed(&scope) && !fitd_failed(self->owner))
        evaluation_of(&scope, self->setup, &self->em, &self->evaluation);
    fitd_scope_close(&scope, fitd_status_of(&scope));
    return fitd_status_of(self->owner);
}

void final_describe(const final_run *self, fitd_gmm_candidate *candidate)
{
    const fitd_gmm *fit = &self->em.at.mixture.model;
    fitd_gmm_pooling pooling = candidate->pooling;
    if (pooling == fit->pooling && !self->rules.m_step.prior.is_held)
        candidate->score = fmin(candidate->score, criteria_score(self->setup, fit, self->evaluation.net,
                                                                 self->evaluation.totals.ambiguity));
    criteria_fill(self->setup, fit, self->totals, candidate);
    candidate->pooling = pooling;
    candidate->model = *fit;
    candidate->doubtful = self->evaluation.charges.doubtful;
    candidate->converged = self->evaluation.converged;
}
