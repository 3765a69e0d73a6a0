/* The share of a model's rows that are less likely than a given one.
 *
 * Let t be the row's largest log joint density, and cₖ the largest that component k gives any row with the same known
 * cells. The share is Σ πₖ P(Eₖ > cₖ − t), where Eₖ is how far a row of component k falls short of cₖ. For a Gaussian in m
 * columns, 2 Eₖ is χ² with m degrees of freedom.
 *
 * A component that was estimated from n rows predicts new ones as Student's t, with f = n − m degrees of freedom and its
 * covariance times (n + 1) / f. With heavy tails, 1 / ν adds to 1 / f. Then Eₖ is −(f + m) / 2 times the log of a beta
 * variable. Categories add their levels' surprise, and a projection its residual's χ². Eₖ is taken as gamma with the mean
 * and variance of all that. */
#include <gsl/gsl_sf_gamma.h>
#include <gsl/gsl_sf_psi.h>

#include "gmm/use/predict.h"

static const double AS_GOOD_AS_GAUSSIAN = 1e7; /* degrees of freedom */

/* How a component predicts new rows with some number of known cells. */
typedef struct prediction {
    double known_plus_one; /* 0 until it is worked out */
    double degrees, widening;
    double constant;        /* what its log density at the mean has beyond a Gaussian's of the fitted covariance */
    double fitted_constant; /* likewise, for the model's own tails */
    double mean, variance;  /* of E */
    double peak;            /* c, for the present row */
    double all_mean, all_variance; /* of E with the present row's categories */
} prediction;

size_t tail_work_size(const fitd_gmm *model)
{
    return model->components * (TILE_ROWS + sizeof(prediction) / sizeof(double));
}

void tail_describe_levels(const fitd_gmm *model, level_surprise *surprises)
{
    for (size_t at = 0; at < model->components * model->categories; at++) {
        const size_t *first = &model->first_levels[at % model->categories];
        const double *probabilities = model_probabilities(model, at / model->categories);
        double likeliest = 0, mean = 0, square = 0;
        for (size_t level = first[0]; level < first[1]; level++)
            likeliest = fmax(likeliest, probabilities[level]);
        for (size_t level = first[0]; level < first[1]; level++) {
            double surprise = probabilities[level] > 0 ? log(likeliest / probabilities[level]) : 0;
            mean += probabilities[level] * surprise;
            square += probabilities[level] * surprise * surprise;
        }
        surprises[at] = (level_surprise){log(likeliest), mean, fmax(square - mean * mean, 0)};
    }
}

static double student_constant(double degrees, double known)
{
    return log_gamma((degrees + known) / 2) - log_gamma(degrees / 2) - known / 2 * log(degrees / 2);
}

/* Variances alone are each estimated apart, so their errors largely cancel, and leave a wider Gaussian. */
static void predict(const fitd_gmm *model, size_t k, double known, prediction *self)
{
    structure_letters letters = model_letters(model->structure);
    double own = fmax(model->weights[k] * model->rows, 1), degrees = INFINITY, widening = 1;
    if (model->rows > 0 && model_has_correlations(model)) {
        double rows = letters.orientation == 'V' ? own + model->prior_rows : model->rows;
        degrees = fmax(rows - known, 1);
        widening = (1 + 1 / own) * rows / degrees;
    } else if (model->rows > 0) {
        double rows = letters.volume == 'V' || letters.shape == 'V' ? own + model->prior_rows : model->rows;
        degrees = fmax(known, 1) * fmax(rows - 1, 1);
        widening = (1 + 1 / own) * rows / fmax(rows - 3 + 2 / fmax(known, 1), 1);
    }
    *self = (prediction){.known_plus_one = known + 1, .widening = widening, .mean = known / 2, .variance = known / 2};
    self->degrees = model->heavy_tails ? 1 / (1 / degrees + 1 / *model->degrees_of_freedom) : degrees;
    self->fitted_constant = model->heavy_tails ? student_constant(*model->degrees_of_freedom, known) : 0;
    self->constant = -known / 2 * log(widening);
    if (self->degrees < AS_GOOD_AS_GAUSSIAN) {
        double half = self->degrees / 2, shape = half + known / 2;
        self->constant += student_constant(self->degrees, known);
        self->mean = shape * (gsl_sf_psi(shape) - gsl_sf_psi(half));
        self->variance = shape * shape * (gsl_sf_psi_1(half) - gsl_sf_psi_1(shape));
    }
}

