/* A start that gives starved components a new place. */
#ifndef GMM_STARTS_STARVED_H
#define GMM_STARTS_STARVED_H

#include "gmm/starts/starts.h"

/* A component starves if its weight is under `least`, and its rows lie among the others. Sets `moved` to the start in which
 * each such has become half of another, and says whether there are any. */
bool starved_move(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit, double least, gmm_start *moved);

#endif
