/* POST /v1/gmm/predict: a mixture and a table in, each row's scores out. */
#include "api/routes/gmm_results.h"

static const option OPTIONS[] = {
    {OPTION("include", OPTION_WORDS, gmm_results, include), .about = "the results to return for each row",
     .words = GMM_INCLUDE_WORDS + GMM_FIT_ONLY_WORDS, .elsewhere = "what outputs"},
    {0},
};

/* A column that is left out is an error, unless the client asks to have it filled in. */
static unsigned rules_of(const gmm_results *rows)
{
    return TABLE_BOOLEANS_AS_NUMBERS | (rows->include & GMM_IMPUTED ? TABLE_ALLOW_ABSENT : 0);
}

static fitd_status serve(api_call *call)
{
    gmm_model model;
    fitd_table data;
    gmm_results rows = {
        .model = &model, .data = &data, .include = GMM_LABELS | GMM_RESPONSIBILITIES | GMM_LOG_DENSITY, .summed = true};
    if (call_read_options(call, &rows) != FITD_OK ||
        gmm_model_read(call->run, call->shared.model, &model, &rows.scorer) != FITD_OK ||
        call_read_table(call) != FITD_OK ||
        call_match_inputs(call, rules_of(&rows), model.names, model.levels, fitd_gmm_table_columns(&model.mixture)) !=
            FITD_OK ||
        call_take_inputs(call, TABLE_ALLOW_MISSING, &data) != FITD_OK)
        return fitd_status_of(call->run);

    fitd_gmm_warn_of_cells(call->run, &model.mixture, &data);
    row_plan plan = gmm_plan_rows(call, &rows);
    if (call_reserve(call, 0, &plan) != FITD_OK)
        return fitd_status_of(call->run);
    if (call_begin_reply(call))
        json_put_count(&call->out, "rows", data.rows);
    return call_end_reply(call, &plan, "log_likelihood");
}

const api_route gmm_predict_route = {
    .path = "/v1/gmm/predict",
    .about = "label, score or fill in rows with a mixture",
    .shared = ROUTE_MODEL | ROUTE_TABLE | ROUTE_KEEP | ROUTE_DECIMALS,
    .options = OPTIONS,
    .serve = serve,
};
