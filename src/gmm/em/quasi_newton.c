/* Limited-memory BFGS with the EM step as its first guess (after Jamshidian and Jennrich 1997).
 *
 * The plain step r is the gradient g times the inverse information of labelled rows, H₀. So g follows from r without
 * another pass. With n rows, and Δ for the plain step's changes and π′ for its weight,
 *
 *     g_π = n Δπ / π,    g_μ = n π′ Σ⁻¹ Δμ,    g_Σ = ½ n π′ Σ⁻¹ (ΔΣ + Δμ Δμᵀ) Σ⁻¹.
 *
 * BFGS corrects H₀ by pairs of a move s and the fall y of the gradient over it. H₀ is only ever applied to g and to the
 * y, which gives r and the fall of r. The new point goes through the M-step's projection, so it keeps the structure.
 *
 * Pairs teach one direction at a time, and overlapping components have dozens of slow ones. So there H₀ gains the rest
 * of Fisher scoring (information.c), and the pairs have only its errors to correct. */
#include "gmm/em/quasi_newton.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

enum {
    MAX_PAIRS = 50,
    MIN_PAIRS = 3,
    PAIRS_BYTES = 12 << 20,
    ATTEMPTS = 8, /* each halves a move that ended outside the valid parameters */
};
static const double LEAST_CURVATURE = 1e-3; /* the fall of the slope over a move, as a share of that slope */
static const double MAX_BOOST = 256;

static const double INFORMATION_STEPS = 1; /* what an estimate may cost */
static const double OVERLAP = 0.01;        /* the ambiguity of a row, under which EM's own step is near enough */
static const double FIRST_DAMPING = 0.03, LEAST_DAMPING = 3e-4, MOST_DAMPING = 1, DAMPING_FACTOR = 3;
static const double POOR_GAIN = 0.3, GOOD_GAIN = 0.8; /* shares of the promise */

fitd_status quasi_newton_make(fitd_run *run, const gmm_rows *rows, const fitd_gmm *model, quasi_newton *self)
{
    size_t size = model_doubles(model), room = PAIRS_BYTES / (3 * size * sizeof(double));
    room = room < MIN_PAIRS ? MIN_PAIRS : room > MAX_PAIRS ? MAX_PAIRS : room;
    *self = (quasi_newton){.size = size, .room = room};
    self->pairs = fitd_alloc(run, (3 * room + 5) * size + 2 * room, sizeof(double));
    double cycles = INFORMATION_STEPS * step_cost(rows, model->structure, model->components);
    mixture_make(run, model->structure, model->components, model->columns, rows_have_holes(rows), &self->plain_step);
    if (fitd_failed(run) || information_make(run, model, cycles, &self->information) != FITD_OK)
        return fitd_status_of(run);
    self->plain = self->pairs + 3 * room * size;
    self->gradient = self->plain + size;
    self->direction = self->gradient + size;
    self->scratch = self->direction + size;
    self->curvatures = self->scratch + 2 * size;
    return FITD_OK;
}

static void forget_pairs(quasi_newton *self)
{
    self->count = 0;
    self->boost = 1;
}

void quasi_newton_forget(quasi_newton *self)
{
    forget_pairs(self);
    self->has_moved = self->information.known = false;
    self->damping = FIRST_DAMPING;
}

/* A model whose arrays are those of a vector. */
static fitd_gmm shaped_like(const fitd_gmm *model, double *vector)
{
    fitd_gmm view = *model;
    view.weights = vector;
    view.means = vector + model->components;
    view.spreads = view.means + model->components * model->columns;
    return view;
}

