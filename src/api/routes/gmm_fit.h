/* The steps of a mixture's fit, for a caller whose table lies in several files. call_read_table comes after the
 * first. */
#ifndef API_ROUTES_GMM_FIT_H
#define API_ROUTES_GMM_FIT_H

#include "api/routes/gmm_profile.h"
#include "api/routes/gmm_results.h"

/* The columns that a mixture takes besides measurements, as rules for call_choose_inputs. */
enum { GMM_INPUT_RULES = TABLE_BOOLEANS_AS_NUMBERS | TABLE_NAMED_TEXT };

typedef struct gmm_fitting {
    fitd_gmm_options options;
    option_list components;
    span init;
    option_value known_labels;
    gmm_results rows;

    fitd_table data;
    gmm_model start, model;
    gmm_profile profile;
} gmm_fitting;

fitd_status gmm_fit_read_options(api_call *call, gmm_fitting *self);
fitd_status gmm_fit_take_inputs(api_call *call, gmm_fitting *self);

/* Fits, and writes the reply. */
fitd_status gmm_fit_finish(api_call *call, gmm_fitting *self);

/* Leaves out the results that need all rows in one place, and fails if any was asked for. */
fitd_status gmm_fit_refuse_per_row(api_call *call, gmm_fitting *self);

#endif
