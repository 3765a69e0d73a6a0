/* Fisher scoring's addition to the EM step, against integrals over one column. */
#include <math.h>
#include <string.h>

#include <gsl/gsl_linalg.h>

#include "gmm/families/gaussian/information.h"
#include "support/mixtures.h"

enum { PARTS = 2, SIZE = 3 * PARTS };
static const double WEIGHTS[PARTS] = {0.3, 0.7}, VARIANCES[PARTS] = {0.5, 2};
static const double GRADIENT[SIZE] = {0.7, -0.3, 1, -0.5, 0.4, 0.2}; /* by weights, means and variances */
static const double DAMPING = 0.02;

/* Solves ((1 − labelled) F + labelled C) step = GRADIENT, with both informations by the midpoint rule. */
static void scoring_step(const double *means, double labelled, double *step)
{
    static const double WIDTH = 0.01;
    double matrix[SIZE * SIZE] = {0};
    for (int point = -2000; point < 2000; point++) {
        double x = point * WIDTH, parts[PARTS], scores[SIZE];
        for (size_t k = 0; k < PARTS; k++) {
            double t = x - means[k], v = VARIANCES[k];
            parts[k] = WEIGHTS[k] * exp(-t * t / (2 * v)) / sqrt(2 * M_PI * v);
            scores[k] = 1 / WEIGHTS[k];
            scores[PARTS + k] = t / v;
            scores[2 * PARTS + k] = (t * t - v) / (2 * v * v);
        }
        for (size_t i = 0; i < SIZE; i++)
            for (size_t j = 0; j < SIZE; j++)
                matrix[i * SIZE + j] +=
                    WIDTH * parts[i % PARTS] * scores[i] * scores[j] *
                    ((1 - labelled) * parts[j % PARTS] / (parts[0] + parts[1]) + labelled * (i % PARTS == j % PARTS));
    }
    gsl_matrix_view view = gsl_matrix_view_array(matrix, SIZE, SIZE);
    gsl_vector_view solution = gsl_vector_view_array(memcpy(step, GRADIENT, sizeof GRADIENT), SIZE);
    gsl_linalg_cholesky_decomp1(&view.matrix);
    gsl_linalg_cholesky_svx(&view.matrix, &solution.vector);
}

/* The same two components in the last of `columns`. In the others they are alike, and the gradient is 0. */
static void extra_step(fitd_gmm_structure structure, size_t columns, double cycles, const double *means, double *extra)
{
    fitd_run *run = test_run_open(2);
    fitd_gmm model, step;
    model_make(run, &(fitd_gmm){.columns = columns}, structure, PARTS, &model);
    model_make(run, &(fitd_gmm){.columns = columns}, structure, PARTS, &step);
    memset(model.weights, 0, model_doubles(&model) * sizeof(double));
    memset(step.weights, 0, model_doubles(&step) * sizeof(double));
    size_t last = columns - 1, stride = model_variance_stride(&model);
    for (size_t k = 0; k < PARTS; k++) {
        model.weights[k] = WEIGHTS[k];
        model_mean(&model, k)[last] = means[k];
        for (size_t j = 0; j < columns; j++)
            model_covariance(&model, k)[j * stride] = j == last ? VARIANCES[k] : 3;
        step.weights[k] = GRADIENT[k];
        model_mean(&step, k)[last] = GRADIENT[PARTS + k];
        model_covariance(&step, k)[last * stride] = GRADIENT[2 * PARTS + k];
    }
    information own;
    ck_assert_int_eq(information_make(run, &model, cycles, &own), FITD_OK);
    ck_assert_uint_eq(own.directions, cycles < INFINITY ? 1 : columns);
    information_estimate(run, &model, &own);
    ck_assert(information_serves(&own, &model));
    ck_assert(information_extra_step(&own, DAMPING, &step));
    for (size_t k = 0; k < PARTS; k++) {
        extra[k] = step.weights[k];
        extra[PARTS + k] = model_mean(&step, k)[last];
        extra[2 * PARTS + k] = model_covariance(&step, k)[last * stride];
    }
    model_mean(&model, 0)[last] += 1;
    ck_assert(!information_serves(&own, &model));
    test_run_close(run);
}

/* With all directions, with diagonal covariances, and with only the direction between the two. The estimate rests on
 * some hundred points, so it is good to about a fifth. */
START_TEST(overlapping_components_get_the_step_of_fisher_scoring)
{
    double means[PARTS] = {0, 2}, scoring[SIZE], plain[SIZE], extra[SIZE], error = 0, length = 0, plain_length = 0;
    scoring_step(means, DAMPING / (1 + DAMPING), scoring);
    scoring_step(means, 1, plain);
    extra_step(_i == 1 ? FITD_VVI : FITD_VVV, _i == 2 ? 12 : 2, _i == 2 ? 1e6 : INFINITY, means, extra);
    for (size_t i = 0; i < SIZE; i++) {
        error = hypot(error, plain[i] + extra[i] - scoring[i]);
        length = hypot(length, scoring[i]);
        plain_length = hypot(plain_length, plain[i]);
    }
    ck_assert_double_gt(length, 3 * plain_length); /* or no addition at all would pass */
    ck_assert_double_lt(error, length / 5);
}
END_TEST

START_TEST(components_that_stand_apart_get_nothing)
{
    double extra[SIZE];
    extra_step(FITD_VVV, 3, INFINITY, (double[]){0, 40}, extra);
    for (size_t i = 0; i < SIZE; i++)
        ck_assert_double_eq_tol(extra[i], 0, 1e-9);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, overlapping_components_get_the_step_of_fisher_scoring, 0, 3);
    tcase_add_test(tests, components_that_stand_apart_get_nothing);
}
