/* Tables are drawn from the best model with one component fewer, and each is fitted with both counts.
 *
 * A longer search finds a larger ratio in mere noise, so the table's own fit cannot be ranked among the replicates' short
 * ones: a true null would be rejected too often. The table is therefore searched once more, just as they are, and that
 * ratio is the one ranked, unless the short search has missed most of what the fit found. */
#include "gmm/report/count_test.h"

#include <math.h>
#include <stdatomic.h>

#include "gmm/report/replicate.h"
#include "gmm/report/simulate.h"
#include "gmm/select/multistart.h"
#include "gmm/starts/split_merge.h"
#include "gmm/tuning.h"

/* Counted rows are drawn one by one, so a small table could otherwise ask for any amount of work. */
static const double MOST_COUNTED_ROWS = 1e6;

/* A fit whose own ratio is this many times that of every replicate ranks first, whatever the short search found. The
 * ratio's tail falls off exponentially, so noise that passes a level once in 20 passes twice that about once in 400. */
static const double BEYOND_SEARCH = 2;

typedef struct testing {
    const gmm_setup *setup;
    const search_result *found;
    const fitd_gmm *fit;
    simulation null;
    double *ratios; /* of each replicate; NaN if it failed */
    atomic_size_t done;
} testing;

/* The true log-likelihood of all rows, or NaN. A fit to a sample is first carried on over them. */
static double log_likelihood_of(fitd_run *run, const gmm_setup *setup, fitd_gmm *fit)
{
    row_totals totals = {.log_likelihood = NAN};
    evaluation carried = {.valid = fit->weights && !fitd_failed(run)};
    if (carried.valid && setup->is_sampled)
        evaluation_on_table(run, setup, fit, SIZE_MAX, -INFINITY, &carried, fit);
    if (carried.valid && !fitd_failed(run))
        evaluation_true_totals(run, &setup->rules, fit, &totals);
    return totals.log_likelihood;
}

/* The smaller model starts from the null, and the larger from splits of that and afresh. NaN if either has no fit. */
static double ratio_on(fitd_run *run, const testing *self, const replicate *own)
{
    const fitd_gmm *null = &self->null.mixture.model;
    fitd_gmm kind = model_over(NULL, self->fit, self->fit->structure, null->components), fewer, more;
    split_merge study;
    gmm_start splits[SURVEY_SPLITS];
    size_t count = 0;
    if (replicate_search(run, own, &kind, &(gmm_start){*null, 1}, 1, 0, &fewer) != FITD_OK || !fewer.weights ||
        split_merge_study(run, &own->setup, &fewer, 0, &study) != FITD_OK)
        return NAN;
    for (; count < study.split_count && count < SURVEY_SPLITS; count++)
        if (split_merge_start(run, &study, NULL, 0, &study.splits[count], 1, &splits[count]) != FITD_OK)
            return NAN;
    replicate_search(run, own, self->fit, splits, count, SURVEY_STARTS, &more);
    double larger = log_likelihood_of(run, &own->setup, &more);
    double gain = larger - log_likelihood_of(run, &own->setup, &fewer);
    return gain < 0 ? 0 : 2 * gain; /* the larger model holds the smaller, even if its search did not find that */
}

static fitd_status run_replicate(fitd_run *scope, void *context, size_t index, void *unused)
{
    (void)unused;
    testing *self = context;
    random_stream stream = random_open(self->setup->options->seed, STREAM_SIMULATE, index);
    tiles rows;
    replicate own;
    if (simulate_rows(scope, &self->null, &stream, &rows) == FITD_OK &&
        replicate_open(scope, self->setup, &rows, &self->fit->components, random_bits(&stream), &own) == FITD_OK)
        self->ratios[index] = ratio_on(scope, self, &own);
    fitd_report(scope, "count_test", ++self->done, NAN);
    return fitd_status_of(scope);
}

/* Starts with one component fewer: the candidates that have that many, and the fit without a component that it can spare. */
static size_t list_smaller_starts(fitd_run *run, const testing *self, const gmm_setup *setup,
                                  gmm_start starts[START_KINDS])
{
    split_merge study;
    size_t count = 0;
    if (split_merge_study(run, setup, self->fit, 0, &study) != FITD_OK)
        return 0;
    for (; count < study.drop_count && count < SURVEY_SPLITS && !fitd_failed(run); count++)
        split_merge_start(run, &study, &study.drops[count], 1, NULL, 0, &starts[count]);
    for (size_t i = 0; i < self->found->count && count < START_KINDS; i++) {
        const fitd_gmm_candidate *each = &self->found->candidates[i];
        if (!each->failure && each->components + 1 == self->fit->components && each->structure == self->fit->structure)
            starts[count++] = (gmm_start){each->model, 1};
    }
    return count;
}

