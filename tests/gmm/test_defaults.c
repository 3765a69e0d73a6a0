/* What a fit finds when it is given only the data, or only a count. */
#include <math.h>

#include "support/mixtures.h"

static const unsigned ALL_STRUCTURES = (1u << FITD_GMM_STRUCTURES) - 1;

/* The best optima known for these tables that have no spike. */
START_TEST(every_seed_finds_the_best_known_optimum)
{
    static const struct {
        const char *name;
        size_t first, columns, components;
        double log_likelihood;
    } CASES[] = {{"galaxies", 0, 1, 3, -203.179},
                 {"crabs", 2, 5, 2, -1354.157},
                 {"iris", 0, 4, 3, -180.186},
                 {"faithful", 0, 2, 2, -1130.264}};
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_example(run, CASES[_i].name, CASES[_i].first, CASES[_i].columns);
    fitd_gmm_options options = mixture_options(run, FITD_VVV, CASES[_i].components);
    for (options.seed = 0; options.seed < 20; options.seed++)
        ck_assert_double_eq_tol(mixture_fit(run, &data, &options).chosen.log_likelihood, CASES[_i].log_likelihood,
                                2e-3);
    test_run_close(run);
}
END_TEST

/* The choices and BICs are those of Mclust with its defaults. */
START_TEST(the_search_chooses_as_mclust_does)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = _i ? mixture_example(run, "iris", 0, 4) : mixture_example(run, "faithful", 0, 2);
    fitd_gmm_options options = fitd_gmm_defaults(FITD_MAXIMUM_LIKELIHOOD);
    options.structures = ALL_STRUCTURES;
    fitd_gmm_result fit = mixture_fit(run, &data, &options);
    ck_assert_int_eq(fit.model.structure, _i ? FITD_VEV : FITD_EEE);
    ck_assert_uint_eq(fit.model.components, _i ? 2 : 3);
    ck_assert_double_le(fit.chosen.criteria[FITD_BIC], _i ? 561.7286 : 2314.317);
    test_run_close(run);
}
END_TEST

START_TEST(icl_prefers_groups_that_do_not_overlap)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_table(run, 2000, 1);
    for (size_t i = 0; i < 2000; i++)
        data.values[i] = mixture_quantile(i / 2, 1000) + 2.3 * (double)(i % 2);
    fitd_gmm_options options = fitd_gmm_defaults(FITD_MAXIMUM_LIKELIHOOD);
    ck_assert_uint_eq(mixture_fit(run, &data, &options).model.components, 2);
    options.criterion = FITD_ICL;
    ck_assert_uint_eq(mixture_fit(run, &data, &options).model.components, 1);
    test_run_close(run);
}
END_TEST

static fitd_table grid_of_groups(fitd_run *run, size_t groups, size_t each)
{
    fitd_table data = mixture_groups(run, groups * each, 2, 1, 0, 4);
    for (size_t row = 0; row < data.rows; row++) {
        size_t across = row % groups % 7, down = row % groups / 7;
        fitd_row(&data, row)[0] += 12 * (double)across;
        fitd_row(&data, row)[1] += 12 * (double)down;
    }
    return data;
}

START_TEST(the_search_goes_past_nine_and_says_where_it_ends)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = grid_of_groups(run, _i ? 35 : 13, 40);
    fitd_gmm_options options = mixture_options(run, _i == 2 ? FITD_VVV : FITD_EEE, 0);
    ck_assert_uint_eq(mixture_fit(run, &data, &options).model.components, _i ? FITD_GMM_MAX_SEARCHED : 13);
    ck_assert_int_eq(mixture_warned(run, "search_limit"), _i > 0);
    test_run_close(run);
}
END_TEST

START_TEST(each_of_many_groups_gets_one_component)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = grid_of_groups(run, 70, 30);
    fitd_gmm_options options = mixture_options(run, FITD_VVI, 70);
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    for (size_t k = 0; k < 70; k++)
        ck_assert_double_eq_tol(fit.weights[k], 1.0 / 70, 1e-4);
    test_run_close(run);
}
END_TEST

