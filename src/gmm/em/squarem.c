/* SQUAREM (Varadhan and Roland 2008).
 *
 * Two plain steps θ₀ → θ₁ → θ₂ give r = θ₁ − θ₀ and v = θ₂ − 2θ₁ + θ₀. With α = ‖r‖ / ‖v‖, the point θ₀ + 2α r + α² v
 * is where many more steps would lead. One plain step from there restores the structure and the floor, and the result
 * is kept only if it beats θ₁. */
#include "gmm/em/squarem.h"

#include <math.h>

enum { ATTEMPTS = 4 }; /* each halves a leap that ended outside the valid parameters */
static const double REACH_GROWTH = 4;

/* Adds one parameter to ‖r‖² and ‖v‖². Its scale makes it free of units, and weighs it by what the rows say of it. */
static void add_lengths(double zeroth, double first, double second, double scale, double lengths[2])
{
    double r = (first - zeroth) * scale, v = (second - first) * scale - r;
    lengths[0] += r * r;
    lengths[1] += v * v;
}

static double step_length(const fitd_gmm *zeroth, const fitd_gmm *first, const fitd_gmm *second, double *scales)
{
    size_t d = zeroth->columns, size = fitd_gmm_spread_size(zeroth);
    double lengths[2] = {0, 0};
    for (size_t k = 0; k < zeroth->components; k++) {
        double root = sqrt(first->weights[k]);
        add_lengths(zeroth->weights[k], first->weights[k], second->weights[k], 1 / root, lengths);
        for (size_t i = 0; i < d; i++) {
            scales[i] = 1 / sqrt(model_variance(first, k, i));
            size_t at = k * d + i;
            add_lengths(zeroth->means[at], first->means[at], second->means[at], root * scales[i], lengths);
            for (size_t j = size > d ? 0 : i; j <= i; j++) {
                at = k * size + (size > d ? i * d + j : i);
                add_lengths(zeroth->spreads[at], first->spreads[at], second->spreads[at],
                            root * scales[i] * scales[j] * (i == j ? M_SQRT1_2 : 1), lengths);
            }
        }
    }
    return lengths[1] > 0 ? sqrt(lengths[0] / lengths[1]) : 1;
}

static bool extrapolate(fitd_run *run, const em_point *at, em_space *space, double length)
{
    const double *zeroth = at->mixture.model.weights, *first = space->step.mixture.model.weights;
    const double *second = space->second.model.weights;
    mixture *leap = &space->leap.mixture;
    mixture_assign(leap, &space->second);
    for (size_t i = 0; i < model_doubles(&leap->model); i++) {
        double r = first[i] - zeroth[i], v = (second[i] - first[i]) - r;
        leap->model.weights[i] = zeroth[i] + length * (2 * r + length * v);
    }
    for (size_t k = 0; k < leap->model.components; k++)
        if (!(leap->model.weights[k] > 0))
            return false;
    return mixture_factorise(run, leap);
}

double squarem_leap(fitd_run *run, const em_rules *rules, em_space *space, em_point *at, double *reach)
{
    em_point *next = &space->step;
    if (step_update(run, rules, space, next, &space->second, &space->leap.statistics) != EM_MOVING) {
        step_point_assign(at, next);
        return 1;
    }
    double slowness = step_length(&at->mixture.model, &next->mixture.model, &space->second.model, space->work);
    double length = fmin(slowness, *reach);
    bool leapt = false;
    for (int attempt = 0; attempt < ATTEMPTS && length > 1.01 && !leapt; attempt++) {
        leapt = extrapolate(run, at, space, length);
        length = leapt ? length : (length + 1) / 2;
    }
    step_point_assign(at, next);
    if (leapt && step_measure(run, rules, space, &space->leap) &&
        step_take(run, rules, space, &space->leap, next) == EM_MOVING &&
        step_log_likelihood(next) >= step_log_likelihood(at)) {
        *reach *= length == *reach ? REACH_GROWTH : 1;
        step_point_assign(at, next);
        return slowness;
    }
    if (leapt)
        *reach = fmax(length / REACH_GROWTH, 2);
    mixture_assign(&next->mixture, &space->second);
    if (step_measure(run, rules, space, next) && step_log_likelihood(next) >= step_log_likelihood(at))
        step_point_assign(at, next);
    return slowness;
}
