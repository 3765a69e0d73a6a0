/* Scoring rows. With φ a row's basis functions, the bias first,
 *
 *     scores = φᵀ weights,    variance = ‖F φ‖².
 *
 * A row with missing cells is scored several times, with those cells taken from landmarks that resemble it in the
 * others. That is multiple imputation (Rubin 1987): the scores are averaged, and their scatter adds to the variance. */
#include "rvm/model/predictor.h"

#include <string.h>

#include "base/scratch.h"
#include "rvm/basis/landmarks.h"
#include "rvm/inputs/encoding.h"
#include "rvm/likelihood/likelihood.h"
#include "rvm/tuning.h"

static fitd_status encode_points(fitd_run *run, const fitd_rvm *model, double *points, size_t count,
                                 fitd_table *features)
{
    return encode_table(run, &model->encoding, &(fitd_table){count, model->columns, points, NULL}, NULL, count,
                        features);
}

static fitd_status open_terms(fitd_run *run, const fitd_rvm *model, rvm_dictionary *dictionary)
{
    rvm_term *terms = fitd_alloc(run, model->count, sizeof *terms);
    if (!terms || encode_points(run, model, NULL, 0, &dictionary->centres) != FITD_OK)
        return fitd_status_of(run);
    for (size_t m = 0; m < model->count; m++) {
        size_t column = model->picked[m];
        double level = model->picked_levels ? model->picked_levels[m] : 0;
        terms[m] = (rvm_term){.feature = level < 0 ? model->columns + encode_flag_of(&model->encoding, column) : column,
                              .level = level >= 0 && fitd_levels(&dictionary->centres, column) ? level : NAN,
                              .scale = 1};
    }
    dictionary->terms = terms;
    return FITD_OK;
}

static fitd_status open_vectors(fitd_run *run, const fitd_rvm *model, rvm_dictionary *dictionary)
{
    size_t flags = model->encoding.flag_count;
    if (encode_points(run, model, model->vectors, model->count, &dictionary->centres) != FITD_OK)
        return fitd_status_of(run);
    for (size_t m = 0; flags > 0 && m < model->count; m++)
        memcpy(fitd_row(&dictionary->centres, m) + model->columns, model->flags + m * flags, flags * sizeof(double));
    return dictionary_complete(run, NULL, &model->encoding, dictionary);
}

static fitd_status open_landmarks(fitd_run *run, const fitd_rvm *model, fitd_rvm_predictor *self)
{
    const fitd_rvm_landmarks *landmarks = &model->landmarks;
    double *gamma = fitd_alloc_zero(run, fitd_rvm_features(model), sizeof *gamma); /* flags do not count */
    if (!gamma || encode_points(run, model, landmarks->points, landmarks->count, &self->landmarks) != FITD_OK)
        return fitd_status_of(run);
    if (landmarks->count > 0)
        memcpy(gamma, landmarks->gamma ? landmarks->gamma : model->gamma, model->columns * sizeof *gamma);
    return basis_centres(run, self->landmarks, gamma, &self->laid_out);
}

fitd_status predictor_open(fitd_run *run, const fitd_rvm *model, fitd_rvm_predictor *self)
{
    rvm_dictionary functions = {&RVM_KERNELS[model->kernel], .gamma = model->gamma, .degree = model->degree};
    size_t outputs = fitd_rvm_outputs(model->classes);
    self->model = *model;
    if ((functions.kernel->on_rows ? open_vectors : open_terms)(run, model, &functions) != FITD_OK ||
        basis_open(run, &functions, NULL, model->count, &self->basis) != FITD_OK ||
        open_landmarks(run, model, self) != FITD_OK)
        return fitd_status_of(run);
    self->weights = fitd_alloc_zero(run, outputs, self->basis.stride * sizeof(double));
    for (size_t k = 0; self->weights && k < outputs; k++) {
        double *line = self->weights + k * self->basis.stride;
        line[0] = model->bias[k];
        for (size_t m = 0; m < model->count; m++)
            line[m + 1] = model->weights[m * outputs + k];
    }
    return fitd_status_of(run);
}

typedef struct workspace {
    double *features, *lines, *distances; /* for a tile of rows */
    /* For one row with missing cells. */
    double *gamma; /* the landmarks', but 0 for those cells */
    double *scores, *probabilities, variances[DONORS], shares[DONORS];
} workspace;

static fitd_status score_features(fitd_run *run, const fitd_rvm_predictor *self, const workspace *work, size_t count,
                                  double *values, double *variances)
{
    const radial_kernels *kernels = radial_chosen();
    size_t outputs = fitd_rvm_outputs(self->model.classes), size = self->basis.size, stride = self->basis.stride;
    if (basis_evaluate(run, &self->basis, work->features, count, work->lines) != FITD_OK)
        return fitd_status_of(run);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < outputs; k++)
            values[i * outputs + k] = kernels->dot(work->lines + i * stride, self->weights + k * stride, stride);
    if (variances)
        linalg_times_transposed_lower(view_of(work->lines, count, size, stride),
                                      view_dense(self->model.covariance_factor, size, size));
    for (size_t i = 0; variances && i < count; i++)
        variances[i] = kernels->dot(work->lines + i * stride, work->lines + i * stride, stride);
    return FITD_OK;
}

/* Turns distances into chances: a landmark's share of the rows, times a kernel that is as wide as the nearest is
 * far. */
static double weigh_landmarks(const fitd_rvm_landmarks *landmarks, double *distances)
{
    double nearest = INFINITY, total = 0;
    for (size_t l = 0; l < landmarks->count; l++)
        nearest = fmin(nearest, distances[l]);
    double width = (nearest + landmarks->radius * landmarks->radius) / DONOR_SHARPNESS;
    for (size_t l = 0; l < landmarks->count; l++)
        total += distances[l] =
            landmarks->shares[l] * (distances[l] > nearest ? exp((nearest - distances[l]) / width) : 1);
    return total;
}

