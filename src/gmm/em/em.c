/* The driver of EM, and the estimate of what a run has still to gain.
 *
 * Near an optimum each gain is about ρ times the last, so ρ / (1 − ρ) times the last gain is still to come (Aitken).
 * Acceleration leaves the slowest direction hidden behind fast ones for a while. So the estimate is never less than a
 * plain step's gain times the slowness, about 1 / (1 − ρ), that the acceleration has lately met. The
 * quasi-Newton method knows the gradient where it stands, and goes by what its next move promises instead of by ρ.
 *
 * With many components the likelihood is nearly flat, and such estimates stay large for hundreds of passes. So a long run
 * also ends when it only creeps: when a step gains little beside what the fit owes to the noise of its rows. */
#include "gmm/em/em.h"

#include <math.h>

#include "gmm/tuning.h"

static const double MAX_SLOWNESS = 1e4, SLOWNESS_MEMORY = 0.8;
static const double ROUNDING = 2e-15;      /* of a log-likelihood, relative to its size */
static const double ROUNDING_FALL = 1e-11; /* a larger fall is not rounding */
static const double FLOORED_FALL =
    2e-5; /* for each row: a double's rounding, times the worst condition of a floored matrix */
static const double SMALL_PART_OF_GAP = 0.02; /* between a run and its threshold */
enum {
    HOPELESS_ITERATIONS = 100, /* to reach the threshold at the present pace */
    MAX_BLIND_ITERATIONS = 20,
    PACE_STEPS = 6, /* two iterations of SQUAREM */
};

fitd_status em_make(fitd_run *run, const em_rules *rules, const fitd_gmm *like, em_run *em)
{
    *em = (em_run){.rules = rules, .stop = EM_INVALID};
    if (step_point_make(run, rules, like, &em->at) == FITD_OK && rules->accelerator->make)
        em->acceleration = rules->accelerator->make(run, em);
    return fitd_status_of(run);
}

fitd_status em_space_make(fitd_run *run, const em_run *em, em_space *space)
{
    if (step_space_make(run, em->rules, &em->at, space) == FITD_OK && em->rules->accelerator->make_space)
        space->acceleration = em->rules->accelerator->make_space(run, em);
    return fitd_status_of(run);
}

fitd_status em_start(fitd_run *run, em_run *em, em_space *space, const fitd_gmm *start, bool exactly)
{
    mixture *own = &em->at.mixture;
    m_step_rules as_given = {.floor = em->rules->m_step.floor, .inflation = 1};
    bool valid = mixture_maximise(run, exactly ? &as_given : &em->rules->m_step, start, NULL, own, space->work);
    model_assign(&space->moments, start);
    if (valid && exactly && model_is_gaussian(start) && !mixture_any_floored(own) &&
        model_has_same_covariances(&own->model, &space->moments)) {
        model_assign(&own->model, start);
        valid = mixture_prepare(run, own);
    }
    em->stop = valid && e_step(run, em->rules, space, &em->at) ? EM_RUNNING : EM_INVALID;
    em->iterations = em->blind_iterations = 0;
    em->steps = em->paced_steps = 1;
    em->paced_objective = em->stop == EM_RUNNING ? em_objective(em) : NAN;
    em->to_gain = em->next_gain = em->pace = INFINITY;
    em->last_gain = 0;
    em->slowness = 1;
    if (em->stop == EM_RUNNING && em->rules->accelerator->restart)
        em->rules->accelerator->restart(em);
    return fitd_status_of(run);
}

static double size_of_likelihood(const em_run *em)
{
    return fabs(em_objective(em)) + em->rules->source->total_weight;
}

bool em_is_rounding(const em_run *em, double gain)
{
    return gain <= ROUNDING * size_of_likelihood(em);
}

double em_still_to_gain(const em_run *em, double gain, double plain_gain)
{
    if (em_is_rounding(em, gain))
        return 0;
    if (gain >= em->last_gain)
        return INFINITY;
    return fmax(gain * fmax(1, gain / (em->last_gain - gain)), plain_gain * em->slowness);
}

void em_note_gains(em_run *em, double before, double plain_gain)
{
    double gain = fabs(em_objective(em) - before);
    em->to_gain = em_still_to_gain(em, gain, plain_gain);
    em->last_gain = gain;
}

void em_note_slowness(em_run *em, double slowness)
{
    slowness = fmax(slowness, em->rules->least_slowness);
    em->slowness = fmax(fmin(slowness, MAX_SLOWNESS), SLOWNESS_MEMORY * em->slowness);
}

