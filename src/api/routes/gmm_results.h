/* A mixture's per-row results, which fits and predictions share. */
#ifndef API_ROUTES_GMM_RESULTS_H
#define API_ROUTES_GMM_RESULTS_H

#include "api/call/call.h"
#include "api/models/gmm_model.h"

/* What `include` may ask for. */
enum {
    GMM_LABELS = 1,
    GMM_RESPONSIBILITIES = 2,
    GMM_LOG_DENSITY = 4,
    GMM_TAIL_PROBABILITY = 8,
    GMM_IMPUTED = 16,
    GMM_TRACE = 32,
    GMM_PROFILE = 64,
    GMM_CANDIDATE_MODELS = 128,
};

/* The words of `include` for a fit. The first few are for a fit alone, and the rest are those of a prediction. */
enum { GMM_FIT_ONLY_WORDS = 3 };
extern const option_word GMM_INCLUDE_WORDS[];

typedef struct gmm_results {
    const gmm_model *model;
    const fitd_gmm_scorer *scorer; /* needed only once the rows are written */
    const fitd_table *data;
    const int32_t *known_labels;
    unsigned include;
    bool summed; /* the plan's total is to be the log-likelihood */

    /* Set by gmm_plan_rows: each result's place among the plan's fields, or FITD_NONE. */
    size_t labels, classes, responsibilities, log_density, tail_probability, imputed, imputed_sd;
} gmm_results;

/* The plan refers to `rows`. */
row_plan gmm_plan_rows(const api_call *call, gmm_results *rows);

#endif
