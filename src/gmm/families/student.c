/* The family of Student's t, with one number ν of degrees of freedom for all components (Peel and McLachlan 2000).
 *
 * A row is Gaussian with the covariance Σ / u, where u is gamma with mean 1 and shape ν / 2. Given m known cells at the
 * squared distance δ², the log density is a Gaussian's offset plus
 *
 *     log Γ((ν + m)/2) − log Γ(ν/2) − (m/2) log(ν/2) − ((ν + m)/2) log(1 + δ²/ν),
 *
 * and u is expected to be (ν + m) / (ν + δ²). The Gaussian's sums take r u in place of r, so its M-step serves for every
 * structure. The new ν solves log(ν/2) − ψ(ν/2) = the mean of u − log u − 1. */

#include <gsl/gsl_sf_psi.h>

#include "gmm/families/gaussian/gaussian.h"
#include "gmm/tuning.h"

/* From where the variance ceases to be finite to what no table can tell from a Gaussian. A run starts at the usual choice for robust
 * fits (Lange, Little and Taylor 1989). */
static const double MOST_DEGREES = 200, FIRST_DEGREES = 4;

enum { TAIL_SUMS = 2 }; /* for each component, after the Gaussian's: Σ r and Σ r (log u − u) */

typedef struct student_space {
    void *gaussian;
    student_rows rows;
    double *precisions, *logs; /* for each component and row */
} student_space;

/* For each number of known cells, its constant and its digamma. */
static double *table_of(const mixture *self)
{
    return self->factors[BLOCK_CONTINUOUS] + gaussian_factors_size(self);
}

static size_t factors_size(const mixture *self)
{
    return gaussian_factors_size(self) + 2 * (self->model.columns + 1);
}

static size_t student_sums_size(const fitd_gmm *model)
{
    return gaussian_sums_size(model) + TAIL_SUMS * model->components;
}

static void *carve_space(const mixture *self, scratch *block)
{
    student_space *own = scratch_take(block, 1, sizeof *own);
    void *gaussian = gaussian_carve_space(self, block);
    double *precisions = scratch_doubles(block, self->model.components * TILE_ROWS);
    double *logs = scratch_doubles(block, self->model.components * TILE_ROWS);
    if (own) {
        own->gaussian = gaussian;
        own->precisions = precisions;
        own->logs = logs;
        own->rows.count = 0;
    }
    return own;
}

static tile_space gaussian_view(const tile_space *space)
{
    tile_space view = *space;
    view.own[BLOCK_CONTINUOUS] = ((student_space *)space->own[BLOCK_CONTINUOUS])->gaussian;
    return view;
}

static double row_cost(const fitd_gmm *model)
{
    return gaussian_row_cost(model) + 3;
}

static bool prepare(fitd_run *run, mixture *self)
{
    size_t d = self->model.columns;
    double half = *self->model.degrees_of_freedom / 2;
    if (!(half > 0))
        return false;
    for (size_t known = self->for_missing ? 0 : d; known <= d; known++) {
        double shape = half + (double)known / 2;
        table_of(self)[2 * known] = log_gamma(shape) - log_gamma(half) - (shape - half) * log(half);
        table_of(self)[2 * known + 1] = digamma(shape) - log(half);
    }
    return gaussian_prepare(run, self);
}

/* A complete tile after another needs nothing new. */
static void describe_rows(const mixture *self, tile rows, student_rows *own)
{
    const double *table = table_of(self);
    own->degrees_of_freedom = *self->model.degrees_of_freedom;
    for (size_t row = 0; (rows.has_missing || own->count == 0 || own->has_missing) && row < TILE_ROWS; row++) {
        size_t known = self->model.columns;
        for (size_t j = 0; rows.has_missing && row < rows.rows && j < self->model.columns; j++)
            known -= isnan(rows.cells[j * TILE_ROWS + row]) != 0;
        own->shapes[row] = (own->degrees_of_freedom + (double)known) / 2;
        own->constants[row] = table[2 * known];
        own->digammas[row] = table[2 * known + 1];
    }
    own->count = rows.rows;
    own->has_missing = rows.has_missing;
}

/* Where cells are missing, a row's offset is its Gaussian log density less the part that its distance makes. */
static void log_joint(fitd_run *run, const mixture *self, tile rows, tile_space *space)
{
    student_space *own = space->own[BLOCK_CONTINUOUS];
    tile_space view = gaussian_view(space);
    describe_rows(self, rows, &own->rows);
    gaussian_distances(run, self, rows, &view, own->logs);
    if (rows.has_missing)
        gaussian_log_joint(run, self, rows, &view);
    for (size_t k = 0, at = 0; k < self->model.components && !fitd_failed(run); k++, at += TILE_ROWS)
        space->kernels->student_log_joint(&own->rows, self->offsets[k], own->logs + at, own->precisions + at,
                                          space->log_joint + at);
    if (!rows.has_missing)
        gaussian_charge_intervals(self, rows, space->log_joint);
}

