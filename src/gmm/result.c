/* Ordering the components, putting dropped columns back, and warning of what the caller should know. */
#include "gmm/result.h"

#include <stdlib.h>
#include <string.h>

#include "gmm/families/gaussian/gaussian.h"
#include "gmm/report/count_test.h"
#include "gmm/report/entropy.h"
#include "gmm/report/resampling.h"

/* The column in which a floored component is narrowest against its floor, given the other columns. */
static size_t flattest_column(const final_run *last, size_t k)
{
    const mixture *fit = &last->em.at.mixture;
    size_t flattest = 0, stride = model_variance_stride(&fit->model);
    const double *cholesky = gaussian_cholesky(fit, k), *floor = last->rules.m_step.floor;
    for (size_t j = 1; j < fit->model.columns; j++)
        if (cholesky[j * stride] * sqrt(floor[j]) > cholesky[flattest * stride] * sqrt(floor[flattest]))
            flattest = j;
    return setup_table_column(last->setup, flattest);
}

/* One warning for each column, however many components are flat in it. */
static void warn_of_flat_components(fitd_run *run, const final_run *last, const size_t *order)
{
    const mixture *fit = &last->em.at.mixture;
    bool *warned = fitd_alloc_zero(run, last->setup->table->encoded.table.data->columns + fit->model.table_columns,
                                   sizeof *warned);
    for (size_t k = 0; warned && k < fit->model.components; k++) {
        size_t column = fit->floored[order[k]] ? flattest_column(last, order[k]) : FITD_NONE;
        if (column == FITD_NONE || warned[column])
            continue;
        warned[column] = true;
        fitd_warn(run, "flat_component", column,
                  "has too little spread in component %zu, so its variance there is a floor; name it in "
                  "`categorical` or `exclude`, or leave `covariance` out for the automatic method",
                  k);
    }
}

static void warn_of(fitd_run *run, const search_result *found, const final_run *last, const size_t *order)
{
    const fitd_gmm_candidate *chosen = &found->candidates[found->chosen];
    if (found->cut_short)
        fitd_warn(run, "search_limit", FITD_NONE,
                  "the score was still improving at %zu components, where the search ends; list larger counts in "
                  "`components` to go on, or use the automatic method",
                  chosen->components);
    if (last->moved)
        fitd_warn(run, "empty_component", FITD_NONE,
                  "a component of init owned no row, so it was moved and the run was begun again");
    warn_of_flat_components(run, last, order);
    if (chosen->doubtful && !mixture_any_floored(&last->em.at.mixture))
        fitd_warn(run, "doubtful_component", FITD_NONE,
                  "a component rests on very few rows; fewer components or a simpler covariance may fit more soundly");
    if (last->em.stop > EM_ABANDONED)
        fitd_warn(run, "not_converged", FITD_NONE,
                  "EM stopped short of an optimum, since its next step would %s; fewer components or a simpler "
                  "covariance may converge",
                  last->em.stop == EM_FELL      ? "lower the likelihood"
                  : last->em.stop == EM_EMPTIED ? "leave a component without rows"
                                                : "give no valid model");
    else if (!last->evaluation.converged)
        fitd_warn(run, "not_converged", FITD_NONE,
                  "the log-likelihood was still rising after %zu iterations; raise max_iterations to go on",
                  last->iterations);
}

static int compare_lists(size_t count, const double *first, const double *second)
{
    for (size_t j = 0; j < count; j++)
        if (first[j] != second[j])
            return first[j] < second[j] ? -1 : 1;
    return 0;
}

/* By their means, and without those, by how much they favour the later levels. */
static int compare_components(const void *a, const void *b, void *context)
{
    const fitd_gmm *model = context;
    size_t first = *(const size_t *)a, second = *(const size_t *)b;
    int order = compare_lists(model->columns, model_mean(model, first), model_mean(model, second));
    order = order ? order
                  : compare_lists(fitd_gmm_levels(model), model_probabilities(model, second),
                                  model_probabilities(model, first));
    return order ? order : first < second ? -1 : 1;
}

