/* Student's t, categories, logarithms and point masses, against their formulas and published fits. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "support/mixtures.h"

static double log_likelihood(fitd_run *run, const fitd_gmm *model, const fitd_table *data)
{
    const double *densities = mixture_score(run, model, data).log_density;
    double sum = 0;
    for (size_t row = 0; row < data->rows; row++)
        sum += densities[row];
    return sum;
}

/* A margin of a multivariate t is a t with the same degrees of freedom, and a cell given one other has one more. */
START_TEST(student_s_densities_and_imputed_cells_are_the_textbook_s)
{
    fitd_run *run = test_run_open(1);
    double nu = 5;
    fitd_gmm model = {FITD_VVV, 1, 2, (double[]){1}, (double[]){1, 0}, (double[]){4, 1, 1, 1}, .heavy_tails = true,
                      &nu};
    fitd_gmm_scores scores = mixture_score(run, &model, &(fitd_table){2, 2, (double[]){5, NAN, 5, 3}, NULL});
    double margin = log(gsl_ran_tdist_pdf(2, nu) / 2), scale = sqrt(0.75 * (nu + 4) / (nu + 1));
    ck_assert_double_eq_tol(scores.log_density[0], margin, 1e-12);
    ck_assert_double_eq_tol(scores.log_density[1], margin + log(gsl_ran_tdist_pdf(2 / scale, nu + 1) / scale), 1e-12);
    ck_assert_double_eq_tol(scores.imputed[1], 1, 1e-12);
    ck_assert_double_eq_tol(scores.imputed_sd[1], scale * sqrt((nu + 1) / (nu - 1)), 1e-12);
    /* In two columns, P(δ² > x) is (1 + x / ν)^(−ν/2). Here δ² is 4 + 4 / 0.75. */
    ck_assert_double_eq_tol(scores.tail_probability[1], pow(1 + (4 + 4 / 0.75) / nu, -nu / 2), 1e-9);
    test_run_close(run);
}
END_TEST

static fitd_table heavy_groups(fitd_run *run, size_t rows, double missing)
{
    fitd_table data = mixture_groups(run, rows, 3, 1, 0, 1);
    random_stream stream = random_open(1, 0, 0);
    for (size_t row = 0; row < rows; row++) {
        double widening = sqrt(4 / random_chi_squared(&stream, 4)) * (row % 2 ? 1 : 1.5);
        for (size_t j = 0; j < 3; j++)
            fitd_row(&data, row)[j] = widening * fitd_row(&data, row)[j] + 6 * (double)(row % 2);
    }
    mixture_remove_cells(&data, missing, 1);
    return data;
}

/* mixture_fit holds every raw step of plain EM to rising. */
START_TEST(student_s_steps_rise_to_a_maximum_for_every_structure)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = heavy_groups(run, 300, _i < FITD_GMM_STRUCTURES ? 0 : 0.15);
    fitd_gmm_options options = mixture_options(run, (fitd_gmm_structure)(_i % FITD_GMM_STRUCTURES), 2);
    options.tails = FITD_TAILS_HEAVY;
    options.accelerate = false;
    options.tolerance = 1e-12;
    options.starts = 1;
    fitd_gmm_result fit = mixture_fit(run, &data, &options);
    ck_assert(fit.chosen.converged);
    double best = log_likelihood(run, &fit.model, &data);
    ck_assert_double_eq_tol(best, fit.chosen.log_likelihood, 1e-8);
    /* Every structure allows these: a mean, the degrees of freedom, and all covariances together. */
    double *parts[] = {fit.model.means + 1, fit.model.degrees_of_freedom, fit.model.covariances};
    for (size_t i = 0; i < 6; i++) {
        size_t count = i < 4 ? 1 : 2 * fitd_gmm_covariance_size(&fit.model);
        double factor = i % 2 ? 1.003 : 0.997;
        for (size_t at = 0; at < count; at++)
            parts[i / 2][at] = i < 2 ? parts[0][0] + (factor - 1) : parts[i / 2][at] * factor;
        ck_assert_double_lt(log_likelihood(run, &fit.model, &data), best);
        for (size_t at = 0; at < count; at++)
            parts[i / 2][at] = i < 2 ? parts[0][0] - (factor - 1) : parts[i / 2][at] / factor;
    }
    test_run_close(run);
}
END_TEST