/* The best fit with one component fewer, searched for as long as the fit itself was. No arrays if there is none. */
static fitd_status fit_null(fitd_run *run, const testing *self, const replicate *table, fitd_gmm *null)
{
    const gmm_setup *setup = &table->setup;
    fitd_gmm kind = model_over(NULL, self->fit, self->fit->structure, self->fit->components - 1);
    if (kind.components == 1)
        return replicate_search(run, table, &kind, &(gmm_start){setup->start_whole, 1}, 1, 0, null);
    gmm_start starts[START_KINDS];
    size_t count = list_smaller_starts(run, self, setup, starts);
    best_fit best;
    *null = (fitd_gmm){0};
    if (fitd_failed(run) || best_fit_make(run, setup, &kind, &best) != FITD_OK ||
        multistart_quickly(run, setup, starts, count, -INFINITY, &best, &(bool){false}) != FITD_OK ||
        multistart_thoroughly(run, setup, &table->views, true, -INFINITY, &best) != FITD_OK || !best.score.valid)
        return fitd_status_of(run);
    em_run em;
    em_space space;
    em_goal goal = {setup->rules.max_iterations, SIZE_MAX, setup->rules.tolerance, .threshold = -INFINITY};
    if (em_make(run, &setup->rules, &kind, &em) == FITD_OK && em_space_make(run, &em, &space) == FITD_OK &&
        em_start(run, &em, &space, &best.fit, false) == FITD_OK && em_converge(run, &em, &space, &goal) == FITD_OK)
        *null = em.stop == EM_INVALID ? best.fit : em.at.mixture.model;
    return fitd_status_of(run);
}

static const char *obstacle_to(const gmm_setup *setup, const fitd_gmm *fit, const tiles *rows)
{
    if (fit->components == 1)
        return "a fit with one component has no smaller one to be tested against";
    if (setup->options->known_labels)
        return "known_labels give the groups, so there is no count to test";
    if (replicate_weights_are_counts(setup, rows) &&
        rows->total_weight > fmax(MOST_COUNTED_ROWS, 2 * (double)rows->count))
        return "row_weights count more than the million rows that can be drawn; for survey weights, set effective_rows";
    return NULL;
}

static fitd_status test(fitd_run *run, testing *self, fitd_gmm_count_test *result)
{
    const gmm_setup *setup = self->setup;
    size_t wanted = setup->options->replicates, as_large = 0;
    tiles rows;
    replicate table;
    fitd_gmm null;
    row_totals fitted;
    if (source_sample(run, &setup->source, NULL, &rows) != FITD_OK ||
        (result->obstacle = obstacle_to(setup, self->fit, &rows)) ||
        replicate_open(run, setup, &rows, &self->fit->components, setup->options->seed, &table) != FITD_OK ||
        fit_null(run, self, &table, &null) != FITD_OK ||
        evaluation_true_totals(run, &table.setup.rules, self->fit, &fitted) != FITD_OK)
        return fitd_status_of(run);
    result->statistic = 2 * (fitted.log_likelihood - log_likelihood_of(run, &table.setup, &null));
    double observed = isfinite(result->statistic) && simulate_prepare(run, setup, &rows, &null, &self->null) == FITD_OK
                          ? ratio_on(run, self, &table)
                          : NAN;
    if (isnan(observed)) {
        result->obstacle = "the table could not be fitted with both counts";
        return fitd_status_of(run);
    }
    self->ratios = fitd_alloc(run, wanted, sizeof *self->ratios);
    if (fitd_failed(run) || fitd_parallel(run, wanted, 0, run_replicate, self) != FITD_OK)
        return fitd_status_of(run);
    double largest = 0;
    for (size_t i = 0; i < wanted; i++) {
        result->count += !isnan(self->ratios[i]);
        as_large += self->ratios[i] >= observed;
        largest = fmax(largest, self->ratios[i]);
    }
    as_large *= result->statistic <= BEYOND_SEARCH * largest;
    result->p_value = (double)(as_large + 1) / (double)(result->count + 1);
    result->obstacle = result->count == 0 ? "no replicate could be fitted" : NULL;
    return FITD_OK;
}

fitd_status count_test_run(fitd_run *run, const gmm_setup *setup, const search_result *found, const fitd_gmm *fit,
                           fitd_gmm_count_test *result)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    *result = (fitd_gmm_count_test){0};
    return fitd_scope_close(&scope, test(&scope, &(testing){.setup = setup, .found = found, .fit = fit}, result));
}
