/* What holds for every fit: copies, units, threads, ranges, limits and cancelling. */
#include <math.h>
#include <string.h>

#include "support/machines.h"

enum { KINDS = 5, MANY_CLASSES = KINDS }; /* the last has sequential steps large enough to be shared out */

/* Between them these reach every stage: the width search, the Gaussian process, both links and the linear kernel. */
static test_problem of_kind(fitd_run *run, int kind, size_t rows)
{
    if (kind == MANY_CLASSES) {
        test_problem problem = problem_of_classes(run, rows, 32, 3, 11);
        problem_set_gamma(run, &problem, 0.01);
        return problem;
    }
    if (kind == 2 || kind == 3)
        return problem_of_classes(run, rows, (size_t)kind, 3, 11);
    test_problem problem = problem_of_function(run, rows, kind == 0 ? 1 : 2, problem_sinc, 0.1, 11);
    problem.options.width = kind == 1 ? FITD_WIDTH_PER_COLUMN : FITD_WIDTH_AUTO;
    problem.options.kernel = kind == 4 ? FITD_LINEAR : FITD_KERNEL_AUTO;
    for (size_t i = 0; kind == 4 && i < rows; i++)
        problem.target[i] += 2 * fitd_row(&problem.data, i)[1];
    return problem;
}

static void assert_same_vectors(const fitd_rvm_result *a, const fitd_rvm_result *b)
{
    ck_assert_uint_gt(a->model.count, 0);
    ck_assert_uint_eq(a->model.count, b->model.count);
    ck_assert_mem_eq(a->relevance_vectors, b->relevance_vectors, a->model.count * sizeof(size_t));
}

START_TEST(weights_equal_copies)
{
    enum { ROWS = 60 };
    fitd_run *run = test_run_open(2);
    test_problem weighted = of_kind(run, _i, ROWS + 1), copied = of_kind(run, _i, 2 * ROWS);
    double weights[ROWS + 1] = {0}; /* the last row has none */
    for (size_t i = 0; i < 2 * ROWS; i++) {
        size_t source = i < ROWS ? i : i % 20;
        weights[source]++;
        memcpy(fitd_row(&copied.data, i), fitd_row(&weighted.data, source), copied.data.columns * sizeof(double));
        if (copied.labels)
            copied.labels[i] = weighted.labels[source];
        else
            copied.target[i] = weighted.target[source];
    }
    weighted.options.row_weights = weights;
    fitd_rvm_result a = problem_fit(run, &weighted), b = problem_fit(run, &copied);
    assert_same_vectors(&a, &b);
    ck_assert_double_eq_tol(a.log_evidence, b.log_evidence, 1e-5);
    test_run_close(run);
}
END_TEST

/* The density of a target that is c times as large is cⁿ times as small. */
START_TEST(units_change_only_the_evidence_s_constant)
{
    enum { ROWS = 80 };
    fitd_run *run = test_run_open(2);
    test_problem problem = of_kind(run, _i, ROWS);
    fitd_rvm_result plain = problem_fit(run, &problem);
    double factor = _i % 2 ? 3e-60 : 7e60;
    for (size_t i = 0; i < ROWS; i++) {
        fitd_row(&problem.data, i)[0] /= factor;
        if (problem.target)
            problem.target[i] *= factor;
    }
    fitd_rvm_result scaled = problem_fit(run, &problem);
    assert_same_vectors(&plain, &scaled);
    ck_assert_double_eq_tol(scaled.log_evidence + (problem.target ? ROWS * log(factor) : 0), plain.log_evidence, 1e-4);
    test_run_close(run);
}
END_TEST

