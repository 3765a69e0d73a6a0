/* The memory of limited-memory BFGS, for maximising (Nocedal and Wright, algorithm 7.4).
 *
 * It holds pairs of a step s and the fall y of the gradient over it. A direction H g takes three moves:
 * lbfgs_first_loop on a copy of g, then the caller's own first guess H₀, then lbfgs_second_loop. */
#ifndef BASE_LBFGS_H
#define BASE_LBFGS_H

#include "base/run.h"

typedef struct lbfgs {
    size_t size;        /* doubles in a vector */
    size_t room;        /* pairs that fit */
    size_t count;       /* pairs that are held. Lower it to forget the oldest */
    size_t newest;      /* the place of the last pair */
    double *steps;      /* s, room × size. Freeing it frees all */
    double *falls;      /* y, likewise */
    double *curvatures; /* sᵀy of each pair */
    double *alphas;     /* how much of each y the first loop took away */
} lbfgs;

fitd_status lbfgs_make(fitd_run *run, size_t size, size_t room, lbfgs *self);

/* The place of the pair that is `age` pairs older than the newest. */
static inline size_t lbfgs_place(const lbfgs *self, size_t age)
{
    return (self->newest + self->room - age) % self->room;
}

/* Adds a pair, in place of the oldest if there is no room. `curvature` is sᵀy, and must be positive. */
void lbfgs_remember(lbfgs *self, const double *step, const double *fall, double curvature);

void lbfgs_first_loop(lbfgs *self, double *vector);
void lbfgs_second_loop(const lbfgs *self, double *direction);

#endif
