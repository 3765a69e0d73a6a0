/* Reports of progress, as clients get them. */
#include <math.h>
#include <stdio.h>

#include "api/api.h"

api_progress_text api_progress(const char *stage, size_t iteration, double log_likelihood)
{
    char likelihood[32] = "null";
    if (isfinite(log_likelihood))
        snprintf(likelihood, sizeof likelihood, "%.17g", log_likelihood);
    api_progress_text result;
    snprintf(result.text, sizeof result.text, "{\"stage\":\"%.64s\",\"iteration\":%zu,\"log_likelihood\":%s}", stage,
             iteration, likelihood);
    return result;
}