/* Stouffer and Toby's (1951) four items, with the two classes of Goodman (1974). poLCA has −504.468. */
START_TEST(latent_classes_are_the_published_ones)
{
    static const double COUNTS[16] = {42, 23, 6, 25, 6, 24, 7, 38, 1, 4, 1, 6, 2, 9, 2, 20};
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_table(run, 16, 4);
    for (size_t at = 0; at < 64; at++)
        data.values[at] = (double)(at / 4 >> (3 - at % 4) & 1);
    data.levels = _i ? (size_t[]){2, 2, 2, 2} : NULL;
    fitd_gmm_options options = fitd_gmm_defaults(_i ? FITD_MAXIMUM_LIKELIHOOD : FITD_AUTOMATIC);
    options.row_weights = COUNTS;
    fitd_gmm_result fit = mixture_fit(run, &data, &options);
    ck_assert_uint_eq(fit.chosen.free_parameters, 9);
    ck_assert_double_eq_tol(fit.chosen.log_likelihood, -504.468, 1e-3);
    ck_assert_double_eq_tol(fit.model.weights[0], 0.279, 2e-3);
    ck_assert_double_eq_tol(fit.model.probabilities[0], 0.993, 2e-3);
    test_run_close(run);
}
END_TEST

/* Two components over a category of three levels and an amount that is often 0. */
static fitd_gmm mixed_model(fitd_run *run)
{
    static const double ZERO[] = {0};
    static const fitd_gmm_column ABOUT[] = {{.count = 3}, {true, true, 1, ZERO}};
    static double weights[] = {0.4, 0.6}, means[] = {0, 2}, variances[] = {1, 0.25};
    static double probabilities[] = {0.7, 0.2, 0.1, 0.5, 0.5, 0.1, 0.3, 0.6, 0.1, 0.9};
    fitd_gmm model = {FITD_VVI, 2, 1, weights, means, variances, .probabilities = probabilities};
    assert_ok(run, fitd_gmm_lay_out(run, ABOUT, 2, &model));
    return model;
}

START_TEST(a_mixed_row_s_density_and_imputed_cells_follow_the_formulas)
{
    fitd_run *run = test_run_open(1);
    fitd_gmm model = mixed_model(run);
    fitd_table data = {4, 2, (double[]){2, 3, NAN, 0, 0, NAN, 1, -4}, (size_t[]){3, 0}};
    fitd_gmm_scores scores = mixture_score(run, &model, &data);
    double density =
        0.4 * 0.1 * 0.5 * gsl_ran_lognormal_pdf(3, 0, 1) + 0.6 * 0.6 * 0.9 * gsl_ran_lognormal_pdf(3, 2, 0.5);
    ck_assert_double_eq_tol(scores.log_density[0], log(density), 1e-12);
    ck_assert_double_eq_tol(scores.log_density[1], log(0.4 * 0.5 + 0.6 * 0.1), 1e-12);
    ck_assert_double_eq(scores.imputed[2], 0);
    ck_assert_double_eq(scores.imputed[3], 0);
    double first = 0.28 / 0.34 * 0.5, second = 0.06 / 0.34 * 0.9, mean = first * exp(0.5) + second * exp(2.125);
    ck_assert_double_eq_tol(scores.imputed[5], mean, 1e-12);
    ck_assert_double_eq_tol(scores.imputed_sd[5], sqrt(first * exp(2) + second * exp(4.5) - mean * mean), 1e-12);
    ck_assert_double_eq(scores.tail_probability[3], 0);
    fitd_gmm_warn_of_cells(run, &model, &data);
    ck_assert(mixture_warned(run, "outside_log_scale"));
    test_run_close(run);
}
END_TEST

