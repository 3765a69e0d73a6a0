/* Solving a machine, and writing it as a model in the user's units. */
#include "rvm/model/train.h"

#include <string.h>

#include "rvm/basis/landmarks.h"
#include "rvm/inputs/encoding.h"
#include "rvm/inputs/groups.h"
#include "rvm/solver/posterior.h"
#include "rvm/solver/solve.h"
#include "rvm/tuning.h"

typedef struct training {
    const fitd_table *data;
    const fitd_rvm_options *options;
    const rvm_settings *settings;
    const rvm_rows *rows;
    rvm_solution solution;
} training;

static const fitd_rvm_encoding *encoding_of(const rvm_settings *settings)
{
    static const fitd_rvm_encoding NONE = {0};
    return settings->scales ? &settings->scales->encoding : &NONE;
}

fitd_status train_gather(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                         const rvm_settings *settings, rvm_rows *rows)
{
    double *logs = settings->log_target ? fitd_alloc(run, data->rows, sizeof *logs) : NULL;
    for (size_t i = 0; logs && i < data->rows; i++)
        logs[i] = log(options->target[i]);
    fitd_rvm_options on_scale = *options;
    on_scale.target = logs ? logs : options->target;
    if (!fitd_failed(run))
        rows_gather(run, data, &on_scale, encoding_of(settings), rows);
    fitd_free(logs);
    return fitd_status_of(run);
}

/* The user's function at `slot` is this times the solver's, but for a linear function's origin. */
static double function_scale(const rvm_machine *machine, size_t slot)
{
    return machine->dictionary.terms ? machine->dictionary.terms[machine->set.ids[slot]].scale : 1;
}

/* Rewrites coefficients of the solver's functions, `stride` apart, as coefficients of the user's. */
static void to_user_functions(const rvm_machine *machine, double *coefficients, size_t stride)
{
    for (size_t slot = 1; machine->dictionary.terms && slot < machine->set.size; slot++) {
        coefficients[slot * stride] /= function_scale(machine, slot);
        coefficients[0] -= coefficients[slot * stride] * machine->dictionary.terms[machine->set.ids[slot]].origin;
    }
}

/* F = σ L⁻¹, with an empty row and column for a pruned bias. */
static void write_covariance(const rvm_machine *machine, fitd_rvm *model)
{
    size_t size = machine->set.size, count = machine->posterior.count, skipped = size - count;
    double *inverse = machine_factor(machine, 0);
    linalg_invert_lower(count, inverse);
    for (size_t a = 0; a < count; a++) {
        double *line = model->covariance_factor + (a + skipped) * size;
        for (size_t b = 0; b <= a; b++)
            line[b + skipped] = model->response.noise_sd * inverse[a * count + b];
        to_user_functions(machine, line, 1);
    }
}

static void write_vector(const training *self, size_t id, size_t place, fitd_rvm *model)
{
    size_t columns = model->columns, flags = model->encoding.flag_count;
    memcpy(model->vectors + place * columns, fitd_row(self->data, self->rows->source[id]), columns * sizeof(double));
    encode_fill(&model->encoding, columns, 1, model->vectors + place * columns);
    memcpy(model->flags + place * flags, rows_input(self->rows, id) + columns, flags * sizeof(double));
}

static void write_functions(const training *self, double noise_sd, fitd_rvm_result *result)
{
    const rvm_machine *machine = &self->solution.machine;
    const rvm_rows *rows = self->rows;
    fitd_rvm *model = &result->model;
    for (size_t cell = 0; cell < machine->set.size * rows->outputs; cell++)
        model->bias[cell] = rows->scale * machine->set.weights[cell];
    for (size_t k = 0; k < rows->outputs; k++)
        to_user_functions(machine, model->bias + k, rows->outputs);
    for (size_t m = 0; m < model->count; m++) {
        size_t id = machine->set.ids[m + 1];
        const rvm_term *term = machine->dictionary.terms ? &machine->dictionary.terms[id] : NULL;
        result->relevance_vectors[m] = term ? term->column : rows->source[id];
        result->alphas[m] = pow(function_scale(machine, m + 1) / noise_sd / sqrt(machine->set.variances[m + 1]), 2);
        if (model->vectors)
            write_vector(self, id, m, model);
        else if (term && model->picked_levels)
            model->picked_levels[m] = term->feature != term->column ? -1 : isnan(term->level) ? 0 : term->level;
    }
}

