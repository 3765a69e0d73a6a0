/* The list of routes. Each is defined in a file of its own. */
#include "api/call/route.h"

extern const api_route gmm_fit_route, gmm_predict_route, gmm_sample_route, rvm_fit_route, rvm_predict_route,
    table_route;

static const api_route *const ROUTES[] = {
    &gmm_fit_route, &gmm_predict_route, &gmm_sample_route, &rvm_fit_route, &rvm_predict_route, &table_route, NULL};

const api_route *api_route_at(size_t index)
{
    return ROUTES[index];
}
