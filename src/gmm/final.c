/* The final run, and the floor under which it ends.
 *
 * Fits are compared with the floor at the data's resolution, which keeps spikes from winning. But that floor also
 * widens what is really narrow: a rare flag, a point mass, a thin line over whole numbers. So a floored winner is run
 * on with almost no floor. If it then collapses, it is run on with a low floor instead. Either result is kept only if
 * the components still hold the rows that they held, or no row is in doubt: a spike inside another group fails both. */
#include "gmm/final.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "gmm/regroup.h"

/* Shares of the resolution's floor. The low one is a deviation of a twenty-fifth of a step. */
static const double COLLAPSE_FLOOR = 1e-10, LOW_FLOOR = 1e-2;
static const double SAME_ROWS = 0.05; /* the largest change of a weight, relative to it */

static const double CLEAR_ROWS = 1e-3; /* the ambiguity of a row, on average */

static const double AMONG_OTHERS = 10; /* the log-likelihood that a row loses with its component, on average */
static const double NEARLY_SINGULAR = 1e-8, WIDENING = 1e-3; /* shares of each variance */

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
        return run->error.status;
    self->history[at] = em_log_likelihood(&self->em);
    fitd_report(run, "em", at, self->history[at] + problem->aside.log_likelihood);
    return problem->options->trace ? model_clone(run, &self->em.at.mixture.model, &self->trace[at]) : fitd_check(run);
}

typedef enum ending {
    TO_THE_END,
    UNTIL_FLOORED,
    UNTIL_EMPTIED,
} ending;

static bool goes_on(const em_run *em, ending until)
{
    if (em->state == EM_INVALID || (until == UNTIL_EMPTIED && em->state == EM_EMPTIED) ||
        (until == UNTIL_FLOORED && mixture_any_floored(&em->at.mixture)))
        return false;
    return em->iterations < em->rules->max_iterations &&
           (em->rules->tolerance == 0 || em->to_gain > em->rules->tolerance);
}

static fitd_status converge(fitd_run *run, const gmm_problem *problem, const fitd_gmm *start, bool exactly,
                            ending until, final_run *self)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    em_space space;
    if (em_space_make(&scope, &self->em, &space) == FITD_OK &&
        em_start(&scope, &self->em, &space, start, exactly) == FITD_OK)
        while (record(run, problem, self) == FITD_OK && goes_on(&self->em, until) &&
               em_iterate(&scope, &self->em, &space) == FITD_OK)
            continue;
    if (!fitd_failed(&scope) && self->em.state != EM_INVALID)
        soundness_judge(&scope, problem, &self->em, &self->verdict);
    fitd_scope_close(&scope, scope.error.status);
    return run->error.status;
}

/* `share` is of the resolution's floor. */
static final_run *make(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure, size_t components,
                       double share)
{
    final_run *self = fitd_alloc_zero(run, 1, sizeof *self);
    if (!self)
        return NULL;
    self->rules = problem->rules;
    if (share < 1)
        problem_lower_floor(run, problem, share, &self->rules);
    return em_make(run, &self->rules, structure, components, &self->em) == FITD_OK ? self : NULL;
}

static bool keeps_the_groups(const final_run *self, const final_run *before)
{
    if (self->em.state == EM_INVALID || em_log_likelihood(&self->em) < em_log_likelihood(&before->em))
        return false;
    if (self->em.at.statistics.totals.ambiguity < CLEAR_ROWS * self->rules.rows->total_weight)
        return true;
    const fitd_gmm *now = &self->em.at.mixture.model, *then = &before->em.at.mixture.model;
    for (size_t k = 0; k < now->components; k++)
        if (!(fabs(now->weights[k] - then->weights[k]) <= SAME_ROWS * then->weights[k]))
            return false;
    return true;
}

static fitd_status lower_the_floor(fitd_run *run, const gmm_problem *problem, final_run **result)
{
    const final_run *floored = *result;
    const fitd_gmm *fit = &floored->em.at.mixture.model;
    for (int attempt = 0; attempt < 2 && *result == floored; attempt++) {
        final_run *lowered = make(run, problem, fit->structure, fit->components, attempt ? LOW_FLOOR : COLLAPSE_FLOOR);
        if (!lowered || converge(run, problem, fit, true, attempt ? TO_THE_END : UNTIL_FLOORED, lowered) != FITD_OK)
            return run->error.status;
        if (keeps_the_groups(lowered, floored) && (attempt || !mixture_any_floored(&lowered->em.at.mixture))) {
            lowered->verdict = floored->verdict;
            *result = lowered;
        }
    }
    return FITD_OK;
}

/* A component that only fitted the noise of a sample starves on the whole table: it keeps fewer rows than it has
 * parameters, and those lie among the others. It then gets a second chance, as half of another. */
