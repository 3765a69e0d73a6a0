/* Limited-memory BFGS (Nocedal and Wright, algorithms 7.4 and 7.5) with a backtracking line search. */
#include "rvm/climb.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

enum { MEMORY = 8, MOST_BACKTRACKS = 20 };

static const double SUFFICIENT_RISE = 1e-4; /* Armijo's share of what the slope promised */
static const double ROUNDING = 1e-14;       /* of a height, relative to its size */

typedef struct climber {
    const rvm_hill *hill;
    double *point, *gradient, *direction, *next_point, *next_gradient;
    double height;
    size_t remembered;
    double *moves, *turns; /* rings of MEMORY vectors: the steps, and how the gradient fell over each */
    double curvatures[MEMORY];
    double scale; /* of the preconditioner */
} climber;

static void precondition(const rvm_hill *hill, double *vector)
{
    if (hill->precondition)
        hill->precondition(hill->context, vector);
}

static void choose_direction(climber *self)
{
    size_t size = self->hill->size, oldest = self->remembered > MEMORY ? self->remembered - MEMORY : 0;
    double *direction = memcpy(self->direction, self->gradient, size * sizeof(double)), shares[MEMORY];
    for (size_t step = self->remembered; step-- > oldest;) {
        size_t i = step % MEMORY;
        shares[i] = linalg_dot(size, self->moves + i * size, direction) / self->curvatures[i];
        linalg_add_scaled(size, -shares[i], self->turns + i * size, direction);
    }
    precondition(self->hill, direction);
    for (size_t j = 0; j < size; j++)
        direction[j] *= self->scale;
    for (size_t step = oldest; step < self->remembered; step++) {
        size_t i = step % MEMORY;
        double back = linalg_dot(size, self->turns + i * size, direction) / self->curvatures[i];
        linalg_add_scaled(size, shares[i] - back, self->moves + i * size, direction);
    }
}

/* Moves to the next point, and remembers the step if the hill curved downward along it. */
static void advance(climber *self)
{
    size_t size = self->hill->size, i = self->remembered % MEMORY;
    double *turn = self->gradient, *move = self->direction;
    for (size_t j = 0; j < size; j++) {
        move[j] = self->next_point[j] - self->point[j];
        turn[j] -= self->next_gradient[j];
    }
    double curvature = linalg_dot(size, move, turn);
    if (curvature > 0) {
        memcpy(self->moves + i * size, move, size * sizeof(double));
        const double *kept = memcpy(self->turns + i * size, turn, size * sizeof(double));
        precondition(self->hill, turn);
        self->scale = curvature / linalg_dot(size, kept, turn);
        self->curvatures[i] = curvature;
        self->remembered++;
    }
    memcpy(self->point, self->next_point, size * sizeof(double));
    memcpy(self->gradient, self->next_gradient, size * sizeof(double));
}

/* Returns false if no step along the direction rises, or on a failure. */
static bool search_line(fitd_run *run, climber *self, double slope)
{
    const rvm_hill *hill = self->hill;
    double length = 1, height;
    for (size_t j = 0; j < hill->size; j++)
        length = fmin(length, hill->longest_step / fabs(self->direction[j]));
    for (size_t tries = 0; tries < MOST_BACKTRACKS; tries++) {
        for (size_t j = 0; j < hill->size; j++)
            self->next_point[j] = self->point[j] + length * self->direction[j];
        if (hill->evaluate(run, hill->context, self->next_point, &height, self->next_gradient) != FITD_OK)
            return false;
        double rise = height - self->height, promised = length * slope;
        if (rise >= SUFFICIENT_RISE * promised) {
            self->height = height;
            return true;
        }
        length *= fmax(0.1, promised / (2 * (promised - rise))); /* the top of the parabola through what is known */
    }
    return false;
}

static fitd_status ascend(fitd_run *run, climber *self)
{
    const rvm_hill *hill = self->hill;
    if (hill->evaluate(run, hill->context, self->point, &self->height, self->gradient) != FITD_OK)
        return fitd_status_of(run);
    for (size_t step = 0; step < hill->most_steps && isfinite(self->height); step++) {
        choose_direction(self);
        double slope = linalg_dot(hill->size, self->gradient, self->direction);
        if (!(slope / 2 > hill->tolerance + ROUNDING * fabs(self->height)))
            break;
        if (!search_line(run, self, slope))
            return fitd_failed(run) ? fitd_status_of(run)
                                    : hill->evaluate(run, hill->context, self->point, &self->height, self->gradient);
        advance(self);
    }
    return FITD_OK;
}

fitd_status climb(fitd_run *run, const rvm_hill *hill, double *point, double *height)
{
    size_t size = hill->size;
    double *memory = fitd_alloc(run, size, (4 + 2 * MEMORY) * sizeof(double));
    if (!memory)
        return fitd_status_of(run);
    climber self = {.hill = hill,
                    .point = point,
                    .gradient = memory,
                    .direction = memory + size,
                    .next_point = memory + 2 * size,
                    .next_gradient = memory + 3 * size,
                    .moves = memory + 4 * size,
                    .turns = memory + (4 + MEMORY) * size,
                    .scale = 1};
    fitd_status status = ascend(run, &self);
    *height = self.height;
    fitd_free(memory);
    return status;
}