/* How far a log density falls over a squared distance. */
static double fall(double degrees, double known, double distance)
{
    return degrees < AS_GOOD_AS_GAUSSIAN ? (degrees + known) / 2 * log1p(distance / degrees) : distance / 2;
}

/* Sets the component's peak and moments for one row, and returns the row's predicted log joint density. */
static double weigh_row(const scoring *self, size_t row, size_t k, double known, double distance, prediction *own)
{
    const mixture *fit = &self->scorer->mixture;
    const fitd_gmm *model = &fit->model;
    if (own->known_plus_one != known + 1)
        predict(model, k, known, own);
    double levels = 0, likeliest = 0;

    /* Axes that were fitted to few rows leave more of a new row unexplained. */
    double fitted = model->rows > 0 ? fmin((double)model->columns / model->rows, 0.5) : 0;
    double residual = self->residuals[row].distance / 2 * (1 - fitted) / (1 + fitted);
    own->all_mean = own->mean + self->residuals[row].dimensions / 2;
    own->all_variance = own->variance + self->residuals[row].dimensions / 2;
    for (size_t j = 0; j < model->categories; j++) {
        size_t level = (size_t)self->rows.cells[(model->columns + j) * TILE_ROWS + row];
        if (level == fitd_gmm_levels(model))
            continue;
        const level_surprise *surprise = &self->scorer->surprises[k * model->categories + j];
        levels += fit->factors[BLOCK_CATEGORICAL][level * levels_width(model->components) + k];
        likeliest += surprise->log_likeliest;
        own->all_mean += surprise->mean;
        own->all_variance += surprise->variance;
    }
    double offset = fit->offsets[k], fitted_degrees = model->heavy_tails ? *model->degrees_of_freedom : INFINITY;
    if (known < (double)model->columns)
        offset = self->space.log_joint[k * TILE_ROWS + row] + fall(fitted_degrees, known, distance) -
                 own->fitted_constant - levels;
    own->peak = offset + own->constant + likeliest;
    return offset + own->constant + levels - residual - fall(own->degrees, known, distance / own->widening);
}

static bool has_impossible_cell(const scoring *self, size_t row)
{
    const fitd_gmm *model = &self->scorer->mixture.model;
    for (size_t j = 0; model->about && j < model->table_columns; j++)
        if (encode_is_outside(&model->about[j], fitd_row(self->data, self->first + row)[j]))
            return true;
    return false;
}

void tail_probabilities(fitd_run *run, scoring *self, double *work, double *tails)
{
    const fitd_gmm *model = &self->scorer->mixture.model;
    double *halves = work;
    prediction *predictions = (prediction *)(work + model->components * TILE_ROWS);
    mixture_distances(run, &self->scorer->mixture, self->rows, &self->space, halves);
    for (size_t row = 0; row < self->rows.rows && !fitd_failed(run); row++) {
        double known = 0, top = -INFINITY, sum = 0;
        for (size_t j = 0; j < model->columns; j++)
            known += !isnan(self->rows.cells[j * TILE_ROWS + row]);
        for (size_t k = 0; k < model->components; k++)
            top = fmax(top, weigh_row(self, row, k, known, -2 * halves[k * TILE_ROWS + row], &predictions[k]));
        for (size_t k = 0; k < model->components; k++) {
            const prediction *own = &predictions[k];
            double shortfall = own->peak - top, rate = own->all_mean / own->all_variance;
            if (!(shortfall > 0))
                sum += model->weights[k];
            else if (own->all_variance > 0 && isfinite(shortfall))
                sum += model->weights[k] * fmax(0, gsl_sf_gamma_inc_Q(own->all_mean * rate, shortfall * rate));
        }
        tails[row] =
            has_impossible_cell(self, row) ? 0 : fmin(sum / self->scorer->cumulative[model->components - 1], 1);
    }
}
