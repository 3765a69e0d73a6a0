/* POST /v1/rvm/fit: inputs and a target in, a relevance vector machine out. */
#include <math.h>

#include "api/call/call.h"
#include "api/models/rvm_model.h"

enum { FEW_VALUES = 10 }; /* as many as there are digits */

typedef struct fitting {
    fitd_rvm_options options;
    option_value target;
    rvm_task task;
    option_list gamma;

    bool textbook;
    table_missing missing;
    fitd_table data;
    rvm_model model;
} fitting;

static const option_word WIDTHS[] = {{"auto", FITD_WIDTH_AUTO}, {"per_column", FITD_WIDTH_PER_COLUMN}, {0}};
static const option_word SOLVERS[] = {{"sequential", FITD_SEQUENTIAL}, {"reestimate", FITD_REESTIMATE}, {0}};

#define LIBRARY(name, type) OPTION(#name, type, fitting, options.name)

static const option OPTIONS[] = {
    {OPTION("target", OPTION_PER_ROW, fitting, target), .about = "what to predict", .required = true,
     .elsewhere = "y t label labels class classes response outcome known_labels"},
    {OPTION("task", OPTION_WORD, fitting, task), .about = "whether the target is a quantity or classes",
     .words = RVM_TASK_WORDS, .elsewhere = "type mode objective"},
    {LIBRARY(kernel, OPTION_WORD), .about = "the shape of the basis functions", .words = RVM_KERNEL_WORDS,
     .elsewhere = "basis"},
    {LIBRARY(degree, OPTION_COUNT), .about = "the polynomial kernel's degree", .least = 1, .most = FITD_RVM_MAX_DEGREE,
     .elsewhere = "order"},
    {OPTION("gamma", OPTION_NUMBERS, fitting, gamma),
     .about = "the kernel's inverse squared width, or how to choose it", .most = INFINITY, .words = WIDTHS,
     .elsewhere = "sigma kpar width bandwidth length_scale lengthscale coef1"},
    {LIBRARY(noise_sd, OPTION_NUMBER), .about = "the noise's standard deviation, if it is known", .above_least = true,
     .most = FITD_MAX_MAGNITUDE, .elsewhere = "noise var beta beta_fixed"},
    {LIBRARY(target_transform, OPTION_WORD), .about = "the scale on which the target is modelled",
     .words = TRANSFORM_WORDS, .elsewhere = "link log_target"},
    {LIBRARY(validate, OPTION_FLAG), .about = "whether to measure the model on held-out rows",
     .elsewhere = "cv cross validation"},
    {LIBRARY(solver, OPTION_WORD), .about = "how the evidence is maximised", .words = SOLVERS,
     .elsewhere = "method algorithm"},
    {LIBRARY(max_iterations, OPTION_COUNT), .about = "the most iterations of the solver",
     .most = FITD_RVM_MAX_ITERATIONS, .elsewhere = "max_iter maxit n_iter iterations"},
    {LIBRARY(tolerance, OPTION_NUMBER), .about = "the gain in log evidence at which the solver stops", .most = INFINITY,
     .elsewhere = "tol eps epsilon minmaxdiff"},
    {0},
};

static fitd_status read_options(api_call *call, fitting *self)
{
    fitd_status status = call_read_options(call, self);
    self->options.width = self->gamma.length > 0 ? FITD_WIDTH_GIVEN : (fitd_rvm_width)self->gamma.word;
    self->options.gamma = self->gamma.numbers;
    self->options.gamma_length = self->gamma.length;
    self->options.seed = call->shared.seed;
    self->textbook = fitd_rvm_is_textbook(&self->options);
    self->missing = self->textbook ? TABLE_REFUSE_MISSING : TABLE_ALLOW_MISSING;
    if (self->options.degree != fitd_rvm_defaults().degree && self->options.kernel != FITD_POLYNOMIAL)
        fitd_warn(call->run, "ignored_option", FITD_NONE, "degree applies only to the polynomial kernel");
    return status;
}

