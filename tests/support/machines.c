/* Seeded problems for relevance vector machines. */
#include "support/machines.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

static test_problem blank(fitd_run *run, size_t rows, size_t columns)
{
    return (test_problem){.data = {rows, columns, fitd_alloc(run, rows * columns, sizeof(double))},
                          .options = fitd_rvm_defaults()};
}

test_problem problem_of_function(fitd_run *run, size_t rows, size_t columns, double (*function)(const double *row),
                                 double noise_sd, uint64_t seed)
{
    test_problem problem = blank(run, rows, columns);
    problem.options.target = problem.target = fitd_alloc(run, rows, sizeof(double));
    problem.truth = fitd_alloc(run, rows, sizeof(double));
    random_stream stream = random_open(seed, 7, 7);
    for (size_t i = 0; i < rows; i++) {
        for (size_t j = 0; j < columns; j++)
            fitd_row(&problem.data, i)[j] = 2 * random_uniform(&stream) - 1;
        problem.truth[i] = function(fitd_row(&problem.data, i));
        problem.target[i] = problem.truth[i] + noise_sd * random_normal(&stream);
    }
    return problem;
}

test_problem problem_of_classes(fitd_run *run, size_t rows, size_t classes, double gap, uint64_t seed)
{
    test_problem problem = blank(run, rows, 2);
    problem.options.labels = problem.labels = fitd_alloc(run, rows, sizeof(int32_t));
    problem.options.classes = classes;
    random_stream stream = random_open(seed, 7, 8);
    double turn = 2 * M_PI / classes, radius = gap / 2 / sin(turn / 2);
    for (size_t i = 0; i < rows; i++) {
        problem.labels[i] = (int32_t)(i % classes);
        fitd_row(&problem.data, i)[0] = radius * cos(turn * problem.labels[i]) + random_normal(&stream);
        fitd_row(&problem.data, i)[1] = radius * sin(turn * problem.labels[i]) + random_normal(&stream);
    }
    return problem;
}

double problem_sinc(const double *row)
{
    return sin(10 * row[0]) / (10 * row[0]);
}

void problem_set_gamma(fitd_run *run, test_problem *problem, double gamma)
{
    problem->options.width = FITD_WIDTH_GIVEN;
    problem->options.gamma = fitd_copy(run, &gamma, 1, sizeof gamma);
    problem->options.gamma_length = 1;
}

fitd_rvm_result problem_fit(fitd_run *run, const test_problem *problem)
{
    fitd_rvm_result result;
    assert_ok(run, fitd_rvm_fit(run, &problem->data, &problem->options, &result));
    ck_assert_double_eq(result.history[result.iterations], result.log_evidence);
    const double *levels = result.model.picked_levels; /* a column comes again only for another level, or its flag */
    for (size_t m = 1; m < result.model.count; m++)
        ck_assert_uint_lt(result.relevance_vectors[m - 1],
                          result.relevance_vectors[m] + (levels && levels[m] != levels[m - 1]));
    return result;
}

fitd_rvm_predictions problem_predict(fitd_run *run, const fitd_rvm *model, const fitd_table *data, bool textbook_sd)
{
    const fitd_rvm_predictor *predictor;
    fitd_rvm_predictions predictions = {.mean = fitd_alloc(run, data->rows, sizeof(double)),
                                        .sd = fitd_alloc(run, data->rows, sizeof(double)),
                                        .textbook_sd = textbook_sd,
                                        .lower = fitd_alloc(run, data->rows, sizeof(double)),
                                        .upper = fitd_alloc(run, data->rows, sizeof(double)),
                                        .level = 0.95,
                                        .novelty = fitd_alloc(run, data->rows, sizeof(double)),
                                        .labels = fitd_alloc(run, data->rows, sizeof(int32_t)),
                                        .probabilities = fitd_alloc(run, data->rows * model->classes, sizeof(double))};
    assert_ok(run, fitd_rvm_prepare(run, model, &predictor));
    assert_ok(run, fitd_rvm_predict(run, predictor, data, 0, data->rows, &predictions));
    return predictions;
}

bool problem_warned(const fitd_run *run, const char *code)
{
    for (size_t i = 0; i < fitd_warning_count(run); i++)
        if (strcmp(fitd_warning_at(run, i)->code, code) == 0)
            return true;
    return false;
}

double problem_error(fitd_run *run, const fitd_rvm *model, const test_problem *problem)
{
    fitd_rvm_predictions predictions = problem_predict(run, model, &problem->data, false);
    double sum = 0;
    for (size_t i = 0; i < problem->data.rows; i++)
        sum += model->classes ? predictions.labels[i] != problem->labels[i]
                              : pow(predictions.mean[i] - problem->truth[i], 2);
    return model->classes ? sum / problem->data.rows : sqrt(sum / problem->data.rows);
}
