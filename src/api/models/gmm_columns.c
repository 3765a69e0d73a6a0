/* Between a mixture's continuous columns and categories, and the columns of its table. */
#include "api/models/gmm_columns.h"

#include <math.h>

static const option_word TRANSFORMS[] = {{"none", false}, {"log", true}, {0}};

static size_t levels_of(const fitd_gmm_column *about)
{
    return about->count > 0 ? about->count + about->continuous : 0;
}

static fitd_status read_column(const model_document *transform, const model_document *masses,
                               const table_classes *levels, fitd_gmm_column *about)
{
    unsigned logged = false;
    double *values = NULL;
    *about = (fitd_gmm_column){.continuous = true};
    if (levels && levels->count > 0) {
        *about =
            (fitd_gmm_column){.count = levels->count, .values = levels->kind == TABLE_TEXT ? NULL : levels->numbers};
        return FITD_OK;
    }
    if (model_has(transform, "transforms"))
        model_read_word(transform, "transforms", TRANSFORMS, &logged);
    size_t count = model_has(masses, "point_masses") ? FITD_NONE : 0;
    if (count && model_read_numbers(masses, "point_masses", 1, &count, &values) != FITD_OK)
        return fitd_status_of(masses->run);
    *about = (fitd_gmm_column){true, logged, count, values};
    return fitd_status_of(masses->run);
}

static fitd_status read_layout(const model_document *document, size_t columns, gmm_model *model)
{
    model_document *transforms, *masses;
    table_classes *levels;
    fitd_gmm_column *about = fitd_alloc(document->run, columns, sizeof *about);
    if (model_read_levels(document, columns, &levels) != FITD_OK ||
        model_read_list(document, "transforms", columns, &transforms) != FITD_OK ||
        model_read_list(document, "point_masses", columns, &masses) != FITD_OK)
        return fitd_status_of(document->run);
    model->levels = levels;
    for (size_t j = 0; j < columns; j++)
        if (read_column(&transforms[j], &masses[j], levels ? &levels[j] : NULL, &about[j]) != FITD_OK)
            return fitd_status_of(document->run);
    return fitd_gmm_lay_out(document->run, about, columns, &model->mixture);
}

/* A category's entry is for people, and is not read. */
static fitd_status read_mean(const model_document *component, const fitd_gmm *mixture, double *mean)
{
    model_document *cells;
    model_read_list(component, "means", mixture->table_columns, &cells);
    for (size_t j = 0; j < mixture->table_columns && !fitd_failed(component->run); j++) {
        if (!mixture->about[j].continuous || model_read_number(&cells[j], "means", mean) != FITD_OK)
            continue;
        if (mixture->about[j].logged && !(*mean > 0))
            return model_fail(component, ".means has %g for a logged column, where it must be positive", *mean);
        *mean = mixture->about[j].logged ? log(*mean) : *mean;
        mean++;
    }
    return fitd_status_of(component->run);
}

static fitd_status read_probabilities(const model_document *document, fitd_gmm *mixture)
{
    size_t all = fitd_gmm_levels(mixture);
    model_document *columns;
    double *matrix;
    mixture->probabilities = fitd_alloc(document->run, mixture->components, all * sizeof(double));
    model_read_list(document, "probabilities", mixture->table_columns, &columns);
    for (size_t j = 0, first = 0; j < mixture->table_columns && !fitd_failed(document->run);
         first += levels_of(&mixture->about[j++])) {
        size_t count = levels_of(&mixture->about[j]);
        if (count == 0 || model_read_numbers(&columns[j], "probabilities", 2, (size_t[]){mixture->components, count},
                                             &matrix) != FITD_OK)
            continue;
        for (size_t k = 0; k < mixture->components; k++)
            memcpy(mixture->probabilities + k * all + first, matrix + k * count, count * sizeof *matrix);
    }
    return fitd_status_of(document->run);
}

fitd_status gmm_columns_read(const model_document *document, gmm_model *model)
{
    fitd_gmm *mixture = &model->mixture;
    model_document *components;
    size_t columns;
    if (model_count(document, "means", FITD_GMM_MAX_COMPONENTS, &mixture->components) != FITD_OK ||
        model_read_list(document, "means", mixture->components, &components) != FITD_OK ||
        model_count(components, "means", TABLE_MAX_COLUMNS, &columns) != FITD_OK ||
        read_layout(document, columns, model) != FITD_OK)
        return fitd_status_of(document->run);
    mixture->means = fitd_alloc(document->run, mixture->components, mixture->columns * sizeof(double));
    for (size_t k = 0; k < mixture->components && !fitd_failed(document->run); k++)
        read_mean(&components[k], mixture, mixture->means + k * mixture->columns);
    return fitd_failed(document->run) ? fitd_status_of(document->run) : read_probabilities(document, mixture);
}

