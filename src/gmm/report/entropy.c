/* The relative entropy of a fit (Ramaswamy and others 1993): 1 − Σ −r log r / (n log K), over rows and components. */
#include "gmm/report/entropy.h"

#include <math.h>

static fitd_status measure(fitd_run *scope, const row_source *rows, const fitd_gmm *fit, double *entropy)
{
    mixture plain;
    statistics sums;
    if (mixture_of(scope, fit, source_has_missing(rows), &plain) != FITD_OK ||
        statistics_make(scope, fit, &sums) != FITD_OK)
        return fitd_status_of(scope);
    pass_request request = {&plain, &plain.model, .space = fitd_alloc(scope, pass_space_bytes(&plain, NULL), 1),
                            .for_entropy = true};
    if (request.space && source_reduce(scope, rows, &request, &sums) == FITD_OK)
        *entropy = fmin(fmax(1 - sums.totals.entropy / (rows->total_weight * log((double)fit->components)), 0), 1);
    return fitd_status_of(scope);
}

fitd_status entropy_describe(fitd_run *run, const row_source *rows, fitd_gmm_candidate *candidate)
{
    const fitd_gmm *fit = &candidate->model;
    candidate->entropy = candidate->smallest_share = 1;
    if (fit->components == 1)
        return FITD_OK;
    for (size_t k = 0; k < fit->components; k++)
        candidate->smallest_share = fmin(candidate->smallest_share, fit->weights[k]);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, measure(&scope, rows, fit, &candidate->entropy));
}
