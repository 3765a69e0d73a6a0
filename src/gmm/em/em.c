/* The iterations of EM, and the estimate of what it has still to gain.
 *
 * Near an optimum each gain is about ρ times the last, so ρ / (1 − ρ) times the last gain is still to come (Aitken).
 * Acceleration leaves the slowest direction hidden behind fast ones for a while. So the estimate is never less than a
 * plain step's gain times the slowness, about 1 / (1 − ρ), that the acceleration has lately met. The
 * quasi-Newton method knows the gradient where it stands, and goes by what its next move promises instead of by ρ. */
#include "gmm/em/em.h"

#include <math.h>

enum { PLAIN_ITERATIONS = 2 }; /* the first steps are too far from linear to extrapolate */
static const double MAX_SLOWNESS = 1e4, SLOWNESS_MEMORY = 0.8;
static const double ROUNDING = 2e-15;          /* of a log-likelihood, relative to its size */
static const double ROUNDING_FALL = 1e-11;     /* a larger fall is not rounding */
static const double SLOWNESS_OF_OVERLAP = 3e4; /* gives 2,000 for two equal groups 1.5 deviations apart */
static const double SLOPE_MARGIN = 2;          /* a move promises half its slope, if the curvature is right */
static const double SAME_SPREAD = 1e-6;

fitd_status em_make(fitd_run *run, const em_rules *rules, fitd_gmm_structure structure, size_t components, em_run *em)
{
    *em = (em_run){.rules = rules, .state = EM_INVALID};
    if (step_point_make(run, rules->rows, structure, components, &em->at) != FITD_OK ||
        rules->method != EM_QUASI_NEWTON)
        return fitd_status_of(run);
    return quasi_newton_make(run, rules->rows, &em->at.mixture.model, &em->memory);
}

static bool same_spreads(const fitd_gmm *a, const fitd_gmm *b)
{
    size_t d = a->columns, size = fitd_gmm_spread_size(a);
    for (size_t k = 0; k < a->components; k++) {
        for (size_t i = 0; i < size; i++) {
            double scale = sqrt(model_variance(a, k, i % d)) * sqrt(model_variance(a, k, size > d ? i / d : i));
            if (!(fabs(model_spread(a, k)[i] - model_spread(b, k)[i]) <= SAME_SPREAD * scale))
                return false;
        }
    }
    return true;
}

/* A start from a sample is already near the optimum, where the first steps show only the fast directions. EM is slow
 * where components overlap, so until the steps say otherwise, the overlap stands in for them. */
static double presumed_slowness(const em_run *em)
{
    double ambiguity = em->at.statistics.totals.ambiguity / em->rules->rows->total_weight;
    return fmin(1 + SLOWNESS_OF_OVERLAP * ambiguity * ambiguity, MAX_SLOWNESS);
}

fitd_status em_start(fitd_run *run, em_run *em, em_space *space, const fitd_gmm *start, bool exactly)
{
    mixture *own = &em->at.mixture;
    maximise_rules rules = em->rules->maximise;
    if (exactly)
        rules = (maximise_rules){.floor = rules.floor, .inflation = 1};
    bool valid = maximise(run, &rules, start, NULL, own, space->work);
    model_assign(&space->moments, start);
    if (valid && exactly && !mixture_any_floored(own) && same_spreads(&own->model, &space->moments)) {
        model_assign(&own->model, start);
        valid = mixture_factorise(run, own);
    }
    em->state = valid && step_measure(run, em->rules, space, &em->at) ? EM_MOVING : EM_INVALID;
    em->iterations = 0;
    em->steps = 1;
    em->to_gain = INFINITY;
    em->last_gain = 0;
    em->blind_iterations = 0;
    em->slowness = em->state == EM_MOVING && em->rules->method == EM_QUASI_NEWTON ? presumed_slowness(em) : 1;
    em->reach = SQUAREM_FIRST_REACH;
    quasi_newton_forget(&em->memory);
    return fitd_status_of(run);
}

static double size_of_likelihood(const em_run *em)
{
    return fabs(em_log_likelihood(em)) + em->rules->rows->total_weight;
}

static double still_to_gain(const em_run *em, double gain, double plain_gain)
{
    if (gain <= ROUNDING * size_of_likelihood(em))
        return 0;
    if (gain >= em->last_gain)
        return INFINITY;
    return fmax(gain * fmax(1, gain / (em->last_gain - gain)), plain_gain * em->slowness);
}

