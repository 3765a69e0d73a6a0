/* The family of independent categories: latent class analysis (Goodman 1974).
 *
 * A cell holds the index of its level among all categories' levels, or the count of those if it is missing. The best
 * probabilities are each level's share of the responsibilities in its column.
 *
 * In a pooled model each component also has one row's worth of the table's own shares p₀. Its evidence integrates the
 * probabilities out under a Dirichlet prior α p₀, which for counts n with the sum N gives
 *
 *     log Γ(α) − log Γ(α + N) + Σ (log Γ(α p₀ + n) − log Γ(α p₀)),
 *
 * at the α that suits all columns best (Cheeseman and Stutz 1996). */
#include <string.h>

#include "gmm/families/family.h"

/* No level is impossible, so that every row has a density. It costs a row's log-likelihood no more than this. */
static const double LEAST_PROBABILITY = 1e-10;

enum { LEAST_ALPHA_POWER = -2, MOST_ALPHA_POWER = 12 }; /* of 2: from nearly pure classes to no difference at all */

/* Tables have a line for each level and one for missing cells, with a place in it for each component. */
static size_t table_size(const fitd_gmm *model)
{
    return (fitd_gmm_levels(model) + 1) * levels_width(model->components);
}

static size_t factors_size(const mixture *self)
{
    return table_size(&self->model);
}

static size_t work_size(const fitd_gmm *model)
{
    (void)model;
    return 0;
}

static void *carve_space(const mixture *self, scratch *block)
{
    (void)self, (void)block;
    return NULL;
}

static double row_cost(const fitd_gmm *model)
{
    return 5 + (double)model->categories * 3 / fmin((double)model->components, 8);
}

static double update_cost(const fitd_gmm *model)
{
    return 30 * (double)fitd_gmm_levels(model);
}

static bool prepare(fitd_run *run, mixture *self)
{
    const fitd_gmm *model = &self->model;
    size_t width = levels_width(model->components);
    for (size_t k = 0; k < model->components && fitd_check(run) == FITD_OK; k++) {
        for (size_t level = 0; level < fitd_gmm_levels(model); level++) {
            double probability = model_probabilities(model, k)[level];
            if (!(probability >= 0))
                return false;
            double logged = self->factors[BLOCK_CATEGORICAL][level * width + k] =
                log(fmax(probability, LEAST_PROBABILITY));
            if (self->prior)
                self->log_prior += self->prior->unit * self->prior->overall->probabilities[level] * logged;
        }
    }
    return !fitd_failed(run);
}

static tile categories_of(const fitd_gmm *model, tile rows)
{
    return tile_columns(rows, model->columns, model->categories);
}

static void log_joint(fitd_run *run, const mixture *self, tile rows, tile_space *space)
{
    (void)run;
    for (size_t k = 0; self->model.columns == 0 && k < self->model.components; k++)
        for (size_t row = 0; row < TILE_ROWS; row++)
            space->log_joint[k * TILE_ROWS + row] = self->offsets[k];
    space->kernels->levels_log_joint(categories_of(&self->model, rows), self->factors[BLOCK_CATEGORICAL],
                                     self->model.components, space->log_joint);
}

static void add_sums(fitd_run *run, const mixture *self, tile rows, const fitd_gmm *centres, tile_space *space,
                     double *sums)
{
    (void)run, (void)centres;
    space->kernels->levels_sums(categories_of(&self->model, rows), space->log_joint, self->model.components, sums);
}

static double count_of(const fitd_gmm *model, const double *sums, size_t k, size_t first_level, size_t end_level)
{
    double count = 0;
    for (size_t level = first_level; level < end_level; level++)
        count += sums[level * levels_width(model->components) + k];
    return count;
}

/* A component that has no known cell of a column keeps the probabilities of `centres`, or of its only component. */
static void moments(const double *sums, const fitd_gmm *centres, fitd_gmm *moments)
{
    double total = 0;
    for (size_t k = 0; k < moments->components; k++) {
        const double *before = model_probabilities(centres, k % centres->components);
        for (const size_t *first = moments->first_levels; first < moments->first_levels + moments->categories;
             first++) {
            double known = count_of(moments, sums, k, first[0], first[1]);
            for (size_t level = first[0]; level < first[1]; level++)
                model_probabilities(moments, k)[level] =
                    known > 0 ? count_of(moments, sums, k, level, level + 1) / known : before[level];
        }
        /* Every row adds to one line for each column. */
        if (moments->columns == 0)
            total += moments->weights[k] = count_of(moments, sums, k, 0, fitd_gmm_levels(moments) + 1);
    }
    for (size_t k = 0; moments->columns == 0 && k < moments->components; k++)
        moments->weights[k] /= total;
}

