/* What the automatic method finds, in tables whose groups are known because they were made so. */
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "support/mixtures.h"

/* A cell of column j in a row of group g, from standard normal and uniform draws that are its own. */
typedef double (*cell_maker)(double g, size_t j, double normal, double uniform);

typedef struct table_kind {
    const char *name;
    size_t rows, columns, groups;
    cell_maker make;
    double agreement; /* at the least; a little under what the true model would reach */
} table_kind;

static double noise(double g, size_t j, double normal, double uniform)
{
    (void)g, (void)j, (void)uniform;
    return normal;
}

static double apart(double g, size_t j, double normal, double uniform)
{
    (void)uniform;
    return normal + 2.5 * ((double)(j % 3) == g);
}

static double one_leading_direction(double g, size_t j, double normal, double uniform)
{
    (void)uniform;
    return (normal + 6 * g * (j == 0)) / pow((double)j + 3, 0.3);
}

static double rounded(double g, size_t j, double normal, double uniform)
{
    (void)g, (void)uniform;
    return j == 0 ? round(2.54 * round(68 + 3 * normal)) : round((double)j * normal);
}

static double likert(double g, size_t j, double normal, double uniform)
{
    (void)j, (void)uniform;
    return fmin(5, fmax(1, round(2.4 + 2.2 * g + 0.7 * normal)));
}

static double clipped(double g, size_t j, double normal, double uniform)
{
    (void)j, (void)uniform;
    return round(100 * fmin(6, fmax(-1, 5 * g + normal))) / 100;
}

static double many_zeros(double g, size_t j, double normal, double uniform)
{
    return j == 2 && uniform < 0.3 ? 0 : 10 + 5 * g + normal;
}

static double counts_with_zeros(double g, size_t j, double normal, double uniform)
{
    (void)g, (void)j;
    return uniform < 0.4 ? 0 : fmax(0, round(14 + 4 * normal));
}

static double with_flags(double g, size_t j, double normal, double uniform)
{
    return j < 2 ? normal + 6 * g * (j == 0) : uniform < (j == 2 ? 0.1 : 0.5);
}

static double amounts(double g, size_t j, double normal, double uniform)
{
    (void)uniform;
    return exp(0.5 * normal + 2.5 * ((double)j == g));
}

static double amounts_with_zeros(double g, size_t j, double normal, double uniform)
{
    (void)j;
    return uniform < 0.3 ? 0 : exp(3 + 3 * g + 0.7 * normal);
}

static double with_gaps(double g, size_t j, double normal, double uniform)
{
    (void)j;
    return uniform < 0.25 ? NAN : normal + 3.5 * g;
}

static double grid(double g, size_t j, double normal, double uniform)
{
    (void)uniform;
    return normal + 10 * (j ? floor(g / 6) : fmod(g, 6));
}

static const table_kind KINDS[] = {
    {"noise", 30, 5, 1, noise, 0},
    {"noise, nearly square", 60, 40, 1, noise, 0},
    {"noise, wide", 80, 300, 1, noise, 0},
    {"twenty columns", 150, 20, 3, apart, 0.99},
    {"more columns than rows", 45, 200, 3, apart, 0.99},
    {"principal components", 400, 120, 2, one_leading_direction, 0.95},
    {"rounded", 2000, 3, 1, rounded, 0},
    {"Likert items", 800, 5, 2, likert, 0.97},
    {"clipped readings", 800, 3, 2, clipped, 0.99},
    {"many zeros", 600, 3, 2, many_zeros, 0.98},
    {"counts with zeros", 500, 3, 1, counts_with_zeros, 0},
    {"unrelated flags", 1000, 4, 2, with_flags, 0.97},
    {"amounts", 600, 3, 3, amounts, 0.97},
    {"amounts with zeros", 400, 5, 2, amounts_with_zeros, 0.97},
    {"missing cells", 300, 6, 2, with_gaps, 0.97},
    {"36 groups", 900, 2, 36, grid, 0.99},
    {"a table that is sampled", 40000, 3, 3, amounts, 0.97},
};

