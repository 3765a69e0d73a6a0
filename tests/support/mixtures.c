#include "support/mixtures.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_linalg.h>
#include <gsl/gsl_randist.h>

#include "base/random.h"
#include "support/service.h"

enum { MAX_COLUMNS = 64 };

fitd_table mixture_table(fitd_run *run, size_t rows, size_t columns)
{
    return (fitd_table){rows, columns, fitd_alloc_zero(run, rows * columns, sizeof(double)), NULL};
}

fitd_table mixture_example(fitd_run *run, const char *name, size_t first, size_t count)
{
    char path[64];
    size_t size;
    snprintf(path, sizeof path, "examples/data/%s.csv", name);
    char *text = test_read_file(path, &size);
    fitd_table data = mixture_table(run, size, count);
    data.rows = 0;
    for (char *line = strchr(text, '\n') + 1; *line; line = strchr(line, '\n') + 1, data.rows++)
        for (size_t j = 0, at = 0; j < first + count; j++, at += strcspn(line + at, ",\n") + 1)
            if (j >= first)
                fitd_row(&data, data.rows)[j - first] = strtod(line + at, NULL);
    free(text);
    return data;
}

fitd_table mixture_groups(fitd_run *run, size_t rows, size_t columns, size_t groups, double gap, uint64_t seed)
{
    fitd_table data = mixture_table(run, rows, columns);
    random_stream noise = random_open(seed, 0, 0);
    for (size_t row = 0; row < rows; row++) {
        random_stream group = random_open(seed, 1, row % groups);
        double last = 0;
        for (size_t j = 0; j < columns; j++) {
            last = (random_uniform(&group) - 0.5) * last + (0.6 + 0.6 * random_uniform(&group)) * random_normal(&noise);
            double centre = j == 0 ? (double)(row % groups) : random_normal(&group) / sqrt((double)columns);
            fitd_row(&data, row)[j] = gap * centre + last;
        }
    }
    return data;
}

double mixture_quantile(size_t i, size_t n)
{
    return gsl_cdf_ugaussian_Pinv(((double)i + 0.5) / (double)n);
}

void mixture_remove_cells(fitd_table *data, double share, uint64_t seed)
{
    random_stream stream = random_open(seed, 2, 0);
    for (size_t i = 0; i < data->rows * data->columns; i++)
        data->values[i] = random_uniform(&stream) < share ? NAN : data->values[i];
}

fitd_gmm_options mixture_options(fitd_run *run, fitd_gmm_structure structure, size_t components)
{
    fitd_gmm_options options = fitd_gmm_defaults(FITD_MAXIMUM_LIKELIHOOD);
    options.structures = 1u << structure;
    options.counts = fitd_copy(run, &components, 1, sizeof components);
    options.count_length = components > 0;
    return options;
}

fitd_gmm_result mixture_fit(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options)
{
    fitd_gmm_result fit;
    fitd_forget_warnings(run);
    assert_ok(run, fitd_gmm_fit(run, data, options, &fit));
    ck_assert_double_eq(fit.history[fit.iterations], fit.chosen.log_likelihood);
    for (size_t i = 0; i < fit.iterations && options->regularization == 0 && !options->unbiased && !fit.model.pooling;
         i++)
        ck_assert_double_ge(fit.history[i + 1], fit.history[i] - 1e-13 * (fabs(fit.history[i]) + (double)data->rows));
    return fit;
}

fitd_gmm_scores mixture_score(fitd_run *run, const fitd_gmm *model, const fitd_table *data)
{
    const fitd_gmm_scorer *scorer;
    fitd_gmm_scores scores = {.labels = fitd_alloc(run, data->rows, sizeof(int32_t)),
                              .responsibilities = mixture_table(run, data->rows, model->components).values,
                              .log_density = mixture_table(run, data->rows, 1).values,
                              .tail_probability = mixture_table(run, data->rows, 1).values,
                              .imputed = mixture_table(run, data->rows, data->columns).values,
                              .imputed_sd = mixture_table(run, data->rows, data->columns).values};
    assert_ok(run, fitd_gmm_prepare(run, model, &scorer));
    assert_ok(run, fitd_gmm_score(run, scorer, data, NULL, 0, data->rows, &scores));
    return scores;
}