static fitd_status move_starved_component(fitd_run *run, const gmm_problem *problem, final_run **result)
{
    const fitd_gmm *fit = &(*result)->em.at.mixture.model;
    size_t smallest = 0;
    for (size_t k = 1; k < fit->components; k++)
        smallest = fit->weights[k] < fit->weights[smallest] ? k : smallest;
    double parameters = (double)model_free_parameters(fit->structure, fit->components, fit->columns);
    if (fit->weights[smallest] * (double)(problem->rows.count * fit->components) >= parameters)
        return FITD_OK;
    regrouping study;
    gmm_start moved;
    if (regroup_study(run, problem, fit, 0, &study) != FITD_OK || study.split_count < 2 ||
        !(study.parts[smallest].drop_loss < AMONG_OTHERS * fit->weights[smallest] * problem->rows.total_weight))
        return run->error.status;
    final_run *second = make(run, problem, fit->structure, fit->components, 1);
    const size_t *split = &study.splits[study.splits[0] == smallest];
    if (!second || regroup_start(run, &study, &smallest, 1, split, 1, &moved) != FITD_OK ||
        converge(run, problem, &moved.moments, false, TO_THE_END, second) != FITD_OK)
        return run->error.status;
    if (second->em.state != EM_INVALID && !second->verdict.doubtful &&
        ((*result)->verdict.doubtful || em_log_likelihood(&second->em) > em_log_likelihood(&(*result)->em)))
        *result = second;
    return FITD_OK;
}

fitd_status final_from_search(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure,
                              const fitd_gmm *start, final_run **result)
{
    final_run *self = *result = make(run, problem, structure, start->components, 1);
    if (!self || converge(run, problem, start, false, TO_THE_END, self) != FITD_OK)
        return run->error.status;
    if (self->em.state == EM_INVALID || problem->options->max_iterations == 0)
        return FITD_OK;
    if (problem_is_sampled(problem) && move_starved_component(run, problem, result) != FITD_OK)
        return run->error.status;
    return mixture_any_floored(&(*result)->em.at.mixture) ? lower_the_floor(run, problem, result) : FITD_OK;
}

/* The data's covariance, as the spread of a start. If it is all but singular, as across tight groups far apart, EM
 * would see nothing but its rounding, so it is widened. */
static void take_overall_spread(const gmm_problem *problem, double *spread)
{
    const fitd_gmm *overall = &problem->overall;
    size_t d = overall->columns, size = fitd_gmm_spread_size(overall);
    memcpy(spread, overall->spreads, size * sizeof *spread);
    for (size_t j = 0; size > d && j < d; j++)
        spread[j * d + j] *= 1 - NEARLY_SINGULAR;
    bool widen = size > d && !linalg_cholesky(d, spread);
    memcpy(spread, overall->spreads, size * sizeof *spread);
    for (size_t j = 0; widen && j < d; j++)
        spread[j * d + j] *= 1 + WIDENING;
}

/* The caller's start on the kept columns, with whatever it leaves out filled in. */
static fitd_status complete_init(fitd_run *run, const gmm_problem *problem, fitd_gmm *start)
{
    const fitd_gmm *init = problem->options->init, *layout = init->spreads ? init : &problem->overall;
    const size_t *kept = problem->aside.kept, d = problem->rows.columns;
    if (model_make(run, model_unconstrained(layout->structure), init->components, d, start) != FITD_OK)
        return run->error.status;
    size_t size = fitd_gmm_spread_size(start);
    double total = 0;
    for (size_t k = 0; init->weights && k < init->components; k++)
        total += init->weights[k];
    total = fabs(total - 1) < 1e-12 ? 1 : total;
    for (size_t k = 0; k < init->components; k++) {
        start->weights[k] = init->weights ? init->weights[k] / total : 1 / (double)init->components;
        for (size_t j = 0; j < d; j++)
            model_mean(start, k)[j] = model_mean(init, k)[kept[j]];
        double *spread = model_spread(start, k);
        if (!init->spreads && k == 0)
            take_overall_spread(problem, spread);
        else if (!init->spreads)
            memcpy(spread, start->spreads, size * sizeof *spread);
        for (size_t i = 0; init->spreads && i < d; i++) {
            spread[i * model_variance_stride(start)] = model_variance(init, k, kept[i]);
            for (size_t j = 0; size > d && j < i; j++)
                spread[i * d + j] = model_spread(init, k)[kept[i] * init->columns + kept[j]];
        }
        if (size > d)
            linalg_mirror(d, spread);
    }
    return FITD_OK;
}

/* Gives each component that owns no row half of one that can spare it. With too few of those, all start afresh. */
static fitd_status move_empty_components(fitd_run *run, const gmm_problem *problem, final_run *self, gmm_start *result)
{
    regrouping study;
    if (regroup_study(run, problem, &self->em.at.mixture.model, self->moved, &study) != FITD_OK)
        return run->error.status;
    size_t empty = 0;
    while (empty < study.drop_count && study.parts[study.drops[empty]].rows == 0)
        empty++;
    self->moved += empty ? empty : 1;
    if (empty <= study.split_count)
        return regroup_start(run, &study, study.drops, empty, study.splits, empty, result);
    start_views views;
    if (starts_prepare(run, problem, &views) != FITD_OK)
        return run->error.status;
    return starts_draw(run, problem, &views, study.components, 0, 1, result, &(size_t){0});
}

fitd_status final_from_init(fitd_run *run, const gmm_problem *problem, fitd_gmm_structure structure, final_run **result)
{
    size_t components = problem->options->init->components;
    final_run *self = *result = make(run, problem, structure, components, COLLAPSE_FLOOR);
    gmm_start from;
    if (!self || complete_init(run, problem, &from.moments) != FITD_OK)
        return run->error.status;
    while (converge(run, problem, &from.moments, self->moved == 0,
                    self->moved < components ? UNTIL_EMPTIED : TO_THE_END, self) == FITD_OK &&
           self->em.state == EM_EMPTIED && self->moved < components)
        if (move_empty_components(run, problem, self, &from) != FITD_OK)
            break;
    return run->error.status;
}
