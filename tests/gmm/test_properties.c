/* What holds for every fit, on seeded tables. mixture_fit also checks that no history falls. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_eigen.h>

#include "support/mixtures.h"

enum { D = 3 };

typedef struct geometry {
    double volume, shape[D];
} geometry;

/* The shape is in the axes' order for an axis-aligned structure, and otherwise sorted. */
static geometry geometry_of(const fitd_gmm *model, size_t k)
{
    geometry own;
    double matrix[D * D];
    for (size_t i = 0; i < D * D; i++)
        matrix[i] = mixture_covariance(model, k, i / D, i % D);
    for (size_t j = 0; j < D; j++)
        own.shape[j] = matrix[j * D + j];
    if (!fitd_gmm_axis_aligned(model->structure)) {
        double vectors[D * D];
        gsl_matrix_view input = gsl_matrix_view_array(matrix, D, D), output = gsl_matrix_view_array(vectors, D, D);
        gsl_vector_view values = gsl_vector_view_array(own.shape, D);
        gsl_eigen_symmv_workspace *space = gsl_eigen_symmv_alloc(D);
        gsl_eigen_symmv(&input.matrix, &values.vector, &output.matrix, space);
        gsl_eigen_symmv_sort(&values.vector, &output.matrix, GSL_EIGEN_SORT_VAL_DESC);
        gsl_eigen_symmv_free(space);
    }
    own.volume = cbrt(own.shape[0] * own.shape[1] * own.shape[2]);
    for (size_t j = 0; j < D; j++)
        own.shape[j] /= own.volume;
    return own;
}

/* Matrices have the same axes exactly if they commute. */
static double commutator(const fitd_gmm *model, size_t k)
{
    double size = 0;
    for (size_t i = 0; i < D * D; i++) {
        double candidate = 0;
        for (size_t j = 0; j < D; j++)
            candidate += mixture_covariance(model, 0, i / D, j) * mixture_covariance(model, k, j, i % D) -
                         mixture_covariance(model, k, i / D, j) * mixture_covariance(model, 0, j, i % D);
        size += fabs(candidate);
    }
    return size;
}

/* Each letter must hold where it says equal, and must not where it says variable. */
static void assert_obeys_its_letters(const fitd_gmm *model)
{
    const char *code = fitd_gmm_structure_code(model->structure);
    geometry first = geometry_of(model, 0);
    for (size_t k = 1; k < model->components; k++) {
        geometry own = geometry_of(model, k);
        ck_assert_int_eq(fabs(own.volume - first.volume) < 1e-9, code[0] == 'E');
        ck_assert_int_eq(fabs(own.shape[0] - first.shape[0]) + fabs(own.shape[1] - first.shape[1]) < 1e-9,
                         code[1] != 'V');
        ck_assert_int_eq(fabs(own.shape[0] - 1) + fabs(own.shape[1] - 1) < 1e-9, code[1] == 'I');
        ck_assert_int_eq(commutator(model, k) < 1e-9, code[2] != 'V');
    }
}

/* A small table, one with missing cells, and one large enough to be sampled and to take the other acceleration. */
START_TEST(each_structure_obeys_its_constraint)
{
    fitd_run *run = test_run_open(2);
    int kind = _i / FITD_GMM_STRUCTURES;
    fitd_table data = mixture_groups(run, kind == 2 ? 7001 : 301, D, 3, 3.5, (uint64_t)_i);
    mixture_remove_cells(&data, kind == 1 ? 0.15 : 0, 1);
    fitd_gmm_options options = mixture_options(run, (fitd_gmm_structure)(_i % FITD_GMM_STRUCTURES), 3);
    options.starts = 2;
    fitd_gmm_result fit = mixture_fit(run, &data, &options);
    ck_assert(fit.chosen.converged);
    assert_obeys_its_letters(&fit.model);
    ck_assert_double_eq_tol(fit.chosen.log_likelihood, mixture_plain_log_likelihood(&fit.model, &data), 1e-7);
    test_run_close(run);
}
END_TEST