static void note_slowness(em_run *em, double slowness)
{
    slowness = fmax(slowness, em->rules->least_slowness);
    em->slowness = fmax(fmin(slowness, MAX_SLOWNESS), SLOWNESS_MEMORY * em->slowness);
}

/* Whether the run may move to space->step. A fall that is only rounding is recorded as no change. */
static em_state vet(em_run *em, em_space *space)
{
    const maximise_rules *rules = &em->rules->maximise;
    double before = em_log_likelihood(em), *after = &space->step.statistics.totals.log_likelihood;
    if (*after >= before || rules->regularization > 0 || rules->inflation != 1)
        return EM_MOVING;
    if (*after >= before - fmax(ROUNDING_FALL * size_of_likelihood(em), step_error(&em->at, &space->step))) {
        *after = before;
        space->step.statistics.error = fmax(space->step.statistics.error, em->at.statistics.error);
        return EM_MOVING;
    }
    for (size_t k = 0; k < em->at.mixture.model.components; k++)
        em->at.mixture.floored[k] |= space->step.mixture.floored[k];
    return EM_STOPPED;
}

static void iterate_by_steps(fitd_run *run, em_run *em, em_space *space)
{
    const em_rules *rules = em->rules;
    em->state = step_take(run, rules, space, &em->at, &space->step);
    if (em->state != EM_MOVING || (em->state = vet(em, space)) != EM_MOVING)
        return;
    double before = em_log_likelihood(em), plain_gain = fabs(step_log_likelihood(&space->step) - before);
    bool as_good_as_done = 10 * still_to_gain(em, plain_gain, plain_gain) <= rules->tolerance;
    if (rules->method == EM_SQUAREM && em->iterations > PLAIN_ITERATIONS && !as_good_as_done) {
        note_slowness(em, squarem_leap(run, rules, space, &em->at, &em->reach));
        em->steps += SQUAREM_STEPS - 1;
    } else {
        step_point_assign(&em->at, &space->step);
    }
    double gain = fabs(em_log_likelihood(em) - before);
    em->to_gain = still_to_gain(em, gain, plain_gain);
    em->last_gain = gain;
}

static void plan(fitd_run *run, em_run *em, em_space *space)
{
    const quasi_newton *memory = &em->memory;
    em->state = quasi_newton_plan(run, &em->memory, em->rules, space, &em->at);
    em->to_gain = 0;
    if (em->state != EM_MOVING)
        return;
    note_slowness(em, memory->slope / memory->plain_gain / 2);
    em->to_gain = fmax(SLOPE_MARGIN * memory->slope, memory->plain_gain * em->slowness);
}

/* Each move is planned at the end of the iteration before it, since the plan tells what is still to gain. */
static void iterate_by_curvature(fitd_run *run, em_run *em, em_space *space)
{
    if (em->iterations == 1)
        plan(run, em, space);
    if (em->state == EM_MOVING)
        em->state = quasi_newton_move(run, &em->memory, em->rules, space, &em->at) ? vet(em, space) : EM_STOPPED;
    if (em->state != EM_MOVING)
        return;
    double gain = step_log_likelihood(&space->step) - em_log_likelihood(em), error = step_error(&em->at, &space->step);
    step_point_assign(&em->at, &space->step);
    plan(run, em, space);
    em->last_gain = gain;
    em->blind_iterations += gain < error;
    if (error == 0 && gain <= ROUNDING * size_of_likelihood(em))
        em->to_gain = 0;
}

fitd_status em_make_exact(fitd_run *run, em_run *em, em_space *space)
{
    if (em->state == EM_INVALID || em->at.statistics.error == 0)
        return FITD_OK;
    em->state = step_measure(run, em->rules, space, &em->at) ? EM_MOVING : EM_INVALID;
    if (em->state == EM_MOVING && em->iterations > 0)
        plan(run, em, space);
    return fitd_status_of(run);
}

fitd_status em_iterate(fitd_run *run, em_run *em, em_space *space)
{
    em->iterations++;
    em->steps++;
    if (em->state == EM_MOVING)
        (em->rules->method == EM_QUASI_NEWTON ? iterate_by_curvature : iterate_by_steps)(run, em, space);
    if (em->state != EM_MOVING)
        em->to_gain = 0;
    return fitd_status_of(run);
}
