/* A fit from end to end: check, merge the rows, choose the widths, solve, and write the model in the user's units. */
#include "fitd/rvm.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"
#include "rvm/checks.h"
#include "rvm/noise.h"
#include "rvm/posterior.h"
#include "rvm/reach.h"
#include "rvm/solve.h"
#include "rvm/width.h"

/* A linear function whose column's mean is over this many standard deviations, as a timestamp's is, could not be told
 * from the bias. It is measured from that mean instead. */
static const double FAR_FROM_ZERO = 100;

enum { USUAL_POOL = 400, USUAL_ACTIVE = 64, MATRICES_HELD = 6 }; /* for the estimate of memory */

size_t fitd_rvm_fit_memory(const fitd_table *data, const fitd_rvm_options *options)
{
    bool radial = options->kernel == FITD_RBF;
    size_t outputs = options->labels ? fitd_rvm_outputs(options->classes) : 1;
    outputs = outputs < FITD_RVM_MAX_CLASSES ? outputs : FITD_RVM_MAX_CLASSES;
    size_t most = options->solver == FITD_REESTIMATE ? solve_most_functions(outputs) : USUAL_POOL;
    size_t candidates = radial ? data->rows : data->columns, pool = 2 + (candidates < most ? candidates : most);
    size_t inputs = (radial && !options->labels ? 2 : 1) * data->columns; /* the reach lays the rows out again */
    size_t design = !options->labels ? 0 : pool < USUAL_ACTIVE ? pool : USUAL_ACTIVE;
    size_t doubles = fitd_plus(fitd_times(data->rows, inputs + design + 3 * outputs + 6),
                               pool * (MATRICES_HELD * outputs * pool + (radial ? 2 * data->columns : 0)));
    return fitd_times(doubles, sizeof(double));
}

static fitd_status open_dictionary(fitd_run *scope, const rvm_rows *rows, const fitd_rvm_options *options,
                                   rvm_dictionary *dictionary)
{
    double *numbers = fitd_alloc(scope, rows->columns, sizeof(double));
    if (!numbers)
        return fitd_status_of(scope);
    *dictionary = (rvm_dictionary){.kernel = options->kernel, .columns = rows->columns};
    if (options->kernel == FITD_RBF) {
        dictionary->centres = rows->inputs;
        dictionary->gamma = numbers;
        return width_choose(scope, rows, options, numbers);
    }
    for (size_t j = 0; j < rows->columns; j++)
        numbers[j] = fabs(rows->centres[j]) > FAR_FROM_ZERO * rows->spreads[j] ? rows->centres[j] : 0;
    dictionary->origins = numbers;
    dictionary->scales = rows->spreads;
    return FITD_OK;
}

/* Sets `*noise_sd` to the level that the model is to state, or to 0 for the solution's own. A user who names the width,
 * the noise or the textbook's solver gets the evidence's answer as it is. */
static fitd_status solve_with_care(fitd_run *scope, const rvm_rows *rows, const rvm_dictionary *dictionary,
                                   const fitd_rvm_options *options, rvm_solution *solution, double *noise_sd)
{
    rvm_verdict verdict;
    *noise_sd = options->noise_sd;
    if (solve(scope, rows, dictionary, options, false, solution) != FITD_OK || rows->classes ||
        options->width == FITD_WIDTH_GIVEN || options->noise_sd > 0 || options->solver == FITD_REESTIMATE ||
        noise_review(scope, &solution->machine, options->seed, &verdict) != FITD_OK)
        return fitd_status_of(scope);
    fitd_rvm_options again = *options;
    again.noise_sd = *noise_sd = verdict.noise_sd;
    return verdict.refit ? solve(scope, rows, dictionary, &again, false, solution) : FITD_OK;
}

/* The user's function at `slot` is this times the solver's, but for a linear function's origin. */
static double function_scale(const rvm_machine *machine, size_t slot)
{
    return slot > 0 && machine->dictionary.scales ? machine->dictionary.scales[machine->pool.ids[slot]] : 1;
}

