/* Whether an automatic fit's intervals, probabilities, validation and check can be believed, judged on fresh rows. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/machines.h"

static double nothing(const double *row)
{
    (void)row;
    return 0;
}

static double slope(const double *row)
{
    return 2 * row[0];
}

static double fast_wave(const double *row)
{
    return sin(20 * row[0]);
}

static double wave_and_line(const double *row)
{
    return sin(4 * row[0]) + row[1];
}

/* The labels are whether a noisy function is above 0. */
static test_problem thresholded(fitd_run *run, size_t rows, size_t columns, double (*function)(const double *),
                                double noise_sd, uint64_t seed)
{
    test_problem problem = problem_of_function(run, rows, columns, function, noise_sd, seed);
    problem.options.labels = problem.labels = fitd_alloc(run, rows, sizeof(int32_t));
    problem.options.classes = 2;
    problem.options.target = NULL;
    for (size_t i = 0; i < rows; i++)
        problem.labels[i] = problem.target[i] > 0;
    return problem;
}

static double log_loss(fitd_run *run, const fitd_rvm *model, const test_problem *problem)
{
    const double *probabilities = problem_predict(run, model, &problem->data, false).probabilities;
    double sum = 0;
    for (size_t i = 0; i < problem->data.rows; i++)
        sum -= log(probabilities[i * model->classes + (size_t)problem->labels[i]]);
    return sum / problem->data.rows;
}

/* A price with noise of 30%; or the same less 3, which has no logarithm. */
static test_problem prices(fitd_run *run, size_t rows, bool shifted, uint64_t seed)
{
    test_problem problem = problem_of_function(run, rows, 1, slope, 0.3, seed);
    for (size_t i = 0; i < rows; i++)
        problem.target[i] = exp(problem.target[i]) - (shifted ? 3 : 0);
    return problem;
}

START_TEST(intervals_cover_at_both_ends_of_a_target_whose_noise_grows)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = prices(run, 600, _i, 1), fresh = prices(run, 4000, _i, 2);
    fitd_rvm model = problem_fit(run, &problem).model;
    fitd_rvm_predictions predicted = problem_predict(run, &model, &fresh.data, false);
    double covered[4] = {0}, counts[4] = {0};
    for (size_t i = 0; i < 4000; i++) {
        size_t quarter = (size_t)(2 * (fresh.data.values[i] + 1));
        covered[quarter] += predicted.lower[i] <= fresh.target[i] && fresh.target[i] <= predicted.upper[i];
        counts[quarter]++;
        ck_assert(_i || predicted.lower[i] > 0);
    }
    for (size_t quarter = 0; quarter < 4; quarter++)
        ck_assert_double_eq_tol(covered[quarter] / counts[quarter], 0.945, _i ? 0.05 : 0.025);
    test_run_close(run);
}
END_TEST

/* A log-normal's mean is exp(μ + σ² / 2), and its sd that times √(exp σ² − 1). */
START_TEST(a_logged_target_is_predicted_in_its_own_units)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 1000, 1, slope, 0.8, 3), logs = problem;
    problem.options.target = problem.target = fitd_alloc(run, 1000, sizeof(double));
    problem.options.target_transform = FITD_TRANSFORM_LOG;
    double jacobian = 0;
    for (size_t i = 0; i < 1000; i++) {
        problem.target[i] = exp(logs.target[i]);
        jacobian += logs.target[i];
    }
    fitd_rvm_result fit = problem_fit(run, &problem);
    fitd_rvm_predictions predicted =
        problem_predict(run, &fit.model, &(fitd_table){1, 1, (double[]){0.5}, NULL}, false);
    ck_assert_double_eq_tol(predicted.mean[0] / exp(1 + 0.32), 1, 0.1);
    ck_assert_double_eq_tol(predicted.sd[0] / predicted.mean[0], sqrt(expm1(0.64)), 0.1);
    ck_assert_double_eq_tol(fit.log_evidence + jacobian, problem_fit(run, &logs).log_evidence, 5);
    test_run_close(run);
}
END_TEST

/* Its logarithm varies by a millionth, and every width's error on that scale is minute. */
START_TEST(a_logged_target_far_from_zero_still_gets_its_width)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 300, 1, fast_wave, 0.1, 10);
    problem.options.target_transform = FITD_TRANSFORM_LOG;
    for (size_t i = 0; i < 300; i++) {
        problem.target[i] += 1e6;
        problem.truth[i] += 1e6;
    }
    fitd_rvm model = problem_fit(run, &problem).model;
    ck_assert_double_lt(problem_error(run, &model, &problem), 0.05);
    test_run_close(run);
}
END_TEST

