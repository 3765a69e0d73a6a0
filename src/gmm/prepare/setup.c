/* Making a table ready for fitting.
 *
 * The floor of a column recorded in steps of h is the variance h² / 2π. At that width a Gaussian's peak is 1 / h, so a
 * component that sits on one recorded value gives it a probability of 1, and can gain nothing by shrinking further. */
#include "gmm/prepare/setup.h"

#include <math.h>
#include <string.h>

#include "gmm/prepare/options.h"
#include "gmm/prepare/sampling.h"

static const double LOWEST_FLOOR = 1e-300;

static fitd_status measure_covariance(fitd_run *run, gmm_setup *self)
{
    mixture single;
    statistics sums;
    if (mixture_of(run, &self->overall, source_has_missing(&self->source), &single) != FITD_OK ||
        statistics_make(run, &self->overall, &sums) != FITD_OK)
        return fitd_status_of(run);
    pass_request request = {&single, &single.model, NULL, fitd_alloc(run, pass_space_bytes(&single, NULL), 1)};
    if (request.space && source_reduce_complete(run, &self->source, &request, &sums) == FITD_OK)
        mixture_moments(sums.sums, &single.model, &self->overall);
    return fitd_status_of(run);
}

/* Sets the rows, facts, floor and single Gaussian for the columns that are kept now. */
static fitd_status load_kept_columns(fitd_run *run, gmm_setup *self)
{
    size_t d = self->dropped.kept_count;
    bool diagonal = !options_want_matrices(self->options);
    double *floor = fitd_alloc(run, d, sizeof *floor);
    self->summary = fitd_alloc(run, d, sizeof *self->summary);
    if (model_make(run, &(fitd_gmm){.columns = d}, diagonal ? FITD_VVI : FITD_VVV, 1, &self->overall) != FITD_OK ||
        fitd_failed(run) || source_load(run, &self->source, self->dropped.kept, d) != FITD_OK)
        return fitd_status_of(run);
    memset(self->overall.covariances, 0, fitd_gmm_covariance_size(&self->overall) * sizeof(double));
    self->overall.weights[0] = 1;
    for (size_t j = 0; j < d; j++) {
        column_summary *summary = &self->summary[j];
        *summary = self->dropped.summary[self->dropped.kept[j]];
        floor[j] = column_is_constant(summary) ? dropped_constant_variance(summary)
                                               : summary->step * summary->step / (2 * M_PI);
        floor[j] = fmax(floor[j], LOWEST_FLOOR);
        summary->variance =
            summary->variance > LOWEST_FLOOR && !column_is_constant(summary) ? summary->variance : floor[j];
        self->overall.means[j] = summary->mean;
        self->overall.covariances[j * model_variance_stride(&self->overall)] = summary->variance;
    }
    self->rules.m_step.floor = floor;
    if (diagonal || d == 1 || self->source.complete <= d)
        return FITD_OK;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, measure_covariance(&scope, self));
}

static fitd_status drop_collinear(fitd_run *run, gmm_setup *self)
{
    size_t d = self->overall.columns,
           rows = self->distinct < self->source.complete ? self->distinct : self->source.complete;
    if (fitd_gmm_axis_aligned(self->overall.structure) || d == 1)
        return FITD_OK;
    if (self->distinct <= d)
        fitd_warn(
            run, "collinear_columns", FITD_NONE,
            "%zu distinct rows are too few to determine the covariances of %zu columns; covariance \"diag\" needs "
            "fewer",
            self->distinct, d);
    bool remove = self->options->structures & AFFINE;
    if (self->source.complete <= d ||
        dropped_find_collinear(run, &self->source, &self->overall, rows, remove, &self->dropped) != FITD_OK ||
        self->dropped.kept_count == d)
        return fitd_status_of(run);
    self->has_collinear = true;

    return load_kept_columns(run, self);
}

fitd_status setup_make(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options, gmm_setup *self)
{
    *self = (gmm_setup){.options = options};
    weighted_table table = {data, options->row_weights, options->known_labels};
    column_summary *summary = fitd_alloc(run, data->columns, sizeof *summary);
    size_t enough = options_most_components(options, FITD_GMM_MAX_SEARCHED) + FITD_GMM_MAX_SEARCHED;
    enough += options_want_matrices(options) ? data->columns : 0;

    if (!summary || source_describe(run, &table, summary, &self->source) != FITD_OK ||
        dropped_find_constants(run, summary, data->columns, options->regularization, &self->dropped) != FITD_OK ||
        load_kept_columns(run, self) != FITD_OK ||
        source_count_distinct(run, &self->source, enough, &self->distinct) != FITD_OK ||
        drop_collinear(run, self) != FITD_OK)
        return fitd_status_of(run);

    double total = self->source.total_weight;
    self->rules.source = &self->source;
    self->rules.m_step.regularization = options->regularization;
    self->rules.m_step.inflation = options->unbiased ? total / (total - 1) : 1;
    self->rules.accelerator = options->accelerate ? &EM_SQUAREM : &EM_PLAIN;
    self->rules.max_iterations = options->max_iterations;
    self->rules.tolerance = options->tolerance * total;
    for (size_t j = 0; j < self->overall.columns; j++)
        self->rules.least_slowness = fmax(self->rules.least_slowness, total / self->summary[j].weight);
    self->sample_rules = self->rules;
    self->sample_rules.source = &self->sample_source;
    if (sampling_begin(run, self) != FITD_OK)
        return fitd_status_of(run);
    /* The quasi-Newton method climbs the likelihood, which is not where EM leads with these two options. */
    bool large = options->init ? sampling_table_is_large(self) : self->is_sampled;
    if (large && options->accelerate && options->regularization == 0 && !options->unbiased)
        self->rules.accelerator = &EM_QUASI_NEWTON;
    bool in_floats = self->is_sampled && options->accelerate;
    self->sample_rules.float32 = in_floats && source_allows_float32(&self->sample_source);
    self->rules.float32 =
        in_floats && self->rules.accelerator == &EM_QUASI_NEWTON && source_allows_float32(&self->source);
    return FITD_OK;
}

fitd_status setup_lower_floor(fitd_run *run, const gmm_setup *self, double share, em_rules *rules)
{
    double *floor = fitd_alloc(run, self->overall.columns, sizeof *floor);
    for (size_t j = 0; floor && j < self->overall.columns; j++) {
        double resolution = self->rules.m_step.floor[j];
        floor[j] = fmax(fmin(share * resolution, self->summary[j].variance / 10), LOWEST_FLOOR);
        floor[j] = column_is_constant(&self->summary[j]) ? resolution : floor[j];
    }
    *rules = self->rules;
    rules->m_step.floor = floor;
    return fitd_status_of(run);
}

bool setup_depends_on_units(const gmm_setup *self)
{
    unsigned free_of_units = AFFINE | 1u << FITD_EEI | 1u << FITD_VEI | 1u << FITD_EVI | 1u << FITD_VVI;
    return self->options->structures & ~free_of_units;
}

fitd_status setup_judge(fitd_run *run, const gmm_setup *self, const em_run *em, degeneracy *result)
{
    double rows = fmax((double)self->source.count, self->source.total_weight);
    degeneracy_context context = {self->summary, &self->overall, self->source.total_weight, rows,
                                  rows * ((double)em->rules->source->count / (double)self->source.count)};
    return degeneracy_judge(run, &context, &em->at.mixture, result);
}
