/* The pairs and the two-loop recursion of limited-memory BFGS. */
#include "base/lbfgs.h"

#include <string.h>

#include "base/linalg.h"
#include "base/scratch.h"

fitd_status lbfgs_make(fitd_run *run, size_t size, size_t room, lbfgs *self)
{
    *self = (lbfgs){.size = size, .room = room};
    for (scratch block = {0}; scratch_next(run, &block);) {
        self->steps = scratch_doubles(&block, fitd_times(room, size));
        self->falls = scratch_doubles(&block, fitd_times(room, size));
        self->curvatures = scratch_doubles(&block, room);
        self->alphas = scratch_doubles(&block, room);
    }
    return fitd_status_of(run);
}

void lbfgs_remember(lbfgs *self, const double *step, const double *fall, double curvature)
{
    self->newest = (self->newest + 1) % self->room;
    self->count += self->count < self->room;
    self->curvatures[self->newest] = curvature;
    memcpy(self->steps + self->newest * self->size, step, self->size * sizeof *step);
    memcpy(self->falls + self->newest * self->size, fall, self->size * sizeof *fall);
}

void lbfgs_first_loop(lbfgs *self, double *vector)
{
    for (size_t age = 0; age < self->count; age++) {
        size_t at = lbfgs_place(self, age);
        self->alphas[at] = linalg_dot(self->size, self->steps + at * self->size, vector) / self->curvatures[at];
        linalg_add_scaled(self->size, -self->alphas[at], self->falls + at * self->size, vector);
    }
}

void lbfgs_second_loop(const lbfgs *self, double *direction)
{
    for (size_t age = self->count; age-- > 0;) {
        size_t at = lbfgs_place(self, age);
        double beta = linalg_dot(self->size, self->falls + at * self->size, direction) / self->curvatures[at];
        linalg_add_scaled(self->size, self->alphas[at] - beta, self->steps + at * self->size, direction);
    }
}
