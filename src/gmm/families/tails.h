/* Whether a fit spends components on tails, which is when Student's t is called for. */
#ifndef GMM_FAMILIES_TAILS_H
#define GMM_FAMILIES_TAILS_H

#include "gmm/families/model.h"

/* Whether a component is a row or two, or a few scattered ones. That is no group, whatever it gains. */
bool tails_has_strays(const fitd_gmm *fit, double rows);

/* Whether a component has the centre of another within a deviation of its own. */
bool tails_has_halo(fitd_run *run, const fitd_gmm *fit);

#endif