/* Gives a model its own copy of the columns' descriptions. */
static fitd_status keep_columns(fitd_run *run, fitd_gmm *model)
{
    fitd_gmm_column *about = model->about ? fitd_copy(run, model->about, model->table_columns, sizeof *about) : NULL;
    for (size_t j = 0; about && j < model->table_columns; j++)
        about[j].values = about[j].values ? fitd_copy(run, about[j].values, about[j].count, sizeof(double)) : NULL;

    fitd_gmm_projection *projection = &model->projection;
    size_t columns = model->columns;
    if (!about || fitd_gmm_lay_out(run, about, model->table_columns, model) != FITD_OK || projection->columns == 0)
        return fitd_status_of(run);
    model->columns = columns;
    fitd_keep(run, projection->centres);
    fitd_keep(run, projection->scales);
    fitd_keep(run, projection->axes);
    return FITD_OK;
}

/* Where each of a fit's components goes in the result, or NULL. */
static size_t *order_components(fitd_run *run, const fitd_gmm_options *options, const fitd_gmm *fit)
{
    size_t *order = fitd_alloc(run, fit->components, sizeof *order);
    for (size_t k = 0; order && k < fit->components; k++)
        order[k] = k;
    if (order && !options->init)
        qsort_r(order + options->classes, fit->components - options->classes, sizeof *order, compare_components,
                (void *)fit);
    return order;
}

typedef struct delivery {
    fitd_run *owner;
    const gmm_setup *setup;
    fitd_gmm_result *result;
    const double *chosen; /* the weights of the last run's fit */
} delivery;

static fitd_status deliver_candidate(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    const delivery *self = context;
    const fitd_gmm_result *result = self->result;
    fitd_gmm_candidate *own = &result->candidates[index];
    fitd_gmm fit = own->model;
    bool is_chosen = fit.weights == self->chosen;
    if (is_chosen)
        *own = result->chosen;
    else if (!own->failure && entropy_describe(scope, &self->setup->sample_source, own) != FITD_OK)
        return fitd_status_of(scope);
    own->model = is_chosen && self->setup->options->candidate_models ? result->model : (fitd_gmm){0};
    if (is_chosen || own->failure || !self->setup->options->candidate_models)
        return FITD_OK;
    const size_t *order = order_components(scope, self->setup->options, &fit);
    if (order && setup_restore(scope, self->setup, &result->model, &fit, order, &own->model) == FITD_OK)
        fitd_keep(self->owner, own->model.weights);
    own->model.rows *= fit.pooling == FITD_UNPOOLED; /* without prior_rows, which is not kept, it would mislead */
    return fitd_status_of(scope);
}

fitd_status result_deliver(fitd_run *scope, fitd_run *run, const search_result *found, final_run *last,
                           fitd_gmm_result *result)
{
    const gmm_setup *setup = last->setup;
    fitd_gmm fit = last->em.at.mixture.model;
    const size_t *order = order_components(scope, setup->options, &fit);
    if (!order)
        return fitd_status_of(scope);
    warn_of(scope, found, last, order);

    *result = (fitd_gmm_result){.chosen = found->candidates[found->chosen],
                                .iterations = last->iterations,
                                .history = last->history,
                                .trace = last->trace,
                                .candidate_count = found->count,
                                .candidates = found->candidates};
    final_describe(last, &result->chosen);
    fitd_keep(run, result->history);
    fitd_keep(run, result->trace);
    fitd_keep(run, result->candidates);
    fit.prior_rows = fit.pooling && fit.columns ? gaussian_prior_rows(&last->em.at.mixture) : 0;
    if (fitd_failed(scope) || entropy_describe(scope, &setup->source, &result->chosen) != FITD_OK ||
        setup_restore(run, setup, &fit, &fit, order, &result->model) != FITD_OK ||
        keep_columns(run, &result->model) != FITD_OK)
        return fitd_failed(scope) ? fitd_status_of(scope) : fitd_status_of(run);
    result->chosen.model = result->model;
    for (size_t i = 0; i <= result->iterations && !fitd_failed(run); i++) {
        result->history[i] += setup->constant;
        if (!result->trace)
            continue;
        fitd_gmm reduced = model_over(result->trace[i].weights, &fit, fit.structure, fit.components);
        setup_restore(run, setup, &result->model, &reduced, order, &result->trace[i]);
        fitd_free(reduced.weights);
    }
    if (fitd_failed(run))
        return fitd_status_of(run);
    if (setup->options->replicates > 0 && (resampling_run(scope, run, setup, &last->em, order, result) != FITD_OK ||
                                           count_test_run(scope, setup, found, &fit, &result->count_test) != FITD_OK))
        return fitd_status_of(scope);
    return fitd_parallel_if_long(scope, found->count, step_cost(&setup->sample_source, &fit), deliver_candidate,
                                 &(delivery){run, setup, result, fit.weights});
}
