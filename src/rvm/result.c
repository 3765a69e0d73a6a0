/* Writing a solution as a model in the user's units. */
#include "rvm/result.h"

#include <math.h>
#include <string.h>

#include "rvm/basis/landmarks.h"
#include "rvm/solver/posterior.h"

/* The user's function at `slot` is this times the solver's, but for a linear function's origin. */
static double function_scale(const rvm_machine *machine, size_t slot)
{
    return slot > 0 && machine->dictionary.scales ? machine->dictionary.scales[machine->set.ids[slot]] : 1;
}

/* Rewrites coefficients of the solver's functions, `stride` apart, as coefficients of the user's. */
static void to_user_functions(const rvm_machine *machine, double *coefficients, size_t stride)
{
    for (size_t slot = 1; machine->dictionary.scales && slot < machine->set.size; slot++) {
        coefficients[slot * stride] /= function_scale(machine, slot);
        coefficients[0] -= coefficients[slot * stride] * machine->dictionary.origins[machine->set.ids[slot]];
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
            line[b + skipped] = model->noise_sd * inverse[a * count + b];
        to_user_functions(machine, line, 1);
    }
}

static void write_functions(const rvm_machine *machine, double noise_sd, fitd_rvm_result *result)
{
    const rvm_rows *rows = &machine->rows;
    fitd_rvm *model = &result->model;
    for (size_t cell = 0; cell < machine->set.size * rows->outputs; cell++)
        model->bias[cell] = rows->scale * machine->set.weights[cell];
    for (size_t k = 0; k < rows->outputs; k++)
        to_user_functions(machine, model->bias + k, rows->outputs);
    for (size_t m = 0; m < model->count; m++) {
        size_t id = machine->set.ids[m + 1];
        result->relevance_vectors[m] = model->vectors ? rows->source[id] : id;
        result->alphas[m] = pow(function_scale(machine, m + 1) / noise_sd / sqrt(machine->set.variances[m + 1]), 2);
        if (model->vectors)
            memcpy(model->vectors + m * rows->columns, rows_input(rows, id), rows->columns * sizeof(double));
    }
}

fitd_status result_write(fitd_run *run, const rvm_solution *solution, fitd_rvm_result *result)
{
    const rvm_machine *machine = &solution->machine;
    const rvm_rows *rows = &machine->rows;
    size_t size = machine->set.size, count = size - 1;
    bool radial = machine->dictionary.kernel->on_rows;
    double noise_sd = rows->scale * sqrt(posterior_noise(machine, machine->posterior.misfit));
    *result = (fitd_rvm_result){
        .model = {.kernel = (fitd_rvm_kernel)(machine->dictionary.kernel - RVM_KERNELS),
                  .columns = rows->columns,
                  .classes = rows->classes,
                  .count = count,
                  .gamma = radial ? fitd_copy(run, machine->dictionary.gamma, rows->columns, sizeof(double)) : NULL,
                  .vectors = radial ? fitd_alloc(run, count, rows->columns * sizeof(double)) : NULL,
                  .bias = fitd_alloc(run, size, rows->outputs * sizeof(double)),
                  .noise_sd = rows->classes ? 0 : noise_sd,
                  .covariance_factor = rows->classes ? NULL : fitd_alloc_zero(run, size, size * sizeof(double))},
        .relevance_vectors = fitd_alloc(run, count, sizeof(size_t)),
        .alphas = fitd_alloc(run, count, sizeof(double)),
        .iterations = solution->iterations,
        .converged = solution->converged,
        .log_evidence = solution->history[solution->iterations],
        .history = fitd_copy(run, solution->history, solution->iterations + 1, sizeof(double)),
    };
    if (fitd_failed(run))
        return fitd_status_of(run);
    fitd_rvm *model = &result->model;
    model->weights = model->bias + rows->outputs;
    model->picked = radial ? NULL : result->relevance_vectors;
    write_functions(machine, noise_sd, result);
    if (rows->classes)
        return FITD_OK;
    write_covariance(machine, model);
    return radial ? landmarks_find(run, rows, model->gamma, &model->landmarks) : FITD_OK;
}

fitd_status result_check(fitd_run *run, const fitd_rvm_result *result)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    const fitd_rvm_predictor *predictor;
    fitd_status status = fitd_rvm_prepare(&scope, &result->model, &predictor);
    bool finite = status != FITD_UNUSABLE;
    for (size_t i = 0; i < result->model.count; i++)
        finite &= isfinite(result->alphas[i]) && result->alphas[i] > 0;
    for (size_t i = 0; i <= result->iterations; i++)
        finite &= isfinite(result->history[i]);
    if (finite)
        return fitd_scope_close(&scope, status);
    fitd_scope_close(&scope, FITD_OK);
    return fitd_fail(run, FITD_UNUSABLE, "data",
                     "the model's numbers would be too large or too small to hold; rescale the inputs or the target");
}
