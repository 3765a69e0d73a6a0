/* A learnt prior that pools the components' covariances, and variational EM under it (Bishop 2006, section 10.2).
 *
 * Every precision is Wishart with ν degrees of freedom about S₀⁻¹, and every mean is N(m₀, Σ / β) about the table's. A
 * component of N rows, whose mean lies Δ from m₀ and whose covariance with its cells' intervals is S, then has
 *
 *     mean = m₀ + N Δ / (β + N),    Σ = (ν S₀ + N S + β N Δ Δᵀ / (β + N)) / (ν + N).
 *
 * A large ν ties the covariances, a small one frees them, and no component can shrink onto a few rows. Diagonal
 * covariances have such a prior for each column, with one ν. Let p be the size of a Wishart matrix, d or 1, and
 *
 *     G(v) = log Γₚ(v/2) − (p v / 2) (log(v/2) − 1),    g(v) = 2 G′(v),    D = tr(S₀ Σ⁻¹) − log det(S₀ Σ⁻¹) − d.
 *
 * A component's offset gains ½ g(ν + N) − d / 2(β + N). With δ² for the squared distance of its mean from m₀, the bound
 * on the evidence loses the divergence
 *
 *     ½ ν D + ½ N g(ν + N) + G(ν) − G(ν + N) + ½ β δ² + ½ d (β / (β + N) − 1 − log(β / (β + N))).
 *
 * The bound is highest where S₀⁻¹ is the mean of the Σ⁻¹, where Σ D = Σ (g(ν + N) − g(ν)), and where β Σ δ² =
 * Σ d N / (β + N). Each M-step moves the three toward there.
 *
 * Groups in a wide table may differ in only a few columns. So with diagonal covariances, a column has a β of its own if
 * that gains more than it costs to name the column and the number.
 *
 * The terms in N starve a component that the evidence does not need. Where every component must live, the prior is held:
 * β is 0, ν and S₀ stay as they were learnt from the start, and EM raises the likelihood less ½ ν D. */
#include <string.h>

#include "base/linalg.h"
#include "gmm/families/gaussian/gaussian.h"
#include "gmm/tuning.h"
#include "simd/matrix.h"

enum { FRESH_ROUNDS = 3 };           /* of learning, from a partition. Later M-steps take one each */
static const double MAX_TYING = 100; /* ν and β over the table's rows: beyond this, more changes nothing */
static const double MAX_CHANGE = 3;  /* a factor, for one round: the steps are exact only near the optimum */

typedef struct learnt {
    double nu, beta;
    double log_determinant; /* of S₀ */
    double prior_terms;     /* G(ν) */
    double own_betas;       /* how many columns have one */
    double scale[];         /* S₀, laid out as a covariance, and then each Wishart matrix's β */
} learnt;

static size_t wishart_size(const fitd_gmm *model)
{
    return fitd_gmm_axis_aligned(model->structure) ? 1 : model->columns;
}

static size_t wishart_count(const fitd_gmm *model)
{
    return fitd_gmm_axis_aligned(model->structure) ? model->columns : 1;
}

size_t gaussian_prior_size(const fitd_gmm *model)
{
    return model->pooling ? sizeof(learnt) / sizeof(double) + fitd_gmm_covariance_size(model) + wishart_count(model)
                          : 0;
}

static learnt *learnt_of(const mixture *self)
{
    return (learnt *)gaussian_factors_of(self).prior;
}

static double *betas_of(const mixture *self)
{
    return learnt_of(self)->scale + fitd_gmm_covariance_size(&self->model);
}

static double own_beta_charge(const mixture *self)
{
    return log((double)self->model.columns) + 0.5 * log(self->prior->rows);
}

static bool has_full_scale(const fitd_gmm *model)
{
    return model->pooling == FITD_TOWARD_FULL && model_has_correlations(model);
}

/* G and g, summed over the d / p Wishart matrices of a component. */
static double big_g(const fitd_gmm *model, double v)
{
    size_t p = wishart_size(model);
    return (double)model->columns * (log_gamma_sum(p, v / 2) / (double)p - v / 2 * (log(v / 2) - 1));
}

static double little_g(const fitd_gmm *model, double v)
{
    size_t p = wishart_size(model);
    return (double)model->columns * (digamma_sum(p, v / 2) / (double)p - log(v / 2));
}

/* Δ, for a model with matrices. */
static const double *shift_from_centre(const mixture *self, size_t k, double shift[WIDEST_WITH_MATRICES])
{
    for (size_t j = 0; j < self->model.columns; j++)
        shift[j] = model_mean(&self->model, k)[j] - self->prior->overall->means[j];
    return shift;
}