static fitd_table table_of(fitd_run *run, const table_kind *kind, uint64_t seed)
{
    fitd_table data = mixture_table(run, kind->rows, kind->columns);
    random_stream stream = random_open(seed, 0, 0);
    for (size_t at = 0; at < kind->rows * kind->columns; at++) {
        double normal = random_normal(&stream), uniform = random_uniform(&stream);
        data.values[at] = kind->make((double)(at / kind->columns % kind->groups), at % kind->columns, normal, uniform);
    }
    return data;
}

START_TEST(with_no_options_it_finds_the_groups_and_no_others)
{
    fitd_run *run = test_run_open(2);
    const table_kind *kind = &KINDS[_i];
    fitd_table data = table_of(run, kind, 1);
    fitd_gmm_result fit = mixture_fit_automatically(run, &data, 0);
    ck_assert_msg(fit.model.components == kind->groups, "%s: %zu components", kind->name, fit.model.components);
    if (kind->groups > 1)
        ck_assert_double_ge(mixture_agreement(run, &fit.model, &data, data.rows, kind->groups), kind->agreement);
    ck_assert_uint_eq(fitd_warning_count(run), 0);
    size_t winners = 0;
    for (const fitd_gmm_candidate *each = fit.candidates; each < fit.candidates + fit.candidate_count; each++)
        winners += !each->failure && each->score <= fit.chosen.score;
    ck_assert_uint_eq(winners, 1);
    test_run_close(run);
}
END_TEST

/* mclust's log-likelihoods. */
START_TEST(where_plain_gaussians_suit_the_answer_is_the_textbook_s)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = _i ? mixture_example(run, "iris", 0, 4) : mixture_example(run, "faithful", 0, 2);
    fitd_gmm_result fit = mixture_fit_automatically(run, &data, _i ? 3 : 0);
    ck_assert_double_eq_tol(fit.chosen.log_likelihood, _i ? -180.1855 : -1130.264, 1e-3);
    ck_assert(!fit.model.about && !fit.model.heavy_tails && !fit.model.pooling);
    test_run_close(run);
}
END_TEST

/* Maximum likelihood overfits these, with an agreement of about 0.3. */
START_TEST(a_given_count_is_not_overfitted_whatever_the_order_and_units)
{
    enum { ROWS = 240, COLUMNS = 18 };
    fitd_run *run = test_run_open(2);
    fitd_table data = table_of(run, &(table_kind){"", ROWS, COLUMNS, 3, noise, 0}, (uint64_t)_i),
               moved = mixture_table(run, ROWS, COLUMNS);
    for (size_t at = 0; at < ROWS * COLUMNS; at++) {
        size_t row = at / COLUMNS, j = at % COLUMNS;
        data.values[at] += 1.6 * (j % 3 == row % 3);
        fitd_row(&moved, (row + 3 * (row / 3 * 36)) % ROWS)[j] = 5 + data.values[at] * pow(10, (double)(j % 5) - 2);
    }
    fitd_gmm_result plain = mixture_fit_automatically(run, &data, 3), other = mixture_fit_automatically(run, &moved, 3);
    ck_assert_double_ge(mixture_agreement(run, &plain.model, &data, ROWS, 3), 0.93);
    ck_assert_double_ge(mixture_agreement(run, &other.model, &moved, ROWS, 3), 0.93);
    test_run_close(run);
}
END_TEST

/* So few rows are no evidence for a second group, but the caller has said that there is one. */
START_TEST(a_given_count_gives_that_many_groups_on_a_handful_of_rows)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_example(run, "faithful", 0, 2);
    data.rows = (size_t)_i;
    fitd_gmm fit = mixture_fit_automatically(run, &data, 2).model;
    ck_assert_double_lt(fit.means[0], 2.7); /* short eruptions last about 2 minutes, and long ones 4 */
    ck_assert_double_gt(fit.means[2], 3.5);
    test_run_close(run);
}
END_TEST

