/* Runs that are only to be compared, and so stop well short of the caller's tolerance. */
#include "gmm/select/evaluation.h"

#include <math.h>

enum { MAX_STEPS = 300 };

/* The gain that a fit to all rows of a large table may leave: a fixed part, and a part for each row. */
static const double PRECISION = 0.05, PRECISION_PER_ROW = 2e-5;

fitd_status evaluation_advance(fitd_run *run, em_run *em, em_space *space, size_t iterations, double precision,
                               double threshold)
{
    size_t most = MAX_STEPS / em->rules->accelerator->steps;
    em_goal goal = {.max_iterations = most < em->rules->max_iterations ? most : em->rules->max_iterations,
                    .pause_at = iterations,
                    .tolerance = fmax(precision, em->rules->tolerance),
                    .threshold = threshold};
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
    if (em_make(&scope, &rules, fit, &em) == FITD_OK && em_space_make(&scope, &em, &space) == FITD_OK &&
        em_start(&scope, &em, &space, fit, false) == FITD_OK &&
        evaluation_advance(&scope, &em, &space, iterations, precision, threshold) == FITD_OK &&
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
