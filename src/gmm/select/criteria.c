/* Obstacles to a candidate, and its BIC, AIC and ICL. */
#include "gmm/select/criteria.h"

#include <math.h>

#include "gmm/prepare/options.h"

const char *criteria_obstacle(const gmm_setup *setup, fitd_gmm_structure structure, size_t components)
{
    if (components > setup->distinct)
        return "the data has fewer distinct rows than components";
    if (components < setup->options->classes)
        return "known_labels has more classes than there are components";
    if (setup->has_collinear && !(AFFINE >> structure & 1))
        return "this structure cannot hold a column that follows from others";
    const fitd_gmm_options *options = setup->options;
    bool open_count = options->count_length == 0 && options->classes == 0 && components > 1;
    if (!options->init && (open_count || options->structures & AXIS_ALIGNED) &&
        criteria_is_underdetermined(setup, structure, components))
        return "the data has too few rows to determine these covariances";
    return NULL;
}

bool criteria_is_underdetermined(const gmm_setup *setup, fitd_gmm_structure structure, size_t components)
{
    size_t d = setup->overall.columns,
           needed = model_letters(structure).orientation == 'V' ? components * d : components + d - 1;
    return !fitd_gmm_axis_aligned(structure) && d > 1 && setup->source.count <= needed;
}

bool criteria_tries(const gmm_setup *setup, fitd_gmm_structure structure)
{
    static const fitd_gmm_structure PLAIN[] = {FITD_VVV, FITD_EEE, FITD_VVI, FITD_VII};
    unsigned wanted = setup->options->structures;
    if (setup->dropped.columns > 1 || !(wanted >> structure & 1))
        return wanted >> structure & 1;
    /* In one column only the volume is left. Of the structures with the same one, a plainly named one stands for
     * all. */
    for (size_t i = 0; i < sizeof PLAIN / sizeof *PLAIN + FITD_GMM_STRUCTURES; i++) {
        size_t plain = sizeof PLAIN / sizeof *PLAIN;
        fitd_gmm_structure other = i < plain ? PLAIN[i] : (fitd_gmm_structure)(i - plain);
        if (wanted >> other & 1 && model_letters(other).volume == model_letters(structure).volume)
            return other == structure;
    }
    return false;
}

void criteria_fill(const gmm_setup *setup, row_totals totals, fitd_gmm_candidate *candidate)
{
    candidate->free_parameters = model_free_parameters(&setup->overall, candidate->structure, candidate->components);
    candidate->log_likelihood = totals.log_likelihood + setup->dropped.log_likelihood;
    double parameters = (double)candidate->free_parameters, deviance = -2 * candidate->log_likelihood;
    candidate->criteria[FITD_BIC] = deviance + parameters * log(setup->source.total_weight);
    candidate->criteria[FITD_AIC] = deviance + 2 * parameters;
    candidate->criteria[FITD_ICL] = candidate->criteria[FITD_BIC] + 2 * totals.ambiguity;
}
