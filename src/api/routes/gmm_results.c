/* A mixture's per-row results: their names in a reply, and their values for a block of rows. */
#include "api/routes/gmm_results.h"

const option_word GMM_INCLUDE_WORDS[] = {
    {"trace", GMM_TRACE},
    {"profile", GMM_PROFILE},
    {"candidate_models", GMM_CANDIDATE_MODELS},
    {"labels", GMM_LABELS},
    {"responsibilities", GMM_RESPONSIBILITIES},
    {"log_density", GMM_LOG_DENSITY},
    {"tail_probability", GMM_TAIL_PROBABILITY},
    {"imputed", GMM_IMPUTED},
    {"imputed_sd", GMM_IMPUTED},
    {"predicted_classes", GMM_LABELS},
    {0},
};

static void *values_of(const row_block *block, size_t place)
{
    return place == FITD_NONE ? NULL : block->values[place];
}

static fitd_status score_block(fitd_run *scope, const void *context, row_block *block)
{
    const gmm_results *self = context;
    size_t rows = block->end - block->begin;
    fitd_gmm_scores scores = {
        .labels = values_of(block, self->labels),
        .responsibilities = values_of(block, self->responsibilities),
        .log_density = values_of(block, self->log_density),
        .tail_probability = values_of(block, self->tail_probability),
        .imputed = values_of(block, self->imputed),
        .imputed_sd = values_of(block, self->imputed_sd),
    };
    fitd_status status =
        fitd_gmm_score(scope, self->scorer, self->data, self->known_labels, block->begin, block->end, &scores);
    if (status != FITD_OK)
        return status;
    if (scores.labels && self->classes != FITD_NONE)
        memcpy(block->values[self->classes], scores.labels, rows * sizeof *scores.labels);
    for (size_t i = 0; scores.log_density && i < rows; i++)
        block->sum += scores.log_density[i];
    return FITD_OK;
}

static size_t add_if(row_plan *plan, bool wanted, row_field field)
{
    return wanted ? row_add(plan, field) : FITD_NONE;
}

static row_field numbers(const char *member, const char *heading, size_t width, const char *const *names)
{
    return (row_field){.member = member, .heading = heading, .type = ROW_NUMBERS, .width = width, .names = names};
}

row_plan gmm_plan_rows(const api_call *call, gmm_results *rows)
{
    const gmm_model *model = rows->model;
    const char *const *names = call->inputs.names ? call->inputs.names : model->names;
    size_t components = model->mixture.components, columns = rows->data->columns;
    unsigned include = rows->include;
    row_field labels = {.member = "labels", .heading = "label", .type = ROW_INDEXES};
    row_field classes = {
        .member = "predicted_classes", .heading = "predicted_class", .type = ROW_CLASSES, .classes = &model->classes};
    row_field log_density = numbers(include & GMM_LOG_DENSITY ? "log_density" : NULL, "log_density", 0, NULL);

    row_plan plan = call_plan_rows(call, rows->data->rows, score_block, rows);
    rows->labels = add_if(&plan, include & GMM_LABELS, labels);
    rows->classes = add_if(&plan, (include & GMM_LABELS) && model->classes.count > 0, classes);
    rows->responsibilities =
        add_if(&plan, include & GMM_RESPONSIBILITIES, numbers("responsibilities", "responsibility_", components, NULL));
    rows->log_density = add_if(&plan, log_density.member || rows->summed, log_density);
    rows->tail_probability =
        add_if(&plan, include & GMM_TAIL_PROBABILITY, numbers("tail_probability", "tail_probability", 0, NULL));
    row_field imputed = numbers("imputed", "imputed_", columns, names);
    imputed.levels = model->levels;
    rows->imputed = add_if(&plan, include & GMM_IMPUTED, imputed);
    rows->imputed_sd = add_if(&plan, include & GMM_IMPUTED, numbers("imputed_sd", "imputed_sd_", columns, names));
    return plan;
}
