/* Automatic fits of tables with levels, missing cells, skew and repeats, judged against the truth they were drawn
 * from. */
#include <math.h>

#include "base/random.h"
#include "support/machines.h"

static const fitd_rvm_kernel KERNELS[] = {FITD_RBF, FITD_LINEAR, FITD_MATERN, FITD_POLYNOMIAL};

static double first_column(const double *row)
{
    return row[0];
}

static double two_waves(const double *row)
{
    return sin(3 * row[0]) + cos(3 * row[1]);
}

static fitd_rvm_predictions predict_row(fitd_run *run, const fitd_rvm *model, double *row)
{
    return problem_predict(run, model, &(fitd_table){1, model->columns, row, NULL}, false);
}

/* x + 4 in the middle one of three towns, which no line through their codes could give. */
static test_problem towns(fitd_run *run, size_t rows)
{
    static const size_t LEVELS[] = {0, 3};
    test_problem problem = problem_of_function(run, rows, 2, first_column, 0.05, 1);
    problem.data.levels = LEVELS;
    for (size_t i = 0; i < rows; i++) {
        fitd_row(&problem.data, i)[1] = (double)(i % 3);
        problem.target[i] += i % 3 == 1 ? 4 : 0;
    }
    return problem;
}

/* A uniform x from −1 to 1 has the variance 1/3, and the town's term 4² × 1/3 × 2/3. */
START_TEST(levels_are_inputs_and_a_missing_cell_costs_its_own_variance)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = towns(run, 300);
    problem.options.kernel = KERNELS[_i];
    fitd_rvm model = problem_fit(run, &problem).model;
    fitd_table rows = {4, 2, (double[]){0.5, 1, 0.5, 2, NAN, 2, 0.5, NAN}, NULL};
    fitd_rvm_predictions predicted = problem_predict(run, &model, &rows, false);
    ck_assert_double_eq_tol(predicted.mean[0], 4.5, 0.05);
    ck_assert_double_eq_tol(predicted.mean[1], 0.5, 0.05);
    ck_assert_double_eq_tol(predicted.sd[1], 0.05, 0.015);
    ck_assert_double_eq_tol(predicted.mean[2], 0, 0.2);
    ck_assert_double_eq_tol(predicted.sd[2], sqrt(1.0 / 3), 0.15);
    ck_assert_double_eq_tol(predicted.mean[3], 0.5 + 4.0 / 3, 0.6);
    ck_assert_double_eq_tol(predicted.sd[3], sqrt(32.0 / 9), 0.3);
    test_run_close(run);
}
END_TEST

START_TEST(the_linear_kernel_names_the_level_that_matters)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = towns(run, 300);
    problem.options.kernel = FITD_LINEAR;
    fitd_rvm model = problem_fit(run, &problem).model;
    size_t largest = 0;
    for (size_t m = 1; m < model.count; m++)
        largest = fabs(model.weights[m]) > fabs(model.weights[largest]) ? m : largest;
    ck_assert_uint_eq(model.picked[largest], 1);
    ck_assert_double_eq(model.picked_levels[largest], 1);
    ck_assert_double_eq_tol(model.weights[largest], 4, 0.05);
    test_run_close(run);
}
END_TEST

START_TEST(a_missing_cell_is_inferred_from_a_column_that_goes_with_it)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 300, 2, first_column, 0.02, 2);
    for (size_t i = 0; i < 300; i++)
        fitd_row(&problem.data, i)[1] = fitd_row(&problem.data, i)[0] + 0.1 * fitd_row(&problem.data, i)[1];
    fitd_rvm model = problem_fit(run, &problem).model;
    fitd_rvm_predictions predicted = predict_row(run, &model, (double[]){NAN, 0.7});
    ck_assert_double_eq_tol(predicted.mean[0], 0.7, 0.1);
    ck_assert_double_lt(predicted.sd[0], 0.3);
    test_run_close(run);
}
END_TEST

START_TEST(that_a_cell_is_missing_can_itself_predict)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 200, 2, first_column, 0.05, 3);
    problem.options.kernel = KERNELS[_i];
    for (size_t i = 0; i < 200; i += 4) {
        fitd_row(&problem.data, i)[1] = NAN;
        problem.target[i] += 3;
    }
    fitd_rvm model = problem_fit(run, &problem).model;
    ck_assert_double_eq_tol(predict_row(run, &model, (double[]){0.5, NAN}).mean[0], 3.5, 0.1);
    ck_assert_double_eq_tol(predict_row(run, &model, (double[]){0.5, 0}).mean[0], 0.5, 0.1);
    test_run_close(run);
}
END_TEST

START_TEST(rows_without_a_target_change_nothing)
{
    fitd_run *run = test_run_open(2);
    test_problem problem =
        _i ? problem_of_classes(run, 90, 3, 3, 4) : problem_of_function(run, 90, 2, two_waves, 0.1, 4);
    problem.data.rows = 80;
    fitd_rvm_result known = problem_fit(run, &problem);
    ck_assert(!problem_warned(run, "ignored_row"));
    for (problem.data.rows = 80; problem.data.rows < 90; problem.data.rows++) {
        if (_i)
            problem.labels[problem.data.rows] = -1;
        else
            problem.target[problem.data.rows] = NAN;
    }
    ck_assert_double_eq(problem_fit(run, &problem).log_evidence, known.log_evidence);
    ck_assert(problem_warned(run, "ignored_row"));
    test_run_close(run);
}
END_TEST

