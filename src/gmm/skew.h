/* Finding the amounts of a large table that are log-normal within their groups. */
#ifndef GMM_SKEW_H
#define GMM_SKEW_H

#include "gmm/prepare/setup.h"

/* Sets `wants_log` in the summaries of the table as it was given, and says whether it has set any. */
bool skew_mark_logs(fitd_run *run, const gmm_setup *setup, column_summary *given);

#endif
