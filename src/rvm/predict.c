/* Predicting with a model. With φ a row's basis functions, the bias first,
 *
 *     scores = φᵀ weights,    sd² = noise_sd² + ‖F φ‖² + a term beyond the landmarks.
 *
 * Class probabilities are those of the scores, which are the posterior mode's. */
#include "fitd/rvm.h"

#include <math.h>
#include <string.h>

#include "rvm/basis/landmarks.h"
#include "rvm/checks.h"
#include "rvm/likelihood/likelihood.h"

struct fitd_rvm_predictor {
    fitd_rvm model;
    rvm_basis basis;
    radial_centres landmarks;
    double *weights; /* for each output, a line like the basis's */
};

fitd_status fitd_rvm_prepare(fitd_run *run, const fitd_rvm *model, const fitd_rvm_predictor **predictor)
{
    fitd_rvm_predictor *self = checks_model(run, model) == FITD_OK ? fitd_alloc(run, 1, sizeof *self) : NULL;
    if (!self)
        return fitd_status_of(run);
    rvm_dictionary functions = {.kernel = &RVM_KERNELS[model->kernel],
                                .columns = model->columns,
                                .centres = model->vectors,
                                .gamma = model->gamma};
    fitd_table landmarks = {model->classes ? 0 : model->landmarks.count, model->columns, model->landmarks.points, NULL};
    size_t outputs = fitd_rvm_outputs(model->classes);
    self->model = *model;
    if (basis_open(run, &functions, model->kernel == FITD_LINEAR ? model->picked : NULL, model->count, &self->basis) !=
            FITD_OK ||
        basis_centres(run, landmarks, model->gamma, &self->landmarks) != FITD_OK)
        return fitd_status_of(run);
    self->weights = fitd_alloc_zero(run, outputs, self->basis.stride * sizeof(double));
    for (size_t k = 0; self->weights && k < outputs; k++) {
        double *line = self->weights + k * self->basis.stride;
        line[0] = model->bias[k];
        for (size_t m = 0; m < model->count; m++)
            line[m + 1] = model->weights[m * outputs + k];
    }
    *predictor = self;
    return fitd_status_of(run);
}

/* A tile of rows on its way to the results. */
typedef struct tile {
    const double *inputs;
    size_t count;
    size_t place; /* of its first row among the results */
    double *lines, *scores, *spare;
} tile;

static void write_classes(const fitd_rvm *model, const tile *rows, const fitd_rvm_predictions *predictions)
{
    size_t classes = model->classes;
    softmax_probabilities(classes, rows->scores, rows->count, rows->spare, NULL);
    if (predictions->probabilities)
        memcpy(predictions->probabilities + rows->place * classes, rows->spare, rows->count * classes * sizeof(double));
    for (size_t i = 0; predictions->labels && i < rows->count; i++) {
        size_t best = 0;
        for (size_t k = 1; k < classes; k++)
            best = rows->spare[i * classes + k] > rows->spare[i * classes + best] ? k : best;
        predictions->labels[rows->place + i] = (int32_t)best;
    }
}

static void write_sd(const fitd_rvm_predictor *self, const tile *rows, bool textbook, double *sd)
{
    const radial_kernels *kernels = radial_chosen();
    const fitd_rvm *model = &self->model;
    size_t size = self->basis.size, stride = self->basis.stride, padded = textbook ? 0 : self->landmarks.padded;
    linalg_times_transposed_lower(view_of(rows->lines, rows->count, size, stride),
                                  view_dense(model->covariance_factor, size, size));
    if (padded)
        kernels->distances(&self->landmarks, rows->inputs, rows->count, rows->spare, padded);
    for (size_t i = 0; i < rows->count; i++) {
        const double *line = rows->lines + i * stride;
        double beyond = padded ? landmarks_variance(&model->landmarks, rows->spare + i * padded) : 0;
        sd[i] = sqrt(model->noise_sd * model->noise_sd + kernels->dot(line, line, stride) + beyond);
    }
}

/* The tile's lines are evaluated. Returns its first row that has a result which is not finite, or FITD_NONE. */
static size_t predict_tile(const fitd_rvm_predictor *self, const tile *rows, const fitd_rvm_predictions *predictions)
{
    const radial_kernels *kernels = radial_chosen();
    size_t outputs = fitd_rvm_outputs(self->model.classes), stride = self->basis.stride;
    double *sd = self->model.classes == 0 && predictions->sd ? predictions->sd + rows->place : NULL;
    for (size_t i = 0; i < rows->count; i++)
        for (size_t k = 0; k < outputs; k++)
            rows->scores[i * outputs + k] = kernels->dot(rows->lines + i * stride, self->weights + k * stride, stride);
    if (self->model.classes)
        write_classes(&self->model, rows, predictions);
    else if (predictions->mean)
        memcpy(predictions->mean + rows->place, rows->scores, rows->count * sizeof(double));
    if (sd)
        write_sd(self, rows, predictions->textbook_sd, sd);
    for (size_t cell = 0; cell < rows->count * outputs; cell++)
        if (!isfinite(rows->scores[cell]) || (sd && !isfinite(sd[cell])))
            return cell / outputs;
    return FITD_NONE;
}

fitd_status fitd_rvm_predict(fitd_run *run, const fitd_rvm_predictor *predictor, const fitd_table *data, size_t begin,
                             size_t end, const fitd_rvm_predictions *predictions)
{
    const fitd_rvm *model = &predictor->model;
    if (data->columns != model->columns)
        return fitd_fail(run, FITD_UNUSABLE, "data", "the model has %zu input columns, and the data has %zu",
                         model->columns, data->columns);
    size_t most = end - begin < RVM_TILE ? end - begin : RVM_TILE, stride = predictor->basis.stride;
    size_t outputs = fitd_rvm_outputs(model->classes), spare = model->classes + predictor->landmarks.padded;
    double *memory = fitd_alloc(run, most * (stride + outputs + spare) + RADIAL_PANEL, sizeof(double));
    for (size_t first = begin; memory && first < end; first += most) {
        tile rows = {.inputs = fitd_row(data, first),
                     .count = end - first < most ? end - first : most,
                     .place = first - begin,
                     .lines = memory,
                     .scores = memory + most * stride,
                     .spare = memory + most * (stride + outputs)};
        if (checks_cells(run, data, first, first + rows.count) != FITD_OK ||
            basis_evaluate(run, &predictor->basis, rows.inputs, rows.count, rows.lines) != FITD_OK)
            break;
        size_t overflowed = predict_tile(predictor, &rows, predictions);
        if (overflowed != FITD_NONE) {
            fitd_fail(run, FITD_UNUSABLE, "data", "a row's prediction is too large to compute with");
            fitd_locate(run, first + overflowed, FITD_NONE, FITD_NONE);
            break;
        }
    }
    fitd_free(memory);
    return fitd_status_of(run);
}
