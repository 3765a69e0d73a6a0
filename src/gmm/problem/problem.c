/* Making a table ready for fitting.
 *
 * The floor of a column recorded in steps of h is the variance h² / 2π. At that width a Gaussian's peak is 1 / h, so a
 * component that sits on one recorded value gives it a probability of 1, and can gain nothing by shrinking further. */
#include "gmm/problem/problem.h"

#include <math.h>
#include <string.h>

#include "gmm/problem/options.h"
#include "gmm/problem/subsample.h"

static const double LOWEST_FLOOR = 1e-300;
static const double HEAVY_OVERLAP = 0.2;    /* an ambiguity below which the need falls off with its square */
static const double ROWS_TO_RESOLVE = 1000; /* for each free parameter, times the ambiguity of an average row */
static const double ENLARGEMENT = 2.5;      /* the least by which a new sample is worth drawing */

enum {
    /* The structures that a linear map of the columns keeps, and so can hold a column that follows from others. */
    AFFINE = 1u << FITD_EEE | 1u << FITD_VEE | 1u << FITD_EVV | 1u << FITD_VVV,
    /* The race's sample has this many rows, or more for a larger model or table. */
    SAMPLE_ROWS = 2000,
    SAMPLE_ROWS_PER_PARAMETER = 12, /* for each component and column */
    SAMPLE_DIAGONAL_COLUMNS = 8,    /* diagonal covariances need no more rows for more columns than these */
    SAMPLE_FRACTION = 100,
    SAMPLE_LARGE = 30000,
    SAMPLE_LARGEST = 100000, /* where groups overlap */
    SMALLEST_SAVING = 3,     /* a table is not sampled unless it has this many times the sample's rows */
    SECOND_SAVING = 4,       /* likewise, for a larger sample */
    SEARCH_TYPICAL_COUNT = 16,
};

/* One pass over the complete rows, which come first. */
static fitd_status measure_covariance(fitd_run *run, gmm_problem *self)
{
    gmm_rows complete = self->rows;
    complete.count = complete.complete;
    complete.labels = NULL;
    mixture single;
    statistics sums;
    if (mixture_of(run, &self->overall, rows_have_holes(&self->rows), &single) != FITD_OK ||
        statistics_make(run, &self->overall, &sums) != FITD_OK)
        return fitd_status_of(run);
    void *block = fitd_alloc(run, expect_bytes(&single), 1);
    if (block && pass_over(run, &complete, &single, single.model.means, block, &sums) == FITD_OK)
        statistics_moments(&sums, single.model.means, &self->overall);
    return fitd_status_of(run);
}

/* Sets the rows, facts, floor and single Gaussian for the columns that are kept now. */
static fitd_status load_kept_columns(fitd_run *run, const gmm_table *table, bool has_holes, gmm_problem *self)
{
    size_t d = self->aside.kept_count;
    bool diagonal = !options_want_matrices(self->options);
    double *floor = fitd_alloc(run, d, sizeof *floor);
    self->facts = fitd_alloc(run, d, sizeof *self->facts);
    if (model_make(run, diagonal ? FITD_VVI : FITD_VVV, 1, d, &self->overall) != FITD_OK || fitd_failed(run) ||
        rows_build(run, table, has_holes, self->aside.kept, d, &self->rows) != FITD_OK)
        return fitd_status_of(run);
    memset(self->overall.spreads, 0, fitd_gmm_spread_size(&self->overall) * sizeof(double));
    self->overall.weights[0] = 1;
    for (size_t j = 0; j < d; j++) {
        column_facts *facts = &self->facts[j];
        *facts = self->aside.facts[self->aside.kept[j]];
        floor[j] = column_is_constant(facts) ? aside_constant_variance(facts) : facts->step * facts->step / (2 * M_PI);
        floor[j] = fmax(floor[j], LOWEST_FLOOR);
        facts->variance = facts->variance > LOWEST_FLOOR && !column_is_constant(facts) ? facts->variance : floor[j];
        self->overall.means[j] = facts->mean;
        self->overall.spreads[j * model_variance_stride(&self->overall)] = facts->variance;
    }
    self->rules.maximise.floor = floor;
    if (diagonal || d == 1 || self->rows.complete <= d)
        return FITD_OK;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, measure_covariance(&scope, self));
}

