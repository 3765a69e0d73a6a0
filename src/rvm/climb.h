/* Climbing to the top of a smooth function, by limited-memory BFGS. GSL's minimisers take no preconditioner, allocate
 * outside the budget and cannot be cancelled. */
#ifndef RVM_CLIMB_H
#define RVM_CLIMB_H

#include "base/run.h"

typedef struct rvm_hill {
    size_t size;
    /* Sets the height, which may be −∞, and the gradient at a point. */
    fitd_status (*evaluate)(fitd_run *run, void *context, const double *point, double *height, double *gradient);
    /* NULL, or multiplies a vector by roughly the inverse of the hill's downward curvature. */
    void (*precondition)(void *context, double *vector);
    void *context;
    double longest_step; /* in any one coordinate */
    double tolerance;    /* the height still to gain */
    size_t most_steps;
} rvm_hill;

/* Moves `point` uphill, and gives the height there. The last evaluation is at that point. */
fitd_status climb(fitd_run *run, const rvm_hill *hill, double *point, double *height);

#endif