START_TEST(wild_cells_do_not_move_a_column_s_scale)
{
    const double wild[] = {-290, 1e6, 1e100};
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 300, 2, two_waves, 0.1, 5);
    test_problem fresh = problem_of_function(run, 500, 2, two_waves, 0, 6);
    for (size_t i = 0; i < 3 && i <= (size_t)_i; i++)
        fitd_row(&problem.data, i)[0] = wild[i];
    fitd_rvm model = problem_fit(run, &problem).model;
    ck_assert_double_lt(problem_error(run, &model, &fresh), 0.05);
    test_run_close(run);
}
END_TEST

/* Michaelis and Menten's curve, three times at each dose, with noise of sd 1. The second case begins at a dose of 0. */
START_TEST(geometric_doses_are_logged)
{
    const double doses[] = {_i ? 0 : 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000};
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 27, 1, first_column, 1, 7);
    for (size_t i = 0; i < 27; i++) {
        double dose = problem.data.values[i] = doses[i % 9], response = 100 * dose / (dose + 8);
        problem.target[i] += response - problem.truth[i];
        problem.truth[i] = response;
    }
    fitd_rvm model = problem_fit(run, &problem).model;
    ck_assert_double_lt(problem_error(run, &model, &problem), 2);
    ck_assert_double_eq_tol(predict_row(run, &model, (double[]){55}).mean[0], 100 * 55.0 / 63, 3);

    problem.options.transforms = (fitd_transform[]){FITD_TRANSFORM_NONE};
    ck_assert_double_eq(problem_fit(run, &problem).model.encoding.log_floors[0], 0);
    test_run_close(run);
}
END_TEST

/* With one input of three levels, holding out whole levels would leave nothing to learn from. */
START_TEST(a_few_categories_alone_are_learnt_and_validated)
{
    enum { ROWS = 600 };
    const double chances[] = {0.1, 0.9, 0.5};
    fitd_run *run = test_run_open(2);
    test_problem problem =
        _i ? problem_of_classes(run, ROWS, 2, 1, 8) : problem_of_function(run, ROWS, 1, first_column, 0, 8);
    problem.data = (fitd_table){ROWS, 1, problem.data.values, (size_t[]){3}};
    random_stream stream = random_open(8, 0, 0);
    for (size_t i = 0; i < ROWS; i++) {
        problem.data.values[i] = (double)(i % 3);
        if (_i)
            problem.labels[i] = random_uniform(&stream) < chances[i % 3];
        else
            problem.target[i] = chances[i % 3] + 0.2 * random_normal(&stream);
    }
    fitd_rvm_result fit = problem_fit(run, &problem);
    fitd_rvm_predictions predicted = problem_predict(run, &fit.model, &problem.data, false);
    for (size_t i = 0; i < 3; i++)
        ck_assert_double_eq_tol(_i ? predicted.probabilities[2 * i + 1] : predicted.mean[i], chances[i], 0.08);
    ck_assert_double_eq_tol(_i ? fit.validation.accuracy : fit.validation.rmse, _i ? 2.3 / 3 : 0.2, _i ? 0.05 : 0.02);
    ck_assert(!problem_warned(run, "no_signal"));
    test_run_close(run);
}
END_TEST

static bool count_check(void *context)
{
    ++*(size_t *)context;
    return false;
}

/* Every loop checks for a cancel, so the checks count a fit's work. */
START_TEST(heavy_weights_cost_a_classifier_no_more_work)
{
    size_t checks[2] = {0};
    double weights[400];
    for (size_t heavy = 0; heavy < 2; heavy++) {
        fitd_run *run = test_run_open(1);
        test_problem problem = problem_of_classes(run, 400, 3, 2, 9), fresh = problem_of_classes(run, 2000, 3, 2, 10);
        random_stream stream = random_open(9, 0, 0);
        for (size_t i = 0; i < 400; i++)
            weights[i] = heavy ? 1e9 * random_uniform(&stream) : 1;
        problem.options.row_weights = weights;
        fitd_observe(run, (fitd_observer){count_check, NULL, &checks[heavy]});
        fitd_rvm model = problem_fit(run, &problem).model;
        ck_assert_uint_le(model.count, 15);
        ck_assert_double_lt(problem_error(run, &model, &fresh), 0.29); /* the best rule errs on 0.255 */
        test_run_close(run);
    }
    ck_assert_uint_lt(checks[1], 2 * checks[0]);
}
END_TEST

START_TEST(a_cell_that_is_no_level_is_refused)
{
    const double cells[] = {3, -1, 0.5};
    fitd_run *run = test_run_open(1);
    test_problem problem = towns(run, 30);
    fitd_row(&problem.data, 7)[1] = cells[_i];
    ck_assert_int_eq(fitd_rvm_fit(run, &problem.data, &problem.options, &(fitd_rvm_result){0}), FITD_UNUSABLE);
    ck_assert(fitd_error_of(run)->row == 7 && fitd_error_of(run)->column == 1);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, levels_are_inputs_and_a_missing_cell_costs_its_own_variance, 0, 4);
    tcase_add_test(tests, the_linear_kernel_names_the_level_that_matters);
    tcase_add_test(tests, a_missing_cell_is_inferred_from_a_column_that_goes_with_it);
    tcase_add_loop_test(tests, that_a_cell_is_missing_can_itself_predict, 0, 4);
    tcase_add_loop_test(tests, rows_without_a_target_change_nothing, 0, 2);
    tcase_add_loop_test(tests, wild_cells_do_not_move_a_column_s_scale, 0, 3);
    tcase_add_loop_test(tests, geometric_doses_are_logged, 0, 2);
    tcase_add_loop_test(tests, a_few_categories_alone_are_learnt_and_validated, 0, 2);
    tcase_add_test(tests, heavy_weights_cost_a_classifier_no_more_work);
    tcase_add_loop_test(tests, a_cell_that_is_no_level_is_refused, 0, 3);
}
