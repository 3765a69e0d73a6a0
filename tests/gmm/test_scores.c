/* Missing cells, imputation, tail probabilities and samples, against their formulas. */
#include <math.h>
#include <string.h>

#include "support/mixtures.h"

/* Anderson's (1957) closed form: the second column follows from its regression on the first over the complete rows. */
START_TEST(one_gaussian_with_a_monotone_pattern_has_its_closed_form)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = {6, 2, (double[]){0, 0, 1, 2, 2, 1, 3, 3, 4, NAN, 5, NAN}, NULL};
    fitd_gmm_options options = mixture_options(run, FITD_VVV, 1);
    options.tolerance = 1e-13;
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    double slope = 0.8, residual = 0.45, variance = 35.0 / 12;
    ck_assert_double_eq_tol(fit.means[1], 1.5 + slope * (2.5 - 1.5), 1e-5);
    ck_assert_double_eq_tol(fit.covariances[1], slope * variance, 1e-5);
    ck_assert_double_eq_tol(fit.covariances[3], residual + slope * slope * variance, 1e-5);
    test_run_close(run);
}
END_TEST

START_TEST(no_nudge_of_a_fit_with_missing_cells_raises_its_likelihood)
{
    fitd_run *run = test_run_open(1);
    size_t d = _i < 2 ? 4 : 13;
    fitd_table data = mixture_groups(run, 250, d, 2, 3, 5);
    mixture_remove_cells(&data, 0.2, 5);
    fitd_gmm_options options = mixture_options(run, _i % 2 ? FITD_VVI : FITD_VVV, 2);
    options.tolerance = 1e-12;
    options.starts = 1;
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    double best = mixture_plain_log_likelihood(&fit, &data);
    size_t size = fitd_gmm_covariance_size(&fit);
    for (size_t i = 0; i < 4 * d; i++) {
        /* A mean, a variance, or a covariance with the first column and its twin. */
        size_t j = i / 4, twin = size > d ? j * d : j;
        double nudge = i % 2 ? 1e-3 : -1e-3, *first = i % 4 < 2 ? &fit.means[j] : &fit.covariances[j];
        double *second = i % 4 < 2 ? first : &fit.covariances[twin], before = *first;
        *first = *second = before + nudge;
        ck_assert_double_lt(mixture_plain_log_likelihood(&fit, &data), best);
        *first = *second = before;
    }
    test_run_close(run);
}
END_TEST

/* The conditional moments of a row's first missing cell, by summing the density over a grid of its values. */
static void integrate_cell(const fitd_gmm *model, double *row, size_t column, double *mean, double *sd)
{
    double sums[3] = {0};
    for (int point = -200; point <= 200; point++) {
        row[column] = point * 0.1;
        double density = exp(mixture_plain_log_density(model, row));
        sums[0] += density;
        sums[1] += density * row[column];
        sums[2] += density * row[column] * row[column];
    }
    row[column] = NAN;
    *mean = sums[1] / sums[0];
    *sd = sqrt(sums[2] / sums[0] - *mean * *mean);
}

START_TEST(densities_and_imputed_cells_are_the_marginals_and_conditionals)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_groups(run, 130, 5, 3, 2.5, 2);
    fitd_gmm_options options = mixture_options(run, _i ? FITD_VVI : FITD_VVV, 3);
    options.starts = 1;
    fitd_gmm model = mixture_fit(run, &data, &options).model;
    mixture_remove_cells(&data, 0.45, 2);
    fitd_gmm_scores scores = mixture_score(run, &model, &data);
    for (size_t i = 0; i < data.rows * data.columns; i++) {
        double *row = fitd_row(&data, i / 5), mean = data.values[i], sd = 0;
        if (isnan(mean) && i % 3 > 0)
            continue;
        if (isnan(mean))
            integrate_cell(&model, row, i % 5, &mean, &sd);
        ck_assert_double_eq_tol(scores.log_density[i / 5], mixture_plain_log_density(&model, row), 1e-10);
        ck_assert_double_eq_tol(scores.imputed[i], mean, 1e-7);
        ck_assert_double_eq_tol(scores.imputed_sd[i], sd, 1e-7);
    }
    test_run_close(run);
}
END_TEST