fitd_gmm_result mixture_fit_automatically(fitd_run *run, const fitd_table *data, size_t components)
{
    fitd_gmm_options options = fitd_gmm_defaults(FITD_AUTOMATIC);
    options.counts = &components;
    options.count_length = components > 0;
    return mixture_fit(run, data, &options);
}

static double pairs_in(const double *counts, size_t length)
{
    double pairs = 0;
    for (size_t i = 0; i < length; i++)
        pairs += counts[i] * (counts[i] - 1) / 2;
    return pairs;
}

double mixture_agreement(fitd_run *run, const fitd_gmm *model, const fitd_table *data, size_t rows, size_t groups)
{
    const int32_t *labels = mixture_score(run, model, data).labels;
    double *both = mixture_table(run, groups, model->components).values;
    double *known = mixture_table(run, groups, 1).values, *found = mixture_table(run, model->components, 1).values;
    for (size_t row = 0; row < rows; row++) {
        both[row % groups * model->components + (size_t)labels[row]]++;
        known[row % groups]++;
        found[labels[row]]++;
    }
    double first = pairs_in(known, groups), second = pairs_in(found, model->components);
    double chance = first * second / pairs_in(&(double){(double)rows}, 1);
    return (pairs_in(both, groups * model->components) - chance) / ((first + second) / 2 - chance);
}

bool mixture_warned(const fitd_run *run, const char *code)
{
    for (size_t i = 0; i < fitd_warning_count(run); i++)
        if (strcmp(fitd_warning_at(run, i)->code, code) == 0)
            return true;
    return false;
}

double mixture_covariance(const fitd_gmm *model, size_t component, size_t i, size_t j)
{
    const double *covariance = model->covariances + component * fitd_gmm_covariance_size(model);
    if (fitd_gmm_axis_aligned(model->structure))
        return i == j ? covariance[i] : 0;
    return covariance[i * model->columns + j];
}

double mixture_plain_log_density(const fitd_gmm *model, const double *row)
{
    size_t known[MAX_COLUMNS], n = 0;
    for (size_t j = 0; j < model->columns; j++)
        if (!isnan(row[j]))
            known[n++] = j;
    long double density = n == 0;
    for (size_t k = 0; n > 0 && k < model->components; k++) {
        double x[MAX_COLUMNS], mean[MAX_COLUMNS], work[MAX_COLUMNS], matrix[MAX_COLUMNS * MAX_COLUMNS], term;
        for (size_t a = 0; a < n; a++) {
            x[a] = row[known[a]];
            mean[a] = model->means[k * model->columns + known[a]];
            for (size_t b = 0; b < n; b++)
                matrix[a * n + b] = mixture_covariance(model, k, known[a], known[b]);
        }
        gsl_matrix_view factor = gsl_matrix_view_array(matrix, n, n);
        gsl_vector_view point = gsl_vector_view_array(x, n), centre = gsl_vector_view_array(mean, n);
        gsl_vector_view space = gsl_vector_view_array(work, n);
        gsl_linalg_cholesky_decomp1(&factor.matrix);
        gsl_ran_multivariate_gaussian_log_pdf(&point.vector, &centre.vector, &factor.matrix, &term, &space.vector);
        density += model->weights[k] * expl(term);
    }
    return (double)logl(density);
}

double mixture_plain_log_likelihood(const fitd_gmm *model, const fitd_table *data)
{
    long double sum = 0;
    for (size_t row = 0; row < data->rows; row++)
        sum += mixture_plain_log_density(model, fitd_row(data, row));
    return (double)sum;
}