START_TEST(two_or_three_rows_are_one_group)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_example(run, "faithful", 0, 2);
    data.rows = (size_t)_i;
    ck_assert_uint_eq(mixture_fit_automatically(run, &data, 0).model.components, 1);
    test_run_close(run);
}
END_TEST

/* The search sees a sample, on which Student's t may lead by chance. */
START_TEST(a_large_gaussian_table_keeps_normal_tails)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = mixture_groups(run, 30000, 3, 5, 3, (uint64_t)_i);
    ck_assert(!mixture_fit_automatically(run, &data, 5).model.heavy_tails);
    test_run_close(run);
}
END_TEST

START_TEST(heavy_tails_and_stray_rows_cost_no_component)
{
    enum { ROWS = 600 };
    fitd_run *run = test_run_open(2);
    size_t strays = (size_t[]){0, 1, 5}[_i % 3];
    fitd_table data = mixture_table(run, ROWS + strays, 2);
    random_stream stream = random_open(3, 0, 0);
    for (size_t row = 0; row < data.rows; row++) {
        double spread = row >= ROWS ? 300 : strays ? 1 : sqrt(3 / random_chi_squared(&stream, 3));
        for (size_t j = 0; j < 2; j++)
            fitd_row(&data, row)[j] = 8 * (double)(row % 2) + spread * random_normal(&stream);
    }
    fitd_gmm fit = mixture_fit_automatically(run, &data, _i < 3 ? 0 : 2).model;
    ck_assert_uint_eq(fit.components, 2);
    ck_assert_double_ge(mixture_agreement(run, &fit, &data, ROWS, 2), 0.96);
    for (size_t row = ROWS; row < data.rows; row++)
        ck_assert_double_lt(mixture_score(run, &fit, &data).tail_probability[row], 0.01);
    test_run_close(run);
}
END_TEST

START_TEST(a_histogram_with_uneven_bins_is_one_group)
{
    static const double EDGES[] = {-4, -2.5, -1.5, -1, -0.75, -0.5, -0.25, 0, 0.1, 0.2, 0.3, 0.4, 0.5, 1, 2, 4};
    enum { BINS = sizeof EDGES / sizeof *EDGES - 1 };
    fitd_run *run = test_run_open(1);
    fitd_table data = mixture_table(run, BINS, 1);
    double counts[BINS];
    for (size_t i = 0; i < BINS; i++) {
        data.values[i] = (EDGES[i] + EDGES[i + 1]) / 2;
        counts[i] = round(5e4 * (erf(EDGES[i + 1] / M_SQRT2) - erf(EDGES[i] / M_SQRT2)));
    }
    fitd_gmm_options options = fitd_gmm_defaults(FITD_AUTOMATIC);
    options.row_weights = counts;
    ck_assert_uint_eq(mixture_fit(run, &data, &options).model.components, 1);
    for (size_t i = 0; i < BINS; i++)
        counts[i] /= 1e5;
    ck_assert_int_eq(fitd_gmm_fit(run, &data, &options, &(fitd_gmm_result){0}), FITD_UNUSABLE);
    ck_assert_ptr_nonnull(strstr(fitd_error_of(run)->detail, "effective_rows"));
    test_run_close(run);
}
END_TEST

