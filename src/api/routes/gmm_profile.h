/* The member `profile` of a mixture's fit. */
#ifndef API_ROUTES_GMM_PROFILE_H
#define API_ROUTES_GMM_PROFILE_H

#include "api/call/call.h"
#include "fitd/gmm.h"

typedef struct gmm_profile {
    table_selection left_out; /* the columns that it covers beside the inputs */
    fitd_table others;        /* their cells */
    fitd_gmm_profile figures;
} gmm_profile;

/* Takes the columns that the fit leaves out. Call it once the inputs are chosen, and before they are taken. */
fitd_status gmm_profile_read(api_call *call, gmm_profile *self);

void gmm_profile_put(api_call *call, const gmm_profile *self, size_t components);

#endif
