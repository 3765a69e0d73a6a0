/* Making a table ready for fitting.
 *
 * The floor of a column recorded in steps of h is the variance h² / 2π. At that width a Gaussian's peak is 1 / h, so a
 * component that sits on one recorded value gives it a probability of 1, and can gain nothing by shrinking further. */
#include "gmm/prepare/setup.h"

#include <math.h>
#include <string.h>

#include "gmm/prepare/options.h"
#include "gmm/prepare/sampling.h"
#include "gmm/tuning.h"

static const double LOWEST_FLOOR = 1e-300;

/* One Gaussian's pass gives the covariances over the complete rows, or else the levels' shares over all rows. */
static fitd_status measure_overall(fitd_run *run, gmm_setup *self, bool for_levels)
{
    fitd_gmm gaussian = self->overall, moments;
    gaussian.heavy_tails = false;
    mixture single;
    statistics sums;
    if (mixture_make(run, &gaussian, for_levels ? FITD_VVI : gaussian.structure, 1, source_has_missing(&self->source),
                     &single) != FITD_OK ||
        model_make(run, &gaussian, single.model.structure, 1, &moments) != FITD_OK ||
        statistics_make(run, &moments, &sums) != FITD_OK)
        return fitd_status_of(run);
    model_assign(&single.model, &gaussian);
    pass_request request = {&single, &single.model, .space = fitd_alloc(run, pass_space_bytes(&single, NULL), 1)};
    if (!request.space || !mixture_prepare(run, &single) ||
        (for_levels ? source_reduce : source_reduce_complete)(run, &self->source, &request, &sums) != FITD_OK)
        return fitd_status_of(run);
    mixture_moments(sums.sums, &single.model, &moments);
    if (!for_levels)
        model_assign(&gaussian, &moments);
    else
        memcpy(gaussian.probabilities, moments.probabilities, fitd_gmm_levels(&moments) * sizeof(double));
    return FITD_OK;
}

static fitd_status make_overall(fitd_run *run, gmm_setup *self)
{
    fitd_gmm form = self->table->form, *overall = &self->overall;
    size_t d = form.columns = self->dropped.kept_count;
    form.heavy_tails &= d > 0;
    if (model_make(run, &form, options_want_matrices(self->options) ? FITD_VVV : FITD_VVI, 1, overall) != FITD_OK)
        return fitd_status_of(run);
    memset(overall->weights, 0, model_doubles(overall) * sizeof(double));
    overall->weights[0] = 1;
    if (overall->heavy_tails)
        *overall->degrees_of_freedom = NAN;
    for (size_t j = 0; j < d; j++) {
        overall->means[j] = self->summary[j].mean;
        overall->covariances[j * model_variance_stride(overall)] = self->summary[j].variance;
    }
    fitd_run scope;
    fitd_scope_open(&scope, run);
    if (model_has_correlations(overall) && self->source.complete > d)
        measure_overall(&scope, self, false);
    if (overall->categories > 0 && !fitd_failed(&scope))
        measure_overall(&scope, self, true);
    return fitd_scope_close(&scope, fitd_status_of(&scope));
}

/* Loads the kept columns, the categories, and a second copy of each uneven column, to hold its cells' widths. */
static fitd_status load_kept_columns(fitd_run *run, gmm_setup *self)
{
    size_t d = self->dropped.kept_count, count = d + self->table->form.categories, uneven_count = 0;
    size_t *columns = fitd_alloc(run, count + d, sizeof *columns), *uneven = fitd_alloc(run, d, sizeof *uneven);
    double *floor = fitd_alloc(run, d, sizeof *floor), *rounding = fitd_alloc(run, d, sizeof *rounding);
    self->summary = fitd_alloc(run, d, sizeof *self->summary);
    if (fitd_failed(run))
        return fitd_status_of(run);
    for (size_t j = 0; j < count; j++)
        columns[j] = j < d ? self->dropped.kept[j] : self->table->form.columns + j - d;
    for (size_t j = 0; j < d; j++) {
        column_summary *summary = &self->summary[j];
        *summary = self->dropped.summary[columns[j]];
        double step = summary->values.step;
        floor[j] = fmax(column_is_constant(summary) ? dropped_constant_variance(summary) : step * step / (2 * M_PI),
                        LOWEST_FLOOR);
        summary->variance =
            summary->variance > LOWEST_FLOOR && !column_is_constant(summary) ? summary->variance : floor[j];
        if (setup_is_automatic(self) && summary->values.is_uneven) {
            columns[count + uneven_count] = columns[j];
            uneven[uneven_count++] = j;
        }
    }
    if (source_load(run, &self->source, columns, count + uneven_count) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0; i < uneven_count; i++)
        source_take_widths(run, &self->source, count + i, &self->summary[uneven[i]].values);
    for (size_t j = 0; j < d; j++) {
        const value_facts *facts = &self->summary[j].values;
        double known = self->summary[j].weight / self->source.total_weight;
        rounding[j] = facts->has_ties && !facts->is_uneven ? known * facts->step * facts->step / 12 : 0;
        rounding[j] =
            fmax(rounding[j],
                 column_is_constant(&self->summary[j]) ? floor[j] : fmax(COLLAPSE_FLOOR * floor[j], LOWEST_FLOOR));
    }
    self->rules.m_step.floor = floor;
    self->rules.m_step.prior =
        (prior_rules){&self->overall, .rounding = rounding, .uneven_count = uneven_count, .uneven = uneven};
    return make_overall(run, self);
}