/* Ten shared factors each spread the rows as far as the groups lie apart, which misleads diagonal covariances. */
START_TEST(a_wide_table_s_groups_are_found_behind_its_correlations)
{
    enum { ROWS = 900, COLUMNS = 150, FACTORS = 10 };
    fitd_run *run = test_run_open(2);
    fitd_table data = table_of(run, &(table_kind){"", ROWS, COLUMNS, 3, noise, 0}, 2);
    fitd_table loadings = table_of(run, &(table_kind){"", FACTORS + 3, COLUMNS, 1, noise, 0}, 3);
    fitd_table factors = table_of(run, &(table_kind){"", ROWS, FACTORS, 1, noise, 0}, 4);
    for (size_t at = 0; at < ROWS * COLUMNS; at++) {
        data.values[at] += 0.6 * fitd_row(&loadings, FACTORS + at / COLUMNS % 3)[at % COLUMNS];
        for (size_t f = 0; f < FACTORS; f++)
            data.values[at] += 0.5 * fitd_row(&factors, at / COLUMNS)[f] * fitd_row(&loadings, f)[at % COLUMNS];
    }
    fitd_gmm fit = mixture_fit_automatically(run, &data, 0).model;
    ck_assert_uint_eq(fit.projection.columns, COLUMNS);
    ck_assert_uint_ge(fit.columns, FACTORS + 2);
    ck_assert_double_ge(mixture_agreement(run, &fit, &data, ROWS, 3), 0.99);

    /* Only a cell's own noise, of deviation 1, cannot be told from the rest of its row. */
    double *truth = fitd_copy(run, data.values, ROWS * COLUMNS, sizeof *truth), squares = 0, claimed = 0, count = 0;
    mixture_remove_cells(&data, 0.1, 1);
    fitd_gmm_scores scores = mixture_score(run, &fit, &data);
    for (size_t at = 0; at < ROWS * COLUMNS; at++) {
        count += isnan(data.values[at]) != 0;
        squares += pow(scores.imputed[at] - truth[at], 2);
        claimed += pow(scores.imputed_sd[at], 2);
    }
    ck_assert_double_eq_tol(sqrt(squares / count), 1, 0.1);
    ck_assert_double_eq_tol(sqrt(claimed / count), 1, 0.1);
    test_run_close(run);
}
END_TEST

START_TEST(the_number_of_threads_changes_no_bit)
{
    fitd_gmm_result fits[2];
    fitd_run *runs[] = {test_run_open(1), test_run_open(5)};
    for (size_t i = 0; i < 2; i++) {
        fitd_table data = table_of(
            runs[i],
            &(table_kind){"", 200, _i == 2 ? 80 : 4, 2, (cell_maker[]){amounts_with_zeros, with_flags, apart}[_i], 0},
            1);
        fits[i] = mixture_fit_automatically(runs[i], &data, 0);
    }
    ck_assert_uint_eq(fits[0].candidate_count, fits[1].candidate_count);
    for (size_t i = 0; i < fits[0].candidate_count; i++)
        ck_assert_double_eq(fits[0].candidates[i].score, fits[1].candidates[i].score);
    ck_assert_double_eq(fits[0].chosen.log_likelihood, fits[1].chosen.log_likelihood);
    test_run_close(runs[0]);
    test_run_close(runs[1]);
}
END_TEST

static bool after_some_checks(void *left)
{
    return atomic_fetch_sub((atomic_long *)left, 1) <= 0;
}

START_TEST(a_cancel_at_any_moment_ends_the_fit)
{
    fitd_run *run = test_run_open(2);
    fitd_table data = table_of(run, &(table_kind){"", 90, _i ? 70 : 3, 2, _i ? apart : amounts_with_zeros, 0}, 1);
    data.values[5] = 1e9;
    fitd_gmm_options options = fitd_gmm_defaults(FITD_AUTOMATIC);
    fitd_status status = FITD_CANCELLED;
    for (long checks = 0; status == FITD_CANCELLED; checks += 1 + checks / 3) {
        atomic_long left = checks;
        fitd_run scope;
        fitd_scope_open(&scope, run);
        fitd_observe(&scope, (fitd_observer){.cancelled = after_some_checks, .context = &left});
        status = fitd_gmm_fit(&scope, &data, &options, &(fitd_gmm_result){0});
        ck_assert_int_eq(status, left < 0 ? FITD_CANCELLED : FITD_OK);
        fitd_scope_close(&scope, FITD_OK);
    }
    test_run_close(run);
}
END_TEST

