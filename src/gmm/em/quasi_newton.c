/* Limited-memory BFGS with the EM step as its first guess (after Jamshidian and Jennrich 1997).
 *
 * The plain step r is the gradient g times the inverse information of labelled rows, H₀. So the families can give g
 * from r, without another pass.
 *
 * BFGS corrects H₀ by pairs of a move s and the fall y of the gradient over it. H₀ is only ever applied to g and to the
 * y, which gives r and the fall of r. The new point goes through the M-step's projection, so it keeps the structure.
 *
 * Pairs teach one direction at a time, and overlapping components have dozens of slow ones. So there H₀ gains the rest
 * of Fisher scoring (information.c), and the pairs have only its errors to correct. */

#include <math.h>
#include <string.h>

#include "base/lbfgs.h"
#include "base/linalg.h"
#include "gmm/em/em.h"
#include "gmm/families/gaussian/information.h"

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

static const double SLOWNESS_OF_OVERLAP = 3e4; /* gives 2,000 for two equal groups 1.5 deviations apart */
static const double SLOPE_MARGIN = 2;          /* a move promises half its slope, if the curvature is right */

/* What a run remembers of its steps. Vectors are laid out as a model's. */
typedef struct quasi_newton {
    size_t size; /* doubles in a vector */
    lbfgs pairs;
    double *guided;           /* H₀ y, in the places of the pairs */
    double *plain, *gradient; /* at the point that the last step left */
    double *direction;
    double *next_plain, *next_gradient;
    bool has_moved, was_cut;
    double boost;   /* the length of the next move, where the likelihood is not concave */
    double damping; /* of Fisher scoring */
    double slope;   /* the gradient times the direction */
    mixture plain_step;
    information information;
} quasi_newton;

static void *make(fitd_run *run, const em_run *em)
{
    const fitd_gmm *model = &em->at.mixture.model;
    size_t size = model_doubles(model), room = PAIRS_BYTES / (3 * size * sizeof(double));
    room = room < MIN_PAIRS ? MIN_PAIRS : room > MAX_PAIRS ? MAX_PAIRS : room;
    quasi_newton self = {.size = size};
    lbfgs_make(run, size, room, &self.pairs);
    for (scratch block = {0}; scratch_next(run, &block);) {
        self.guided = scratch_doubles(&block, room * size);
        self.plain = scratch_doubles(&block, size);
        self.gradient = scratch_doubles(&block, size);
        self.direction = scratch_doubles(&block, size);
        self.next_plain = scratch_doubles(&block, size);
        self.next_gradient = scratch_doubles(&block, size);
    }
    mixture_make(run, model, model->structure, model->components, em->at.mixture.for_missing, &self.plain_step);
    information_make(run, model, INFORMATION_STEPS * step_cost(em->rules->source, model), &self.information);
    return fitd_copy(run, &self, 1, sizeof self);
}

static void forget_pairs(quasi_newton *self)
{
    self->pairs.count = 0;
    self->boost = 1;
}

/* A start from a sample is already near the optimum, where the first steps show only the fast directions. EM is slow
 * where components overlap, so until the steps say otherwise, the overlap stands in for them. */
static void restart(em_run *em)
{
    quasi_newton *self = em->acceleration;
    forget_pairs(self);
    self->has_moved = self->information.known = false;
    self->damping = FIRST_DAMPING;
    double ambiguity = em->at.statistics.totals.ambiguity / em->rules->source->total_weight;
    em_note_slowness(em, 1 + SLOWNESS_OF_OVERLAP * ambiguity * ambiguity);
}

static fitd_gmm shaped_like(const fitd_gmm *model, double *vector)
{
    return model_over(vector, model, model->structure, model->components);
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
    linalg_add_scaled(size, -1, gradient, self->gradient);
    lbfgs_remember(&self->pairs, self->direction, self->gradient, fall);
    for (size_t i = 0; i < size; i++)
        self->guided[self->pairs.newest * size + i] = self->plain[i] - plain[i];
}

/* direction = H g. H₀ is linear, so what it makes of the first loop's result follows from r and the H₀ y. */
static void find_direction(quasi_newton *self, const fitd_gmm *model, double rows)
{
    size_t size = self->size;
    double *left = memcpy(self->next_plain, self->gradient, size * sizeof(double));
    lbfgs_first_loop(&self->pairs, left);
    memcpy(self->direction, self->plain, size * sizeof(double));
    for (size_t age = 0; age < self->pairs.count; age++) {
        size_t at = lbfgs_place(&self->pairs, age);
        linalg_add_scaled(size, -self->pairs.alphas[at], self->guided + at * size, self->direction);
    }
    fitd_gmm extra = shaped_like(model, left);
    if (self->information.known && information_extra_step(&self->information, self->damping, &extra))
        linalg_add_scaled(size, 1 / rows, left, self->direction);
    lbfgs_second_loop(&self->pairs, self->direction);
}