START_TEST(a_mixed_model_is_found_again_from_its_own_rows)
{
    enum { ROWS = 30000 };
    fitd_run *run = test_run_open(2);
    fitd_gmm model = mixed_model(run);
    const fitd_gmm_scorer *scorer;
    fitd_table data = mixture_table(run, ROWS, 2);
    int32_t *known = fitd_alloc(run, ROWS, sizeof *known);
    assert_ok(run, fitd_gmm_prepare(run, &model, &scorer));
    assert_ok(run, fitd_gmm_sample(run, scorer, 1, 0, ROWS, data.values, known));
    for (size_t row = 0; row < ROWS; row++) {
        ck_assert_double_ge(fitd_row(&data, row)[1], 0);
        known[row] = row % 10 ? -1 : known[row];
    }
    data.levels = (size_t[]){3, 0};
    mixture_remove_cells(&data, 0.1, 1);
    fitd_gmm_options options = fitd_gmm_defaults(FITD_AUTOMATIC);

    options.transforms = (fitd_transform[]){FITD_TRANSFORM_NONE, FITD_TRANSFORM_LOG};
    options.known_labels = known;
    options.classes = 2;
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    ck_assert(fit.about[1].logged && fit.about[1].count == 1);
    for (size_t i = 0; i < 10; i++) {
        ck_assert_double_eq_tol(fit.probabilities[i], model.probabilities[i], 0.02);
        ck_assert_double_eq_tol(fit.means[i % 2], model.means[i % 2], 0.05);
    }
    test_run_close(run);
}
END_TEST

/* Rows from the model itself: Gaussian groups, Student's, and Gaussian ones with categories. */
START_TEST(tail_probabilities_are_uniform_under_the_model)
{
    enum { ROWS = 20000 };
    fitd_run *run = test_run_open(1);
    fitd_table data = heavy_groups(run, 3000, 0), drawn = mixture_table(run, ROWS, 3);
    for (size_t row = 0; _i == 2 && row < data.rows; row++)
        fitd_row(&data, row)[2] = (double)(row * row % 7 % 4);
    data.levels = drawn.levels = _i == 2 ? (size_t[]){0, 0, 4} : NULL;
    fitd_gmm_options options = mixture_options(run, FITD_VVV, 2);
    options.tails = _i == 1 ? FITD_TAILS_HEAVY : FITD_TAILS_NORMAL;
    fitd_gmm model = mixture_fit(run, &data, &options).model;
    const fitd_gmm_scorer *scorer;
    assert_ok(run, fitd_gmm_prepare(run, &model, &scorer));
    assert_ok(run, fitd_gmm_sample(run, scorer, 1, 0, ROWS, drawn.values, NULL));
    const double *tails = mixture_score(run, &model, &drawn).tail_probability;
    double rare = 0, usual = 0;
    for (size_t row = 0; row < ROWS; row++) {
        rare += (tails[row] < 0.01) / (double)ROWS;
        usual += (tails[row] < 0.5) / (double)ROWS;
    }
    ck_assert_double_eq_tol(rare, 0.01, 0.004);
    ck_assert_double_eq_tol(usual, 0.5, 0.03);
    test_run_close(run);
}
END_TEST

/* Without allowing for the estimate, 7% of new rows would be under 0.01. */
START_TEST(new_rows_raise_few_false_alarms_after_a_fit_to_few)
{
    enum { FITTED = 200, ROWS = 6000, COLUMNS = 30 };
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_groups(run, FITTED + ROWS, COLUMNS, 1, 0, 3), few = {FITTED, COLUMNS, data.values, NULL};
    fitd_gmm_options options = mixture_options(run, _i == 1 ? FITD_VVI : FITD_VVV, 1);
    options.method = _i == 2 ? FITD_AUTOMATIC : FITD_MAXIMUM_LIKELIHOOD;
    random_stream stream = random_open(1, 0, 0);
    for (size_t at = 0; _i == 1 && at < data.rows * COLUMNS; at++)
        data.values[at] = random_normal(&stream);
    fitd_gmm model = mixture_fit(run, &few, &options).model;
    const double *tails = mixture_score(run, &model, &data).tail_probability;
    double alarms = 0;
    for (size_t row = FITTED; row < data.rows; row++)
        alarms += (tails[row] < 0.01) / (double)ROWS;
    ck_assert_double_eq_tol(alarms, 0.012, 0.008);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, student_s_densities_and_imputed_cells_are_the_textbook_s);
    tcase_add_loop_test(tests, student_s_steps_rise_to_a_maximum_for_every_structure, 0, 2 * FITD_GMM_STRUCTURES);
    tcase_add_loop_test(tests, latent_classes_are_the_published_ones, 0, 2);
    tcase_add_test(tests, a_mixed_row_s_density_and_imputed_cells_follow_the_formulas);
    tcase_add_test(tests, a_mixed_model_is_found_again_from_its_own_rows);
    tcase_add_loop_test(tests, tail_probabilities_are_uniform_under_the_model, 0, 3);
    tcase_add_loop_test(tests, new_rows_raise_few_false_alarms_after_a_fit_to_few, 0, 3);
}