/* tr(S₀ Σ⁻¹). `precision` is Σ⁻¹ laid out as a covariance. */
static double trace_with_scale(const fitd_gmm *model, const learnt *prior, const double *precision)
{
    size_t stride = model_variance_stride(model);
    if (has_full_scale(model))
        return linalg_dot(model->columns * model->columns, prior->scale, precision);
    double trace = 0;
    for (size_t j = 0; j < model->columns; j++)
        trace += prior->scale[j * stride] * precision[j * stride];
    return trace;
}

/* Δᵀ Σ⁻¹ Δ for a component's mean, over the columns of one Wishart matrix, whose Σ⁻¹ is `precision`. */
static double distance_from_centre(const mixture *self, size_t k, size_t matrix, const double *precision)
{
    double shift[WIDEST_WITH_MATRICES];
    if (wishart_size(&self->model) > 1)
        return matrix_kernels_chosen()->quadratic_form(self->model.columns, precision,
                                                       shift_from_centre(self, k, shift));
    shift[0] = model_mean(&self->model, k)[matrix] - self->prior->overall->means[matrix];
    return *precision * shift[0] * shift[0];
}

/* The terms in N. `matrix` is Σ⁻¹, or NULL for diagonal covariances. */
static void add_uncertainty(const mixture *self, size_t k, const double *matrix, double *offset, double *divergence)
{
    const fitd_gmm *model = &self->model;
    const learnt *prior = learnt_of(self);
    const double *betas = betas_of(self);
    double p = (double)wishart_size(model), rows = model->weights[k] * self->prior->rows,
           g = little_g(model, prior->nu + rows), of_beta = 0;
    *offset += g;
    *divergence += rows * g + 2 * (prior->prior_terms - big_g(model, prior->nu + rows));
    for (size_t j = 0; j < wishart_count(model); j++) {
        double precision = matrix ? 0 : gaussian_precision(self, k, j), kept = betas[j] / (betas[j] + rows);
        of_beta = j > 0 && betas[j] == betas[j - 1] ? of_beta : kept - 1 - log(kept);
        *offset -= p / (betas[j] + rows);
        *divergence += betas[j] * distance_from_centre(self, k, j, matrix ? matrix : &precision) + p * of_beta;
    }
}

void gaussian_add_prior(mixture *self, size_t component, double log_determinant)
{
    const fitd_gmm *model = &self->model;
    const learnt *prior = learnt_of(self);
    bool is_diagonal = fitd_gmm_axis_aligned(model->structure);
    const double *matrix =
        is_diagonal ? NULL : gaussian_factors_of(self).precision + component * fitd_gmm_covariance_size(model);
    double offset = 0, divergence = 0, trace = is_diagonal ? 0 : trace_with_scale(model, prior, matrix);
    for (size_t j = 0; j < model->columns; j++) {
        double precision = is_diagonal ? gaussian_precision(self, component, j) : matrix[j * (model->columns + 1)];
        offset -= precision * self->prior->rounding[j];
        trace += is_diagonal ? precision * prior->scale[j] : 0;
    }
    if (!self->prior->is_held)
        add_uncertainty(self, component, matrix, &offset, &divergence);
    divergence += prior->nu * (trace - prior->log_determinant + log_determinant - (double)model->columns);
    divergence += component == 0 ? 2 * prior->own_betas * own_beta_charge(self) : 0;
    self->offsets[component] += offset / 2;
    self->log_prior -= self->prior->unit * divergence / 2;
}

/* Sets `covariance`, which may be the component's own, to Σ from the moments that the model still holds. */
static void shrink_covariance(const mixture *self, size_t k, double *covariance)
{
    const fitd_gmm *model = &self->model;
    const learnt *prior = learnt_of(self);
    const double *own = model_covariance(model, k), *mean = model_mean(model, k), *centre = self->prior->overall->means,
                 *betas = betas_of(self);
    double rows = model->weights[k] * self->prior->rows, share = rows / (prior->nu + rows),
           rest = prior->nu / (prior->nu + rows), shift[WIDEST_WITH_MATRICES];
    if (wishart_size(model) > 1) {
        matrix_term pull = {share * betas[0] / (betas[0] + rows), shift_from_centre(self, k, shift)};
        matrix_kernels_chosen()->blend(model->columns, (matrix_term){rest, prior->scale}, (matrix_term){share, own},
                                       pull, covariance);
        return;
    }
    for (size_t j = 0; j < model->columns; j++) {
        double pull = share * betas[j] / (betas[j] + rows);
        covariance[j] =
            rest * prior->scale[j] + share * own[j] + pull * ((mean[j] - centre[j]) * (mean[j] - centre[j]));
    }
}

