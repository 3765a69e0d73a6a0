/* The options of a fit: their defaults, what they cost in memory, and whether they go together. */
#include "gmm/prepare/options.h"

#include <math.h>

#include "data/checks.h"
#include "fitd/gmm_parts.h"
#include "gmm/families/check.h"
#include "gmm/tuning.h"

enum { MODELS_HELD = 24 }; /* by successive halving, with their factors and sums, at the least */
static const double MAX_TOTAL_WEIGHT = 1e18;
static const double NEAR_ONE = 2; /* a factor */

fitd_gmm_options fitd_gmm_defaults(fitd_gmm_method method)
{
    return (fitd_gmm_options){.method = method,
                              .tails = method == FITD_AUTOMATIC ? FITD_TAILS_AUTO : FITD_TAILS_NORMAL,
                              .structures = 1u << FITD_VVV,
                              .criterion = FITD_BIC,
                              .max_iterations = 1000,
                              .tolerance = 1e-8,
                              .stops_at_noise = true,
                              .accelerate = true};
}

fitd_gmm_options options_in_effect(const fitd_gmm_options *given, size_t columns, double point_mass_cells)
{
    fitd_gmm_options options = *given;
    if (options.method == FITD_AUTOMATIC) {
        options.structures =
            1u << (columns <= WIDEST_WITH_MATRICES && point_mass_cells <= MAX_POINT_MASS_CELLS ? FITD_VVV : FITD_VVI);
        options.init = NULL;
        options.accelerate = true;
        options.regularization = 0;
        options.unbiased = false;
    }
    return options;
}

fitd_transform options_transform(const fitd_gmm_options *options, size_t column)
{
    if (options->transforms)
        return options->transforms[column];
    return options->method == FITD_AUTOMATIC ? FITD_TRANSFORM_AUTO : FITD_TRANSFORM_NONE;
}

fitd_weight_totals fitd_gmm_weigh(const double *weights, size_t rows)
{
    if (!weights)
        return (fitd_weight_totals){(double)rows, (double)rows, 0};
    fitd_weight_totals totals = {0};
    for (size_t row = 0; row < rows; row++) {
        totals.sum += weights[row];
        totals.positive_rows += weights[row] > 0;
        totals.fractional_rows += weights[row] != floor(weights[row]);
    }
    return totals;
}

/* Weights that were scaled to a mean of about 1, as a survey's often are, pass for counts. */
bool options_weights_are_counts(const fitd_gmm_options *options, const weighted_table *table)
{
    fitd_weight_totals all =
        options->parts ? options->parts->weights : fitd_gmm_weigh(table->weights, table->data->rows);
    double total = all.sum, rows = all.positive_rows;
    return all.fractional_rows == 0 || options->weights_are_scaled ||
           (total >= rows / NEAR_ONE && total <= rows * NEAR_ONE);
}

size_t fitd_gmm_fewest_components(const fitd_gmm_options *options)
{
    size_t fewest = options->init ? options->init->components : options->classes ? options->classes : 1;
    for (size_t i = 0; i < options->count_length; i++)
        fewest = i == 0 || options->counts[i] < fewest ? options->counts[i] : fewest;
    return fewest;
}

size_t options_most_components(const fitd_gmm_options *options, size_t in_a_search)
{
    size_t most = options->init ? options->init->components : options->classes ? options->classes : in_a_search;
    for (size_t i = 0; i < options->count_length; i++)
        most = i == 0 || options->counts[i] > most ? options->counts[i] : most;
    return most;
}

size_t fitd_gmm_fit_memory(const fitd_table *data, const fitd_gmm_options *options)
{
    fitd_gmm_options in_effect = options_in_effect(options, data->columns, 0);
    size_t components = fitd_gmm_fewest_components(&in_effect);
    bool matrices = options_want_matrices(&in_effect) && data->columns <= FITD_GMM_MAX_FULL_COLUMNS;
    fitd_gmm model = {
        .structure = matrices ? FITD_VVV : FITD_VVI, components < data->rows ? components : 1, data->columns};
    size_t cells =
        fitd_times((options->parts ? 0 : data->rows) + TILE_ROWS, data->columns + (options->row_weights ? 2 : 0));
    return fitd_times(fitd_plus(cells, fitd_times(MODELS_HELD + options->replicates, model_doubles(&model))),
                      sizeof(double));
}

