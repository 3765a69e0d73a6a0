/* A fit from beginning to end: prepare the table, choose a candidate, run it to the end, and give it back in the
 * caller's terms. */
#include <stdlib.h>

#include "gmm/init.h"
#include "gmm/polish.h"
#include "gmm/prepare/options.h"
#include "gmm/select/search.h"

static void describe(const gmm_setup *setup, const final_run *last, fitd_gmm_candidate *candidate)
{
    candidate->failure = last->em.stop == EM_INVALID ? "the start has no finite likelihood" : NULL;
    candidate->doubtful = last->degeneracy.doubtful;
    candidate->converged = em_has_converged(&last->em);
    if (!candidate->failure)
        criteria_fill(setup, last->em.at.statistics.totals, candidate);
}

static fitd_status choose_by_search(fitd_run *run, gmm_setup *setup, search_result *found, final_run **last)
{
    if (search_candidates(run, setup, found) != FITD_OK || found->chosen == FITD_NONE)
        return fitd_status_of(run);
    fitd_gmm_candidate *chosen = &found->candidates[found->chosen];
    if (polish_choice(run, setup, chosen->structure, &found->start, last) == FITD_OK)
        describe(setup, *last, chosen);
    return fitd_status_of(run);
}

static bool is_better(const fitd_gmm_candidate *a, const fitd_gmm_candidate *b, fitd_gmm_criterion criterion)
{
    return degeneracy_prefers(a->doubtful, b->doubtful, a->criteria[criterion] < b->criteria[criterion]);
}

/* One run from `init` for each structure. */
static fitd_status choose_from_init(fitd_run *run, const gmm_setup *setup, search_result *found, final_run **last)
{
    found->candidates = fitd_alloc(run, FITD_GMM_STRUCTURES, sizeof *found->candidates);
    for (fitd_gmm_structure each = 0; each < FITD_GMM_STRUCTURES && !fitd_failed(run); each++) {
        if (!criteria_tries(setup, each))
            continue;
        fitd_gmm_candidate *own = &found->candidates[found->count++];
        *own = (fitd_gmm_candidate){.components = setup->options->init->components, .structure = each};
        own->failure = criteria_obstacle(setup, each, own->components);
        final_run *candidate_run;
        if (own->failure || init_run(run, setup, each, &candidate_run) != FITD_OK)
            continue;
        describe(setup, candidate_run, own);
        if (!own->failure && (!*last || is_better(own, &found->candidates[found->chosen], setup->options->criterion))) {
            found->chosen = found->count - 1;
            *last = candidate_run;
        }
    }
    return fitd_status_of(run);
}

static void warn_of(fitd_run *run, const search_result *found, const final_run *last, const size_t *order)
{
    const fitd_gmm_candidate *chosen = &found->candidates[found->chosen];
    const mixture *fit = &last->em.at.mixture;
    if (found->cut_short)
        fitd_warn(run, "search_limit", FITD_NONE,
                  "the criterion was still improving at %d components, where the search ends; list larger counts in "
                  "`components` to go on",
                  FITD_GMM_MAX_SEARCHED);
    if (last->moved)
        fitd_warn(run, "empty_component", FITD_NONE,
                  "a component of init owned no row, so it was moved and the run was begun again");
    for (size_t k = 0; k < fit->model.components; k++)
        if (fit->floored[order[k]])
            fitd_warn(run, "flat_component", FITD_NONE,
                      "the rows of component %zu have no spread in some direction, so its variance there is a floor",
                      k);
    if (chosen->doubtful && !mixture_any_floored(fit))
        fitd_warn(run, "doubtful_component", FITD_NONE,
                  "a component rests on very few rows; fewer components or a simpler covariance may fit more soundly");
    if (last->em.stop > EM_ABANDONED)
        fitd_warn(run, "not_converged", FITD_NONE,
                  "EM stopped short of an optimum, since its next step would %s; "
                  "fewer components or a simpler covariance may converge",
                  last->em.stop == EM_FELL      ? "lower the likelihood"
                  : last->em.stop == EM_EMPTIED ? "leave a component without rows"
                                                : "give no valid model");
    else if (!chosen->converged)

        fitd_warn(run, "not_converged", FITD_NONE,
                  "the log-likelihood was still rising after %zu iterations; raise max_iterations to go on",
                  last->iterations);
}