START_TEST(weights_equal_copies_with_missing_cells_and_known_labels)
{
    enum { ROWS = 150 };
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_groups(run, ROWS, D, 2, 4, 7), copies = mixture_table(run, 3 * ROWS, D);
    mixture_remove_cells(&data, 0.1, 7);
    double weights[ROWS];
    int32_t labels[ROWS], copied_labels[3 * ROWS];
    copies.rows = 0;
    for (size_t row = 0; row < ROWS; row++) {
        weights[row] = (double)(row / 2 % 4);
        labels[row] = row % 15 == 0 ? (int32_t)(row % 2) : -1;
        for (size_t copy = 0; copy < row / 2 % 4; copy++) {
            copied_labels[copies.rows] = labels[row];
            memcpy(fitd_row(&copies, copies.rows++), fitd_row(&data, row), D * sizeof(double));
        }
    }
    fitd_gmm_options options = mixture_options(run, (fitd_gmm_structure)_i, 0);
    options.tolerance = 1e-13;
    options.classes = 2;
    options.known_labels = copied_labels;
    fitd_gmm_result wanted = mixture_fit(run, &copies, &options);
    options.known_labels = labels;
    options.row_weights = weights;
    fitd_gmm_result got = mixture_fit(run, &data, &options);
    for (size_t i = 0; i < FITD_GMM_CRITERIA; i++)
        ck_assert_double_eq_tol(got.chosen.criteria[i], wanted.chosen.criteria[i], 1e-3);
    for (size_t i = 0; i < 2 * D; i++)
        ck_assert_double_eq_tol(got.model.means[i], wanted.model.means[i], 1e-5);
    ck_assert_double_lt(got.model.means[0], got.model.means[D]);
    test_run_close(run);
}
END_TEST

START_TEST(units_and_offsets_change_no_label_of_a_full_fit)
{
    static const double SCALES[D] = {1e-90, 3, 1e70}, OFFSETS[D] = {0, 1.7e9, -5e70};
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, _i % 2 ? 9000 : 400, D, 3, 4, (uint64_t)_i);
    fitd_gmm_options options = mixture_options(run, FITD_VVV, _i < 2 ? 0 : 3);
    fitd_gmm_result plain = mixture_fit(run, &data, &options);
    const int32_t *labels = mixture_score(run, &plain.model, &data).labels;
    for (size_t i = 0; i < data.rows * D; i++)
        data.values[i] = data.values[i] * SCALES[i % D] + OFFSETS[i % D];
    fitd_gmm_result moved = mixture_fit(run, &data, &options);
    ck_assert_double_eq_tol(moved.chosen.log_likelihood + (double)data.rows * log(3e-20), plain.chosen.log_likelihood,
                            1e-3);
    ck_assert_mem_eq(mixture_score(run, &moved.model, &data).labels, labels, data.rows * sizeof *labels);
    test_run_close(run);
}
END_TEST

START_TEST(the_number_of_threads_changes_no_bit)
{
    fitd_gmm_result fits[2];
    fitd_run *runs[] = {test_run_open(1), test_run_open(5)};
    for (size_t i = 0; i < 2; i++) {
        fitd_table data = mixture_groups(runs[i], _i ? 20000 : 200, 4, 3, 3, 3);
        mixture_remove_cells(&data, _i == 2 ? 0.05 : 0, 1);
        fitd_gmm_options options = mixture_options(runs[i], FITD_VVV, _i ? 3 : 0);
        options.structures |= _i ? 0 : 1u << FITD_VEI | 1u << FITD_EVE;
        fits[i] = mixture_fit(runs[i], &data, &options);
    }
    ck_assert_uint_eq(fits[0].candidate_count, fits[1].candidate_count);
    for (size_t i = 0; i < fits[0].candidate_count; i++)
        ck_assert_double_eq(fits[0].candidates[i].log_likelihood, fits[1].candidates[i].log_likelihood);
    ck_assert_mem_eq(fits[0].model.covariances, fits[1].model.covariances,
                     fits[0].model.components * fitd_gmm_covariance_size(&fits[0].model) * sizeof(double));
    test_run_close(runs[0]);
    test_run_close(runs[1]);
}
END_TEST

/* Plain EM with no tolerance, run on from a fit, shows what the fit had left to gain. */
START_TEST(a_converged_fit_has_little_left_to_gain)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, _i % 3 == 2 ? 8000 : 600, 2, 3, 1.5, (uint64_t)_i);
    fitd_gmm_options options = mixture_options(run, FITD_VVV, 3);
    options.accelerate = _i % 3 > 0;
    options.max_iterations = 100000;
    options.starts = 1;
    fitd_gmm_result fit = mixture_fit(run, &data, &options);
    ck_assert(fit.chosen.converged);
    options.init = &fit.model;
    options.accelerate = false;
    options.tolerance = 0;
    options.max_iterations = 600;
    double gain = mixture_fit(run, &data, &options).chosen.log_likelihood - fit.chosen.log_likelihood;
    ck_assert_double_lt(gain / (double)data.rows, 3e-8);
    test_run_close(run);
}
END_TEST

