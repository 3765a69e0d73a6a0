/* What only a large table brings: shortlists of components, the stop for creeping, and logarithms for a mild skew. */
#include <math.h>

#include "base/random.h"
#include "support/mixtures.h"

enum { ROWS = 7000, MANY = 36 };

/* Row i is of group i mod `groups`, which lie on a square grid with this gap, in standard deviations. */
static fitd_table grid(fitd_run *run, size_t groups, double gap, uint64_t seed)
{
    fitd_table data = mixture_table(run, ROWS, 2);
    random_stream stream = random_open(seed, 0, 0);
    size_t side = (size_t)ceil(sqrt((double)groups));
    for (size_t row = 0; row < ROWS; row++) {
        size_t across = row % groups % side, down = row % groups / side;
        fitd_row(&data, row)[0] = gap * (double)across + random_normal(&stream);
        fitd_row(&data, row)[1] = gap * (double)down + random_normal(&stream);
    }
    return data;
}

/* Rows near a spiral, which components can only tile. */
static fitd_table spiral(fitd_run *run)
{
    fitd_table data = mixture_table(run, ROWS, 2);
    random_stream stream = random_open(1, 0, 0);
    for (size_t row = 0; row < ROWS; row++) {
        double angle = 3 + 9 * random_uniform(&stream);
        fitd_row(&data, row)[0] = angle * cos(angle) + 0.5 * random_normal(&stream);
        fitd_row(&data, row)[1] = angle * sin(angle) + 0.5 * random_normal(&stream);
    }
    return data;
}

START_TEST(many_groups_that_stand_apart_are_each_found)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = grid(run, MANY, 10, (uint64_t)_i);
    fitd_gmm_options options = mixture_options(run, _i % 3 ? FITD_VVV : FITD_VVI, MANY);
    fitd_gmm_result result =
        _i % 3 == 2 ? mixture_fit_automatically(run, &data, MANY) : mixture_fit(run, &data, &options);
    ck_assert_double_gt(mixture_agreement(run, &result.model, &data, ROWS, MANY), 0.999);
    ck_assert(result.chosen.converged);
    test_run_close(run);
}
END_TEST

/* The search strides past such a count, and must come back to it. */
START_TEST(the_count_of_many_groups_is_found)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = grid(run, MANY + (size_t)_i, 9, (uint64_t)_i);
    data.rows = _i % 2 ? ROWS : ROWS / 4;
    ck_assert_uint_eq(mixture_fit_automatically(run, &data, 0).model.components, MANY + (size_t)_i);
    test_run_close(run);
}
END_TEST

/* The fit owes half a unit for each parameter to noise. EM with every component and a given tolerance gains less than that. */
START_TEST(a_creeping_run_stops_within_its_noise_and_reports_its_true_likelihood)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = spiral(run);
    fitd_gmm_options options = mixture_options(run, FITD_VVI, MANY);
    fitd_gmm_result crept = mixture_fit(run, &data, &options);
    ck_assert(crept.chosen.converged);
    ck_assert_double_eq_tol(crept.chosen.log_likelihood, mixture_plain_log_likelihood(&crept.model, &data), 1e-6);

    options.init = &crept.model;
    options.stops_at_noise = false;
    options.tolerance = 1e-6;
    fitd_gmm_result exact = mixture_fit(run, &data, &options);
    double gain = exact.chosen.log_likelihood - crept.chosen.log_likelihood;
    ck_assert_double_gt(gain, options.tolerance * ROWS);
    ck_assert_double_lt(gain, (double)crept.chosen.free_parameters / 2);
    test_run_close(run);
}
END_TEST

START_TEST(a_given_tolerance_is_met_by_many_components)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = grid(run, MANY, 4, 1);
    fitd_gmm_options options = mixture_options(run, FITD_VII, MANY);
    options.stops_at_noise = false;
    fitd_gmm_result first = mixture_fit(run, &data, &options);
    options.init = &first.model;
    options.tolerance = 0;
    options.max_iterations = 20;
    ck_assert(first.chosen.converged);
    ck_assert_double_lt(mixture_fit(run, &data, &options).chosen.log_likelihood - first.chosen.log_likelihood,
                        1e-8 * ROWS);
    test_run_close(run);
}
END_TEST

START_TEST(many_components_have_the_same_bits_on_any_number_of_threads)
{
    fitd_run *runs[] = {test_run_open(1), test_run_open(3)};
    fitd_table data = spiral(runs[0]);
    fitd_gmm_options options = mixture_options(runs[0], FITD_VVI, MANY);
    options.starts = 1;
    fitd_gmm one = mixture_fit(runs[0], &data, &options).model, three = mixture_fit(runs[1], &data, &options).model;
    ck_assert_mem_eq(one.means, three.means, 2 * MANY * sizeof(double));
    test_run_close(runs[0]);
    test_run_close(runs[1]);
}
END_TEST

/* The prior alone would starve the components that four groups do not need. */
START_TEST(a_count_above_the_groups_leaves_no_component_empty)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, ROWS, 6, 4, 5, (uint64_t)_i);
    fitd_gmm_result result = mixture_fit_automatically(run, &data, _i ? MANY : 16);
    ck_assert_double_ge(result.chosen.smallest_share * ROWS, 1);
    ck_assert(!mixture_warned(run, "not_converged"));
    test_run_close(run);
}
END_TEST

/* The first column is log-normal in each group, and spans less than the factor of 10 that any table takes as a sign. The
 * second is Gaussian and as near to 0. */
START_TEST(a_mild_skew_within_groups_takes_a_logarithm_and_no_component)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = grid(run, 4, 6, (uint64_t)_i);
    for (size_t row = 0; row < ROWS; row++) {
        fitd_row(&data, row)[0] = exp(0.2 * fitd_row(&data, row)[0]);
        fitd_row(&data, row)[1] += 5;
    }
    fitd_gmm model = mixture_fit_automatically(run, &data, 0).model;
    ck_assert_uint_eq(model.components, 4);
    ck_assert(model.about && model.about[0].logged && !model.about[1].logged);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_count_of_many_groups_is_found, 0, 2);
    tcase_add_loop_test(tests, many_groups_that_stand_apart_are_each_found, 0, 3);
    tcase_add_test(tests, a_creeping_run_stops_within_its_noise_and_reports_its_true_likelihood);
    tcase_add_test(tests, a_given_tolerance_is_met_by_many_components);
    tcase_add_test(tests, many_components_have_the_same_bits_on_any_number_of_threads);
    tcase_add_loop_test(tests, a_count_above_the_groups_leaves_no_component_empty, 0, 2);
    tcase_add_loop_test(tests, a_mild_skew_within_groups_takes_a_logarithm_and_no_component, 0, 3);
}
