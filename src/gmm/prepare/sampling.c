/* How many rows a search needs. */
#include "gmm/prepare/sampling.h"

#include <math.h>
#include <string.h>

#include "gmm/families/view.h"
#include "gmm/prepare/options.h"
#include "gmm/tuning.h"

static const double HEAVY_OVERLAP = 0.2;    /* an ambiguity below which the need falls off with its square */
static const double ROWS_TO_RESOLVE = 1000; /* for each free parameter, times the ambiguity of an average row */
static const double ENLARGEMENT = 2.5;      /* the least by which a new sample is worth drawing */

enum {
    /* The sample has this many rows, or more for a larger model or table. */
    SAMPLE_ROWS = 2000,
    SAMPLE_ROWS_PER_PARAMETER = 12, /* for each component and column */
    SAMPLE_DIAGONAL_COLUMNS = 8,    /* diagonal covariances need no more rows for more columns than these */
    CROWDED_ROWS = 300,             /* for each of many components: a fit to fewer is slow to unlearn their noise */
    SAMPLE_FRACTION = 100,
    SAMPLE_LARGE = 30000,
    SAMPLE_LARGEST = 100000, /* where groups overlap */
    SMALLEST_SAVING = 3,     /* a table is not sampled unless it has this many times the sample's rows */
    SECOND_SAVING = 4,       /* likewise, for a larger sample */
    SEARCH_TYPICAL_COUNT = 16,
};

static fitd_status draw(fitd_run *run, gmm_setup *self)
{
    subsample_plan plan = {(size_t)self->sample_size, self->options->seed, self->options->classes,
                           self->overall.columns, self->summary};
    source_sample(run, &self->source, self->is_sampled ? &plan : NULL, &self->sample);
    self->sample_source = source_of_tiles(&self->sample);

    self->start_rows = self->sample;
    self->start_whole = self->overall;
    if (self->overall.heavy_tails && !fitd_failed(run))
        view_clip(run, &self->sample, &self->overall, &self->start_rows, &self->start_whole);
    if (self->is_sampled) { /* a sample holds only its own rows' evidence, whatever they weigh */
        prior_rules *prior = &self->sample_rules.m_step.prior;
        prior->rows = self->rules.m_step.prior.rows * (double)self->sample.count / (double)self->source.count;
        prior->unit = self->sample.total_weight / prior->rows;
    }
    return fitd_status_of(run);
}

bool sampling_table_is_large(const gmm_setup *self)
{
    return self->source.count > (size_t)SMALLEST_SAVING * SAMPLE_ROWS;
}

static double rows_to_fit(const gmm_setup *self, size_t components)
{
    size_t d = self->overall.columns + self->overall.categories;
    if (!model_has_correlations(&self->overall) && d > SAMPLE_DIAGONAL_COLUMNS)
        d = SAMPLE_DIAGONAL_COLUMNS;
    return (double)(SAMPLE_ROWS_PER_PARAMETER * components * (d + 1));
}

fitd_status sampling_begin(fitd_run *run, gmm_setup *self)
{
    size_t components = options_most_components(self->options, SEARCH_TYPICAL_COUNT);
    double size = fmax(SAMPLE_ROWS, rows_to_fit(self, components));
    size = fmax(size, fmin((double)self->source.count / SAMPLE_FRACTION, SAMPLE_LARGE));
    size = fmax(size, self->is_crowded ? CROWDED_ROWS * (double)components : 0);
    self->sample_size = size;
    bool compares_starts = components > 1 && !self->options->init;
    self->is_sampled =
        (double)self->source.count > SMALLEST_SAVING * size && (compares_starts || source_is_split(&self->source));

    if (draw(run, self) == FITD_OK) /* the prior is centred where stray rows have no say */
        memmove(self->overall.means, self->start_whole.means, self->overall.columns * sizeof(double));
    return fitd_status_of(run);
}

/* The rows that a sample needs to tell fits like this one apart. */
static double rows_to_resolve(const gmm_setup *self, const fitd_gmm_candidate *fit)
{
    double ambiguity = (fit->criteria[FITD_ICL] - fit->criteria[FITD_BIC]) / 2 / self->source.total_weight;
    double size = ROWS_TO_RESOLVE * ambiguity * fmin(1, ambiguity / HEAVY_OVERLAP) *
                  (double)model_free_parameters(&self->overall, fit->structure, fit->components);

    size = fmax(size, rows_to_fit(self, fit->components));
    return fmin(size, fmin((double)self->source.count / SECOND_SAVING, SAMPLE_LARGEST));
}

bool sampling_is_short(const gmm_setup *self, const fitd_gmm_candidate *fit)
{
    return self->is_sampled && rows_to_resolve(self, fit) > ENLARGEMENT * self->sample_size;
}

fitd_status sampling_enlarge(fitd_run *run, gmm_setup *self, const fitd_gmm_candidate *fit)
{
    self->sample_size = fmax(self->sample_size, rows_to_resolve(self, fit));
    tiles_free(&self->sample);
    if (draw(run, self) == FITD_OK)
        self->sample_rules.float32 &= source_allows_float32(&self->sample_source);
    return fitd_status_of(run);
}