static bool note_scale(const fitd_gmm *model, learnt *prior, double *work)
{
    if (has_full_scale(model))
        linalg_mirror(model->columns, prior->scale);
    prior->log_determinant = has_full_scale(model)
                                 ? gaussian_factorise(model->columns, prior->scale, work, NULL)
                                 : linalg_log_product(model->columns, prior->scale, model_variance_stride(model));
    prior->prior_terms = big_g(model, prior->nu);
    return isfinite(prior->log_determinant);
}

/* S₀ gains `share` of a matrix, or of its diagonal if that is all that S₀ has. */
static void blend_scale(const fitd_gmm *model, learnt *prior, double keep, double share, const double *matrix)
{
    size_t stride = has_full_scale(model) ? 1 : model_variance_stride(model), size = fitd_gmm_covariance_size(model);
    for (size_t at = 0; at < size; at += stride)
        prior->scale[at] = keep * prior->scale[at] + share * matrix[at];
}

static bool begin_learning(mixture *self, double *work)
{
    const fitd_gmm *model = &self->model;
    learnt *prior = learnt_of(self);
    memset(prior->scale, 0, fitd_gmm_covariance_size(model) * sizeof(double));
    for (size_t k = 0; k < model->components; k++)
        blend_scale(model, prior, 1, model->weights[k], model_covariance(model, k));
    double rows = self->prior->rows / (double)model->components;
    prior->nu = (double)wishart_size(model) + sqrt(rows);

    prior->beta = 0;
    memset(betas_of(self), 0, wishart_count(model) * sizeof(double));
    return note_scale(model, prior, work);
}

/* −2 times the part of the bound that depends on one Wishart matrix's β. Its components' distances lie `stride` apart. */
static double cost_of_beta(const mixture *self, double beta, const double *distances, size_t stride)
{
    double cost = 0;
    for (size_t k = 0; k < self->model.components; k++) {
        double rows = self->model.weights[k] * self->prior->rows;
        cost += log1p(rows / beta) + beta * rows / (beta + rows) * distances[k * stride];
    }
    return cost;
}

/* Where the evidence is for fewer groups, an unbounded β would put all means in one place, and a count that was asked for
 * would give one label. So the prior counts as one row at most, and as a tenth of a component. Over many columns that each differ a little it may count
 * as a component's rows, and without limit once the columns that differ have a β of their own. */
static double largest_beta(const mixture *self)
{
    if (learnt_of(self)->own_betas > 0)
        return MAX_TYING * self->prior->rows;
    double rows = self->prior->rows / (double)self->model.components;
    return wishart_count(&self->model) > 1 ? rows : fmin(1, rows / 10);
}

/* `distances` holds Δᵀ Σ⁻¹ Δ for each component and Wishart matrix. */
static void learn_betas(mixture *self, const double *distances)
{
    const fitd_gmm *model = &self->model;
    learnt *prior = learnt_of(self);
    size_t count = wishart_count(model);
    double *betas = betas_of(self), all = self->prior->rows, all_determined = 0, all_spread = 0,
           charge = 2 * own_beta_charge(self);
    prior->own_betas = 0;
    for (size_t j = 0; j < count; j++) {
        double determined = 0, spread = 0, most_gain = 0;
        for (size_t k = 0; k < model->components; k++) {
            double rows = model->weights[k] * all, moved = rows / (betas[j] + rows);
            determined += (double)wishart_size(model) * moved;
            spread += moved * moved * distances[k * count + j];
            most_gain += prior->beta * rows / (prior->beta + rows) * distances[k * count + j];
        }
        double own = determined / spread;
        bool has_own =
            count > 1 && most_gain > charge &&
            cost_of_beta(self, prior->beta, distances + j, count) - cost_of_beta(self, own, distances + j, count) >
                charge;
        betas[j] = has_own ? own : NAN;
        prior->own_betas += has_own;
        all_determined += has_own ? 0 : determined;
        all_spread += has_own ? 0 : spread;
    }
    prior->beta = fmin(all_determined / all_spread, largest_beta(self));
    for (size_t j = 0; j < count; j++)
        betas[j] = isnan(betas[j]) ? prior->beta : betas[j];
}

/* Where ν is large, the plain steps for ν and S₀ are tiny. These are the steps that would be exact for components of
 * equal size, whose covariances vary a little: 1/ν + 1/N follows their spread, and S₀ moves (ν + N) / N times as far. */
