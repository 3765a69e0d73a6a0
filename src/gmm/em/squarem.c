/* SQUAREM (Varadhan and Roland 2008).
 *
 * Two plain steps θ₀ → θ₁ → θ₂ give r = θ₁ − θ₀ and v = θ₂ − 2θ₁ + θ₀. With α = ‖r‖ / ‖v‖, the point θ₀ + 2α r + α² v
 * is where many more steps would lead. One plain step from there restores the structure and the floor, and the result
 * is kept only if it beats θ₁. */
#include <math.h>

#include "gmm/em/em.h"

enum {
    STEPS = 3,            /* in an iteration that leaps */
    PLAIN_ITERATIONS = 2, /* the first steps are too far from linear to extrapolate */
    ATTEMPTS = 4,         /* each halves a leap that ended outside the valid parameters */
};
static const double MAX_LENGTH_GROWTH = 4; /* and the first maximum, both as in the authors' R package */

/* A run remembers only the largest α that it allows. This is the space of one iteration. */
typedef struct squarem_space {
    mixture second; /* θ₂ */
    em_point leap;
} squarem_space;

static void *make(fitd_run *run, const em_run *em)
{
    (void)em;
    return fitd_alloc(run, 1, sizeof(double));
}

static void *make_space(fitd_run *run, const em_run *em)
{
    const fitd_gmm *model = &em->at.mixture.model;
    squarem_space *self = fitd_alloc(run, 1, sizeof *self);
    if (self && step_point_make(run, em->rules, model, &self->leap) == FITD_OK)
        mixture_make(run, model, model->structure, model->components, em->at.mixture.for_missing, &self->second);
    return self;
}

static void restart(em_run *em)
{
    *(double *)em->acceleration = MAX_LENGTH_GROWTH;
}

static bool extrapolate(fitd_run *run, const em_path *path, squarem_space *own, double length)
{
    const double *zeroth = path->zeroth->weights, *first = path->first->weights, *second = path->second->weights;
    mixture *leap = &own->leap.mixture;
    mixture_assign(leap, &own->second);
    for (size_t i = 0; i < model_doubles(&leap->model); i++) {
        double r = first[i] - zeroth[i], v = (second[i] - first[i]) - r;
        leap->model.weights[i] = zeroth[i] + length * (2 * r + length * v);
    }
    for (size_t k = 0; k < leap->model.components; k++)
        if (!(leap->model.weights[k] > 0))
            return false;
    return mixture_prepare(run, leap);
}

/* Moves em->at to the best point that a leap finds, given the plain step from it in space->step. Returns α. */
static double leap(fitd_run *run, em_run *em, em_space *space)
{
    const em_rules *rules = em->rules;
    squarem_space *own = space->acceleration;
    em_point *at = &em->at, *next = &space->step;
    if (m_step(run, rules, space, next, &own->second, &own->leap.statistics) != EM_RUNNING) {
        step_point_assign(at, next);
        return 1;
    }
    em_path path = {&at->mixture.model, &next->mixture.model, &own->second.model, {0, 0}};
    mixture_measure_path(&path, space->work);
    double alpha = path.lengths[1] > 0 ? sqrt(path.lengths[0] / path.lengths[1]) : 1;
    double *max_length = em->acceleration, length = fmin(alpha, *max_length);
    bool leapt = false;
    for (int attempt = 0; attempt < ATTEMPTS && length > 1.01 && !leapt; attempt++) {
        leapt = extrapolate(run, &path, own, length);
        length = leapt ? length : (length + 1) / 2;
    }
    step_point_assign(at, next);
    if (leapt && e_step(run, rules, space, &own->leap) &&
        step_take(run, rules, space, &own->leap, next) == EM_RUNNING && step_objective(next) >= step_objective(at)) {
        *max_length *= length == *max_length ? MAX_LENGTH_GROWTH : 1;
        step_point_assign(at, next);
        return alpha;
    }
    if (leapt)
        *max_length = fmax(length / MAX_LENGTH_GROWTH, 2);
    mixture_assign(&next->mixture, &own->second);
    if (e_step(run, rules, space, next) && step_objective(next) >= step_objective(at))
        step_point_assign(at, next);
    return alpha;
}

static void iterate(fitd_run *run, em_run *em, em_space *space)
{
    double before = em_objective(em);
    if (!em_try_plain_step(run, em, space))
        return;
    double plain_gain = fabs(step_objective(&space->step) - before);
    bool as_good_as_done = 10 * em_still_to_gain(em, plain_gain, plain_gain) <= em->rules->tolerance;
    if (em->iterations > PLAIN_ITERATIONS && !as_good_as_done) {
        em_note_slowness(em, leap(run, em, space));
        em->steps += STEPS - 1;
    } else {
        step_point_assign(&em->at, &space->step);
    }
    em_note_gains(em, before, plain_gain);
}

const accelerator EM_SQUAREM = {STEPS, make, make_space, restart, iterate, NULL};
