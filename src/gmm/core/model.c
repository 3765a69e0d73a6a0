/* A mixture's parameters as plain arrays, and the names and sizes of the covariance structures. */
#include "gmm/core/model.h"

#include <math.h>
#include <string.h>

#include "base/linalg.h"

static const struct {
    const char *code, *name;
} STRUCTURES[FITD_GMM_STRUCTURES] = {
    {"EII", NULL}, {"VII", "spherical"}, {"EEI", NULL}, {"VEI", NULL}, {"EVI", NULL}, {"VVI", "diag"}, {"EEE", "tied"},
    {"VEE", NULL}, {"EVE", NULL},        {"VVE", NULL}, {"EEV", NULL}, {"VEV", NULL}, {"EVV", NULL},   {"VVV", "full"},
};

/* Weights typed to three places, such as 0.333 three times, are taken as meant. */
static const double WEIGHT_SUM_SLACK = 5e-3;
static const double SYMMETRY_SLACK = 1e-6;

/* The variances of cells no larger than FITD_MAX_MAGNITUDE, and reciprocals of them that are still finite. */
static const double LARGEST_VARIANCE = 1e290, SMALLEST_VARIANCE = 1e-305;

const char *fitd_gmm_structure_code(fitd_gmm_structure structure)
{
    return STRUCTURES[structure].code;
}

const char *fitd_gmm_structure_name(fitd_gmm_structure structure)
{
    return STRUCTURES[structure].name ? STRUCTURES[structure].name : STRUCTURES[structure].code;
}

structure_letters model_letters(fitd_gmm_structure structure)
{
    const char *code = STRUCTURES[structure].code;
    return (structure_letters){code[0], code[1], code[2]};
}

static size_t copies(char letter, size_t components)
{
    return letter == 'V' ? components : letter == 'E';
}

size_t model_free_parameters(fitd_gmm_structure structure, size_t components, size_t columns)
{
    structure_letters letters = model_letters(structure);
    return components - 1 + components * columns + copies(letters.volume, components) +
           copies(letters.shape, components) * (columns - 1) +
           copies(letters.orientation, components) * columns * (columns - 1) / 2;
}

size_t model_doubles(const fitd_gmm *model)
{
    return fitd_times(model->components, 1 + model->columns + fitd_gmm_spread_size(model));
}

fitd_status model_make(fitd_run *run, fitd_gmm_structure structure, size_t components, size_t columns, fitd_gmm *model)
{
    *model = (fitd_gmm){.structure = structure, .components = components, .columns = columns};
    model->weights = fitd_alloc(run, model_doubles(model), sizeof(double));
    if (!model->weights)
        return fitd_status_of(run);
    model->means = model->weights + components;
    model->spreads = model->means + components * columns;
    return FITD_OK;
}

void model_assign(fitd_gmm *target, const fitd_gmm *source)
{
    size_t components = source->components, size = fitd_gmm_spread_size(target);
    memcpy(target->weights, source->weights, components * sizeof(double));
    memcpy(target->means, source->means, components * source->columns * sizeof(double));
    if (size == fitd_gmm_spread_size(source)) {
        memcpy(target->spreads, source->spreads, components * size * sizeof(double));
        return;
    }
    memset(target->spreads, 0, components * size * sizeof(double));
    for (size_t k = 0; k < components; k++)
        for (size_t j = 0; j < source->columns; j++)
            model_spread(target, k)[j * model_variance_stride(target)] = model_variance(source, k, j);
}

fitd_status model_clone(fitd_run *run, const fitd_gmm *source, fitd_gmm *clone)
{
    if (model_make(run, source->structure, source->components, source->columns, clone) != FITD_OK)
        return fitd_status_of(run);
    model_assign(clone, source);
    return FITD_OK;
}

static fitd_status check_weights(fitd_run *run, const fitd_gmm *model, const char *field)
{
    double sum = 0;
    for (size_t k = 0; k < model->components; k++) {
        if (!(model->weights[k] >= 0))
            return fitd_fail(run, FITD_UNUSABLE, field, "weights[%zu] of %s must be a number from 0 to 1", k, field);
        sum += model->weights[k];
    }
    if (!(fabs(sum - 1) <= WEIGHT_SUM_SLACK))
        return fitd_fail(run, FITD_UNUSABLE, field, "the weights of %s sum to %g, and must sum to 1", field, sum);
    return FITD_OK;
}

/* What is wrong with one component's spread, or NULL. */
static const char *fault_of_spread(const fitd_gmm *model, size_t k, double *work)
{
    size_t d = model->columns;
    for (size_t j = 0; j < d; j++) {
        double variance = model_variance(model, k, j);
        if (!(variance > 0))
            return "has a variance that is not a positive number";
        if (variance < SMALLEST_VARIANCE || variance > LARGEST_VARIANCE)
            return "has a variance too large or too small to compute with";
    }
    if (fitd_gmm_axis_aligned(model->structure))
        return NULL;
    const double *matrix = model_spread(model, k);
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j < i; j++)
            if (!(fabs(matrix[i * d + j] - matrix[j * d + i]) <=
                  SYMMETRY_SLACK * sqrt(matrix[i * d + i]) * sqrt(matrix[j * d + j])))
                return "is not a symmetric matrix of numbers";
    memcpy(work, matrix, d * d * sizeof(double));
    return linalg_cholesky(d, work) ? NULL : "is not positive definite";
}

static fitd_status check_spreads(fitd_run *run, const fitd_gmm *model, const char *field)
{
    double *work = fitd_alloc(run, fitd_gmm_spread_size(model), sizeof *work);
    for (size_t k = 0; work && k < model->components && fitd_check(run) == FITD_OK; k++) {
        const char *fault = fault_of_spread(model, k, work);
        if (fault)
            return fitd_fail(run, FITD_UNUSABLE, field, "%s[%zu] of %s %s",
                             fitd_gmm_axis_aligned(model->structure) ? "variances" : "covariances", k, field, fault);
    }
    fitd_free(work);
    return fitd_status_of(run);
}

fitd_status model_check(fitd_run *run, const fitd_gmm *model, const char *field)
{
    if (model->components == 0 || model->components > FITD_GMM_MAX_COMPONENTS || model->columns == 0)
        return fitd_fail(run, FITD_UNUSABLE, field, "%s needs from 1 to %d components and at least one column", field,
                         FITD_GMM_MAX_COMPONENTS);
    if (model->spreads && !fitd_gmm_axis_aligned(model->structure) && model->columns > FITD_GMM_MAX_FULL_COLUMNS)
        return fitd_fail(run, FITD_TOO_LARGE, field, "%s has %zu columns, and the limit for covariance matrices is %d",
                         field, model->columns, FITD_GMM_MAX_FULL_COLUMNS);
    for (size_t i = 0; i < model->components * model->columns; i++)
        if (!(fabs(model->means[i]) <= 2 * FITD_MAX_MAGNITUDE))
            return fitd_fail(run, FITD_UNUSABLE, field, "means[%zu][%zu] of %s must be a number no larger than %g",
                             i / model->columns, i % model->columns, field, FITD_MAX_MAGNITUDE);
    if (model->weights && check_weights(run, model, field) != FITD_OK)
        return fitd_status_of(run);
    return model->spreads ? check_spreads(run, model, field) : FITD_OK;
}
