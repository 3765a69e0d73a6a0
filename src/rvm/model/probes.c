/* Noticing that a model's numbers have been rounded.
 *
 * The check is doubles in hexadecimal: the probe rows, then their figures, then a tolerance for each figure. The
 * figures are a row's probabilities, or its mean and sd on the scores' scale. A tolerance is a change too small to
 * matter, plus an allowance for a model that is so ill-conditioned that fifteen digits move it. */
#include "rvm/model/probes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "rvm/model/response.h"

enum { PROBES = 3, HEX_DIGITS = 16, JITTERED_COPIES = 3 /* in one, the changes may cancel by chance */ };

static const double HARMLESS = 0.01; /* of a prediction's sd, or of a probability */
static const double JITTER = 5e-14;  /* ten times the most that fifteen digits change a number by */

static size_t figure_count(const fitd_rvm *model)
{
    return model->classes ? model->classes : 2;
}

static size_t probe_size(const fitd_rvm *model)
{
    return model->columns + 2 * figure_count(model);
}

static fitd_status find_figures(fitd_run *scope, const fitd_rvm_predictor *predictor, const fitd_table *probes,
                                double *figures)
{
    const fitd_rvm *model = &predictor->model;
    double values[PROBES * FITD_RVM_MAX_CLASSES], variances[PROBES], pulls[PROBES] = {0};
    rvm_scores scores = {values, model->classes ? NULL : variances, returns_to_baseline(model) ? pulls : NULL};
    if (predictor_score(scope, predictor, probes, 0, probes->rows, scores) != FITD_OK)
        return fitd_status_of(scope);
    if (model->classes)
        response_probabilities(&model->response, model->classes, values, pulls, probes->rows, figures);
    for (size_t i = 0; !model->classes && i < probes->rows; i++) {
        rvm_normal normal = response_normal(&model->response, values[i], variances[i], pulls[i]);
        figures[2 * i] = normal.mean;
        figures[2 * i + 1] = sqrt(normal.variance);
    }
    return FITD_OK;
}

/* Rows that the model holds already; or, if it has none, the columns' means plus so many sds. */
static void choose_probes(const fitd_rvm *model, const rvm_rows *rows, const fitd_table *probes)
{
    bool has_vectors = model->vectors && model->count > 0;
    const double *held = has_vectors ? model->vectors : model->landmarks.points;
    size_t count = has_vectors ? model->count : model->landmarks.count;
    for (size_t i = 0; i < probes->rows; i++)
        for (size_t j = 0; j < model->columns; j++)
            fitd_row(probes, i)[j] = count ? held[i * count / probes->rows * model->columns + j]
                                           : rows->means[j] + ((double)i - 1) * rows->sds[j];
}

static double *jittered(fitd_run *scope, const double *values, size_t count, random_stream *stream)
{
    double *copy = values ? fitd_copy(scope, values, count, sizeof *copy) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        if (copy[i] != floor(copy[i]) || fabs(copy[i]) >= 1e15) /* short whole numbers, such as levels, stay */
            copy[i] *= 1 + JITTER * (2 * random_uniform(stream) - 1);
    return copy;
}

/* The figures of a copy of the model whose last digits have been changed at random. */
static fitd_status find_jittered_figures(fitd_run *run, const fitd_rvm *model, const fitd_table *probes,
                                         random_stream *stream, double *figures)
{
    size_t outputs = fitd_rvm_outputs(model->classes), size = model->count + 1;
    fitd_run scope;
    fitd_scope_open(&scope, run);
    fitd_rvm other = *model;
    other.encoding.fills = jittered(&scope, model->encoding.fills, model->columns, stream);
    other.encoding.log_floors = jittered(&scope, model->encoding.log_floors, model->columns, stream);
    other.gamma = jittered(&scope, model->gamma, fitd_rvm_features(model), stream);
    other.vectors = jittered(&scope, model->vectors, model->count * model->columns, stream);
    other.weights = jittered(&scope, model->weights, model->count * outputs, stream);
    other.bias = jittered(&scope, model->bias, outputs, stream);
    other.covariance_factor = jittered(&scope, model->covariance_factor, size * size, stream);
    fitd_rvm_predictor predictor;
    if (!fitd_failed(&scope) && predictor_open(&scope, &other, &predictor) == FITD_OK)
        find_figures(&scope, &predictor, probes, figures);
    return fitd_scope_close(&scope, fitd_status_of(&scope));
}