/* Pairs from where the information was different would mislead, so all but the newest go with it. */
static void keep_informed(fitd_run *run, quasi_newton *self, const em_point *at, double rows)
{
    if (self->information.directions == 0 || at->statistics.totals.ambiguity < OVERLAP * rows ||
        information_serves(&self->information, &at->mixture.model))
        return;
    information_estimate(run, &at->mixture.model, &self->information);
    self->pairs.count = self->pairs.count > 0;
}

/* Learns from the move that led here, and plans the next one. The plan tells what is still to gain. */
static void plan(fitd_run *run, em_run *em, em_space *space)
{
    quasi_newton *self = em->acceleration;
    const fitd_gmm *model = &em->at.mixture.model;
    em->to_gain = 0;
    em->stop = m_step(run, em->rules, space, &em->at, &self->plain_step, &space->step.statistics);
    if (em->stop != EM_RUNNING)
        return;
    double rows = em->rules->source->total_weight;
    fitd_gmm plain = shaped_like(model, self->next_plain), gradient = shaped_like(model, self->next_gradient);
    for (size_t i = 0; i < self->size; i++)
        self->next_plain[i] = self->plain_step.model.weights[i] - model->weights[i];
    mixture_gradient(run, model, &plain, rows, &gradient, space->work);
    if (fitd_failed(run))
        return;
    if (self->has_moved) {
        learn(self, self->next_plain, self->next_gradient);
        keep_informed(run, self, &em->at, rows);
    }
    self->has_moved = false;
    memcpy(self->plain, self->next_plain, self->size * sizeof(double));
    memcpy(self->gradient, self->next_gradient, self->size * sizeof(double));
    find_direction(self, model, rows);
    double plain_gain = fabs(linalg_dot(self->size, self->plain, self->gradient));
    self->slope = linalg_dot(self->size, self->direction, self->gradient);
    em_note_slowness(em, self->slope / plain_gain / 2);
    em->to_gain = fmax(SLOPE_MARGIN * self->slope, plain_gain * em->slowness);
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

    if (at->mixture.prior) { /* an M-step would pool the covariances a second time */
        mixture_assign(next, &self->plain_step);
        model_assign(&next->model, moments);
        return mixture_prepare(run, next);
    }
    return mixture_maximise(run, &rules->m_step, moments, &self->plain_step, next, space->work) &&
           memcmp(next->floored, self->plain_step.floored, moments->components * sizeof(bool)) == 0;
}

/* Returns the length of the move, or 0 if there is none. */
static double search_line(fitd_run *run, const quasi_newton *self, const em_rules *rules, em_space *space,
                          const em_point *at)
{
    double length = self->boost;
    for (int attempt = 0, passes = 0; attempt < ATTEMPTS && passes < 2; attempt++) {
        if (!place(run, self, rules, space, at, length) || !e_step(run, rules, space, &space->step)) {
            length /= 2;
            continue;
        }
        double gain = step_objective(&space->step) - step_objective(at);
        if (gain >= -step_error(at, &space->step))
            return length;
        /* The top of the parabola with this slope at the start and this gain at the end. */
        double rise = length * self->slope;
        length *= fmax(0.1, rise / (2 * (rise - gain)));
        passes++;
    }
    return 0;
}

/* Sets space->step to a point along the planned direction that is no worse than `at`, or else to the plain step.
 * Returns false if not even that has a finite likelihood. */
static bool move(fitd_run *run, quasi_newton *self, const em_rules *rules, em_space *space, const em_point *at)
{
    double length = 0;
    self->was_cut = false;
    if (self->slope > 0 && (self->pairs.count > 0 || self->boost > 1 || self->information.known)) {
        length = search_line(run, self, rules, space, at);
        self->was_cut = length < 1;
    }
    if (length == 0) {
        forget_pairs(self);
        mixture_assign(&space->step.mixture, &self->plain_step);
        if (!e_step(run, rules, space, &space->step))
            return false;
    }
    for (size_t i = 0; i < self->size; i++)
        self->direction[i] = space->step.mixture.model.weights[i] - at->mixture.model.weights[i];
    self->has_moved = true;
    return true;
}

static void iterate(fitd_run *run, em_run *em, em_space *space)
{
    quasi_newton *self = em->acceleration;
    if (em->iterations == 1)
        plan(run, em, space);
    if (em->stop == EM_RUNNING && (fitd_failed(run) || !move(run, self, em->rules, space, &em->at)))
        em->stop = EM_FAILED;
    if (em->stop != EM_RUNNING || !em_accepts(em, space))
        return;
    double gain = step_objective(&space->step) - em_objective(em), error = step_error(&em->at, &space->step);
    step_point_assign(&em->at, &space->step);
    plan(run, em, space);
    em->last_gain = gain;
    em->next_gain = fmax(gain, self->slope);
    em->blind_iterations += gain < error;
    if (error == 0 && em_is_rounding(em, gain))
        em->to_gain = 0;
}

const accelerator EM_QUASI_NEWTON = {1, make, NULL, restart, iterate, plan};
