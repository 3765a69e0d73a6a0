/* Scoring rows under a model: labels, responsibilities, densities, missing cells and outliers. */
#include "gmm/predict.h"

#include <math.h>

#include <gsl/gsl_cdf.h>

#include "data/tiles.h"
#include "gmm/families/gaussian/gaussian.h"

/* Responsibilities under 2⁻⁹⁵⁰, about 1e-286, are given as 0, which keeps all others normal doubles. */
enum { SMALLEST_BITS = 950 };

fitd_status fitd_gmm_prepare(fitd_run *run, const fitd_gmm *model, const fitd_gmm_scorer **scorer)
{
    if (model_check(run, model, "model") != FITD_OK)
        return fitd_status_of(run);
    fitd_gmm_scorer *self = fitd_alloc(run, 1, sizeof *self);
    double *cumulative = fitd_alloc(run, model->components, sizeof *cumulative);
    if (fitd_failed(run) || mixture_of(run, model, true, &self->mixture) != FITD_OK)
        return fitd_status_of(run);
    double sum = 0;
    for (size_t k = 0; k < model->components; k++)
        cumulative[k] = sum += model->weights[k];
    for (size_t k = 0; k < model->components; k++)
        self->mixture.offsets[k] -= log(sum);
    self->cumulative = cumulative;
    *scorer = self;
    return FITD_OK;
}

typedef struct scoring {
    const mixture *mixture;
    tile_space space;
    double *cells, *halves;
    tile rows;
    int32_t labels[TILE_ROWS];
    double log_density[TILE_ROWS];
} scoring;

static void find_labels(scoring *self)
{
    const double *log_joint = self->space.log_joint;
    double largest[TILE_ROWS];
    for (size_t row = 0; row < self->rows.rows; row++) {
        largest[row] = log_joint[row];
        self->labels[row] = 0;
    }
    for (size_t k = 1; k < self->mixture->model.components; k++) {
        for (size_t row = 0; row < self->rows.rows; row++) {
            double term = log_joint[k * TILE_ROWS + row];
            self->labels[row] += (term > largest[row]) * ((int32_t)k - self->labels[row]);
            largest[row] = term > largest[row] ? term : largest[row];
        }
    }
}

/* Σ rₖ P(χ² > Dₖ²), from the row's own component first, so that terms too small to count need no χ². */
static double tail_probability(const scoring *self, size_t row)
{
    size_t known = 0, components = self->mixture->model.components;
    for (size_t j = 0; j < self->rows.columns; j++)
        known += !isnan(self->rows.cells[j * TILE_ROWS + row]);
    if (known == 0)
        return 1;
    double sum = 0;
    for (size_t i = 0; i < components; i++) {
        size_t at = ((size_t)self->labels[row] + i) % components * TILE_ROWS + row;
        if (self->space.log_joint[at] > 1e-17 * sum)
            sum += self->space.log_joint[at] * fmax(0, gsl_cdf_chisq_Q(-2 * self->halves[at], (double)known));
    }
    return fmin(sum, 1);
}

static void impute(fitd_run *run, scoring *self, double *imputed, double *sd)
{
    size_t d = self->rows.columns;
    for (size_t row = 0; row < self->rows.rows; row++) {
        for (size_t j = 0; j < d; j++) {
            imputed[row * d + j] = self->rows.cells[j * TILE_ROWS + row];
            sd[row * d + j] = 0;
        }
    }
    mixture_impute(run, self->mixture, self->rows, &self->space, imputed, sd);
    for (size_t i = 0; self->rows.has_missing && i < self->rows.rows * d; i++)
        sd[i] = sd[i] > 0 ? sqrt(sd[i]) : 0;
}

/* `at` is the tile's place in `scores`. */
static void write_scores(fitd_run *run, scoring *self, size_t at, const fitd_gmm_scores *scores)
{
    size_t components = self->mixture->model.components, d = self->rows.columns;
    if (scores->labels || scores->tail_probability)
        find_labels(self);
    if (scores->imputed)
        impute(run, self, scores->imputed + at * d, scores->imputed_sd + at * d);
    if (scores->tail_probability)
        gaussian_distances(run, self->mixture, self->rows, &self->space, self->halves);
    for (size_t row = 0; row < self->rows.rows && !fitd_failed(run); row++, at++) {
        if (scores->labels)
            scores->labels[at] = self->labels[row];
        for (size_t k = 0; scores->responsibilities && k < components; k++)
            scores->responsibilities[at * components + k] = self->space.log_joint[k * TILE_ROWS + row];
        if (scores->log_density)
            scores->log_density[at] = self->log_density[row];
        if (scores->tail_probability)
            scores->tail_probability[at] = tail_probability(self, row);
    }
}

static fitd_status score_rows(fitd_run *run, const mixture *own, const fitd_table *data, const int32_t *known_labels,
                              size_t begin, size_t end, const fitd_gmm_scores *scores)
{
    scoring self = {.mixture = own};
    void *block = fitd_alloc(run, mixture_space_bytes(own), 1);
    self.cells = fitd_alloc(run, data->columns, TILE_ROWS * sizeof(double));
    self.halves = scores->tail_probability ? fitd_alloc(run, own->model.components, TILE_ROWS * sizeof(double)) : NULL;
    if (fitd_failed(run))
        return fitd_status_of(run);
    self.space = mixture_space_in(own, block);
    for (size_t first = begin; first < end; first += TILE_ROWS) {
        self.rows = tiles_load_one(data, first, end - first < TILE_ROWS ? end - first : TILE_ROWS, self.cells);
        mixture_log_joint(run, own, self.rows, known_labels ? known_labels + first : NULL, &self.space);
        if (fitd_check(run) != FITD_OK)
            break;
        self.space.kernels->normalise(self.space.log_joint, self.rows.rows, own->model.components, NULL, SMALLEST_BITS,
                                      self.log_density, &(row_totals){0});
        for (size_t row = 0; row < self.rows.rows; row++) {
            /* The bound leaves room for the sum over any table. */
            if (!(self.log_density[row] > -1e295)) {
                fitd_fail(run, FITD_UNUSABLE, "data",
                          "row %zu is too far from every component for its density to be computed; check that it is "
                          "in the model's units",
                          first + row);
                return fitd_locate(run, first + row, FITD_NONE, FITD_NONE);
            }
        }
        write_scores(run, &self, first - begin, scores);
    }
    return fitd_status_of(run);
}

fitd_status fitd_gmm_score(fitd_run *run, const fitd_gmm_scorer *scorer, const fitd_table *data,
                           const int32_t *known_labels, size_t begin, size_t end, const fitd_gmm_scores *scores)
{
    if (data->columns != scorer->mixture.model.columns)
        return fitd_fail(run, FITD_UNUSABLE, "data", "the model has %zu columns, and the data has %zu",
                         scorer->mixture.model.columns, data->columns);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, score_rows(&scope, &scorer->mixture, data, known_labels, begin, end, scores));
}
