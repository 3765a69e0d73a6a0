/* A fit from end to end: check, merge the rows, choose the widths, solve, and write the model in the user's units. */
#include "fitd/rvm.h"

#include <math.h>

#include "rvm/checks.h"
#include "rvm/result.h"
#include "rvm/select/select.h"

/* A linear function whose column's mean is over this many standard deviations, as a timestamp's is, could not be told
 * from the bias. It is measured from that mean instead. */
static const double FAR_FROM_ZERO = 100;

fitd_rvm_options fitd_rvm_defaults(void)
{
    return (fitd_rvm_options){.max_iterations = 1000, .tolerance = 1e-6};
}

static fitd_status open_dictionary(fitd_run *scope, const rvm_rows *rows, const fitd_rvm_options *options,
                                   rvm_dictionary *dictionary)
{
    double *numbers = fitd_alloc(scope, rows->columns, sizeof(double));
    if (!numbers)
        return fitd_status_of(scope);
    *dictionary = (rvm_dictionary){.kernel = &RVM_KERNELS[options->kernel], .columns = rows->columns};
    if (dictionary->kernel->on_rows) {
        dictionary->centres = rows->inputs;
        dictionary->gamma = numbers;
        return width_choose(scope, rows, options, numbers);
    }
    for (size_t j = 0; j < rows->columns; j++)
        numbers[j] = fabs(rows->means[j]) > FAR_FROM_ZERO * rows->sds[j] ? rows->means[j] : 0;
    dictionary->origins = numbers;
    dictionary->scales = rows->sds;
    return FITD_OK;
}

/* Sets `*noise_sd` to the level that the model is to state, or to 0 for the solution's own. A user who names the width,
 * the noise or the textbook's solver gets the evidence's answer as it is. */
static fitd_status solve_and_review_noise(fitd_run *scope, const rvm_rows *rows, const rvm_dictionary *dictionary,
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

static void warn_of_limits(fitd_run *run, const rvm_solution *solution)
{
    const rvm_machine *machine = &solution->machine;
    if (!solution->converged)
        fitd_warn(run, "not_converged", FITD_NONE,
                  "the evidence was still rising after %zu iterations; raise max_iterations", solution->iterations);
    if (machine->at_limit)
        fitd_warn(run, "vector_limit", FITD_NONE, "the fit stopped adding vectors at its limit of %zu%s",
                  machine->most_active - 1, machine->dictionary.kernel->on_rows ? "; a smaller gamma needs fewer" : "");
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
        solve_and_review_noise(&scope, &rows, &dictionary, options, &solution, &noise_sd) != FITD_OK)
        return fitd_scope_close(&scope, fitd_status_of(&scope));
    warn_of_limits(&scope, &solution);
    if (fitd_scope_close(&scope, result_write(run, &solution, result)) != FITD_OK)
        return fitd_status_of(run);
    if (noise_sd > 0)
        result->model.noise_sd = noise_sd;
    return result_check(run, result);
}
