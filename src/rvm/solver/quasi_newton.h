/* Maximising a smooth function by limited-memory BFGS. GSL's minimisers take no preconditioner, allocate
 * outside the budget and cannot be cancelled. */
#ifndef RVM_SOLVER_QUASI_NEWTON_H
#define RVM_SOLVER_QUASI_NEWTON_H

#include "base/run.h"

typedef struct smooth_function {
    size_t size;
    /* Sets the value, which may be −∞, and the gradient at a point. */
    fitd_status (*evaluate)(fitd_run *run, void *context, const double *point, double *value, double *gradient);
    /* NULL, or multiplies a vector by roughly the inverse of the function's negated Hessian. */
    void (*precondition)(void *context, double *vector);
    void *context;
    double longest_step; /* in any one coordinate */
    double tolerance;    /* the value still to gain */
    size_t most_steps;
} smooth_function;

/* Moves `point` to a maximum, and gives the value there. The last evaluation is at that point. */
fitd_status quasi_newton_maximise(fitd_run *run, const smooth_function *function, double *point, double *value);

#endif