START_TEST(far_rows_get_the_target_s_mean_and_sd)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = prices(run, 200, _i, 4);
    double mean = 0, variance = 0;
    for (size_t i = 0; i < 200; i++)
        mean += problem.target[i] / 200;
    for (size_t i = 0; i < 200; i++)
        variance += pow(problem.target[i] - mean, 2) / 200;
    fitd_rvm model = problem_fit(run, &problem).model;
    const double *novelty = problem_predict(run, &model, &problem.data, false).novelty;
    for (size_t i = 0; i < 200; i++)
        ck_assert_double_eq(novelty[i], 0);
    fitd_rvm_predictions far = problem_predict(run, &model, &(fitd_table){2, 1, (double[]){-10, 1e100}, NULL}, false);
    for (size_t i = 0; i < 2; i++) {
        ck_assert_double_eq_tol(far.novelty[i], 1, 1e-6);
        ck_assert_double_eq_tol(far.mean[i], mean, 1e-3);
        ck_assert_double_eq_tol(far.sd[i], sqrt(variance), 1e-3);
    }
    test_run_close(run);
}
END_TEST

START_TEST(far_rows_get_the_classes_shares)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_classes(run, 120, 4, 6, 5);
    problem.options.classes = 3;
    for (size_t i = 3; i < 120; i += 4)
        problem.labels[i] = 0;
    fitd_rvm model = problem_fit(run, &problem).model;
    const double *far =
        problem_predict(run, &model, &(fitd_table){1, 2, (double[]){0, 100}, NULL}, false).probabilities;
    for (size_t k = 0; k < 3; k++)
        ck_assert_double_eq_tol(far[k], k ? 0.25 : 0.5, 1e-6);
    test_run_close(run);
}
END_TEST

/* Few rows in many columns can be separated by chance. A model must err about as often as it expects to. */
START_TEST(probabilities_are_no_surer_than_they_should_be)
{
    fitd_run *run = test_run_open(2);
    test_problem fresh = thresholded(run, 1000, 30, slope, 0.7, 100);
    double expected = 0, wrong = 0, loss = 0;
    for (uint64_t seed = 0; seed < 6; seed++) {
        test_problem problem = thresholded(run, 80, 30, slope, 0.7, seed);
        problem.options.width = _i ? FITD_WIDTH_PER_COLUMN : FITD_WIDTH_AUTO;
        fitd_rvm model = problem_fit(run, &problem).model;
        fitd_rvm_predictions predicted = problem_predict(run, &model, &fresh.data, false);
        for (size_t i = 0; i < 1000; i++) {
            expected += (1 - predicted.probabilities[2 * i + (size_t)predicted.labels[i]]) / 6000;
            wrong += (predicted.labels[i] != fresh.labels[i]) / 6000.0;
        }
        loss += log_loss(run, &model, &fresh) / 6;
    }
    ck_assert_double_eq_tol(expected, wrong, 0.06);
    ck_assert_double_lt(loss, 0.8 * M_LN2);
    test_run_close(run);
}
END_TEST

/* The target is noise of sd 1, or a coin. Whatever is chosen, nothing can beat those. */
START_TEST(validation_does_not_flatter_a_fit_to_noise)
{
    enum { SEEDS = 20 };
    double loss = 0, baseline = 0, warned = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        fitd_run *run = test_run_open(2);
        test_problem problem = (_i ? thresholded : problem_of_function)(run, 60, 6, nothing, 1, seed);
        for (size_t i = 0; i < 60; i++)
            problem.target[i] += 5; /* or a pruned bias would beat the rows' mean */
        fitd_rvm_validation validation = problem_fit(run, &problem).validation;
        loss += _i ? validation.log_loss : validation.rmse;
        baseline += _i ? validation.baseline_log_loss : validation.baseline_rmse;
        warned += problem_warned(run, "no_signal");
        test_run_close(run);
    }
    ck_assert_double_eq_tol(baseline / SEEDS, _i ? M_LN2 : 1, 0.05);
    ck_assert_double_gt(loss, 0.995 * baseline);
    ck_assert_double_ge(warned, 0.85 * SEEDS);
}
END_TEST

/* The larger table is searched on samples, and only some of its rows are held out. */
START_TEST(validation_agrees_with_fresh_rows)
{
    size_t rows = _i ? 12000 : 500;
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, rows, 2, wave_and_line, 0.3, 6);
    fitd_rvm_result fit = problem_fit(run, &problem);
    ck_assert_double_eq(fit.validation.rows, _i ? 2400 : 500);
    ck_assert_double_eq_tol(fit.validation.rmse, 0.3, 0.025);
    ck_assert_double_eq_tol(fit.validation.coverage, 0.95, 0.025);
    double variance = 0.5 - sin(8) / 16 + 1.0 / 3 + 0.09;
    ck_assert_double_eq_tol(fit.validation.baseline_rmse, sqrt(variance), 0.06);
    ck_assert_double_eq_tol(fit.validation.r2, 1 - 0.09 / variance, 0.025);
    ck_assert(!problem_warned(run, "no_signal"));
    test_run_close(run);
}
END_TEST

