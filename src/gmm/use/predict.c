/* Scoring rows under a model: labels, responsibilities and densities. */
#include "gmm/use/predict.h"

#include "gmm/families/check.h"

/* Responsibilities under 2⁻⁹⁵⁰, about 1e-286, are given as 0, which keeps all others normal doubles. */
enum { SMALLEST_BITS = 950 };

fitd_status fitd_gmm_prepare(fitd_run *run, const fitd_gmm *model, const fitd_gmm_scorer **scorer)
{
    if (model_check(run, model, "model") != FITD_OK)
        return fitd_status_of(run);
    fitd_gmm_scorer *self = fitd_alloc(run, 1, sizeof *self);
    if (!self || mixture_of(run, model, true, &self->mixture) != FITD_OK)
        return fitd_status_of(run);
    self->cumulative = fitd_alloc(run, model->components, sizeof *self->cumulative);
    self->surprises = fitd_alloc(run, model->components * model->categories, sizeof *self->surprises);
    if (fitd_failed(run))
        return fitd_status_of(run);
    double sum = 0;
    for (size_t k = 0; k < model->components; k++)
        self->cumulative[k] = sum += model->weights[k];
    for (size_t k = 0; k < model->components; k++)
        self->mixture.offsets[k] -= log(sum);
    tail_describe_levels(model, self->surprises);
    *scorer = self;
    return FITD_OK;
}

void fitd_gmm_warn_of_cells(fitd_run *run, const fitd_gmm *model, const fitd_table *data)
{
    for (size_t j = 0; model->about && j < model->table_columns && j < data->columns && fitd_check(run) == FITD_OK;
         j++) {
        size_t count = 0;
        for (size_t row = 0; model->about[j].logged && row < data->rows; row++)
            count += encode_is_outside(&model->about[j], fitd_row(data, row)[j]);
        if (count > 0)
            fitd_warn(run, "outside_log_scale", j,
                      "is logged in the model, so its %zu cells that are not positive count as missing; fit with "
                      "transform \"none\" if such values are usual",
                      count);
    }
}

static tile load_tile(scoring *self, size_t count, double *cells)
{
    const fitd_gmm *model = &self->scorer->mixture.model;
    if (!model->about)
        return tiles_load_one(self->data, self->first, count, cells);
    tile rows = {.cells = cells, .rows = count, .columns = model->columns + model->categories};
    for (size_t row = 0; row < (count + TILE_STEP - 1) / TILE_STEP * TILE_STEP; row++) {
        self->residuals[row] = encode_mixture_row(model, self->data, self->first + (row < count ? row : count - 1),
                                                  cells + row, TILE_ROWS, self->encoding);
        for (size_t j = 0; j < model->columns; j++)
            rows.has_missing |= isnan(cells[j * TILE_ROWS + row]) != 0;
    }
    return rows;
}

static void find_labels(const scoring *self, int32_t *labels)
{
    const double *responsibilities = self->space.log_joint;
    double largest[TILE_ROWS];
    for (size_t row = 0; row < self->rows.rows; row++) {
        largest[row] = responsibilities[row];
        labels[row] = 0;
    }
    for (size_t k = 1; k < self->scorer->mixture.model.components; k++) {
        for (size_t row = 0; row < self->rows.rows; row++) {
            double own = responsibilities[k * TILE_ROWS + row];
            labels[row] += (own > largest[row]) * ((int32_t)k - labels[row]);
            largest[row] = own > largest[row] ? own : largest[row];
        }
    }
}

/* Turns the log joint densities into responsibilities, and writes what follows. `at` is the tile's place in `scores`. */
static fitd_status normalise(fitd_run *run, scoring *self, size_t at, const fitd_gmm_scores *scores)
{
    size_t components = self->scorer->mixture.model.components;
    double log_density[TILE_ROWS];
    self->space.kernels->normalise(self->space.log_joint, self->rows.rows, components, NULL, SMALLEST_BITS, log_density,
                                   &(row_totals){0});
    if (scores->labels)
        find_labels(self, scores->labels + at);
    for (size_t row = 0; row < self->rows.rows; row++, at++) {
        log_density[row] += self->residuals[row].log_density;
        /* The bound leaves room for the sum over any table. */
        if (!(log_density[row] > -1e295)) {
            fitd_fail(run, FITD_UNUSABLE, "data",
                      "row %zu is too far from every component for its density to be computed; check that it is in the "
                      "model's units",
                      self->first + row);
            return fitd_locate(run, self->first + row, FITD_NONE, FITD_NONE);
        }
        for (size_t k = 0; scores->responsibilities && k < components; k++)
            scores->responsibilities[at * components + k] = self->space.log_joint[k * TILE_ROWS + row];
        if (scores->log_density)
            scores->log_density[at] = log_density[row];
    }
    return FITD_OK;
}

static fitd_status score_rows(fitd_run *run, scoring *self, const int32_t *known_labels, size_t begin, size_t end,
                              const fitd_gmm_scores *scores)
{
    const mixture *own = &self->scorer->mixture;
    void *block = fitd_alloc(run, mixture_space_bytes(own), 1);
    double *cells = fitd_alloc(run, own->model.columns + own->model.categories, TILE_ROWS * sizeof(double));
    double *tail_work =
        scores->tail_probability ? fitd_alloc_zero(run, tail_work_size(&own->model), sizeof(double)) : NULL;
    double *impute_work = scores->imputed ? fitd_alloc(run, impute_work_size(&own->model), sizeof(double)) : NULL;
    self->encoding = fitd_alloc(run, encode_work_size(&own->model), sizeof(double));
    if (fitd_failed(run))
        return fitd_status_of(run);
    self->space = mixture_space_in(own, block);
    for (self->first = begin; self->first < end && !fitd_failed(run); self->first += TILE_ROWS) {
        size_t at = self->first - begin, d = self->data->columns;
        self->rows = load_tile(self, end - self->first < TILE_ROWS ? end - self->first : TILE_ROWS, cells);
        mixture_log_joint(run, own, self->rows, known_labels ? known_labels + self->first : NULL, &self->space);
        if (fitd_check(run) == FITD_OK && tail_work)
            tail_probabilities(run, self, tail_work, scores->tail_probability + at);
        if (!fitd_failed(run) && normalise(run, self, at, scores) == FITD_OK && impute_work)
            impute_cells(run, self, impute_work, scores->imputed + at * d, scores->imputed_sd + at * d);
    }
    return fitd_status_of(run);
}

fitd_status fitd_gmm_score(fitd_run *run, const fitd_gmm_scorer *scorer, const fitd_table *data,
                           const int32_t *known_labels, size_t begin, size_t end, const fitd_gmm_scores *scores)
{
    size_t columns = fitd_gmm_table_columns(&scorer->mixture.model);
    if (data->columns != columns)
        return fitd_fail(run, FITD_UNUSABLE, "data", "the model has %zu columns, and the data has %zu", columns,
                         data->columns);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(
        &scope, score_rows(&scope, &(scoring){.scorer = scorer, .data = data}, known_labels, begin, end, scores));
}
