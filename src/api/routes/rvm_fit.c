/* POST /v1/rvm/fit: inputs and a target in, a relevance vector machine out. */
#include <math.h>

#include "api/call/call.h"
#include "api/models/rvm_model.h"

typedef struct fitting {
    fitd_rvm_options options;
    option_value target;
    rvm_task task;
    option_list gamma;

    fitd_table data;
    rvm_model model;
} fitting;

static const option_word WIDTHS[] = {{"auto", FITD_WIDTH_AUTO}, {"per_column", FITD_WIDTH_PER_COLUMN}, {0}};
static const option_word SOLVERS[] = {{"sequential", FITD_SEQUENTIAL}, {"reestimate", FITD_REESTIMATE}, {0}};

#define LIBRARY(name, type) OPTION(#name, type, fitting, options.name)

static const option OPTIONS[] = {
    {OPTION("target", OPTION_PER_ROW, fitting, target), .required = true,
     .elsewhere = "y t label labels class classes response outcome known_labels"},
    {OPTION("task", OPTION_WORD, fitting, task), .words = RVM_TASK_WORDS, .elsewhere = "type mode objective"},
    {LIBRARY(kernel, OPTION_WORD), .words = RVM_KERNEL_WORDS, .elsewhere = "basis"},
    {OPTION("gamma", OPTION_NUMBERS, fitting, gamma), .most = INFINITY, .words = WIDTHS,
     .elsewhere = "sigma kpar width bandwidth length_scale lengthscale coef1"},
    {LIBRARY(noise_sd, OPTION_NUMBER), .above_least = true, .most = FITD_MAX_MAGNITUDE,
     .elsewhere = "noise var beta beta_fixed"},
    {LIBRARY(solver, OPTION_WORD), .words = SOLVERS, .elsewhere = "method algorithm"},
    {LIBRARY(max_iterations, OPTION_COUNT), .most = FITD_RVM_MAX_ITERATIONS,
     .elsewhere = "max_iter maxit n_iter iterations"},
    {LIBRARY(tolerance, OPTION_NUMBER), .most = INFINITY, .elsewhere = "tol eps epsilon minmaxdiff"},
    {0},
};

static fitd_status read_options(api_call *call, fitting *self)
{
    fitd_status status = call_read_options(call, self);
    self->options.width = self->gamma.length > 0 ? FITD_WIDTH_GIVEN : (fitd_rvm_width)self->gamma.word;
    self->options.gamma = self->gamma.numbers;
    self->options.gamma_length = self->gamma.length;
    self->options.seed = call->shared.seed;
    return status;
}

static fitd_status read_target(api_call *call, fitting *self)
{
    fitd_run *run = call->run;
    call_column found;
    if (call_read_per_row(call, "target", self->target, &found) != FITD_OK)
        return fitd_status_of(run);
    bool told = call_has_option(call, "task");
    if (told ? self->task == RVM_CLASSIFICATION : table_holds_classes(found.table, found.column)) {
        table_classes classes;
        if (table_take_classes(run, found.table, found.column, "target", TABLE_REFUSE_MISSING, &classes) != FITD_OK)
            return fitd_status_of(run);
        /* A target of zeros alone, or of ones alone, is a constant like any other. */
        if (told || classes.kind != TABLE_NUMBER || classes.count > 1) {
            self->model.classes = classes;
            self->options.labels = classes.labels;
            self->options.classes = classes.count;
            return FITD_OK;
        }
    }
    double *numbers = NULL;
    fitd_status status = table_take_numbers(run, found.table, found.column, "target", &numbers);
    self->options.target = numbers;
    return status;
}

static void put_result(output *out, const fitting *self, const fitd_rvm_result *result)
{
    rvm_model_put(out, "model", &self->model);
    json_put_count(out, "rows", self->data.rows);
    json_put_counts(out, "relevance_vectors", result->relevance_vectors, result->model.count);
    json_put_numbers(out, "alphas", result->alphas, 1, &result->model.count);
    json_put_count(out, "iterations", result->iterations);
    json_put_flag(out, "converged", result->converged);
    json_put_number(out, "log_likelihood", result->log_evidence);
    json_put_numbers(out, "log_likelihood_history", result->history, 1, (size_t[]){result->iterations + 1});
}

static fitd_status serve(api_call *call)
{
    fitting self = {.options = fitd_rvm_defaults()};
    fitd_rvm_result result;
    if (read_options(call, &self) != FITD_OK || call_read_table(call) != FITD_OK ||
        read_target(call, &self) != FITD_OK || call_read_weights(call, &self.options.row_weights) != FITD_OK ||
        call_choose_inputs(call, TABLE_COUNTERS) != FITD_OK ||
        call_take_inputs(call, TABLE_REFUSE_MISSING, &self.data) != FITD_OK ||
        call_reserve(call, fitd_rvm_fit_memory(&self.data, &self.options), NULL) != FITD_OK ||
        fitd_rvm_fit(call->run, &self.data, &self.options, &result) != FITD_OK)
        return fitd_status_of(call->run);
    self.model.machine = result.model;
    self.model.names = call->inputs.names;
    if (call_begin_reply(call))
        put_result(&call->out, &self, &result);
    return call_end_reply(call, NULL, NULL);
}

const api_route rvm_fit_route = {
    .path = "/v1/rvm/fit",
    .reports_progress = true,
    .shared = ROUTE_TABLE | ROUTE_SEED | ROUTE_ROW_WEIGHTS,
    .options = OPTIONS,
    .serve = serve,
};