void gmm_columns_narrow(fitd_gmm *mixture)
{
    size_t d = mixture->table_columns, size = fitd_gmm_axis_aligned(mixture->structure) ? d : d * d;
    double *next = mixture->covariances;
    for (size_t at = 0; at < mixture->components * size; at++)
        if (mixture->about[at % d].continuous && (size == d || mixture->about[at / d % d].continuous))
            *next++ = mixture->covariances[at];
}

/* A category's mean, or its variance about `centre`. NaN unless its levels are numbers. */
static double moment_of_levels(const gmm_model *model, size_t j, const double *probabilities, double centre, int power)
{
    const table_classes *levels = &model->levels[j];
    double sum = levels->kind == TABLE_TEXT ? NAN : 0;
    for (size_t i = 0; levels->kind != TABLE_TEXT && i < levels->count; i++)
        sum += probabilities[i] *
               (power == 1 ? levels->numbers[i] : (levels->numbers[i] - centre) * (levels->numbers[i] - centre));
    return sum;
}

/* Sets a component's mean and covariance over all of the table's columns. The covariance is zero on entry. */
static void widen_component(const gmm_model *model, size_t k, double *wide_mean, double *wide_covariance)
{
    const fitd_gmm *mixture = &model->mixture;
    const double *mean = mixture->means + k * mixture->columns,
                 *covariance = mixture->covariances + k * fitd_gmm_covariance_size(mixture),
                 *probabilities = mixture->probabilities + k * fitd_gmm_levels(mixture);
    size_t d = mixture->table_columns, stride = fitd_gmm_axis_aligned(mixture->structure) ? 0 : d;
    for (size_t i = 0; i < d; probabilities += levels_of(&mixture->about[i++])) {
        if (!mixture->about[i].continuous) {
            wide_mean[i] = moment_of_levels(model, i, probabilities, 0, 1);
            double variance = moment_of_levels(model, i, probabilities, wide_mean[i], 2);
            wide_covariance[i * stride + i] = isfinite(variance) ? variance : 0;
            continue;
        }
        wide_mean[i] = mixture->about[i].logged ? exp(*mean) : *mean;
        mean++;
        for (size_t j = stride ? 0 : i; j < (stride ? d : i + 1); j++)
            if (mixture->about[j].continuous)
                wide_covariance[i * stride + j] = *covariance++;
    }
}

fitd_status gmm_columns_widen(fitd_run *run, const gmm_model *model, fitd_gmm *wide)
{
    *wide = model->mixture;
    wide->columns = wide->table_columns;
    size_t size = fitd_gmm_covariance_size(wide);
    wide->means = fitd_alloc(run, wide->components, wide->columns * sizeof(double));
    wide->covariances = fitd_alloc_zero(run, wide->components, size * sizeof(double));
    for (size_t k = 0; k < wide->components && !fitd_failed(run) && fitd_check(run) == FITD_OK; k++)
        widen_component(model, k, wide->means + k * wide->columns, wide->covariances + k * size);
    return fitd_status_of(run);
}

void gmm_columns_put_by_level(output *out, const char *key, const fitd_gmm *mixture, const double *values, bool paired)
{
    json_begin_array(out, key);
    for (size_t j = 0, first = 0; j < mixture->table_columns && output_goes_on(out);
         first += levels_of(&mixture->about[j++])) {
        size_t count = levels_of(&mixture->about[j]);
        if (count == 0) {
            json_put_null(out, NULL);
            continue;
        }
        json_begin_array(out, NULL);
        for (size_t k = 0; k < mixture->components; k++)
            json_put_numbers(out, NULL, values + (k * fitd_gmm_levels(mixture) + first) * (paired ? 2 : 1),
                             paired ? 2 : 1, (size_t[]){count, 2});
        json_end_array(out);
    }
    json_end_array(out);
}

static void put_scales(output *out, const fitd_gmm *mixture)
{
    const fitd_gmm_column *end = mixture->about + mixture->table_columns;
    bool any_logged = false, any_masses = false;
    for (const fitd_gmm_column *about = mixture->about; about < end; about++) {
        any_logged |= about->logged;
        any_masses |= about->continuous && about->count > 0;
    }
    if (any_logged) {
        json_begin_array(out, "transforms");
        for (const fitd_gmm_column *about = mixture->about; about < end; about++)
            json_put_text(out, NULL, TRANSFORMS[about->logged].text);
        json_end_array(out);
    }
    if (!any_masses)
        return;
    json_begin_array(out, "point_masses");
    for (const fitd_gmm_column *about = mixture->about; about < end; about++) {
        if (about->continuous && about->count > 0)
            json_put_numbers(out, NULL, about->values, 1, &about->count);
        else
            json_put_null(out, NULL);
    }
    json_end_array(out);
}

void gmm_columns_put(output *out, const gmm_model *model)
{
    const fitd_gmm *mixture = &model->mixture;
    put_scales(out, mixture);
    model_put_levels(out, model->levels, mixture->table_columns);
    if (mixture->categories > 0)
        gmm_columns_put_by_level(out, "probabilities", mixture, mixture->probabilities, false);
}