/* Draws DONORS landmarks systematically, and writes the row as each distinct one completes it. Returns how many. */
static size_t complete_row(const fitd_rvm_predictor *self, const double *row, workspace *work)
{
    const fitd_rvm *model = &self->model;
    double total = weigh_landmarks(&model->landmarks, work->distances), passed = 0;
    size_t count = 0, drawn = 0, width = self->landmarks.columns;
    for (size_t l = 0; l < model->landmarks.count && drawn < DONORS; l++) {
        passed += work->distances[l];
        size_t through = (size_t)fmin(DONORS * passed / total + 0.5, DONORS);
        if (through == drawn)
            continue;
        double *features = memmove(work->features + count * width, work->features, width * sizeof(double));
        for (size_t j = 0; j < model->columns; j++)
            features[j] = isnan(row[j]) ? fitd_row(&self->landmarks, l)[j] : features[j];
        work->shares[count++] = (double)(through - drawn) / DONORS;
        drawn = through;
    }
    return count;
}

/* Classes are averaged as probabilities, and not as scores. */
static void pool_classes(size_t classes, workspace *work, size_t count, double *values)
{
    double pooled[FITD_RVM_MAX_CLASSES] = {0};
    softmax_probabilities(classes, work->scores, count, work->probabilities, NULL);
    for (size_t i = 0; i < count; i++)
        linalg_add_scaled(classes, work->shares[i], work->probabilities + i * classes, pooled);
    for (size_t k = 0; k < fitd_rvm_outputs(classes); k++)
        values[k] = classes == 2 ? log(pooled[1] / pooled[0]) : log(pooled[k]);
}

static fitd_status score_incomplete(fitd_run *run, const fitd_rvm_predictor *self, const double *row, workspace *work,
                                    rvm_scores scores)
{
    const fitd_rvm *model = &self->model;
    radial_centres known = self->laid_out;
    for (size_t j = 0; j < known.columns; j++)
        work->gamma[j] = j < model->columns && isnan(row[j]) ? 0 : known.gamma[j];
    known.gamma = work->gamma;
    encode_row(&model->encoding, model->columns, row, work->features);
    radial_chosen()->distances(&known, work->features, 1, work->distances, 0);
    if (scores.novelty)
        *scores.novelty = landmarks_novelty(&model->landmarks, work->distances);
    size_t count = complete_row(self, row, work);
    if (score_features(run, self, work, count, work->scores, scores.variances ? work->variances : NULL) != FITD_OK)
        return fitd_status_of(run);
    if (model->classes) {
        pool_classes(model->classes, work, count, scores.values);
        return FITD_OK;
    }
    double mean = linalg_dot(count, work->shares, work->scores), variance = 0;
    for (size_t i = 0; scores.variances && i < count; i++)
        variance += work->shares[i] * (work->variances[i] + pow(work->scores[i] - mean, 2));
    *scores.values = mean;
    if (scores.variances)
        *scores.variances = variance;
    return FITD_OK;
}

static bool has_missing(const double *row, size_t columns)
{
    bool found = false;
    for (size_t j = 0; j < columns; j++)
        found |= isnan(row[j]);
    return found;
}

static fitd_status score_tile(fitd_run *run, const fitd_rvm_predictor *self, const double *rows, size_t count,
                              workspace *work, rvm_scores scores)
{
    const fitd_rvm *model = &self->model;
    size_t columns = model->columns, padded = self->laid_out.padded;
    for (size_t i = 0; i < count; i++)
        encode_row(&model->encoding, columns, rows + i * columns, work->features + i * self->landmarks.columns);
    if (score_features(run, self, work, count, scores.values, scores.variances) != FITD_OK)
        return fitd_status_of(run);
    if (scores.novelty)
        radial_chosen()->distances(&self->laid_out, work->features, count, work->distances, padded);
    for (size_t i = 0; scores.novelty && i < count; i++)
        scores.novelty[i] = padded ? landmarks_novelty(&model->landmarks, work->distances + i * padded) : 0;
    for (size_t i = 0; fitd_rvm_is_automatic(model) && i < count && !fitd_failed(run); i++)
        if (has_missing(rows + i * columns, columns))
            score_incomplete(run, self, rows + i * columns, work,
                             scores_from(scores, i, fitd_rvm_outputs(model->classes)));
    return fitd_status_of(run);
}

fitd_status predictor_score(fitd_run *run, const fitd_rvm_predictor *self, const fitd_table *data, size_t begin,
                            size_t end, rvm_scores scores)
{
    size_t tile = end - begin < DONORS ? DONORS : end - begin < RVM_TILE ? end - begin : RVM_TILE;
    size_t outputs = fitd_rvm_outputs(self->model.classes);
    workspace work = {0};
    for (scratch block = {0}; scratch_next(run, &block);) {
        work.features = scratch_doubles(&block, tile * self->landmarks.columns);
        work.lines = scratch_doubles(&block, tile * self->basis.stride);
        work.distances = scratch_doubles(&block, tile * self->laid_out.padded);
        work.gamma = scratch_doubles(&block, self->landmarks.columns);
        work.scores = scratch_doubles(&block, DONORS * outputs);
        work.probabilities = scratch_doubles(&block, DONORS * self->model.classes + RADIAL_PANEL);
    }
    for (size_t first = begin; first < end && !fitd_failed(run); first += tile)
        score_tile(run, self, fitd_row(data, first), end - first < tile ? end - first : tile, &work,
                   scores_from(scores, first - begin, outputs));
    fitd_free(work.features);
    return fitd_status_of(run);
}
