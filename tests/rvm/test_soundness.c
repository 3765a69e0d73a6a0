/* Fits with default options on awkward data, judged against the truth that the data was drawn from. */
#include <math.h>

#include <gsl/gsl_cdf.h>

#include "support/machines.h"

static double nothing(const double *row)
{
    (void)row;
    return 0;
}

static double line(const double *row)
{
    return 3 * row[0] + 1;
}

static double ripple(const double *row)
{
    return sin(3 * row[0]) + 0.25 * sin(90 * row[0]);
}

static double spike(const double *row)
{
    return exp(-pow((row[0] - 0.3) / 0.002, 2));
}

static double three_columns(const double *row)
{
    return 3 * row[0] - 2 * row[1] + row[2];
}

START_TEST(a_constant_target_is_the_bias_alone)
{
    const double levels[] = {0, 7, -1e-9, 1.7e12};
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 40, 2, nothing, 0, 1);
    for (size_t i = 0; i < 40; i++)
        problem.target[i] = levels[_i];
    fitd_rvm model = problem_fit(run, &problem).model;
    ck_assert_uint_eq(model.count, 0);
    ck_assert_double_le(fabs(model.bias[0] - levels[_i]), 1e-12 * fabs(levels[_i]));
    test_run_close(run);
}
END_TEST

START_TEST(an_exact_target_is_met_by_few_vectors)
{
    fitd_run *run = test_run_open(2);
    double (*function)(const double *) = _i ? line : problem_sinc;
    test_problem problem = problem_of_function(run, 1500, 1, function, 0, 2);
    test_problem fresh = problem_of_function(run, 500, 1, function, 0, 3);
    fitd_rvm_result fit = problem_fit(run, &problem);
    ck_assert(fit.converged);
    ck_assert_uint_le(fit.model.count, 30);
    ck_assert_double_lt(problem_error(run, &fit.model, &fresh), 1e-3);
    test_run_close(run);
}
END_TEST

START_TEST(a_few_rows_are_enough)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 1 + (size_t)_i / 2, 1, line, 0, 4);
    problem.options.kernel = _i & 1 ? FITD_LINEAR : FITD_RBF;
    fitd_rvm model = problem_fit(run, &problem).model;
    fitd_rvm_predictions predicted = problem_predict(run, &model, &problem.data, false);
    for (size_t i = 0; i < problem.data.rows; i++)
        ck_assert_double_le(fabs(predicted.mean[i] - problem.truth[i]), 2 * predicted.sd[i]);
    ck_assert_double_lt(problem_error(run, &model, &problem), 0.5);
    test_run_close(run);
}
END_TEST

START_TEST(a_constant_column_is_named_and_changes_nothing)
{
    fitd_run *run = test_run_open(2);
    test_problem narrow = problem_of_function(run, 100, 1, problem_sinc, 0.1, 5), wide = narrow;
    wide.data = (fitd_table){100, 2, fitd_alloc(run, 200, sizeof(double)), NULL};
    for (size_t cell = 0; cell < 200; cell++)
        wide.data.values[cell] = cell % 2 ? 0.1 : narrow.data.values[cell / 2];
    fitd_rvm_result a = problem_fit(run, &narrow), b = problem_fit(run, &wide);
    ck_assert_double_eq_tol(a.log_evidence, b.log_evidence, 1e-9);
    ck_assert_double_eq(b.model.gamma[1], 0);
    ck_assert_uint_eq(fitd_warning_count(run), 1);
    ck_assert_str_eq(fitd_warning_at(run, 0)->code, "constant_column");
    ck_assert_uint_eq(fitd_warning_at(run, 0)->column, 1);
    test_run_close(run);
}
END_TEST

START_TEST(a_kernel_that_is_far_too_wide_or_too_narrow_converges)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 80, 1, nothing, 1, 6);
    for (size_t i = 0; i < 80; i++)
        problem.target[i] += 5;
    problem_set_gamma(run, &problem, _i ? 1e12 : 1e-10);
    fitd_rvm_result fit = problem_fit(run, &problem);
    ck_assert(fit.converged);
    ck_assert(_i || fit.model.count <= 1);
    ck_assert_double_eq_tol(problem_predict(run, &fit.model, &(fitd_table){1, 1, (double[]){2}, NULL}, false).mean[0],
                            5, 0.4);
    test_run_close(run);
}
END_TEST