START_TEST(timestamps_and_a_far_target_fit_as_well_as_small_numbers)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = of_kind(run, _i, 150);
    fitd_rvm_result plain = problem_fit(run, &problem);
    for (size_t i = 0; problem.target && _i == 4 && i < 150; i++)
        problem.truth[i] += 2 * fitd_row(&problem.data, i)[1];
    double error = problem_error(run, &plain.model, &problem);
    for (size_t cell = 0; cell < 150 * problem.data.columns; cell++)
        problem.data.values[cell] += 1.7e9;
    for (size_t i = 0; problem.target && i < 150; i++) {
        problem.target[i] += 1e9;
        problem.truth[i] += 1e9;
    }
    fitd_rvm_result moved = problem_fit(run, &problem);
    ck_assert_double_lt(problem_error(run, &moved.model, &problem), error + 0.015);
    test_run_close(run);
}
END_TEST

START_TEST(the_thread_count_changes_no_bit)
{
    fitd_run *runs[] = {test_run_open(1), test_run_open(3)};
    fitd_rvm_result fits[2];
    for (size_t r = 0; r < 2; r++) {
        test_problem problem = of_kind(runs[r], _i, _i == 1 || _i == MANY_CLASSES ? 320 : _i == 3 ? 1100 : 4500);
        fits[r] = problem_fit(runs[r], &problem);
    }
    const fitd_rvm *model = &fits[0].model;
    assert_same_vectors(&fits[0], &fits[1]);
    ck_assert_mem_eq(model->weights, fits[1].model.weights,
                     model->count * fitd_rvm_outputs(model->classes) * sizeof(double));
    ck_assert_uint_eq(fits[0].iterations, fits[1].iterations);
    ck_assert_mem_eq(fits[0].history, fits[1].history, (fits[0].iterations + 1) * sizeof(double));
    test_run_close(runs[0]);
    test_run_close(runs[1]);
}
END_TEST

START_TEST(a_row_s_prediction_does_not_depend_on_its_range)
{
    fitd_run *run = test_run_open(1);
    test_problem problem = of_kind(run, _i, 140);
    fitd_rvm model = problem_fit(run, &problem).model;
    fitd_rvm_predictions whole = problem_predict(run, &model, &problem.data, false);
    const fitd_rvm_predictor *predictor;
    assert_ok(run, fitd_rvm_prepare(run, &model, &predictor));
    for (size_t i = 0; i < 140; i++) {
        double mean, sd, probabilities[3];
        fitd_rvm_predictions one = {.mean = &mean, .sd = &sd, .probabilities = probabilities};
        assert_ok(run, fitd_rvm_predict(run, predictor, &problem.data, i, i + 1, &one));
        if (model.classes) {
            ck_assert_mem_eq(probabilities, whole.probabilities + i * model.classes, model.classes * sizeof(double));
        } else {
            ck_assert_double_eq(mean, whole.mean[i]);
            ck_assert_double_eq_tol(sd, whole.sd[i], 1e-12);
        }
    }
    test_run_close(run);
}
END_TEST

START_TEST(a_regression_s_history_never_falls_and_max_iterations_cuts_it)
{
    fitd_run *run = test_run_open(2);
    test_problem problem = problem_of_function(run, 700, 2, problem_sinc, 0.05, (uint64_t)_i);
    problem_set_gamma(run, &problem, 8);
    fitd_rvm_result fit = problem_fit(run, &problem);
    ck_assert(fit.converged && fit.iterations > 2 && fitd_warning_count(run) == 0);
    for (size_t i = 0; i < fit.iterations; i++)
        ck_assert_double_ge(fit.history[i + 1], fit.history[i] - 1e-6);

    problem.options.max_iterations = (size_t)_i;
    fitd_rvm_result cut = problem_fit(run, &problem);
    ck_assert(!cut.converged);
    ck_assert_uint_eq(cut.iterations, _i);
    ck_assert_double_eq_tol(cut.log_evidence, fit.history[_i], 1e-6);
    ck_assert_str_eq(fitd_warning_at(run, 0)->code, "not_converged");
    test_run_close(run);
}
END_TEST

typedef struct countdown {
    atomic_long checks_left, reports;
} countdown;

