/* Pairing starved components, the least needed first, with the most promising splits. */
#include "gmm/starts/starved.h"

#include <gsl/gsl_statistics_double.h>

#include "gmm/starts/split_merge.h"

static const double AMONG_OTHERS = 10; /* the log-likelihood that a row loses with its component, on average */

bool starved_move(fitd_run *run, const gmm_setup *setup, const fitd_gmm *fit, double least, gmm_start *moved)
{
    size_t count = 0, split_count = 0;
    split_merge study;
    if (gsl_stats_min(fit->weights, 1, fit->components) >= least ||
        split_merge_study(run, setup, fit, 0, &study) != FITD_OK)
        return false;
    bool *is_needed = fitd_alloc_zero(run, fit->components, sizeof *is_needed);
    for (size_t i = 0; is_needed && i < study.split_count; i++)
        if (fit->weights[study.splits[i]] >= 2 * least)
            study.splits[split_count++] = study.splits[i];
    for (size_t i = 0; is_needed && i < study.drop_count && count < split_count; i++) {
        size_t k = study.drops[i];
        const split_merge_part *part = &study.parts[k];
        double weight = fmax(fit->weights[k] * setup->source.total_weight, source_unit(&setup->source));
        if (fit->weights[k] >= least || !(part->drop_loss < AMONG_OTHERS * weight) || is_needed[k])
            continue;
        is_needed[part->nearest] |= part->rows > 0;
        study.drops[count++] = k;
    }
    return count > 0 && split_merge_start(run, &study, study.drops, count, study.splits, count, moved) == FITD_OK;
}