START_TEST(a_small_distant_group_survives_the_sample_of_a_large_table)
{
    enum { ROWS = 60000, SMALL = 12 };
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, ROWS, 3, 3, 5, 11);
    for (size_t i = 0; i < SMALL; i++)
        fitd_row(&data, 3 * (1000 * i + 1))[2] += 25;
    fitd_gmm_options options = mixture_options(run, FITD_VVV, _i ? 4 : 0);
    options.seed = (uint64_t)_i;
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    ck_assert_uint_eq(fit.components, 4);
    double smallest = fmin(fmin(fit.weights[0], fit.weights[1]), fmin(fit.weights[2], fit.weights[3]));
    ck_assert_double_eq_tol(smallest * ROWS, SMALL, 0.01);
    test_run_close(run);
}
END_TEST

/* A small sample of these fits its own noise. EM from the true groups shows what there is to find. */
START_TEST(overlapping_groups_in_many_columns_are_found_in_a_large_table)
{
    enum { ROWS = 12000, COLUMNS = 12, GROUPS = 4 };
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, ROWS, COLUMNS, GROUPS, 1.2, (uint64_t)_i);
    fitd_gmm truth = {.structure = FITD_VVV, GROUPS, COLUMNS, NULL, mixture_table(run, GROUPS, COLUMNS).values, NULL};
    for (size_t i = 0; i < ROWS * COLUMNS; i++)
        truth.means[i % (GROUPS * COLUMNS)] += data.values[i] * GROUPS / ROWS;
    fitd_gmm_options options = mixture_options(run, FITD_VVV, GROUPS);
    double found = mixture_fit(run, &data, &options).chosen.log_likelihood;
    options.init = &truth;
    ck_assert_double_ge(found, mixture_fit(run, &data, &options).chosen.log_likelihood - 0.01);
    test_run_close(run);
}
END_TEST

START_TEST(a_few_wild_rows_in_a_large_table_cut_no_group)
{
    enum { ROWS = 30000, WILD = 6 };
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, ROWS + WILD, 3, 2, 12, 5), wild = mixture_groups(run, WILD, 3, 1, 0, 6);
    for (size_t i = 0; i < WILD * 3; i++)
        fitd_row(&data, ROWS)[i] = 1000 * wild.values[i];
    fitd_gmm_options options = fitd_gmm_defaults(FITD_MAXIMUM_LIKELIHOOD);
    options.seed = (uint64_t)_i;
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    const int32_t *labels = mixture_score(run, &fit, &data).labels;
    size_t wrong = 0;
    for (size_t row = 0; row < ROWS; row++)
        wrong += labels[row] != labels[row % 2];
    ck_assert_int_ne(labels[0], labels[1]);
    ck_assert_uint_eq(wrong, 0);
    test_run_close(run);
}
END_TEST

START_TEST(a_few_known_labels_name_the_components)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_example(run, "iris", 0, 4);
    int32_t known[150];
    for (size_t row = 0; row < 150; row++)
        known[row] = row % 25 == 3 ? (int32_t)(2 - row / 50) : -1;
    fitd_gmm_options options = fitd_gmm_defaults(FITD_MAXIMUM_LIKELIHOOD);
    options.known_labels = known;
    options.classes = 3;
    fitd_gmm fit = mixture_fit(run, &data, &options).model;
    const int32_t *labels = mixture_score(run, &fit, &data).labels;
    size_t right = 0;
    for (size_t row = 0; row < 150; row++)
        right += (size_t)labels[row] == 2 - row / 50;
    ck_assert_uint_ge(right, 145); /* as mclust's full covariances have it */
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_seed_finds_the_best_known_optimum, 0, 4);
    tcase_add_loop_test(tests, the_search_chooses_as_mclust_does, 0, 2);
    tcase_add_test(tests, icl_prefers_groups_that_do_not_overlap);
    tcase_add_loop_test(tests, the_search_goes_past_nine_and_says_where_it_ends, 0, 3);
    tcase_add_test(tests, each_of_many_groups_gets_one_component);
    tcase_add_loop_test(tests, a_small_distant_group_survives_the_sample_of_a_large_table, 0, 4);
    tcase_add_loop_test(tests, overlapping_groups_in_many_columns_are_found_in_a_large_table, 0, 2);
    tcase_add_loop_test(tests, a_few_wild_rows_in_a_large_table_cut_no_group, 0, 4);
    tcase_add_test(tests, a_few_known_labels_name_the_components);
}