static bool is_over(void *context)
{
    return atomic_fetch_sub(&((countdown *)context)->checks_left, 1) <= 0;
}

static void count_report(void *context, const char *stage, size_t iteration, double log_likelihood)
{
    (void)stage, (void)iteration, (void)log_likelihood;
    atomic_fetch_add(&((countdown *)context)->reports, 1);
}

/* Fits in a run of its own, which must give back all its memory. */
static fitd_status fit_within(const test_problem *problem, size_t bytes, countdown *count)
{
    fitd_budget budget = {.limit = bytes};
    fitd_run run;
    fitd_rvm_result result;
    fitd_run_open(&run, NULL, &budget);
    fitd_observe(&run, (fitd_observer){is_over, count_report, count});
    fitd_status status = fitd_rvm_fit(&run, &problem->data, &problem->options, &result);
    ck_assert_int_eq(status, fitd_status_of(&run));
    fitd_run_close(&run);
    ck_assert_uint_eq(budget.used, 0);
    return status;
}

START_TEST(a_cancel_is_heeded_at_any_point)
{
    fitd_run *run = test_run_open(1);
    test_problem problem = of_kind(run, _i, 24);
    countdown whole = {.checks_left = 1L << 40};
    ck_assert_int_eq(fit_within(&problem, 1 << 30, &whole), FITD_OK);
    ck_assert_int_gt(whole.reports, 1);
    long checks = (1L << 40) - whole.checks_left;
    for (long left = checks - 1; left >= 0; left -= 1 + (checks - left) / 4) {
        countdown count = {.checks_left = left};
        ck_assert_int_eq(fit_within(&problem, 1 << 30, &count), FITD_CANCELLED);
        ck_assert_int_gt(count.checks_left, -10);
    }
    test_run_close(run);
}
END_TEST

START_TEST(too_little_memory_is_a_refusal)
{
    fitd_run *run = test_run_open(1);
    test_problem problem = of_kind(run, _i, 24);
    fitd_status status = FITD_TOO_LARGE;
    for (size_t bytes = 64; status == FITD_TOO_LARGE; bytes += bytes / 16)
        status = fit_within(&problem, bytes, &(countdown){.checks_left = 1L << 40});
    ck_assert_int_eq(status, FITD_OK);
    test_run_close(run);
}
END_TEST

/* One matrix of 20,000 × 20,000 would take 3 GB. */
START_TEST(many_rows_fit_in_the_memory_that_was_estimated)
{
    fitd_run *run = test_run_open(1);
    test_problem problem = of_kind(run, 2 * _i, 20000);
    problem_set_gamma(run, &problem, _i ? 0.2 : 11.1);
    size_t estimate = fitd_rvm_fit_memory(&problem.data, &problem.options);
    ck_assert_uint_lt(estimate, 32 << 20);
    ck_assert_int_eq(fit_within(&problem, estimate, &(countdown){.checks_left = 1L << 40}), FITD_OK);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, weights_equal_copies, 0, KINDS);
    tcase_add_loop_test(tests, units_change_only_the_evidence_s_constant, 0, KINDS);
    tcase_add_loop_test(tests, timestamps_and_a_far_target_fit_as_well_as_small_numbers, 0, KINDS);
    tcase_add_loop_test(tests, the_thread_count_changes_no_bit, 0, MANY_CLASSES + 1);
    tcase_add_loop_test(tests, a_row_s_prediction_does_not_depend_on_its_range, 0, KINDS);
    tcase_add_loop_test(tests, a_regression_s_history_never_falls_and_max_iterations_cuts_it, 0, 3);
    tcase_add_loop_test(tests, a_cancel_is_heeded_at_any_point, 0, KINDS);
    tcase_add_loop_test(tests, too_little_memory_is_a_refusal, 0, KINDS);
    tcase_add_loop_test(tests, many_rows_fit_in_the_memory_that_was_estimated, 0, 2);
}