static fitd_status check_counts(fitd_run *run, const fitd_gmm_options *options)
{
    size_t most = options_most_components(options, 1);
    for (size_t i = 0; i < options->count_length; i++) {
        size_t count = options->counts[i];
        if (count == 0 || count > FITD_GMM_MAX_COMPONENTS)
            return fitd_fail(run, FITD_UNUSABLE, "components", "components must be from 1 to %d",
                             FITD_GMM_MAX_COMPONENTS);
        if (options->init && count != options->init->components)
            return fitd_fail(run, FITD_UNUSABLE, "components",
                             "components is %zu, and init has %zu; leave components out, since init sets it", count,
                             options->init->components);
    }
    if (options->classes > FITD_GMM_MAX_COMPONENTS)
        return fitd_fail(run, FITD_UNUSABLE, "known_labels", "known_labels has %zu classes, and the limit is %d",
                         options->classes, FITD_GMM_MAX_COMPONENTS);
    if (most < options->classes)
        return fitd_fail(run, FITD_UNUSABLE, "components",
                         "known_labels has %zu classes, so it needs at least %zu components, and not %zu",
                         options->classes, options->classes, most);
    if (options->unbiased && most > 1)
        return fitd_fail(run, FITD_UNUSABLE, "unbiased", "unbiased is for one component only; set components to 1");
    return FITD_OK;
}

static fitd_status check_rows(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options)
{
    double total;
    if (check_row_weights(run, options->row_weights, data->rows, "row_weights", &total) != FITD_OK ||
        check_row_labels(run, options->known_labels, data->rows, options->classes, "known_labels") != FITD_OK)
        return fitd_status_of(run);
    total = options->parts ? options->parts->weights.sum : total;
    if (!(total > 0 && total <= MAX_TOTAL_WEIGHT))
        return fitd_fail(run, FITD_UNUSABLE, "row_weights", "row_weights must sum to more than 0 and at most %g",
                         MAX_TOTAL_WEIGHT);
    if (options->unbiased && total <= 1)
        return fitd_fail(run, FITD_UNUSABLE, "unbiased", "unbiased divides by n − 1, so it needs more than one row");
    bool one_count = options->count_length == 1 || options->init || (options->count_length == 0 && options->classes);
    bool searches = !one_count || (options->structures & (options->structures - 1));
    if (searches &&
        !options_weights_are_counts(options, &(weighted_table){.data = data, .weights = options->row_weights}))
        return fitd_fail(run, FITD_UNUSABLE, "row_weights",
                         "a model is chosen by how many rows there are, and row_weights are not counts: they are "
                         "fractions that sum to %g "
                         "over %zu rows. Set effective_rows to the number of observations behind them",
                         total, data->rows);
    return FITD_OK;
}

fitd_status options_check_gmm(fitd_run *run, const fitd_table *data, const fitd_gmm_options *options)
{
    if (data->rows == 0 || data->columns == 0)
        return fitd_fail(run, FITD_UNUSABLE, "data", "data has no rows or no columns");
    if (options->replicates > 0 && options->parts)
        return fitd_fail(run, FITD_UNUSABLE, "bootstrap",
                         "bootstrap needs all rows in one place; leave it out, or fit a single file without MPI");
    if (options->structures == 0 || options->structures >> FITD_GMM_STRUCTURES)
        return fitd_fail(run, FITD_UNUSABLE, "covariance", "covariance must name at least one structure");
    if (options_want_matrices(options) && data->columns > FITD_GMM_MAX_FULL_COLUMNS)
        return fitd_fail(
            run, FITD_TOO_LARGE, "covariance",
            "the data has %zu columns, and the limit for covariance matrices is %d; use covariance \"diag\"",
            data->columns, FITD_GMM_MAX_FULL_COLUMNS);

    bool is_plain = !data->levels && !(options->init && options->init->about);
    for (size_t j = 0; options->transforms && j < data->columns; j++)
        is_plain &= options->transforms[j] == FITD_TRANSFORM_NONE;
    if (options->init && !is_plain)
        return fitd_fail(run, FITD_UNUSABLE, "init",
                         "init is for numeric columns as they are, without categories, logarithms or point masses");
    if (options->init && options->init->columns != data->columns)
        return fitd_fail(run, FITD_UNUSABLE, "init", "the means of init have %zu columns, and the data has %zu",
                         options->init->columns, data->columns);
    if ((options->init && model_check(run, options->init, "init") != FITD_OK) || check_counts(run, options) != FITD_OK)
        return fitd_status_of(run);
    return check_rows(run, data, options);
}
