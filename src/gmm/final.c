/* The final run and its history.
 *
 * On a large table, float32 passes take the run as far as they can, and exact ones end it. So the model and the last entry
 * of the history are exact, and the entries before may be off by about 10⁻⁶ for each row. */
#include "gmm/final.h"

#include <math.h>

final_run *final_make(fitd_run *run, const gmm_setup *setup, fitd_gmm_structure structure, size_t components,
                      double floor_share)
{
    final_run *self = fitd_alloc(run, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (final_run){.owner = run, .setup = setup, .rules = setup->rules};
    if (floor_share < 1)
        setup_lower_floor(run, setup, floor_share, &self->rules);
    fitd_gmm sizes = model_over(NULL, &setup->overall, structure, components);
    return em_make(run, &self->rules, &sizes, &self->em) == FITD_OK ? self : NULL;
}

/* Sets the entry of the present iteration, which may have one already. */
static fitd_status record(void *context, const em_run *em)
{
    final_run *self = context;
    fitd_run *run = self->owner;
    const gmm_setup *setup = self->setup;
    size_t at = em->iterations;
    if (at == self->room) {
        self->room = 2 * self->room + 16;
        self->history = fitd_resize(run, self->history, self->room, sizeof *self->history);
        if (setup->options->trace)
            self->trace = fitd_resize(run, self->trace, self->room, sizeof *self->trace);
    }
    if (fitd_failed(run))
        return fitd_status_of(run);
    self->history[at] = em_log_likelihood(&self->em);
    fitd_report(run, "em", at, self->history[at] + setup->dropped.log_likelihood);
    if (self->trace && at < self->recorded)
        model_assign(&self->trace[at], &self->em.at.mixture.model);
    else if (self->trace)
        model_clone(run, &self->em.at.mixture.model, &self->trace[self->recorded++]);
    return fitd_failed(run) ? fitd_status_of(run) : fitd_check(run);
}

static void converge(fitd_run *scope, const fitd_gmm *start, bool exactly, bool abandon_if_floored, final_run *self)
{
    em_space space;
    em_goal goal = {
        self->rules.max_iterations, SIZE_MAX, self->rules.tolerance, -INFINITY, abandon_if_floored, record, self};
    if (em_space_make(scope, &self->em, &space) != FITD_OK ||
        em_start(scope, &self->em, &space, start, exactly) != FITD_OK ||
        em_converge(scope, &self->em, &space, &goal) != FITD_OK || fitd_failed(self->owner) || !self->rules.float32)
        return;
    self->rules.float32 = false;
    if (em_make_exact(scope, &self->em, &space) != FITD_OK || em_converge(scope, &self->em, &space, &goal) != FITD_OK ||
        fitd_failed(self->owner))
        return;
    for (size_t i = self->em.iterations; i-- > 0;)
        self->history[i] = fmin(self->history[i], self->history[i + 1]);
}

fitd_status final_converge(final_run *self, const fitd_gmm *start, bool exactly, bool abandon_if_floored)
{
    fitd_run scope;
    fitd_scope_open(&scope, self->owner);
    converge(&scope, start, exactly, abandon_if_floored, self);
    if (!fitd_failed(&scope) && !fitd_failed(self->owner) && self->em.stop != EM_INVALID)
        setup_judge(&scope, self->setup, &self->em, &self->degeneracy);
    fitd_scope_close(&scope, fitd_status_of(&scope));
    return fitd_status_of(self->owner);
}
