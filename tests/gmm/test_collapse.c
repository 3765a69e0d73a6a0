/* Tables on which the likelihood is unbounded, or a component has nothing to hold. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "support/mixtures.h"

static fitd_gmm_result fit_with_defaults(fitd_run *run, const fitd_table *data, size_t components)
{
    fitd_gmm_options options = mixture_options(run, FITD_VVV, components);
    return mixture_fit(run, data, &options);
}

/* Even rows are one group and odd rows the other, in the first column. The other columns are zeros. */
static fitd_table two_groups(fitd_run *run, size_t rows, size_t columns, double gap)
{
    fitd_table data = mixture_table(run, rows, columns);
    for (size_t row = 0; row < rows; row++)
        fitd_row(&data, row)[0] = gap * (double)(row % 2) + mixture_quantile(row / 2 * 37 % (rows / 2), rows / 2);
    return data;
}

static void assert_finds_the_two_groups(fitd_run *run, const fitd_gmm *fit, const fitd_table *data, size_t rows)
{
    const int32_t *labels = mixture_score(run, fit, data).labels;
    ck_assert_int_ne(labels[0], labels[1]);
    for (size_t row = 0; row < rows; row++)
        ck_assert_int_eq(labels[row], labels[row % 2]);
}

START_TEST(a_coarsely_rounded_normal_stays_one_component)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_table(run, _i % 2 ? 20000 : 4000, 1);
    for (size_t i = 0; i < data.rows; i++)
        data.values[i] = round(0.3 + (_i < 2 ? 1 : 2.5) * mixture_quantile(i, data.rows));
    ck_assert_uint_eq(fit_with_defaults(run, &data, 0).model.components, 1);
    ck_assert_uint_eq(fitd_warning_count(run), 0);
    test_run_close(run);
}
END_TEST

START_TEST(values_off_the_lattice_do_not_hide_the_rounding)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_table(run, 2000, 1);
    for (size_t i = 0; i < data.rows; i++) {
        double z = mixture_quantile(i, data.rows);
        data.values[i] = _i == 2 ? round(2.54 * round(68 + 3 * z)) : i == 1000 ? 0.37 : round((1 + _i) * z);
    }
    ck_assert_uint_eq(fit_with_defaults(run, &data, 0).model.components, 1);
    test_run_close(run);
}
END_TEST

START_TEST(a_few_tied_values_get_no_component)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = two_groups(run, 200, 1, 8);
    for (size_t i = 0; i < 5; i++)
        data.values[2 * i] = 0.5;
    ck_assert_uint_eq(fit_with_defaults(run, &data, 0).model.components, 2);
    test_run_close(run);
}
END_TEST

START_TEST(point_masses_keep_their_values)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_table(run, 100, 1);
    for (size_t i = 0; i < 100; i++)
        data.values[i] = i < 30 ? 5 : 9;
    fitd_gmm fit = fit_with_defaults(run, &data, 2).model;
    ck_assert_double_eq_tol(fit.means[0], 5, 1e-9);
    ck_assert_double_eq_tol(fit.weights[0], 0.3, 1e-9);
    ck_assert(mixture_warned(run, "flat_component"));
    test_run_close(run);
}
END_TEST

START_TEST(a_small_point_mass_beside_a_group_gets_one_component)
{
    fitd_run *run = test_run_open(1);
    size_t tied = (size_t[]){3, 5, 10, 40, 100}[_i % 5], rows = _i < 5 ? 500 : 1000;
    fitd_table data = mixture_table(run, rows + tied, 1);
    for (size_t i = 0; i < rows; i++)
        data.values[i] = (_i < 5 ? 6 : 8) + mixture_quantile(i, rows);
    fitd_gmm fit = fit_with_defaults(run, &data, 0).model;
    ck_assert_uint_eq(fit.components, 2);
    ck_assert_double_eq_tol(fit.weights[0] * (double)data.rows, (double)tied, 1e-3);
    test_run_close(run);
}
END_TEST