static fitd_status set_collinear_aside(fitd_run *run, const gmm_table *table, bool has_holes, gmm_problem *self)
{
    size_t d = self->rows.columns, rows = self->distinct < self->rows.complete ? self->distinct : self->rows.complete;
    if (fitd_gmm_axis_aligned(self->overall.structure) || d == 1)
        return FITD_OK;
    if (self->distinct <= d)
        fitd_warn(
            run, "collinear_columns", FITD_NONE,
            "%zu distinct rows are too few to determine the covariances of %zu columns; covariance \"diag\" needs "
            "fewer",
            self->distinct, d);
    bool remove = self->options->structures & AFFINE;
    if (self->rows.complete <= d ||
        aside_collinear(run, table, &self->overall, rows, remove, &self->aside) != FITD_OK ||
        self->aside.kept_count == d)
        return fitd_status_of(run);
    self->has_collinear = true;
    rows_free(&self->rows);
    return load_kept_columns(run, table, has_holes, self);
}

static fitd_status draw_sample(fitd_run *run, gmm_problem *self)
{
    size_t components = options_most_components(self->options, SEARCH_TYPICAL_COUNT), d = self->rows.columns;
    if (fitd_gmm_axis_aligned(self->overall.structure) && d > SAMPLE_DIAGONAL_COLUMNS)
        d = SAMPLE_DIAGONAL_COLUMNS;
    double size = fmax(SAMPLE_ROWS, (double)(SAMPLE_ROWS_PER_PARAMETER * components * (d + 1)));
    size = fmax(size, fmin((double)self->rows.count / SAMPLE_FRACTION, SAMPLE_LARGE));
    self->sample_size = size;
    if ((double)self->rows.count <= SMALLEST_SAVING * size || components == 1)
        return FITD_OK;
    return subsample_draw(run, &self->rows, self->facts, self->options, (size_t)size, &self->sample);
}

fitd_status problem_make(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options, gmm_problem *self)
{
    *self = (gmm_problem){.options = options};
    gmm_table table = {data, options->row_weights, options->known_labels};
    column_facts *facts = fitd_alloc(run, data->columns, sizeof *facts);
    size_t enough = options_most_components(options, FITD_GMM_MAX_SEARCHED) + FITD_GMM_MAX_SEARCHED;
    enough += options_want_matrices(options) ? data->columns : 0;
    bool has_holes = false;
    if (!facts || columns_describe(run, &table, facts, &has_holes) != FITD_OK ||
        aside_constants(run, facts, data->columns, options->regularization, &self->aside) != FITD_OK ||
        load_kept_columns(run, &table, has_holes, self) != FITD_OK ||
        columns_count_distinct(run, &self->rows, enough, &self->distinct) != FITD_OK ||
        set_collinear_aside(run, &table, has_holes, self) != FITD_OK)
        return fitd_status_of(run);

    double total = self->rows.total_weight;
    self->rules.rows = &self->rows;
    self->rules.maximise.regularization = options->regularization;
    self->rules.maximise.inflation = options->unbiased ? total / (total - 1) : 1;
    self->rules.method = options->accelerate ? EM_SQUAREM : EM_PLAIN;
    self->rules.max_iterations = options->max_iterations;
    self->rules.tolerance = options->tolerance * total;
    for (size_t j = 0; j < self->rows.columns; j++)
        self->rules.least_slowness = fmax(self->rules.least_slowness, total / self->facts[j].weight);
    self->sample_rules = self->rules;
    self->sample_rules.rows = &self->sample;
    self->sample = self->rows;
    if (!options->init && draw_sample(run, self) != FITD_OK)
        return fitd_status_of(run);
    /* The quasi-Newton method climbs the likelihood, which is not where EM leads with these two options. */
    bool large = options->init ? self->rows.count > (size_t)SMALLEST_SAVING * SAMPLE_ROWS : problem_is_sampled(self);
    if (large && options->accelerate && options->regularization == 0 && !options->unbiased)
        self->rules.method = EM_QUASI_NEWTON;
    bool roughly = problem_is_sampled(self) && options->accelerate;
    self->sample_rules.rough = roughly && rough_reads(&self->sample);
    self->rules.rough = roughly && self->rules.method == EM_QUASI_NEWTON && rough_reads(&self->rows);
    return FITD_OK;
}

/* The rows that a sample needs to tell fits like this one apart. */
static double rows_to_resolve(const gmm_problem *self, const fitd_gmm_candidate *fit)
{
    double ambiguity = (fit->criteria[FITD_ICL] - fit->criteria[FITD_BIC]) / 2 / self->rows.total_weight;
    double size = ROWS_TO_RESOLVE * ambiguity * fmin(1, ambiguity / HEAVY_OVERLAP) * (double)fit->free_parameters;
    return fmin(size, fmin((double)self->rows.count / SECOND_SAVING, SAMPLE_LARGEST));
}

