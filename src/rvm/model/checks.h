/* Checking the counts and numbers of a model that a caller supplies. */
#ifndef RVM_MODEL_CHECKS_H
#define RVM_MODEL_CHECKS_H

#include <math.h>

#include "base/run.h"
#include "fitd/rvm.h"

/* Errors name "model". */
fitd_status checks_model(fitd_run *run, const fitd_rvm *model);

/* Whether a cell is small enough to compute with, or is one of its column's levels. A missing one is neither. */
static inline bool is_usable_cell(double value, size_t levels)
{
    return levels ? value >= 0 && value < (double)levels && value == floor(value) : fabs(value) <= FITD_MAX_MAGNITUDE;
}

#endif