START_TEST(a_stray_row_takes_no_other_row_with_it)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_groups(run, 201, 6, 2, 10, (uint64_t)_i);
    for (size_t j = 0; j < 6; j++)
        fitd_row(&data, 200)[j] = 50;
    fitd_gmm fit = fit_with_defaults(run, &data, 0).model;
    ck_assert_uint_eq(fit.components, 3);
    ck_assert_double_eq_tol(fit.weights[2] * 201, 1, 1e-6);
    test_run_close(run);
}
END_TEST

START_TEST(round_components_gain_nothing_by_shrinking_onto_a_flag)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = two_groups(run, 2000, 2, 10);
    for (size_t row = 0; row < 2000; row++)
        fitd_row(&data, row)[1] = (double)(row % 2);
    fitd_gmm_options options = mixture_options(run, FITD_VII, 0);
    options.structures |= 1u << FITD_VVI;
    ck_assert_uint_eq(mixture_fit(run, &data, &options).model.components, 2);
    test_run_close(run);
}
END_TEST

START_TEST(a_stray_row_does_not_erase_the_groups)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_groups(run, 301, 3, 2, 9, 2);
    fitd_row(&data, 300)[_i % 3] = pow(100, _i + 1);
    fitd_gmm fit = fit_with_defaults(run, &data, 0).model;
    assert_finds_the_two_groups(run, &fit, &data, 300);
    test_run_close(run);
}
END_TEST

START_TEST(a_rare_flag_keeps_its_variance_and_hides_no_group)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = two_groups(run, 1000, 2, 12);
    for (size_t row = 0; row < 1000; row++)
        fitd_row(&data, row)[1] = row % 100 < 2;
    fitd_gmm fit = fit_with_defaults(run, &data, _i ? 2 : 0).model;
    assert_finds_the_two_groups(run, &fit, &data, 1000);
    ck_assert_double_eq_tol(mixture_covariance(&fit, 0, 1, 1), 0.02 * 0.98, 1e-6);
    test_run_close(run);
}
END_TEST

START_TEST(a_flag_that_has_nothing_to_do_with_the_groups_hides_none)
{
    enum { ROWS = 60 };
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_table(run, ROWS, 2);
    for (uint64_t seed = 0; seed < 20; seed++) {
        random_stream stream = random_open(seed, 0, 0);
        for (size_t i = 0; i < ROWS; i++) {
            fitd_row(&data, i)[0] = mixture_quantile(i / 2, ROWS / 2) + 10 * (double)(i % 2);
            fitd_row(&data, i)[1] = (double)random_below(&stream, 2);
        }
        fitd_gmm_options options = mixture_options(run, _i ? FITD_VVI : FITD_VVV, 0);
        fitd_gmm fit = mixture_fit(run, &data, &options).model;
        ck_assert_uint_eq(fit.components, 2);
        ck_assert_double_eq_tol(fit.means[2] - fit.means[0], 10, 1e-3);
    }
    test_run_close(run);
}
END_TEST

START_TEST(a_thin_line_over_whole_numbers_stays_thin)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_table(run, 100, 2);
    for (size_t row = 0; row < 100; row++)
        memcpy(fitd_row(&data, row),
               (double[]){(double)row, 2 * (double)row + 0.01 * mixture_quantile(row * 37 % 100, 100)},
               2 * sizeof(double));
    const double *matrix = fit_with_defaults(run, &data, 1).model.covariances;
    ck_assert_double_eq_tol(sqrt(matrix[3] - matrix[1] * matrix[1] / matrix[0]), 0.01, 3e-4);
    ck_assert_uint_eq(fitd_warning_count(run), 0);
    test_run_close(run);
}
END_TEST

