/* Limited-memory BFGS (Nocedal and Wright, algorithm 7.5) with a backtracking line search. */
#include "rvm/solver/quasi_newton.h"

#include <math.h>
#include <string.h>

#include "base/lbfgs.h"
#include "base/linalg.h"
#include "base/scratch.h"

enum { MEMORY = 8, MOST_BACKTRACKS = 20 };

static const double SUFFICIENT_RISE = 1e-4; /* Armijo's share of what the slope promised */
static const double ROUNDING = 1e-14;       /* of a value, relative to its size */

typedef struct optimiser {
    const smooth_function *function;
    double *point, *gradient, *direction, *next_point, *next_gradient;
    double value;
    lbfgs memory;
    double scale; /* of the preconditioner */
} optimiser;

static void precondition(const smooth_function *function, double *vector)
{
    if (function->precondition)
        function->precondition(function->context, vector);
}

static void choose_direction(optimiser *self)
{
    size_t size = self->function->size;
    lbfgs_first_loop(&self->memory, memcpy(self->direction, self->gradient, size * sizeof(double)));
    precondition(self->function, self->direction);
    for (size_t j = 0; j < size; j++)
        self->direction[j] *= self->scale;
    lbfgs_second_loop(&self->memory, self->direction);
}

/* Moves to the next point, and remembers the step if the function is concave along it. */
static void advance(optimiser *self)
{
    size_t size = self->function->size;
    double *fall = self->gradient, *step = self->direction;
    for (size_t j = 0; j < size; j++) {
        step[j] = self->next_point[j] - self->point[j];
        fall[j] -= self->next_gradient[j];
    }
    double curvature = linalg_dot(size, step, fall);
    if (curvature > 0) {
        lbfgs_remember(&self->memory, step, fall, curvature);
        precondition(self->function, fall);
        self->scale = curvature / linalg_dot(size, self->memory.falls + self->memory.newest * size, fall);
    }
    memcpy(self->point, self->next_point, size * sizeof(double));
    memcpy(self->gradient, self->next_gradient, size * sizeof(double));
}

/* Returns false if no step along the direction rises, or on a failure. */
static bool search_line(fitd_run *run, optimiser *self, double slope)
{
    const smooth_function *function = self->function;
    double length = 1, value;
    for (size_t j = 0; j < function->size; j++)
        length = fmin(length, function->longest_step / fabs(self->direction[j]));
    for (size_t tries = 0; tries < MOST_BACKTRACKS; tries++) {
        for (size_t j = 0; j < function->size; j++)
            self->next_point[j] = self->point[j] + length * self->direction[j];
        if (function->evaluate(run, function->context, self->next_point, &value, self->next_gradient) != FITD_OK)
            return false;
        double rise = value - self->value, promised = length * slope;
        if (rise >= SUFFICIENT_RISE * promised) {
            self->value = value;
            return true;
        }
        length *= fmax(0.1, promised / (2 * (promised - rise))); /* the top of the parabola through what is known */
    }
    return false;
}

static fitd_status iterate(fitd_run *run, optimiser *self)
{
    const smooth_function *function = self->function;
    if (function->evaluate(run, function->context, self->point, &self->value, self->gradient) != FITD_OK)
        return fitd_status_of(run);
    for (size_t step = 0; step < function->most_steps && isfinite(self->value); step++) {
        choose_direction(self);
        double slope = linalg_dot(function->size, self->gradient, self->direction);
        if (!(slope / 2 > function->tolerance + ROUNDING * fabs(self->value)))
            break;
        if (!search_line(run, self, slope))
            return fitd_failed(run)
                       ? fitd_status_of(run)
                       : function->evaluate(run, function->context, self->point, &self->value, self->gradient);
        advance(self);
    }
    return FITD_OK;
}

fitd_status quasi_newton_maximise(fitd_run *run, const smooth_function *function, double *point, double *value)
{
    optimiser self = {.function = function, .point = point, .scale = 1};
    for (scratch block = {0}; scratch_next(run, &block);) {
        self.gradient = scratch_doubles(&block, function->size);
        self.direction = scratch_doubles(&block, function->size);
        self.next_point = scratch_doubles(&block, function->size);
        self.next_gradient = scratch_doubles(&block, function->size);
    }
    if (lbfgs_make(run, function->size, MEMORY, &self.memory) == FITD_OK)
        iterate(run, &self);
    *value = self.value;
    fitd_free(self.gradient);
    fitd_free(self.memory.steps);
    return fitd_status_of(run);
}