static fitd_status drop_collinear(fitd_run *run, gmm_setup *self)
{
    size_t d = self->overall.columns,
           rows = self->distinct < self->source.complete ? self->distinct : self->source.complete;
    if (!model_has_correlations(&self->overall))
        return FITD_OK;
    if (self->distinct <= d && !setup_is_automatic(self))
        fitd_warn(
            run, "collinear_columns", FITD_NONE,
            "%zu distinct rows are too few to determine the covariances of %zu columns; covariance \"diag\" needs "
            "fewer",
            self->distinct, d);
    bool remove = self->options->structures & AFFINE && !self->overall.heavy_tails;
    if (self->source.complete <= d ||
        dropped_find_collinear(run, &self->source, &self->overall, rows, remove, &self->dropped) != FITD_OK ||
        self->dropped.kept_count == d)
        return fitd_status_of(run);
    self->has_collinear = true;

    return load_kept_columns(run, self);
}

static bool allows_float32(const gmm_setup *self)
{
    return self->options->accelerate && !self->options->init && model_is_gaussian(&self->overall) &&
           self->rules.m_step.prior.uneven_count == 0;
}

/* The quasi-Newton method needs as many passes as SQUAREM there, and cannot use shortlists. */
fitd_status setup_crowd(fitd_run *run, gmm_setup *self)
{
    self->is_crowded = true;
    self->rules.accelerator = self->sample_rules.accelerator;
    self->rules.is_sorted = self->sample_rules.is_sorted =
        allows_float32(self) && source_sort(run, &self->source, self->summary, self->overall.columns);
    return fitd_status_of(run);
}

static fitd_status make_rules(fitd_run *run, gmm_setup *self)
{
    const fitd_gmm_options *options = self->options;
    em_rules *rules = &self->rules;
    double total = self->source.total_weight;
    rules->source = &self->source;
    rules->m_step.regularization = options->regularization;
    rules->m_step.inflation = options->unbiased ? total / (total - 1) : 1;
    rules->m_step.prior.rows =
        options_weights_are_counts(options, &self->table->encoded.table) ? total : (double)self->source.count;
    rules->m_step.prior.unit = total / rules->m_step.prior.rows;
    rules->accelerator = options->accelerate ? &EM_SQUAREM : &EM_PLAIN;
    rules->max_iterations = options->max_iterations;
    rules->tolerance = options->tolerance * total;
    for (size_t j = 0; j < self->overall.columns; j++)
        rules->least_slowness = fmax(rules->least_slowness, total / self->summary[j].weight);
    rules->creep = options->stops_at_noise && sampling_table_is_large(self) ? CREEP * rules->m_step.prior.unit : 0;
    self->sample_rules = *rules;
    self->sample_rules.source = &self->sample_source;
    if (options_most_components(options, 1) > MANY_COMPONENTS && sampling_table_is_large(self) && !options->init)
        setup_crowd(run, self);
    if (fitd_failed(run) || sampling_begin(run, self) != FITD_OK)
        return fitd_status_of(run);
    /* The quasi-Newton method climbs the likelihood, which is not where EM leads with these two options. */
    bool climbs =
        options->accelerate && model_is_gaussian(&self->overall) && options->regularization == 0 && !options->unbiased;
    if (climbs && !self->is_crowded && (options->init ? sampling_table_is_large(self) : self->is_sampled))
        rules->accelerator = &EM_QUASI_NEWTON;
    bool in_floats = allows_float32(self) && setup_is_large(self);
    self->sample_rules.float32 = in_floats && source_allows_float32(&self->sample_source);
    rules->float32 = in_floats && climbs && source_allows_float32(&self->source);
    return FITD_OK;
}

fitd_status setup_make(fitd_run *run, const representation *table, const fitd_gmm_options *options, gmm_setup *self)
{
    *self = (gmm_setup){.options = options, .table = table, .source = table->encoded.source};
    size_t enough = 2 * options_most_components(options, setup_is_automatic(self) ? FITD_GMM_MAX_COMPONENTS
                                                                                  : FITD_GMM_MAX_SEARCHED);
    enough += FITD_GMM_MAX_SEARCHED + (options_want_matrices(options) ? table->form.columns : 0);
    if (dropped_find_constants(run, table, options->regularization, &self->dropped) != FITD_OK ||
        load_kept_columns(run, self) != FITD_OK ||
        source_count_distinct(run, &self->source, enough, &self->distinct) != FITD_OK ||
        drop_collinear(run, self) != FITD_OK)
        return fitd_status_of(run);
    self->constant = table->log_jacobian + self->dropped.log_likelihood;
    return make_rules(run, self);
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

fitd_status setup_restore(fitd_run *run, const gmm_setup *self, const fitd_gmm *columns, const fitd_gmm *fit,
                          const size_t *order, fitd_gmm *whole)
{
    fitd_gmm reduced = *fit;
    reduced.about = columns->about;
    reduced.first_levels = columns->first_levels;
    reduced.rows = self->rules.m_step.prior.rows;
    fitd_gmm_structure structure =
        setup_is_automatic(self) && self->dropped.columns <= WIDEST_WITH_MATRICES ? FITD_VVV : fit->structure;
    return dropped_restore(run, &self->dropped, &reduced, structure, order, whole);
}
