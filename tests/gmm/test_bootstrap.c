/* The bootstrap: its errors against formulas and mclust, and its intervals and test against the truth of simulations. */
#include <math.h>
#include <stdatomic.h>
#include <string.h>

#include "base/random.h"
#include "support/mixtures.h"

typedef struct summary {
    fitd_gmm_result result;
    double *errors, *intervals; /* of the weights and then the means */
} summary;

static summary bootstrap(fitd_run *run, const fitd_table *data, fitd_gmm_options options, size_t replicates)
{
    options.replicates = replicates;
    summary found = {.result = mixture_fit(run, data, &options)};
    const fitd_gmm_resampled *all = &found.result.resampled;
    size_t components = found.result.model.components, means = components * found.result.model.columns;
    fitd_table figures = mixture_table(run, all->count, components + means);
    for (size_t i = 0; i < all->count; i++)
        memcpy(mempcpy(fitd_row(&figures, i), all->models[i].weights, components * sizeof(double)),
               all->models[i].means, means * sizeof(double));
    assert_ok(run, fitd_summarise_replicates(run, &figures, &found.errors, &found.intervals));
    return found;
}

/* Each row is of the second group with this probability. */
static fitd_table two_groups(fitd_run *run, size_t rows, double share, double gap, uint64_t seed)
{
    fitd_table data = mixture_table(run, rows, 1);
    random_stream stream = random_open(seed, 0, 0);
    for (size_t row = 0; row < rows; row++) {
        double centre = random_uniform(&stream) < share ? gap : 0;
        data.values[row] = centre + random_normal(&stream);
    }
    return data;
}

START_TEST(intervals_are_the_percentiles_and_errors_the_deviation)
{
    fitd_run *run = test_run_open(1);
    fitd_table all = mixture_table(run, 199, 1);
    for (size_t i = 0; i < 199; i++)
        all.values[i] = (double)(i * 7 % 199 + 1);
    double *errors, *intervals;
    assert_ok(run, fitd_summarise_replicates(run, &all, &errors, &intervals));
    ck_assert_double_eq_tol(errors[0], sqrt(199 * 200 / 12.0), 1e-9);
    ck_assert_double_eq_tol(intervals[0], 5, 1e-9);
    ck_assert_double_eq_tol(intervals[1], 195, 1e-9);
    all.rows = 1;
    assert_ok(run, fitd_summarise_replicates(run, &all, &errors, &intervals));
    ck_assert(isnan(errors[0]) && isnan(intervals[1]));
    test_run_close(run);
}
END_TEST

/* With groups far apart a weight is binomial, and a mean is that of its group. A count of 9 is nine times the rows, but a
 * sampling weight of 1.5 is no more rows unless the sum is stated. The last table is large enough to be sampled. */
static const struct {
    size_t rows;
    double weight, observations;
    bool are_scaled;
} SIZES[] = {{400, 1, 400, false},   {400, 9, 3600, false}, {400, 1.5, 400, false},
             {400, 2.5, 1000, true}, {400, 0.5, 200, true}, {8000, 1, 8000, false}};

START_TEST(errors_follow_the_number_of_observations)
{
    fitd_run *run = test_run_open(2);
    size_t rows = SIZES[_i].rows, first = rows / 4;
    fitd_table data = mixture_table(run, rows, 1), weights = mixture_table(run, rows, 1);
    for (size_t row = 0; row < rows; row++) {
        data.values[row] =
            row < first ? mixture_quantile(row, first) : 50 + mixture_quantile(row - first, rows - first);
        weights.values[row] = SIZES[_i].weight;
    }
    fitd_gmm_options options = mixture_options(run, FITD_VVV, 2);
    options.row_weights = weights.values;
    options.weights_are_scaled = SIZES[_i].are_scaled;
    summary found = bootstrap(run, &data, options, 199);
    double n = SIZES[_i].observations, noise = 3 / sqrt(2 * 199.0);
    ck_assert_double_eq_tol(found.errors[0] / sqrt(0.25 * 0.75 / n), 1, noise);
    ck_assert_double_eq_tol(found.errors[2] * sqrt(0.25 * n), 1, noise);
    ck_assert_double_eq_tol(found.errors[3] * sqrt(0.75 * n), 1, noise);
    ck_assert_double_eq_tol(found.result.resampled.stability[0], 1, 1e-9);
    ck_assert_double_eq(found.result.count_test.p_value, 1.0 / 200);
    test_run_close(run);
}
END_TEST

START_TEST(old_faithful_has_the_errors_of_mclust)
{
    static const double MCLUST[] = {0.02862, 0.02862, 0.02934, 0.6073, 0.03233, 0.4618}; /* of 999 replicates */
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_example(run, "faithful", 0, 2);
    summary found = bootstrap(run, &data, mixture_options(run, FITD_VVV, 2), 999);
    for (size_t i = 0; i < sizeof MCLUST / sizeof *MCLUST; i++)
        ck_assert_double_eq_tol(found.errors[i] / MCLUST[i], 1, 3 / sqrt(999.0));
    ck_assert_double_eq_tol(found.result.count_test.statistic, 2 * (1289.797 - 1130.264), 0.01);
    test_run_close(run);
}
END_TEST