/* One column of a random table is made awkward in one of several ways, under random options. */
static void make_awkward(fitd_table *data, random_stream *stream)
{
    size_t column = random_below(stream, data->columns), way = random_below(stream, 9);
    for (size_t row = 0; row < data->rows; row++) {
        double *cell = &fitd_row(data, row)[column], first = fitd_row(data, row)[0];
        double ways[] = {1e16 + 2 * (double)(row * 3 % 4),
                         7,
                         3 - 2 * first,
                         round(*cell),
                         *cell > 0,
                         exp(3 * fmin(*cell, 9)),
                         fmax(*cell, 0),
                         1e-60 * *cell,
                         row ? *cell : 1e7};
        *cell = ways[way];
    }
}

START_TEST(predict_agrees_with_fit_on_awkward_tables)
{
    fitd_run *run = test_run_open(1);
    for (uint64_t seed = 10 * (uint64_t)_i; seed < 10 * (uint64_t)_i + 10; seed++) {
        random_stream stream = random_open(seed, 0, 0);
        fitd_table data = mixture_groups(run, 8 + random_below(&stream, 90), 1 + random_below(&stream, 4), 2, 4, seed);
        make_awkward(&data, &stream);
        make_awkward(&data, &stream);
        mixture_remove_cells(&(fitd_table){data.rows - 1, data.columns, fitd_row(&data, 1), NULL}, seed % 3 ? 0 : 0.15,
                             seed);
        fitd_gmm_options options = mixture_options(run, (fitd_gmm_structure)random_below(&stream, FITD_GMM_STRUCTURES),
                                                   random_below(&stream, 3));
        options.method = seed % 2 ? FITD_AUTOMATIC : FITD_MAXIMUM_LIKELIHOOD;
        options.tails = (fitd_gmm_tails)random_below(&stream, 3);
        options.regularization = seed % 4 ? 0 : 1e-6;
        options.starts = 2;

        fitd_gmm_result fit;
        fitd_forget_warnings(run);
        if (fitd_gmm_fit(run, &data, &options, &fit) != FITD_OK) {
            const char *detail = fitd_error_of(run)->detail;
            ck_assert_msg(strstr(detail, "distinct rows") ||
                              (strstr(detail, "differ greatly in scale") && options.method != FITD_AUTOMATIC),
                          "seed %d: %s", (int)seed, detail);
            fitd_recover(run);
            continue;
        }
        const double *densities = mixture_score(run, &fit.model, &data).log_density;
        double sum = 0;
        for (size_t row = 0; row < data.rows; row++)
            sum += densities[row];
        ck_assert_msg(fabs(sum - fit.chosen.log_likelihood) < 1e-3, "seed %d: %.6f, and the fit has %.6f", (int)seed,
                      sum, fit.chosen.log_likelihood);
    }
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, with_no_options_it_finds_the_groups_and_no_others, 0, sizeof KINDS / sizeof *KINDS);
    tcase_add_loop_test(tests, where_plain_gaussians_suit_the_answer_is_the_textbook_s, 0, 2);
    tcase_add_loop_test(tests, a_given_count_is_not_overfitted_whatever_the_order_and_units, 0, 4);
    tcase_add_loop_test(tests, a_given_count_gives_that_many_groups_on_a_handful_of_rows, 10, 24);
    tcase_add_loop_test(tests, two_or_three_rows_are_one_group, 2, 4);
    tcase_add_loop_test(tests, a_large_gaussian_table_keeps_normal_tails, 0, 4);
    tcase_add_loop_test(tests, heavy_tails_and_stray_rows_cost_no_component, 0, 6);
    tcase_add_test(tests, a_histogram_with_uneven_bins_is_one_group);
    tcase_add_test(tests, a_wide_table_s_groups_are_found_behind_its_correlations);
    tcase_add_loop_test(tests, the_number_of_threads_changes_no_bit, 0, 3);
    tcase_add_loop_test(tests, a_cancel_at_any_moment_ends_the_fit, 0, 2);
    tcase_add_loop_test(tests, predict_agrees_with_fit_on_awkward_tables, 0, 30);
}