START_TEST(a_classifier_s_validation_adds_up_and_changes_no_model)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_classes(run, 450, 3, 3, 7), fresh = problem_of_classes(run, 3000, 3, 3, 8);
    fitd_rvm_result fit = problem_fit(run, &problem);
    const double *confusion = fit.validation.confusion;
    for (size_t k = 0; k < 3; k++)
        ck_assert_double_eq(confusion[3 * k] + confusion[3 * k + 1] + confusion[3 * k + 2], 150);
    ck_assert_double_eq_tol(fit.validation.accuracy, (confusion[0] + confusion[4] + confusion[8]) / 450, 1e-12);
    ck_assert_double_eq_tol(fit.validation.accuracy, 1 - problem_error(run, &fit.model, &fresh), 0.04);
    ck_assert_double_eq_tol(fit.validation.log_loss, log_loss(run, &fit.model, &fresh), 0.08);
    ck_assert_double_eq_tol(fit.validation.baseline_log_loss, log(3), 1e-3);

    problem.options.validate = false;
    fitd_rvm_result unjudged = problem_fit(run, &problem);
    ck_assert_double_eq(unjudged.validation.rows, 0);
    ck_assert_str_eq(unjudged.model.check, fit.model.check);
    test_run_close(run);
}
END_TEST

static void round_all(double *values, size_t count, const char *format)
{
    char text[400];
    for (size_t i = 0; values && i < count; i++) {
        snprintf(text, sizeof text, format, values[i]);
        values[i] = strtod(text, NULL);
    }
}

static fitd_status prepare_rounded(fitd_run *run, fitd_rvm *model, const char *format)
{
    size_t outputs = fitd_rvm_outputs(model->classes), size = model->count + 1;
    round_all(model->gamma, model->columns, format);
    round_all(model->vectors, model->count * model->columns, format);
    round_all(model->weights, model->count * outputs, format);
    round_all(model->bias, outputs, format);
    round_all(model->covariance_factor, size * size, format);
    const fitd_rvm_predictor *predictor;
    return fitd_rvm_prepare(run, model, &predictor);
}

/* Each kernel, on inputs in the thousands; then an exact target on timestamps, whose weights all but cancel. */
START_TEST(fifteen_digits_pass_the_check_and_four_decimals_do_not)
{
    fitd_run *run = test_run_open(2);
    bool exact = _i == FITD_KERNEL_AUTO;
    test_problem problem = problem_of_function(run, 100, 1, slope, exact ? 0 : 0.1, 9);
    problem.options.kernel = (fitd_rvm_kernel)_i;
    for (size_t i = 0; i < 100; i++)
        problem.data.values[i] = 7e4 * problem.data.values[i] + (exact ? 1.7e12 : 0);
    fitd_rvm model = problem_fit(run, &problem).model;
    assert_ok(run, prepare_rounded(run, &model, "%.15g"));
    ck_assert_int_eq(prepare_rounded(run, &model, "%.4f"), FITD_UNUSABLE);
    ck_assert_str_eq(fitd_error_of(run)->code, "rounded_model");
    fitd_recover(run);
    model.check = NULL;
    assert_ok(run, prepare_rounded(run, &model, "%.4f"));
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, intervals_cover_at_both_ends_of_a_target_whose_noise_grows, 0, 2);
    tcase_add_test(tests, a_logged_target_is_predicted_in_its_own_units);
    tcase_add_test(tests, a_logged_target_far_from_zero_still_gets_its_width);
    tcase_add_loop_test(tests, far_rows_get_the_target_s_mean_and_sd, 0, 2);
    tcase_add_test(tests, far_rows_get_the_classes_shares);
    tcase_add_loop_test(tests, probabilities_are_no_surer_than_they_should_be, 0, 2);
    tcase_add_loop_test(tests, validation_does_not_flatter_a_fit_to_noise, 0, 2);
    tcase_add_loop_test(tests, validation_agrees_with_fresh_rows, 0, 2);
    tcase_add_test(tests, a_classifier_s_validation_adds_up_and_changes_no_model);
    tcase_add_loop_test(tests, fifteen_digits_pass_the_check_and_four_decimals_do_not, 0, FITD_KERNEL_AUTO + 1);
}
