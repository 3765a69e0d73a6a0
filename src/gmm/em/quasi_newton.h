/* Accelerating EM by learning the likelihood's curvature from past steps. */
#ifndef GMM_EM_QUASI_NEWTON_H
#define GMM_EM_QUASI_NEWTON_H

#include "gmm/em/information.h"
#include "gmm/em/step.h"

/* What a run remembers of its steps. Vectors are laid out as a model's block. */
typedef struct quasi_newton {
    size_t size, room, count, newest; /* doubles in a vector; pairs that fit, that are held, and the last one's place */
    double *pairs, *curvatures;       /* s, y and H₀ y of each; 1 / sᵀy, and then space for as many more */
    double *plain, *gradient;         /* at the point that the last step left */
    double *direction, *scratch;
    bool has_moved, was_cut;
    double boost, damping;
    double plain_gain, slope; /* the gradient times the plain step, and times the direction */
    mixture plain_step;
    information information;
} quasi_newton;

fitd_status quasi_newton_make(fitd_run *run, const gmm_rows *rows, const fitd_gmm *model, quasi_newton *self);
void quasi_newton_forget(quasi_newton *self);

/* Learns from the move that led to `at`, and plans the next one. Returns the state of the M-step from `at`. */
em_state quasi_newton_plan(fitd_run *run, quasi_newton *self, const em_rules *rules, em_space *space,
                           const em_point *at);

/* Sets space->step to a point along the planned direction that is no worse than `at`, or else to the plain step.
 * Returns false if not even that has a finite likelihood. */
bool quasi_newton_move(fitd_run *run, quasi_newton *self, const em_rules *rules, em_space *space, const em_point *at);

#endif