bool problem_sample_is_short(const gmm_problem *self, const fitd_gmm_candidate *fit)
{
    return problem_is_sampled(self) && rows_to_resolve(self, fit) > ENLARGEMENT * self->sample_size;
}

fitd_status problem_enlarge_sample(fitd_run *run, gmm_problem *self, const fitd_gmm_candidate *fit)
{
    self->sample_size = rows_to_resolve(self, fit);
    rows_free(&self->sample);
    if (subsample_draw(run, &self->rows, self->facts, self->options, (size_t)self->sample_size, &self->sample) ==
        FITD_OK)
        self->sample_rules.rough &= rough_reads(&self->sample);
    return fitd_status_of(run);
}

const char *problem_obstacle(const gmm_problem *self, fitd_gmm_structure structure, size_t components)
{
    if (components > self->distinct)
        return "the data has fewer distinct rows than components";
    if (components < self->options->classes)
        return "known_labels has more classes than there are components";
    if (self->has_collinear && !(AFFINE >> structure & 1))
        return "this structure cannot hold a column that follows from others";
    const fitd_gmm_options *options = self->options;
    bool open_count = options->count_length == 0 && options->classes == 0 && components > 1;
    if (!options->init && (open_count || options->structures & AXIS_ALIGNED) &&
        problem_is_underdetermined(self, structure, components))
        return "the data has too few rows to determine these covariances";
    return NULL;
}

bool problem_is_underdetermined(const gmm_problem *self, fitd_gmm_structure structure, size_t components)
{
    size_t d = self->rows.columns,
           needed = model_letters(structure).orientation == 'V' ? components * d : components + d - 1;
    return !fitd_gmm_axis_aligned(structure) && d > 1 && self->rows.count <= needed;
}

bool problem_depends_on_units(const gmm_problem *self)
{
    unsigned free_of_units = AFFINE | 1u << FITD_EEI | 1u << FITD_VEI | 1u << FITD_EVI | 1u << FITD_VVI;
    return self->options->structures & ~free_of_units;
}

bool problem_tries(const gmm_problem *self, fitd_gmm_structure structure)
{
    static const fitd_gmm_structure PLAIN[] = {FITD_VVV, FITD_EEE, FITD_VVI, FITD_VII};
    unsigned wanted = self->options->structures;
    if (self->aside.columns > 1 || !(wanted >> structure & 1))
        return wanted >> structure & 1;
    /* In one column only the volume is left. Of the structures with the same one, a plainly named one stands for
     * all. */
    for (size_t i = 0; i < sizeof PLAIN / sizeof *PLAIN + FITD_GMM_STRUCTURES; i++) {
        size_t plain = sizeof PLAIN / sizeof *PLAIN;
        fitd_gmm_structure other = i < plain ? PLAIN[i] : (fitd_gmm_structure)(i - plain);
        if (wanted >> other & 1 && model_letters(other).volume == model_letters(structure).volume)
            return other == structure;
    }
    return false;
}

fitd_status problem_lower_floor(fitd_run *run, const gmm_problem *self, double share, em_rules *rules)
{
    double *floor = fitd_alloc(run, self->rows.columns, sizeof *floor);
    for (size_t j = 0; floor && j < self->rows.columns; j++) {
        double resolution = self->rules.maximise.floor[j];
        floor[j] = fmax(fmin(share * resolution, self->facts[j].variance / 10), LOWEST_FLOOR);
        floor[j] = column_is_constant(&self->facts[j]) ? resolution : floor[j];
    }
    *rules = self->rules;
    rules->maximise.floor = floor;
    return fitd_status_of(run);
}

void problem_score(const gmm_problem *self, row_totals totals, fitd_gmm_candidate *candidate)
{
    candidate->free_parameters = model_free_parameters(candidate->structure, candidate->components, self->rows.columns);
    candidate->log_likelihood = totals.log_likelihood + self->aside.log_likelihood;
    double parameters = (double)candidate->free_parameters, deviance = -2 * candidate->log_likelihood;
    candidate->criteria[FITD_BIC] = deviance + parameters * log(self->rows.total_weight);
    candidate->criteria[FITD_AIC] = deviance + 2 * parameters;
    candidate->criteria[FITD_ICL] = candidate->criteria[FITD_BIC] + 2 * totals.ambiguity;
}
