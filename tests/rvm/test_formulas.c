/* Fits against the textbook: its sine points, and its formulas worked out directly, with n × n matrices. Numbers such
 * as 7.85 are equations of Bishop (2006). */
#include <math.h>

#include <gsl/gsl_linalg.h>

#include "support/machines.h"

/* A result's function `m` on a row, where `m` = count is the bias. */
static double function_value(const fitd_rvm *model, size_t m, const double *row)
{
    if (m == model->count)
        return 1;
    if (model->kernel == FITD_LINEAR)
        return row[model->picked[m]];
    double sum = 0;
    for (size_t j = 0; j < model->columns; j++)
        sum += model->gamma[j] * pow(row[j] - model->vectors[m * model->columns + j], 2);
    return exp(-sum);
}

/* Inverts a covariance in place, and returns its log determinant. */
static double invert(size_t n, double *matrix)
{
    gsl_matrix_view view = gsl_matrix_view_array(matrix, n, n);
    ck_assert_int_eq(gsl_linalg_cholesky_decomp1(&view.matrix), 0);
    double log_determinant = 0;
    for (size_t i = 0; i < n; i++)
        log_determinant += 2 * log(matrix[i * n + i]);
    gsl_linalg_cholesky_invert(&view.matrix);
    return log_determinant;
}

static double quadratic_form(size_t n, const double *a, const double *matrix, const double *b)
{
    double sum = 0;
    for (size_t i = 0; i < n; i++)
        for (size_t l = 0; l < n; l++)
            sum += a[i] * matrix[i * n + l] * b[l];
    return sum;
}

/* The prior covariance of two rows' means. The bias's α is not reported, but at the optimum 1 / α is its posterior mean
 * square. */
static double prior_covariance(const fitd_rvm_result *fit, const double *x, const double *z)
{
    const fitd_rvm *model = &fit->model;
    double sum = model->bias[0] * model->bias[0];
    for (size_t a = 0; a <= model->count; a++)
        sum += pow(model->covariance_factor[a * (model->count + 1)], 2);
    for (size_t m = 0; m < model->count; m++)
        sum += function_value(model, m, x) * function_value(model, m, z) / fit->alphas[m];
    return sum;
}

/* C⁻¹ of 7.86; returns the log evidence of 7.85. */
static double invert_covariance(const test_problem *problem, const fitd_rvm_result *fit, double noise_sd,
                                double *matrix)
{
    size_t n = problem->data.rows;
    for (size_t i = 0; i < n; i++)
        for (size_t l = 0; l < n; l++)
            matrix[i * n + l] = prior_covariance(fit, fitd_row(&problem->data, i), fitd_row(&problem->data, l)) +
                                (i == l) * noise_sd * noise_sd;
    double log_determinant = invert(n, matrix);
    return -(n * log(2 * M_PI) + log_determinant + quadratic_form(n, problem->target, matrix, problem->target)) / 2;
}

START_TEST(the_sine_points_keep_rows_2_7_and_9)
{
    fitd_run *run = test_run_open(1);
    test_problem problem = {
        .data = {10, 1,
                 (double[]){0, 0.111111, 0.222222, 0.333333, 0.444444, 0.555556, 0.666667, 0.777778, 0.888889, 1}},
        .options = fitd_rvm_defaults()};
    problem.options.target = (double[]){0.349486, 0.830839,  1.007332,  0.971507,  0.133066,
                                        0.166823, -0.848307, -0.445686, -0.563567, 0.261502};
    problem.options.solver = (fitd_rvm_solver)_i;
    problem_set_gamma(run, &problem, 20);
    fitd_rvm_result fit = problem_fit(run, &problem);
    ck_assert_uint_eq(fit.model.count, 3);
    ck_assert_mem_eq(fit.relevance_vectors, ((size_t[]){2, 7, 9}), 3 * sizeof(size_t));
    const double weights[] = {1.0437, -0.6911, 0.2342}, alphas[] = {0.8993, 1.9579, 10.986};
    for (size_t m = 0; m < 3; m++) {
        ck_assert_double_eq_tol(fit.model.weights[m], weights[m], 5e-4);
        ck_assert_double_eq_tol(fit.alphas[m] / alphas[m], 1, 0.005);
    }
    ck_assert_double_eq(fit.model.bias[0], 0);
    ck_assert_double_eq_tol(fit.model.response.noise_sd, 0.240264, 1e-4);
    ck_assert_double_eq_tol(fit.log_evidence, -3.911293, 1e-5);
    test_run_close(run);
}
END_TEST

static double raised_slope(const double *row)
{
    return 5 + sin(3 * row[0]) + row[1];
}

/* Both solvers and both kernels, with the noise estimated and given. The sequential solver's linear machine is
 * automatic, and would calibrate a noise that it had estimated. */
static test_problem variant(fitd_run *run, int number)
{
    test_problem problem = problem_of_function(run, 60, 3, raised_slope, 0.2, (uint64_t)number);
    problem.options.solver = number & 1 ? FITD_REESTIMATE : FITD_SEQUENTIAL;
    problem.options.noise_sd = number & 2 ? 0.3 : number == 4 ? 0.2 : 0;
    problem.options.tolerance = 1e-9;
    if (number & 4)
        problem.options.kernel = FITD_LINEAR;
    else
        problem_set_gamma(run, &problem, 0.7);
    return problem;
}

