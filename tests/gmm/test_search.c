/* The parts of a search, each by itself: starts, successive halving, split and merge, degeneracy, and EM's driver.
 * Rates are over seeds, on noisy samples. */
#include <math.h>

#include "gmm/select/successive_halving.h"
#include "gmm/starts/split_merge.h"
#include "support/mixtures.h"

enum { SEEDS = 30, GROUPS = 5, ROWS = 300 };

typedef struct prepared {
    fitd_table data;
    fitd_gmm_options options;
    described_table described;
    representation table;
    gmm_setup setup;
} prepared;

static void prepare(fitd_run *run, fitd_table data, size_t components, prepared *self)
{
    self->data = data;
    self->options = mixture_options(run, FITD_VVV, components);
    assert_ok(run, representation_describe(run, &(weighted_table){.data = &self->data}, &self->described));
    assert_ok(run, representation_make(run, &self->described, &self->options, 0, &self->table));
    assert_ok(run, setup_make(run, &self->table, &self->options, &self->setup));
}

/* The start in which row i has the label that `parts` gives its group, plus `step` for every other row of group 0. */
static gmm_start start_of(fitd_run *run, const prepared *self, const int32_t parts[GROUPS], int32_t step)
{
    int32_t labels[ROWS];
    for (size_t row = 0; row < ROWS; row++)
        labels[row] = parts[row % GROUPS] + (row % (2 * GROUPS) == 0) * step;
    gmm_start start;
    assert_ok(run, starts_from_labels(run, &self->setup, GROUPS, labels, &start));
    return start;
}

static gmm_start right_start(fitd_run *run, const prepared *self)
{
    return start_of(run, self, (int32_t[]){0, 1, 2, 3, 4}, 0);
}

/* Two components share group 0, and one holds groups 3 and 4. */
static gmm_start wrong_start(fitd_run *run, const prepared *self)
{
    return start_of(run, self, (int32_t[]){0, 1, 2, 3, 3}, 4);
}

static best_fit halve(fitd_run *run, const prepared *self, const gmm_start *starts, size_t count)
{
    best_fit best;
    fitd_gmm kind = model_over(NULL, &self->setup.overall, FITD_VVV, GROUPS);
    assert_ok(run, best_fit_make(run, &self->setup, &kind, &best));
    assert_ok(run, successive_halving(run, &self->setup, &(halving_plan){2, 1, 0.01, -INFINITY}, starts, count, &best,
                                      &(bool){0}));
    return best;
}

static bool has_the_groups(fitd_run *run, const prepared *self, const fitd_gmm *fit)
{
    return mixture_agreement(run, fit, &self->data, ROWS, GROUPS) > 0.95;
}

START_TEST(the_opening_starts_nearly_always_hold_the_groups)
{
    fitd_run *run = test_run_open(1);
    size_t found = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        prepared self;
        prepare(run, mixture_groups(run, ROWS, 3, GROUPS, 9, seed), GROUPS, &self);
        start_views views;
        gmm_start starts[START_KINDS];
        size_t count = 0, copies = 0;
        assert_ok(run, starts_prepare(run, &self.setup, &views));
        assert_ok(run, starts_draw(run, &self.setup, &views, GROUPS, 0, 3, starts, &count));
        bool any = false;
        for (size_t i = 0; i < count; i++) {
            copies += starts[i].copies;
            any |= has_the_groups(run, &self, &starts[i].moments);
        }
        ck_assert_uint_eq(copies, 3);
        found += any;
    }
    ck_assert_uint_ge(found, SEEDS - 2);
    test_run_close(run);
}
END_TEST

START_TEST(halving_keeps_the_one_good_start_and_spares_the_others_steps)
{
    fitd_run *run = test_run_open(1);
    size_t found = 0;
    double together = 0, apart = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        prepared self;
        prepare(run, mixture_groups(run, ROWS, 3, GROUPS, 9, seed), GROUPS, &self);
        gmm_start starts[] = {wrong_start(run, &self), start_of(run, &self, (int32_t[]){0, 1, 1, 2, 3}, 4),
                              start_of(run, &self, (int32_t[]){0, 1, 2, 2, 3}, 4), right_start(run, &self)};
        best_fit best = halve(run, &self, starts, 4);
        found += has_the_groups(run, &self, &best.fit);
        together += best.cycles;
        for (size_t i = 0; i < 4; i++)
            apart += halve(run, &self, &starts[i], 1).cycles;
    }
    ck_assert_uint_eq(found, SEEDS);
    ck_assert_double_lt(together, apart / 2);
    test_run_close(run);
}
END_TEST