/* A level that a part lacks gets half a row of the whole's share, since EM can never raise a probability from 0. */
static fitd_status partition_moments(fitd_run *run, const tiles *rows, const int32_t *labels, const fitd_gmm *whole,
                                     fitd_gmm *parts)
{
    size_t width = levels_width(parts->components);
    double *sums = fitd_alloc_zero(run, table_size(parts), sizeof *sums),
           unit = rows->total_weight / (double)rows->count;
    if (!sums)
        return fitd_status_of(run);
    for (size_t row = 0; row < rows->count; row++)
        for (size_t j = parts->columns; j < parts->columns + parts->categories; j++)
            sums[(size_t)tiles_row(rows, row)[j * TILE_ROWS] * width + (size_t)labels[row]] +=
                tiles_row_weight(rows, row);
    for (size_t level = 0; level < fitd_gmm_levels(parts); level++)
        for (double *count = sums + level * width; count < sums + level * width + parts->components; count++)
            *count = *count > 0 ? *count : unit * whole->probabilities[level] / 2;
    moments(sums, whole, parts);
    return FITD_OK;
}

static bool maximise(fitd_run *run, const m_step_rules *rules, const fitd_gmm *moments, const mixture *previous,
                     mixture *next, double *work)
{
    (void)run, (void)moments, (void)previous, (void)work;
    const fitd_gmm *model = &next->model;
    for (size_t k = 0; k < model->components; k++) {
        double *own = model_probabilities(model, k), borrowed = 1 / (model->weights[k] * rules->prior.rows + 1);
        for (size_t level = 0; level < fitd_gmm_levels(model); level++) {
            own[level] += next->prior ? borrowed * (rules->prior.overall->probabilities[level] - own[level]) : 0;
            own[level] = fmax(own[level], LEAST_PROBABILITY);
        }
    }
    return true;
}

static void measure_path(em_path *path, size_t component, double *work)
{
    (void)work;
    size_t levels = fitd_gmm_levels(path->first);
    for (size_t at = component * levels; at < (component + 1) * levels; at++)
        em_path_add(path, path->zeroth->probabilities[at], path->first->probabilities[at],
                    path->second->probabilities[at],
                    sqrt(path->first->weights[component] / path->first->probabilities[at]));
}

static double log_volume(const m_step_rules *rules, const fitd_gmm *whole, const fitd_gmm *parts, size_t component,
                         double rows, double *work)
{
    (void)rules, (void)work;
    double entropy = 0;
    for (size_t level = 0; level < fitd_gmm_levels(whole); level++) {
        double probability =
            (rows * model_probabilities(parts, component)[level] + whole->probabilities[level]) / (rows + 1);
        entropy -= probability > 0 ? probability * log(probability) : 0;
    }
    return 2 * entropy;
}

static double log_marginal(const mixture *self, const double *sums, double alpha)
{
    const fitd_gmm *model = &self->model;
    double sum = 0, unit = self->prior->unit;
    for (const size_t *first = model->first_levels; first < model->first_levels + model->categories; first++) {
        sum += (double)model->components * log_gamma(alpha);
        for (size_t k = 0; k < model->components; k++)
            sum -= log_gamma(alpha + count_of(model, sums, k, first[0], first[1]) / unit);
    }
    for (size_t level = 0; level < fitd_gmm_levels(model); level++) {
        double pseudo = alpha * fmax(self->prior->overall->probabilities[level], LEAST_PROBABILITY);
        sum -= (double)model->components * log_gamma(pseudo);
        for (size_t k = 0; k < model->components; k++)
            sum += log_gamma(pseudo + count_of(model, sums, k, level, level + 1) / unit);
    }
    return sum;
}

/* The marginal takes the place of what the fitted probabilities gave the objective. The shares p₀ were fitted, and are
 * charged as BIC would. */
static double log_evidence(const mixture *self, const double *sums)
{
    const fitd_gmm *model = &self->model;
    double best = -INFINITY, fitted = 0;
    for (int power = LEAST_ALPHA_POWER; power <= MOST_ALPHA_POWER; power++) {
        double marginal = log_marginal(self, sums, ldexp(1, power));
        if (marginal < best)
            break;
        best = marginal;
    }
    for (size_t level = 0; level < fitd_gmm_levels(model); level++) {
        for (size_t k = 0, at = level * levels_width(model->components); k < model->components; k++, at++)
            fitted += (sums[at] / self->prior->unit + self->prior->overall->probabilities[level]) *
                      self->factors[BLOCK_CATEGORICAL][at];
    }
    return best - fitted - 0.5 * log(self->prior->rows) * (double)(fitd_gmm_levels(model) - model->categories);
}

static void draw(const mixture *self, size_t component, random_stream *stream, double *row)
{
    const fitd_gmm *model = &self->model;
    for (size_t j = 0; j < model->categories; j++) {
        size_t level = model->first_levels[j];
        double left = random_uniform(stream);
        while (level + 1 < model->first_levels[j + 1] && (left -= model_probabilities(model, component)[level]) >= 0)
            level++;
        row[model->columns + j] = (double)level;
    }
}

const family CATEGORICAL_FAMILY = {
    .kind = BLOCK_CATEGORICAL,
    .sums_size = table_size,
    .factors_size = factors_size,
    .work_size = work_size,
    .carve_space = carve_space,
    .row_cost = row_cost,
    .update_cost = update_cost,
    .prepare = prepare,
    .log_joint = log_joint,
    .add_sums = add_sums,
    .moments = moments,
    .partition_moments = partition_moments,
    .maximise = maximise,
    .measure_path = measure_path,
    .log_volume = log_volume,
    .log_evidence = log_evidence,
    .draw = draw,
};