/* The bounds of this test and the next are three standard errors of their counts. */
START_TEST(intervals_cover_the_truth)
{
    enum { TABLES = 100 };
    static const double TRUTH[] = {0.6, 0.4, 0, 4};
    size_t covered = 0;
    for (size_t seed = 0; seed < TABLES; seed++) {
        fitd_run *run = test_run_open(2);
        fitd_table data = two_groups(run, 200, TRUTH[1], TRUTH[3], seed);
        summary found = bootstrap(run, &data, mixture_options(run, FITD_EEE, 2), 39);
        for (size_t i = 1; i < 4; i++)
            covered += found.intervals[2 * i] <= TRUTH[i] && TRUTH[i] <= found.intervals[2 * i + 1];
        test_run_close(run);
    }
    ck_assert_double_eq_tol((double)covered / (3 * TABLES), 0.95, 3 * sqrt(0.95 * 0.05 / (3 * TABLES)));
}
END_TEST

START_TEST(p_values_are_uniform_where_there_is_one_group)
{
    enum { TABLES = 150, REPLICATES = 9 };
    double sum = 0, stability = 0;
    for (size_t seed = 0; seed < TABLES; seed++) {
        fitd_run *run = test_run_open(2);
        fitd_table data = mixture_groups(run, 100, 2, 1, 0, seed);
        if (_i)
            mixture_remove_cells(&data, 0.2, seed);
        fitd_gmm_options options = mixture_options(run, FITD_EEE, 2);
        options.seed = seed;
        options.starts = 4;
        summary found = bootstrap(run, &data, options, REPLICATES);
        sum += found.result.count_test.p_value;
        stability += fmin(found.result.resampled.stability[0], found.result.resampled.stability[1]);
        test_run_close(run);
    }
    ck_assert_double_eq_tol(sum / TABLES, 0.5 + 0.5 / (REPLICATES + 1), 3 / sqrt(12 * TABLES));
    ck_assert_double_lt(stability / TABLES, 0.6); /* Hennig's bound for groups that are not to be trusted */
}
END_TEST

START_TEST(one_group_too_few_among_many_is_found_out)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, 600, 2, 12, 8, 1);
    fitd_gmm_options options = mixture_options(run, FITD_VVV, 11);
    double smaller = mixture_fit(run, &data, &options).chosen.log_likelihood;
    fitd_gmm_result result = bootstrap(run, &data, mixture_options(run, FITD_VVV, 12), 19).result;
    ck_assert_double_le(result.count_test.statistic, 2 * (result.chosen.log_likelihood - smaller) + 0.01);
    ck_assert_double_eq(result.count_test.p_value, 1.0 / 20);
    test_run_close(run);
}
END_TEST

START_TEST(any_number_of_threads_gives_the_same_bits)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_groups(run, 200, 2, 3, 3, 1);
    mixture_remove_cells(&data, 0.1, 1);
    summary one = bootstrap(run, &data, mixture_options(run, FITD_VVV, 4), 20);
    double errors[12], stability[4];
    memcpy(errors, one.errors, sizeof errors);
    memcpy(stability, one.result.resampled.stability, sizeof stability);
    test_run_close(run);

    run = test_run_open(5);
    data = mixture_groups(run, 200, 2, 3, 3, 1);
    mixture_remove_cells(&data, 0.1, 1);
    summary many = bootstrap(run, &data, mixture_options(run, FITD_VVV, 4), 20);
    ck_assert_mem_eq(many.errors, errors, sizeof errors);
    ck_assert_mem_eq(many.result.resampled.stability, stability, sizeof stability);
    ck_assert_double_eq(many.result.count_test.p_value, one.result.count_test.p_value);
    test_run_close(run);
}
END_TEST

static const char *const STAGES[] = {"bootstrap", "count_test"};

typedef struct watcher {
    const char *stage;
    atomic_size_t reports;
} watcher;

static void count_reports(void *context, const char *stage, size_t iteration, double log_likelihood)
{
    (void)iteration, (void)log_likelihood;
    watcher *self = context;
    self->reports += strcmp(stage, self->stage) == 0;
}

static bool has_seen_three(void *context)
{
    return ((watcher *)context)->reports >= 3;
}

START_TEST(each_stage_reports_and_can_be_cancelled)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = two_groups(run, 100, 0.5, 4, 1);
    fitd_gmm_options options = mixture_options(run, FITD_VVV, 2);
    options.replicates = 50;
    watcher seen = {.stage = STAGES[_i]};
    fitd_observe(run, (fitd_observer){has_seen_three, count_reports, &seen});
    ck_assert_int_eq(fitd_gmm_fit(run, &data, &options, &(fitd_gmm_result){0}), FITD_CANCELLED);
    ck_assert_uint_eq(seen.reports, 3);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, intervals_are_the_percentiles_and_errors_the_deviation);
    tcase_add_loop_test(tests, errors_follow_the_number_of_observations, 0, sizeof SIZES / sizeof *SIZES);
    tcase_add_test(tests, old_faithful_has_the_errors_of_mclust);
    tcase_add_test(tests, intervals_cover_the_truth);
    tcase_add_loop_test(tests, p_values_are_uniform_where_there_is_one_group, 0, 2);
    tcase_add_test(tests, one_group_too_few_among_many_is_found_out);
    tcase_add_test(tests, any_number_of_threads_gives_the_same_bits);
    tcase_add_loop_test(tests, each_stage_reports_and_can_be_cancelled, 0, sizeof STAGES / sizeof *STAGES);
}
