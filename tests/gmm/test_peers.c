/* EM from a given start, against what scikit-learn and mclust reach from it. The scripts in peers/ made the figures. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <cjson/cJSON.h>

#include "support/mixtures.h"
#include "support/service.h"

static cJSON *read_figures(const char *path)
{
    char *text = test_read_file(path, NULL);
    cJSON *figures = cJSON_Parse(text);
    free(text);
    ck_assert_ptr_nonnull(figures);
    return figures;
}

static double figure(const cJSON *figures, const char *name, size_t index)
{
    const cJSON *item = cJSON_GetObjectItem(figures, name);
    return cJSON_GetNumberValue(cJSON_IsArray(item) ? cJSON_GetArrayItem(item, (int)index) : item);
}

static fitd_table cells_of_the_script(fitd_run *run, size_t rows, size_t columns, size_t count)
{
    fitd_table data = mixture_table(run, rows, columns);
    uint64_t state = 1;
    for (size_t i = 0; i < rows * columns; i++) {
        double total = 0;
        for (int twice = 0; twice < 2; twice++)
            total += (double)(state = state * 48271 % 2147483647) / 2147483647;
        size_t row = i / columns, column = i % columns;
        data.values[i] =
            total + 0.5 * (double)(row % count) * (column % 3 == 0) + (column ? 0.5 * data.values[i - 1] : 0);
    }
    return data;
}

START_TEST(textbook_steps_are_those_of_scikit_learn)
{
    fitd_run *run = test_run_open(2);
    cJSON *cases = read_figures("tests/gmm/peers/scikit-learn.json"), *wanted = cJSON_GetArrayItem(cases, _i);
    size_t d = (size_t)figure(wanted, "columns", 0), count = (size_t)figure(wanted, "components", 0);
    fitd_table data = cells_of_the_script(run, (size_t)figure(wanted, "rows", 0), d, count);
    fitd_gmm_structure structure = FITD_EII;
    while (strcmp(fitd_gmm_structure_name(structure), cJSON_GetObjectItem(wanted, "covariance")->valuestring) != 0)
        structure++;
    fitd_gmm init = {.structure = FITD_VVI, count, d, NULL, data.values, mixture_table(run, count, d).values};
    for (size_t i = 0; i < count * d; i++)
        init.covariances[i] = 1;
    fitd_gmm_options options = mixture_options(run, structure, 0);
    options.init = &init;
    options.accelerate = false;
    options.tolerance = 0;
    options.max_iterations = 6;
    options.regularization = figure(wanted, "regularization", 0);
    fitd_gmm_result fit = mixture_fit(run, &data, &options);

    ck_assert_uint_eq(fit.iterations, 6);
    for (size_t i = 0; i <= fit.iterations; i++)
        ck_assert_double_eq_tol(fit.history[i] / (double)data.rows, figure(wanted, "history", i), 1e-9);
    size_t size = fitd_gmm_covariance_size(&fit.model);
    for (size_t i = 0; i < count * size; i++) {
        size_t place = structure == FITD_EEE ? i % size : structure == FITD_VII ? i / size : i;
        ck_assert_double_eq_tol(fit.model.covariances[i], figure(wanted, "covariances", place), 1e-9);
        ck_assert_double_eq_tol(fit.model.means[i % (count * d)], figure(wanted, "means", i % (count * d)), 1e-9);
        ck_assert_double_eq_tol(fit.model.weights[i % count], figure(wanted, "weights", i % count), 1e-9);
    }
    cJSON_Delete(cases);
    test_run_close(run);
}
END_TEST

/* The moments of groups that are fifty rows each. */
static fitd_gmm known_groups(fitd_run *run, const fitd_table *data)
{
    size_t d = data->columns, count = data->rows / 50;
    fitd_gmm groups = {.structure = FITD_VVV,
                       count,
                       d,
                       NULL,
                       mixture_table(run, count, d).values,
                       mixture_table(run, count, d * d).values};
    for (size_t i = 0; i < data->rows * d; i++)
        groups.means[i / d / 50 * d + i % d] += data->values[i] / 50;
    for (size_t row = 0; row < data->rows; row++) {
        const double *x = fitd_row(data, row), *mean = groups.means + row / 50 * d;
        for (size_t i = 0; i < d * d; i++)
            groups.covariances[row / 50 * d * d + i] += (x[i / d] - mean[i / d]) * (x[i % d] - mean[i % d]) / 50;
    }
    return groups;
}

START_TEST(each_structure_reaches_the_likelihood_of_mclust)
{
    fitd_run *run = test_run_open(1);
    bool iris = _i < FITD_GMM_STRUCTURES;
    fitd_gmm_structure structure = (fitd_gmm_structure)(_i % FITD_GMM_STRUCTURES);
    cJSON *figures = read_figures("tests/gmm/peers/mclust.json");
    fitd_table data = iris ? mixture_example(run, "iris", 0, 4) : mixture_example(run, "crabs", 2, 5);
    fitd_gmm init = known_groups(run, &data);
    fitd_gmm_options options = mixture_options(run, structure, 0);
    options.init = &init;
    double wanted = figure(figures, iris ? "iris" : "crabs", structure);
    ck_assert_double_ge(mixture_fit(run, &data, &options).chosen.log_likelihood, wanted - 1e-4);
    options.accelerate = false; /* a leap may land at a higher optimum */
    fitd_gmm_result fit = mixture_fit(run, &data, &options);
    ck_assert_double_ge(fit.chosen.log_likelihood, wanted - 1e-4);
    ck_assert_double_eq_tol(fit.chosen.log_likelihood, mixture_plain_log_likelihood(&fit.model, &data), 1e-8);
    /* For VVE mclust stops lower, by 1.2 on iris. */
    if (structure != FITD_VVE)
        ck_assert_double_le(fit.chosen.log_likelihood, wanted + 1e-3);
    cJSON_Delete(figures);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, textbook_steps_are_those_of_scikit_learn, 0, 24);
    tcase_add_loop_test(tests, each_structure_reaches_the_likelihood_of_mclust, 0, 2 * FITD_GMM_STRUCTURES);
}