static int compare_means(const void *a, const void *b, void *context)
{
    const fitd_gmm *model = context;
    size_t first = *(const size_t *)a, second = *(const size_t *)b;
    for (size_t j = 0; j < model->columns; j++)
        if (model_mean(model, first)[j] != model_mean(model, second)[j])
            return model_mean(model, first)[j] < model_mean(model, second)[j] ? -1 : 1;
    return first < second ? -1 : 1;
}

/* `run` owns the result, and `scope` the setup and the last run. */
static fitd_status deliver(fitd_run *scope, fitd_run *run, const gmm_setup *setup, const search_result *found,
                           final_run *last, fitd_gmm_result *result)
{
    const fitd_gmm_options *options = setup->options;
    fitd_gmm *fit = &last->em.at.mixture.model;
    size_t *order = fitd_alloc(scope, fit->components, sizeof *order), candidates = last->iterations + 1;
    if (!order)
        return fitd_status_of(scope);
    for (size_t k = 0; k < fit->components; k++)
        order[k] = k;
    if (!options->init)
        qsort_r(order + options->classes, fit->components - options->classes, sizeof *order, compare_means, fit);

    *result = (fitd_gmm_result){.chosen = found->candidates[found->chosen],
                                .iterations = last->iterations,
                                .history = last->history,
                                .trace = last->trace,
                                .candidate_count = found->count,
                                .candidates = found->candidates};
    fitd_keep(run, result->history);
    fitd_keep(run, result->trace);
    fitd_keep(run, result->candidates);
    warn_of(scope, found, last, order);
    for (size_t i = 0; i < candidates && !fitd_failed(run); i++) {
        result->history[i] += setup->dropped.log_likelihood;
        if (!result->trace)
            continue;
        fitd_gmm reduced = result->trace[i];
        dropped_restore(run, &setup->dropped, &reduced, order, &result->trace[i]);
        fitd_free(reduced.weights);
    }
    return fitd_failed(run) ? fitd_status_of(run) : dropped_restore(run, &setup->dropped, fit, order, &result->model);
}

static fitd_status fit(fitd_run *scope, fitd_run *run, const fitd_table *data, const fitd_gmm_options *options,
                       fitd_gmm_result *result)
{
    gmm_setup setup;
    search_result found = {.chosen = FITD_NONE};
    final_run *last = NULL;
    if (options_check_gmm(scope, data, options) != FITD_OK || setup_make(scope, data, options, &setup) != FITD_OK)
        return fitd_status_of(scope);
    size_t fewest = fitd_gmm_fewest_components(options);
    if (fewest > setup.distinct)
        return fitd_fail(scope, FITD_UNUSABLE, "components",
                         "%zu components need %zu distinct rows, and the data has %zu", fewest, fewest, setup.distinct);
    if ((options->init ? choose_from_init(scope, &setup, &found, &last)
                       : choose_by_search(scope, &setup, &found, &last)) != FITD_OK)
        return fitd_status_of(scope);
    if (last && last->em.stop != EM_INVALID)
        return deliver(scope, run, &setup, &found, last, result);
    if (options->init)
        return fitd_fail(
            scope, FITD_UNUSABLE, "init",
            "the data lies too far from init for its likelihood to be computed; check that both are in the "
            "same units");
    return fitd_fail(
        scope, FITD_UNUSABLE, "data",
        "no candidate could be fitted: %s. If the columns differ greatly in scale, standardise them or use "
        "covariance \"full\"",
        found.candidates[found.count - 1].failure);
}

fitd_status fitd_gmm_fit(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options,
                         fitd_gmm_result *result)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, fit(&scope, run, data, options, result));
}