START_TEST(one_remote_row_does_not_spoil_the_width)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 200, 1, problem_sinc, 0.1, 7);
    problem.data.values[0] = 1e5;
    problem.target[0] = problem.truth[0] = 0;
    fitd_rvm model = problem_fit(run, &problem).model;
    ck_assert_double_lt(problem_error(run, &model, &problem), 0.04);
    test_run_close(run);
}
END_TEST

/* Without the ripple the error would be 0.25 / √2. */
START_TEST(the_width_search_finds_a_ripple_on_a_slow_wave)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 1000, 1, ripple, 0.1, 8);
    fitd_rvm model = problem_fit(run, &problem).model;
    ck_assert_double_lt(problem_error(run, &model, &problem), 0.05);
    test_run_close(run);
}
END_TEST

/* About 40 of the 20,000 rows see the spike, and no even draw of a few hundred candidates would be near enough. */
START_TEST(detail_between_the_candidates_is_found)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 20000, 1, spike, 0.05, 9);
    problem_set_gamma(run, &problem, 1 / (0.002 * 0.002));
    problem.options.max_iterations = 3;
    fitd_rvm model = problem_fit(run, &problem).model;
    ck_assert_double_eq_tol(problem_predict(run, &model, &(fitd_table){1, 1, (double[]){0.3}, NULL}, false).mean[0], 1,
                            0.1);
    test_run_close(run);
}
END_TEST

START_TEST(per_column_widths_ignore_idle_columns)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 150, 8, problem_sinc, 0.05, 10);
    test_problem fresh = problem_of_function(run, 500, 8, problem_sinc, 0, 11);
    problem.options.width = _i ? FITD_WIDTH_PER_COLUMN : FITD_WIDTH_AUTO;
    fitd_rvm model = problem_fit(run, &problem).model;
    for (size_t j = 1; j < 8; j++)
        ck_assert_double_lt(model.gamma[j], model.gamma[0] / 100);
    ck_assert_double_lt(problem_error(run, &model, &fresh), 0.03);
    test_run_close(run);
}
END_TEST

START_TEST(more_columns_than_rows_keep_honest_error_bars)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 80, _i ? 600 : 200, three_columns, 0.2, 12);
    problem.options.kernel = FITD_LINEAR;
    fitd_rvm_result fit = problem_fit(run, &problem);
    ck_assert_uint_ge(fit.model.count, 3);
    for (size_t m = 0; m < 3; m++)
        ck_assert_uint_eq(fit.relevance_vectors[m], m);
    ck_assert_double_eq_tol(fit.model.response.noise_sd, 0.25, 0.1);
    ck_assert_double_ge(fit.validation.coverage, 0.9);
    test_run_close(run);
}
END_TEST

static double crossed(const double *row)
{
    return 4 * sin(3 * row[0] * row[1]) + 3 * row[2] * row[2] + row[3];
}

/* The target is exact, but the rows are too few to learn it: the error bars must tell of that error. */
START_TEST(a_kernel_on_many_columns_keeps_honest_error_bars)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 150, 6, crossed, 0, 19);
    test_problem fresh = problem_of_function(run, 1000, 6, crossed, 0, 20);
    fitd_rvm model = problem_fit(run, &problem).model;
    fitd_rvm_predictions predicted = problem_predict(run, &model, &fresh.data, false);
    double covered = 0;
    for (size_t i = 0; i < 1000; i++)
        covered += fabs(predicted.mean[i] - fresh.target[i]) < 1.96 * predicted.sd[i];
    ck_assert_double_gt(covered / 1000, 0.85);
    test_run_close(run);
}
END_TEST

START_TEST(error_bars_cover_among_the_rows_and_widen_beyond_them)
{
    fitd_run *run = test_run_open(2);
    size_t columns = 1 + (size_t)_i;
    test_problem problem = problem_of_function(run, 800, columns, line, 0.3, 13);
    test_problem fresh = problem_of_function(run, 4000, columns, line, 0.3, 14);
    problem_set_gamma(run, &problem, 1);
    fitd_rvm model = problem_fit(run, &problem).model;
    const double *sd = problem_predict(run, &model, &problem.data, false).sd;
    ck_assert_mem_eq(sd, problem_predict(run, &model, &problem.data, true).sd, 800 * sizeof(double));

    fitd_rvm_predictions predicted = problem_predict(run, &model, &fresh.data, false);
    double covered = 0;
    for (size_t i = 0; i < 4000; i++)
        covered += fabs(predicted.mean[i] - fresh.target[i]) < 1.96 * predicted.sd[i];
    ck_assert_double_eq_tol(covered / 4000, 0.95, 0.025);

    fitd_table far = {1, columns, (double[]){50, 0, 0}, NULL};
    double textbook = problem_predict(run, &model, &far, true).sd[0];
    double added = pow(problem_predict(run, &model, &far, false).sd[0], 2) - textbook * textbook;
    ck_assert_double_eq_tol(added, 3 + 0.09, 0.3); /* the variance of 3 x, and of the noise */
    test_run_close(run);
}
END_TEST

