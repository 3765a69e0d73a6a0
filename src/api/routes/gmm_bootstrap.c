/* A bootstrap's figures. Each has the shape of the model's member that it is about, and an interval is a pair. */
#include "api/routes/gmm_bootstrap.h"

#include <stdio.h>

#include "api/models/gmm_columns.h"

enum { TAILS_OF_INTERVAL = 20 }; /* one replicate in this many lies outside it, so as many failures could move it */

static size_t figures_in(const fitd_gmm *shown)
{
    return shown->components * (1 + shown->columns + fitd_gmm_covariance_size(shown) + fitd_gmm_levels(shown)) +
           shown->heavy_tails;
}

static fitd_status flatten(fitd_run *run, gmm_model model, const fitd_gmm *replicate, double *to)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    fitd_gmm shown = {0};
    model.mixture = *replicate;
    if (fitd_check(&scope) == FITD_OK && gmm_model_show(&scope, &model, &shown) == FITD_OK) {
        size_t each = shown.components * sizeof(double);
        to = mempcpy(to, shown.weights, each);
        to = mempcpy(to, shown.means, each * shown.columns);
        to = mempcpy(to, shown.covariances, each * fitd_gmm_covariance_size(&shown));
        to = mempcpy(to, shown.probabilities, each * fitd_gmm_levels(&shown));
        memcpy(to, shown.degrees_of_freedom, shown.heavy_tails * sizeof(double));
    }
    return fitd_scope_close(&scope, fitd_status_of(&scope));
}

fitd_status gmm_bootstrap_summarise(fitd_run *run, const gmm_model *model, const fitd_gmm_result *result, size_t asked,
                                    gmm_bootstrap *self)
{
    const fitd_gmm_resampled *found = &result->resampled;
    *self = (gmm_bootstrap){asked, .result = result};
    if (gmm_model_show(run, model, &self->shown) != FITD_OK)
        return fitd_status_of(run);
    if ((asked - found->count) * TAILS_OF_INTERVAL > asked)
        fitd_warn(
            run, "failed_replicates", FITD_NONE,
            "in %zu of %zu resamples a component vanished or collapsed, so the standard errors leave those out and "
            "are too small; fewer components or a simpler covariance may fit more soundly",
            asked - found->count, asked);
    size_t figures = figures_in(&self->shown);
    fitd_table all = {found->count, figures, .values = fitd_alloc(run, found->count, figures * sizeof(double))};
    for (size_t i = 0; i < found->count && !fitd_failed(run); i++)
        flatten(run, *model, &found->models[i], fitd_row(&all, i));
    if (!fitd_failed(run))
        fitd_summarise_replicates(run, &all, &self->errors, &self->intervals);
    fitd_free(all.values);
    return fitd_status_of(run);
}

/* Writes one figure for each parameter, or a pair. */
static void put_figures(output *out, const fitd_gmm *shown, const char *suffix, const double *figures, bool paired)
{
    size_t components = shown->components, d = shown->columns, width = paired ? 2 : 1;
    bool is_matrix = !fitd_gmm_axis_aligned(shown->structure);
    const struct {
        const char *name;
        size_t size, rank, shape[4];
    } members[] = {
        {"weights", components, 1, {components, 2}},
        {"means", components * d, 2, {components, d, 2}},
        {is_matrix ? "covariances" : "variances",
         components * fitd_gmm_covariance_size(shown),
         is_matrix ? 3 : 2,
         {components, d, is_matrix ? d : 2, 2}},
        {"probabilities", components * fitd_gmm_levels(shown), FITD_NONE, {0}},
        {"degrees_of_freedom", shown->heavy_tails, 0, {2}},
    };
    for (size_t i = 0; i < sizeof members / sizeof *members; figures += members[i++].size * width) {
        char key[FITD_NAME_SIZE];
        snprintf(key, sizeof key, "%s_%s", members[i].name, suffix);
        if (members[i].size > 0 && members[i].rank == FITD_NONE)
            gmm_columns_put_by_level(out, key, shown, figures, paired);
        else if (members[i].size > 0)
            json_put_numbers(out, key, figures, members[i].rank + paired, members[i].shape);
    }
}

void gmm_bootstrap_put(output *out, const gmm_bootstrap *self)
{
    const fitd_gmm_resampled *found = &self->result->resampled;
    json_begin_object(out, "uncertainty");
    json_put_count(out, "replicates", self->asked);
    json_put_count(out, "failed", self->asked - found->count);
    put_figures(out, &self->shown, "se", self->errors, false);
    put_figures(out, &self->shown, "interval", self->intervals, true);
    json_put_numbers(out, "stability", found->stability, 1, &self->shown.components);
    json_end_object(out);

    const fitd_gmm_count_test *test = &self->result->count_test;
    json_begin_object(out, "count_test");
    json_put_count(out, "against", self->shown.components - 1);
    if (test->obstacle) {
        json_put_text(out, "error", test->obstacle);
    } else {
        json_put_number(out, "statistic", test->statistic);
        json_put_number(out, "p_value", test->p_value);
        json_put_count(out, "failed", self->asked - test->count);
    }
    json_end_object(out);
}