static fitd_status find_probes(fitd_run *scope, const rvm_rows *rows, const fitd_rvm *model, double *numbers)
{
    size_t count = PROBES * figure_count(model);
    fitd_table probes = {PROBES, model->columns, numbers, NULL};
    double *figures = fitd_row(&probes, PROBES), *tolerances = figures + count, moved = 0;
    choose_probes(model, rows, &probes);
    fitd_rvm_predictor predictor;
    if (predictor_open(scope, model, &predictor) != FITD_OK ||
        find_figures(scope, &predictor, &probes, figures) != FITD_OK)
        return fitd_status_of(scope);
    random_stream stream = random_open(0, 0, 0);
    for (size_t copy = 0; copy < JITTERED_COPIES; copy++) {
        if (find_jittered_figures(scope, model, &probes, &stream, tolerances) != FITD_OK)
            return fitd_status_of(scope);
        for (size_t i = 0; i < count; i++)
            moved = fmax(moved, fabs(tolerances[i] - figures[i]) + JITTER * fabs(figures[i]));
    }
    for (size_t i = 0; i < count; i++)
        tolerances[i] = HARMLESS * (model->classes ? 1 : figures[i / 2 * 2 + 1]) + 2 * moved;
    return FITD_OK;
}

fitd_status probes_write(fitd_run *run, const rvm_rows *rows, fitd_rvm *model)
{
    size_t count = PROBES * probe_size(model);
    char *text = fitd_alloc(run, count * HEX_DIGITS + 1, 1);
    if (!text)
        return fitd_status_of(run);
    fitd_run scope;
    fitd_scope_open(&scope, run);
    double *numbers = fitd_alloc(&scope, count, sizeof *numbers);
    if (numbers && find_probes(&scope, rows, model, numbers) == FITD_OK) {
        for (size_t i = 0; i < count; i++) {
            uint64_t bits;
            memcpy(&bits, &numbers[i], sizeof bits);
            snprintf(text + i * HEX_DIGITS, HEX_DIGITS + 1, "%016" PRIx64, bits);
        }
        model->check = text;
    }
    return fitd_scope_close(&scope, fitd_status_of(&scope));
}

static fitd_status compare_probes(fitd_run *scope, const fitd_rvm_predictor *predictor)
{
    const fitd_rvm *model = &predictor->model;
    size_t count = PROBES * probe_size(model), length = strspn(model->check, "0123456789abcdef");
    if (length != count * HEX_DIGITS || model->check[length])
        return fitd_fail_as(scope, FITD_UNUSABLE, "invalid_model", "model",
                            "the model's check is not one that a fit of this shape wrote; if you have changed the "
                            "model on purpose, leave out check");
    double *numbers = fitd_alloc(scope, count, sizeof *numbers), found[PROBES * FITD_RVM_MAX_CLASSES];
    for (size_t i = 0; numbers && i < count; i++) {
        char digits[HEX_DIGITS + 1] = {0};
        uint64_t bits = strtoull(memcpy(digits, model->check + i * HEX_DIGITS, HEX_DIGITS), NULL, 16);
        memcpy(&numbers[i], &bits, sizeof bits);
    }
    fitd_table probes = {PROBES, model->columns, numbers, NULL};
    if (!numbers || find_figures(scope, predictor, &probes, found) != FITD_OK)
        return fitd_status_of(scope);
    size_t figures = PROBES * figure_count(model);
    const double *wanted = fitd_row(&probes, PROBES), *tolerances = wanted + figures;
    for (size_t i = 0; i < figures; i++)
        if (!(fabs(found[i] - wanted[i]) <= tolerances[i]))
            return fitd_fail_as(scope, FITD_UNUSABLE, "rounded_model", "model",
                                "the model's numbers have been rounded, and it no longer predicts what it did (%.6g "
                                "for %.6g). Store it with 15 digits or more; in R, toJSON(model, digits = NA). If you "
                                "have changed it on purpose, leave out check",
                                found[i], wanted[i]);
    return FITD_OK;
}

fitd_status probes_verify(fitd_run *run, const fitd_rvm_predictor *predictor)
{
    fitd_run scope;
    fitd_scope_open(&scope, run);
    return fitd_scope_close(&scope, compare_probes(&scope, predictor));
}
