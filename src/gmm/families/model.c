/* A mixture's parameters as plain arrays, and the names and sizes of the covariance structures. */
#include "gmm/families/model.h"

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

/* Entries of covariances that differ by this share of their deviations' product are the same. */
static const double SAME_COVARIANCE = 1e-6;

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

size_t model_free_parameters(const fitd_gmm *like, fitd_gmm_structure structure, size_t components)
{
    size_t columns = like->columns;
    structure_letters letters = model_letters(structure);
    return components - 1 + components * columns + copies(letters.volume, components) +
           copies(letters.shape, components) * (columns - 1) +
           copies(letters.orientation, components) * columns * (columns - 1) / 2;
}

size_t model_doubles(const fitd_gmm *model)
{
    return fitd_times(model->components, 1 + model->columns + fitd_gmm_covariance_size(model));
}

fitd_gmm model_over(double *vector, const fitd_gmm *like, fitd_gmm_structure structure, size_t components)
{
    fitd_gmm model = {.structure = structure, .components = components, .columns = like->columns, .weights = vector};
    if (vector) {
        model.means = model.weights + components;
        model.covariances = model.means + components * model.columns;
    }
    return model;
}

fitd_status model_make(fitd_run *run, const fitd_gmm *like, fitd_gmm_structure structure, size_t components,
                       fitd_gmm *model)
{
    fitd_gmm sizes = model_over(NULL, like, structure, components);
    *model = model_over(fitd_alloc(run, model_doubles(&sizes), sizeof(double)), &sizes, structure, components);
    return fitd_status_of(run);
}

void model_assign(fitd_gmm *target, const fitd_gmm *source)
{
    size_t components = source->components, size = fitd_gmm_covariance_size(target);
    memcpy(target->weights, source->weights, components * sizeof(double));
    memcpy(target->means, source->means, components * source->columns * sizeof(double));
    if (size == fitd_gmm_covariance_size(source)) {
        memcpy(target->covariances, source->covariances, components * size * sizeof(double));
        return;
    }
    memset(target->covariances, 0, components * size * sizeof(double));
    for (size_t k = 0; k < components; k++)
        for (size_t j = 0; j < source->columns; j++)
            model_covariance(target, k)[j * model_variance_stride(target)] = model_variance(source, k, j);
}

fitd_status model_clone(fitd_run *run, const fitd_gmm *source, fitd_gmm *clone)
{
    if (model_make(run, source, source->structure, source->components, clone) != FITD_OK)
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

/* What is wrong with one component's covariance, or NULL. */
static const char *fault_of_covariance(const fitd_gmm *model, size_t k, double *work)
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
    const double *matrix = model_covariance(model, k);
    for (size_t i = 0; i < d; i++)
        for (size_t j = 0; j < i; j++)
            if (!(fabs(matrix[i * d + j] - matrix[j * d + i]) <=
                  SAME_COVARIANCE * sqrt(matrix[i * d + i]) * sqrt(matrix[j * d + j])))
                return "is not a symmetric matrix of numbers";
    memcpy(work, matrix, d * d * sizeof(double));
    return linalg_cholesky(d, work) ? NULL : "is not positive definite";
}

static fitd_status check_covariances(fitd_run *run, const fitd_gmm *model, const char *field)
{
    double *work = fitd_alloc(run, fitd_gmm_covariance_size(model), sizeof *work);
    for (size_t k = 0; work && k < model->components && fitd_check(run) == FITD_OK; k++) {
        const char *fault = fault_of_covariance(model, k, work);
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
    if (model->covariances && !fitd_gmm_axis_aligned(model->structure) && model->columns > FITD_GMM_MAX_FULL_COLUMNS)
        return fitd_fail(run, FITD_TOO_LARGE, field, "%s has %zu columns, and the limit for covariance matrices is %d",
                         field, model->columns, FITD_GMM_MAX_FULL_COLUMNS);
    for (size_t i = 0; i < model->components * model->columns; i++)
        if (!(fabs(model->means[i]) <= 2 * FITD_MAX_MAGNITUDE))
            return fitd_fail(run, FITD_UNUSABLE, field, "means[%zu][%zu] of %s must be a number no larger than %g",
                             i / model->columns, i % model->columns, field, FITD_MAX_MAGNITUDE);
    if (model->weights && check_weights(run, model, field) != FITD_OK)
        return fitd_status_of(run);
    return model->covariances ? check_covariances(run, model, field) : FITD_OK;
}

bool model_has_same_covariances(const fitd_gmm *a, const fitd_gmm *b)
{
    size_t d = a->columns, size = fitd_gmm_covariance_size(a);
    for (size_t k = 0; k < a->components; k++) {
        for (size_t i = 0; i < size; i++) {
            double scale = sqrt(model_variance(a, k, i % d)) * sqrt(model_variance(a, k, size > d ? i / d : i));
            if (!(fabs(model_covariance(a, k)[i] - model_covariance(b, k)[i]) <= SAME_COVARIANCE * scale))
                return false;
        }
    }
    return true;
}