/* Codes such as 1, 2 and 3 for three species are taken as numbers, and the user may not have meant that. */
static void warn_if_like_classes(fitd_run *run, const double *target, size_t rows)
{
    double seen[FEW_VALUES];
    size_t distinct = 0, known = 0;
    for (size_t i = 0; i < rows; i++) {
        if (isnan(target[i]))
            continue;
        size_t place = 0;
        while (place < distinct && seen[place] != target[i])
            place++;
        if (place == FEW_VALUES || target[i] != floor(target[i]))
            return;
        seen[place] = target[i];
        distinct += place == distinct;
        known++;
    }
    if (distinct > 1 && known >= 2 * distinct)
        fitd_warn(run, "target_may_be_classes", FITD_NONE,
                  "the target has only %zu values, all whole numbers, and was taken as a quantity; if they are "
                  "classes, set task=classification",
                  distinct);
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
        if (table_take_classes(run, found.table, found.column, "target", self->missing, &classes) != FITD_OK)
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
    fitd_status status = table_take_numbers(run, found.table, found.column, "target", self->missing, &numbers);
    self->options.target = numbers;
    if (status == FITD_OK && !told && !self->textbook)
        warn_if_like_classes(run, numbers, found.table->rows);
    return status;
}

static fitd_status read_inputs(api_call *call, fitting *self)
{
    unsigned rules = TABLE_COUNTERS | (self->textbook ? 0 : TABLE_NAMED_TEXT | TABLE_ALL_TEXT);
    if (call_choose_inputs(call, rules) != FITD_OK ||
        call_read_transforms(call, FITD_TRANSFORM_AUTO, &self->options.transforms) != FITD_OK)
        return fitd_status_of(call->run);
    return call_take_inputs(call, self->missing, &self->data);
}

static void put_validation(output *out, size_t classes, const fitd_rvm_validation *validation)
{
    json_begin_object(out, "validation");
    json_put_number(out, "rows", validation->rows);
    if (classes) {
        json_put_number(out, "accuracy", validation->accuracy);
        json_put_number(out, "baseline_accuracy", validation->baseline_accuracy);
        json_put_number(out, "log_loss", validation->log_loss);
        json_put_number(out, "baseline_log_loss", validation->baseline_log_loss);
        json_put_numbers(out, "confusion", validation->confusion, 2, (size_t[]){classes, classes});
    } else {
        json_put_number(out, "rmse", validation->rmse);
        json_put_number(out, "baseline_rmse", validation->baseline_rmse);
        json_put_number(out, "r2", validation->r2);
        json_put_number(out, "coverage", validation->coverage);
    }
    json_end_object(out);
}

static void put_result(output *out, const fitting *self, const fitd_rvm_result *result)
{
    rvm_model_put(out, "model", &self->model);
    json_put_count(out, "rows", self->data.rows);
    if (result->validation.rows > 0)
        put_validation(out, result->model.classes, &result->validation);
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
        read_inputs(call, &self) != FITD_OK ||
        call_reserve(call, fitd_rvm_fit_memory(&self.data, &self.options), NULL) != FITD_OK ||
        fitd_rvm_fit(call->run, &self.data, &self.options, &result) != FITD_OK)
        return fitd_status_of(call->run);
    self.model.machine = result.model;
    self.model.levels = call->inputs.levels;
    self.model.names = call->inputs.names;
    if (call_begin_reply(call))
        put_result(&call->out, &self, &result);
    return call_end_reply(call, NULL, NULL);
}

const api_route rvm_fit_route = {
    .path = "/v1/rvm/fit",
    .about = "fit a relevance vector machine, for regression or classes",
    .reports_progress = true,
    .shared = ROUTE_TABLE | ROUTE_SEED | ROUTE_ROW_WEIGHTS | ROUTE_EFFECTIVE_ROWS | ROUTE_COLUMN_TYPES,
    .options = OPTIONS,
    .serve = serve,
};
