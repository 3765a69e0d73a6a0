/* A mixture's parameters as plain arrays, and the names and sizes of the covariance structures. */
#include "gmm/families/model.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *code, *name;
} STRUCTURES[FITD_GMM_STRUCTURES] = {
    {"EII", NULL}, {"VII", "spherical"}, {"EEI", NULL}, {"VEI", NULL}, {"EVI", NULL}, {"VVI", "diag"}, {"EEE", "tied"},
    {"VEE", NULL}, {"EVE", NULL},        {"VVE", NULL}, {"EEV", NULL}, {"VEV", NULL}, {"EVV", NULL},   {"VVV", "full"},
};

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
    size_t shared = components - 1 + components * (fitd_gmm_levels(like) - like->categories) + like->heavy_tails;
    if (columns == 0)
        return shared;
    return shared + components * columns + copies(letters.volume, components) +
           copies(letters.shape, components) * (columns - 1) +
           copies(letters.orientation, components) * columns * (columns - 1) / 2;
}

size_t model_doubles(const fitd_gmm *model)
{
    size_t each = 1 + model->columns + fitd_gmm_covariance_size(model) + fitd_gmm_levels(model);
    return fitd_plus(fitd_times(model->components, each), model->heavy_tails);
}

fitd_status fitd_gmm_lay_out(fitd_run *run, const fitd_gmm_column *about, size_t count, fitd_gmm *model)
{
    size_t *first_levels = fitd_alloc_zero(run, count + 1, sizeof *first_levels);
    if (!first_levels)
        return fitd_status_of(run);
    model->about = about;
    model->table_columns = count;
    model->first_levels = first_levels;
    model->columns = model->categories = 0;
    for (const fitd_gmm_column *each = about; each < about + count; each++) {
        model->columns += each->continuous;
        if (each->count == 0)
            continue;
        first_levels[model->categories + 1] = first_levels[model->categories] + each->count + each->continuous;
        model->categories++;
    }

    return FITD_OK;
}

fitd_gmm model_over(double *vector, const fitd_gmm *like, fitd_gmm_structure structure, size_t components)
{
    fitd_gmm model = *like;
    model.structure = structure;
    model.components = components;
    model.weights = vector;
    model.means = vector ? vector + components : NULL;
    model.covariances = vector ? model.means + components * model.columns : NULL;
    model.probabilities = vector ? model.covariances + components * fitd_gmm_covariance_size(&model) : NULL;
    model.degrees_of_freedom = vector ? model.probabilities + components * fitd_gmm_levels(&model) : NULL;
    return model;
}

fitd_status model_make(fitd_run *run, const fitd_gmm *like, fitd_gmm_structure structure, size_t components,
                       fitd_gmm *model)
{
    fitd_gmm sizes = model_over(NULL, like, structure, components);
    *model = model_over(fitd_alloc(run, model_doubles(&sizes), sizeof(double)), &sizes, structure, components);
    return fitd_status_of(run);
}

static void copy_doubles(double *target, const double *source, size_t count)
{
    if (count > 0)
        memcpy(target, source, count * sizeof(double));
}

void model_assign(fitd_gmm *target, const fitd_gmm *source)
{
    size_t components = source->components, size = fitd_gmm_covariance_size(target);
    copy_doubles(target->weights, source->weights, components);
    copy_doubles(target->means, source->means, components * source->columns);
    copy_doubles(target->probabilities, source->probabilities, components * fitd_gmm_levels(source));
    copy_doubles(target->degrees_of_freedom, source->degrees_of_freedom, source->heavy_tails);
    if (size == fitd_gmm_covariance_size(source)) {
        copy_doubles(target->covariances, source->covariances, components * size);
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
