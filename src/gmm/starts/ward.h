/* Merging weighted points into fewer, by Ward's rule. */
#ifndef GMM_STARTS_WARD_H
#define GMM_STARTS_WARD_H

#include "base/run.h"

/* Merges `count` points of `columns` cells until `wanted` are left, which end at the front. Both arrays change. */
fitd_status ward_merge(fitd_run *run, double *points, double *weights, size_t count, size_t columns, size_t wanted);

#endif