START_TEST(evidence_and_predictions_are_those_of_the_equivalent_gaussian_process)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = variant(run, _i);
    fitd_rvm_result fit = problem_fit(run, &problem);
    double inverse[60 * 60], covariances[60], row[] = {0.3, -1.2, 0.5}, noise_sd = fit.model.response.noise_sd;
    ck_assert_double_eq_tol(fit.log_evidence, invert_covariance(&problem, &fit, noise_sd, inverse), 1e-6);

    for (size_t i = 0; i < 60; i++)
        covariances[i] = prior_covariance(&fit, row, fitd_row(&problem.data, i));
    double variance = prior_covariance(&fit, row, row) - quadratic_form(60, covariances, inverse, covariances);
    fitd_rvm_predictions predicted = problem_predict(run, &fit.model, &(fitd_table){1, 3, row, NULL}, true);
    ck_assert_double_eq_tol(predicted.mean[0], quadratic_form(60, covariances, inverse, problem.target), 1e-6);
    ck_assert_double_eq_tol(predicted.sd[0], sqrt(noise_sd * noise_sd + variance), 1e-6);
    test_run_close(run);
}
END_TEST

/* By 7.97 to 7.105, the best change of one α gains (x − 1 − log x) / 2, where x = Q² / S; a pruned function only if x
 * is above 1. */
START_TEST(no_function_and_no_other_noise_level_could_gain)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = variant(run, _i);
    fitd_rvm_result fit = problem_fit(run, &problem);
    double inverse[60 * 60], values[60];
    for (int sign = -1; sign <= 1 && problem.options.noise_sd == 0; sign += 2)
        ck_assert_double_lt(invert_covariance(&problem, &fit, fit.model.response.noise_sd * (1 + sign * 1e-3), inverse),
                            fit.log_evidence);
    invert_covariance(&problem, &fit, fit.model.response.noise_sd, inverse);
    fitd_rvm all = fit.model;
    all.count = all.kernel == FITD_LINEAR ? 3 : 60;
    all.vectors = problem.data.values;
    all.picked = (size_t[]){0, 1, 2};
    for (size_t m = 0, next = 0; m <= all.count; m++) {
        for (size_t i = 0; i < 60; i++)
            values[i] = function_value(&all, m, fitd_row(&problem.data, i));
        double x =
            pow(quadratic_form(60, values, inverse, problem.target), 2) / quadratic_form(60, values, inverse, values);
        bool active = next < fit.model.count && fit.relevance_vectors[next] == m;
        next += active;
        ck_assert_double_lt(active || x > 1 ? (x - 1 - log(x)) / 2 : 0, 1e-6);
    }
    test_run_close(run);
}
END_TEST

/* 7.110: at the mode, Φᵀ (t − y) = α w; for each class of a softmax too. */
START_TEST(class_weights_are_the_posterior_mode)
{
    fitd_run *run = test_run_open(2);
    size_t classes = 2 + (size_t)_i / 2, outputs = fitd_rvm_outputs(classes);
    test_problem problem = problem_of_classes(run, 120, classes, 2.5, 3);
    problem.options.solver = _i & 1 ? FITD_REESTIMATE : FITD_SEQUENTIAL;
    problem_set_gamma(run, &problem, 0.3);
    fitd_rvm_result fit = problem_fit(run, &problem);
    const double *probabilities = problem_predict(run, &fit.model, &problem.data, false).probabilities;
    ck_assert_uint_ge(fit.model.count, classes - 1);
    for (size_t cell = 0; cell < fit.model.count * outputs; cell++) {
        size_t m = cell / outputs, k = classes == 2 ? 1 : cell % outputs;
        double slope = 0;
        for (size_t i = 0; i < 120; i++)
            slope += function_value(&fit.model, m, fitd_row(&problem.data, i)) *
                     (((size_t)problem.labels[i] == k) - probabilities[i * classes + k]);
        ck_assert_double_eq_tol(slope, fit.alphas[m] * fit.model.weights[cell], 3e-3);
    }
    test_run_close(run);
}
END_TEST

/* With one weight and no bias, 7.114 and 7.116 are sums of scalars. */
START_TEST(two_classes_have_laplace_s_evidence_and_alpha)
{
    fitd_run *run = test_run_open(1);
    test_problem problem = problem_of_classes(run, 100, 2, 2, 5);
    problem.data.columns = 1;
    for (size_t i = 0; i < 100; i++) /* mirrored pairs, so that the bias has nothing to explain */
        problem.data.values[i] = (i % 2 ? 1 : -1) * (0.1 * (double)(i - i % 2) / 2 - 1.05);
    problem.options.kernel = FITD_LINEAR;
    fitd_rvm_result fit = problem_fit(run, &problem);
    ck_assert_uint_eq(fit.model.count, 1);
    ck_assert_double_eq(fit.model.bias[0], 0);
    double w = fit.model.weights[0], alpha = fit.alphas[0], log_likelihood = 0, curvature = alpha;
    for (size_t i = 0; i < 100; i++) {
        double x = problem.data.values[i], p = 1 / (1 + exp(-w * x));
        log_likelihood += log(problem.labels[i] ? p : 1 - p);
        curvature += p * (1 - p) * x * x;
    }
    ck_assert_double_eq_tol(fit.log_evidence, log_likelihood - alpha * w * w / 2 + log(alpha / curvature) / 2, 1e-9);
    ck_assert_double_eq_tol(alpha * w * w, 1 - alpha / curvature, 2e-3);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_sine_points_keep_rows_2_7_and_9, FITD_SEQUENTIAL, FITD_REESTIMATE + 1);
    tcase_add_loop_test(tests, evidence_and_predictions_are_those_of_the_equivalent_gaussian_process, 0, 8);
    tcase_add_loop_test(tests, no_function_and_no_other_noise_level_could_gain, 0, 8);
    tcase_add_loop_test(tests, class_weights_are_the_posterior_mode, 0, 6);
    tcase_add_test(tests, two_classes_have_laplace_s_evidence_and_alpha);
}