START_TEST(a_tail_probability_is_that_of_chi_squared)
{
    fitd_run *run = test_run_open(1);
    fitd_gmm model = {.structure = FITD_VVV, 1, 2, (double[]){1}, (double[]){1, 0}, (double[]){4, 1, 1, 1}};
    fitd_table data = {3, 2, (double[]){3, 2, 5, NAN, NAN, NAN}, NULL};
    const double *tails = mixture_score(run, &model, &data).tail_probability;
    ck_assert_double_eq_tol(tails[0], exp(-4.0 / 2), 1e-12); /* D² = (4 − 8 + 16) / 3, with two degrees of freedom */
    ck_assert_double_eq_tol(tails[1], erfc(2 / M_SQRT2), 1e-12);
    ck_assert_double_eq(tails[2], 1);
    test_run_close(run);
}
END_TEST

START_TEST(a_sample_has_the_moments_of_its_model_however_it_is_cut)
{
    enum { ROWS = 40000 };
    fitd_run *run = test_run_open(1);
    fitd_gmm model = {.structure = FITD_VVV,
                      2,
                      2,
                      (double[]){0.25, 0.75},
                      (double[]){0, 0, 50, -5},
                      (double[]){4, -1, -1, 1, 1, 0.9, 0.9, 1}};
    const fitd_gmm_scorer *scorer;
    fitd_table data = mixture_table(run, ROWS, 2);
    double again[2 * 10];
    assert_ok(run, fitd_gmm_prepare(run, &model, &scorer));
    assert_ok(run, fitd_gmm_sample(run, scorer, 9, 0, ROWS, data.values, NULL));
    assert_ok(run, fitd_gmm_sample(run, scorer, 9, 777, 787, again, NULL));
    ck_assert_mem_eq(again, fitd_row(&data, 777), sizeof again);
    fitd_gmm_options options = mixture_options(run, FITD_VVV, 2);
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    ck_assert_double_eq_tol(fit.weights[0], 0.25, 0.01);
    for (size_t i = 0; i < 8; i++) {
        ck_assert_double_eq_tol(fit.means[i / 2], model.means[i / 2], 0.07);
        ck_assert_double_eq_tol(fit.covariances[i] / model.covariances[i], 1, 0.07);
    }
    test_run_close(run);
}
END_TEST

START_TEST(a_row_whose_density_overflows_is_named)
{
    fitd_run *run = test_run_open(1);
    fitd_gmm model = {.structure = FITD_VVI, 1, 1, (double[]){1}, (double[]){0}, (double[]){1e-200}};
    fitd_table data = {3, 1, (double[]){0, 1, 1e130}, NULL};
    const fitd_gmm_scorer *scorer;
    assert_ok(run, fitd_gmm_prepare(run, &model, &scorer));
    ck_assert_int_eq(fitd_gmm_score(run, scorer, &data, NULL, 0, 3, &(fitd_gmm_scores){0}), FITD_UNUSABLE);
    ck_assert_uint_eq(fitd_error_of(run)->row, 2);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, one_gaussian_with_a_monotone_pattern_has_its_closed_form);
    tcase_add_loop_test(tests, no_nudge_of_a_fit_with_missing_cells_raises_its_likelihood, 0, 4);
    tcase_add_loop_test(tests, densities_and_imputed_cells_are_the_marginals_and_conditionals, 0, 2);
    tcase_add_test(tests, a_tail_probability_is_that_of_chi_squared);
    tcase_add_test(tests, a_sample_has_the_moments_of_its_model_however_it_is_cut);
    tcase_add_test(tests, a_row_whose_density_overflows_is_named);
}