static void component_gradient(const fitd_gmm *at, const fitd_gmm *step, size_t k, double rows,
                               const fitd_gmm *gradient, double *work)
{
    size_t d = at->columns;
    const double *shift = model_mean(step, k), *change = model_spread(step, k), *spread = model_spread(at, k);
    double *by_mean = model_mean(gradient, k), *by_spread = model_spread(gradient, k);
    double weight = rows * (at->weights[k] + step->weights[k]), *precision = work, *product = work + d * d;
    gradient->weights[k] = rows * step->weights[k] / at->weights[k];
    if (fitd_gmm_spread_size(at) == d) {
        for (size_t j = 0; j < d; j++) {
            by_mean[j] = weight * (shift[j] / spread[j]);
            by_spread[j] = 0.5 * weight * ((change[j] + shift[j] * shift[j]) / spread[j]) / spread[j];
        }
        return;
    }
    memcpy(precision, spread, d * d * sizeof *precision);
    linalg_cholesky(d, precision);
    linalg_invert_factored(d, precision);
    for (size_t i = 0; i < d; i++) {
        by_mean[i] = weight * linalg_dot(d, precision + i * d, shift);
        for (size_t j = 0; j < d; j++)
            by_spread[i * d + j] = 0.5 * weight * (change[i * d + j] + shift[i] * shift[j]);
    }
    linalg_multiply(d, precision, false, by_spread, false, product);
    linalg_multiply(d, product, false, precision, false, by_spread);
}

/* `older` counts back from the newest pair. */
static size_t place_of(const quasi_newton *self, size_t older)
{
    return (self->newest + self->room - older) % self->room;
}

/* As in Levenberg and Marquardt's method: by how the gain compares with the promise, which is half the slope. */
static void adapt_damping(quasi_newton *self, double gain)
{
    if (self->was_cut || gain < POOR_GAIN * self->slope / 2)
        self->damping = fmin(self->damping * DAMPING_FACTOR, MOST_DAMPING);
    else if (gain > GOOD_GAIN * self->slope / 2)
        self->damping = fmax(self->damping / DAMPING_FACTOR, LEAST_DAMPING);
}

/* Where the slope has not fallen, the likelihood is not concave, and the next move is longer instead. */
static void learn(quasi_newton *self, const double *plain, const double *gradient)
{
    size_t size = self->size;
    double slope = linalg_dot(size, self->direction, self->gradient),
           fall = slope - linalg_dot(size, self->direction, gradient);
    if (self->information.known)
        adapt_damping(self, slope - fall / 2);
    if (!(slope > 0 && fall > LEAST_CURVATURE * slope)) {
        self->boost = fmin(2 * self->boost, MAX_BOOST);
        return;
    }
    self->boost = 1;
    self->newest = (self->newest + 1) % self->room;
    self->count += self->count < self->room;
    self->curvatures[self->newest] = 1 / fall;
    double *s = self->pairs + 3 * self->newest * size, *y = s + size, *guided = y + size;
    for (size_t i = 0; i < size; i++) {
        s[i] = self->direction[i];
        y[i] = self->gradient[i] - gradient[i];
        guided[i] = self->plain[i] - plain[i];
    }
}

/* direction = H g, by the two-loop recursion. */
static void find_direction(quasi_newton *self, const fitd_gmm *model, double rows)
{
    size_t size = self->size;
    double *left = memcpy(self->scratch, self->gradient, size * sizeof(double)),
           *shares = self->curvatures + self->room;
    memcpy(self->direction, self->plain, size * sizeof(double));
    for (size_t older = 0; older < self->count; older++) {
        const double *s = self->pairs + 3 * place_of(self, older) * size;
        shares[older] = self->curvatures[place_of(self, older)] * linalg_dot(size, s, left);
        linalg_add_scaled(size, -shares[older], s + size, left);
        linalg_add_scaled(size, -shares[older], s + 2 * size, self->direction);
    }
    fitd_gmm extra = shaped_like(model, left);
    if (self->information.known && information_extra_step(&self->information, self->damping, &extra))
        linalg_add_scaled(size, 1 / rows, left, self->direction);
    for (size_t older = self->count; older-- > 0;) {
        const double *s = self->pairs + 3 * place_of(self, older) * size;
        double back = self->curvatures[place_of(self, older)] * linalg_dot(size, s + size, self->direction);
        linalg_add_scaled(size, shares[older] - back, s, self->direction);
    }
}