/* These options lead EM away from the highest likelihood, and a prior is learnt by steps that may overshoot. */
static bool must_rise(const em_run *em)
{
    return em->rules->m_step.regularization == 0 && em->rules->m_step.inflation == 1 && !em->at.mixture.prior;
}

/* Against a floor, the rounding of a covariance changes the likelihood in the first order. A step that falls by so
 * little is not taken, and shows that nothing is left to gain. */
bool em_accepts(em_run *em, em_space *space)
{
    double fall = em_objective(em) - step_objective(&space->step);
    if (!must_rise(em) || fall <= step_error(&em->at, &space->step) || em_is_rounding(em, fall))
        return true;
    for (size_t k = 0; k < em->at.mixture.model.components; k++)
        em->at.mixture.floored[k] |= space->step.mixture.floored[k];
    double noise = mixture_any_floored(&em->at.mixture) ? FLOORED_FALL * em->rules->source->total_weight : 0;
    if (fall <= fmax(noise + ROUNDING_FALL * size_of_likelihood(em), em->rules->tolerance))
        em->to_gain = 0;
    else
        em->stop = EM_FELL;
    return false;
}

bool em_try_plain_step(fitd_run *run, em_run *em, em_space *space)
{
    em->stop = step_take(run, em->rules, space, &em->at, &space->step);
    return em->stop == EM_RUNNING && em_accepts(em, space);
}

static void iterate_plainly(fitd_run *run, em_run *em, em_space *space)
{
    double before = em_objective(em);
    if (!em_try_plain_step(run, em, space))
        return;
    step_point_assign(&em->at, &space->step);
    em_note_gains(em, before, fabs(em_objective(em) - before));
}

const accelerator EM_PLAIN = {.steps = 1, .iterate = iterate_plainly};

static void measure_pace(em_run *em)
{
    if (em->steps < em->paced_steps + PACE_STEPS)
        return;
    em->pace = (em_objective(em) - em->paced_objective) / (double)(em->steps - em->paced_steps);
    em->paced_steps = em->steps;
    em->paced_objective = em_objective(em);
}

static bool creeps(const em_run *em)
{
    const fitd_gmm *model = &em->at.mixture.model;
    return em->rules->creep > 0 && em->steps * model->components > CREEP_AFTER &&
           em->pace < em->rules->creep * (double)model_free_parameters(model, model->structure, model->components);
}

bool em_has_converged(const em_run *em)
{
    return em->stop <= EM_ABANDONED && (em->to_gain <= em->rules->tolerance || creeps(em));
}

static em_stop reason_to_stop(const em_run *em, const em_goal *goal)
{
    if (em->stop > EM_ABANDONED)
        return em->stop;
    double gap = goal->threshold - em_objective(em);
    if (creeps(em) || (goal->tolerance > 0 && em->to_gain <= fmax(goal->tolerance, SMALL_PART_OF_GAP * gap)))
        return EM_CONVERGED;
    if ((goal->least_pace > 0 && em->pace < goal->least_pace) ||
        (goal->abandon_if_floored && mixture_any_floored(&em->at.mixture)) ||
        (em->iterations > 1 && HOPELESS_ITERATIONS * em->next_gain < gap) ||
        (em->rules->float32 && em->blind_iterations >= MAX_BLIND_ITERATIONS))
        return EM_ABANDONED;
    return em->iterations >= goal->max_iterations ? EM_OUT_OF_ITERATIONS : EM_RUNNING;
}

fitd_status em_converge(fitd_run *run, em_run *em, em_space *space, const em_goal *goal)
{
    while (!fitd_failed(run) && (!goal->observe || goal->observe(goal->context, em) == FITD_OK) &&
           (em->stop = reason_to_stop(em, goal)) == EM_RUNNING && em->iterations < goal->pause_at) {
        em->iterations++;
        em->steps++;
        /* Shortlists are renewed ever more seldom, and only by a plain step, which the run always moves to. */
        space->float32.has_shortlists &= (em->iterations & (em->iterations - 1)) != 0 || em->iterations < 2;
        em->rules->accelerator->iterate(run, em, space);
        measure_pace(em);
    }
    return fitd_status_of(run);
}

fitd_status em_make_exact(fitd_run *run, em_run *em, em_space *space)
{
    if (em->stop == EM_INVALID || em->at.statistics.error == 0)
        return FITD_OK;
    em->stop = e_step(run, em->rules, space, &em->at) ? EM_RUNNING : EM_INVALID;
    if (em->stop == EM_RUNNING && em->iterations > 0 && em->rules->accelerator->reconsider)
        em->rules->accelerator->reconsider(run, em, space);
    return fitd_status_of(run);
}