START_TEST(split_and_merge_mends_what_em_cannot)
{
    fitd_run *run = test_run_open(1);
    size_t stuck = 0, mended = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        prepared self;
        prepare(run, mixture_groups(run, ROWS, 3, GROUPS, 9, seed), GROUPS, &self);
        gmm_start start = wrong_start(run, &self);
        best_fit best = halve(run, &self, &start, 1);
        stuck += !has_the_groups(run, &self, &best.fit);
        split_merge study;
        assert_ok(run, split_merge_study(run, &self.setup, &best.fit, 0, &study));
        assert_ok(run, split_merge_start(run, &study, study.drops, 1, study.splits, 1, &start));
        best = halve(run, &self, &start, 1);
        mended += has_the_groups(run, &self, &best.fit);
    }
    ck_assert_uint_eq(stuck, SEEDS);
    ck_assert_uint_ge(mended, SEEDS - 2);
    test_run_close(run);
}
END_TEST

/* Four rows all but coincide inside a group, and `init` puts a component on them. */
START_TEST(a_real_spike_is_doubtful_and_a_sound_fit_is_not)
{
    fitd_run *run = test_run_open(1);
    size_t spikes_marked = 0, sound_marked = 0, fooled = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        fitd_table data = mixture_groups(run, 100, 2, 1, 0, seed);
        for (size_t at = 0; at < 8; at++)
            data.values[at] = 0.3 + 1e-3 * data.values[at];
        fitd_gmm_options options = mixture_options(run, FITD_VVV, 0);
        fitd_gmm_result searched = mixture_fit(run, &data, &options);
        sound_marked += searched.candidates[0].doubtful ||
                        searched.candidates[0].score != searched.candidates[0].criteria[FITD_BIC];
        fooled += searched.model.components > 1;
        options.init = &(fitd_gmm){.structure = FITD_VVI,
                                   2,
                                   2,
                                   (double[]){0.04, 0.96},
                                   (double[]){0.3, 0.3, 0, 0},
                                   (double[]){1e-6, 1e-6, 1, 1}};
        fitd_gmm_candidate spike = mixture_fit(run, &data, &options).chosen;
        ck_assert_double_lt(spike.criteria[FITD_BIC], searched.candidates[0].criteria[FITD_BIC]);
        spikes_marked += spike.doubtful && spike.score > searched.candidates[0].score;
    }
    ck_assert_uint_eq(spikes_marked, SEEDS);
    ck_assert_uint_eq(sound_marked, 0);
    ck_assert_uint_le(fooled, 1);
    test_run_close(run);
}
END_TEST

/* An M-step that is wrong, here by a floor that was raised under the run, must not pass for convergence. */
START_TEST(a_step_that_lowers_the_likelihood_is_not_called_converged)
{
    fitd_run *run = test_run_open(1);
    prepared self;
    prepare(run, mixture_groups(run, ROWS, 3, GROUPS, 9, 1), GROUPS, &self);
    em_rules rules = self.setup.rules;
    rules.accelerator = (const accelerator *[]){&EM_PLAIN, &EM_SQUAREM, &EM_QUASI_NEWTON}[_i];
    gmm_start start = right_start(run, &self);
    em_run em;
    em_space space;
    assert_ok(run, em_make(run, &rules, &start.moments, &em));
    assert_ok(run, em_space_make(run, &em, &space));
    assert_ok(run, em_start(run, &em, &space, &start.moments, false));
    double before = em_objective(&em);
    rules.m_step.floor = (double[]){9, 9, 9};
    assert_ok(run, em_converge(run, &em, &space, &(em_goal){100, SIZE_MAX, 1e-6, .threshold = -INFINITY}));
    ck_assert_int_eq(em.stop, EM_FELL);
    ck_assert(!em_has_converged(&em));
    ck_assert_double_eq(em_objective(&em), before);
    test_run_close(run);
}
END_TEST

START_TEST(the_library_checks_weights_and_labels_itself)
{
    fitd_run *run = test_run_open(1);
    fitd_table data = {3, 1, (double[]){0, 1, 2}, NULL};
    fitd_gmm_options options = mixture_options(run, FITD_VVV, 0);
    options.row_weights = _i < 2 ? (double[]){1, _i ? NAN : -1, 1} : NULL;
    options.known_labels = _i < 2 ? NULL : (int32_t[]){0, _i == 2 ? 1 : -2, -1};
    options.classes = _i >= 2;
    ck_assert_int_eq(fitd_gmm_fit(run, &data, &options, &(fitd_gmm_result){0}), FITD_UNUSABLE);
    ck_assert_str_eq(fitd_error_of(run)->field, _i < 2 ? "row_weights" : "known_labels");
    ck_assert_uint_eq(fitd_error_of(run)->row, 1);
    test_run_close(run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_opening_starts_nearly_always_hold_the_groups);
    tcase_add_test(tests, halving_keeps_the_one_good_start_and_spares_the_others_steps);
    tcase_add_test(tests, split_and_merge_mends_what_em_cannot);
    tcase_add_test(tests, a_real_spike_is_doubtful_and_a_sound_fit_is_not);
    tcase_add_loop_test(tests, a_step_that_lowers_the_likelihood_is_not_called_converged, 0, 3);
    tcase_add_loop_test(tests, the_library_checks_weights_and_labels_itself, 0, 4);
}
