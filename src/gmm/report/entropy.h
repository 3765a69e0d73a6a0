/* How clearly a fit tells its groups apart, and how small the least of them is. */
#ifndef GMM_REPORT_ENTROPY_H
#define GMM_REPORT_ENTROPY_H

#include "gmm/em/source.h"

/* Sets a candidate's `entropy` and `smallest_share`, from its model of the source's columns. */
fitd_status entropy_describe(fitd_run *run, const row_source *rows, fitd_gmm_candidate *candidate);

#endif