static void add_sums(fitd_run *run, const mixture *self, tile rows, const fitd_gmm *centres, tile_space *space,
                     double *sums)
{
    student_space *own = space->own[BLOCK_CONTINUOUS];
    tile_space view = gaussian_view(space);
    double *tails = sums + gaussian_sums_size(&self->model);
    for (size_t k = 0, at = 0; k < self->model.components; k++, at += TILE_ROWS)
        space->kernels->student_weights(&own->rows, space->log_joint + at, own->precisions + at, own->logs + at,
                                        tails + TAIL_SUMS * k);
    gaussian_add_weighted_sums(run, self, rows, centres, &view, own->precisions, sums);
}

/* Newton's method in 1 / ν, where the equation is nearly linear. */
static double solve_degrees(double excess)
{
    double half = 0.5 / fmax(excess, 0.5 / MOST_DEGREES);
    for (int step = 0; step < 4 && excess > 0.5 / MOST_DEGREES; step++)
        half = 1 / (1 / half + (log(half) - digamma(half) - excess) / (half - half * half * gsl_sf_psi_1(half)));
    return 2 * half;
}

static void moments(const double *sums, const fitd_gmm *centres, fitd_gmm *moments)
{
    gaussian_moments(sums, centres, moments);
    const double *tails = sums + gaussian_sums_size(moments);
    size_t stride = gaussian_sums_size(moments) / moments->components;
    double total = 0, logs = 0;
    for (size_t k = 0; k < moments->components; k++) {
        total += tails[TAIL_SUMS * k];
        logs += tails[TAIL_SUMS * k + 1];
    }
    for (size_t k = 0; k < moments->components; k++) {
        moments->weights[k] = tails[TAIL_SUMS * k] / total;
        for (size_t i = 0; i < fitd_gmm_covariance_size(moments); i++)
            model_covariance(moments, k)[i] *= sums[k * stride] / tails[TAIL_SUMS * k];
    }
    *moments->degrees_of_freedom = solve_degrees(-logs / total - 1);
}

static fitd_status partition_moments(fitd_run *run, const tiles *rows, const int32_t *labels, const fitd_gmm *whole,
                                     fitd_gmm *moments)
{
    *moments->degrees_of_freedom = NAN;
    return gaussian_partition_moments(run, rows, labels, whole, moments);
}

/* A start that knows nothing of the tails has NaN. */
static bool maximise(fitd_run *run, const m_step_rules *rules, const fitd_gmm *moments, const mixture *previous,
                     mixture *next, double *work)
{
    bool valid = gaussian_maximise(run, rules, moments, previous, next, work);
    double degrees = isnan(*moments->degrees_of_freedom) ? FIRST_DEGREES : *moments->degrees_of_freedom;
    *next->model.degrees_of_freedom = fmin(fmax(degrees, LEAST_DEGREES), MOST_DEGREES);
    return valid;
}

/* A row whose u is known tells 1 / 2ν² about ν. */
static void measure_path(em_path *path, size_t component, double *work)
{
    gaussian_measure_path(path, component, work);
    if (component == 0)
        em_path_add(path, *path->zeroth->degrees_of_freedom, *path->first->degrees_of_freedom,
                    *path->second->degrees_of_freedom, M_SQRT1_2 / *path->first->degrees_of_freedom);
}

static double log_evidence(const mixture *self, const double *sums)
{
    return gaussian_log_evidence(self, sums) - 0.5 * log(self->prior->rows);
}

static void draw(const mixture *self, size_t component, random_stream *stream, double *row)
{
    gaussian_draw(self, component, stream, row);
    const double *mean = model_mean(&self->model, component), degrees = *self->model.degrees_of_freedom;
    double widening = sqrt(degrees / random_chi_squared(stream, degrees));
    for (size_t j = 0; j < self->model.columns; j++)
        row[j] = mean[j] + widening * (row[j] - mean[j]);
}

/* The variance is a Gaussian's times (ν + δ²) / (ν + m − 2). Where it would not be finite, the divisor is held at 1. */
static void impute(fitd_run *run, const mixture *self, size_t component, tile rows, tile_space *space, double *means,
                   double *variances)
{
    const student_space *own = space->own[BLOCK_CONTINUOUS];
    tile_space view = gaussian_view(space);
    gaussian_impute(run, self, component, rows, &view, means, variances);
    for (size_t row = 0; row < rows.rows; row++) {
        double degrees = 2 * own->rows.shapes[row];
        double widening = degrees / own->precisions[component * TILE_ROWS + row] / fmax(degrees - 2, 1);
        for (size_t j = 0; j < self->model.columns; j++)
            variances[j * TILE_ROWS + row] *= widening;
    }
}

static void distances(fitd_run *run, const mixture *self, tile rows, tile_space *space, double *halves)
{
    tile_space view = gaussian_view(space);
    gaussian_distances(run, self, rows, &view, halves);
}

const family STUDENT_FAMILY = {
    .kind = BLOCK_CONTINUOUS,
    .sums_size = student_sums_size,
    .factors_size = factors_size,
    .carve_space = carve_space,
    .row_cost = row_cost,
    .prepare = prepare,
    .log_joint = log_joint,
    .add_sums = add_sums,
    .moments = moments,
    .partition_moments = partition_moments,
    .maximise = maximise,
    .measure_path = measure_path,
    .log_evidence = log_evidence,
    .draw = draw,
    .distances = distances,
    .impute = impute,
    .work_size = gaussian_work_size,
    .update_cost = gaussian_update_cost,
    .is_far_from_centres = gaussian_is_far_from_centres,
    .log_volume = gaussian_log_volume,
};
