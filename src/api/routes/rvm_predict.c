/* POST /v1/rvm/predict: a relevance vector machine and a table in, each row's mean and interval, or its class, out. */
#include "api/call/call.h"
#include "api/models/rvm_model.h"

enum { WIDENED, TEXTBOOK };

/* The places of the fields in a plan, which is the order in which they are added. */
enum { MEAN, SD, LOWER, UPPER, NOVELTY };
enum { LABELS, PREDICTED_CLASSES, PROBABILITIES, CLASS_NOVELTY };

typedef struct predicting {
    unsigned variance;
    double level;
    rvm_model model;
    const fitd_rvm_predictor *predictor;
    fitd_table data;
} predicting;

static const option_word VARIANCES[] = {{"widened", WIDENED}, {"textbook", TEXTBOOK}, {0}};

static const option OPTIONS[] = {
    {OPTION("variance", OPTION_WORD, predicting, variance),
     .about = "whether error bars widen away from the training rows", .words = VARIANCES,
     .elsewhere = "return_std eval_MSE sd"},
    {OPTION("level", OPTION_NUMBER, predicting, level), .about = "the share that the interval is to cover",
     .above_least = true, .most = 1, .elsewhere = "confidence coverage interval alpha"},
    {0},
};

static bool has_novelty(const predicting *self)
{
    return self->model.machine.landmarks.count > 0;
}

static fitd_status regress_block(fitd_run *scope, const void *context, row_block *block)
{
    const predicting *self = context;
    fitd_rvm_predictions predictions = {.mean = block->values[MEAN],
                                        .sd = block->values[SD],
                                        .textbook_sd = self->variance == TEXTBOOK,
                                        .lower = block->values[LOWER],
                                        .upper = block->values[UPPER],
                                        .level = self->level,
                                        .novelty = has_novelty(self) ? block->values[NOVELTY] : NULL};
    return fitd_rvm_predict(scope, self->predictor, &self->data, block->begin, block->end, &predictions);
}

static fitd_status classify_block(fitd_run *scope, const void *context, row_block *block)
{
    const predicting *self = context;
    fitd_rvm_predictions predictions = {.labels = block->values[LABELS],
                                        .probabilities = block->values[PROBABILITIES],
                                        .novelty = has_novelty(self) ? block->values[CLASS_NOVELTY] : NULL};
    fitd_status status = fitd_rvm_predict(scope, self->predictor, &self->data, block->begin, block->end, &predictions);
    if (status == FITD_OK)
        memcpy(block->values[PREDICTED_CLASSES], predictions.labels, (block->end - block->begin) * sizeof(int32_t));
    return status;
}

static row_plan plan_rows(const api_call *call, const predicting *self)
{
    const table_classes *classes = &self->model.classes;
    row_plan plan = call_plan_rows(call, self->data.rows, classes->count ? classify_block : regress_block, self);
    if (classes->count == 0) {
        row_add(&plan, (row_field){.member = "mean", .heading = "mean", .type = ROW_NUMBERS});
        row_add(&plan, (row_field){.member = "sd", .heading = "sd", .type = ROW_NUMBERS});
        row_add(&plan, (row_field){.member = "lower", .heading = "lower", .type = ROW_NUMBERS});
        row_add(&plan, (row_field){.member = "upper", .heading = "upper", .type = ROW_NUMBERS});
    } else {
        row_add(&plan, (row_field){.member = "labels", .heading = "label", .type = ROW_INDEXES});
        row_add(&plan, (row_field){"predicted_classes", "predicted_class", ROW_CLASSES, .classes = classes});
        row_add(&plan, (row_field){"probabilities", "probability_", ROW_NUMBERS, classes->count, .classes = classes});
    }
    if (has_novelty(self))
        row_add(&plan, (row_field){.member = "novelty", .heading = "novelty", .type = ROW_NUMBERS});
    return plan;
}

static fitd_status serve(api_call *call)
{
    predicting self = {.level = 0.95};
    const rvm_model *model = &self.model;
    if (call_read_options(call, &self) != FITD_OK ||
        rvm_model_read(call->run, call->shared.model, &self.model, &self.predictor) != FITD_OK)
        return fitd_status_of(call->run);
    if (model->classes.count > 0 && call_has_option(call, "variance"))
        fitd_warn(call->run, "ignored_option", FITD_NONE, "variance applies only to regression");
    if (model->classes.count > 0 && call_has_option(call, "level"))
        fitd_warn(call->run, "ignored_option", FITD_NONE, "level applies only to regression");
    bool automatic = fitd_rvm_is_automatic(&model->machine);
    unsigned rules = TABLE_COUNTERS | (automatic ? TABLE_BOOLEANS_AS_NUMBERS : 0);
    if (call_read_table(call) != FITD_OK ||
        call_match_inputs(call, rules, model->names, model->levels, model->machine.columns) != FITD_OK ||
        call_take_inputs(call, automatic ? TABLE_ALLOW_MISSING : TABLE_REFUSE_MISSING, &self.data) != FITD_OK)
        return fitd_status_of(call->run);

    row_plan plan = plan_rows(call, &self);
    if (call_reserve(call, 0, &plan) != FITD_OK)
        return fitd_status_of(call->run);
    if (call_begin_reply(call))
        json_put_count(&call->out, "rows", self.data.rows);
    return call_end_reply(call, &plan, NULL);
}

const api_route rvm_predict_route = {
    .path = "/v1/rvm/predict",
    .about = "predict with a relevance vector machine",
    .shared = ROUTE_MODEL | ROUTE_TABLE | ROUTE_KEEP | ROUTE_DECIMALS,
    .options = OPTIONS,
    .serve = serve,
};
