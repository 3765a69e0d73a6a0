/* Runs that are only to be compared, and so stop well short of the caller's tolerance. */
#include "gmm/search/standing.h"

#include <math.h>

enum { MAX_STEPS = 300, HOPELESS_STEPS = 100 };
static const double SMALL_PART_OF_GAP = 0.02;

/* The gain that a fit to all rows of a large table may leave: a fixed part, and a part for each row. */
static const double PRECISION = 0.05, PRECISION_PER_ROW = 2e-5;

/* Passes over all rows are too dear to wait for a run that needs this many more of them, at its present pace. */
static bool is_hopeless(const em_run *em, double bar)
{
    return em->rules->method == EM_QUASI_NEWTON && em->iterations > 1 &&
           HOPELESS_STEPS * fmax(em->last_gain, em->memory.slope) < bar - em_log_likelihood(em);
}

fitd_status standing_advance(fitd_run *run, em_run *em, em_space *space, size_t iterations, double precision,
                             double bar, bool *ended)
{
    size_t most = MAX_STEPS / (em->rules->method == EM_SQUAREM ? SQUAREM_STEPS : 1);
    most = most < em->rules->max_iterations ? most : em->rules->max_iterations;
    for (;;) {
        double enough = fmax(fmax(precision, em->rules->tolerance), SMALL_PART_OF_GAP * (bar - em_log_likelihood(em)));
        *ended = em->state != EM_MOVING || em->to_gain <= enough || is_hopeless(em, bar) || em->iterations >= most;
        if (*ended || em->iterations >= iterations || em_iterate(run, em, space) != FITD_OK)
            return fitd_status_of(run);
    }
}

fitd_status standing_of(fitd_run *run, const gmm_problem *problem, const em_run *em, standing *result)
{
    *result = (standing){.valid = em->state != EM_INVALID};
    if (!result->valid)
        return FITD_OK;
    result->converged = em->to_gain <= em->rules->tolerance;
    result->totals = em->at.statistics.totals;
    return soundness_judge(run, problem, em, &result->verdict);
}

fitd_status standing_on_table(fitd_run *run, const gmm_problem *problem, const fitd_gmm *fit, size_t iterations,
                              double bar, standing *result)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    em_rules rules = problem->rules;
    rules.rough &= fit->components > 1; /* one Gaussian's figures are exact after a step, and cheap */
    if (iterations == 0)
        rules.method = EM_PLAIN; /* a lone pass needs none of the acceleration's memory */
    em_run em;
    em_space space;
    bool ended;
    double precision = PRECISION * problem_unit(&problem->rows) + PRECISION_PER_ROW * problem->rows.total_weight;
    if (em_make(&scope, &rules, fit->structure, fit->components, &em) == FITD_OK &&
        em_space_make(&scope, &em, &space) == FITD_OK && em_start(&scope, &em, &space, fit, false) == FITD_OK &&
        standing_advance(&scope, &em, &space, iterations, precision, bar, &ended) == FITD_OK)
        standing_of(&scope, problem, &em, result);
    return fitd_scope_close(&scope, fitd_status_of(&scope));
}

bool standing_beats(const standing *a, const standing *b, double margin)
{
    if (!a->valid || !b->valid)
        return a->valid;
    return soundness_prefers(a->verdict.doubtful, b->verdict.doubtful, standing_merit(a) > standing_merit(b) + margin);
}