/* Columns 1 and 3 are constant or follow from 0 and 2. */
START_TEST(constant_and_collinear_columns_change_nothing)
{
    fitd_run *run = test_run_open(1);
    bool collinear = _i < 2;
    fitd_table plain = mixture_groups(run, 200, 2, 2, 3.5, 6), data = mixture_table(run, 200, 4);
    for (size_t row = 0; row < 200; row++) {
        double x = fitd_row(&plain, row)[0], y = fitd_row(&plain, row)[1];
        double cells[] = {x, collinear ? 32 + 1.8 * x : 7, y, collinear && row % 9 ? x - 3 * y : collinear ? NAN : 0};
        memcpy(fitd_row(&data, row), cells, sizeof cells);
    }
    fitd_gmm_options options =
        mixture_options(run, (fitd_gmm_structure[]){FITD_VVV, FITD_EEE, FITD_VII, FITD_VEV}[_i], 0);
    fitd_gmm wanted = mixture_fit(run, &plain, &options).model;
    fitd_gmm_result fit = mixture_fit(run, &data, &options);
    ck_assert(mixture_warned(run, collinear ? "collinear_columns" : "constant_column"));
    ck_assert_uint_eq(fit.model.components, wanted.components);
    const double *before = mixture_score(run, &wanted, &plain).responsibilities;
    const double *after = mixture_score(run, &fit.model, &data).responsibilities;
    for (size_t i = 0; i < 200 * wanted.components; i++)
        ck_assert_double_eq_tol(after[i], before[i], 1e-6);
    ck_assert_double_eq_tol(fit.chosen.log_likelihood, mixture_plain_log_likelihood(&fit.model, &data), 1e-4);
    test_run_close(run);
}
END_TEST

START_TEST(tight_groups_far_apart_are_not_taken_for_collinear)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_table(run, 200, 2);
    for (size_t i = 0; i < 400; i++)
        data.values[i] = 1e6 * (double)(i / 2 % 2) + 1e-3 * mixture_quantile(i / 4 * (i % 2 ? 37 : 1) % 100, 100);
    fitd_gmm_options options = mixture_options(run, FITD_VVV, 2);
    fitd_gmm init = {.structure = FITD_VVV, 2, 2, NULL, data.values, NULL};
    options.init = _i ? &init : NULL;
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    ck_assert_uint_eq(fitd_warning_count(run), 0);
    ck_assert_double_eq_tol(sqrt(mixture_covariance(&fit, 1, 1, 1)), 1e-3, 1e-5);
    test_run_close(run);
}
END_TEST

START_TEST(more_columns_than_rows_still_give_the_groups)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, 21, 40, 1, 0, 8);
    for (size_t i = 0; i < 21 * 40; i++)
        data.values[i] += i / 40 < 6 ? 4 : 0;
    fitd_gmm_options options = mixture_options(run, (fitd_gmm_structure)_i, 2);
    options.starts = 4;
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    ck_assert_int_eq(mixture_warned(run, "collinear_columns"), !fitd_gmm_axis_aligned(fit.structure));
    ck_assert(
        !((_i == FITD_VVV || _i == FITD_EEE) && mixture_warned(run, "not_converged"))); /* their steps are exact */
    const int32_t *labels = mixture_score(run, &fit, &data).labels;
    for (size_t row = 0; row < 21; row++)
        ck_assert_int_eq(labels[row], row < 6);
    test_run_close(run);
}
END_TEST

/* Floored covariances are so ill-conditioned that their rounding moves the likelihood. mixture_fit checks the history. */
START_TEST(rounding_against_a_floor_never_lowers_the_history)
{
    fitd_run *run = test_run_open(2);
    for (uint64_t seed = 0; seed < 150; seed++) {
        fitd_table data = mixture_groups(run, 9, 14, 1, 0, seed);
        fitd_gmm_options options = mixture_options(run, FITD_EEV, 2);
        options.starts = 1;
        mixture_fit(run, &data, &options);
    }
    test_run_close(run);
}
END_TEST

START_TEST(a_search_prefers_what_few_rows_can_determine)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, 30, 60, 1, 0, 8);
    for (size_t i = 0; i < 30 * 60; i++)
        data.values[i] += 4 * (double)(i / 60 % 2);
    fitd_gmm_options options = fitd_gmm_defaults(FITD_MAXIMUM_LIKELIHOOD);
    options.structures = (1u << FITD_GMM_STRUCTURES) - 1;
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    ck_assert(fitd_gmm_axis_aligned(fit.structure));
    assert_finds_the_two_groups(run, &fit, &data, 30);
    test_run_close(run);
}
END_TEST