/* Rewrites coefficients of the solver's functions, `stride` apart, as coefficients of the user's. */
static void to_user_functions(const rvm_machine *machine, double *coefficients, size_t stride)
{
    for (size_t slot = 1; machine->dictionary.scales && slot < machine->pool.size; slot++) {
        coefficients[slot * stride] /= function_scale(machine, slot);
        coefficients[0] -= coefficients[slot * stride] * machine->dictionary.origins[machine->pool.ids[slot]];
    }
}

/* F = σ L⁻¹, with an empty row and column for a pruned bias. */
static void write_covariance(const rvm_machine *machine, fitd_rvm *model)
{
    size_t size = machine->pool.size, count = machine->posterior.count, skipped = size - count;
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
    for (size_t cell = 0; cell < machine->pool.size * rows->outputs; cell++)
        model->bias[cell] = rows->scale * machine->pool.weights[cell];
    for (size_t k = 0; k < rows->outputs; k++)
        to_user_functions(machine, model->bias + k, rows->outputs);
    for (size_t m = 0; m < model->count; m++) {
        size_t id = machine->pool.ids[m + 1];
        result->relevance_vectors[m] = model->kernel == FITD_RBF ? rows->source[id] : id;
        result->alphas[m] = pow(function_scale(machine, m + 1) / noise_sd / sqrt(machine->pool.variances[m + 1]), 2);
        if (model->kernel == FITD_RBF)
            memcpy(model->vectors + m * rows->columns, rows_input(rows, id), rows->columns * sizeof(double));
    }
}

/* The result's arrays are taken from `run`, which outlives the solution. */
static fitd_status write_result(fitd_run *run, const rvm_solution *solution, fitd_rvm_result *result)
{
    const rvm_machine *machine = &solution->machine;
    const rvm_rows *rows = &machine->rows;
    size_t size = machine->pool.size, count = size - 1;
    bool radial = machine->dictionary.kernel == FITD_RBF;
    double noise_sd = rows->scale * sqrt(posterior_noise(machine, machine->posterior.misfit));
    *result = (fitd_rvm_result){
        .model = {.kernel = machine->dictionary.kernel,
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
    return radial ? reach_find(run, rows, model->gamma, &model->reach) : FITD_OK;
}

/* Inputs and a target in wildly different units can give weights that no double holds. */
static fitd_status check_result(fitd_run *run, const fitd_rvm_result *result)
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

static void warn_of_limits(fitd_run *run, const rvm_solution *solution)
{
    const rvm_machine *machine = &solution->machine;
    if (!solution->converged)
        fitd_warn(run, "not_converged", FITD_NONE,
                  "the evidence was still rising after %zu iterations; raise max_iterations", solution->iterations);
    if (machine->crowded)
        fitd_warn(run, "vector_limit", FITD_NONE, "the fit stopped adding vectors at its limit of %zu%s",
                  machine->most_active - 1,
                  machine->dictionary.kernel == FITD_RBF ? "; a smaller gamma needs fewer" : "");
}

fitd_status fitd_rvm_fit(fitd_run *run, const fitd_table *data, const fitd_rvm_options *options,
                         fitd_rvm_result *result)
{
    if (checks_request(run, data, options) != FITD_OK)
        return fitd_status_of(run);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    rvm_rows rows;
    rvm_dictionary dictionary;
    rvm_solution solution;
    double noise_sd;
    if (rows_gather(&scope, data, options, &rows) != FITD_OK || checks_rows(&scope, &rows, options) != FITD_OK ||
        open_dictionary(&scope, &rows, options, &dictionary) != FITD_OK ||
        solve_with_care(&scope, &rows, &dictionary, options, &solution, &noise_sd) != FITD_OK)
        return fitd_scope_close(&scope, fitd_status_of(&scope));
    warn_of_limits(&scope, &solution);
    if (fitd_scope_close(&scope, write_result(run, &solution, result)) != FITD_OK)
        return fitd_status_of(run);
    if (noise_sd > 0)
        result->model.noise_sd = noise_sd;
    return check_result(run, result);
}