/* The table is its own mirror image, and so is the optimum. The way there is all but flat. */
START_TEST(a_large_slow_overlap_is_fitted_to_the_end)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_table(run, 8000, 1);
    for (size_t i = 0; i < data.rows; i++)
        data.values[i] = mixture_quantile(i / 2, data.rows / 2) + 1.5 * (double)(i % 2);
    fitd_gmm_options options = mixture_options(run, FITD_VVV, 2);
    options.seed = (uint64_t)_i;
    double reached = mixture_fit(run, &data, &options).chosen.log_likelihood;
    fitd_gmm symmetric = {.structure = FITD_VVV, 2, 1, NULL, (double[]){0, 1.5}, (double[]){1, 1}};
    options.init = &symmetric;
    options.tolerance = 1e-13;
    ck_assert_double_ge(reached, mixture_fit(run, &data, &options).chosen.log_likelihood - 3e-8 * (double)data.rows);
    test_run_close(run);
}
END_TEST

/* Float32 passes come before the history. The table is in awkward units, and in one case has a thin group. */
START_TEST(a_large_fit_ends_exactly_and_its_history_is_of_its_trace)
{
    enum { ROWS = 9000 };
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, ROWS, D, 3, 2.5, (uint64_t)_i);
    for (size_t i = 0; i < ROWS; i++) {
        double *row = fitd_row(&data, i);
        row[0] = 1.7e9 + 1e3 * row[0];
        row[1] = 1e-40 * (_i == 1 && i % 3 == 0 ? 20 + 1e-5 * row[1] : row[1]);
    }
    fitd_gmm_options options = mixture_options(run, _i == 2 ? FITD_VVI : FITD_VVV, 3);
    options.trace = true;
    options.max_iterations = _i == 3 ? 2 : options.max_iterations;
    fitd_gmm_result fit = mixture_fit(run, &data, &options);
    ck_assert_double_eq_tol(fit.chosen.log_likelihood, mixture_plain_log_likelihood(&fit.model, &data), 1e-10 * ROWS);
    ck_assert_int_eq(fit.chosen.converged, _i != 3);
    for (size_t i = 0; i <= fit.iterations; i++)
        ck_assert_double_eq_tol(fit.history[i], mixture_plain_log_likelihood(&fit.trace[i], &data), 1e-10 * ROWS);
    test_run_close(run);
}
END_TEST

START_TEST(units_do_not_choose_among_many_optima)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_example(run, "iris", 0, 4);
    fitd_gmm_options options = mixture_options(run, FITD_VVV, (size_t)_i);
    double plain = mixture_fit(run, &data, &options).chosen.log_likelihood;
    for (size_t row = 0; row < data.rows; row++)
        fitd_row(&data, row)[0] = 1000 * fitd_row(&data, row)[0] + 5;
    ck_assert_double_eq_tol(mixture_fit(run, &data, &options).chosen.log_likelihood + 150 * log(1000), plain, 1e-4);
    test_run_close(run);
}
END_TEST

static bool after_some_checks(void *left)
{
    return atomic_fetch_sub((atomic_long *)left, 1) <= 0;
}

START_TEST(a_cancel_at_any_moment_ends_the_fit)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, _i ? 7000 : 90, D, 2, 3, 1);
    mixture_remove_cells(&data, 0.05, 1);
    fitd_gmm_options options = mixture_options(run, FITD_VVE, _i ? 2 : 0);
    options.structures |= 1u << FITD_VEV | 1u << FITD_EVI;
    fitd_status status = FITD_CANCELLED;
    long checks = 0;
    for (; status == FITD_CANCELLED; checks += 1 + checks / 3) {
        atomic_long left = checks;
        fitd_run scope;
        fitd_scope_open(&scope, run);
        fitd_observe(&scope, (fitd_observer){.cancelled = after_some_checks, .context = &left});
        status = fitd_gmm_fit(&scope, &data, &options, &(fitd_gmm_result){0});
        ck_assert_int_eq(status, left < 0 ? FITD_CANCELLED : FITD_OK);
        fitd_scope_close(&scope, FITD_OK);
    }
    ck_assert_int_gt(checks, 1000);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_structure_obeys_its_constraint, 0, 3 * FITD_GMM_STRUCTURES);
    tcase_add_loop_test(tests, weights_equal_copies_with_missing_cells_and_known_labels, 0, FITD_GMM_STRUCTURES);
    tcase_add_loop_test(tests, units_and_offsets_change_no_label_of_a_full_fit, 0, 4);
    tcase_add_loop_test(tests, the_number_of_threads_changes_no_bit, 0, 3);
    tcase_add_loop_test(tests, a_converged_fit_has_little_left_to_gain, 0, 9);
    tcase_add_loop_test(tests, a_large_slow_overlap_is_fitted_to_the_end, 0, 6);
    tcase_add_loop_test(tests, units_do_not_choose_among_many_optima, 4, 7);
    tcase_add_loop_test(tests, a_large_fit_ends_exactly_and_its_history_is_of_its_trace, 0, 4);
    tcase_add_loop_test(tests, a_cancel_at_any_moment_ends_the_fit, 0, 2);
}