START_TEST(components_of_init_that_own_no_row_are_moved)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = {9, 1, (double[]){0, 1, 2, 10, 11, 12, 30, 31, 32}, NULL};
    fitd_gmm init = {.structure = FITD_VVV, 3, 1, NULL, (double[]){-1e5, 15, 1e6}, NULL};
    fitd_gmm_options options = fitd_gmm_defaults(FITD_MAXIMUM_LIKELIHOOD);
    options.init = &init;
    fitd_gmm_result fit = mixture_fit(run, &data, &options);
    ck_assert(mixture_warned(run, "empty_component"));
    ck_assert_double_eq_tol(fit.chosen.log_likelihood, 9 * (log(1.0 / 3) - 0.5 * log(2 * M_PI * 2 / 3) - 0.5), 1e-6);
    test_run_close(run);
}
END_TEST

/* Tiny tables of a few repeated values and missing cells. Each must be fitted, or refused for having too few rows. */
START_TEST(degenerate_tables_give_a_model_that_scores_them)
{
    fitd_run *run = test_run_open(1);
    for (uint64_t seed = 0; seed < 24; seed++) {
        fitd_table data = mixture_groups(run, 1 + seed, 1 + seed % 4, 2, 2, seed);
        for (size_t i = 0; i < data.rows * data.columns; i++)
            data.values[i] = round(data.values[i] / (double)(1 + seed % 3));
        fitd_table tail = {data.rows - 1, data.columns, fitd_row(&data, 1), NULL};
        mixture_remove_cells(&tail, seed % 5 == 0 ? 0.3 : 0, seed);
        fitd_gmm_options options = mixture_options(run, (fitd_gmm_structure)_i, seed / 4 % 4);
        options.starts = 2;
        fitd_gmm_result fit;
        if (fitd_gmm_fit(run, &data, &options, &fit) != FITD_OK) {
            ck_assert_msg(strstr(fitd_error_of(run)->detail, "distinct rows"), "seed %d: %s", (int)seed,
                          fitd_error_of(run)->detail);
            fitd_recover(run);
            continue;
        }
        const double *densities = mixture_score(run, &fit.model, &data).log_density;
        double sum = 0;
        for (size_t row = 0; row < data.rows; row++)
            sum += densities[row];
        ck_assert_double_eq_tol(sum, fit.chosen.log_likelihood, 1e-4);
    }
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, rounding_against_a_floor_never_lowers_the_history);
    tcase_add_loop_test(tests, a_coarsely_rounded_normal_stays_one_component, 0, 4);
    tcase_add_loop_test(tests, values_off_the_lattice_do_not_hide_the_rounding, 0, 3);
    tcase_add_test(tests, a_few_tied_values_get_no_component);
    tcase_add_test(tests, point_masses_keep_their_values);
    tcase_add_loop_test(tests, a_small_point_mass_beside_a_group_gets_one_component, 0, 10);
    tcase_add_loop_test(tests, a_stray_row_takes_no_other_row_with_it, 0, 4);
    tcase_add_test(tests, round_components_gain_nothing_by_shrinking_onto_a_flag);
    tcase_add_loop_test(tests, a_stray_row_does_not_erase_the_groups, 0, 5);
    tcase_add_loop_test(tests, a_rare_flag_keeps_its_variance_and_hides_no_group, 0, 2);
    tcase_add_test(tests, a_thin_line_over_whole_numbers_stays_thin);
    tcase_add_loop_test(tests, constant_and_collinear_columns_change_nothing, 0, 4);
    tcase_add_loop_test(tests, tight_groups_far_apart_are_not_taken_for_collinear, 0, 2);
    tcase_add_test(tests, a_search_prefers_what_few_rows_can_determine);
    tcase_add_loop_test(tests, more_columns_than_rows_still_give_the_groups, 0, FITD_GMM_STRUCTURES);
    tcase_add_test(tests, components_of_init_that_own_no_row_are_moved);
    tcase_add_loop_test(tests, degenerate_tables_give_a_model_that_scores_them, 0, FITD_GMM_STRUCTURES);
    tcase_add_loop_test(tests, a_flag_that_has_nothing_to_do_with_the_groups_hides_none, 0, 2);
}
