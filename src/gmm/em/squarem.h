/* Accelerating EM by extrapolating two plain steps. */
#ifndef GMM_EM_SQUAREM_H
#define GMM_EM_SQUAREM_H

#include "gmm/em/step.h"

/* Moves `at` to the best point that a leap finds, given the plain step from it in space->step. `reach` is the longest
 * leap allowed, which starts at SQUAREM_FIRST_REACH and adapts. Returns about how many plain steps it would take to
 * cover the remaining distance. */
double squarem_leap(fitd_run *run, const em_rules *rules, em_space *space, em_point *at, double *reach);

enum { SQUAREM_FIRST_REACH = 4, SQUAREM_STEPS = 3 /* in an iteration that leaps */ };

#endif