/* Pairs from where the information was different would mislead, so all but the newest go with it. */
static void keep_informed(fitd_run *run, quasi_newton *self, const em_point *at, double rows)
{
    if (self->information.directions == 0 || at->statistics.totals.ambiguity < OVERLAP * rows ||
        information_serves(&self->information, &at->mixture.model))
        return;
    information_estimate(run, &at->mixture.model, &self->information);
    self->count = self->count > 0;
}

em_state quasi_newton_plan(fitd_run *run, quasi_newton *self, const em_rules *rules, em_space *space,
                           const em_point *at)
{
    em_state state = step_update(run, rules, space, at, &self->plain_step, &space->step.statistics);
    if (state != EM_MOVING)
        return state;
    const fitd_gmm *model = &at->mixture.model;
    size_t size = self->size;
    double rows = rules->rows->total_weight;
    fitd_gmm plain = shaped_like(model, self->scratch), gradient = shaped_like(model, self->scratch + size);
    for (size_t i = 0; i < size; i++)
        plain.weights[i] = self->plain_step.model.weights[i] - model->weights[i];
    for (size_t k = 0; k < model->components; k++) {
        if (fitd_check(run) != FITD_OK)
            return EM_STOPPED;
        component_gradient(model, &plain, k, rows, &gradient, space->work);
    }
    if (self->has_moved) {
        learn(self, plain.weights, gradient.weights);
        keep_informed(run, self, at, rows);
    }
    self->has_moved = false;
    memcpy(self->plain, plain.weights, 2 * size * sizeof(double));
    find_direction(self, model, rows);
    self->plain_gain = fabs(linalg_dot(size, self->plain, self->gradient));
    self->slope = linalg_dot(size, self->direction, self->gradient);
    return EM_MOVING;
}

/* Sets space->step's mixture to the point `length` along the direction, unless that runs into a new floor. */
static bool place(fitd_run *run, const quasi_newton *self, const em_rules *rules, em_space *space, const em_point *at,
                  double length)
{
    fitd_gmm *moments = &space->moments;
    mixture *next = &space->step.mixture;
    model_assign(moments, &at->mixture.model);
    linalg_add_scaled(self->size, length, self->direction, moments->weights);
    double total = 0;
    for (size_t k = 0; k < moments->components; k++) {
        if (!(moments->weights[k] > at->mixture.model.weights[k] / 10))
            return false;
        total += moments->weights[k];
    }
    for (size_t k = 0; k < moments->components; k++)
        moments->weights[k] /= total;
    return maximise(run, &rules->maximise, moments, &self->plain_step, next, space->work) &&
           memcmp(next->floored, self->plain_step.floored, moments->components * sizeof(bool)) == 0;
}

/* Returns the length of the move, or 0 if there is none. */
static double search_line(fitd_run *run, const quasi_newton *self, const em_rules *rules, em_space *space,
                          const em_point *at)
{
    double length = self->boost;
    for (int attempt = 0, passes = 0; attempt < ATTEMPTS && passes < 2; attempt++) {
        if (!place(run, self, rules, space, at, length) || !step_measure(run, rules, space, &space->step)) {
            length /= 2;
            continue;
        }
        double gain = step_log_likelihood(&space->step) - step_log_likelihood(at);
        if (gain >= -step_error(at, &space->step))
            return length;
        /* The top of the parabola with this slope at the start and this gain at the end. */
        double rise = length * self->slope;
        length *= fmax(0.1, rise / (2 * (rise - gain)));
        passes++;
    }
    return 0;
}

bool quasi_newton_move(fitd_run *run, quasi_newton *self, const em_rules *rules, em_space *space, const em_point *at)
{
    double length = 0;
    self->was_cut = false;
    if (self->slope > 0 && (self->count > 0 || self->boost > 1 || self->information.known)) {
        length = search_line(run, self, rules, space, at);
        self->was_cut = length < 1;
    }
    if (length == 0) {
        forget_pairs(self);
        mixture_assign(&space->step.mixture, &self->plain_step);
        if (!step_measure(run, rules, space, &space->step))
            return false;
    }
    for (size_t i = 0; i < self->size; i++)
        self->direction[i] = space->step.mixture.model.weights[i] - at->mixture.model.weights[i];
    self->has_moved = true;
    return true;
}
