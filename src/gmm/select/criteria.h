/* Which candidates can be fitted, and the figures by which they are compared. */
#ifndef GMM_SELECT_CRITERIA_H
#define GMM_SELECT_CRITERIA_H

#include "gmm/prepare/setup.h"

/* Sets the kinds of model that are tried at each count, as models without arrays or a count, and returns their number. */
size_t criteria_list_kinds(const gmm_setup *setup, fitd_gmm kinds[FITD_GMM_STRUCTURES]);

/* Why a candidate cannot be fitted, as a static sentence, or NULL. */
const char *criteria_obstacle(const gmm_setup *setup, const fitd_gmm *kind);

/* With too few rows for their covariances, all partitions fit equally well, and the likelihood cannot choose. */
bool criteria_is_underdetermined(const gmm_setup *setup, const fitd_gmm *kind);

/* What a run's fit is charged: for spikes and rounding, or under a prior for all that its objective leaves out. */
fitd_status criteria_charge(fitd_run *run, const gmm_setup *setup, const em_run *em, fit_charges *result);

/* Names a candidate after a model, and fills in its figures for all columns from a plain pass over the kept ones. */
void criteria_fill(const gmm_setup *setup, const fitd_gmm *kind, row_totals totals, fitd_gmm_candidate *candidate);

/* The score of a fit whose objective, less its charges, is `net`. It falls by 2 for each 1 that this rises. */
double criteria_score(const gmm_setup *setup, const fitd_gmm *kind, double net, double ambiguity);

#endif
