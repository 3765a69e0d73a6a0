/* EM, plain or accelerated, and the estimate of what it has still to gain.
 *
 * Acceleration is SQUAREM (Varadhan and Roland 2008). Two plain steps θ₀ → θ₁ → θ₂ give r = θ₁ − θ₀ and
 * v = θ₂ − 2θ₁ + θ₀. With α = ‖r‖ / ‖v‖, the point θ₀ + 2α r + α² v is where many more steps would lead. One plain
 * step from there restores the structure and the floor, and the result is kept only if it beats θ₁.
 *
 * Near an optimum each gain is about ρ times the last, so ρ / (1 − ρ) times the last gain is still to come (Aitken).
 * A leap leaves the slowest direction hidden behind fast ones for a while, so the estimate also remembers α, which is
 * about 1 / (1 − ρ) for that direction. */
#include "gmm/em.h"

#include <math.h>
#include <string.h>

enum {
    PLAIN_ITERATIONS = 2, /* the first steps are too far from linear to extrapolate */
    LEAP_ATTEMPTS = 4,    /* each halves a leap that ended outside the valid parameters */
};
static const double FIRST_REACH = 4, REACH_GROWTH = 4, MAX_SLOWNESS = 1e4, SLOWNESS_MEMORY = 0.8;
static const double EMPTY_ROWS = 1e-10;    /* a component with less than this of an average row has none */
static const double ROUNDING = 2e-15;      /* of a log-likelihood, relative to its size */
static const double ROUNDING_FALL = 1e-11; /* a larger fall is not rounding */
static const double FAR_SHIFT = 1e6; /* a mean that moves √this many deviations costs six digits of the variance */
static const double SAME_SPREAD = 1e-6;

double em_step_cost(const gmm_rows *rows, fitd_gmm_structure structure, size_t components)
{
    bool diagonal = fitd_gmm_axis_aligned(structure);
    structure_letters letters = model_letters(structure);
    double d = (double)rows->columns, update = diagonal ? 200 + 20 * d : 500 * d + d * d * d / 4;
    if (!diagonal && letters.shape != letters.orientation)
        update += 300 * d * d + 6 * d * d * d;
    double holes = rows_have_holes(rows) && !diagonal ? 3 : 1;
    return holes * pass_cost(rows->count, rows->columns, components, diagonal) + (double)components * update;
}

static fitd_status point_make(fitd_run *run, const gmm_rows *rows, fitd_gmm_structure structure, size_t components,
                              em_point *point)
{
    if (mixture_make(run, structure, components, rows->columns, rows_have_holes(rows), &point->mixture) != FITD_OK)
        return run->error.status;
    return statistics_make(run, &point->mixture.model, &point->statistics);
}

fitd_status em_make(fitd_run *run, const em_rules *rules, fitd_gmm_structure structure, size_t components, em_run *em)
{
    *em = (em_run){.rules = rules, .state = EM_INVALID};
    return point_make(run, rules->rows, structure, components, &em->at);
}

fitd_status em_space_make(fitd_run *run, const em_run *em, em_space *space)
{
    const gmm_rows *rows = em->rules->rows;
    const fitd_gmm *model = &em->at.mixture.model;
    point_make(run, rows, model->structure, model->components, &space->step);
    if (em->rules->accelerate) {
        point_make(run, rows, model->structure, model->components, &space->leap);
        mixture_make(run, model->structure, model->components, model->columns, rows_have_holes(rows), &space->second);
    }
    model_make(run, model_unconstrained(model->structure), model->components, model->columns, &space->moments);
    space->work = fitd_alloc(run, maximise_work_size(model) + model->components * model->columns, sizeof(double));
    space->tile = fitd_alloc(run, expect_bytes(&em->at.mixture), 1);
    return run->error.status;
}

/* Makes the pass of a point whose mixture is set, and says whether its likelihood is finite. */
static bool measure(fitd_run *run, const em_rules *rules, em_space *space, em_point *point)
{
    const mixture *own = &point->mixture;
    return pass_over(run, rules->rows, own, own->model.means, space->tile, &point->statistics) == FITD_OK &&
           isfinite(point->statistics.totals.log_likelihood);
}

static bool shifted_far(const fitd_gmm *moments, const double *centres, const double *floor)
{
    for (size_t k = 0; k < moments->components; k++) {
        for (size_t j = 0; j < moments->columns; j++) {
            double shift = model_mean(moments, k)[j] - centres[k * moments->columns + j];
            if (shift * shift > FAR_SHIFT * model_variance(moments, k, j) && shift * shift > FAR_SHIFT * floor[j])
                return true;
        }
    }
    return false;
}

/* The M-step from a point. `spare` is overwritten if the sums must be taken again, about nearer centres. */
static em_state update(fitd_run *run, const em_rules *rules, em_space *space, const em_point *from, mixture *next,
                       statistics *spare)
{
    fitd_gmm *moments = &space->moments;
    double smallest = statistics_moments(&from->statistics, from->mixture.model.means, moments);
    if (!(smallest * (double)rules->rows->count > EMPTY_ROWS))
        return EM_EMPTIED;
    if (shifted_far(moments, from->mixture.model.means, rules->maximise.floor)) {
        double *centres = memcpy(space->work, moments->means, moments->components * moments->columns * sizeof(double));
        if (pass_over(run, rules->rows, &from->mixture, centres, space->tile, spare) != FITD_OK)
            return EM_STOPPED;
        statistics_moments(spare, centres, moments);
    }
    return maximise(run, &rules->maximise, moments, &from->mixture, next, space->work) ? EM_MOVING : EM_STOPPED;
}

