/* How good the chosen machine is, on rows that had no part in choosing it. */
#ifndef RVM_SELECT_VALIDATION_H
#define RVM_SELECT_VALIDATION_H

#include "rvm/select/contest.h"

/* The confusion matrix belongs to `run`. Warns if the machine is no better than its baseline. */
fitd_status validate(fitd_run *run, const rvm_contest *contest, fitd_rvm_validation *validation);

#endif
