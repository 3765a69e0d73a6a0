/* A small, weighted sample that stands for a large table while starts are raced. */
#ifndef GMM_PROBLEM_SUBSAMPLE_H
#define GMM_PROBLEM_SUBSAMPLE_H

#include "base/run.h"
#include "fitd/gmm.h"
#include "gmm/problem/columns.h"

/* Draws about `size` rows, and up to a quarter as many again from those that lie far from most others. */
fitd_status subsample_draw(fitd_run *run, const gmm_rows *rows, const column_facts *facts,
                           const fitd_gmm_options *options, size_t size, gmm_rows *sample);

#endif