static em_state step(fitd_run *run, const em_rules *rules, em_space *space, const em_point *from, em_point *to)
{
    em_state state = update(run, rules, space, from, &to->mixture, &to->statistics);
    return state == EM_MOVING && !measure(run, rules, space, to) ? EM_STOPPED : state;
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

fitd_status em_start(fitd_run *run, em_run *em, em_space *space, const fitd_gmm *start, bool exactly)
{
    mixture *own = &em->at.mixture;
    maximise_rules rules = em->rules->maximise;
    if (exactly)
        rules = (maximise_rules){.floor = rules.floor, .inflation = 1};
    bool valid = maximise(run, &rules, start, NULL, own, space->work);
    model_assign(&space->moments, start);
    if (valid && exactly && same_spreads(&own->model, &space->moments)) {
        model_assign(&own->model, start);
        valid = mixture_factorise(run, own);
    }
    em->state = valid && measure(run, em->rules, space, &em->at) ? EM_MOVING : EM_INVALID;
    em->iterations = 0;
    em->steps = 1;
    em->to_gain = INFINITY;
    em->last_gain = 0;
    em->slowness = 1;
    em->reach = FIRST_REACH;
    return run->error.status;
}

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

static bool extrapolate(fitd_run *run, const em_run *em, em_space *space, double length)
{
    const double *zeroth = em->at.mixture.model.weights, *first = space->step.mixture.model.weights;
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

static void move_to(em_run *em, const em_point *point)
{
    mixture_assign(&em->at.mixture, &point->mixture);
    statistics_assign(&em->at.statistics, &point->statistics);
}

/* Moves the run from θ₀ to the best that a leap finds, with θ₁ in space->step. */
static void leap(fitd_run *run, em_run *em, em_space *space)
{
    const em_rules *rules = em->rules;
    bool leapt = false,
         has_second = update(run, rules, space, &space->step, &space->second, &space->leap.statistics) == EM_MOVING;
    double length = 1;
    if (has_second)
        length = step_length(&em->at.mixture.model, &space->step.mixture.model, &space->second.model, space->work);
    em->slowness = fmax(fmin(length, MAX_SLOWNESS), SLOWNESS_MEMORY * em->slowness);
    length = fmin(length, em->reach);
    for (int attempt = 0; attempt < LEAP_ATTEMPTS && length > 1.01 && !leapt; attempt++) {
        leapt = extrapolate(run, em, space, length);
        length = leapt ? length : (length + 1) / 2;
    }
    move_to(em, &space->step);
    em->steps += 1 + leapt;
    if (leapt && measure(run, rules, space, &space->leap) &&
        step(run, rules, space, &space->leap, &space->step) == EM_MOVING &&
        space->step.statistics.totals.log_likelihood >= em_log_likelihood(em)) {
        move_to(em, &space->step);
        em->reach *= length == em->reach ? REACH_GROWTH : 1;
        return;
    }
    if (leapt)
        em->reach = fmax(length / REACH_GROWTH, 2);
    if (!has_second)
        return;
    mixture_assign(&space->step.mixture, &space->second);
    if (measure(run, rules, space, &space->step) &&
        space->step.statistics.totals.log_likelihood >= em_log_likelihood(em))
        move_to(em, &space->step);
}

static double still_to_gain(const em_run *em, double gain, double plain_gain, double noise)
{
    if (gain <= noise)
        return 0;
    if (gain >= em->last_gain)
        return INFINITY;
    return fmax(gain * fmax(1, gain / (em->last_gain - gain)), plain_gain * em->slowness);
}

fitd_status em_iterate(fitd_run *run, em_run *em, em_space *space)
{
    const em_rules *rules = em->rules;
    em->iterations++;
    em->steps++;
    if (em->state == EM_MOVING)
        em->state = step(run, rules, space, &em->at, &space->step);
    if (em->state != EM_MOVING) {
        em->to_gain = 0;
        return run->error.status;
    }
    double before = em_log_likelihood(em), size = fabs(before) + rules->rows->total_weight;
    double *after = &space->step.statistics.totals.log_likelihood;
    bool must_rise = rules->maximise.regularization == 0 && rules->maximise.inflation == 1;
    if (must_rise && *after < before - ROUNDING_FALL * size) {
        em->state = EM_STOPPED;
        em->to_gain = 0;
        for (size_t k = 0; k < em->at.mixture.model.components; k++)
            em->at.mixture.floored[k] |= space->step.mixture.floored[k];
        return FITD_OK;
    }
    if (must_rise && *after < before)
        *after = before;

    double plain_gain = fabs(*after - before);
    bool as_good_as_done = 10 * still_to_gain(em, plain_gain, plain_gain, ROUNDING * size) <= rules->tolerance;
    if (rules->accelerate && em->iterations > PLAIN_ITERATIONS && !as_good_as_done)
        leap(run, em, space);
    else
        move_to(em, &space->step);
    double gain = fabs(em_log_likelihood(em) - before);
    em->to_gain = still_to_gain(em, gain, plain_gain, ROUNDING * size);
    em->last_gain = gain;
    return run->error.status;
}
