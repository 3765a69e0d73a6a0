/* Which candidates can be fitted, and the figures by which they are compared. */
#ifndef GMM_SELECT_CRITERIA_H
#define GMM_SELECT_CRITERIA_H

#include "gmm/prepare/setup.h"

/* Why a candidate cannot be fitted, as a static sentence, or NULL. */
const char *criteria_obstacle(const gmm_setup *setup, fitd_gmm_structure structure, size_t components);

/* With too few rows for their covariances, all partitions fit equally well, and the likelihood cannot choose. */
bool criteria_is_underdetermined(const gmm_setup *setup, fitd_gmm_structure structure, size_t components);

/* Whether a structure was asked for, and differs on these columns from all others that are tried. */
bool criteria_tries(const gmm_setup *setup, fitd_gmm_structure structure);

/* Fills in a candidate's figures, for all columns, from a pass over the kept ones. */
void criteria_fill(const gmm_setup *setup, row_totals totals, fitd_gmm_candidate *candidate);

#endif
