/* POST /v1/gmm/sample: a mixture in, rows drawn from it out. */
#include "api/call/call.h"
#include "api/models/gmm_model.h"

typedef struct sampling {
    size_t rows;
    uint64_t seed;
    const fitd_gmm_scorer *scorer;
} sampling;

enum { DATA, LABELS };

static const option OPTIONS[] = {
    {OPTION("rows", OPTION_COUNT, sampling, rows), .about = "how many rows to draw", .least = 1,
     .most = OPTION_MAX_WHOLE, .required = true, .elsewhere = "n_samples n size count samples"},
    {0},
};

static fitd_status draw_block(fitd_run *scope, const void *context, row_block *block)
{
    const sampling *self = context;
    return fitd_gmm_sample(scope, self->scorer, self->seed, block->begin, block->end, block->values[DATA],
                           block->values[LABELS]);
}

static fitd_status serve(api_call *call)
{
    gmm_model model;
    sampling self = {0};
    if (call_read_options(call, &self) != FITD_OK ||
        gmm_model_read(call->run, call->shared.model, &model, &self.scorer) != FITD_OK)
        return fitd_status_of(call->run);
    if (self.rows > TABLE_MAX_ROWS)
        return fitd_fail(call->run, FITD_TOO_LARGE, "rows", "rows is %zu, and the limit of a table is %d rows",
                         self.rows, TABLE_MAX_ROWS);
    self.seed = call->shared.seed;

    row_plan plan = call_plan_rows(call, self.rows, draw_block, &self);
    row_add(&plan, (row_field){.member = "data",
                               .heading = model.names ? "" : "column_",
                               .type = ROW_NUMBERS,
                               .width = fitd_gmm_table_columns(&model.mixture),
                               .levels = model.levels,
                               .names = model.names});
    row_add(&plan, (row_field){.member = "labels", .heading = "label", .type = ROW_INDEXES});
    if (call_reserve(call, 0, &plan) != FITD_OK)
        return fitd_status_of(call->run);
    if (call_begin_reply(call))
        model_put_columns(&call->out, model.names, fitd_gmm_table_columns(&model.mixture));
    return call_end_reply(call, &plan, NULL);
}

const api_route gmm_sample_route = {
    .path = "/v1/gmm/sample",
    .about = "draw rows from a mixture",
    .shared = ROUTE_MODEL | ROUTE_SEED | ROUTE_DECIMALS,
    .options = OPTIONS,
    .serve = serve,
};