static fitd_status write_machine(fitd_run *run, const training *self, fitd_rvm_result *result)
{
    const rvm_solution *solution = &self->solution;
    const rvm_machine *machine = &solution->machine;
    const rvm_rows *rows = self->rows;
    size_t size = machine->set.size, count = size - 1, columns = self->data->columns;
    bool on_rows = RVM_KERNELS[self->settings->kernel].on_rows;
    double noise_sd = rows->classes ? 1 : rows->scale * sqrt(posterior_noise(machine, machine->posterior.misfit));
    *result = (fitd_rvm_result){
        .model = {.kernel = self->settings->kernel,
                  .degree = self->options->degree,
                  .columns = columns,
                  .classes = rows->classes,
                  .encoding = *encoding_of(self->settings),
                  .count = count,
                  .gamma = on_rows ? fitd_copy(run, self->settings->gamma, rows->columns, sizeof(double)) : NULL,
                  .vectors = on_rows ? fitd_alloc(run, count, columns * sizeof(double)) : NULL,
                  .flags = on_rows ? fitd_alloc(run, count, (rows->columns - columns) * sizeof(double)) : NULL,
                  .picked_levels = !on_rows && self->settings->scales ? fitd_alloc(run, count, sizeof(double)) : NULL,
                  .bias = fitd_alloc(run, size, rows->outputs * sizeof(double)),
                  .covariance_factor = rows->classes ? NULL : fitd_alloc_zero(run, size, size * sizeof(double)),
                  .response = {.log_target = self->settings->log_target,
                               .noise_sd = rows->classes ? 0 : noise_sd,
                               .temperature = 1}},
        .relevance_vectors = fitd_alloc(run, count, sizeof(size_t)),
        .alphas = fitd_alloc(run, count, sizeof(double)),
        .iterations = solution->iterations,
        .converged = solution->converged,
        .history = fitd_copy(run, solution->history, solution->iterations + 1, sizeof(double)),
    };
    if (fitd_failed(run))
        return fitd_status_of(run);
    result->model.weights = result->model.bias + rows->outputs;
    result->model.picked = on_rows ? NULL : result->relevance_vectors;
    write_functions(self, noise_sd, result);
    if (rows->classes == 0)
        write_covariance(machine, &result->model);
    return FITD_OK;
}

/* The density of a target is that of its logarithm, over the target. */
static void write_evidence(const training *self, fitd_rvm_result *result)
{
    double jacobian = 0;
    for (size_t i = 0; self->settings->log_target && i < self->data->rows; i++)
        if (weight_of(self->options->row_weights, i) > 0)
            jacobian += weight_of(self->options->row_weights, i) * log(self->options->target[i]);
    for (size_t i = 0; i <= result->iterations; i++)
        result->history[i] -= jacobian;
    result->log_evidence = result->history[result->iterations];
}

fitd_status train_baseline(fitd_run *run, size_t rows, const fitd_rvm_options *options, fitd_rvm_response *response)
{
    if (options->target) {
        fitd_table column = {rows, 1, (double *)options->target, NULL};
        return rows_describe(run, &column, options->row_weights, &response->target_mean, &response->target_sd);
    }
    double *shares = response->class_shares = fitd_alloc_zero(run, options->classes, sizeof *shares), total = 0;
    for (size_t i = 0; shares && i < rows; i++) {
        if (weight_of(options->row_weights, i) > 0)
            shares[options->labels[i]] += weight_of(options->row_weights, i);
        total += weight_of(options->row_weights, i);
    }
    for (size_t k = 0; shares && k < options->classes; k++)
        shares[k] /= total;
    return fitd_status_of(run);
}

/* A very wide kernel is a polynomial, and would see no row as far away. So an automatic model's novelty has a width of
 * its own, which is the kernel's only where that is narrow enough. */
static fitd_status write_landmarks(fitd_run *run, const training *self, fitd_rvm *model)
{
    const rvm_scales *scales = self->settings->scales;
    bool is_local = RVM_KERNELS[model->kernel].is_local;
    if (!scales)
        return is_local && !model->classes
                   ? landmarks_find(run, self->data, self->rows, model->gamma, false, &model->landmarks)
                   : FITD_OK;
    double *gamma = fitd_alloc_zero(run, self->rows->columns, sizeof *gamma); /* flags do not count */
    for (size_t j = 0; gamma && j < model->columns; j++)
        gamma[j] = fmax(is_local ? model->gamma[j] : 0, NOVELTY_WIDTH * scales->gamma[j]);
    if (gamma && landmarks_find(run, self->data, self->rows, gamma, true, &model->landmarks) == FITD_OK)
        encode_fill(&model->encoding, model->columns, model->landmarks.count, model->landmarks.points);
    fitd_free(gamma);
    return fitd_status_of(run);
}

static fitd_status solve_machine(fitd_run *scope, training *self)
{
    const fitd_rvm_encoding *encoding = encoding_of(self->settings);
    fitd_rvm_options options = *self->options;
    options.noise_sd = self->settings->noise_sd;
    rvm_dictionary dictionary = {&RVM_KERNELS[self->settings->kernel], rows_matrix(self->rows), self->settings->gamma,
                                 .degree = options.degree};
    if (dictionary_complete(scope, self->rows, encoding, &dictionary) != FITD_OK ||
        solve(scope, self->rows, &dictionary, &options, self->settings->quick, &self->solution) != FITD_OK)
        return fitd_status_of(scope);
    if (!self->solution.converged)
        fitd_warn(scope, "not_converged", FITD_NONE,
                  "the evidence was still rising after %zu iterations; raise max_iterations",
                  self->solution.iterations);
    if (self->solution.machine.at_limit)
        fitd_warn(scope, "vector_limit", FITD_NONE, "the fit stopped adding vectors at its limit of %zu%s",
                  self->solution.machine.most_active - 1,
                  dictionary.kernel->is_local ? "; a smaller gamma needs fewer" : "");
    return FITD_OK;
}

fitd_status train(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options, const rvm_settings *settings,
                  const rvm_rows *rows, fitd_rvm_result *result)
{
    training self = {.data = data, .options = options, .settings = settings, .rows = rows};
    fitd_run scope;
    fitd_scope_open(&scope, run);
    fitd_status status = solve_machine(&scope, &self);
    if (fitd_scope_close(&scope, status == FITD_OK ? write_machine(run, &self, result) : status) != FITD_OK ||
        ((settings->scales || !rows->classes) &&
         train_baseline(run, data->rows, options, &result->model.response) != FITD_OK))
        return fitd_status_of(run);
    write_evidence(&self, result);
    return write_landmarks(run, &self, &result->model);
}