static bool learn(fitd_run *run, mixture *self, double *work)
{
    const fitd_gmm *model = &self->model;
    learnt *prior = learnt_of(self);
    size_t size = fitd_gmm_covariance_size(model);
    double *precision = work, *mean_precision = memset(work + size, 0, size * sizeof *work),
           *distances = work + 2 * size;
    double d = (double)model->columns, components = (double)model->components, all = self->prior->rows;
    double seen = 0, expected = -components * little_g(model, prior->nu), largest = 0;
    for (size_t k = 0; k < model->components && fitd_check(run) == FITD_OK; k++) {
        double rows = model->weights[k] * all;
        shrink_covariance(self, k, precision);
        seen += gaussian_invert(model, model_has_correlations(model), precision) - prior->log_determinant - d;
        seen += trace_with_scale(model, prior, precision);
        expected += little_g(model, prior->nu + rows);
        for (size_t j = 0; j < wishart_count(model); j++)
            distances[k * wishart_count(model) + j] = distance_from_centre(self, k, j, precision + j);
        largest = fmax(largest, rows);
        linalg_add_scaled(size, 1 / components, precision, mean_precision);
    }
    if (fitd_failed(run) || !isfinite(seen + gaussian_invert(model, has_full_scale(model), mean_precision)))
        return false;
    double stride = (prior->nu + largest) / largest, least = (double)wishart_size(model) - 1;
    blend_scale(model, prior, 1 - stride, stride, mean_precision);
    double change = fmin(fmax(seen / expected, 1 / MAX_CHANGE), MAX_CHANGE), noise = components / all;
    prior->nu = least + 1 / fmax(change * (1 / (prior->nu - least) + noise) - noise, 1 / (MAX_TYING * all));
    prior->nu = fmax(prior->nu, has_full_scale(model) ? LEAST_TYING * d : least + 1 / MAX_TYING);
    learn_betas(self, distances);
    return note_scale(model, prior, work);
}

bool gaussian_pool(fitd_run *run, const mixture *previous, mixture *next, double *work)
{
    const fitd_gmm *model = &next->model;
    learnt *prior = learnt_of(next);
    for (size_t k = 0; k < model->components; k++) {
        for (size_t j = 0; j < model->columns; j++) {
            double *variance = model_covariance(model, k) + j * model_variance_stride(model);
            *variance = fmax(*variance, 0) * (1 + GAUSSIAN_THINNEST) + next->prior->rounding[j];
        }
    }
    if (previous)
        memcpy(prior, learnt_of(previous), gaussian_prior_size(model) * sizeof(double));
    else if (!begin_learning(next, work))
        return false;
    for (int round = 0; round < (previous ? !next->prior->is_held : FRESH_ROUNDS); round++)
        if (!learn(run, next, work))
            return false;
    if (next->prior->is_held)
        memset(betas_of(next), 0, wishart_count(model) * sizeof(double));
    const double *betas = betas_of(next);
    for (size_t k = 0; k < model->components; k++) {
        shrink_covariance(next, k, model_covariance(model, k));
        for (size_t j = 0; j < model->columns; j++) {
            double beta = betas[wishart_count(model) > 1 ? j : 0], *mean = model_mean(model, k) + j;
            *mean += beta / (beta + model->weights[k] * next->prior->rows) * (next->prior->overall->means[j] - *mean);
        }
    }
    return true;
}

/* S₀ was fitted and not integrated out, so each of its entries is charged as BIC would. What the cells' intervals cost is
 * given back as far as the components are wider than they, since there a density times the width is the probability. */
double gaussian_log_evidence(const mixture *self, const double *sums)
{
    (void)sums;
    double d = (double)self->model.columns, slack = 0;
    for (size_t k = 0; k < self->model.components; k++)
        for (size_t j = 0; j < self->model.columns; j++)
            slack += self->model.weights[k] *
                     fmin(gaussian_precision(self, k, j) * self->prior->rounding[j], GAUSSIAN_WIDE_ENOUGH / 12) / 2;
    return self->prior->rows * slack -
           0.5 * log(self->prior->rows) * (has_full_scale(&self->model) ? d * (d + 1) / 2 : d);
}

/* Where the covariances are tied, each rests on all rows and no more. */
double gaussian_prior_rows(const mixture *self)
{
    double nu = learnt_of(self)->nu, all = self->prior->rows;
    return has_full_scale(&self->model) ? fmin(nu, all - all / (double)self->model.components)
                                        : fmin(nu, all * (double)self->model.columns);
}