START_TEST(nothing_is_added_between_evenly_spaced_rows)
{
    fitd_run *run = test_run_open(1);
    size_t rows = 8 + (size_t)_i;
    test_problem problem = problem_of_function(run, rows, 1, line, 0.3, 21);
    double between[101];
    for (size_t i = 0; i < rows; i++)
        problem.data.values[i] = (double)i / (double)(rows - 1);
    for (size_t i = 0; i <= 100; i++)
        between[i] = (double)i / 100;
    problem_set_gamma(run, &problem, 20);
    fitd_rvm model = problem_fit(run, &problem).model;
    fitd_table grid = {101, 1, between, NULL};
    const double *sd = problem_predict(run, &model, &grid, false).sd;
    const double *textbook = problem_predict(run, &model, &grid, true).sd;
    for (size_t i = 0; i <= 100; i++)
        ck_assert_double_eq_tol(sd[i], textbook[i], 1e-9);
    test_run_close(run);
}
END_TEST

/* The best rule errs where a row crosses the line halfway to a neighbouring class. */
START_TEST(classes_come_near_the_bayes_error)
{
    const size_t counts[] = {2, 2, 3, 3, 12};
    fitd_run *run = test_run_open(2);
    size_t classes = counts[_i];
    double gap = _i & 1 ? 30 : 3.5;
    test_problem problem = problem_of_classes(run, classes == 12 ? 360 : 200, classes, gap, 15);
    test_problem fresh = problem_of_classes(run, 3000, classes, gap, 16);
    fitd_rvm_result fit = problem_fit(run, &problem);
    ck_assert(fit.converged);
    ck_assert_uint_le(fit.model.count, 3 + 2 * classes);
    double bayes = (classes == 2 ? 1 : 2) * gsl_cdf_ugaussian_Q(gap / 2);
    ck_assert_double_le(problem_error(run, &fit.model, &fresh), 1.5 * bayes + 0.001);
    test_run_close(run);
}
END_TEST

START_TEST(a_class_of_eight_rows_in_six_thousand_is_found)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_classes(run, 6000, 2, 8, 17), fresh = problem_of_classes(run, 400, 2, 8, 18);
    for (size_t i = 17; i < 6000; i += 2) {
        problem.labels[i] = 0;
        fitd_row(&problem.data, i)[0] += 8;
    }
    fitd_rvm model = problem_fit(run, &problem).model;
    ck_assert_double_lt(problem_error(run, &model, &fresh), 0.03);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_constant_target_is_the_bias_alone, 0, 4);
    tcase_add_loop_test(tests, an_exact_target_is_met_by_few_vectors, 0, 2);
    tcase_add_loop_test(tests, a_few_rows_are_enough, 0, 12);
    tcase_add_test(tests, a_constant_column_is_named_and_changes_nothing);
    tcase_add_loop_test(tests, a_kernel_that_is_far_too_wide_or_too_narrow_converges, 0, 2);
    tcase_add_test(tests, one_remote_row_does_not_spoil_the_width);
    tcase_add_test(tests, the_width_search_finds_a_ripple_on_a_slow_wave);
    tcase_add_test(tests, detail_between_the_candidates_is_found);
    tcase_add_loop_test(tests, per_column_widths_ignore_idle_columns, 0, 2);
    tcase_add_loop_test(tests, more_columns_than_rows_keep_honest_error_bars, 0, 2);
    tcase_add_test(tests, a_kernel_on_many_columns_keeps_honest_error_bars);
    tcase_add_loop_test(tests, error_bars_cover_among_the_rows_and_widen_beyond_them, 0, 3);
    tcase_add_loop_test(tests, nothing_is_added_between_evenly_spaced_rows, 0, 6);
    tcase_add_loop_test(tests, classes_come_near_the_bayes_error, 0, 5);
    tcase_add_test(tests, a_class_of_eight_rows_in_six_thousand_is_found);
}
