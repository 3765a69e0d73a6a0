/* Runs that are only to be compared, and so stop well short of the caller's tolerance. */
#include "gmm/select/evaluation.h"

#include <math.h>

enum { MAX_STEPS = 300 };

/* The gain that a fit to all rows of a large table may leave: a fixed part, and a part for each row. */
static const double PRECISION = 0.05, PRECISION_PER_ROW = 2e-5;

static em_goal goal_of(const em_rules *rules, size_t iterations, double precision, double threshold)
{
    size_t most = MAX_STEPS / rules->accelerator->steps;
    return (em_goal){.max_iterations = most < rules->max_iterations ? most : rules->max_iterations,
                     .pause_at = iterations,
                     .tolerance = fmax(precision, rules->tolerance),
                     .threshold = threshold};
}

fitd_status evaluation_advance(fitd_run *run, em_run *em, em_space *space, size_t iterations, double precision,
                               double threshold)
{
    em_goal goal = goal_of(em->rules, iterations, precision, threshold);
    return em_converge(run, em, space, &goal);
}

fitd_status evaluation_of(fitd_run *run, const gmm_setup *setup, const em_run *em, evaluation *result)
{
    *result = (evaluation){.valid = em->stop != EM_INVALID};
    if (!result->valid)
        return FITD_OK;
    result->converged = em_has_converged(em);
    result->totals = em->at.statistics.totals;

    criteria_charge(run, setup, em, &result->charges);
    result->net = em_objective(em) - result->charges.penalty;
    result->valid = isfinite(result->net);
    return fitd_status_of(run);
}

fitd_status evaluation_on_table(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit, size_t iterations,
                                double threshold, evaluation *result, fitd_gmm *carried)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    em_rules rules = setup->rules;
    rules.float32 &= fit->components > 1; /* one Gaussian's figures are exact after a step, and cheap */
    if (iterations == 0)
        rules.accelerator = &EM_PLAIN; /* a lone pass needs none of the acceleration's memory */
    em_run em;
    em_space space;
    double precision = PRECISION * source_unit(&setup->source) + PRECISION_PER_ROW * setup->source.total_weight;
    em_goal goal = goal_of(&rules, iterations, precision, threshold);
    /* An automatic candidate pays far more for its overlap than a slow run has left to gain. */
    double parameters = (double)model_free_parameters(fit, fit->structure, fit->components);
    goal.least_pace = fit->pooling ? fmax(precision, rules.creep * parameters) : 0;
    if (em_make(&scope, &rules, fit, &em) == FITD_OK && em_space_make(&scope, &em, &space) == FITD_OK &&
        em_start(&scope, &em, &space, fit, false) == FITD_OK && em_converge(&scope, &em, &space, &goal) == FITD_OK &&
        evaluation_of(&scope, setup, &em, result) == FITD_OK && carried)
        model_assign(carried, &em.at.mixture.model);
    return fitd_scope_close(&scope, fitd_status_of(&scope));
}

fitd_status evaluation_true_totals(fitd_run *run, const em_rules *rules, const fitd_gmm *fit, row_totals *totals)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    em_point point;
    em_space space;
    if (mixture_of(&scope, fit, source_has_missing(rules->source), &point.mixture) == FITD_OK &&
        statistics_make(&scope, fit, &point.statistics) == FITD_OK &&
        step_pass_space_make(&scope, rules, &point.mixture, &space) == FITD_OK) {
        e_step(&scope, rules, &space, &point);
        *totals = point.statistics.totals;
    }
    return fitd_scope_close(&scope, fitd_status_of(&scope));
}
